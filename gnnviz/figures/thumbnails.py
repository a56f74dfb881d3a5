"""Small drawings of graphs, as SVG that needs no style sheet."""

from dataclasses import replace

import numpy as np

from gnnviz.figures import palette
from gnnviz.figures.markup import short
from gnnviz.figures.strokes import room_for_loops, strokes
from gnnviz.graphs import skeletons
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.features import CHEMISTRY
from gnnviz.graphs.graph import Graph, Ints

_WIDTH, _HEIGHT = 160, 124
_WRITTEN_NODES = 16  # larger graphs have no room for text on their nodes
DRAWN_NODES, DRAWN_EDGES = 200, 2_000


def drawable(graph: Graph) -> bool:
    return len(graph) <= DRAWN_NODES and len(graph.edges) <= DRAWN_EDGES


def thumbnail(
    graph: Graph,
    classes: Ints | None = None,
    texts: list[str] | None = None,
    plain: bool = False,
    letters: int = 2,
) -> str:
    """Nodes wear their class's colour, and their text or else its number. It must be laid out.

    Class -1 is none. `plain` nodes have no text, and their size shows their degree.
    """
    graph = in_use(graph)
    name = short(f"{graph.title or 'A graph'}: {graph.size}", 120).replace('"', "&quot;")
    frame = f"{-_WIDTH / 2:g} {-_HEIGHT / 2:g} {_WIDTH} {_HEIGHT}"
    if graph.positions is None or not len(graph) or not drawable(graph):
        body = _text(0, -8, f"{len(graph):,} nodes", "currentColor", 13)
        body += _text(0, 10, "too many to draw" * bool(len(graph)), "currentColor", 11)
    else:
        body = (
            _formula(graph)
            if skeletons.is_molecule(graph) and (plain or classes is None or texts)
            else _drawing(graph, classes, texts, plain, letters)
        )
    return (
        f'<svg viewBox="{frame}" role="img" aria-label="{name}"><title>{name}</title>{body}</svg>'
    )


def _drawing(
    graph: Graph, classes: Ints | None, texts: list[str] | None, plain: bool, letters: int
) -> str:
    assert graph.positions is not None
    written = not plain and classes is not None and len(graph) <= _WRITTEN_NODES
    radius = float(np.clip((26 if written else 17) / len(graph) ** 0.5, 1.2, 10 if written else 6))
    longest = min(max(map(len, texts or [""])), letters)
    radius *= 1.3 if written and longest > 2 else 1
    degrees = np.bincount(graph.edges.ravel(), minlength=len(graph)) + 1
    sizes = radius * (
        (degrees / degrees.mean()) ** 0.7 if plain and not graph.directed else np.ones(len(graph))
    ).clip(0.6, 2)
    margin = sizes.max() + room_for_loops(graph, radius)
    extent = np.maximum(np.ptp(graph.positions, axis=0), 1e-9)
    scale = ((np.array([_WIDTH, _HEIGHT]) - 2 * margin - 8) / extent).min()
    points = (graph.positions - graph.positions.min(axis=0) - extent / 2) * scale
    edges = strokes(graph, points, radius)
    bonds = skeletons.further_lines(graph, points, 0.6 * radius)
    edges = replace(edges, lines=np.vstack([edges.lines, bonds]))
    weight = float(np.clip(6 / max(len(graph.edges), 1) ** 0.5, 0.3, 1.6))
    parts = [edges.svg(f'stroke="{palette.CONTEXT}" stroke-width="{weight:.2f}"', palette.CONTEXT)]
    for node, (x, y) in enumerate(points.tolist()):
        number = 0 if classes is None else int(classes[node])
        fill, ink = palette.NEUTRAL if number < 0 else palette.of_class(number)
        parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{sizes[node]:.1f}" fill="{fill}"/>')
        if written and classes is not None:
            text = short(texts[node], letters) if texts else str(classes[node] + 1)
            parts.append(_text(x, y, text, ink, (0.95 if longest > 2 else 1.25) * radius))
    return "".join(parts)


def _formula(graph: Graph) -> str:
    """A molecule's skeletal formula, with its bonds stopping short of the atoms that are named."""
    assert graph.positions is not None
    extent = np.maximum(np.ptp(graph.positions, axis=0), 1e-9)
    lengths = np.linalg.norm(np.diff(graph.positions[graph.edges], axis=1), axis=2)
    bond = float(np.median(lengths)) if len(lengths) else float(extent.max())
    scale = min(((np.array([_WIDTH, _HEIGHT]) - 24) / extent).min(), 30 / max(bond, 1e-9))
    points = (graph.positions - graph.positions.min(axis=0) - extent / 2) * scale
    size, tags = float(np.clip(0.6 * bond * scale, 5, 11)), skeletons.tags(graph, "node", CHEMISTRY)
    ends = points[graph.edges]
    named = np.array([bool(tag) and tag[0] != "(" for tag in tags])[graph.edges, None]
    ends = ends + named * (ends[:, ::-1] - ends) * min(0.65 * size / (bond * scale), 0.4)
    segments = [*ends, *skeletons.further_lines(graph, points, 0.16 * bond * scale)]
    lines = "".join("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*e.ravel()) for e in segments)
    parts = [f'<path d="{lines}" stroke="{palette.CONTEXT}" stroke-width="{size / 8:.2f}"/>']
    for (x, y), tag in zip(points.tolist(), tags, strict=True):
        if tag:
            aside = size * 0.7 * (tag[0] == "(")
            parts.append(_text(x, y + aside, short(tag, 8), "currentColor", size - aside / 2))
    return "".join(parts)


def _text(x: float, y: float, markup: str, ink: str, size: float) -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" fill="{ink}" font-size="{size:.1f}" font-weight="600" '
        f'text-anchor="middle" dominant-baseline="central">{markup}</text>'
    )
