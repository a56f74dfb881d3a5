"""Plots, as the JSON that plotly.js takes."""

from typing import Any

import numpy as np
from pydantic_core import to_json

from gnnviz.figures import palette
from gnnviz.graphs.graph import Floats

Chart = dict[str, Any]  # a whole plot, or one trace
LEGEND: Chart = {"showlegend": True, "legend": {"orientation": "h", "y": 1.01, "yanchor": "bottom"}}


def chart(traces: list[Chart], height: int, **layout: Any) -> Chart:
    margin = {"l": 0, "r": 0, "t": 8, "b": 0}
    shared = {"height": height, "margin": margin, "showlegend": False, "dragmode": False}
    return {"data": traces, "layout": shared | layout}


def axis(title: str, **options: Any) -> Chart:
    return {"title": {"text": title}, **options}


def rule(along: str, at: float, **line: Any) -> Chart:
    """A shape: a line across the whole plot, at this place along the axis "x" or "y"."""
    other = "y" if along == "x" else "x"
    ends = {f"{along}0": at, f"{along}1": at, f"{other}0": 0, f"{other}1": 1}
    return {
        "type": "line",
        f"{other}ref": "paper",
        "line": {"color": palette.CONTEXT, **line},
    } | ends


def plot_json(figure: Chart) -> str:
    return to_json(figure, inf_nan_mode="null", fallback=lambda array: array.tolist()).decode()


def signed_heat_map(values: Floats, **trace: Any) -> Chart:
    reach = float(np.nanmax(np.abs(values), initial=0)) or 1.0
    scale = {"zmin": -reach, "zmax": reach, "colorscale": palette.SIGNED}
    bar = {"thickness": 10, "exponentformat": "e"}
    return {"type": "heatmap", "z": values, "colorbar": bar, **scale, **trace}
