"""Find room beside each node for its rows of numbers."""

import numpy as np

from gnnviz.figures.drawing import Drawing
from gnnviz.graphs.graph import Floats

_SIZES = (17, 15, 13, 11.5, 10)  # of the type, tried in turn
LETTER, LINE = 0.5, 1.15  # a character's width and a line's height, as shares of that size
_TURNS = np.radians([270, 90, 180, 0, 225, 315, 135, 45, 247, 293, 113, 67, 202, 338, 158, 22])


def place(drawing: Drawing, lengths: list[int]) -> tuple[float, Floats, bool]:
    """The size of type, each label's centre, and whether no label covers a node or another label.

    A label is two lines, of so many characters.
    """
    for size in _SIZES:
        halves = np.array([(LETTER * size * length / 2, LINE * size) for length in lengths])
        centres, clear = _place_all(drawing, halves)
        if clear:
            break
    return size, centres, clear


def _place_all(drawing: Drawing, halves: Floats) -> tuple[Floats, bool]:
    points, radius = drawing.points, drawing.radius
    ends = points[drawing.graph.edges]
    shares = np.linspace(0.1, 0.9, 9)[:, None, None]
    on_edges = (ends[:, 0] * shares + ends[:, 1] * (1 - shares)).reshape(-1, 2)
    directions = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
    directions /= np.abs(directions).max(axis=1, keepdims=True)  # round a box, and not a circle
    centres, covering = np.full_like(points, np.inf), np.zeros(len(points))

    def overlap(tried: Floats, others: Floats, reach: Floats) -> Floats:
        area: Floats = (reach - np.abs(tried[:, None] - others)).clip(0).prod(axis=2).sum(axis=1)
        return area

    for node in [*range(len(points))] * 3:  # later turns let each make way for the rest
        half, centres[node] = halves[node], np.inf
        tried = points[node] + directions * (half + radius + 1)
        covered = overlap(tried, centres, half + halves) + overlap(tried, points, half + radius)
        outside = (np.abs(tried) + half - np.array(drawing.size) / 2).clip(0).sum(axis=1)
        crossed = (np.abs(tried[:, None] - on_edges) < half).all(axis=2).sum(axis=1)
        best = int(np.argmin(1e3 * covered + 3 * outside + 10 * crossed))
        centres[node], covering[node] = tried[best], covered[best]
    return centres, not covering.any()
