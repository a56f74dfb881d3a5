"""A table of censuses, as HTML and as one figure in SVG. Neither needs a style sheet."""

import math
from collections.abc import Callable
from html import escape

from gnnviz.figures import palette
from gnnviz.figures.markup import short
from gnnviz.studies.census.table import Column, Grid

_NAMES, _PANEL, _LINE, _HEAD, _ACROSS = 170, 200, 17, 40, 4


def table(grid: Grid, opener: Callable[[int, int, str], str]) -> str:
    """`opener` makes a cell's markup from its column, its row and its count, if it has pairs."""
    head = "".join(
        f'<th scope="col">{short(column.title, 60)}<br><small>{column.measure}</small></th>'
        for column in grid.columns
    )
    rows = []
    for r, method in enumerate(grid.methods):
        cells = []
        for c, column in enumerate(grid.columns):
            count = column.count(method)
            text = "" if count is None else f"{count:,}"
            confuses = count is not None and column.cells[method].unseparated
            cells.append(f"<td>{opener(c, r, text) if confuses else text}</td>")
        rows.append(f'<tr><th scope="row">{escape(method)}</th>{"".join(cells)}</tr>')
    head = f'<tr><th scope="col">Method</th>{head}</tr>'
    return f'<table class="census grid">{head}{"".join(rows)}</table>'


def figure(grid: Grid, ink: str = "currentColor") -> str:
    """A panel of bars a column. All pairs are counted on a logarithmic scale."""
    across, height = min(len(grid.columns), _ACROSS), _HEAD + _LINE * len(grid.methods) + 14
    parts = []
    for place, column in enumerate(grid.columns):
        line, at = divmod(place, across)
        left, top = _NAMES + at * _PANEL, line * height
        scale = "" if column.listed else " (log)"
        parts.append(_text(left, top + 13, short(column.title, 30), 'font-weight="700"'))
        parts.append(_text(left, top + 28, column.measure + scale, 'font-size="10"'))
        for r, method in enumerate(grid.methods):
            y = top + _HEAD + r * _LINE
            if not at:
                parts.append(_text(left - 8, y + 10, short(method, 26), 'text-anchor="end"'))
            if (count := column.count(method)) is not None:
                parts.append(_bar(column, count, left, y))
    size = _NAMES + across * _PANEL, height * math.ceil(len(grid.columns) / across)
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" '.format(*size)
        + 'style="max-width:100%;height:auto" font-family="sans-serif" font-size="11" '
        f'fill="{ink}" role="img" aria-label="The table, as bars">{"".join(parts)}</svg>'
    )


def _bar(column: Column, count: int, x: int, y: int) -> str:
    share = count / column.pairs if column.listed else math.log1p(count) / math.log1p(column.pairs)
    full, colour = _PANEL - 76, palette.SERIES[0 if column.listed else 1]
    return (
        f'<rect x="{x}" y="{y}" width="{full}" height="12" fill="{palette.CONTEXT}" opacity=".15"/>'
        f'<rect x="{x}" y="{y}" width="{full * share:.1f}" height="12" fill="{colour}"/>'
        + _text(x + full + 4, y + 10, f"{count:,}", "")
    )


def _text(x: int, y: int, markup: str, attributes: str) -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{markup}</text>'
