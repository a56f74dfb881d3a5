"""Adjacency lists: a node, perhaps a colon or an arrow, and then all its neighbours.

NetworkX reads only its own dialect, which has no colons, arrows or quoted names.
"""

import re
from functools import cache
from itertools import islice

from gnnviz.errors import InputError
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import node_name, number
from gnnviz.formats.parts import Parts, check_listed
from gnnviz.formats.reading import AmbiguousError
from gnnviz.formats.tables.headings import ARROWS, named_ends
from gnnviz.formats.text import numbered_lines
from gnnviz.graphs.graph import Collection
from gnnviz.graphs.pairs import PairKind

_COMMENTS = ("#", "%", "//")
_MARKED = re.compile(r'\s*+("[^"]*+"|[^:,;\t"{]++):(?!//)(.*+)|\s*+(\S++)\s++(?:->|→)(.*+)')


def _is_marked(source: Source) -> bool:
    lines = [line for _, line in islice(numbered_lines(source.head, _COMMENTS), 200)]
    matches = [_MARKED.fullmatch(line) for line in lines]
    if not lines or not all(matches):
        return False
    tails = [match[2] if match[1] else match[4] for match in matches if match]
    if all(match and match[3] for match in matches):  # "a -> b 5" is a weighted edge
        return any("," in tail or len(tail.split()) not in (1, 2) for tail in tails)
    if any(re.match(r"\s*+\d++ ++\d", line) for line in lines):  # an edge, then a time of day
        return False
    # In "GO:1 GO:2" the colons belong to the names.
    spaced = all(not tail or tail[0] in " \t[" for tail in tails)
    heads = [match[1] for match in matches if match]
    return spaced or (len(set(heads)) == len(heads) and not any(":" in tail for tail in tails))


def _recognise(source: Source) -> bool:
    if source.asked.header is not None:
        return False
    if _is_marked(source):
        return True
    table = source.table
    rows = [cells for _, cells in table.sample]
    heads = {cells[0] for cells in rows}
    widths = {len(cells) for cells in rows}
    if len(rows) < 2 or len(heads) < len(rows) or max(widths) < 3:
        return False
    if any(named_ends(cells) for cells in rows[:10]) or any("{" in c[-1] for c in rows):
        return False
    if any(len(cells) > 2 and cells[1] in ARROWS for cells in rows):
        return False
    whole = all(isinstance(number(cell), int) for cells in rows for cell in cells)
    if any(len(set(cells[1:])) < len(cells) - 1 for cells in rows) and max(widths) == 3:
        return False
    named = {cell for cells in rows for cell in cells[1:]}
    if not table.complete:
        return len(widths) > 3
    # NetworkX gives every node a line, and people list every edge from both its ends.
    arcs = {(cells[0], cell) for cells in rows for cell in cells[1:]}
    mutual = all((v, u) in arcs and u != v for u, v in arcs)
    closed = named <= heads and any(len(cells) == 1 and cells[0] in named for cells in rows)
    if (
        closed
        or (mutual and widths != {3})
        or (named <= heads and max(widths) > 3 < len(widths) + 2)
    ):
        return True
    if mutual or (max(widths) == 3 and 2 in widths and (whole or named <= heads)):
        short = next((line for line, cells in table.sample if len(cells) == 2), None)
        raise AmbiguousError(
            f"Line {short} has no third value, and other lines do: are those weights, or more "
            "neighbours?"
            if short
            else "The third column may hold weights, or more neighbours.",
            {
                "adjacency-list": "a node and its neighbours on each line",
                "edge-list": "one edge a line",
            },
        )
    return False


def _marked_rows(text: str) -> list[list[str]]:
    rows = []
    for line, content in numbered_lines(text, _COMMENTS):
        if not (match := _MARKED.fullmatch(content)):
            raise InputError(f"Line {line} is not a node, a colon and its neighbours.")
        tail = (match[2] if match[1] else match[4]).strip(" \t[]{},;")
        if re.search(r"[(:{]", tail):
            raise InputError(f"Line {line} has more than names. Give its edges as an edge list.")
        rows.append(((match[1] or match[3]).strip(), tail))
    # Names hold spaces only where commas part them, or a line starts with such a name.
    spaced = any(" " in head or "," in tail for head, tail in rows)
    cell = r'"[^"]*+"|[^,;\t"]++' if spaced else r'"[^"]*+"|[^\s,;"]++'
    found = ([head, *re.findall(cell, tail)] for head, tail in rows)
    return [[name.strip().strip("\"'") for name in row] for row in found]


def _read(source: Source) -> Collection:
    text = source.text
    check_listed(
        max(map(text.count, " ,;\t")) - text.count("  ") - 2 * text.count("\n"), twice=True
    )
    marked = _is_marked(source)
    rows = _marked_rows(text) if marked else [c for _, c in source.table.rows()]
    if not rows:
        raise InputError("There is no graph here: every line is blank or a comment.")
    arrows = any(map(text.__contains__, ("->", "→")))
    parts = Parts(PairKind.MATRIX if arrows else PairKind.BARE)
    name = cache(node_name)
    for cells in rows:
        parts.touch(name(cells[0]))
    for head, *neighbours in rows:
        parts.star(name(head), [name(cell) for cell in neighbours if cell not in ("", "->", "→")])
    return Collection.of(source.title, parts.graph(source.title))


FORMATS = (Format("adjacency-list", "Adjacency list", _recognise, _read, tabular=True),)
