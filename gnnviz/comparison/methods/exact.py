"""The exact tests. One that is added to EXACT is offered wherever a method can be chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gnnviz.comparison import sentences
from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.method import Exact, Progress, Result
from gnnviz.jobs import placement
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.refinement import fwl
from gnnviz.models.refinement.colours import Refinement
from gnnviz.models.refinement.witness import witness


@dataclass(frozen=True)
class WeisfeilerLehman(Exact):
    title = "WL"
    about = (
        "Weisfeiler-Lehman refinement. Each round, two nodes stay in one class only if they were "
        "in one class and their neighbours' classes match, counts included."
    )

    def refine(self, experiment: Experiment) -> Refinement:
        return experiment.wl

    def verdict(self, experiment: Experiment, first: int | None) -> tuple[str, str]:
        return sentences.wl_verdict(first, experiment.isomorphic), sentences.about_wl(experiment)


@dataclass(frozen=True)
class FolkloreWL(Exact):
    """2-FWL, which colours pairs of nodes. Node v takes the colour of (v, v), and graphs are
    compared by all their pairs."""

    title = "2-FWL"
    about = (
        "A stronger test than WL, which colours pairs of nodes. It sees triangles and distances, "
        "and costs n³ a round. Papers call it 2-dimensional folklore WL, or 3-WL."
    )
    effort = 6

    def refine(self, experiment: Experiment) -> Refinement:
        return self._classes(fwl.column(experiment.batch, None, experiment.cancelled))

    def compare(self, experiment: Experiment) -> Result:
        batch, nodes = experiment.batch, experiment.nodes
        fwl.check_size(largest := int(np.diff(batch.offsets).max()))
        key, seconds = (self, batch.fingerprint, nodes), 4 * placement.cubic(largest)
        found = experiment.defer(key, seconds, fwl.column, batch, nodes)
        if found is placement.PENDING:
            return Result(sentence="Refining…")
        classes = self._classes(found)
        if not experiment.question:
            return Result(classes=classes, sentence=sentences.about_stability(classes))
        by_round = found.apart or [len(batch) > 0]  # a graph against one with no nodes
        apart = tuple(by_round[min(k, len(by_round) - 1)] for k in range(experiment.depth + 1))
        first = by_round.index(True) if any(by_round) else None
        return self.judged(experiment, classes, apart, first)

    def explain(self, experiment: Experiment, names: Sequence[str]) -> list[str]:
        batch, nodes = experiment.batch, experiment.nodes
        key = (witness, batch.fingerprint, nodes)
        seconds = 4 * placement.cubic(int(np.diff(batch.offsets).max()))
        found = experiment.defer(key, seconds, witness, batch, nodes)
        if found is placement.PENDING:
            return ["Looking for the pairs that differ…"]
        if found is None:
            return ["The sizes of the graphs, or their labels, loops or kinds of edge, differ."]
        first, second = (f"({names[u]}, {names[v]})" for u, v in found.pairs)
        side = 0 if found.thirds[0] else 1
        (u, v), w = found.pairs[side], found.thirds[side][0]
        joined = [
            "is"
            if end == w
            else "is joined to"
            if w in batch.arcs.source[batch.arcs_into(end)]
            or end in batch.arcs.source[batch.arcs_into(w)]
            else "is not joined to"
            for end in (u, v)
        ]
        relation = f"{joined[0]} {names[u]}"
        if u != v:
            relation += f" and {joined[1]} {names[v]}"
        said = [
            f"It colours pairs. {first} and {second} look alike until round {found.round}.",
            f"Then it counts the third nodes that stand to a pair as {names[w]} does, which "
            f"{relation}. "
            f"{first} has {len(found.thirds[0])}, and {second} has {len(found.thirds[1])}.",
        ]
        tally = "A has {:,} pairs like the first, and B has {:,}."
        return said if nodes else [*said, tally.format(*found.like_first)]

    def count(self, experiment: Experiment, progress: Progress) -> Result:
        options = (experiment.rounds, experiment.cancelled, progress)
        rounds = fwl.graph_rounds(experiment.batch, experiment.start, *options)
        return Result(graph_classes=tuple(rounds))

    @staticmethod
    def _classes(found: fwl.FwlResult) -> Refinement:
        return Refinement(tuple(found.node_classes), len(found.node_classes) - 1)


@dataclass(frozen=True)
class IdealOf(Exact):
    """What an architecture could see with perfect weights."""

    spec: ModelSpec = field()
    kind = "ideal"

    @property
    def title(self) -> str:
        return f"{self.spec.title}: ideal"

    def refine(self, experiment: Experiment) -> Refinement:
        return experiment.refinement(self.spec.ideal(experiment.batch.edge_input))


WL = WeisfeilerLehman()
EXACT: dict[str, Exact] = {"wl": WL, "2-fwl": FolkloreWL()}
