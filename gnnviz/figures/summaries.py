"""Classes by round, for graphs that are too large to draw."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import plotly.graph_objects as go

from gnnviz.figures import palette
from gnnviz.figures.markup import row, short
from gnnviz.figures.plots import LEGEND, chart

if TYPE_CHECKING:
    from gnnviz.state.summaries import Summary

Titled = Sequence[tuple[str, "Summary"]]


def growth(summaries: Titled) -> go.Figure:
    """WL comes first."""
    looks = [
        (palette.CONTEXT, "solid", 7),
        *zip(palette.SERIES, palette.DASHES, [2] * 5, strict=True),
    ]
    lines = [
        go.Scatter(
            y=summary.counts,
            name=short(title, 30),
            mode="lines+markers",
            line={"color": colour, "dash": dash, "width": width},
        )
        for (title, summary), (colour, dash, width) in zip(summaries, looks, strict=False)
    ]
    xaxis = {"title": {"text": "round"}, "dtick": 1}
    yaxis = {"title": {"text": "classes"}, "type": "log", "dtick": 1}
    return chart(lines, 300, xaxis=xaxis, yaxis=yaxis, **LEGEND)


def table(summaries: Titled, nodes: Mapping[str, int]) -> str:
    """The counts, and what becomes of the nodes that were looked up."""
    rows = [row(["Round", *(short(title, 24) for title, _ in summaries)], "th")]
    for k, counts in enumerate(zip(*(own.counts for _, own in summaries), strict=True)):
        rows.append(row([str(k), *(f"{count:,}" for count in counts)]))
    for name, node in nodes.items():
        sizes = (int((own.classes[-1] == own.classes[-1, node]).sum()) for _, own in summaries)
        label = f"Nodes in the last class of {short(name)}"
        rows.append(row([label, *(f"{size:,}" for size in sizes)], kind="total"))
    if len(nodes) == 2:
        u, v = nodes.values()
        apart = (own.classes[:, u] != own.classes[:, v] for _, own in summaries)
        first = (f"round {own.argmax()}" if own.any() else "none of these" for own in apart)
        rows.append(row(["The two first differ in", *first], kind="total"))
    return f'<table class="numbers">{"".join(rows)}</table>'
