"""Small drawings of graphs, as SVG that needs no style sheet."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

import numpy as np

from gnnviz.figures import palette
from gnnviz.figures.drawing import Drawing, label
from gnnviz.figures.markup import short, tag
from gnnviz.graphs import skeletons
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.features import CHEMISTRY
from gnnviz.graphs.graph import Graph, Ints

_SIZE = (160, 124)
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
    name = f"{graph.title[:100] or 'A graph'}: {graph.size}"
    if graph.positions is None or not len(graph) or not drawable(graph):
        body = _text((0, -8), f"{len(graph):,} nodes", "currentColor", 13)
        body += _text((0, 10), "too many to draw" if len(graph) else "", "currentColor", 11)
    elif skeletons.is_molecule(graph) and (plain or classes is None or texts):
        body = _formula(graph)
    else:
        body = _nodes_and_edges(graph, classes, texts, plain, letters)
    frame = Drawing(graph, _SIZE, 0, np.zeros(2), 1)
    return frame.svg(tag("title", escape(name)), body, aria_label=name, class_=None)


def _nodes_and_edges(
    graph: Graph, classes: Ints | None, texts: list[str] | None, plain: bool, letters: int
) -> str:
    written = not plain and classes is not None and len(graph) <= _WRITTEN_NODES
    radius = float(np.clip((26 if written else 17) / len(graph) ** 0.5, 1.2, 10 if written else 6))
    longest = min(max(map(len, texts or [""])), letters)
    radius *= 1.3 if written and longest > 2 else 1
    degrees = np.bincount(graph.edges.ravel(), minlength=len(graph)) + 1
    sizes = ((degrees / degrees.mean()) ** (0.7 if plain and not graph.directed else 0)).clip(
        0.6, 2
    )
    drawing = Drawing.fitted(graph, _SIZE, radius, [4 + radius * (sizes.max() - 1)] * 2)
    parts = [drawing.edges(float(np.clip(6 / max(len(graph.edges), 1) ** 0.5, 0.3, 1.6)))]
    for node, point in enumerate(drawing.points):
        number = 0 if classes is None else int(classes[node])
        fill, ink = palette.NEUTRAL if number < 0 else palette.of_class(number)
        parts.append(drawing.circle(node, sizes[node], fill=fill))
        if written:
            text = short(texts[node], letters) if texts else str(number + 1)
            parts.append(_text(point, text, ink, (0.95 if longest > 2 else 1.25) * radius))
    return "".join(parts)


def _formula(graph: Graph) -> str:
    """A molecule's skeletal formula, with its bonds stopping short of the atoms that are named."""
    assert graph.positions is not None
    lengths = np.linalg.norm(np.diff(graph.positions[graph.edges], axis=1), axis=2)
    bond = max(float(np.median(lengths) if len(lengths) else np.ptp(graph.positions)), 1e-9)
    drawing = Drawing.fitted(graph, _SIZE, 6)
    drawing = replace(drawing, scale=min(drawing.scale, 30 / bond))
    points, bond = drawing.points, bond * drawing.scale
    size, tags = float(np.clip(0.6 * bond, 5, 11)), skeletons.tags(graph, "node", CHEMISTRY)
    ends = points[graph.edges]
    named = np.array([bool(text) and text[0] != "(" for text in tags])[graph.edges, None]
    ends = ends + named * (ends[:, ::-1] - ends) * min(0.65 * size / bond, 0.4)
    segments = [*ends, *skeletons.further_lines(graph, points, 0.16 * bond)]
    lines = "".join("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*e.ravel()) for e in segments)
    parts = [f'<path d="{lines}" stroke="{palette.CONTEXT}" stroke-width="{size / 8:.2f}"/>']
    for (x, y), text in zip(points.tolist(), tags, strict=True):
        if text:
            aside = 0.7 * size if text[0] == "(" else 0
            parts.append(_text((x, y + aside), short(text, 8), "currentColor", size - aside / 2))
    return "".join(parts)


def _text(point: Sequence[float], markup: str, ink: str, size: float) -> str:
    return label(point, markup, size, fill=ink, font_weight=600)
