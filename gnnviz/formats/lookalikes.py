"""Refuse text that an edge list's reader would take, without a word, for a different graph."""

import re

from gnnviz.errors import InputError, quoted
from gnnviz.formats.table import Row, number


def check_widths(rows: list[Row], headings: list[str]) -> None:
    """Without a header, a line is two names and then a label, or up to two numbers."""
    edges = [(line, cells) for line, cells in rows if len(cells) > 1]
    for line, cells in edges:
        if not headings and cells[0].endswith(":"):
            raise InputError(
                f"Line {line} looks like an adjacency list. Give one edge a line, as in: 0 1"
            )
        timed = len(cells) == len(edges[0][1]) == 4 and None not in map(number, cells[2:])
        if len(cells) > max(len(headings), 3) and not timed:
            raise InputError(
                f"Line {line} has {len(cells)} values. Give one edge a line, with quotes round "
                "names that hold spaces or commas, and a header such as source,target,weight,year "
                "to name further columns."
            )
    whole = any(len(cells) == 3 and cells[2].isdigit() for _, cells in edges)
    if not headings and whole and (short := [line for line, cells in edges if len(cells) == 2]):
        raise InputError(
            f"Line {short[0]} has no third value, and other lines do: are those weights, or more "
            "neighbours? Give one edge a line, or add the header source,target,weight."
        )


def check_names(
    rows: list[Row], ends: tuple[int, int], alone: list[tuple[int, str]], any_edge: bool
) -> None:
    """Refuse what would otherwise be read, without a word, as a different graph."""
    if not rows:
        raise InputError("There is a header, but no edge below it.")
    if not any_edge:
        raise InputError(
            f"Line {rows[0][0]} has one value, but an edge needs two node names, "
            "with a space, comma, semicolon or tab between."
        )
    for line, cells in rows:
        if cells[0][:1] in "([{" and cells[0][:1] and not re.search(r"[)\]}]", cells[0]):
            raise InputError(
                f"Line {line} looks like code. Give one edge a line, without brackets, as in: 0 1"
            )
    if all(number(cells[end]) is not None for _, cells in rows if len(cells) > 1 for end in ends):
        for line, name in alone:
            if number(name) is None:
                raise InputError(f"Line {line} is not an edge or a node number: {quoted(name)}.")


def refuse_matrix(rows: list[Row]) -> None:
    """A square of numbers with many columns, or of only 0 and 1, is no list of edges."""
    for skip_rows, skip_cells in ((0, 0), (1, 0), (1, 1)):
        size = len(rows) - skip_rows
        if size > 2 and all(len(cells) == size + skip_cells for _, cells in rows[skip_rows:]):
            entries = {number(x) for _, cells in rows[skip_rows:] for x in cells[skip_cells:]}
            if None not in entries and (size > 4 or entries <= {0, 1}):
                raise InputError(
                    "This looks like an adjacency matrix. "
                    "Give an edge list, graph6 or node-link JSON."
                )
