"""The scalers' curves over a degree histogram."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from gnnviz.errors import counted
from gnnviz.figures import palette
from gnnviz.figures.plots import LEGEND, Chart, axis, chart
from gnnviz.models.aggregation import ties
from gnnviz.models.aggregation.arithmetic import rounded
from gnnviz.models.aggregation.scalers import scaler_name

Histogram = Sequence[tuple[int, int]]
_MOST_BARS, _LABELLED = 60, 13


def answer(histogram: Histogram, alpha: float, delta: float) -> str:
    """The factors of the best and the least connected nodes."""
    if not (degrees := sorted(degree for degree, _ in histogram if degree)):
        return "No node has a neighbour, so there is nothing to scale."
    low, high = degrees[0], degrees[-1]
    least, most = (ties.factor(scaler_name(alpha), d, delta) for d in (low, high))
    start = f"With α = {rounded(alpha)}, a node with {counted(high, 'neighbour')}"
    start += f" has its aggregate multiplied by {rounded(most, 3)}"
    if low == high:
        return f"{start}. No node with neighbours has another degree, so this tells none apart."
    if not alpha:
        return f"{start}, like every other. The degree stays unseen."
    return (
        f"{start}, and a node with {low:,} by {rounded(least, 3)}. That sets them "
        f"{rounded(max(most / least, least / most), 3)} times apart, where a sum would make it "
        f"{rounded(high / low, 3)}."
    )


def curves(histogram: Histogram, alpha: float, delta: float) -> Chart:
    """The scalers above, on a logarithmic axis, and the degrees that occur below."""
    degrees = sorted(degree for degree, _ in histogram)
    last, chosen = max(12, math.ceil(1.3 * degrees[-1])), scaler_name(alpha)
    colour, linear, identity = (palette.SCHEMES[s] for s in ("log-scaled mean", "sum", "mean"))
    lines = [  # its name in the legend, scaler, colour, width and dashes
        (f"<i>S</i>(<i>d</i>, {rounded(alpha)}), your scaler", chosen, colour, 4.5, "solid"),
        ("linear: <i>d</i>, as in a sum", "linear", linear, 2, "dash"),
        ("identity: α = 0", "identity", identity, 2, "dashdot"),
        ("α = 1 and α = −1", "amplification", palette.CONTEXT, 1.5, "dot"),
        ("", "attenuation", palette.CONTEXT, 1.5, "dot"),
    ]
    steps = np.geomspace(1, last, 60).round(3).tolist()
    traces: list[Chart] = [
        {
            "x": steps,
            "y": [round(ties.factor(scaler, d, delta), 5) for d in steps],
            "mode": "lines",
            "name": name,
            "showlegend": bool(name),
            "line": {"color": pen, "width": width, "dash": dash},
            "hoverinfo": "skip",
        }
        for name, scaler, pen, width, dash in lines
    ]
    marked = _spaced([degree for degree in degrees if degree], last / _LABELLED)
    factors = [ties.factor(chosen, degree, delta) for degree in marked]
    marks = {
        "x": marked,
        "y": factors,
        "text": [f"<b>{rounded(factor, 3)}</b>" for factor in factors],
        "mode": "markers+text",
        # Each label is on the side away from the identity's line at 1.
        "textposition": ["top center" if factor > 1 else "bottom center" for factor in factors],
        "marker": {"color": colour, "size": 12},
        "hovertemplate": "degree %{x}: %{y:.4g}<extra></extra>",
        "showlegend": False,
    }
    return chart(
        [*traces, marks, _bars(histogram, last)],
        440,
        xaxis=axis("degree <i>d</i>, the number of neighbours", range=[-0.6, last], anchor="y2"),
        yaxis=axis("factor (log scale)", type="log", domain=[0.27, 1], minorloglabels="complete"),
        yaxis2=axis("nodes", domain=[0, 0.2], showticklabels=False, showgrid=False),
        **LEGEND,
    )


def _spaced(degrees: list[int], gap: float) -> list[int]:
    """The lowest and the highest, and those between them that have room for a label."""
    kept = degrees[:1]
    for degree in degrees[1:-1]:
        if min(degree - kept[-1], degrees[-1] - degree) >= gap:
            kept.append(degree)
    return kept + degrees[1:][-1:]


def _bars(histogram: Histogram, last: int) -> Chart:
    """The histogram's trace. Where degrees are too many to see, neighbouring ones share a bar."""
    size, bins = math.ceil(last / _MOST_BARS), Counter[int]()
    for degree, count in histogram:
        bins[degree - degree % size] += count
    return {
        "type": "bar",
        "x": [start + (size - 1) / 2 for start in bins],
        "y": list(bins.values()),
        "yaxis": "y2",
        "width": size - 0.2,
        "marker": {"color": palette.CONTEXT},
        "texttemplate": "%{y:,}",
        "textposition": "outside",
        "cliponaxis": False,
        "hovertemplate": "%{y:,} nodes<extra></extra>",
        "showlegend": False,
    }
