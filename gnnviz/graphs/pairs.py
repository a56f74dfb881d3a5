"""What a source's rows of two nodes stand for: arcs, edges, or edges that are listed twice."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from gnnviz.graphs.graph import Flags, Ints, Value


class PairKind(Enum):
    """What a source says that its pairs of nodes are."""

    EDGES = auto()  # each is an undirected edge
    ARCS = auto()  # each is an arc
    MATRIX = auto()  # undirected if symmetric, and else directed, as an `edge_index` is too
    UNDIRECTED = auto()  # like EDGES, but if every pair is listed both ways, each is one edge
    BARE = auto()  # like UNDIRECTED, but if only some pairs are listed both ways, it is directed


class Meaning(NamedTuple):
    """How pairs are read: the `rows` that each give one edge or arc, and whether as arcs."""

    rows: Ints
    directed: bool
    note: str | None = None


def meaning_of(
    pair_kind: PairKind, pairs: Ints, n: int, columns: Sequence[Sequence[Value]] = ()
) -> Meaning:
    """Decide whether pairs are arcs, edges, or edges listed both ways.

    One row mirrors another only if their values in `columns` are equal too.
    """
    every = np.arange(len(pairs))
    if pair_kind in (PairKind.EDGES, PairKind.ARCS):
        return Meaning(every, pair_kind is PairKind.ARCS)
    source, target = pairs.T
    up, down = (source * n + target)[source < target], (target * n + source)[source > target]
    mirrored = len(up) == len(down) and np.array_equal(np.sort(up), np.sort(down))
    if mirrored and _values_mirror(pairs, columns):
        return Meaning(np.flatnonzero(source <= target), False)
    if pair_kind is PairKind.UNDIRECTED:
        return Meaning(every, False)
    if mirrored:
        why = "an edge's values differ between its two directions"
    elif pair_kind is PairKind.MATRIX:
        why = "not every edge is listed both ways"
    elif _intersect(up, down):
        why = "some pairs are listed both ways, and others are not"
    else:
        return Meaning(every, False)
    return Meaning(every, True, f"Read as directed, since {why}.")


def _intersect(a: Ints, b: Ints) -> bool:
    """Whether two arrays share a number. Sorting is several times faster than `np.isin` here."""
    if not len(a) or not len(b):
        return False
    a, b = np.sort(a), np.sort(b)
    return bool((a.take(np.searchsorted(a, b), mode="clip") == b).any())


def _values_mirror(pairs: Ints, columns: Sequence[Sequence[Value]]) -> bool:
    if not columns:
        return True
    rows = list(zip(*pairs.T.tolist(), *columns, strict=True))
    return Counter(rows) == Counter((v, u, *values) for u, v, *values in rows)


def with_reverses(pairs: Ints, two_way: Flags) -> tuple[Ints, Ints]:
    """The arcs of these rows, where a `two_way` one gives two unless it is a loop.

    Returns the arcs, the reversed ones last, and the row that each came from.
    """
    twice = np.flatnonzero(two_way & (pairs[:, 0] != pairs[:, 1]))
    return np.concatenate([pairs, pairs[twice, ::-1]]), np.append(np.arange(len(pairs)), twice)


def pair_keys(pairs: Ints, n: int) -> Ints:
    """One number a row, which is the same whichever way the row runs."""
    source, target = pairs.T
    keys: Ints = np.minimum(source, target) * n + np.maximum(source, target)
    return keys
