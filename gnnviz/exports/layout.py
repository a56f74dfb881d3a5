"""Lay a picture out as marks, once for every file format."""

import textwrap

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted
from gnnviz.exports.marks import WHITE, Drawing, Lines, Mark, Shape, Text
from gnnviz.exports.panel import FAINT, INK, RULE, Panel, one_line
from gnnviz.exports.picture import Column, Picture

_MARGIN, _GAP, _HEADING = 16.0, 20.0, 190.0
_ACROSS = 6  # rounds on one line
_CHARACTER = 0.52  # a generous average width, in units of the font size


def lay_out(picture: Picture) -> Drawing:
    nodes = sum(map(len, picture.graphs))
    if not (nodes and picture.columns and picture.rounds):
        raise InputError("There is nothing to draw.")
    for column in picture.columns:
        for k in picture.rounds:
            limits.check_whole(k, 0, len(column.numbers) - 1, "The round")
    parts = nodes + sum(len(graph.edges) for graph in picture.graphs)
    drawn = parts * len(picture.columns) * len(picture.rounds)
    limits.check(drawn, limits.FIGURE, "nodes and edges", "Over all its panels, the picture")
    return _Sheet(picture).drawing()


def _tone(verdict: str | None) -> str:
    """A badge's colour: the board's hues, dark enough for print."""
    if verdict is None:
        return INK
    if verdict.endswith("wl-limit"):
        return "#6a4cbb"
    return {"separated": "#12764f", "isomorphic": FAINT}.get(verdict, "#b34708")


class _Sheet:
    """Each method draws from (x, y) downwards, and returns the y below what it drew."""

    def __init__(self, picture: Picture) -> None:
        self.picture, self.marks = picture, list[Mark]()
        largest = max(map(len, picture.graphs))
        usual = 270.0 if len(picture.rounds) == 1 else 230.0
        spacing = 110 if picture.names else 80
        self.cell_width = float(np.clip(spacing * largest**0.5, usual, 640))
        self.panels = Panel.all_of(picture, self.cell_width)

    def drawing(self) -> Drawing:
        right, y = self.side_by_side() if len(self.picture.rounds) == 1 else self.in_rows()
        merged = (
            c.merged[k].any()
            for c in self.picture.columns
            if c.merged is not None
            for k in self.picture.rounds
        )
        if any(merged):
            self.marks.append(Shape(_MARGIN + 5, y + 14, 4.5, True, WHITE, FAINT, 1.2))
            legend = "A square marks a class that merges several of WL's."
            y = self.lines(_MARGIN + 15, y + 7, right, legend, 10.5, FAINT)
        return Drawing(right + _MARGIN, y + _MARGIN, self.marks)

    def side_by_side(self) -> tuple[float, float]:
        (k,), width, bottoms = self.picture.rounds, self.cell_width, []
        lefts = [_MARGIN + i * (width + _GAP) for i in range(len(self.picture.columns))]
        columns = list(zip(lefts, self.picture.columns, strict=True))
        top = max(self.lines(x, _MARGIN, width, c.title, 15, INK, True) for x, c in columns)
        for x, column in columns:
            if column.title:
                self.rule(x, top + 4, width)
            y = self.cell(x, top + 10, column, k, titles=True)
            if self.picture.answers and (column.badge or column.sentence):
                self.rule(x, y + 2, width)
            bottoms.append(self.answer(x, y + 8, width, column))
        return lefts[-1] + width, max(bottoms)

    def in_rows(self) -> tuple[float, float]:
        rounds, step = list(self.picture.rounds), self.cell_width + _GAP
        across = -(-len(rounds) // -(-len(rounds) // _ACROSS))  # lines of even length
        left = _MARGIN + _HEADING + _GAP
        right = left + across * step - _GAP
        y = self.lines(
            _MARGIN,
            _MARGIN,
            right - _MARGIN,
            "  ·  ".join(map(self.caption, self.panels)),
            11,
            FAINT,
        )
        for column in self.picture.columns:
            self.rule(_MARGIN, y + 6, right - _MARGIN)
            y += 14
            heading = self.lines(_MARGIN, y, _HEADING, column.title, 15, INK, True)
            heading = self.answer(_MARGIN, heading + 4, _HEADING, column)
            for start in range(0, len(rounds), across):
                line = enumerate(rounds[start : start + across])
                y = max([self.cell(left + i * step, y, column, k, titles=False) for i, k in line])
            y = max(y, heading)
        return right, y

    def caption(self, panel: Panel) -> str:
        letter = f"{panel.letter}: " if len(self.panels) > 1 else ""
        return (letter + one_line(panel.graph.title, 42)).rstrip(": ")

    def cell(self, x: float, y: float, column: Column, k: int, titles: bool) -> float:
        """Every graph in one round."""
        numbers = column.numbers[k]
        count = ""
        if self.picture.answers and (numbers >= 0).all():
            count = f": {counted(len(np.unique(numbers)), 'class', 'classes')}"
        if column.title:
            y = self.lines(x, y, self.cell_width, f"Round {k}{count}", 12, INK) + 2
        for panel in self.panels:
            if titles:
                y = self.lines(x, y, self.cell_width, self.caption(panel), 10.5, FAINT)
            elif len(self.panels) > 1:
                self.lines(x, y, self.cell_width, panel.letter, 10.5, FAINT)
            self.marks += panel.draw(
                x, y, numbers, None if column.merged is None else column.merged[k]
            )
            y += panel.height + 6
        return y

    def answer(self, x: float, y: float, width: float, column: Column) -> float:
        if not self.picture.answers:
            return y
        y = self.lines(x, y, width, column.badge, 12, _tone(column.verdict), True)
        return self.lines(x, y, width, column.sentence, 11.5, INK)

    def lines(
        self,
        x: float,
        y: float,
        width: float,
        text: str,
        size: float,
        colour: str,
        bold: bool = False,
    ) -> float:
        fitting = int(width / (size * _CHARACTER * (1.1 if bold else 1)))
        for line in textwrap.wrap(one_line(text, 600), fitting):
            self.marks.append(Text(x, y + size, line, size, colour, bold=bold))
            y += 1.35 * size
        return y

    def rule(self, x: float, y: float, width: float) -> None:
        self.marks.append(Lines(np.array([[x, y, x + width, y]]), RULE, 1))
