"""One model in a race: trained in float32, and evaluated in float64."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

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
from gnnviz.studies.training.trained import Trained

_POINTS = 300


@dataclass(frozen=True, eq=False)
class _Best:
    epoch: int
    scores: Scores
    weights: dict[str, torch.Tensor]
    outputs: Floats  # logits, or numbers in their own units: of all the graphs, or all the nodes


def step_size(batch: Batch, settings: Settings) -> float:
    """The nodes and arcs of an average mini-batch, which decide whether a GPU is worth using."""
    return batch.size * min(1, settings.batch_size / batch.graph_count)


class Runner:
    def __init__(self, problem: Problem, spec: ModelSpec) -> None:
        self.problem, card = problem, problem.card(spec)
        self.network = Predictor(card.shape, problem.seed).float().to(problem.device)
        self.optimiser = FlatAdam(self.network)
        # MPS has no float64.
        self.judged_on = CPU if problem.device.type == "mps" else problem.device
        self.twin = Trained(card, Predictor(card.shape, 0).double().to(self.judged_on).eval())
        self.best: _Best | None = None
        self.view: Scatter | None = None
        self.diverged = False
        self.failure = ""  # what a formula could not work out, if that is why

    @property
    def parameter_count(self) -> int:
        return sum(p.numel() for p in self.network.parameters() if p.requires_grad)

    def train(self, batches: list[Supervised], epoch: int, cancelled: Callable[[], bool]) -> None:
        """Epoch 1 has the full learning rate, which then falls along a half cosine."""
        settings = self.problem.settings
        share = (1 + math.cos(math.pi * (epoch - 1) / settings.epochs)) / 2
        dropout = self._dropout(epoch)
        for given in batches:
            stop_if(cancelled)
            loss = self.problem.loss(self.network, given, dropout)
            self.optimiser.step(loss, settings.learning_rate * share, settings.weight_decay)

    def _dropout(self, epoch: int) -> Dropout:
        """Its draws follow from the seed and the epoch, and from nothing else that is running."""
        rate, device = self.problem.settings.dropout, self.problem.device
        if not rate:
            return lambda h: h
        state = np.random.SeedSequence([self.problem.seed, epoch, 1]).generate_state(1)
        generator = torch.Generator(device).manual_seed(int(state[0]))

        def drop(h: torch.Tensor) -> torch.Tensor:
            draws = torch.rand(h.shape, generator=generator, device=device)
            return h * draws.ge_(rate).div_(1 - rate)

        return drop

    def evaluate(self, epoch: int) -> Scores | None:
        """Score every split, and keep the weights if validation is the best so far."""
        weights = {name: w.to(CPU, copy=True) for name, w in self.network.state_dict().items()}
        self.twin.network.load_state_dict(weights)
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
        own = scores["validation"]
        return own.value if self.problem.task.classes else -own.value, -own.loss

    def _classes(self) -> tuple[Scores, Floats]:
        problem, labels = self.problem, self.problem.task.labels
        done = self.twin.run(problem.batch, str(self.judged_on), problem.inputs)
        vectors, logits = self.twin.classify(done)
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
        known = [own[_sample(np.flatnonzero(~np.isnan(own[:, 0])))] for own in tests]
        self.view = Scatter(np.vstack(known), np.repeat([0, 1], list(map(len, known))))
        own_units = predicted[part] * problem.scales[part] + problem.shifts[part]
        return problem.score_targets(predicted), own_units

    def outcome(self, last: Scores, units: Units) -> Outcome:
        best, task = self.best, self.problem.task
        assert best
        rows = units.graphs
        if units.nodes is not None:
            rows = self.problem.batch.offsets[rows] + units.nodes
        predicted = from_outputs(best.outputs[rows], bool(task.classes), self.problem.parts(units))
        shown = [] if task.one_graph else self.problem.split.test[[0, -1]].tolist()
        examples = tuple(task.graphs[g] for g in shown)
        file = saved.save(self.twin.card, best.weights)
        return Outcome(best.epoch, best.scores, last, predicted, file, examples)

    def state(self) -> tuple[Any, ...]:
        return self.network.state_dict(), self.optimiser.state, self.best, self.view, self.diverged

    def restore(self, state: tuple[Any, ...]) -> None:
        weights, moments, self.best, self.view, self.diverged = state
        self.network.load_state_dict(weights)
        self.optimiser.restore(moments)


def _sample(units: Ints) -> Ints:
    """The same few units each time."""
    return np.sort(np.random.default_rng(0).permutation(units)[:_POINTS])
