"""What the Plotly figures share."""

from pathlib import Path
from typing import Any

import numpy as np
import plotly
import plotly.graph_objects as go
from plotly.io import to_json

from gnnviz.figures import palette
from gnnviz.graphs.graph import Floats

LEGEND: dict[str, Any] = {
    "showlegend": True,
    "legend": {"orientation": "h", "y": 1.01, "yanchor": "bottom"},
}


Plain = dict[str, Any]  # a figure or trace, as plotly.js takes it


def chart(traces: list[Any], height: int, **layout: Any) -> go.Figure:
    return go.Figure(plain_chart(traces, height, **layout))


def plain_chart(traces: list[Any], height: int, **layout: Any) -> Plain:
    """For what is redrawn all the time: Plotly's checks cost many times more than the rest."""
    margin = {"l": 0, "r": 0, "t": 8, "b": 0}
    shared = {"template": {}, "height": height, "margin": margin, "showlegend": False}
    return {"data": traces, "layout": shared | layout}


def plot_json(figure: go.Figure | Plain) -> str:
    return str(to_json(figure, validate=False))


def library() -> Path:
    """The copy of Plotly's script that its Python package carries."""
    return Path(plotly.__file__).parent / "package_data" / "plotly.min.js"


def signed_heat_map(values: Floats, **trace: Any) -> go.Heatmap:
    reach = float(np.nanmax(np.abs(values), initial=0)) or 1.0
    bar = {"thickness": 10, "exponentformat": "e", **trace.pop("colorbar", {})}
    return go.Heatmap(
        z=values, zmin=-reach, zmax=reach, colorscale=palette.SIGNED, colorbar=bar, **trace
    )
