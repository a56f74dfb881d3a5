"""Adjacency matrices as tables, with or without names. Any entry but 0 is an edge.

Rows are read one at a time and kept sparse, where pandas and NumPy would hold all n² entries.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted, on_lines, quoted
from gnnviz.formats import literals
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import Numbers, node_name, number, word
from gnnviz.formats.entries import from_dense, from_entries, two_mode
from gnnviz.formats.graph_files.code import data_of, numbers_of
from gnnviz.formats.reading import AmbiguousError
from gnnviz.formats.table import Row, Table
from gnnviz.formats.tables.headings import named_ends
from gnnviz.formats.tables.lookalikes import check_broken_matrix
from gnnviz.formats.tables.matrixcolumns import rearranged
from gnnviz.graphs.graph import Collection, Floats

_UNKNOWN = {"na", "nan", "n/a", "#n/a", "inf", "∞", "null", "none"}  # no edge, with a note
_WORDS = {"true": 1.0, "x": 1.0, "yes": 1.0} | dict.fromkeys(
    ("", "false", "no", "-", "–", ".", *_UNKNOWN), 0.0
)
_TITLE_LINES = 6


@dataclass(frozen=True)
class _Shape:
    start: int  # the first row of entries, in the sample
    width: int
    columns: list[str] | None
    named_rows: bool


def _entry(cell: str) -> float | None:
    parsed = number(cell)
    return _WORDS.get(cell.lower()) if parsed is None else parsed


def _numeric(cells: Iterable[str]) -> bool:
    return all(_entry(cell) is not None for cell in set(cells))


def _unpacked(rows: Iterable[Row]) -> list[Row]:
    """Rows such as 0110, with nothing between the entries."""
    return [(line, list(cells[0])) for line, cells in rows]


def _is_packed(table: Table) -> bool:
    rows = table.sample
    return len(rows) > 1 and all(len(c) == 1 and re.fullmatch("[01]{2,}", c[0]) for _, c in rows)


def _shape(table: Table, square: bool = True) -> _Shape | None:
    """Where the names and entries are, if the table has a matrix's form."""
    rows = _unpacked(table.sample) if _is_packed(table) else table.sample
    widest = max((len(cells) for _, cells in rows), default=0)
    most = 4 * (widest if square else limits.NODES) + 200
    if not table.complete and table.text.count("\n") > most:
        return None
    total = table.count()
    for start in range(min(_TITLE_LINES + 1, len(rows))):
        body, height = [cells for _, cells in rows[start:]], total - start
        above = rows[start - 1][1] if start else []
        width = max(map(len, body))
        even = all(len(cells) == width for cells in body)
        if start > 1 and len(rows[start - 2][1]) >= width and _numeric(rows[start - 2][1][1:]):
            return None
        if not _numeric(cell for cells in body for cell in cells[1:]):
            continue
        heads = [cells[0] for cells in body]
        if not heads[0] and len(set(heads)) == len(heads) > 2 and set(heads) <= set(body[0]):
            continue  # a header of numbered nodes, as pandas and Gephi write it
        columns = above[1:] if not above[:1] or len(above) >= width or not above[0] else above
        same = _order(heads, columns) is not None
        # Empty cells at a row's end are gone, so a row may be short if its name vouches for it.
        if len(set(heads)) == len(heads) and all(heads) and all(columns):
            wordy = not _numeric(heads) or (bool(above) and not above[0])
            if (
                same
                and len(columns) == height >= width - 1
                and (wordy or (even and height < width))
            ):
                return _Shape(start, height, columns, True)
            if wordy and even and len(columns) == width - 1 and (not square or height == width - 1):
                return _Shape(start, width - 1, columns, True)
            titled = not start or len(above) != width
            if wordy and even and titled and height == width - 1 and square:
                return _Shape(start, height, None, True)
        if even and _numeric(heads) and (height == width or not square):
            counting = above in ([str(i + first) for i in range(width)] for first in (0, 1))
            named = len(above) == width and all(above) and (counting or not _numeric(above))
            if named and not square and counting:
                continue
            if (
                named
                or not start
                or not _numeric(above)
                or above in ([str(width)], [str(width)] * 2)
            ):
                return _Shape(start, width, above if named else None, False)
    return None


def _recognise(source: Source) -> bool:
    if literals.recognise(source):  # the other shapes of literal were tried before this
        return True
    table = source.table
    if any(
        named_ends(cells) and len(cells) < 10 and not _lists_nodes(cells)
        for _, cells in table.sample[:_TITLE_LINES]
    ):
        return False
    table, _ = rearranged(table)
    shape = _shape(table)
    if shape is None or shape.width < 2:
        return False
    rows = table.sample[shape.start :]
    if shape.named_rows and shape.columns and _order([c[0] for _, c in rows], shape.columns):
        return True
    if shape.width > 4 or _is_packed(table):
        return True
    spelled = {
        cell.lower() for _, c in rows for cell in c[shape.named_rows :] if number(cell) is None
    }
    if spelled - {"", "true", "false", "-", "inf"}:  # in so small a table, these may be names
        return False
    values = np.array([_values(row, shape) for row in rows])
    bits, hollow = np.isin(values, (0, 1)).all(), not values.diagonal().any()
    symmetric = (values == values.T).all()
    if shape.named_rows:
        if shape.columns and not table.sample[shape.start - 1][1][0]:
            return shape.width > 2 or bool(bits or hollow)
        return bool(hollow and (symmetric or shape.width > 2))
    if shape.width == 2:
        doubtful = bool(hollow or bits)
    else:
        headed = shape.columns is not None and hollow and symmetric
        if (
            bits
            or headed
            or (values[:, :2] != np.floor(values[:, :2])).any()
            or (shape.width == 4 and (hollow or symmetric))
        ):
            return True
        doubtful = bool(hollow or shape.width == 4 or (symmetric and not values.all()))
    if doubtful and source.asked.header is None:
        size = shape.width
        raise AmbiguousError(
            "This is as much a matrix as a list of edges.",
            {"matrix": f"a {size}×{size} adjacency matrix", "edge-list": counted(size, "edge")},
        )
    return False


