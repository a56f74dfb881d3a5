"""What training reports. These records hold no tensors."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Literal

import numpy as np

from gnnviz.graphs.graph import Floats, Graph, Ints
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.predictions import Predicted, Units
from gnnviz.studies.training.provenance import Attributes


@dataclass(frozen=True)
class Score:
    """One model on one split."""

    loss: float
    value: float  # the accuracy, or the mean over the targets of log10 MSE
    errors: tuple[float, ...] = ()  # log10 MSE, target by target
    rmse: float | None = None  # like `mae`, the mean over the targets
    mae: float | None = None
    auc: float | None = None  # for two classes, if the split has both; for tasks, their mean
    aucs: tuple[float | None, ...] = ()  # of yes-or-no tasks, one by one


def auc(labels: Ints | Floats, margins: Floats) -> float | None:
    """The chance that one of class 1 is ranked above one of class 0, with ties counting half."""
    low, high = np.sort(margins[labels == 0]), margins[labels == 1]
    if not len(low) or not len(high):
        return None
    below = np.searchsorted(low, high, "left") + np.searchsorted(low, high, "right")
    return float(below.mean() / 2 / len(low))


def best_accuracy(groups: Ints, labels: Ints) -> float:
    """The accuracy of giving each group its commonest label."""
    counts = np.zeros((groups.max() + 1, labels.max() + 1), np.int64)
    np.add.at(counts, (groups, labels), 1)
    return int(counts.max(axis=1).sum()) / len(labels)


def known_mean(table: Floats) -> Floats:
    """The mean of each column's known values, or NaN for a column without any."""
    counts = (~np.isnan(table)).sum(axis=0)
    return np.where(counts, np.nansum(table, axis=0) / counts.clip(1), np.nan)


def score_numbers(
    misses: Sequence[Floats], unit: Floats | float, aucs: tuple[float | None, ...] = ()
) -> Score:
    """The score of a regression, from tables of errors with a column for each target.

    An error is NaN where there is no target, and is multiplied by its target's `unit`.
    """
    squared = np.concatenate([known_mean(miss**2) for miss in misses])
    absolute = np.concatenate([known_mean(abs(miss)) for miss in misses])
    logs = np.log10(squared.clip(1e-300)) + 2 * np.log10(unit)
    ranked = [value for value in aucs if value is not None]
    return Score(
        loss=float(np.nanmean(squared)),
        value=float(np.nanmean(logs)),
        errors=tuple(logs.tolist()),
        rmse=float(np.nanmean(np.sqrt(squared) * unit)),
        mae=float(np.nanmean(absolute * unit)),
        auc=float(np.mean(ranked)) if ranked else None,
        aucs=aucs,
    )


Measure = Literal["value", "rmse", "mae", "auc"]
Scores = dict[str, Score]  # by split: "train", "validation", "test" and perhaps "larger"


@dataclass(frozen=True, eq=False)
class Sample:
    """One of a task's graphs, to look at."""

    graph: Graph
    caption: str
    classes: Ints  # one a node; -1 for none
    texts: tuple[str, ...] = ()  # one a node, if any
    value: float | None = None  # of the target that the caption names


@dataclass(frozen=True)
class Overview:
    """What is known of a repeat before it is trained."""

    title: str
    classes: tuple[str, ...]
    targets: tuple[str, ...]
    on_nodes: bool
    one_graph: bool
    held_out: bool
    sizes: dict[str, int]
    parameters: tuple[int, ...]
    wl_ceiling: float | None
    ceilings: tuple[float, ...]
    constant: Scores  # of always answering the majority class, or the mean
    device: str
    column: str | None  # of the user's table, which holds the target
    notes: tuple[str, ...]
    samples: tuple[Sample, ...] = field(default=(), compare=False)  # with the first repeat
    units: Units | None = field(default=None, compare=False)  # likewise
    homophily: float | None = None
    attributes: tuple[Attributes, ...] = ()  # what each model reads
    yes_or_no: bool = False  # the targets are several tasks of 0 and 1
    node_targets: bool = False  # some of the numeric targets are on the nodes

    @property
    def has_auc(self) -> bool:
        return len(self.classes) == 2 or self.yes_or_no

    @property
    def measure(self) -> Measure:
        """The field of a score that people are shown. Several targets have no common unit."""
        return "rmse" if len(self.targets) == 1 else "value"

    @property
    def measure_title(self) -> str:
        return (
            "Accuracy" if self.classes else "RMSE" if self.measure == "rmse" else "Mean log10 MSE"
        )


