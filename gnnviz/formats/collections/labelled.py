"""A data set as a table: a column of SMILES or graph6, and perhaps names and targets."""

import re

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.formats import literals
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import number, word
from gnnviz.formats.collections import molecules, records, sixbit
from gnnviz.formats.frame import column_of, frame_of, headings_of, place_of
from gnnviz.formats.table import Row
from gnnviz.formats.tables.headings import named_ends
from gnnviz.graphs.graph import Collection

_HEADINGS = re.compile(r".*smiles.*|smi|(graph|sparse|digraph|g|s|d)6(code|string)?")


def _find(source: Source) -> tuple[Row | None, int] | None:
    """The header if there is one, and the graphs' column."""
    table, asked = source.table, source.asked
    rows = table.sample
    tops = [*filter(None, [table.commented()]), *rows[:6]]
    if asked.header is not None:
        tops = rows[: bool(asked.header)]
    for line, cells in tops if rows else ():
        below = [row for row in rows if row[0] > line]
        if asked.molecules is None and named_ends(cells):
            return None
        for i, cell in enumerate(cells[:2000]):
            if asked.molecules is None:
                headed = bool(_HEADINGS.fullmatch(word(cell)) and _kind(_codes(below, i)))
            else:
                headed = place_of(asked.molecules, [cell, ""]) == 0 and not _kind([cell])
            if not below and word(cell) == "smiles":
                return (line, cells), i
            if headed and below and len(cells) >= len(below[0][1]) - 1:
                return (line, cells), i
    enough = rows[2:] or (rows[1:] and any(isinstance(number(c), float) for c in rows[1][1]))
    columns = range(min(len(rows[0][1]), 20) if rows and (enough or source.chosen) else 0)
    if asked.molecules is not None and rows:
        headings = headings_of(tops[0][1] if asked.header else [], max(len(c) for _, c in rows))
        columns = range(at := column_of(asked.molecules, headings, "of molecules"), at + 1)
    for i in columns:  # by the contents alone
        codes = ["".join(cells[i : i + 1]) for _, cells in rows]
        others = {cell for _, cells in rows for cell in cells[:i] + cells[i + 1 :]}
        alone = others and not others & set(codes) and len(set(codes)) > len(codes) / 2
        organic = molecules.organic(codes) and all(map(molecules.looks_like, codes[1:]))
        signs = any(re.search(r"[?@^`{}~\\]", code) for code in codes[1:])
        if asked.molecules or (
            alone and (organic or (signs and all(map(sixbit.is_valid, codes[1:]))))
        ):
            headed = not _kind(codes[:1]) if asked.header is None else bool(asked.header)
            if not (headed or source.chosen or asked.molecules) and {len(c) for _, c in rows} == {
                2
            }:
                molecules.check_pairs([cells for _, cells in rows], "data-set")
            return rows[0] if headed else None, i
    return None


def _codes(rows: list[Row], column: int) -> list[str]:
    return [cells[column] for _, cells in rows if column < len(cells) and cells[column]]


def _kind(codes: list[str]) -> str | None:
    """The key "smiles" or "graph6", if at least half of the cells could be that."""
    shares = {
        "smiles": sum(map(molecules.looks_like, codes)),
        "graph6": sum(map(sixbit.is_valid, codes)),
    }
    kind = max(shares, key=shares.__getitem__)
    return kind if 2 * shares[kind] >= len(codes) > 0 else None


def _read(source: Source) -> Collection:
    table = source.table
    if not (found := _find(source)):
        raise InputError('A data set needs a column headed "smiles" or "graph6", or one chosen.')
    header, column = found
    source.settle(header=header[0] if header else 0)
    if table.lines > limits.GRAPHS + 100:
        limits.check(table.lines, limits.GRAPHS, "rows", "The data set")
    table.begins(header[0] if header else 1)
    frame = frame_of(table, header)
    if header and len(frame.headings) > len(header[1]):  # R's row names, or a stray separator
        if _kind(list(frame.columns[column][:200])):
            raise InputError(f"Line {frame.lines[0]} has more values than the header has headings.")
        column += 1
    if column >= len(frame.headings):
        raise InputError(f"The header has no column {column + 1}. Choose another separator.")
    codes, heading = frame.columns[column], word(frame.headings[column])
    sixes = _HEADINGS.fullmatch(heading) and "smi" not in heading
    if sixes or ("smi" not in heading and _kind(list(filter(None, codes[:200]))) == "graph6"):
        return records.collection(source, frame, column, sixbit.Codes(), table.numbers)
    return molecules.collection(source, frame, column, table.numbers)


def _recognise(source: Source) -> bool:
    return not literals.recognise(source) and _find(source) is not None


FORMATS = (Format("data-set", "Data set table", _recognise, _read, tabular=True),)
