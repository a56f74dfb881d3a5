"""TU data sets: a folder or zip of NAME_A.txt, NAME_graph_indicator.txt and optional columns.

PyG's reader is not used: it drops a last line that has no newline, and needs files on disk.
"""

import io
import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted, quoted
from gnnviz.formats.text import decode, numbered_lines
from gnnviz.graphs.build import build, value
from gnnviz.graphs.graph import Collection, Floats, Graph, Ints

_EDGES = "_A.txt"
_COLUMNS = ("node_labels", "node_attributes", "edge_labels")
_PARTS = ("A", "graph_indicator", "graph_labels", "graph_attributes", *_COLUMNS)


def recognise(names: Iterable[str]) -> bool:
    return any(name.endswith((_EDGES, "_graph_indicator.txt")) for name in names)


def edge_files(folder: Path) -> list[Path]:
    """In the folder itself, or where PyG keeps them."""
    return sorted(path for pattern in ("*", "raw/*") for path in folder.glob(pattern + _EDGES))


def read_folder(folder: Path) -> Collection:
    home = (edge_files(folder) or [folder / "-"])[0].parent
    try:
        sizes = {path.as_posix(): path.stat().st_size for path in home.glob("*.txt")}
        return read(sizes, lambda name: Path(name).read_bytes())
    except OSError as error:
        raise InputError(f"The folder cannot be read: {error.strerror}.") from None


def read(sizes: dict[str, int], fetch: Callable[[str], bytes]) -> Collection:
    found = [n for n in sizes if n.endswith(_EDGES) and not PurePosixPath(n).name.startswith("._")]
    if len(found) != 1:
        raise InputError(f"A TU data set has one file NAME{_EDGES}; this has {len(found)}.")
    stem = found[0].removesuffix(_EDGES)
    title = PurePosixPath(stem).name
    paths = {part: f"{stem}_{part}.txt" for part in _PARTS}
    paths["README"] = stem.removesuffix(title) + "README.txt"
    paths = {part: path for part, path in paths.items() if path in sizes}
    if "graph_indicator" not in paths:
        raise InputError(f"The data set has no {title}_graph_indicator.txt.")
    limits.check(sum(sizes[p] for p in paths.values()), limits.FILE_BYTES, "bytes", "The data set")
    readme = fetch(paths.pop("README")).decode(errors="replace") if "README" in paths else ""
    tables = {
        part: _table(decode(fetch(path)), f"{title}_{part}.txt", not part.endswith("attributes"))
        for part, path in paths.items()
    }
    return _collection(title, tables, readme)


def _table(text: str, name: str, whole: bool) -> Floats:
    try:
        with warnings.catch_warnings(action="ignore"):  # an empty file is no fault
            table = np.loadtxt(io.StringIO(text.replace(",", " ")), ndmin=2)
        if np.isfinite(table).all() and not (whole and (table % 1).any()):
            return table
    except ValueError:
        pass
    lines = list(numbered_lines(text.replace(",", " ")))
    cell = r"[+-]?\d+(\.0*)?" if whole else r"[+-]?(\d++\.?\d*+|\.\d+)([eE][+-]?\d+)?"
    width = len(lines[0][1].split())
    for number, line in lines:
        if len(line.split()) != width or not all(re.fullmatch(cell, x) for x in line.split()):
            expected = counted(width, "whole number" if whole else "number")
            raise InputError(f"{name}, line {number}: expected {expected}, not {quoted(line)}.")
    raise InputError(f"{name} holds a number that is too large.")


