"""Graphs from a matrix's entries, and numbered edges from lines, for the formats that have them."""

import io
import warnings
from collections.abc import Iterable, Sequence

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted, quoted
from gnnviz.formats.cells import number
from gnnviz.formats.text import numbered_lines
from gnnviz.graphs.build import RawColumns, build, check_pairs
from gnnviz.graphs.graph import Floats, Graph, Ints
from gnnviz.graphs.pairs import PairKind


def from_dense(names: Iterable[object], values: Floats, title: str) -> Graph:
    used = np.isfinite(values) & (values != 0)
    unknown = int(np.count_nonzero(~np.isfinite(values)))
    entries = counted(unknown, "entry", "entries")
    notes = [f"Read {entries} of NaN or infinity as no edge."] if unknown else []
    return from_entries(names, np.argwhere(used), values[used], title, *notes)


def from_entries(
    names: Iterable[object],
    pairs: Ints,
    weights: Floats | None,
    title: str,
    *notes: str,
    pair_kind: PairKind = PairKind.MATRIX,
) -> Graph:
    """The graph with an arc from each entry's row to its column; undirected if symmetric."""
    names = list(names)
    check_pairs(pairs, len(names), pair_kind)
    return build(
        names,
        pairs,
        edge_attributes=_weights(weights),
        pair_kind=pair_kind,
        title=title,
        notes=notes,
    )


def two_mode(
    rows: Sequence[object],
    columns: Sequence[object],
    pairs: Ints,
    weights: Floats | None,
    title: str,
) -> Graph:
    """The bipartite graph that joins rows to columns."""
    limits.check(len(rows) + len(columns), limits.NODES, "nodes")
    names = [*map(str, rows), *map(str, columns)]
    if len(set(names)) < len(names):
        names = [f"row {name}" for name in rows] + [f"column {name}" for name in columns]
    note = f"Read as a bipartite graph of {len(rows):,} rows and {len(columns):,} columns."
    return build(
        names,
        pairs + (0, len(rows)),
        node_attributes={"side": ["row"] * len(rows) + ["column"] * len(columns)},
        edge_attributes=_weights(weights),
        title=title,
        notes=[note],
    )


def _weights(weights: Floats | None) -> RawColumns:
    return {} if weights is None or (weights == 1).all() else {"weight": weights.tolist()}


def number_rows(text: str, first_line: int, comments: str) -> Floats:
    """Lines that each hold the same count of numbers."""
    try:
        with warnings.catch_warnings(action="ignore"):  # no lines at all is no fault
            return np.loadtxt(io.StringIO(text), comments=comments, ndmin=2)
    except ValueError:
        pass
    rows: list[list[float | None]] = []
    for line, content in numbered_lines(text, (comments,)):
        rows.append([number(cell.strip(",;")) for cell in content.split(comments)[0].split()])
        if None in rows[-1] or len(rows[-1]) != len(rows[0]):
            raise InputError(
                f"Line {line + first_line - 1}: expected {counted(len(rows[0]), 'number')}, "
                f"not {quoted(content)}."
            )
    return np.array(rows, float, ndmin=2)


def node_numbers(ends: Floats, sizes: tuple[int, int], notes: list[str]) -> Ints:
    """Indices from 0, for nodes that are numbered from 1, or against the rules from 0."""
    first = 1
    if len(ends) and ends.min() == 0 and (ends < sizes).all():
        first = 0
        notes.append("The nodes were numbered from 0, not from 1.")
    good = (ends >= first) & (ends < np.add(sizes, first)) & (ends == np.floor(ends))
    if not good.all():
        edge, side = np.argwhere(~good)[0]
        raise InputError(
            f"Edge {edge + 1:,} names node {ends[edge, side]:g}, but the nodes run from 1 to "
            f"{sizes[side]:,}."
        )
    return ends.astype(np.int64) - first
