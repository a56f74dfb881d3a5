"""Many graphs in flat arrays, as TU, Open Graph Benchmark and GIN data sets keep them."""

import io
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gnnviz import limits
from gnnviz.errors import InputError, counted, quoted
from gnnviz.formats.text import numbered_lines
from gnnviz.graphs.build import build, value
from gnnviz.graphs.graph import Collection, Floats, Graph, Ints
from gnnviz.graphs.pairs import PairKind

Arrays = dict[str, NDArray[Any]]  # an attribute each, with a row a node or a row an edge


def numbers_in(text: str, name: str, whole: bool) -> Floats:
    """A file of numbers, with as many on each line."""
    text = text.replace(",", " ")
    try:
        with warnings.catch_warnings(action="ignore"):  # an empty file is no fault
            table = np.loadtxt(io.StringIO(text), ndmin=2)
        if np.isfinite(table).all() and not (whole and (table % 1).any()):
            return table
    except ValueError:
        pass
    lines = list(numbered_lines(text))
    cell = r"[+-]?\d+(\.0*)?" if whole else r"[+-]?(\d++\.?\d*+|\.\d+)([eE][+-]?\d+)?"
    width = len(lines[0][1].split())
    for number, line in lines:
        if len(line.split()) != width or not all(re.fullmatch(cell, x) for x in line.split()):
            expected = counted(width, "whole number" if whole else "number")
            raise InputError(f"{name}, line {number}: expected {expected}, not {quoted(line)}.")
    raise InputError(f"{name} holds a number that is too large.")


def labels(table: Floats, legend: Mapping[int, str] | None = None) -> Arrays:
    """Rows of whole numbers as the attribute `label`, and their columns as `label 1` and on."""
    codes = table.clip(-(2**53), 2**53).astype(np.int64)
    if not legend and codes.shape[1] == 1:
        return {"label": codes[:, 0]}
    distinct, which = np.unique(codes, axis=0, return_inverse=True)
    names = [", ".join(str((legend or {}).get(x, x)) for x in row) for row in distinct.tolist()]
    apart = {
        f"label {i}": column for i, column in enumerate(codes.T, 1) if 1 < codes.shape[1] <= 20
    }
    return {"label": np.array(names, object)[which.ravel()], **apart}


def collection(
    title: str, count: int, graph_of: Ints, arcs: Ints, nodes: Arrays, edges: Arrays, **rest: Any
) -> Collection:
    """Graphs from flat arrays. `graph_of` has each node's graph, and `arcs` index all nodes."""
    limits.check(count, limits.GRAPHS, "graphs", "The data set")
    limits.check(len(graph_of), limits.COLLECTION_NODES, "nodes", "The data set")
    limits.check(
        int(np.bincount(graph_of).max(initial=0)), limits.NODES, "nodes", "Its largest graph"
    )
    members = _Members.of(graph_of, count), _Members.of(graph_of[arcs[:, 0]], count)
    graphs = _Graphs(title, arcs, nodes, edges, *members, rest.pop("pair_kind", PairKind.MATRIX))
    return Collection(title, count, graphs.make, **rest)


def targets(table: Floats) -> tuple[Any, ...]:
    """A number a graph, or a vector where there are several."""
    return tuple(map(value, table[:, 0] if table.shape[1] == 1 else table))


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
    of_nodes: Arrays
    of_edges: Arrays
    nodes_in: _Members
    arcs_in: _Members
    pair_kind: PairKind

    def make(self, index: int) -> Graph:
        nodes, inside = self.nodes_in[index], self.arcs_in[index]
        return build(
            range(len(nodes)),
            np.searchsorted(nodes, self.arcs[inside]),
            node_attributes={
                name: column[nodes].tolist() for name, column in self.of_nodes.items()
            },
            edge_attributes={
                name: column[inside].tolist() for name, column in self.of_edges.items()
            },
            features="label",
            pair_kind=self.pair_kind,
            title=f"{self.title} #{index}",
        )
