"""Colour refinement, round after round: by WL, or by the ideal of an architecture."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.graphs.batch import Arcs, Batch
from gnnviz.graphs.graph import Ints
from gnnviz.models.refinement.ideals import WL, Ideal
from gnnviz.models.refinement.ranks import class_count, first_members, refines

_LONG = 16  # rounds


@dataclass(frozen=True, eq=False)
class Refinement:
    """Every distinct partition that refinement passes through, from round 0."""

    rounds: tuple[Ints, ...]
    repeats_from: int | None  # the round that the next would equal; None if stopped before that

    def at(self, k: int) -> Ints:
        """The colours in round k, however far that is past the last distinct one."""
        if k >= len(self.rounds) and self.repeats_from is not None:
            k = self.repeats_from + (k - self.repeats_from) % (len(self.rounds) - self.repeats_from)
        return self.rounds[k]

    @property
    def last(self) -> int:
        """The last round that gave a new partition. For WL, the stable round."""
        return len(self.rounds) - 1

    @property
    def class_counts(self) -> tuple[int, ...]:
        return tuple(map(class_count, self.rounds))


def refine(
    batch: Batch,
    ideal: Ideal = WL,
    rounds: int | None = None,
    until: Callable[[Ints], bool] | None = None,
    start: Ints | None = None,
) -> Refinement:
    """Refine until a partition comes round again or satisfies `until`, for at most `rounds`.

    With the centre apart classes only ever split. With it mixed in they can merge again, so each
    partition is checked against all the earlier ones. Round 0 is `start`, or else the features.
    """
    most = min(limits.ROUNDS, limits.ROUND_CELLS // max(len(batch), 1))
    history = [batch.features.codes if start is None else start]
    seen = {_identity(history[0], ideal): 0}
    while rounds is None or len(history) <= rounds:
        if ideal.centre and class_count(history[-1]) == len(batch):  # nothing left to split
            return Refinement(tuple(history), len(history) - 1)
        if until and until(history[-1]):
            break
        colours = ideal.step(history[-1], batch.arcs)
        earlier = seen.setdefault(_identity(colours, ideal), len(history))
        if earlier < len(history):
            return Refinement(tuple(history), earlier)
        endless = ideal == WL and not until and (rounds is None or rounds > most)
        left = most - len(history)
        if left < 0 or (endless and _outlasts(history, colours, batch.arcs, left)):
            raise InputError(
                f"Refinement is not stable after {most:,} rounds, "
                f"the limit for {len(batch):,} nodes."
            )
        history.append(colours)
    return Refinement(tuple(history), None)


def _outlasts(history: list[Ints], colours: Ints, arcs: Arcs, left: int) -> bool:
    """Whether WL is sure to be still splitting classes after `left` more rounds.

    Splits spread one edge a round from the nodes that have just left their class's largest part.
    Stable colours tell a node's distance from those. So it is enough that one class holds nodes
    at two different distances, both beyond that reach. This is tried in rounds 16, 32, 64, ….
    """
    if len(history) < _LONG or len(history).bit_count() > 1 or len(colours) <= left:
        return False
    sizes, parents = np.bincount(colours), history[-1][first_members(colours)]
    order = np.lexsort((-sizes, parents))
    smaller_parts = order[1:][np.diff(parents[order]) == 0]
    away = distances(arcs, np.isin(colours, smaller_parts))
    far = away > left
    return not refines(colours[far], away[far])


def distances(arcs: Arcs, sources: NDArray[np.bool_]) -> Ints:
    """From each node to the nearest source; the number of nodes where there is no path."""
    from scipy.sparse import csr_array  # which is slow to import
    from scipy.sparse.csgraph import dijkstra

    n = len(sources)
    ends = arcs.source.astype(np.int32), arcs.target.astype(np.int32)
    graph = csr_array((np.ones(len(arcs.source)), ends), (n, n))
    steps = dijkstra(graph, indices=np.flatnonzero(sources), unweighted=True, min_only=True)
    whole: Ints = np.minimum(steps, n).astype(np.int64)
    return whole


def _identity(colours: Ints, ideal: Ideal) -> int | bytes:
    """A value that two rounds share exactly when their partitions are equal."""
    if ideal.centre:
        return class_count(colours)
    return first_members(colours)[colours].astype(np.int32).tobytes()
