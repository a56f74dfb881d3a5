"""Number signatures exactly, by sorting them. Nothing is hashed, so nothing can collide."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gnnviz.graphs.graph import Ints
from gnnviz.models.aggregation.aggregators import Capture

_PADDED_CELLS = 4_000  # so few signatures are padded to one length, and sorted at once
_FEW_ROWS, _MANY_ROWS = 200, 2_000


def rank_signatures(heads: Ints, items: Ints, lengths: Ints) -> Ints:
    """Give equal numbers to equal signatures, counting from 0.

    Signature i is `heads[i]` followed by the next `lengths[i]` entries of `items`. The numbers
    follow the signatures' sorted order, so they do not depend on the order of the nodes.
    """
    ranks = np.empty(len(heads), np.int64)
    if not len(heads):
        return ranks
    starts, longest = np.cumsum(lengths) - lengths, int(lengths.max())
    # Big-endian bytes sort as their numbers do, and comparing a row's bytes is far faster than
    # np.unique(axis=0).
    dtype = np.min_scalar_type(max(heads.max(), items.max(initial=0), longest)).newbyteorder(">")
    if len(heads) * longest <= _PADDED_CELLS:
        rows = np.zeros((len(heads), longest + 2), dtype)
        rows[:, 0], rows[:, 1] = lengths, heads
        rows[:, 2:][np.arange(longest) < lengths[:, None]] = items
        return _rank_rows(rows)
    by_length, used = np.argsort(lengths.astype(np.min_scalar_type(longest)), kind="stable"), 0
    for owners in np.split(by_length, np.flatnonzero(np.diff(lengths[by_length])) + 1):
        length = int(lengths[owners[0]])
        rows = np.empty((len(owners), length + 1), dtype)
        rows[:, 0] = heads[owners]
        rows[:, 1:] = items[starts[owners, None] + np.arange(length)]
        ranks[owners] = used + (row_ranks := _rank_rows(rows))
        used += class_count(row_ranks)
    return ranks


def _rank_rows(rows: NDArray[Any]) -> Ints:
    """Equal numbers for equal rows.

    Late in refinement few classes still split, so only the rows of those are sorted.
    """
    heads = rows[:, 0].astype(np.int64)
    if len(rows) < _MANY_ROWS or not len(rows) / 50 < heads.max() < 50 * len(rows):
        return _sort_rows(rows)
    member = np.full(class_count(heads), -1)
    member[heads] = np.arange(len(rows))
    splits = np.zeros(len(member), bool)
    splits[heads[np.flatnonzero(rows != rows.take(member[heads], axis=0)) // rows.shape[1]]] = True
    some = np.flatnonzero(splits[heads])
    inner = _sort_rows(rows[some]) if len(some) else some
    whole = np.cumsum((member >= 0) & ~splits)  # up to each head, the classes that stay whole
    parts = np.cumsum(np.bincount(heads[some[first_members(inner)]], minlength=len(member)))
    ranks: Ints = (whole + parts - 1)[heads]
    ranks[some] = whole[heads[some]] + inner
    return ranks


def _sort_rows(rows: NDArray[Any]) -> Ints:
    """Equal numbers for equal rows, found by sorting all the rows.

    Whole numbers sort fastest, so a row is compared by its first 8 bytes where they suffice.
    """
    size = rows[0].nbytes
    if len(rows) > _FEW_ROWS:
        first = np.zeros((len(rows), 8), np.uint8)
        first[:, :size] = rows.view(np.uint8)[:, :8]
        ranks = np.unique(first.view(">u8").ravel().astype(np.uint64), return_inverse=True)[1]
        if size <= 8 or np.array_equal(rows, rows[first_members(ranks)[ranks]]):
            return ranks
    return np.unique(rows.view(f"V{size}").ravel(), return_inverse=True)[1]


def common_refinement(colourings: Sequence[Ints]) -> Ints:
    """The coarsest classes that refine every one of the colourings."""
    first, *others = colourings
    items = np.array(others, np.int64).T.ravel()
    return rank_signatures(first, items, np.full(len(first), len(others)))


def class_count(colours: Ints) -> int:
    """The number of classes in a colouring that is numbered from 0 without gaps."""
    return int(colours.max(initial=-1)) + 1


def first_members(classes: Ints) -> Ints:
    """The first node of each class."""
    first = np.full(class_count(classes), len(classes))
    np.minimum.at(first, classes, np.arange(len(classes)))
    return first


def refines(fine: Ints, coarse: Ints) -> bool:
    """Whether nodes that share a class in `fine` always share one in `coarse`."""
    parent = np.zeros(class_count(fine), np.int64)
    parent[fine] = coarse
    return bool(np.array_equal(parent[fine], coarse))


def reduced(owners: Ints, items: Ints, captures: Capture) -> tuple[Ints, Ints]:
    """Each owner's multiset as far as it is captured: one sorted entry for each distinct item."""
    span = max(class_count(items), 1)
    keys, counts = np.unique(owners * span + items, return_counts=True)
    owners, items = np.divmod(keys, span)
    if captures == Capture.PROPORTIONS:
        divisor = np.zeros(class_count(owners), np.int64)
        np.gcd.at(divisor, owners, counts)
        counts //= divisor[owners]
    return owners, items if captures == Capture.SET else items * (
        counts.max(initial=0) + 1
    ) + counts


def capped(classes: Ints, bound: Ints) -> Ints:
    """The classes, merged until they split nothing that `bound` leaves together."""
    if refines(bound, classes):
        return classes
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    start = class_count(classes)
    n = start + class_count(bound)
    links = coo_array((np.ones(len(classes)), (classes, start + bound)), (n, n))
    return connected_components(links)[1][classes].astype(np.int64)
