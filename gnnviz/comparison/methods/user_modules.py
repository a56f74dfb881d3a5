"""A user's torch module as a method. Its ideal is not known, but its layers may be seen."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from gnnviz.comparison import sentences
from gnnviz.comparison.diagnosis import Diagnosis, diagnose, layers_of
from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.method import Method, Progress, Result
from gnnviz.comparison.question import Question
from gnnviz.errors import InputError, ModuleError
from gnnviz.graphs.batch import Batch
from gnnviz.models.embeddings.module_files import Reference
from gnnviz.models.embeddings.module_records import Examined, Recipe
from gnnviz.models.refinement.colours import Refinement
from gnnviz.models.refinement.ranks import capped, common_refinement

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
    module: Any  # or its class, a function that makes one, or a `Reference` to one of those
    weights: str | None = None  # the path of its state_dict, as safetensors
    name: str = ""  # in place of its class's or its function's
    kind, effort = "module", 12

    @property
    def title(self) -> str:
        maker = self.module.func if isinstance(self.module, partial) else self.module
        return self.name or str(getattr(maker, "__name__", type(maker).__name__))

    def recipe(self, seed: int) -> Recipe:
        """What it is made from. This may run the user's file."""
        if isinstance(self.module, Reference):
            return self.module.recipe(self.weights, seed)
        return Recipe(self.module, weights=self.weights)

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        """Turn an InputError into a ModuleError that names this module."""
        try:
            yield
        except InputError as error:
            reason, *advice = str(error).split("\n")
            if not reason.startswith((f"{self.title} ", f"{self.title}: ")):
                reason = f"{self.title}: {reason}"
            raise ModuleError("\n".join([f"{reason.removesuffix('.')}.", *advice])) from error

    def examine(
        self,
        batch: Batch,
        seed: int,
        device: str,
        with_layers: bool,
        progress: Progress = lambda share: None,
    ) -> Examined:
        from gnnviz.models.embeddings.noise import examine

        with self.named_in_errors():
            return examine(self.recipe(seed), batch, seed, device, progress, with_layers)

    def compare(self, experiment: Experiment) -> Result:
        found = self.examine(experiment.batch, experiment.seed, experiment.device, True)
        return result_of(self.title, found, experiment)

    def count(self, experiment: Experiment, progress: Progress) -> Result:
        found = self.examine(experiment.batch, experiment.seed, experiment.device, False, progress)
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


def result_of(title: str, found: Examined, experiment: Experiment) -> Result:
    """The verdict, and as rounds the module's input and then each layer that was seen.

    Without any such layer, its output is round 1. The last round stands for all later ones.
    """
    question, diagnosis = experiment.question, layers_of(experiment.batch, found)
    if question and question.nodes and not found.of_nodes:
        raise ModuleError(f"{title} gives one row a graph, so it cannot compare nodes.")
    verdict, sentence, gap = _judge(experiment, question, found) if question else (None, "", None)
    if verdict in ("not-separated", "readout-limit"):
        diagnosis = diagnose(experiment, found)
        verdict, sentence, diagnosis = _with_cause(experiment, found, verdict, diagnosis)
    classes = diagnosis.classes
    vectors = (found.inputs, *(layer.vectors for layer in diagnosis.layers))
    if not diagnosis.layers:
        classes, vectors = (*classes, found.node_classes), (*vectors, found.embeddings)
    unsaid = diagnosis.hidden and diagnosis.hidden not in sentence
    return Result(
        classes=Refinement(classes, len(classes) - 1),
        verdict=verdict,
        sentence=sentence,
        separated_at=None if gap is None else 1,
        gap=gap,
        lead=experiment.wl.last,  # a layer may see any distance, so only stable WL bounds it
        order_dependent=bool(found.fault),
        notes=(*found.notes, diagnosis.hidden) if unsaid else found.notes,
        device=found.device,
        embeddings=lambda layer: vectors[min(layer, len(vectors) - 1)],
        of_nodes=found.of_nodes or bool(diagnosis.layers),
        diagnosis=diagnosis,
    )


def _with_cause(
    experiment: Experiment, found: Examined, verdict: str, diagnosis: Diagnosis
) -> tuple[str, str, Diagnosis]:
    about_wl = sentences.about_wl(experiment)
    if verdict == "readout-limit":  # which its output shows, whatever its layers do
        said = "Its embeddings differ, but pool to the same."
        if diagnosis.cause != "readout":
            diagnosis = replace(diagnosis, cause="readout", sentence=said, layer=None, nodes=())
        return verdict, f"{said} {about_wl}", diagnosis
    sentence = f"It does not tell them apart. {about_wl} {diagnosis.sentence}"
    if found.ignores_edges:
        sentence += f" It ignores the {sentences.ignored_labels(experiment.batch)}."
    return verdict, sentence, diagnosis


def _judge(
    experiment: Experiment, question: Question, found: Examined
) -> tuple[str, str, float | None]:
    """The verdict, its sentence unless that needs a cause, and the gap if it separates them."""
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
        noise = f" Its outputs differ by {gap:.1g}, which is rounding noise." if gap else ""
        return sentences.wl_verdict(None, same), about_wl + noise, None
    pooled_away = found.of_nodes and question.differs(found.node_classes)
    return "readout-limit" if pooled_away else "not-separated", "", None
