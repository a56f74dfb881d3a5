"""One model in a race: trained in float32, and evaluated in float64."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from gnnviz.architectures import ModelSpec
from gnnviz.architectures.nn.predictor import Predictor
from gnnviz.devices import CPU
from gnnviz.embeddings.projection import project
from gnnviz.errors import OverflowedError
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.jobs.cancelling import stop_if
from gnnviz.training import saved
from gnnviz.training.optimiser import FlatAdam
from gnnviz.training.problem import Problem, Supervised
from gnnviz.training.records import Mistake, Outcome, Scatter, Scores
from gnnviz.training.trained import Trained

_POINTS, _MISTAKES = 200, 50


@dataclass(frozen=True, eq=False)
class _Best:
    epoch: int
    scores: Scores
    weights: dict[str, torch.Tensor]
    predicted: Ints | None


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

    @property
    def parameter_count(self) -> int:
        return sum(p.numel() for p in self.network.parameters() if p.requires_grad)

    def train(self, batches: list[Supervised], epoch: int, cancelled: Callable[[], bool]) -> None:
        """Epoch 1 has the full learning rate, which then falls along a half cosine."""
        settings = self.problem.settings
        share = (1 + math.cos(math.pi * (epoch - 1) / settings.epochs)) / 2
        for given in batches:
            stop_if(cancelled)
            loss = self.problem.loss(self.network, given)
            self.optimiser.step(loss, settings.learning_rate * share)

    def evaluate(self, epoch: int) -> Scores | None:
        """Score every split, and keep the weights if validation is the best so far."""
        weights = {name: w.to(CPU, copy=True) for name, w in self.network.state_dict().items()}
        self.twin.network.load_state_dict(weights)
        try:
            if not all(w.isfinite().all() for w in weights.values()):
                raise OverflowedError
            scores, predicted = (
                self._classes() if self.problem.task.classes else (self._targets(), None)
            )
        except OverflowedError:
            self.diverged = True
            return None
        if self.best is None or self._merit(scores) > self._merit(self.best.scores):
            self.best = _Best(epoch, scores, weights, predicted)
        return scores

    def _merit(self, scores: Scores) -> tuple[float, float]:
        own = scores["validation"]
        return own.value if self.problem.task.classes else -own.value, -own.loss

    def _classes(self) -> tuple[Scores, Ints]:
        problem = self.problem
        vectors, logits = self.twin.classify(self.twin.run(problem.batch, str(self.judged_on)))
        if not np.isfinite(logits).all():
            raise OverflowedError
        predicted, labels = logits.argmax(axis=1), problem.task.labels
        assert labels is not None
        if problem.task.one_graph:  # (true class, whether it is trained on), by predicted class
            trained = np.isin(np.arange(len(labels)), problem.split.train)
            self.view = Scatter(np.column_stack([labels, trained]).astype(float), predicted)
        else:
            shown = _sample(problem.units["train"])
            before = [self.view.points] if self.view else []
            points = project([vectors[shown]], *before)[0][0]
            self.view = Scatter(points, labels[shown])
        return problem.score_classes(logits), predicted

    def _targets(self) -> Scores:
        problem = self.problem
        predicted: list[Floats] = [np.zeros_like(table) for table in problem.targets]
        everything = np.arange(problem.batch.graph_count)
        for graphs in np.array_split(everything, 1 + len(problem.batch.arcs.source) // 8000):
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
        return problem.score_targets(predicted)

    def outcome(self, last: Scores) -> Outcome:
        best, task, test = self.best, self.problem.task, self.problem.units["test"]
        assert best
        batch, confusion, mistakes = self.problem.batch, None, []
        if task.labels is not None and best.predicted is not None:
            confusion = np.zeros((len(task.classes),) * 2, np.int64)
            np.add.at(confusion, (task.labels[test], best.predicted[test]), 1)
            for unit in test[task.labels[test] != best.predicted[test]][:_MISTAKES].tolist():
                g = int(batch.graph_of[unit]) if task.on_nodes else unit
                graph, node = (
                    task.graphs[g],
                    unit - int(batch.offsets[g]) if task.on_nodes else None,
                )
                mistakes.append(
                    Mistake(graph, node, int(task.labels[unit]), int(best.predicted[unit]))
                )
        shown = [0] if task.one_graph else self.problem.split.test[[0, -1]].tolist()
        examples = tuple(task.graphs[g] for g in shown)
        file = saved.save(self.twin.card, best.weights)
        return Outcome(best.epoch, best.scores, last, confusion, tuple(mistakes), file, examples)

    def state(self) -> tuple[Any, ...]:
        return self.network.state_dict(), self.optimiser.state, self.best, self.view, self.diverged

    def restore(self, state: tuple[Any, ...]) -> None:
        weights, moments, self.best, self.view, self.diverged = state
        self.network.load_state_dict(weights)
        self.optimiser.restore(moments)


def _sample(units: Ints) -> Ints:
    """The same few units each time."""
    return np.sort(np.random.default_rng(0).permutation(units)[:_POINTS])
