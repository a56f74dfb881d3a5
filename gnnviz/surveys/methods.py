"""The ways of telling graphs apart, and the classes of graphs that each gives, depth by depth."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from gnnviz import limits
from gnnviz.aggregators import AGGREGATORS
from gnnviz.analysis.question import default_depth
from gnnviz.errors import InputError, quoted
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Ints
from gnnviz.refinement import fwl
from gnnviz.refinement.cancelling import Cancelled, never
from gnnviz.refinement.colours import WL, Refinement, refine
from gnnviz.refinement.kernel import graph_classes
from gnnviz.refinement.ranks import class_count, common_refinement
from gnnviz.specs import PRESETS, ModelSpec, Sight
from gnnviz.surveys.pairs import capped

Progress = Callable[[float], object]
IDEAL = "ideal:"


@dataclass(frozen=True)
class Method:
    kind: Literal["wl", "2-fwl", "ideal", "network", "own"]
    spec: ModelSpec = PRESETS["gin"]  # of an ideal or a network
    module: Any = None  # the user's own

    @property
    def title(self) -> str:
        titles = {
            "wl": "WL",
            "2-fwl": "2-FWL",
            "ideal": f"{self.spec.title}: ideal",
            "network": self.spec.title,
            "own": type(self.module).__name__,
        }
        return titles[self.kind]


NAMED: dict[str, Method] = {
    "wl": Method("wl"),
    "2-fwl": Method("2-fwl"),
    **{name: Method("network", spec) for name, spec in PRESETS.items()},
    **{IDEAL + name: Method("ideal", spec) for name, spec in PRESETS.items()},
}


def method_named(name: str) -> Method:
    if name not in NAMED:
        raise InputError(
            f"There is no method {quoted(name)}. Use wl, 2-fwl, a preset M or {IDEAL}M. "
            f"The presets are {', '.join(PRESETS)}."
        )
    return NAMED[name]


@dataclass(frozen=True, eq=False)
class Outcome:
    """`rounds[k]` holds one class a graph, at depth k. Exact methods stop at their last change."""

    rounds: list[Ints]
    notes: tuple[str, ...] = ()
    order_dependent: bool = False
    device: str | None = None


@dataclass(eq=False)
class Bench:
    """One batch, on which several methods are run. Graphs are compared within their `groups`.

    Without `layers`, exact methods run until stable and networks take the default depth.
    """

    batch: Batch
    groups: Ints
    layers: int | None = None
    seed: int = 0
    device: str = "auto"
    cancelled: Cancelled = never
    _refined: dict[Sight, Refinement] = field(default_factory=dict)

    @cached_property
    def depth(self) -> int:
        return default_depth(self._refinement(WL)) if self.layers is None else self.layers

    @cached_property
    def stable(self) -> Ints:
        """The classes that WL leaves in the end, whatever the depth."""
        wl = self._refinement(WL)
        colours = (refine(self.batch) if wl.repeats_from is None else wl).rounds[-1]
        return common_refinement([self.groups, graph_classes(self.batch, colours)])

    def run(self, method: Method, progress: Progress = lambda share: None) -> Outcome:
        if method.kind == "network":
            return self._network(method.spec, progress)
        if method.kind == "own":
            return self._own(method.module, progress)
        if method.kind == "2-fwl":
            options = (self.layers, self.cancelled, progress)
            return Outcome(fwl.graph_rounds(self.batch, self.groups, *options))
        rounds = self.ideal(method.spec, self.layers)  # GIN's, the default, is WL
        while len(rounds) > 1 and _same(rounds[-1], rounds[-2]):
            rounds.pop()
        return Outcome(rounds)

    def ideal(self, spec: ModelSpec, depth: int | None) -> list[Ints]:
        """As its readout sees it, to this depth or through every distinct round."""
        ideal = self._refinement(spec.sight(self.batch.edge_labels is not None))
        view = AGGREGATORS[spec.readout].view
        depths = range(len(ideal.rounds) if depth is None else depth + 1)
        if spec.readout_layers == "all" and depth is not None:  # later rounds only repeat
            depths = depths[: len(ideal.rounds)]
        return self._read_out(spec, [graph_classes(self.batch, ideal.at(k), view) for k in depths])

    def _refinement(self, sight: Sight) -> Refinement:
        if sight not in self._refined:
            self._refined[sight] = refine(self.batch, sight, self.layers)
        return self._refined[sight]

    def _read_out(self, spec: ModelSpec, layers: list[Ints]) -> list[Ints]:
        rounds: list[Ints] = []
        for classes in layers:
            before = rounds[-1] if rounds and spec.readout_layers == "all" else self.groups
            rounds.append(common_refinement([before, classes]))
        return rounds

    def _network(self, spec: ModelSpec, progress: Progress) -> Outcome:
        for count, what in (
            (len(self.batch), "nodes"),
            (len(self.batch.arcs.source) // 2, "edges"),
        ):
            limits.check(count, limits.EDGES, f"{what} for a network to run on", "The collection")
        from gnnviz.analysis.pooled import pooled_classes

        options = (self.depth, self.seed, self.device, self.cancelled, progress)
        layers, notes, device = pooled_classes(self.batch, spec, *options)
        found, ideal = self._read_out(spec, layers), self.ideal(spec, self.depth)
        rounds = [capped(own, ideal[min(k, len(ideal) - 1)]) for k, own in enumerate(found)]
        if noisy := [k for k, own in enumerate(found) if own is not rounds[k]]:
            notes += (
                f"From layer {noisy[0]}, rounding noise in {spec.title} splits graphs that must "
                "be equal. That is not counted.",
            )
        return Outcome(rounds, notes, device=device)

    def _own(self, module: Any, progress: Progress) -> Outcome:
        from gnnviz.analysis.own_model import examine

        found = examine(module, self.batch, self.seed, self.device, progress)
        outcome = Outcome(
            [common_refinement([self.groups, found.graph_classes])],
            found.notes,
            device=found.device,
        )
        if found.order_dependent:
            rounds = [capped(outcome.rounds[0], self.stable)]
            return replace(outcome, rounds=rounds, order_dependent=True)
        return outcome


def _same(a: Ints, b: Ints) -> bool:
    return class_count(a) == class_count(b) == class_count(common_refinement([a, b]))