def _collection(title: str, tables: dict[str, Floats], readme: str) -> Collection:
    ids, graph_of = np.unique(tables["graph_indicator"][:, 0], return_inverse=True)
    if not len(ids):
        raise InputError(f"{title}_graph_indicator.txt is empty.")
    if tables["A"].size and tables["A"].shape[1] != 2:
        raise InputError(f"{title}{_EDGES} must have two numbers a line.")
    arcs = tables["A"].reshape(-1, 2).clip(0, len(graph_of) + 1).astype(np.int64) - 1
    expected = {"graph": len(ids), "node": len(graph_of), "edge": len(arcs)}
    for part in _PARTS[2:]:
        owner = part.split("_")[0]
        if part in tables and len(tables[part]) != expected[owner]:
            raise InputError(
                f"{title}_{part}.txt has {counted(len(tables[part]), 'line')} "
                f"for {counted(expected[owner], owner)}."
            )
    if len(bad := np.flatnonzero(((arcs < 0) | (arcs >= len(graph_of))).any(axis=1))):
        raise InputError(
            f"{title}{_EDGES}, line {bad[0] + 1}: nodes run from 1 to {len(graph_of):,}."
        )
    if len(bad := np.flatnonzero(graph_of[arcs[:, 0]] != graph_of[arcs[:, 1]])):
        raise InputError(f"{title}{_EDGES}, line {bad[0] + 1}: this edge joins two graphs.")

    limits.check(len(ids), limits.GRAPHS, "graphs", "The data set")
    limits.check(len(graph_of), limits.COLLECTION_NODES, "nodes", "The data set")
    limits.check(int(np.bincount(graph_of).max()), limits.NODES, "nodes", "Its largest graph")
    graphs = _Graphs(
        title,
        arcs,
        {part: tables[part] for part in _COLUMNS if part in tables},
        {o: _legend(readme, o, tables.get(f"{o}_labels")) for o in ("node", "edge")},
        _Members.of(graph_of, len(ids)),
        _Members.of(graph_of[arcs[:, 0]], len(ids)),
    )
    targets = None
    if "graph_labels" in tables and tables["graph_labels"].shape[1] == 1:
        targets = tuple(map(value, tables["graph_labels"][:, 0]))
    elif (numbers := tables.get("graph_attributes", tables.get("graph_labels"))) is not None:
        targets = tuple(map(value, numbers))
    return Collection(title, len(ids), graphs.make, targets, "TU data set")


@dataclass(frozen=True)
class _Members:
    """The rows of a table that belong to each graph."""

    order: Ints
    bounds: Ints

    @classmethod
    def of(cls, owner: Ints, count: int) -> "_Members":
        order = np.argsort(owner, kind="stable")
        return cls(order, np.searchsorted(owner[order], np.arange(count + 1)))

    def __getitem__(self, index: int) -> Ints:
        return self.order[self.bounds[index] : self.bounds[index + 1]]


@dataclass(frozen=True)
class _Graphs:
    title: str
    arcs: Ints
    tables: dict[str, Floats]
    legends: dict[str, dict[object, str]]
    nodes_in: _Members
    arcs_in: _Members

    def make(self, index: int) -> Graph:
        nodes, inside = self.nodes_in[index], self.arcs_in[index]
        columns = self._labels("node", nodes)
        if "node_attributes" in self.tables:
            columns["attributes"] = self.tables["node_attributes"][nodes].tolist()
        return build(
            range(len(nodes)),
            np.searchsorted(nodes, self.arcs[inside]),
            node_attributes=columns,
            edge_attributes=self._labels("edge", inside),
            features="label",
            both_ways=True,
            title=f"{self.title} #{index}",
        )

    def _labels(self, owner: str, rows: Ints) -> dict[str, list[object]]:
        if (table := self.tables.get(f"{owner}_labels")) is None:
            return {}
        codes = [
            ", ".join(map(str, r)) if r[1:] else r[0] for r in table[rows].astype(int).tolist()
        ]
        return {"label": [self.legends[owner].get(code, code) for code in codes]}


def _legend(readme: str, owner: str, table: Floats | None) -> dict[object, str]:
    """Names for the label codes, such as 0 for C, if the README lists one for each."""
    section = re.search(
        rf"(?im)^{owner} labels:(?:[ \t\r]*+\n)++((?:[ \t]*\d{{1,9}}[ \t]+\S+[ \t\r]*\n)+)",
        readme + "\n",
    )
    if not section or table is None:
        return {}
    entries: Iterable[list[str]] = (line.split() for line in section[1].strip().split("\n"))
    legend: dict[object, str] = {int(code): name for code, name in entries}
    complete = set(np.unique(table).tolist()) <= legend.keys()
    return legend if complete and len(set(legend.values())) == len(legend) else {}
