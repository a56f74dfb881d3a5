"""Everything computed from a workspace. What an edit leaves unchanged is not computed again."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gnnviz.comparison.diagnosis import node_names
from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.method import Method, Progress, Result
from gnnviz.comparison.methods import BESIDE_WL, WL, Network
from gnnviz.comparison.methods.served import ServedModule
from gnnviz.comparison.numbering import Numbers, number_rounds, number_wl
from gnnviz.comparison.pipeline import evaluate
from gnnviz.comparison.selection import nodes_to_explain
from gnnviz.errors import InputError
from gnnviz.graphs.batch import Batch, notes_on
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.features import DISTANCE, marks_of
from gnnviz.graphs.graph import Graph, Ints
from gnnviz.jobs.placement import Defer, at_once
from gnnviz.models.architectures import ModelSpec, TrainedSpec
from gnnviz.studies.training.trained import Card, Trained
from gnnviz.views.workspace.workspace import Workspace


@dataclass(frozen=True)
class _Unusable(Method):
    """A trained model that cannot run here."""

    name: str
    why: str
    kind = "network"

    @property
    def title(self) -> str:
        return self.name

    def compare(self, experiment: Experiment) -> Result:
        raise InputError(self.why)

    def count(self, experiment: Experiment, progress: Progress) -> Result:
        raise InputError(self.why)


def network_of(
    model: ModelSpec | TrainedSpec, experiment: Experiment, kept: Mapping[str, Trained]
) -> Method:
    """With random weights, or if it is a trained model, with those in `kept`."""
    if isinstance(model, ModelSpec):
        return Network(model)
    if not (trained := kept.get(model.weights)):
        return _Unusable(
            model.title,
            "Its weights are in no link, and this browser does not have them. Load its file on "
            "the Train page.",
        )
    if trained.card.depth != experiment.depth:
        why = f"It was trained at depth {trained.card.depth}. Set that depth under More."
        return _Unusable(model.title, why)
    if not _reads_as_trained(trained.card, experiment.batch):
        card = trained.card
        loops = "left out" if card.simple else "kept"
        why = f"It was trained with the direction “{card.direction or 'in'}”, and with loops "
        why += f"and parallel edges {loops}. Choose those under More."
        return _Unusable(model.title, why)
    return Network(trained.spec, trained)


def _reads_as_trained(card: Card, batch: Batch) -> bool:
    """Whether these graphs' choices leave the arcs that the model's own would."""
    pairs = ((in_use(graph), in_use(card.reading(graph))) for graph in batch.graphs)
    same = all(a.directed == b.directed and len(a.edges) == len(b.edges) for a, b in pairs)
    return same and batch.both_ways == card.shape.both_ways


@dataclass(frozen=True, eq=False)
class Analysis:
    """WL, then each model, then each further test."""

    workspace: Workspace
    experiment: Experiment
    methods: list[Method]
    _numbers: dict[Result, list[Numbers]] = field(default_factory=dict)

    @cached_property
    def results(self) -> list[Result]:
        return evaluate(self.methods, self.experiment, keep_going=True)

    @property
    def batch(self) -> Batch:
        return self.experiment.batch

    @property
    def depth(self) -> int:
        return self.experiment.depth

    @property
    def round(self) -> int:
        return min(self.workspace.round, self.depth)

    @property
    def wl_numbers(self) -> list[Ints]:
        return self.experiment.once("numbers", lambda: number_wl(self.experiment.wl, self.depth))

    def numbers(self, result: Result) -> list[Numbers]:
        """One a round, or none if it has not run."""
        if not result.classes:
            return []
        if result not in self._numbers:
            wl, lead = self.experiment.wl, result.lead
            numbers = number_wl(wl, self.depth + lead) if lead else self.wl_numbers
            self._numbers[result] = number_rounds(result.classes, numbers, lead)
        return self._numbers[result]

    @property
    def selected(self) -> list[int]:
        return _selected(self.workspace)

    @cached_property
    def explained(self) -> list[int]:
        """The nodes that Why? is about."""
        if self.selected or not len(self.batch):
            return self.selected
        if self.workspace.inspected >= len(self.workspace.models):
            diagnosis = self.inspected and self.inspected.diagnosis
            if diagnosis and diagnosis.nodes:
                return list(diagnosis.nodes)
        return nodes_to_explain(self.batch, self.experiment.wl)

    @property
    def marked(self) -> list[int]:
        """The nodes that the feature "distance" measures from, if it is in use."""
        in_use = self.workspace.features == DISTANCE
        return marks_of(self.workspace.graphs).tolist() if in_use else []

    @property
    def modules(self) -> list[Method]:
        """The user's modules. They follow the other models."""
        return [method for method in self.methods if method.kind == "module"]

    @property
    def model_count(self) -> int:
        return len(self.workspace.models) + len(self.modules)

    @property
    def inspected(self) -> Result | None:
        return self.results[1 + self.workspace.inspected] if self.model_count else None

    @cached_property
    def names(self) -> list[str]:
        return node_names(self.workspace.graphs)

    @property
    def notes(self) -> list[str]:
        notes = [*notes_on(self.workspace.graphs, self.batch)]
        notes += dict.fromkeys(note for result in self.results for note in result.notes)
        if self.workspace.delta:
            notes.append(f"The scalers use δ = {self.workspace.delta:g}, which was set by hand.")
        if self.workspace.device not in (None, self.experiment.device):
            notes.append(f"This machine has no device {self.workspace.device}.")
        return notes


def _selected(workspace: Workspace) -> list[int]:
    return [g * len(workspace.graphs[0]) + node for g, node in workspace.selection]


def has_two(graphs: tuple[Graph, Graph]) -> bool:
    """An empty place is no graph to compare with."""
    return all(map(len, graphs))


def modules_of(workspace: Workspace, examined: Sequence[Method] = ()) -> Sequence[Method]:
    """The server's modules that the workspace names, unless a program has `examined` its own."""
    return examined or [ServedModule(name) for name in workspace.modules]


def analyse(
    workspace: Workspace,
    device: str,
    trained: Mapping[str, Trained],
    previous: Analysis | None = None,
    defer: Defer = at_once,
    examined: Sequence[Method] = (),
) -> Analysis:
    batch, selected = workspace.batch, _selected(workspace)
    settings = (batch.fingerprint, workspace.depth, workspace.seed, workspace.delta, device)
    cache: dict[Hashable, Any] = {"settings": settings}
    if previous and previous.experiment.cache["settings"] == settings:
        networks = [
            key for key in previous.experiment.cache if isinstance(key, Network | ServedModule)
        ]
        unused = {key for key in networks if key not in previous.methods}
        cache = {k: v for k, v in previous.experiment.cache.items() if k not in unused}
    experiment = Experiment(
        batch,
        (selected[0], selected[1]) if len(selected) == 2 else None,
        two_graphs=has_two(workspace.graphs),
        layers=workspace.depth,
        seed=workspace.seed,
        delta=workspace.delta,
        device=device,
        defer=defer,
        cache=cache,
    )
    models = [network_of(model, experiment, trained) for model in workspace.models]
    tests = map(BESIDE_WL.__getitem__, workspace.tests)
    return Analysis(workspace, experiment, [WL, *models, *modules_of(workspace, examined), *tests])
