"""A graph as SVG. Every figure that is not the board draws its graphs with this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gnnviz.figures import palette
from gnnviz.figures.markup import tag
from gnnviz.figures.strokes import room_for_loops, strokes
from gnnviz.graphs import skeletons
from gnnviz.graphs.graph import Floats, Graph


@dataclass(frozen=True, eq=False)
class Drawing:
    """The origin is the picture's centre. Node v's point is (its position − middle) · scale."""

    graph: Graph
    size: tuple[float, float]
    radius: float
    middle: Floats
    scale: float

    @classmethod
    def fitted(
        cls,
        graph: Graph,
        size: tuple[float, float],
        radius: float,
        margin: Sequence[float] = (6, 6),
    ) -> "Drawing":
        """As large as fits inside the margin, left and right and then above and below."""
        assert graph.positions is not None
        extent = np.maximum(np.ptp(graph.positions, axis=0), 1e-9)
        room = np.array(size) - 2 * (np.array(margin) + radius + room_for_loops(graph, radius))
        middle = graph.positions.min(axis=0) + extent / 2
        return cls(graph, size, radius, middle, float((room / extent).min()))

    @cached_property
    def points(self) -> Floats:
        assert self.graph.positions is not None
        points: Floats = (self.graph.positions - self.middle) * self.scale
        return points

    def trimmed(self, margin: float = 6) -> "Drawing":
        """No higher than its nodes need."""
        reach = (
            np.abs(self.points[:, 1]).max() + self.radius + room_for_loops(self.graph, self.radius)
        )
        return replace(self, size=(self.size[0], 2 * (float(reach) + margin)))

    def edges(self, width: float = 1.5) -> str:
        """With their arrowheads, and a molecule's double bonds."""
        lines = strokes(self.graph, self.points, self.radius)
        bonds = skeletons.further_lines(self.graph, self.points, 0.6 * self.radius)
        lines = replace(lines, lines=np.vstack([lines.lines, bonds]))
        return lines.svg(f'stroke="{palette.CONTEXT}" stroke-width="{width:.2f}"', palette.CONTEXT)

    def circle(self, node: int, size: float = 1, **attributes: Any) -> str:
        x, y = self.points[node]
        place = {"cx": f"{x:.1f}", "cy": f"{y:.1f}", "r": f"{size * self.radius:.1f}"}
        return tag("circle", **place, **attributes)

    def svg(self, *markup: str, **attributes: Any) -> str:
        width, height = self.size
        frame = f"{-width / 2:g} {-height / 2:.0f} {width:g} {height:.0f}"
        about = {"class_": "drawing", "role": "img", "aria_label": self.graph.size} | attributes
        return tag("svg", *markup, viewBox=frame, **about)


def label(point: Sequence[float] | Floats, markup: str, size: float, **attributes: Any) -> str:
    """Text that is centred on a point, with or without a style sheet."""
    place = {"x": f"{point[0]:.1f}", "y": f"{point[1]:.1f}", "font_size": f"{size:.1f}"}
    centred = {"text_anchor": "middle", "dominant_baseline": "central"}
    return tag("text", markup, **place, **centred, **attributes)


def handle(graph: Graph, node: int) -> dict[str, Any]:
    """The attributes of a node that can be clicked and dragged: see shell/static/dragging.js."""
    name = f"Node {graph.names[node]}"
    return {"data_node": node, "tabindex": 0, "role": "button", "aria_label": name}
