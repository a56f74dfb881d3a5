"""One graph drawn several times over, with its nodes coloured by a number."""

from html import escape

import numpy as np

from gnnviz.errors import counted
from gnnviz.figures import palette
from gnnviz.figures.drawing import Drawing, label
from gnnviz.figures.markup import short, tag
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.graph import Graph
from gnnviz.models.aggregation.arithmetic import rounded
from gnnviz.studies.aggregators.whole_graph import Spread

_LABELLED_NODES = 16


def small_multiples(graph: Graph, panels: dict[str, Spread]) -> str:
    """The first panel is the start. Colour is on its scale, until a panel's values outgrow it."""
    drawing = Drawing.fitted(
        in_use(graph), (300, 164), float(np.clip(48 / len(graph) ** 0.5, 2, 14))
    )
    edges, floor = drawing.edges(1), float(np.abs(next(iter(panels.values())).values).max())
    drawn = []
    for title, panel in panels.items():
        reach, nodes = max(float(np.abs(panel.values).max()), floor) or 1.0, []
        for node, value in enumerate(panel.values.tolist()):
            tone = palette.NEGATIVE if value < 0 else palette.POSITIVE
            fill = f"fill:color-mix(in srgb, {tone} {abs(value) / reach:.0%}, var(--paper))"
            plain = abs(value) < 1e4 and not 0 < abs(value) < 0.01
            text = label(drawing.points[node], rounded(value, 2) if plain else f"{value:.0e}", 9.5)
            about = tag("title", f"{short(graph.names[node], 40)}: {rounded(value)}")
            circle = drawing.circle(node, style=fill)
            nodes.append(tag("g", about, circle, text if len(graph) <= _LABELLED_NODES else ""))
        span = f"{rounded(panel.values.min().item(), 3)} to {rounded(panel.values.max().item(), 3)}"
        classes = counted(panel.classes, "class", "classes")
        heading = f'<b>{escape(title)}</b> <span class="faint">{classes}, {span}</span>'
        drawn.append(
            tag("div", heading, drawing.svg(edges, *nodes, aria_label=title), class_="multiple")
        )
    return tag("div", *drawn, class_="multiples")
