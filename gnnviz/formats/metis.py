"""METIS, as in the tenth DIMACS challenge: "NODES EDGES", then line v lists v's neighbours.

A third number on the first line announces weights: 1 on edges, 10 on nodes, 11 on both.
NetworkX has no reader for it.
"""

import re

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats.base import Format, Source
from gnnviz.formats.parts import Parts
from gnnviz.graphs.graph import Collection

_HEADER = re.compile(
    r"(?:\s++|%.*+)*+(\d{1,9})[ \t]++(\d{1,12})(?:[ \t]++0?([01]??)([01]))?[ \t]*+\n"
)


def _rows(text: str, start: int) -> list[list[str]]:
    """A blank line is a node without edges."""
    lines = text[start:].rstrip().split("\n")
    return [line.split() for line in lines if not line.startswith("%")]


def _recognise(source: Source) -> bool:
    """Unlike an edge list's, the lines agree with each other: u lists v if v lists u."""
    if not (header := _HEADER.match(source.head)):
        return False
    rows = _rows(source.head, header.end())
    whole = len(source.head) == len(source.text)
    n, first, step = int(header[1]), int(header[3] == "1"), 1 + (header[4] == "1")
    lists = {
        str(v): set(row[first::step]) for v, row in enumerate(rows[: None if whole else -1], 1)
    }
    arcs = [(u, v) for u, own in lists.items() for v in own if whole or v in lists]
    mutual = all(u != v and u in lists.get(v, ()) for u, v in arcs)
    if not (arcs and mutual and len(rows) <= n):
        return False
    if whole:
        return len(arcs) == 2 * int(header[2])
    return len(arcs) > 10 and source.text.count("\n") <= n + 1000


def _read(source: Source) -> Collection:
    if not (header := _HEADER.match(source.text)):
        raise InputError('METIS starts with its numbers of nodes and edges, such as "5 4".')
    n, first, step = int(header[1]), int(header[3] == "1"), 1 + (header[4] == "1")
    limits.check(n, limits.NODES, "nodes")
    limits.check(int(header[2]), limits.EDGES, "edges")
    rows, parts = _rows(source.text, header.end()), Parts(listed_twice=True)
    if len(rows) > n:
        raise InputError(f"The file declares {n:,} nodes, but has a line for {len(rows):,}.")
    for node in range(1, n + 1):
        parts.touch(str(node))
    for node, row in enumerate(rows, 1):
        if unknown := [other for other in row[first::step] if other not in parts.index]:
            raise InputError(f"Node {node:,} lists {quoted(unknown[0])}, which is no node.")
        parts.star(str(node), row[first::step])
    if first or step > 1:
        parts.notes.append("The weights were left out.")
    return Collection.of(source.title, parts.graph(source.title))


FORMATS = (Format("metis", "METIS", _recognise, _read),)
