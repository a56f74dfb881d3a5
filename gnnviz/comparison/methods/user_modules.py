"""A user's own torch module, whose ideal is not known. It counts as one layer."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gnnviz.comparison import sentences
from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.method import Method, Progress, Result
from gnnviz.comparison.question import Question
from gnnviz.errors import InputError
from gnnviz.models.refinement.colours import Refinement
from gnnviz.models.refinement.ranks import capped, common_refinement

if TYPE_CHECKING:
    from gnnviz.models.embeddings.noise import Examined

_FAULTS: dict[str | None, str] = {
    "order": sentences.ORDER_DEPENDENT,
    "randomness": "Its output changes from run to run on one and the same input, so it gets no "
    "credit for beating WL. Random features do that, as does F.dropout without "
    "training=self.training.",
}
_REAL = (
    "WL never does, so it goes beyond WL. Relabelled copies of each graph give the same output, so "
    "that is neither noise, chance nor the order of the nodes."
)


@dataclass(frozen=True, eq=False)
class UsersModule(Method):
    module: Any  # or its class, or a function that makes one
    weights: str | None = None  # the path of its state_dict, as safetensors
    kind, effort = "module", 12

    @property
    def title(self) -> str:
        return str(getattr(self.module, "__name__", type(self.module).__name__))

    def compare(self, experiment: Experiment) -> Result:
        found, question = self._examine(experiment, lambda share: None), experiment.question
        if question and question.nodes and not found.of_nodes:
            raise InputError(f"{self.title} gives one row a graph, so it cannot compare nodes.")
        verdict, sentence, gap = (
            _judge(experiment, question, found) if question else (None, "", None)
        )
        return Result(
            classes=Refinement((experiment.batch.features.codes, found.node_classes), None),
            verdict=verdict,
            sentence=sentence,
            separated_at=None if gap is None else 1,
            gap=gap,
            lead=experiment.wl.last,  # its depth is unknown, so only stable WL bounds it
            order_dependent=bool(found.fault),
            notes=found.notes,
            device=found.device,
            embeddings=(found.inputs, found.embeddings).__getitem__,
            of_nodes=found.of_nodes,
        )

    def count(self, experiment: Experiment, progress: Progress) -> Result:
        found = self._examine(experiment, progress)
        classes = common_refinement([experiment.start, found.graph_classes])
        if found.fault:
            classes = capped(classes, experiment.stable_graph_classes)
        return Result(
            graph_classes=(classes,),
            order_dependent=bool(found.fault),
            sentence=_FAULTS.get(found.fault, ""),
            notes=found.notes,
            device=found.device,
        )

    def _examine(self, experiment: Experiment, progress: Progress) -> "Examined":
        from gnnviz.models.embeddings.noise import examine

        settings = (experiment.batch, experiment.seed, experiment.device)
        return examine(self.module, self.weights, *settings, progress)


def _judge(
    experiment: Experiment, question: Question, found: "Examined"
) -> tuple[str, str, float | None]:
    """The verdict, its sentence, and the gap if it separates them."""
    wl, same = experiment.wl_round, experiment.isomorphic
    if question.nodes:
        chosen = list(question.nodes)
        classes, vectors = found.node_classes[chosen], found.embeddings[chosen]
    else:
        classes, vectors = found.graph_classes, found.vectors
    apart = classes[0] != classes[1]
    about_wl = sentences.about_wl(experiment)
    if found.fault or (apart and same is True):
        return "order-dependent", f"{_FAULTS[found.fault or 'order']} {about_wl}", None
    gap = float(np.abs(vectors[0] - vectors[1]).max())
    if apart:
        beside = about_wl if wl is not None else _REAL
        return "separated", f"Tells them apart (gap {gap:.2g}). {beside}", gap
    if wl is None:
        noise = f" Its outputs differ by {gap:.1g}, which is rounding noise." * bool(gap)
        return sentences.wl_verdict(None, same), about_wl + noise, None
    if question.differs(found.node_classes) and found.of_nodes:
        return "readout-limit", f"Its embeddings differ, but pool to the same. {about_wl}", None
    cause = "Its weights, its depth or its architecture falls short."
    if found.ignores_edges:
        cause = f"It ignores the {sentences.ignored_labels(experiment.batch)}."
    return "not-separated", f"It does not tell them apart. {about_wl} {cause}", None
