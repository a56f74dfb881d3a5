"""Open Graph Benchmark folders: raw/edge.csv.gz, the lists of sizes, and features and labels.

The `ogb` package is not used: it downloads, and unpickles what it has processed.
"""

import re

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted
from gnnviz.formats.archives import Folder
from gnnviz.formats.cells import Numbers
from gnnviz.formats.collections import packed
from gnnviz.formats.frame import column_of
from gnnviz.formats.text import decode
from gnnviz.graphs.build import value
from gnnviz.graphs.graph import Collection, Floats
from gnnviz.graphs.pairs import PairKind

_SIZES = re.compile(r"(.*)num-node-list\.csv(\.gz)?")
_PART = r"(train|valid|test)\.csv(\.gz)?"
_OWNERS = {"edge": "edge", "node-feat": "node", "node-label": "node", "edge-feat": "edge"}


def recognise(folder: Folder) -> bool:
    return any(map(_SIZES.fullmatch, folder.sizes))


def read(folder: Folder, title: str, target: str | None) -> Collection:
    home, suffix = next(filter(None, map(_SIZES.fullmatch, folder.sizes))).groups("")
    parts = ("num-node-list", "num-edge-list", *_OWNERS, "graph-label")
    paths = {p: path for p in parts if (path := f"{home}{p}.csv{suffix}") in folder.sizes}
    if lacking := [part for part in parts[:3] if part not in paths]:
        raise InputError(f"The Open Graph Benchmark folder has no {lacking[0]}.csv{suffix}.")

    def table(part: str) -> Floats:
        whole = not part.endswith(("feat", "label"))
        return packed.numbers_in(decode(folder.read(paths[part])), f"{part}.csv", whole)

    nodes, edges = (table(part).ravel().clip(0, 1e12).astype(np.int64) for part in parts[:2])
    limits.check(len(nodes), limits.GRAPHS, "graphs", "The data set")
    limits.check(int(nodes.max(initial=0)), limits.NODES, "nodes", "Its largest graph")
    limits.check(int(edges.max(initial=0)), 2 * limits.EDGES, "listed edges", "Its largest graph")
    limits.check(int(nodes.sum()), limits.COLLECTION_NODES, "nodes", "The data set")
    if len(nodes) != len(edges) or not len(nodes):
        raise InputError("num-node-list.csv and num-edge-list.csv need a line for each graph.")
    tables = {part: table(part) for part in _OWNERS if part in paths}
    for part, rows in tables.items():
        if len(rows) != (count := int((nodes if _OWNERS[part] == "node" else edges).sum())):
            expected = counted(count, _OWNERS[part])
            raise InputError(f"{part}.csv has {counted(len(rows), 'line')} for {expected}.")
    if tables["edge"].size and tables["edge"].shape[1] != 2:
        raise InputError("edge.csv must have two numbers a line.")
    ends = tables["edge"].reshape(-1, 2)
    if (bad := ((ends < 0) | (ends >= np.repeat(nodes, edges)[:, None])).any(axis=1)).any():
        raise InputError(f"edge.csv, line {bad.argmax() + 1}: its graph has no such node.")
    arcs = ends.astype(np.int64) + np.repeat(np.cumsum(nodes) - nodes, edges)[:, None]
    of_nodes, of_edges = (_columns(tables.get(f"{owner}-feat")) for owner in ("node", "edge"))
    if (classes := tables.get("node-label")) is not None:
        of_nodes["class"] = classes[:, 0] if classes.shape[1] == 1 else classes
    labels = decode(folder.read(paths["graph-label"])) if "graph-label" in paths else None
    graph_of = np.repeat(np.arange(len(nodes)), nodes)
    aims = {} if labels is None else _targets(labels, len(nodes), target)
    return packed.collection(
        title,
        len(nodes),
        graph_of,
        arcs,
        of_nodes,
        of_edges,
        pair_kind=PairKind.UNDIRECTED,  # its loader adds each edge's reverse
        format="Open Graph Benchmark",
        splits=_splits(folder, home, len(graph_of) if len(nodes) == 1 else len(nodes)),
        **aims,
    )


def _splits(folder: Folder, home: str, count: int) -> dict[str, tuple[str | None, ...]]:
    """Each folder of split/, as a column that names the part of each graph, or of each node."""
    columns: dict[str, list[str | None]] = {}
    beside = re.escape(home.removesuffix("raw/"))
    for path in sorted(folder.sizes):
        if not (match := re.fullmatch(rf"{beside}(split(/[^/]+)?)/{_PART}", path)):
            continue
        column = columns.setdefault(match[1], [None] * count)
        for place in packed.numbers_in(decode(folder.read(path)), path, True).ravel().tolist():
            if not 0 <= place < count or column[int(place)] not in (None, match[3]):
                raise InputError(f"{path} lists {place:.0f}: out of range, or in another part too.")
            column[int(place)] = match[3]
    if not columns and any(re.match(f"{beside}split/", path) for path in folder.sizes):
        return {"split": ("no train.csv, valid.csv or test.csv",) * count}  # refused in training
    return {name: tuple(column) for name, column in columns.items()}


def _columns(table: Floats | None) -> packed.Arrays:
    if table is None:
        return {}
    return {"attributes": table} if (table % 1).any() else packed.labels(table)


def _targets(text: str, count: int, asked: str | None) -> dict[str, object]:
    """The fields of `Collection` for one task of graph-label.csv, which has a column for each."""
    rows = [line.split(",") for line in text.removesuffix("\n").split("\n")]
    if len(rows) != count:
        raise InputError(
            f"graph-label.csv has {counted(len(rows), 'line')} for {counted(count, 'graph')}."
        )
    headings = [f"task {i + 1}" for i in range(len(rows[0]))]
    at, notes = column_of(asked or "1", headings, "to learn"), list[str]()
    cells = ["".join(row[at : at + 1]).strip('"') for row in rows]
    column = Numbers(".", notes=notes).column(cells, range(1, count + 1), headings[at])
    if headings[1:]:
        notes.append(f"There are {len(headings):,} tasks, and the target is {headings[at]!r}.")
    if missing := column.count(None):
        notes.append(f"No target for {counted(missing, 'graph')}; training leaves them out.")
    name = headings[at] if asked or headings[1:] else None
    return {"targets": tuple(map(value, column)), "target": name, "notes": tuple(notes)}
