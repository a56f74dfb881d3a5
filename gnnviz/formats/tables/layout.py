"""An edge list's layout, and how it follows from the header's place."""

import re
from dataclasses import dataclass, field
from itertools import combinations, islice, zip_longest

from gnnviz.formats.cells import number, word
from gnnviz.formats.table import Row, Table
from gnnviz.formats.tables.headings import (
    SERIAL,
    id_columns,
    likely_ends,
)


@dataclass
class Layout:
    """Where an edge list's header, edges and ends are."""

    start: int  # the line of the first edge
    header: Row | None = None
    ends: tuple[int, int] = (0, 1)
    row_names: bool = False  # a first column, which has no heading
    notes: list[str] = field(default_factory=list)
    declared: int = 0  # nodes, where the first line counts them
    guessed: bool = False  # nothing but their place or their contents speaks for the ends

    @property
    def headings(self) -> list[str]:
        if not self.header:
            return []
        return ["", *self.header[1]] if self.row_names else list(self.header[1])


def recurs(table: Table, row: Row, columns: tuple[int, ...] = (0, 1)) -> bool:
    """Whether a name in this row comes up in a later one that is not just a copy of it."""
    line, cells = row
    names = {cells[i] for i in columns if i < len(cells)} - {""}
    if any(names.intersection(c) and c != cells for n, c in table.sample if n > line):
        return True
    if table.complete:
        return False
    *above, rest = table.text.split("\n", line)
    rest = rest.replace(above[-1] + "\n", "")
    escaped = (re.escape(name[:200]) for name in names)
    return any(re.search(rf"{x}(?<!\w{x})(?!\w)", rest) for x in escaped)


def under_header(rows: list[Row], place: int, ends: tuple[int, int] | None = None) -> Layout:
    """The layout when `rows[place]` is the header. The ends are guessed unless given."""
    line, cells = header = rows[place]
    below = [row for row in rows[place + 1 :] if row[1] != cells]
    if not below:
        return Layout(rows[-1][0] + 1, header, ends or (0, 1))
    notes = [] if ends else [f"Read line {line} as a header."]
    shift = _has_row_names([c for _, c in below], len(cells))
    if shift:
        notes.append("Read the first column, which has no heading, as row names.")
    serial = len(cells) > 2 and (not cells[0] or SERIAL.fullmatch(word(cells[0])))
    usual = (1, 2) if serial else (0, 1)
    likely = likely_ends(cells) or id_columns(cells)
    a, b = ends or likely or _columns_with_shared_names([c[shift:] for _, c in below], usual)
    return Layout(line + 1, header, (a + shift, b + shift), shift, notes, guessed=not ends)


def _columns_with_shared_names(rows: list[list[str]], usual: tuple[int, int]) -> tuple[int, int]:
    """The usual ends, unless they have no name in common and two other columns of words have."""
    columns = [set(column) - {""} for column in islice(zip_longest(*rows, fillvalue=""), 20)]
    wordy = [i for i, cells in enumerate(columns) if len(cells) > 2 and not any(map(number, cells))]
    common = {(a, b): len(columns[a] & columns[b]) for a, b in combinations(wordy, 2)}
    best = max(common, key=common.__getitem__, default=usual)
    apart = usual[1] < len(columns) and not columns[usual[0]] & columns[usual[1]]
    return best if apart and common.get(best, 0) > 1 else usual


def _has_row_names(rows: list[list[str]], headings: int) -> bool:
    """Whether the rows start with a column that has no heading, as R and pandas write."""
    firsts = [cells[0] for cells in rows]
    if any(len(cells) != headings + 1 for cells in rows) or len(set(firsts)) < len(rows):
        return False
    lasts = [number(cells[-1]) for cells in rows]
    counting = firsts in ([str(i + start) for i in range(len(rows))] for start in (0, 1))
    weights = headings == 2 and any(isinstance(last, float) for last in lasts)
    return (counting and not weights) or all(last is None for last in lasts)
