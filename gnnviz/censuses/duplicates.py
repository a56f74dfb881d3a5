"""Which of the graphs that WL leaves together are simply the same graph.

Invariants first split those that differ, all at once. Each graph that still has company is then
checked exactly against the first of its class, so k copies of a graph take k − 1 checks.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from gnnviz import limits
from gnnviz.censuses.pairs import shared_classes
from gnnviz.errors import InputError
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.features import structural
from gnnviz.graphs.graph import Graph, Ints
from gnnviz.jobs.cancelling import Cancelled, stop_if
from gnnviz.refinement import fwl
from gnnviz.refinement.colours import refine
from gnnviz.refinement.isomorphism import isomorphic
from gnnviz.refinement.kernel import graph_classes
from gnnviz.refinement.ranks import common_refinement

_FWL_NODES = 40  # up to here, 2-FWL costs less than one exact check
_CHECK_SECONDS = 1.0


@dataclass(frozen=True, eq=False)
class Duplicates:
    """One class a graph. A pair that shares `possible` but not `proven` is undecided."""

    proven: Ints
    possible: Ints


def find(
    graphs: Sequence[Graph],
    batch: Batch,
    classes: Ints,
    cancelled: Cancelled,
    progress: Callable[[float], object],
) -> Duplicates:
    """Within `classes`. Checks that find no isomorphism share ISOMORPHISM_SECONDS between them."""
    sizes = np.diff(batch.offsets)
    if len(small := _with_company(classes, sizes <= _FWL_NODES)):
        rounds = fwl.graph_rounds(batch.take(small), classes[small], None, cancelled)
        classes = _split(classes, small, rounds[-1])
    for name in ("4-cliques", "cycles"):
        stop_if(cancelled)
        if len(tied := _with_company(classes, sizes > 0)):
            with suppress(InputError):  # too dense, so the exact check has more to do
                part = batch.take(tied)
                added = structural(name, [graphs[g] for g in tied], part.features)
                colours = refine(replace(part, features=added)).rounds[-1]
                classes = _split(classes, tied, graph_classes(part, colours))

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
    return Duplicates(common_refinement([proven]), common_refinement([possible]))


def _with_company(classes: Ints, wanted: np.typing.NDArray[np.bool_]) -> Ints:
    return np.flatnonzero((np.bincount(classes)[classes] > 1) & wanted)


def _split(classes: Ints, members: Ints, finer: Ints) -> Ints:
    added = np.zeros_like(classes)
    added[members] = finer
    return common_refinement([classes, added])
