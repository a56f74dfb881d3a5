"""The scoreboard of a line-up of aggregators as a file, with what each column measures."""

import re
import textwrap
from collections.abc import Callable
from html import escape
from itertools import accumulate
from typing import NamedTuple

from gnnviz.exports.grids import latex_table, markdown_text, tex_text
from gnnviz.exports.tables import as_csv, as_text
from gnnviz.figures import palette
from gnnviz.studies.aggregators.scoreboard import Scoreboard
from gnnviz.studies.census.table import versions

# In pixels: a generous width for one character, a line of text, and the space around a cell.
_CHARACTER, _LINE, _PADDING = 7, 14, 10
_SWATCH = 16
_CELL_CHARACTERS = 26  # a longer text is wrapped


class Kind(NamedTuple):
    title: str
    write: Callable[[Scoreboard], bytes]


def _csv(board: Scoreboard) -> bytes:
    """One row for each cell, with its number apart from its text."""
    headings = ["aggregator", "formula", "scale", "question", "answer", "number", "error"]
    made_with = versions()
    rows = (
        [
            *map(as_text, (chosen.title, chosen.formula, column.scale, column.title, cell.text)),
            *(cell.number, as_text(cell.error), as_text(column.about), made_with),
        ]
        for row, chosen in enumerate(board.aggregators)
        for column in board.columns
        for cell in [column.cells[row]]
    )
    return as_csv([*headings, "about", "versions"], rows)


def _rows(board: Scoreboard, escaped: Callable[[str], str], bold: str) -> list[list[str]]:
    """The heading, and a row for each aggregator. A column's leaders are put into `bold`."""
    rows = [["Aggregator", *(escaped(column.title) for column in board.columns)]]
    for row, chosen in enumerate(board.aggregators):
        rows.append([escaped(chosen.title)])
        for column in board.columns:
            text = escaped(column.cells[row].text)
            rows[-1].append(bold.format(text) if row in column.leaders else text)
    return rows


def _notes(board: Scoreboard) -> list[str]:
    return [*board.notes, f"{versions()}."]


def _markdown(board: Scoreboard) -> bytes:
    heading, *rows = _rows(board, markdown_text, "**{}**")
    lines = [f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows)]
    notes = [f"- {markdown_text(note)}" for note in _notes(board)]
    return "\n".join([*lines, "", *notes, ""]).encode()


def _latex(board: Scoreboard) -> bytes:
    heading, *rows = _rows(board, tex_text, r"\textbf{{{}}}")
    caption = f"Aggregators side by side. {' '.join(_notes(board))}"
    return latex_table(caption, "l" * len(heading), [heading], rows)


def _svg(board: Scoreboard) -> bytes:
    """The table, with each aggregator's colour beside its name."""
    table = [
        [textwrap.wrap(text, _CELL_CHARACTERS) or [""] for text in row]
        for row in _rows(board, str, "{}")
    ]
    widths = (
        max(len(line) for cell in cells for line in cell) * _CHARACTER + _PADDING
        for cells in zip(*table, strict=True)
    )
    *lefts, width = accumulate(widths, initial=_SWATCH)
    *tops, height = accumulate((max(map(len, row)) * _LINE + _PADDING for row in table), initial=0)
    leaders = [(), *(column.leaders for column in board.columns)]
    parts = []
    for row, (cells, top) in enumerate(zip(table, tops, strict=True), -1):  # −1 is the heading
        if row >= 0:
            parts.append(f'<path d="M0 {top}H{width}" stroke="{palette.CONTEXT}" opacity=".4"/>')
            parts.append(f'<circle cx="6" cy="{top + 12}" r="5" fill="{palette.MODELS[row]}"/>')
        for lines, left, best in zip(cells, lefts, leaders, strict=True):
            weight = 700 if row < 0 or row in best else 400
            parts += [
                f'<text x="{left}" y="{top + 2 + number * _LINE}" font-weight="{weight}">'
                f"{escape(line)}</text>"
                for number, line in enumerate(lines, 1)
            ]
    drawn = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        'font-family="sans-serif" font-size="11" fill="#222" role="img" '
        f'aria-label="Aggregators side by side">{"".join(parts)}'
        f"<desc>{escape(' '.join(_notes(board)))}</desc></svg>"
    )
    return re.sub(r"[\x00-\x1f]", " ", drawn).encode()


KINDS = {
    ".csv": Kind("CSV", _csv),
    ".md": Kind("Markdown", _markdown),
    ".tex": Kind("LaTeX", _latex),
    ".svg": Kind("SVG", _svg),
}
