"""One graph drawn several times over, with its nodes coloured by a number."""

import numpy as np

from gnnviz.errors import counted
from gnnviz.figures import palette
from gnnviz.figures.markup import short
from gnnviz.figures.strokes import room_for_loops, strokes
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.graph import Graph
from gnnviz.models.aggregation.arithmetic import rounded
from gnnviz.studies.aggregators.whole_graph import Spread

_LABELLED_NODES = 16


def small_multiples(graph: Graph, panels: dict[str, Spread]) -> str:
    """The first panel is the start. Colour is on its scale, until a panel's values outgrow it."""
    assert graph.positions is not None
    radius = float(np.clip(48 / len(graph) ** 0.5, 2, 14))
    margin = 2 * room_for_loops(graph, radius)
    low = graph.positions.min(axis=0)
    extent = np.maximum(np.ptp(graph.positions, axis=0), 1)
    points = (graph.positions - low - extent / 2) * min(
        (260 - margin) / extent[0], (130 - margin) / extent[1]
    )
    edges = strokes(in_use(graph), points, radius).svg("", palette.CONTEXT)
    floor = float(np.abs(next(iter(panels.values())).values).max())
    drawn = []
    for title, panel in panels.items():
        reach = max(float(np.abs(panel.values).max()), floor) or 1.0
        nodes = []
        for name, (x, y), value in zip(graph.names, points, panel.values.tolist(), strict=True):
            tone = palette.NEGATIVE if value < 0 else palette.POSITIVE
            fill = f"color-mix(in srgb, {tone} {abs(value) / reach:.0%}, var(--paper))"
            text = (
                rounded(value, 2)
                if abs(value) < 1e4 and not 0 < abs(value) < 0.01
                else f"{value:.0e}"
            )
            nodes.append(
                f'<g transform="translate({x:.1f} {y:.1f})"><title>{short(name, 40)}: '
                f"{rounded(value)}</title>"
                f'<circle r="{radius:.1f}" style="fill:{fill}"/>'
                f"{f'<text>{text}</text>' * (len(graph) <= _LABELLED_NODES)}</g>"
            )
        span = f"{rounded(panel.values.min().item(), 3)} to {rounded(panel.values.max().item(), 3)}"
        drawn.append(
            f'<div class="multiple"><b>{title}</b> <span class="faint">'
            f"{counted(panel.classes, 'class', 'classes')}, {span}</span>"
            f'<svg viewBox="-150 -82 300 164" role="img" aria-label="{title}">{edges}'
            f"{''.join(nodes)}</svg></div>"
        )
    return f'<div class="multiples">{"".join(drawn)}</div>'
