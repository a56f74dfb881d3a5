"""Refuse text that an edge list's reader would take, without a word, for a different graph."""

import re

from gnnviz.errors import InputError, quoted
from gnnviz.formats.table import Row, number


def check_widths(rows: list[Row], headings: list[str], chosen: bool) -> None:
    """Without a header, a line is two names and then a label, or up to two numbers."""
    if chosen:
        return
    edges = [(line, cells) for line, cells in rows if len(cells) > 1]
    bits = all(len(c) > 2 and set(c) <= {"0", "1"} for _, c in edges)
    if bits and len(edges) > 1 and not headings:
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
                "to name further columns. For a node and all its neighbours, choose the format "
                "adjacency-list."
            )


def check_names(rows: list[Row], ends: tuple[int, int], headed: bool) -> None:
    if not rows:
        raise InputError("There is a header, but no edge below it.")
    if all(len(cells) == 1 for _, cells in rows):
        raise InputError(
            f"Line {rows[0][0]} has one value, but an edge needs two node names, "
            "with a space, comma, semicolon or tab between."
        )
    for line, cells in rows:
        if not headed and cells[0].startswith(tuple("([{")) and not re.search(r"[)\]}]", cells[0]):
            raise InputError(f"Line {line} looks like code, but the lines above it do not.")
    alone = [(line, cells[0]) for line, cells in rows if len(cells) == 1]
    names = (cells[end] for _, cells in rows if len(cells) > max(ends) for end in ends)
    if alone and all(number(name) is not None for name in names):
        for line, name in alone:
            if number(name) is None:
                raise InputError(f"Line {line} is not an edge or a node number: {quoted(name)}.")
