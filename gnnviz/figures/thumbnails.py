"""Small drawings of graphs, as SVG that needs no style sheet."""

import numpy as np

from gnnviz.figures import palette
from gnnviz.figures.markup import short
from gnnviz.graphs.graph import Graph, Ints

_WIDTH, _HEIGHT = 160, 124
_WRITTEN_NODES = 16  # larger graphs have no room for text on their nodes
DRAWN_NODES, DRAWN_EDGES = 200, 2_000


def drawable(graph: Graph) -> bool:
    return len(graph) <= DRAWN_NODES and len(graph.edges) <= DRAWN_EDGES


def thumbnail(graph: Graph, classes: Ints | None = None, texts: list[str] | None = None) -> str:
    """Nodes wear their class's colour, and their text or else its number. It must be laid out."""
    name = short(f"{graph.title or 'A graph'}: {graph.size}", 120).replace('"', "&quot;")
    frame = f"{-_WIDTH / 2:g} {-_HEIGHT / 2:g} {_WIDTH} {_HEIGHT}"
    if graph.positions is None or not len(graph) or not drawable(graph):
        body = _text(0, -8, f"{len(graph):,} nodes", "currentColor", 13)
        body += _text(0, 10, "too many to draw" * bool(len(graph)), "currentColor", 11)
    else:
        body = _drawing(graph, classes, texts)
    return (
        f'<svg viewBox="{frame}" role="img" aria-label="{name}"><title>{name}</title>{body}</svg>'
    )


def _drawing(graph: Graph, classes: Ints | None, texts: list[str] | None) -> str:
    assert graph.positions is not None
    written = classes is not None and len(graph) <= _WRITTEN_NODES
    radius = float(np.clip((26 if written else 17) / len(graph) ** 0.5, 1.2, 10 if written else 6))
    extent = np.maximum(np.ptp(graph.positions, axis=0), 1e-9)
    scale = ((np.array([_WIDTH, _HEIGHT]) - 2 * radius - 8) / extent).min()
    points = (graph.positions - graph.positions.min(axis=0) - extent / 2) * scale
    lines = "".join("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*e.ravel()) for e in points[graph.edges])
    weight = float(np.clip(6 / max(len(graph.edges), 1) ** 0.5, 0.3, 1.6))
    parts = [f'<path d="{lines}" stroke="{palette.CONTEXT}" stroke-width="{weight:.2f}"/>']
    for node, (x, y) in enumerate(points.tolist()):
        fill, ink = palette.of_class(0 if classes is None else int(classes[node]))
        parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="{fill}"/>')
        if written and classes is not None:
            text = short(texts[node], 2) if texts else str(classes[node] + 1)
            parts.append(_text(x, y, text, ink, 1.25 * radius))
    return "".join(parts)


def _text(x: float, y: float, markup: str, ink: str, size: float) -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" fill="{ink}" font-size="{size:.1f}" font-weight="600" '
        f'text-anchor="middle" dominant-baseline="central">{markup}</text>'
    )
