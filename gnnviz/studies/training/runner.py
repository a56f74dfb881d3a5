"""One model in a race: trained in float32, and evaluated in float64."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gnnviz.devices import CPU
from gnnviz.errors import OverflowedError, UndefinedError
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.jobs.cancellation import stop_if
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.architectures.nn.predictor import Dropout, Predictor
from gnnviz.models.embeddings.projection import project
from gnnviz.studies.training import saved
from gnnviz.studies.training.optimiser import FlatAdam
from gnnviz.studies.training.plan import Settings
from gnnviz.studies.training.predictions import Units, from_outputs
from gnnviz.studies.training.problem import Problem, Supervised
from gnnviz.studies.training.records import Outcome, Scatter, Scores
from gnnviz.studies.training.trained import Trained, from_log

_POINTS = 300


@dataclass(frozen=True, eq=False)
class _Best:
    epoch: int
    scores: Scores
    weights: dict[str, Tensor]
    outputs: Floats  # logits, or numbers in the targets' units: of all the graphs, or all the nodes


def step_size(batch: Batch, settings: Settings) -> float:
    """The nodes and arcs of an average mini-batch, which decide whether a GPU is worth using."""
    return batch.size * min(1, settings.batch_size / batch.graph_count)


class BaseRunner(ABC):
    """The schedule, the scoring and the choice of the best epoch, which all models share.

    A subclass makes the `network` and its `optimiser`, and a float64 twin that is scored.
    """

    network: nn.Module
    optimiser: FlatAdam

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        # MPS has no float64.
        self.judged_on = CPU if problem.device.type == "mps" else problem.device
        self.best: _Best | None = None
        self.view: Scatter | None = None
        self.diverged = False
        self.failure = ""  # why it stopped, if a formula or a user's module failed
        self.reads_edges = False
        self.notes: tuple[str, ...] = ()

    @abstractmethod
    def _loss(self, epoch: int) -> Callable[[Supervised], Tensor]:
        """The function that gives a mini-batch's loss in this epoch."""

    @abstractmethod
    def _load_twin(self, weights: Mapping[str, Tensor]) -> None: ...

    @abstractmethod
    def _classify(self) -> tuple[Floats, Floats]:
        """The twin's embeddings and logits, one row a graph or node."""

    @abstractmethod
    def _regress(self) -> list[Floats]:
        """The twin's outputs for the nodes and for the graphs, scaled as the targets are."""

    @abstractmethod
    def _file(self, weights: Mapping[str, Tensor]) -> bytes:
        """The saved model with these weights."""

    @property
    def parameter_count(self) -> int:
        return sum(p.numel() for p in self.network.parameters() if p.requires_grad)

    def train(self, batches: list[Supervised], epoch: int, cancelled: Callable[[], bool]) -> None:
        """Epoch 1 has the full learning rate, which then falls along a half cosine."""
        settings, loss_of = self.problem.settings, self._loss(epoch)
        share = (1 + math.cos(math.pi * (epoch - 1) / settings.epochs)) / 2
        rate = settings.learning_rate * share
        for given in batches:
            stop_if(cancelled)
            self.optimiser.step(loss_of(given), rate, settings.weight_decay)

    def evaluate(self, epoch: int) -> Scores | None:
        """Score every split, and keep the weights if validation is the best so far."""
        weights = {name: w.to(CPU, copy=True) for name, w in self.network.state_dict().items()}
        self._load_twin(weights)
        try:
            if not all(w.isfinite().all() for w in weights.values()):
                raise OverflowedError
            scores, outputs = self._classes() if self.problem.task.classes else self._targets()
        except OverflowedError as error:
            self.diverged = True
            self.failure = str(error) if isinstance(error, UndefinedError) else ""
            return None
        if self.best is None or self._merit(scores) > self._merit(self.best.scores):
            self.best = _Best(epoch, scores, weights, outputs)
        return scores

    def _merit(self, scores: Scores) -> tuple[float, float]:
        score = scores["validation"]
        return score.value if self.problem.task.classes else -score.value, -score.loss

    def _classes(self) -> tuple[Scores, Floats]:
        problem, labels = self.problem, self.problem.task.labels
        vectors, logits = self._classify()
        if not np.isfinite(logits).all():
            raise OverflowedError
        assert labels is not None
        # One graph has few nodes to train on, so the others are shown too.
        one_graph = problem.task.one_graph
        shown = _sample(np.flatnonzero(labels >= 0) if one_graph else problem.units["train"])
        before = [self.view.points] if self.view else []
        self.view = Scatter(project([vectors[shown]], *before)[0][0], labels[shown])
        return problem.score_classes(logits), logits

    def _targets(self) -> tuple[Scores, Floats]:
        problem, predicted = self.problem, self._regress()
        if not all((np.abs(table) < 1e100).all() for table in predicted):
            raise OverflowedError
        # The last target against its prediction: on the test, and then on the larger graphs.
        part = int(bool(predicted[1].shape[1]))
        pairs = np.column_stack([problem.targets[part][:, -1], predicted[part][:, -1]])
        pairs = pairs * problem.scales[part][-1] + problem.shifts[part][-1]
        tests = [
            pairs[problem.rows_in(graphs)[part]]
            for graphs in (problem.split.test, problem.split.larger)
        ]
        known = [test[_sample(np.flatnonzero(~np.isnan(test[:, 0])))] for test in tests]
        self.view = Scatter(np.vstack(known), np.repeat([0, 1], list(map(len, known))))
        numbers = predicted[part] * problem.scales[part] + problem.shifts[part]
        if problem.task.log_target:
            numbers = from_log(numbers)
        return problem.score_targets(predicted), numbers

    def outcome(self, last: Scores, units: Units) -> Outcome:
        best, problem, task = self.best, self.problem, self.problem.task
        assert best
        rows = units.graphs
        if units.nodes is not None:
            rows = problem.batch.offsets[rows] + units.nodes
        predicted = from_outputs(best.outputs[rows], bool(task.classes), problem.parts(units))
        if problem.training_graphs:
            far = problem.similarity < problem.training_graphs.far_below
            predicted = replace(predicted, similarity=problem.similarity, far=far)
        shown = [] if task.one_graph else problem.split.test[[0, -1]].tolist()
        examples = tuple(task.graphs[g] for g in shown)
        return Outcome(best.epoch, best.scores, last, predicted, self._file(best.weights), examples)

    def state(self) -> tuple[Any, ...]:
        progress = self.best, self.view, self.diverged, self.failure
        return self.network.state_dict(), self.optimiser.state, *progress

    def restore(self, state: tuple[Any, ...]) -> None:
        weights, moments, self.best, self.view, self.diverged, self.failure = state
        self.network.load_state_dict(weights)
        self.optimiser.restore(moments)


