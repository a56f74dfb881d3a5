"""The graphs and settings that methods are run on, and the work that those methods share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np

from gnnviz.comparison.question import Question, default_depth
from gnnviz.comparison.sameness import Sameness, sameness
from gnnviz.errors import InputError
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Ints
from gnnviz.jobs import placement
from gnnviz.jobs.cancellation import Cancelled, never
from gnnviz.jobs.placement import Defer, Waiting, at_once
from gnnviz.models.refinement.colours import Refinement, refine
from gnnviz.models.refinement.ideals import WL, Ideal
from gnnviz.models.refinement.isomorphism import isomorphism
from gnnviz.models.refinement.kernel import graph_classes
from gnnviz.models.refinement.ranks import common_refinement

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Experiment:
    """A comparison of two `nodes`, or else of two graphs. With `groups` it is a census instead.

    Attributes:
        groups: One number a graph. Graphs are compared with the others of their group.
        layers: The networks' depth; by default one past WL's stable round.
        rounds: Where exact methods stop; by default they run until stable.
        delta: For untrained networks' scalers; by default the batch's own.
        two_graphs: False where one of the batch's two is only an empty place.
        try_seeds: Whether a network that fails by its weights is run with other seeds.
        defer: Runs what may take long. The app's answers PENDING until a worker has.
        cache: What does not depend on the nodes. It may be handed on to an experiment that
            differs in nothing else.
    """

    batch: Batch
    nodes: tuple[int, int] | None = None
    groups: Ints | None = None
    layers: int | None = None
    rounds: int | None = None
    seed: int = 0
    device: str = "auto"
    delta: float | None = field(default=None, kw_only=True)
    two_graphs: bool = True
    try_seeds: bool = True
    cancelled: Cancelled = never
    defer: Defer = at_once
    cache: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self.cache:
            self.cache[key] = make()
        found: T = self.cache[key]
        return found

    def refinement(self, ideal: Ideal) -> Refinement:
        return self.once(ideal, lambda: refine(self.batch, ideal, self.rounds))

    @property
    def wl(self) -> Refinement:
        return self.refinement(WL)

    @property
    def depth(self) -> int:
        return default_depth(self.wl) if self.layers is None else self.layers

    @cached_property
    def question(self) -> Question | None:
        """What is to be told apart. None for a single graph."""
        asks = self.nodes is not None or (self.two_graphs and self.batch.graph_count == 2)
        return Question(self.batch, self.nodes) if asks else None

    @cached_property
    def wl_round(self) -> int | None:
        """The first round in which WL separates the two, if any does."""
        return self.question.first_round(self.wl) if self.question else None

    @cached_property
    def isomorphic(self) -> bool | Waiting | None:
        """Whether the two are isomorphic under the inputs in use.

        None if that is undecided, or there is nothing to check.
        """
        return True if isinstance(self._isomorphism, dict) else self._isomorphism

    @cached_property
    def _isomorphism(self) -> dict[int, int] | Literal[False] | Waiting | None:
        if not self.question:
            return None
        if self.wl_round is not None:
            return False
        key = ("isomorphism", self.batch.fingerprint, self.nodes)
        if key not in self.cache:
            # Most drawings are settled in a moment, which needs no worker.
            found: Any = isomorphism(self.batch, self.nodes, placement.MOMENT / 2)
            if found is None:
                found = self._deferred(key, isomorphism, self.batch, self.nodes)
            if isinstance(found, Waiting):
                return found
            self.cache[key] = found
        mapping: dict[int, int] | Literal[False] | None = self.cache[key]
        return mapping

    @cached_property
    def sameness(self) -> Sameness | Waiting | None:
        """Whether two that are `isomorphic` are also the same in all that was given."""
        if not isinstance(mapping := self._isomorphism, dict):
            return None
        asked = self.batch, self.nodes, mapping
        if (quick := sameness(*asked, placement.MOMENT)).decided:
            return quick
        key = ("sameness", self.batch.fingerprint, self.batch.graphs, self.nodes)
        return self._deferred(key, sameness, *asked) or quick

    def _deferred(
        self, key: Hashable, function: Callable[..., T], *arguments: object
    ) -> T | Waiting | None:
        try:
            return self.defer(key, placement.SHORT, function, *arguments)
        except InputError:
            return None

    @property
    def start(self) -> Ints:
        """One class a graph, before any method has split them."""
        return np.zeros(self.batch.graph_count, np.int64) if self.groups is None else self.groups

    @cached_property
    def stable_graph_classes(self) -> Ints:
        """The graphs' classes once WL is stable, however few rounds were asked for."""
        colours = (refine(self.batch) if self.wl.repeats_from is None else self.wl).rounds[-1]
        return common_refinement([self.start, graph_classes(self.batch, colours)])
