"""The few shapes that pictures are made of. Lengths are in pixels, with y running downwards."""

from dataclasses import dataclass
from typing import Literal

from gnnviz.graphs.graph import Floats

WHITE = "#ffffff"


@dataclass(frozen=True, eq=False)
class Lines:
    segments: Floats  # rows of x1, y1, x2, y2
    colour: str
    width: float


@dataclass(frozen=True, eq=False)
class Curves:
    segments: Floats  # quadratic Béziers: rows of x, y for the start, the control point and the end
    colour: str
    width: float


@dataclass(frozen=True, eq=False)
class Arrowheads:
    segments: Floats  # rows of x, y for three corners
    colour: str


@dataclass(frozen=True)
class Shape:
    """A circle or a square about a centre."""

    x: float
    y: float
    radius: float
    square: bool
    fill: str | None
    outline: str
    width: float


@dataclass(frozen=True)
class Text:
    """One line, without control characters. `y` is its baseline."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    align: Literal["left", "centre"] = "left"
    bold: bool = False
    halo: bool = False  # white behind it, where it may cross an edge


Mark = Lines | Curves | Arrowheads | Shape | Text


@dataclass(frozen=True, eq=False)
class Drawing:
    width: float
    height: float
    marks: list[Mark]  # from the back to the front

    @property
    def count(self) -> int:
        return sum(len(m.segments) if not isinstance(m, Shape | Text) else 1 for m in self.marks)
