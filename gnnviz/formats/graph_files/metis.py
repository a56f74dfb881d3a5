"""METIS, as in the tenth DIMACS challenge: "NODES EDGES", then line v lists v's neighbours.

A third number on the first line announces weights: 1 on edges, 10 on nodes, and 100 for nodes'
sizes. A fourth says how many weights each node has. NetworkX has no reader for it.
"""

import re
from itertools import zip_longest

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import entry
from gnnviz.formats.parts import Parts
from gnnviz.graphs.graph import Collection
from gnnviz.graphs.pairs import PairKind

_HEADER = re.compile(
    r"(?:\s++|%.*+)*+(\d{1,9})[ \t]++(\d{1,12})"
    r"(?:[ \t]++([01]{1,3})(?:[ \t]++(\d{1,4}))?)?[ \t]*+\n"
)


def _layout(header: re.Match[str]) -> tuple[int, int, int]:
    """The number of nodes, where a line's neighbours start, and how far apart they are."""
    sized, weighted, on_edges = map(int, (header[3] or "").zfill(3))
    return int(header[1]), sized + weighted * max(int(header[4] or 1), 1), 1 + on_edges


def _rows(text: str, start: int) -> list[list[str]]:
    """Each node's line as words. A blank line is a node without edges."""
    lines = text[start:].rstrip().split("\n")
    return [line.split() for line in lines if not line.startswith("%")]


def _recognise(source: Source) -> bool:
    """Whether line u lists v whenever line v lists u, which is not so in an edge list."""
    if not (header := _HEADER.match(source.head)):
        return False
    whole = len(source.head) == len(source.text)
    n, first, step = _layout(header)
    if not whole and source.text.count("\n") > n + 1000:
        return False
    rows = _rows(source.head, header.end())
    lists = {
        str(v): set(row[first::step]) for v, row in enumerate(rows[: None if whole else -1], 1)
    }
    arcs = [(u, v) for u, neighbours in lists.items() for v in neighbours if whole or v in lists]
    mutual = all(u != v and u in lists.get(v, ()) for u, v in arcs)
    if not (arcs and mutual and len(rows) <= n):
        return False
    if whole:
        return len(arcs) == 2 * int(header[2])
    return len(arcs) > 10


def _read(source: Source) -> Collection:
    if not (header := _HEADER.match(source.text)):
        raise InputError('METIS starts with its numbers of nodes and edges, such as "5 4".')
    n, first, step = _layout(header)
    limits.check(n, limits.NODES, "nodes")
    limits.check(int(header[2]), limits.EDGES, "edges")
    rows, parts = _rows(source.text, header.end()), Parts(PairKind.MATRIX)
    if len(rows) > n:
        raise InputError(f"The file declares {n:,} nodes, but has a line for {len(rows):,}.")
    for node in range(1, n + 1):
        parts.touch(str(node))
    for node, row in enumerate(rows, 1):
        if unknown := [other for other in row[first::step] if other not in parts.index]:
            raise InputError(f"Node {node:,} lists {quoted(unknown[0])}, which is no node.")
        if first:
            weights = list(map(entry, row[:first]))
            parts.nodes[node - 1]["weight"] = weights if first > 1 else next(iter(weights), None)
        if step == 1:
            parts.star(str(node), row[first:])
        for other, weight in zip_longest(row[first::2], row[first + 1 :: 2]) if step > 1 else ():
            parts.edge(str(node), other, {"weight": entry(weight or "")})
    return Collection.of(source.title, parts.graph(source.title))


FORMATS = (Format("metis", "METIS", _recognise, _read),)