@dataclass(frozen=True, eq=False)
class Scatter:
    """Points to plot: embeddings by true class, or predictions against the truth."""

    points: Floats
    groups: Ints


@dataclass(frozen=True, eq=False)
class Outcome:
    """One model at the end of a repeat, with the weights of its best validation epoch."""

    best_epoch: int
    best: Scores
    last: Scores
    predicted: Predicted
    saved: bytes
    examples: tuple[Graph, ...]  # two of the test, to try it on; none if there is one graph


@dataclass(frozen=True, eq=False)
class Epoch:
    """One step of a race. Epoch 0 scores the untrained models."""

    repeat: int
    number: int
    seconds: float
    scores: tuple[Scores | None, ...]  # None once a model has diverged
    overview: Overview | None = None  # with epoch 0
    outcomes: tuple[Outcome | None, ...] = ()  # with the last epoch
    failures: tuple[str, ...] = ()  # for each model whose formula or module has failed, why
    learned: tuple[dict[str, float], ...] = ()  # for each model, its aggregators' learned t and p


@dataclass
class History:
    """A race so far."""

    plan: Plan
    epochs: list[Epoch] = field(default_factory=list)
    views: Sequence[Scatter | None] = ()
    kernel: Sequence[Scores] = ()  # of `bounds.kernel_baseline`, which is no part of the race

    @property
    def done(self) -> int:
        return len(self.epochs) - len(self.overviews)

    @property
    def finished(self) -> bool:
        return self.done == self.plan.steps

    @property
    def overviews(self) -> list[Overview]:
        starts = self.epochs[:: self.plan.settings.epochs + 1]
        return [epoch.overview for epoch in starts if epoch.overview]

    def snapshot(self) -> "History":
        """A copy that a running race does not change."""
        return History(self.plan, list(self.epochs), self.views, self.kernel)

    def outcomes(self, model: int) -> list[Outcome]:
        return [found for e in self.epochs if e.outcomes and (found := e.outcomes[model])]

    def predictions(self, model: int) -> tuple[Units, Predicted]:
        """A model's predictions: of its first finished run, or from the folds that tested them."""
        first, *others = (outcome.predicted for outcome in self.outcomes(model))
        units = self.overviews[0].units
        assert units
        folds = others if self.plan.settings.folds else []
        return units, reduce(Predicted.with_tests_of, folds, first)

    def diverged(self, model: int) -> Epoch | None:
        return next((epoch for epoch in self.epochs if epoch.scores[model] is None), None)

    def failure(self, model: int) -> str:
        """Why a model stopped, if its formula or its module failed."""
        stopped = self.diverged(model)
        return "".join(stopped.failures[model : model + 1]) if stopped else ""

    def learned(self, model: int, repeat: int = 0) -> dict[str, list[float]]:
        """Each learned t or p of a model, such as "t, layer 1", with its value from epoch 0 on."""
        curves: dict[str, list[float]] = {}
        for epoch in self.epochs:
            if epoch.repeat == repeat and epoch.learned and epoch.scores[model] is not None:
                for label, value in epoch.learned[model].items():
                    curves.setdefault(label, []).append(value)
        return curves

    def seconds_left(self) -> float | None:
        recent = [e.seconds for e in self.epochs[-20:] if e.number]
        return float(np.median(recent)) * (self.plan.steps - self.done) if recent else None
