"""Everything computed from a workspace. What an edit leaves unchanged is not computed again."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from gnnviz.analysis import forward, verdicts
from gnnviz.analysis.forward import Run
from gnnviz.analysis.numbering import Numbers, number_model, number_wl
from gnnviz.analysis.question import Question, default_depth
from gnnviz.analysis.witness import telling_nodes
from gnnviz.errors import InputError
from gnnviz.graphs.batch import Batch, notes_on
from gnnviz.graphs.graph import Ints
from gnnviz.refinement.colours import Refinement, refine
from gnnviz.specs import ModelSpec, TrainedSpec
from gnnviz.training.trained import Trained
from gnnviz.workspace.state import Workspace


@dataclass(frozen=True, eq=False)
class Model:
    run: Run
    ideal: Refinement
    numbers: tuple[Numbers, ...]  # one a layer


@dataclass(frozen=True, eq=False)
class Study:
    workspace: Workspace
    wl: Refinement
    depth: int
    wl_numbers: list[Ints]
    device: str
    models: dict[ModelSpec, Model | str]  # or why it could not run

    @property
    def batch(self) -> Batch:
        return self.workspace.batch

    @property
    def round(self) -> int:
        return min(self.workspace.round, self.depth)

    @property
    def selected(self) -> list[int]:
        return [int(self.batch.offsets[g]) + node for g, node in self.workspace.selection]

    @cached_property
    def explained(self) -> list[int]:
        """The nodes that the Why? tab is about."""
        return self.selected or (telling_nodes(self.batch, self.wl) if len(self.batch) else [])

    @property
    def inspected(self) -> Model | str | None:
        specs = self.workspace.models
        return self.models[specs[self.workspace.inspected]] if specs else None

    @cached_property
    def question(self) -> Question | None:
        """About two selected nodes, or else about the two graphs, if there are two."""
        if len(self.selected) == 2:
            return Question(self.batch, (self.selected[0], self.selected[1]))
        return Question(self.batch) if all(map(len, self.workspace.graphs)) else None

    @cached_property
    def names(self) -> list[str]:
        """Each node as "A:name"."""
        graphs = zip("AB", self.workspace.graphs, strict=True)
        return [f"{letter}:{name}" for letter, graph in graphs for name in graph.names]

    @property
    def runs(self) -> list[Run]:
        return [model.run for model in self.models.values() if isinstance(model, Model)]

    @property
    def notes(self) -> list[str]:
        notes = [
            *notes_on(self.workspace.graphs, self.batch),
            *{r.note for r in self.runs if r.note},
        ]
        if self.workspace.device not in (None, self.device):
            notes.append(f"This machine has no device {self.workspace.device}.")
        return notes


def run_model(
    batch: Batch, spec: ModelSpec, depth: int, seed: int, device: str, kept: Mapping[str, Trained]
) -> Run:
    """With random weights, or if it is a trained model, with those in `kept`."""
    if not isinstance(spec, TrainedSpec):
        return forward.run(batch, spec, depth, seed, device)
    if not (trained := kept.get(spec.weights)):
        raise InputError(
            "Its weights are in no link, and this browser does not have them. Load its file on "
            "the Train page."
        )
    if trained.card.depth != depth:
        raise InputError(
            f"It was trained at depth {trained.card.depth}. Set that depth in Settings."
        )
    return trained.run(batch, device)


def make_study(
    workspace: Workspace, device: str, trained: Mapping[str, Trained], previous: Study | None = None
) -> Study:
    batch = workspace.batch
    if previous and previous.batch.fingerprint != batch.fingerprint:
        previous = None
    wl = previous.wl if previous else refine(batch)
    depth = workspace.depth or default_depth(wl)
    settings = (depth, workspace.seed, device)
    if previous and (previous.depth, previous.workspace.seed, previous.device) != settings:
        previous = None
    numbers = previous.wl_numbers if previous else number_wl(wl, depth)

    def model(spec: ModelSpec) -> Model | str:
        if previous and isinstance(kept := previous.models.get(spec), Model):
            return kept
        try:
            run = run_model(batch, spec, *settings, trained)
            ideal = verdicts.ideal_of(run, wl)
        except InputError as error:
            return str(error)
        levels = zip(run.levels, numbers, strict=True)
        return Model(run, ideal, tuple(number_model(level.classes, own) for level, own in levels))

    models = {spec: model(spec) for spec in dict.fromkeys(workspace.models)}
    return Study(workspace, wl, depth, numbers, device, models)
