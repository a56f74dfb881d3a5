"""What a reader made of a file's first rows, small enough to show."""

from contextlib import suppress
from dataclasses import dataclass, replace

from gnnviz.errors import InputError
from gnnviz.formats.base import Source
from gnnviz.formats.files import FORMATS
from gnnviz.formats.frame import headings_of
from gnnviz.formats.reading import Reading
from gnnviz.formats.table import Row

_ROWS = 6


@dataclass(frozen=True)
class Preview:
    """`found` has the guesses filled in. There are `rows` if the file is, or may be, a table."""

    found: Reading
    sheets: list[str]
    headings: list[str]
    rows: list[Row]
    usual: str  # the decimal mark of the columns that leave it in doubt


def preview_of(source: Source | None, of_nodes: bool = False) -> Preview | None:
    if source is None:
        return None
    found, rows, headings = source.found, [], source.headings
    usual = "."
    if FORMATS[found.format].tabular if found.format else of_nodes or "table" in vars(source):
        with suppress(InputError):  # which reading has met too, and reports
            rows = source.table.sample
            usual = source.table.numbers.usual or usual
            found = replace(found, separator=source.table.separator or " ")
    above = [row for row in rows if row[0] <= (found.header or 0)][-3:]
    rows = above + [row for row in rows if row[0] > (found.header or 0)][:_ROWS]
    if rows and not headings:
        header = dict(rows).get(found.header or 0, rows[0][1] if found.header is None else [])
        width = max(len(cells) for _, cells in rows)
        if found.format == "matrix" and len(header) == width - 1:  # as R writes one, with no corner
            header = ["", *header]
        headings = headings_of(header, width)
    rows = [(line, [cell[:80] for cell in cells]) for line, cells in rows]
    return Preview(found, source.sheets, headings, rows, usual)
