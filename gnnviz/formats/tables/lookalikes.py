"""Refuse text that an edge list's reader would take, without a word, for a different graph."""

import re

from gnnviz.errors import InputError, quoted
from gnnviz.formats.cells import number, word
from gnnviz.formats.table import Row, Table
from gnnviz.formats.tables.headings import named_ends


def check_broken_matrix(table: Table) -> None:
    """Refuse a matrix with one fault, whose first two columns would pass for edges."""
    if len(rows := table.sample) < 4:
        return
    for place, (_, header) in enumerate(rows[: min(6, len(rows) - 3)]):
        body, names = rows[place + 1 :], set(header) - {""}
        for column in {0, len(body[0][1]) - 1, *(i for i, c in enumerate(header[:20]) if not c)}:
            heads = [cells[column] for _, cells in body if column < len(cells)]
            shared = names.intersection(heads)
            numbered = all(header) and all(number(cell) is not None for cell in header)
            if len(shared) > max(2, 0.7 * len(body)) and len(header) > 3 and not numbered:
                _refuse_matrix(_fault_among_names(header, body, column))
    cells = [cell for _, row in rows for cell in row]
    square = table.complete and all(len(row) == len(rows) > 4 for _, row in rows)
    if square and 0 < sum(number(cell) is None for cell in cells) < len(rows) - 1:
        _refuse_matrix(_bad_entry(rows, 0))


def _fault_among_names(header: list[str], body: list[Row], column: int) -> str | None:
    if column:
        return f"its rows' names are in column {column + 1}. Move them to the first"
    heads = {cells[0] for _, cells in body}
    for line, cells in body:
        if cells[0] not in header:
            return f"the row {quoted(cells[0])} on line {line} has no column"
    if extra := [name for name in header[1:] if name not in heads]:
        return _bad_entry(body, 1) or f"the column {quoted(extra[-1])} has no row"
    return _bad_entry(body, 1)


def _bad_entry(rows: list[Row], first: int) -> str | None:
    for line, cells in rows:
        for cell in cells[first:]:
            if cell and number(cell) is None:
                return f"{quoted(cell)} on line {line} is not a number"
    return None


def _refuse_matrix(fault: str | None) -> None:
    raise InputError(
        f"This looks like an adjacency matrix, but {fault or 'its rows differ in length'}."
    )


def check_headings(ends: tuple[str, ...]) -> None:
    if word(ends[1]) == "weight":
        raise InputError(
            f"The header has no column of nodes beside {quoted(ends[0])}. Choose the ends."
        )


def check_widths(rows: list[Row], headings: list[str], chosen: bool) -> None:
    """Refuse rows wider than the header, or than two names and a label or two numbers."""
    if chosen:
        return
    edges = [row for row in rows if len(row[1]) > 1]
    first = int(bool(headings))  # rows may have names too
    bits = all(len(c) > 2 + first and set(c[first:]) <= {"0", "1"} for _, c in edges)
    if bits and len(edges) > 1 and not named_ends(headings):
        raise InputError(
            f"This looks like an adjacency matrix, but it is not square: it has {len(rows):,} "
            f"rows, and line {edges[-1][0]} has {len(edges[-1][1]):,} values."
        )
    for line, cells in edges:
        if len(cells) <= max(len(headings), 3):
            continue
        if not (len(cells) == len(edges[0][1]) == 4 and None not in map(number, cells[2:])):
            raise InputError(
                f"Line {line} has {len(cells)} values. Give one edge a line, with quotes round "
                "names that hold spaces or commas, and a header such as source,target,weight,year "
                "to name further columns, or choose the ends. For a node and all its neighbours, "
                "choose the format adjacency-list."
            )


def check_names(rows: list[Row], ends: tuple[int, int], headed: bool) -> None:
    if not rows:
        raise InputError("There is a header, but no edge below it.")
    if rows[0][1][0].startswith("InChI="):
        raise InputError(f"Line {rows[0][0]} is an InChI. Give molecules as SMILES, SDF or MOL.")
    if all(len(cells) == 1 for _, cells in rows):
        raise InputError(
            f"Line {rows[0][0]} has one value, but an edge needs two node names, "
            "with a space, comma, semicolon or tab between."
        )
    for line, cells in () if headed else rows:
        if cells[0].startswith(("(", "[", "{")) and not re.search(r"[)\]}]", cells[0]):
            raise InputError(f"Line {line} looks like code, but the lines above it do not.")
    alone = [(line, c[0]) for line, c in rows if len(c) == 1 and number(c[0]) is None]
    names = (cells[end] for _, cells in rows if len(cells) > max(ends) for end in ends)
    if alone and all(number(name) is not None for name in set(names)):
        line, name = alone[0]
        raise InputError(f"Line {line} is not an edge or a node number: {quoted(name)}.")
