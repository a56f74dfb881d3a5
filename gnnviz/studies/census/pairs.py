"""Count and list pairs of graphs from their classes, without ever going through all pairs."""

from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from gnnviz.errors import InputError, counted
from gnnviz.graphs.graph import Flags, Ints
from gnnviz.models.refinement.ranks import common_refinement

Pair = tuple[int, int]


def groups_of(count: int, listed: bool) -> Ints:
    """Each graph's group, within which it is compared: one for all, or 2i with 2i + 1."""
    if count < 2:
        raise InputError(f"A census needs at least two graphs, and there {_are(count)}.")
    if listed and count % 2:
        raise InputError(f"Listed pairs need an even number of graphs, and there {_are(count)}.")
    return np.arange(count) // 2 if listed else np.zeros(count, np.int64)


def together(classes: Ints) -> int:
    """The number of pairs that share a class."""
    sizes = np.bincount(classes)
    return int((sizes * (sizes - 1) // 2).sum())


def shared_classes(classes: Ints, sizes: Ints) -> list[Ints]:
    """The members of each class that has several, the classes of the smallest graphs first."""
    order = np.argsort(sizes, kind="stable")
    order = order[np.bincount(classes)[classes[order]] > 1]
    members: dict[int, list[int]] = {}
    for graph, number in zip(order.tolist(), classes[order].tolist(), strict=True):
        members.setdefault(number, []).append(graph)
    return list(map(np.array, members.values()))


def in_shared_classes(classes: Ints, wanted: Flags | bool = True) -> Ints:
    """Those of the `wanted` graphs that share their class with another graph."""
    return np.flatnonzero((np.bincount(classes)[classes] > 1) & wanted)


def split_classes(classes: Ints, members: Ints, finer: Ints) -> Ints:
    """The classes, split further by `finer`, which has one class for each of `members`."""
    added = np.zeros_like(classes)
    added[members] = finer
    return common_refinement([classes, added])


def between(coarse: Ints, fine: Ints, sizes: Ints) -> Iterator[Pair]:
    """The pairs that share a class in `coarse` but not in `fine`, made as they are asked for."""
    for members in shared_classes(coarse, sizes):
        parts: dict[int, list[int]] = {}
        for graph, number in zip(members.tolist(), fine[members].tolist(), strict=True):
            parts.setdefault(number, []).append(graph)
        for left, right in combinations(parts.values(), 2):
            yield from ((min(pair), max(pair)) for pair in product(left, right))


def _are(count: int) -> str:
    return f"{'is' if count == 1 else 'are'} {counted(count, 'graph')}"
