"""DIMACS: "p edge NODES EDGES", then a line "e U V" an edge, or "a U V LENGTH" an arc.

NetworkX has no reader for it.
"""

import re

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import entry
from gnnviz.formats.entries import node_numbers, number_rows
from gnnviz.formats.parts import check_listed
from gnnviz.formats.text import line_of
from gnnviz.graphs.build import build, check_pairs
from gnnviz.graphs.graph import Collection
from gnnviz.graphs.pairs import PairKind

_PROBLEM = re.compile(
    r"^[ \t]*+p[ \t]++([a-z]\w*+)[ \t]++(\d{1,18})[ \t]++(\d{1,18})\b[^,\n]*+$", re.I | re.M
)
_OTHER = re.compile(r"\n[ \t]*+[cnvdx]\b.*+", re.I)
_NODE = re.compile(r"\n[ \t]*+n[ \t]++(\d{1,18})[ \t]++(\S++)", re.I)


def _read(source: Source) -> Collection:
    problem = _PROBLEM.search(source.text)
    if not problem:
        raise InputError('DIMACS needs a line such as "p edge 5 4".')
    if problem[1].lower() in ("cnf", "wcnf", "sat"):
        raise InputError(f"This DIMACS file holds a formula ({quoted(problem[1])}), not a graph.")
    n, declared, body = int(problem[2]), int(problem[3]), source.text[problem.end() :]
    limits.check(n, limits.NODES, "nodes")
    check_listed(max(declared, body.count("\n") - 2 * n), twice=True)
    lines = _OTHER.sub("\n", body).lower()
    pair_kind = PairKind.ARCS if re.search(r"\n[ \t]*+a", lines) else PairKind.UNDIRECTED
    bare = re.sub(r"\n[ \t]*+[ea](?=[ \t])", "\n", lines)  # PACE's files have no letters
    table = number_rows(bare, line_of(source.text, problem.end()), "%")
    if table.size and table.shape[1] < 2:
        raise InputError("A DIMACS edge needs two node numbers.")
    notes: list[str] = []
    pairs = node_numbers(table[:, :2].reshape(-1, 2), (n, n), notes)
    check_pairs(pairs, n, pair_kind)
    if declared not in (len(pairs), 2 * len(pairs), len(pairs) / 2):
        notes.append(f"The file declares {declared:,} edges, but lists {len(pairs):,}.")
    values = {int(node): entry(value) for node, value in _NODE.findall(body)}
    graph = build(
        range(1, n + 1),
        pairs,
        node_attributes={"value": [values.get(node + 1) for node in range(n)]},
        edge_attributes={"weight": table[:, -1].tolist()} if np.size(table, 1) > 2 else {},
        pair_kind=pair_kind,
        title=source.title,
        notes=notes,
    )
    return Collection.of(source.title, graph)


FORMATS = (Format("dimacs", "DIMACS", lambda s: bool(_PROBLEM.search(s.head)), _read),)