def _lists_nodes(cells: list[str]) -> bool:
    """Whether a header such as node1, node2, node3 names a matrix's columns."""
    return len(cells) > 2 and len({word(cell)[:-1] for cell in cells[1:]}) == 1


def _recognise_two_mode(source: Source) -> bool:
    table = source.table
    shape = None if any(named_ends(c) for _, c in table.sample[:3]) else _shape(table, square=False)
    if shape is None or not shape.named_rows or shape.width < 3:
        return False
    if shape.start > 1:  # what passed for the header may be a row with a fault
        check_broken_matrix(table)
    entries = {_entry(cell) for _, cells in table.sample[shape.start :] for cell in cells[1:]}
    return entries <= {0, 1}


def _values(row: Row, shape: _Shape, numbers: Numbers | None = None) -> Floats:
    line, cells = row[0], row[1][shape.named_rows :]
    entries = {cell: _entry(cell) for cell in set(cells)}
    if numbers and (marked := [cell for cell in entries if "," in cell or "." in cell]):
        read = numbers.values(marked, marked, [line] * len(marked), "the matrix")
        entries |= {cell: x for cell, x in read.items() if isinstance(x, int | float)}
    if len(cells) > shape.width or (len(cells) < shape.width and not shape.named_rows):
        raise InputError(f"Line {line} has {len(cells):,} entries, not {shape.width:,}.")
    if bad := [cell for cell in cells if entries[cell] is None] if None in entries.values() else []:
        raise InputError(f"Line {line}: the entry {quoted(bad[0])} is not a number.")
    values = np.zeros(shape.width)
    values[: len(cells)] = list(map(entries.__getitem__, cells))
    return values


def _order(rows: Sequence[str], columns: Sequence[str]) -> list[int] | None:
    """For each row, the column of the same node. R writes the column "1 b" as X1.b, or as V1."""
    for spell in (node_name, lambda name: re.sub(r"^[xv](?=\d)", "", word(name))):
        place = {spell(name): i for i, name in enumerate(columns)}
        found = [place[name] for name in map(spell, rows) if name in place]
        if len(set(found)) == len(rows):
            return found
    return None


def _read(source: Source, sides: bool = False) -> Collection:
    if literals.recognise(source) and not sides:
        values = numbers_of(data_of(source))
        if values is None or values.shape[0] != values.shape[1]:
            raise InputError("An adjacency matrix has as many rows as columns, and only numbers.")
        return Collection.of(source.title, from_dense(range(len(values)), values, source.title))
    table, notes = rearranged(source.table)
    shape = _shape(table, square=not sides) or (_shape(table) if sides else None)
    if shape is None:
        check_broken_matrix(table)
        raise InputError(
            "This is not a matrix of numbers" + ("." if sides else " with as many rows as columns.")
        )
    names, lists, count = [], [], 0
    unknown: dict[int, str] = {}  # by line, one of its entries that is not a number
    top = table.sample[shape.start - bool(shape.columns)][0]
    source.settle(header=top if shape.columns else 0)
    source.table.begins(top)
    rows = table.rows(table.sample[shape.start][0])
    for row in _unpacked(rows) if _is_packed(table) else rows:
        names.append(node_name(row[1][0]))
        values = _values(row, shape, source.table.numbers)
        if words := [cell for cell in set(row[1][shape.named_rows :]) if cell.lower() in _UNKNOWN]:
            unknown[row[0]] = min(words)
        used = np.flatnonzero(values)
        lists.append((used, values[used]))
        if (count := count + len(used)) > 2 * limits.EDGES + shape.width:
            raise InputError(f"The matrix has more edges than the limit of {limits.EDGES:,}.")
    if unknown:
        example, where = quoted(next(iter(unknown.values()))), on_lines(list(unknown))
        source.notes.append(f"Read entries such as {example} as no edge, {where}.")
    columns = list(map(node_name, shape.columns or map(str, range(shape.width))))
    if not shape.named_rows:
        names = list(map(str, range(len(names)))) if sides else columns
    if not sides and len(lists) != shape.width:
        raise InputError(f"The matrix has {len(lists):,} rows and {shape.width:,} columns.")
    tails = np.repeat(np.arange(len(lists)), [len(used) for used, _ in lists])
    heads, weights = map(np.concatenate, zip(*lists, strict=True))
    if sides:
        graph = two_mode(names, columns, np.column_stack([tails, heads]), weights, source.title)
        return Collection.of(source.title, graph)
    if shape.named_rows and shape.columns:
        if order := _order(names, columns):
            heads = np.argsort(order)[heads]
        elif not source.chosen:
            odd = min(set(names) - set(columns), key=names.index, default=names[0])
            raise AmbiguousError(
                f"The matrix's row {quoted(odd)} has no column of that name.",
                {
                    "matrix": f"{counted(len(names), 'node')}, in one order both ways",
                    "two-mode-matrix": f"{counted(2 * len(names), 'node')}: rows and columns",
                },
            )
    graph = from_entries(names, np.column_stack([tails, heads]), weights, source.title, *notes)
    return Collection.of(source.title, graph)


FORMATS = (
    Format("matrix", "Adjacency matrix", _recognise, _read, tabular=True),
    Format(
        "two-mode-matrix",
        "Two-mode matrix",
        _recognise_two_mode,
        partial(_read, sides=True),
        tabular=True,
    ),
)
