"""Where a graph's edges run in a drawing: arrowheads, loops, and parallel edges fanned out.

views/explore/static/geometry.js does the same for the board.
"""

from dataclasses import dataclass

import numpy as np

from gnnviz.graphs.graph import Floats, Graph
from gnnviz.graphs.pairs import pair_keys

LOOP = 2.7  # radii from a node's centre to the far end of its first loop


@dataclass(frozen=True, eq=False)
class Strokes:
    """Rows of x and y.

    Attributes:
        lines: The two ends of each straight edge.
        curves: Quadratic Béziers, as start, control point and end. A loop is two.
        heads: The three corners of each arrowhead.
        middles: For each edge, the place for its label.
    """

    lines: Floats
    curves: Floats
    heads: Floats
    middles: Floats

    @property
    def path(self) -> str:
        """For SVG, without the arrowheads."""
        line, curve = "M{:.1f} {:.1f}L{:.1f} {:.1f}", "M{:.1f} {:.1f}Q{:.1f} {:.1f} {:.1f} {:.1f}"
        parts = [line.format(*row) for row in self.lines.tolist()]
        return "".join(parts + [curve.format(*row) for row in self.curves.tolist()])

    def svg(self, attributes: str, colour: str) -> str:
        """The edges as a path with these attributes, and their arrowheads in this colour."""
        edges = f'<path d="{self.path}" fill="none" {attributes}/>'
        heads = f'<path d="{triangles(self.heads)}" style="fill:{colour};stroke:none"/>'
        return edges + heads if len(self.heads) else edges


def triangles(corners: Floats) -> str:
    form = "M{:.1f} {:.1f}L{:.1f} {:.1f}L{:.1f} {:.1f}z"
    return "".join(form.format(*row) for row in corners.tolist())


def room_for_loops(graph: Graph, radius: float) -> float:
    """The margin that they need, beyond that for the nodes."""
    return (LOOP - 1) * radius if graph.loops else 0.0


def strokes(graph: Graph, points: Floats, radius: float, bulges: Floats | None = None) -> Strokes:
    """`bulges` holds the step from each straight edge's middle to its own, where it is bent."""
    (u, v), keys = graph.edges.T, pair_keys(graph.edges, len(graph))
    start, end, looped = points[u], points[v], u == v
    _, bundle, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    place = np.argsort(np.argsort(keys, kind="stable")) - (np.cumsum(sizes) - sizes)[bundle]

    along = (end - start) * np.where(u < v, 1, -1)[:, None]  # the same for a whole bundle
    length = np.linalg.norm(along, axis=1)
    gap = np.clip(0.16 * length, 0.8 * radius, 2 * radius) * np.minimum(1, 4 / sizes[bundle])
    steps = _across(_unit(along)) * (gap * (place - (sizes[bundle] - 1) / 2))[:, None]
    steps += 0 if bulges is None else bulges
    middles, control = (start + end) / 2 + steps, (start + end) / 2 + 2 * steps
    bent = steps.any(axis=1) & ~looped

    # A loop is a teardrop, on the side of its node that has the most room.
    pull = np.zeros_like(points)
    np.add.at(pull, u, _unit(end - start))
    np.add.at(pull, v, _unit(start - end))
    outwards = _unit(-pull + (0, -1e-3))[u[looped]]
    reach = (radius * (LOOP + 0.7 * place[looped]))[:, None]
    middles[looped] = tips = start[looped] + reach * outwards
    sides = [tips + side * 0.62 * reach * _across(outwards) for side in (-1, 1)]
    curves = np.vstack(
        [
            np.hstack([start, control, end])[bent],
            np.hstack([start[looped], sides[0], tips]),
            np.hstack([tips, sides[1], end[looped]]),
        ]
    )
    heads = np.zeros((0, 6))
    if graph.directed:
        start, control[looped] = np.where(looped[:, None], middles, start), sides[1]
        heads = _heads(start, control, end, radius)
    return Strokes(np.hstack([points[u], end])[~bent & ~looped], curves, heads, middles)


def _heads(start: Floats, control: Floats, end: Floats, radius: float) -> Floats:
    """Each touches the rim of the node at its curve's end."""
    size, t = max(0.8 * radius, 3.5), np.linspace(1, 0, 101)[:, None, None]
    samples = (1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end
    away = np.linalg.norm(samples - end, axis=2)
    base = samples[(away >= radius + size).argmax(axis=0), np.arange(len(end))]
    near = samples[(away >= radius).argmax(axis=0), np.arange(len(end))]
    tip = end + radius * _unit(near - end)
    back = size * _unit(base - tip)
    return np.hstack([tip, tip + back + 0.42 * _across(back), tip + back - 0.42 * _across(back)])


def _unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return units


def _across(vectors: Floats) -> Floats:
    return np.column_stack([-vectors[:, 1], vectors[:, 0]])
