"""An exact isomorphism check under a time budget, by individualisation and refinement.

Pin a node of the first graph to each candidate in the second, give the two a colour of their own,
refine, and go on while both graphs have the same colour counts. A "yes" is a mapping that was
checked edge by edge, and a "no" an exhausted search.

NetworkX's matchers do not prune by refinement, which is all that helps on the regular graphs that
WL fails on.
"""

import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gnnviz import limits
from gnnviz.graphs.batch import Arcs, Batch
from gnnviz.graphs.graph import Ints
from gnnviz.models.refinement.colours import distances
from gnnviz.models.refinement.ideals import WL
from gnnviz.models.refinement.ranks import class_count, common_refinement

_SHORTCUT_ROUNDS = 16


@dataclass(frozen=True)
class _Part:
    """A coloured graph with nodes numbered from 0."""

    colours: Ints
    arcs: Ints  # rows of (source, target, label)
    nodes: Ints  # their numbers in the batch


class _OutOfTimeError(Exception):
    pass


def isomorphic(
    batch: Batch,
    nodes: tuple[int, int] | None = None,
    seconds: float = limits.ISOMORPHISM_SECONDS,
    cancelled: Callable[[], bool] = lambda: False,
) -> bool | None:
    """Whether there is an `isomorphism`; None if undecided."""
    found = isomorphism(batch, nodes, seconds, cancelled)
    return None if found is None else found is not False


def isomorphism(
    batch: Batch,
    nodes: tuple[int, int] | None = None,
    seconds: float = limits.ISOMORPHISM_SECONDS,
    cancelled: Callable[[], bool] = lambda: False,
) -> dict[int, int] | Literal[False] | None:
    """A mapping of nodes that keeps features, arcs and labels; False if none; None if undecided.

    It maps graph 0 to graph 1 or, given two nodes, the first one's graph to the second's, and the
    first to the second. Two nodes of one graph ask for an automorphism.
    """
    deadline = time.monotonic() + seconds

    def tick() -> None:
        if time.monotonic() >= deadline or cancelled():
            raise _OutOfTimeError

    if nodes is None:
        first, second = _part(batch, 0, None), _part(batch, 1, None)
    else:
        first, second = (_part(batch, int(batch.graph_of[node]), node) for node in nodes)
    try:
        found = _match_components(first, second, tick)
    except _OutOfTimeError:
        return None
    return False if found is None else dict(sorted(found.items()))


def _part(batch: Batch, graph: int, marked: int | None) -> _Part:
    span, arcs = batch.nodes_of(graph), batch.arcs.ways[0]
    colours = 2 * batch.features.codes[span]
    if marked is not None:
        colours[marked - span.start] += 1
    labels = np.zeros_like(arcs.source) if arcs.labels is None else arcs.labels
    rows = np.column_stack([arcs.source - span.start, arcs.target - span.start, labels])
    rows = rows[batch.graph_of[arcs.source] == graph]
    if batch.directed:  # refining against the arcs as well leaves far less to search
        rows = np.concatenate([rows, rows[:, [1, 0, 2]] + (0, 0, class_count(labels))])
    return _Part(colours, rows, np.arange(span.start, span.stop))


def _match_components(
    first: _Part, second: _Part, tick: Callable[[], None]
) -> dict[int, int] | None:
    """Match components one to one, so that many alike do not multiply the search."""
    n = len(first.colours)
    if n != len(second.colours) or len(first.arcs) != len(second.arcs):
        return None
    colours = _stable(np.concatenate([first.colours, second.colours]), _union(first, second), tick)
    if colours is None:
        return None
    if (mapping := _in_order(first, second, colours)) is not None:
        return mapping
    spare, mapping = defaultdict(list), {}
    for part in _components(replace(second, colours=colours[n:]), tick):
        spare[np.sort(part.colours).tobytes()].append(part)
    for part in _components(replace(first, colours=colours[:n]), tick):
        candidates = spare[np.sort(part.colours).tobytes()]
        for place, other in enumerate(candidates):
            if found := _search(part, other, tick):
                mapping |= found
                del candidates[place]
                break
        else:
            return None
    return mapping


def _components(part: _Part, tick: Callable[[], None]) -> Iterator[_Part]:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    n = len(part.colours)
    source, target = part.arcs[:, 0], part.arcs[:, 1]
    count, component = connected_components(
        coo_array((np.ones(len(source)), (source, target)), (n, n))
    )

    of_node = component.astype(np.int64)

    def grouped(owner: Ints) -> list[Ints]:
        ends = np.cumsum(np.bincount(owner, minlength=count))
        return np.split(np.argsort(owner, kind="stable"), ends[:-1])

    for members, inside in zip(grouped(of_node), grouped(of_node[source]), strict=True):
        tick()
        arcs = part.arcs[inside]
        arcs[:, :2] = np.searchsorted(members, arcs[:, :2])
        yield _Part(part.colours[members], arcs, part.nodes[members])


def _search(first: _Part, second: _Part, tick: Callable[[], None]) -> dict[int, int] | None:
    arcs = _union(first, second)
    stack = [iter([np.concatenate([first.colours, second.colours])])]
    while stack:
        trial = next(stack[-1], None)
        if trial is None:
            stack.pop()
        elif (colours := _stable(trial, arcs, tick)) is not None:
            if mapping := _in_order(first, second, colours):
                return mapping
            stack.append(_pinned(colours))
    return None


def _pinned(colours: Ints) -> Iterator[Ints]:
    """One node of the largest class, pinned to each of its candidates in turn."""
    n = len(colours) // 2
    members = np.flatnonzero(colours == np.bincount(colours).argmax())
    if len(members) > 2:
        for candidate in members[members >= n]:
            trial = colours.copy()
            trial[[members[0], candidate]] = class_count(colours)
            yield trial


def _union(first: _Part, second: _Part) -> Arcs:
    n = len(first.colours)
    source, target, labels = np.concatenate([first.arcs, second.arcs + np.array([n, n, 0])]).T
    return Arcs(source, target, labels)


def _stable(colours: Ints, arcs: Arcs, tick: Callable[[], None]) -> Ints | None:
    """The stable colours of both halves, or None once their counts differ."""
    n, classes = len(colours) // 2, -1
    for k in itertools.count(1):
        tick()
        colours = WL.step(colours, arcs)
        if k % _SHORTCUT_ROUNDS == 0:
            # On a long path, rounds would work out these distances one edge at a time.
            rarest = colours == np.bincount(colours).argmin()
            colours = common_refinement([colours, distances(arcs, rarest)])
        if not np.array_equal(np.sort(colours[:n]), np.sort(colours[n:])):
            return None
        if classes == (classes := class_count(colours)):
            break
    return colours


def _in_order(first: _Part, second: _Part, colours: Ints) -> dict[int, int] | None:
    """The mapping that pairs the nodes of each class in their order, if it is an isomorphism."""
    n = len(first.colours)
    orders = [np.argsort(half, kind="stable") for half in (colours[:n], colours[n:])]

    def renumbered(part: _Part, order: Ints) -> Ints:
        place = np.argsort(order)
        keys, labels = place[part.arcs[:, 0]] * n + place[part.arcs[:, 1]], part.arcs[:, 2]
        return np.column_stack([keys, labels])[np.lexsort((labels, keys))]

    if not np.array_equal(renumbered(first, orders[0]), renumbered(second, orders[1])):
        return None
    return dict(zip(first.nodes[orders[0]].tolist(), second.nodes[orders[1]].tolist(), strict=True))
