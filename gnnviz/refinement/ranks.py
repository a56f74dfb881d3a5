"""Number signatures exactly, by sorting them. Nothing is hashed, so nothing can collide."""

from collections.abc import Sequence

import numpy as np

from gnnviz.graphs.graph import Ints


def rank_signatures(heads: Ints, items: Ints, lengths: Ints) -> Ints:
    """Give equal numbers to equal signatures, counting from 0.

    Signature i is `heads[i]` followed by the next `lengths[i]` entries of `items`. The numbers
    follow the signatures' sorted order, so they do not depend on the order of the nodes.
    """
    ranks = np.empty(len(heads), np.int64)
    if not len(heads):
        return ranks
    starts = np.cumsum(lengths) - lengths
    by_length = np.argsort(lengths, kind="stable")
    largest = max(heads.max(), items.max(initial=0))
    # Big-endian bytes sort as their numbers do, and comparing a row's bytes is far faster than
    # np.unique(axis=0).
    dtype = np.min_scalar_type(largest).newbyteorder(">")
    used = 0
    for owners in np.split(by_length, np.flatnonzero(np.diff(lengths[by_length])) + 1):
        length = int(lengths[owners[0]])
        rows = np.empty((len(owners), length + 1), dtype)
        rows[:, 0] = heads[owners]
        rows[:, 1:] = items[starts[owners, None] + np.arange(length)]
        distinct, inverse = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_inverse=True)
        ranks[owners] = used + inverse
        used += len(distinct)
    return ranks


def common_refinement(colourings: Sequence[Ints]) -> Ints:
    """Equal where every colouring is."""
    first, *others = colourings
    items = np.array(others, np.int64).T.ravel()
    return rank_signatures(first, items, np.full(len(first), len(others)))


def class_count(colours: Ints) -> int:
    """The number of classes in a colouring that is numbered from 0 without gaps."""
    return int(colours.max(initial=-1)) + 1


def refines(fine: Ints, coarse: Ints) -> bool:
    """Whether nodes that share a class in `fine` always share one in `coarse`."""
    parent = np.zeros(class_count(fine), np.int64)
    parent[fine] = coarse
    return bool(np.array_equal(parent[fine], coarse))
