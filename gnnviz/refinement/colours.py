"""Colour refinement: WL, and the ideal of each architecture.

    c'(v) = rank of (c(v), {{(c(u), label of uv) : u a neighbour of v}})

is WL. An ideal weakens it as its `Sight` says: it may keep only the proportions or the set of the
multiset, and may drop c(v) into the multiset instead of keeping it apart.
"""

from dataclasses import dataclass

import numpy as np

from gnnviz import limits
from gnnviz.aggregators import View
from gnnviz.errors import InputError
from gnnviz.graphs.batch import Arcs, Batch
from gnnviz.graphs.graph import Ints
from gnnviz.refinement.ranks import class_count, rank_signatures
from gnnviz.specs import Sight

WL = Sight()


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


def refine(batch: Batch, sight: Sight = WL, rounds: int | None = None) -> Refinement:
    """Refine until a partition comes round again, or for at most `rounds` rounds.

    With the centre apart classes only ever split. With it mixed in they can merge again, so each
    partition is checked against all the earlier ones.
    """
    most = min(limits.ROUNDS, limits.ROUND_CELLS // max(len(batch), 1))
    history = [batch.features.codes]
    seen = {_identity(history[0], sight): 0}
    while rounds is None or len(history) <= rounds:
        colours = step(history[-1], batch.arcs, sight)
        earlier = seen.setdefault(_identity(colours, sight), len(history))
        if earlier < len(history):
            return Refinement(tuple(history), earlier)
        if len(history) > most:
            raise InputError(
                f"Refinement is not stable after {most:,} rounds, "
                f"the limit for {len(batch):,} nodes."
            )
        history.append(colours)
    return Refinement(tuple(history), None)


def step(colours: Ints, arcs: Arcs, sight: Sight = WL) -> Ints:
    """One round."""
    n = len(colours)
    owners, items = arcs.target, colours[arcs.source]
    if sight.edge_labels and arcs.labels is not None:
        items = items * class_count(arcs.labels) + arcs.labels
    heads = colours
    if not sight.centre_apart:
        owners, items = np.concatenate([owners, np.arange(n)]), np.concatenate([items, colours])
        heads = np.zeros(n, np.int64)
    if sight.degree:
        heads = heads * (n + 1) + np.bincount(owners, minlength=n)

    span = max(class_count(items), 1)
    keys = np.sort(owners * span + items)
    if sight.view == View.MULTISET:
        return rank_signatures(heads, keys % span, np.bincount(owners, minlength=n))
    keys, counts = np.unique(keys, return_counts=True)
    owners, items = np.divmod(keys, span)
    if sight.view == View.PROPORTIONS:
        divisor = np.zeros(n, np.int64)
        np.gcd.at(divisor, owners, counts)
        items = items * (n + 1) + counts // divisor[owners]
    return rank_signatures(heads, items, np.bincount(owners, minlength=n))


def _identity(colours: Ints, sight: Sight) -> int | bytes:
    """A value that two rounds share exactly when their partitions are equal."""
    if sight.centre_apart:
        return class_count(colours)
    _, first = np.unique(colours, return_index=True)
    return first[colours].astype(np.int32).tobytes()
