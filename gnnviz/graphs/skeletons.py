"""A molecule as chemists draw it: bare carbons, and more lines for more than a single bond.

ui/static/skeleton.js does the same for the board.
"""

import re

import numpy as np

from gnnviz.graphs.features import CHEMISTRY, show
from gnnviz.graphs.graph import Floats, Graph

# For each further line of a bond: its side, and where along the bond it starts and ends.
_STROKES = {
    "double": [(1, 0.1, 0.9)],
    "triple": [(1, 0.1, 0.9), (-1, 0.1, 0.9)],
    "aromatic": [(1, 0.2, 0.44), (1, 0.56, 0.8)],
}


def is_molecule(graph: Graph) -> bool:
    return CHEMISTRY in graph.node_attributes


def tags(graph: Graph, owner: str, used: str | None) -> list[str]:
    """The text beside each "node" or "edge", where that attribute is in use."""
    columns = graph.node_attributes if owner == "node" else graph.edge_attributes
    count = len(graph) if owner == "node" else len(graph.edges)
    drawn = is_molecule(graph) and used in (None, "label", CHEMISTRY)
    name = used or ("label" if drawn else "")
    texts = list(map(show, columns.get(name, [None] * count)))
    return list(map(_skeletal, texts)) if drawn else texts


def _skeletal(text: str) -> str:
    """What the lines say is left out, so CH (R) is (R) and double (E) is (E)."""
    rest = re.sub(r"^([Cc](H[23]?)?|single|double|triple|aromatic)( |$)", "", text)
    return re.sub(r"^[a-z](?=e?(H|[+-]|$))", lambda letter: letter[0].upper(), rest)


def further_lines(graph: Graph, points: Floats, gap: float) -> Floats:
    """Rows of x1, y1, x2, y2. A second line lies on the side of the bond's ring or neighbours."""
    orders = graph.edge_attributes.get("label", ()) if is_molecule(graph) else ()
    around: list[list[tuple[int, object]]] = [[] for _ in points]
    for (u, v), order in zip(graph.edges.tolist(), orders, strict=False):
        around[u].append((v, order))
        around[v].append((u, order))
    lines = []
    for (u, v), order in zip(graph.edges.tolist(), orders, strict=False):
        if strokes := _STROKES.get(str(order)):
            along = points[v] - points[u]
            across = np.array([-along[1], along[0]]) / (np.hypot(*along) or 1)
            others = [
                w
                for w, other_order in around[u] + around[v]
                if order in (other_order, "double", "triple")
            ]
            lean = sum(np.sign(round((points[w] - points[u]) @ across, 3)) for w in others)
            for side, *ends in strokes:
                shift = gap * side * (np.sign(lean) or 1) * across
                lines.append([points[u] + shift + t * along for t in ends])
    return np.array(lines, float).reshape(-1, 4)
