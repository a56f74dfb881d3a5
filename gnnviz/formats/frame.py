"""A table's rows below its header, as named columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from gnnviz import limits
from gnnviz.errors import InputError, counted, on_lines, quoted
from gnnviz.formats.cells import word
from gnnviz.formats.table import Row, Table


@dataclass(frozen=True)
class Frame:
    headings: list[str]
    lines: list[int]  # of each row, in the user's file
    columns: Sequence[Sequence[str]]


def frame_of(table: Table, header: Row | None, start: int = 1) -> Frame:
    """The rows below the header, or without one from the line `start` on."""
    line, names = header or (start - 1, [])
    rows = without_repeats(list(table.rows(line + 1)), names, table.notes)
    if not rows:
        raise InputError("There is a header, but no row below it.")
    if names and all(len(cells) == len(names) + 1 for _, cells in rows):  # R's row names
        names = ["", *names]
    width = len(names) or max(len(cells) for _, cells in rows[:200])
    for line, cells in rows:
        if len(cells) > width:
            raise InputError(f"Line {line} has {len(cells):,} values, for {width:,} columns.")
    limits.check(width, limits.FEATURES + 100, "columns", "The table")
    limits.check(width * len(rows), limits.CELLS, "cells", "The table")
    columns = list(zip_longest(*(cells for _, cells in rows), fillvalue=""))
    columns += [("",) * len(rows)] * (width - len(columns))
    return Frame(headings_of(names, width), [line for line, _ in rows], columns)


def without_repeats(rows: list[Row], header: list[str] | None, notes: list[str]) -> list[Row]:
    """The rows without copies of the header, which files that were joined have."""
    if repeats := [line for line, cells in rows if cells == header]:
        notes.append(f"Skipped {counted(len(repeats), 'repeated header')}, {on_lines(repeats)}.")
    return [row for row in rows if row[1] != header] if repeats else rows


def headings_of(cells: Sequence[str], width: int = 0) -> list[str]:
    """A distinct name for each column."""
    counts, padded = Counter(cells), [*cells, *[""] * (width - len(cells))]
    return [
        f"column {i}" if not cell else f"{cell} ({i})" if counts[cell] > 1 else cell
        for i, cell in enumerate(padded, 1)
    ]


def place_of(asked: str, headings: Sequence[str]) -> int | None:
    """The column with this heading, or with one like it, or else with this number from 1."""
    for spell in (str, lambda heading: heading.strip().casefold(), word):
        if spell(asked) and spell(asked) in (spelled := list(map(spell, headings))):
            return spelled.index(spell(asked))
    numbers = [str(i + 1) for i in range(len(headings))]
    number = word(asked).removeprefix("column")
    return numbers.index(number) if number in numbers else None


def column_of(asked: str, headings: Sequence[str], purpose: str, but: int | None = None) -> int:
    if (place := place_of(asked, headings)) is None or place == but:
        others = [quoted(heading) for i, heading in enumerate(headings) if i != but]
        listed = ", ".join([*others[:12], "…"] if len(others) > 12 else others) or "none"
        raise InputError(
            f"There is no column {quoted(asked)} {purpose}. The columns are: {listed}."
        )
    return place
