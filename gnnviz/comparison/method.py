"""A method is anything that puts nodes into classes, round by round. This is what one provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

from gnnviz.comparison import sentences
from gnnviz.comparison.diagnosis import Diagnosis
from gnnviz.comparison.experiment import Experiment
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.refinement.colours import Refinement
from gnnviz.models.refinement.kernel import graph_classes
from gnnviz.models.refinement.ranks import class_count, common_refinement

if TYPE_CHECKING:
    from gnnviz.models.embeddings.forward import ForwardPass

Progress = Callable[[float], object]


@dataclass(frozen=True, eq=False, kw_only=True)
class Result:
    """What a method found. One that has not run has only its sentence, which says why.

    Attributes:
        classes: The nodes' classes in each round. A census may leave them out.
        graph_classes: In a census, one class a graph at each depth. The last holds from there on.
        apart: For each round that is shown, whether it tells the two apart.
        separated_at: The first round or layer that does, and `ideal_at` its ideal's at any depth.
        gap: The largest difference between the two vectors there.
        seeds: For the verdict "weights", how many other seeds succeed.
        reason: Why it fails, as a clause, where the architecture is to blame.
        lead: Its round k may split what WL splits only in round k + lead.
        embeddings: Makes one row a node for a layer, if the method has vectors.
        of_nodes: False for a module that gives only one row a graph, which each node then has.
        diagnosis: For a user's module, its layers and why it fails.
    """

    classes: Refinement | None = None
    graph_classes: tuple[Ints, ...] = ()
    apart: tuple[bool, ...] = ()
    verdict: str | None = None
    sentence: str = ""
    separated_at: int | None = None
    ideal_at: int | None = None
    gap: float | None = None
    seeds: int | None = None
    reason: str = ""
    lead: int = 0
    order_dependent: bool = False
    notes: tuple[str, ...] = ()
    device: str | None = None
    embeddings: Callable[[int], Floats] | None = None
    of_nodes: bool = True
    forward: "ForwardPass | None" = None
    diagnosis: Diagnosis | None = None


class Method(ABC):
    kind: ClassVar[Literal["exact", "ideal", "network", "module"]] = "exact"
    effort: ClassVar[int] = 1  # its share of a progress bar
    spec: ModelSpec | None = None  # its architecture, if it has one

    @property
    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def compare(self, experiment: Experiment) -> Result:
        """The classes of one graph or two, and the verdict if there is a question."""

    @abstractmethod
    def count(self, experiment: Experiment, progress: Progress) -> Result:
        """The `graph_classes` of a census."""


class Exact(Method):
    """A test without weights. A new one needs a `title`, an `about` and `refine`."""

    about: ClassVar[str] = ""  # a sentence or two, for a reader who has not met it

    @abstractmethod
    def refine(self, experiment: Experiment) -> Refinement: ...

    def explain(self, experiment: Experiment, names: Sequence[str]) -> list[str]:
        """A few sentences on what lets it tell them apart, given the nodes' names."""
        return []

    def compare(self, experiment: Experiment) -> Result:
        classes, question = self.refine(experiment), experiment.question
        if not question:
            return Result(classes=classes, sentence=sentences.about_stability(classes))
        shown = (classes.at(k) for k in range(_last_shown(classes, experiment) + 1))
        apart = tuple(map(question.differs, shown))
        return self.judged(experiment, classes, apart, question.first_round(classes))

    def judged(
        self,
        experiment: Experiment,
        classes: Refinement,
        apart: tuple[bool, ...],
        first: int | None,
    ) -> Result:
        verdict, sentence = self.verdict(experiment, first)
        if first is None and verdict != "isomorphic" and classes.repeats_from is None:
            stopped = f"{self.title} has not told them apart by round {classes.last:,}"
            return Result(
                classes=classes, apart=apart, sentence=f"{stopped}, where it was stopped."
            )
        return Result(
            classes=classes, apart=apart, verdict=verdict, sentence=sentence, separated_at=first
        )

    def verdict(self, experiment: Experiment, first: int | None) -> tuple[str, str]:
        """The verdict's key and sentence, given the first round that separates the two."""
        if first is not None:
            return "separated", f"{self.title} tells them apart in round {first}."
        if experiment.isomorphic is True:
            return "isomorphic", sentences.about_wl(experiment)
        return f"{self.title.lower()}-limit", f"{self.title} never tells them apart."

    def count(self, experiment: Experiment, progress: Progress) -> Result:
        rounds = read_out(experiment, self.refine(experiment), self.spec or ModelSpec())
        while len(rounds) > 1 and _same(rounds[-1], rounds[-2]):
            rounds.pop()
        return Result(graph_classes=tuple(rounds))


def read_out(
    experiment: Experiment, classes: Refinement, spec: ModelSpec, depth: int | None = None
) -> list[Ints]:
    """The graphs' classes as this readout sees the nodes': to a depth, or through every round."""
    depth = experiment.rounds if depth is None else depth
    depths = range(len(classes.rounds) if depth is None else depth + 1)
    if spec.readout_layers == "all":  # later rounds only repeat
        depths = depths[: len(classes.rounds)]
    captures = AGGREGATORS[spec.readout].captures
    layers = [graph_classes(experiment.batch, classes.at(k), captures) for k in depths]
    return accumulated(experiment, layers, spec)


def accumulated(experiment: Experiment, layers: list[Ints], spec: ModelSpec) -> list[Ints]:
    """At each depth, what the layers that the readout pools tell apart between them."""
    rounds: list[Ints] = []
    for classes in layers:
        before = rounds[-1] if rounds and spec.readout_layers == "all" else experiment.start
        rounds.append(common_refinement([before, classes]))
    return rounds


def _last_shown(classes: Refinement, experiment: Experiment) -> int:
    stopped = classes.repeats_from is None
    return min(experiment.depth, classes.last) if stopped else experiment.depth


def _same(a: Ints, b: Ints) -> bool:
    return class_count(a) == class_count(b) == class_count(common_refinement([a, b]))