class Runner(BaseRunner):
    """A preset, or any other `ModelSpec`."""

    network: Predictor

    def __init__(self, problem: Problem, spec: ModelSpec) -> None:
        super().__init__(problem)
        card = problem.card(spec)
        self.network = Predictor(card.shape, problem.seed).float().to(problem.device)
        self.optimiser = FlatAdam(self.network)
        self.twin = Trained(card, Predictor(card.shape, 0).double().to(self.judged_on).eval())
        self.reads_edges = spec.reads(problem.batch.edge_input)

    def _loss(self, epoch: int) -> Callable[[Supervised], Tensor]:
        dropout = self._dropout(epoch)
        return lambda given: self.problem.loss(self.network, given, dropout)

    def _dropout(self, epoch: int) -> Dropout:
        """The epoch's dropout. Its draws follow from the seed and the epoch alone."""
        rate, device = self.problem.settings.dropout, self.problem.device
        if not rate:
            return lambda h: h
        state = np.random.SeedSequence([self.problem.seed, epoch, 1]).generate_state(1)
        generator = torch.Generator(device).manual_seed(int(state[0]))

        def drop(h: Tensor) -> Tensor:
            draws = torch.rand(h.shape, generator=generator, device=device)
            return h * draws.ge_(rate).div_(1 - rate)

        return drop

    def _load_twin(self, weights: Mapping[str, Tensor]) -> None:
        self.twin.network.load_state_dict(weights)

    def _classify(self) -> tuple[Floats, Floats]:
        problem = self.problem
        return self.twin.classify(self.twin.run(problem.batch, str(self.judged_on), problem.inputs))

    def _regress(self) -> list[Floats]:
        problem = self.problem
        predicted: list[Floats] = [np.zeros_like(table) for table in problem.targets]
        everything = np.arange(problem.batch.graph_count)
        lots = min(1 + len(problem.batch.arcs.source) // 8000, len(everything))
        for graphs in np.array_split(everything, lots):
            mini = problem.collator.cut(graphs, torch.float64, self.judged_on)
            with torch.no_grad():
                outputs = self.twin.network(mini.x, mini.graph, mini.pooling)
            for table, rows, output in zip(predicted, (mini.nodes, graphs), outputs, strict=True):
                table[rows] = output.cpu().numpy()
        return predicted

    def _file(self, weights: Mapping[str, Tensor]) -> bytes:
        return saved.save(self.twin.card, weights, self.problem.training_graphs)


def _sample(units: Ints) -> Ints:
    """The same few units each time."""
    return np.sort(np.random.default_rng(0).permutation(units)[:_POINTS])
