"""One graph, fitted into a panel and drawn with any colouring."""

import math
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gnnviz.exports import bends
from gnnviz.exports.marks import Arrowheads, Curves, Lines, Mark, Shape, Text
from gnnviz.exports.picture import Picture
from gnnviz.figures import palette
from gnnviz.figures.strokes import room_for_loops, strokes
from gnnviz.graphs import skeletons
from gnnviz.graphs.graph import Floats, Graph, Ints
from gnnviz.graphs.positions import placed

INK, FAINT, RULE = "#14181d", "#5b6470", "#d5d9de"
_LARGEST, _SMALLEST, _NUMBERED = 12.0, 2.5, 4.5  # radii
_LABEL_SIZE, _LETTERS = 9.5, 14


def one_line(text: str, length: int) -> str:
    """Without line breaks or control characters, and no longer than `length`."""
    kept = (" " if unicodedata.category(c)[0] == "C" else c for c in text[: 4 * length])
    line = " ".join("".join(kept).split())
    return line if len(line) <= length else line[: length - 1] + "…"


@dataclass(frozen=True, eq=False)
class Panel:
    picture: Picture
    graph: Graph
    letter: str
    first_node: int
    first_edge: int
    points: Floats
    bulges: Floats  # one an edge
    radius: float
    width: float
    height: float

    @classmethod
    def all_of(cls, picture: Picture, width: float) -> list["Panel"]:
        """A panel for each graph that has nodes. All share one size of node."""
        labelled = picture.names or picture.tags is not None
        fits, node, edge = [], 0, 0
        for letter, graph in zip("AB", picture.graphs, strict=False):
            if len(graph):
                points, height = _fit(
                    graph, width, (30 if labelled else 18) + room_for_loops(graph, _LARGEST)
                )
                fits.append((graph, letter, node, edge, points, height))
            node, edge = node + len(graph), edge + len(graph.edges)
        shares = (0.28 if skeletons.is_molecule(fit[0]) else 0.4 for fit in fits)  # for bonds
        radius = min(map(_radius, (fit[4] for fit in fits), shares), default=_LARGEST)
        panels = []
        for graph, letter, node, edge, points, height in fits:
            bulges = bends.bulges(points, graph.edges, radius, width)
            above, below = _overhang(strokes(graph, points, radius, bulges).curves, height)
            drawn = points + (0, above), bulges, radius, width, above + height + below
            panels.append(cls(picture, graph, letter, node, edge, *drawn))
        return panels

    def draw(
        self, x: float, y: float, numbers: Ints, merged: NDArray[np.bool_] | None
    ) -> list[Mark]:
        points, radius = self.points + (x, y), self.radius
        edges = strokes(self.graph, points, radius, self.bulges)
        pen = palette.CONTEXT, min(1.4, radius / 5)
        marks: list[Mark] = [Lines(edges.lines, *pen)]
        if len(bonds := skeletons.further_lines(self.graph, points, 0.5 * radius)):
            marks.append(Lines(bonds, *pen))
        if len(edges.curves):
            marks.append(Curves(edges.curves, *pen))
        if len(edges.heads):
            marks.append(Arrowheads(edges.heads, FAINT))
        tags = (self.picture.edge_tags or ())[self.first_edge :]
        for (mx, my), tag in zip(edges.middles.tolist(), tags, strict=False):
            marks += self._label(mx, my, one_line(tag, _LETTERS), FAINT)
        for node, ((px, py), (dx, dy)) in enumerate(zip(points, self.outwards, strict=True)):
            tag = self.picture.tags[self.first_node + node] if self.picture.tags else ""
            name = self.graph.names[node] if self.picture.names else ""
            line = one_line(": ".join(filter(None, (one_line(name, _LETTERS), tag))), 2 * _LETTERS)
            ring = 3.5 if self.first_node + node in self.picture.selected else 0
            reach, half = radius + ring + 0.8 * self._size, 0.27 * self._size * len(line)
            if len(line) > 2 or not line.isascii():  # too wide to go beside the node
                dx, dy = 0, 1 if dy > -0.01 else -1
            inside = min(max(px + dx * reach, x + half), x + self.width - half)
            marks += self._label(inside, py + dy * reach, line, INK)
        for node, (px, py) in enumerate(points.tolist(), self.first_node):
            number, square = int(numbers[node]), merged is not None and bool(merged[node])
            fill, ink = palette.NEUTRAL if number < 0 else palette.of_class(number)
            body = radius * (0.92 if square else 1)
            if node in self.picture.selected:
                marks.append(Shape(px, py, body + 3.5, square, None, INK, 1.6))
            marks.append(Shape(px, py, body, square, fill, "#ffffff", min(1.0, radius / 8)))
            if radius >= _NUMBERED and number >= 0:
                size = radius * min(1.1, 2.7 / len(str(number + 1)))
                marks.append(Text(px, py + 0.35 * size, str(number + 1), size, ink, "centre", True))
        return marks

    @cached_property
    def outwards(self) -> Floats:
        """For each node, the direction of the widest gap between its edges."""
        ends = self.graph.edges.T.ravel()
        middles = strokes(self.graph, self.points, self.radius, self.bulges).middles
        controls = 2 * middles - self.points[self.graph.edges].mean(axis=1)
        angles: list[list[float]] = [[] for _ in self.points]
        for u, (dx, dy) in zip(ends, np.tile(controls, (2, 1)) - self.points[ends], strict=True):
            angles[u].append(math.atan2(dy, dx))
        widest = []
        for around in angles:
            around = sorted(around) or [-math.pi / 2]
            start, end = max(pairwise([*around, around[0] + math.tau]), key=lambda p: p[1] - p[0])
            widest.append((start + end) / 2)
        return np.column_stack([np.cos(widest), np.sin(widest)])

    @property
    def _size(self) -> float:
        return min(_LABEL_SIZE, 1.3 * self.radius)

    def _label(self, x: float, y: float, line: str, colour: str) -> list[Mark]:
        size = self._size
        return [Text(x, y + 0.35 * size, line, size, colour, "centre", halo=True)] if line else []


def _fit(graph: Graph, width: float, margin: float) -> tuple[Floats, float]:
    """The nodes' places in a panel, and the height that it needs."""
    points = placed(graph).positions
    assert points is not None
    span = np.ptp(points, axis=0)
    room = np.array([width - 2 * margin, 0.7 * width - 2 * margin])
    scale = (room / np.maximum(span, 1e-9)).min()
    height = float(span[1] * scale + 2 * margin)
    centred: Floats = (points - points.min(axis=0) - span / 2) * scale + (width / 2, height / 2)
    return centred, height


def _overhang(curves: Floats, height: float) -> tuple[float, float]:
    """The room that bent edges, and a label on them, need above and below a panel."""
    ys = bends.traced(curves)[..., 1]
    above, below = _LABEL_SIZE - ys.min(initial=height), ys.max(initial=0) + _LABEL_SIZE - height
    return max(float(above), 0), max(float(below), 0)


def _radius(points: Floats, share: float) -> float:
    """As large as leaves most nodes clear of their nearest neighbour."""
    from scipy.spatial import KDTree

    if len(points) < 2:
        return _LARGEST
    nearest = np.asarray(KDTree(points).query(points, k=2)[0])[:, 1]
    return float(np.clip(share * np.quantile(nearest, 0.2), _SMALLEST, _LARGEST))
