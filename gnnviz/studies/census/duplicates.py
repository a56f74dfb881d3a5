"""Which of the graphs that WL leaves together are simply the same graph.

Most copies are proven all at once, by pinning nodes until WL tells every node apart. Among the
rest, invariants split those that differ, and each graph that still shares a class is checked
exactly against the first of its class.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from gnnviz import limits
from gnnviz.comparison.sameness import attributes_of, labelled_with
from gnnviz.errors import InputError
from gnnviz.graphs.batch import Batch, join
from gnnviz.graphs.direction import as_given
from gnnviz.graphs.features import structural
from gnnviz.graphs.graph import Graph, Ints, Value
from gnnviz.jobs.cancellation import Cancelled, stop_if
from gnnviz.models.refinement import fwl
from gnnviz.models.refinement.colours import refine
from gnnviz.models.refinement.isomorphism import isomorphic
from gnnviz.models.refinement.kernel import graph_classes
from gnnviz.models.refinement.ranks import class_count, common_refinement, first_members
from gnnviz.studies.census.pairs import (
    Pair,
    between,
    in_shared_classes,
    shared_classes,
    split_classes,
    together,
)

_FWL_NODES = 40  # up to here, 2-FWL costs less than one exact check
_CHECK_SECONDS = 1.0
_PINS = 40  # a graph with more independent symmetries goes to the exact check


@dataclass(frozen=True, eq=False)
class Duplicates:
    """Classes of isomorphic graphs. A pair that shares `possible` and not `proven` is open."""

    proven: Ints
    possible: Ints


def find(
    graphs: Sequence[Graph],
    batch: Batch,
    classes: Ints,
    cancelled: Cancelled,
    progress: Callable[[float], object],
) -> Duplicates:
    """Find the isomorphic graphs within each of `classes`.

    The checks that find no isomorphism share ISOMORPHISM_SECONDS between them.
    """
    sizes, copies = np.diff(batch.offsets), _pinned(batch, classes, cancelled)
    spare = np.where(copies == np.arange(len(copies)), 0, 1 + np.arange(len(copies)))
    classes = common_refinement([classes, spare])  # each proven copy stands aside, on its own
    if len(small := in_shared_classes(classes, sizes <= _FWL_NODES)):
        rounds = fwl.graph_rounds(batch.take(small), classes[small], None, cancelled)
        classes = split_classes(classes, small, rounds[-1])
    for name in ("4-cliques", "cycles"):
        stop_if(cancelled)
        if len(tied := in_shared_classes(classes, sizes > 0)):
            with suppress(InputError):  # too dense, so the exact check has more to do
                part = batch.take(tied)
                added = structural(name, [graphs[g] for g in tied], part.features)
                colours = refine(replace(part, features=added)).rounds[-1]
                classes = split_classes(classes, tied, graph_classes(part, colours))

    proven, possible = np.arange(len(classes)), np.arange(len(classes))
    budget, lots = limits.ISOMORPHISM_SECONDS, shared_classes(classes, sizes)
    for done, members in enumerate(lots):
        progress(done / len(lots))
        waiting, doubt = members.tolist(), False
        while len(waiting) > 1 and budget > 0:
            first, *others = waiting
            waiting = []
            for other in others:
                start, same = time.monotonic(), None
                if budget > 0:
                    pair = batch.take(np.array([first, other]))
                    same = isomorphic(pair, None, min(budget, _CHECK_SECONDS), cancelled)
                    stop_if(cancelled)
                if same:
                    proven[other] = first
                else:
                    budget -= time.monotonic() - start
                    waiting.append(other)
                    doubt |= same is None
        possible[members] = members[0] if doubt or len(waiting) > 1 else proven[members]
    return Duplicates(common_refinement([proven[copies]]), common_refinement([possible[copies]]))


def _pinned(batch: Batch, classes: Ints, cancelled: Cancelled) -> Ints:
    """For each graph, the first that it is proven to be a copy of, which may be itself.

    One node of each graph's first shared colour gets a colour of its own, and WL runs again. Once
    no two nodes of a graph share a colour, equal histograms are an isomorphism.
    """
    copies, tied = np.arange(len(classes)), in_shared_classes(classes, np.diff(batch.offsets) > 0)
    part, deadline = batch.take(tied), time.monotonic() + limits.ISOMORPHISM_SECONDS
    colours = common_refinement([part.features.codes, classes[tied][part.graph_of]])
    with suppress(InputError):  # too many rounds, so the exact check has more to do
        for _ in range(_PINS):
            stop_if(cancelled)
            if not len(tied) or time.monotonic() >= deadline:
                break
            colours = refine(part, start=colours).rounds[-1]
            cells = part.graph_of * class_count(colours) + colours
            _, firsts, counts = np.unique(cells, return_index=True, return_counts=True)
            shared = firsts[counts > 1]
            unsettled, pins = np.unique(part.graph_of[shared], return_index=True)
            alike, is_open = graph_classes(part, colours), np.isin(np.arange(len(tied)), unsettled)
            copies[tied[~is_open]] = tied[first_members(alike)[alike[~is_open]]]
            colours = common_refinement([colours, np.bincount(shared[pins], minlength=len(part))])
            left = in_shared_classes(alike, is_open)
            colours = common_refinement([colours[part.nodes_in(left)]])
            part, tied = part.take(left), tied[left]
    return copies


def identical(graphs: Sequence[Graph], alike: Duplicates, cancelled: Cancelled) -> Ints:
    """Classes of the graphs that are the same in all that was given, in use or not."""
    tied = in_shared_classes(alike.possible)
    some = [graphs[g] for g in tied]
    attributes = attributes_of(some)
    if not attributes and all(graph.direction != "none" and not graph.simple for graph in some):
        return alike.proven
    some = labelled_with(list(map(as_given, some)), attributes)
    batch = join(some, "label", "label")
    histograms = graph_classes(batch, refine(batch).rounds[-1])
    classes = common_refinement([alike.possible[tied], histograms])
    same = find(some, batch, classes, cancelled, lambda _: None).proven
    return split_classes(alike.proven, tied, same)


def conflicts(same: Ints, targets: Sequence[Value]) -> Iterator[Pair]:
    """The pairs of identical graphs that have different targets."""
    return between(*_by_target(same, targets), np.zeros_like(same))


def count_conflicts(same: Ints, targets: Sequence[Value]) -> int:
    coarse, fine = _by_target(same, targets)
    return together(coarse) - together(fine)


def _by_target(same: Ints, targets: Sequence[Value]) -> tuple[Ints, Ints]:
    """The classes before and after splitting by target. A graph without one is set apart."""
    codes: dict[Value, int] = {}
    given = targets or [None] * len(same)
    alone = np.array([place if target is None else 0 for place, target in enumerate(given, 1)])
    coarse = common_refinement([same, alone])
    return coarse, common_refinement(
        [coarse, np.array([codes.setdefault(t, len(codes)) for t in given])]
    )
