"""One repeat of a plan: its split, what is fitted on the training part, and how it is scored."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.models.aggregation.scalers import mean_log_degree
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.architectures.nn.predictor import Dropout, Predictor
from gnnviz.models.embeddings.forward import Inputs
from gnnviz.studies.training.collate import Collator, MiniBatch, to_tensor
from gnnviz.studies.training.plan import Settings
from gnnviz.studies.training.predictions import Units
from gnnviz.studies.training.records import Score, Scores, auc
from gnnviz.studies.training.splits import PARTS
from gnnviz.studies.training.task import Task, has_target
from gnnviz.studies.training.trained import Card, FeatureMap


class Answers(NamedTuple):
    """What one head should give, in those of its rows that have an answer (None for all)."""

    head: int  # 0 for the nodes', 1 for the graphs'
    rows: Tensor | None
    truth: Tensor
    shares: Tensor | None = None  # where tasks have gaps: each answer's weight in its task's mean


@dataclass(frozen=True)
class Supervised:
    """A mini-batch and its answers, all on the device."""

    mini: MiniBatch
    answers: tuple[Answers, ...]


def _fit(task: Task, targets: Floats) -> tuple[Floats, Floats]:
    """A shift and a scale for each column of the training split's targets."""
    shift, scale = np.zeros(targets.shape[1]), np.ones(targets.shape[1])
    targets = np.where(np.isnan(targets).all(axis=0), 0, targets)  # a task that training lacks
    if task.scaling == "largest":
        scale = np.nanmax(np.abs(targets), axis=0)
    elif task.scaling == "standard" and targets.size:
        varies = np.nanmax(targets, axis=0) > np.nanmin(targets, axis=0)  # else the std is noise
        shift, scale = np.nanmean(targets, axis=0), np.nanstd(targets, axis=0) * varies
    return shift, np.where(scale > 0, scale, 1)


def _known_mean(table: Floats) -> Floats:
    """The mean of each column's known values, or NaN for a column without any."""
    counts = (~np.isnan(table)).sum(axis=0)
    return np.where(counts, np.nansum(table, axis=0) / counts.clip(1), np.nan)


class Problem:
    """δ and the scales of features and targets come from the training split alone."""

    def __init__(
        self, task: Task, batch: Batch, settings: Settings, repeat: int, device: torch.device
    ) -> None:
        self.task, self.batch, self.settings, self.device = task, batch, settings, device
        self.seed = settings.seed + repeat
        self.split = settings.split_of(task, repeat)
        parts = {name: part for name, part in vars(self.split).items() if len(part)}
        self.units = {name: self._units_in(part) for name, part in parts.items()}

        nodes = self.nodes_in(self.split.train)
        self.delta = mean_log_degree(batch.degree_by_way[:, nodes].ravel()) or 1.0
        self.features = FeatureMap.fit(batch.features, nodes)
        self.edge_labels = edge_rows = None
        if batch.edge_labels:
            arcs = np.flatnonzero(np.isin(batch.arcs.target, nodes))
            self.edge_labels = FeatureMap.fit(batch.edge_labels, arcs)
            edge_rows = self.edge_labels.rows(batch.edge_labels)
        self.collator = Collator(
            batch, self.features.rows(batch.features), edge_rows, self.delta, device
        )

        given = (task.node_targets, task.graph_targets)
        counts = (len(batch), batch.graph_count)
        raw = [np.zeros((n, 0)) if t is None else t for t, n in zip(given, counts, strict=True)]
        fitted = [
            _fit(task, table[rows] if task.targets else table)
            for table, rows in zip(raw, self.rows_in(self.split.train), strict=True)
        ]
        self.shifts, self.scales = (list(part) for part in zip(*fitted, strict=True))
        self.targets: list[Floats] = [
            (table - shift) / scale for table, (shift, scale) in zip(raw, fitted, strict=True)
        ]

    def nodes_in(self, part: Ints) -> Ints:
        """Of a part of the split."""
        return part if self.task.one_graph else np.flatnonzero(np.isin(self.batch.graph_of, part))

    def _units_in(self, part: Ints) -> Ints:
        if not self.task.on_nodes or self.task.labels is None:
            return part
        nodes = self.nodes_in(part)
        return nodes[self.task.labels[nodes] >= 0]

    def rows_in(self, graphs: Ints) -> tuple[Ints, Ints]:
        """Of the node targets and of the graph targets."""
        return self.nodes_in(graphs), np.arange(1) if self.task.one_graph else graphs

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs(self.batch.features.codes, self.collator.rows)

    def parts(self, units: Units) -> Ints:
        """Each unit's place in PARTS, or -1."""
        split = np.full(len(self.batch) if self.task.one_graph else self.batch.graph_count, -1)
        for place, name in enumerate(PARTS):
            split[getattr(self.split, name)] = place
        return split if self.task.one_graph else split[units.graphs]

    def card(self, spec: ModelSpec) -> Card:
        reads_edges = spec.reads(self.batch.edge_input)
        graphs = self.task.graphs
        chosen = (g.direction for g in graphs if g.directed or g.direction != "in")
        of_nodes = self.targets[0].shape[1]
        return Card(
            spec=spec,
            depth=self.settings.depth,
            norm=self.settings.norm,
            delta=self.delta,
            features=self.features,
            edge_labels=self.edge_labels if reads_edges else None,
            task=self.task.title,
            column=self.task.column,
            classes=self.task.classes,
            on_nodes=self.task.on_nodes,
            node_targets=self.task.targets[:of_nodes],
            graph_targets=self.task.targets[of_nodes:],
            target_scale=tuple(np.concatenate(self.scales).tolist()),
            target_shift=tuple(np.concatenate(self.shifts).tolist()),
            direction="both" if self.batch.both_ways else next(chosen, None),
            simple=any(graph.simple for graph in graphs),
        )

    def mini_batches(self, epoch: int) -> list[Supervised]:
        """All the models share them."""
        if self.task.one_graph:
            return [self._whole]
        order = np.random.default_rng([self.seed, epoch]).permutation(self.split.train)
        parts = np.array_split(order, -(-len(order) // self.settings.batch_size))
        return [self.supervised(graphs) for graphs in parts]

    @cached_property
    def _whole(self) -> Supervised:
        return self.supervised(self.split.train)

    def supervised(self, units: Ints, dtype: torch.dtype = torch.float32) -> Supervised:
        """The mini-batch of these graphs or nodes, with their answers."""

        def moved(array: Ints | Floats) -> Tensor:
            return to_tensor(array, dtype, self.device)

        task, labels = self.task, self.task.labels
        mini = self.collator.cut(np.arange(1) if task.one_graph else units, dtype)
        if labels is not None and not task.on_nodes:
            return Supervised(mini, (Answers(1, None, moved(labels[units])),))
        if labels is not None:
            rows = units if task.one_graph else np.flatnonzero(labels[mini.nodes] >= 0)
            return Supervised(mini, (Answers(0, moved(rows), moved(labels[mini.nodes[rows]])),))
        answers = []
        graphs = self.rows_in(units)[1] if task.one_graph else units
        for head, table in enumerate((self.targets[0][mini.nodes], self.targets[1][graphs])):
            if table.shape[1]:
                known = units if task.one_graph else np.flatnonzero(has_target(table))
                there = ~np.isnan(table[known])
                shares = None if there.all() else moved(there / there.sum(axis=0).clip(1))
                truth = moved(np.nan_to_num(table[known]))
                answers.append(Answers(head, moved(known), truth, shares))
        return Supervised(mini, tuple(answers))

    def loss(self, network: Predictor, given: Supervised, dropout: Dropout = lambda h: h) -> Tensor:
        """Cross-entropy, or the mean of the targets' MSEs. Nothing here waits for a GPU."""
        mini, errors = given.mini, []
        # One graph's nodes tend to have many features, as words are. A molecule's atoms have one.
        x = dropout(mini.x) if self.task.one_graph else mini.x
        outputs = network(x, mini.graph, mini.pooling, dropout)
        for head, rows, truth, shares in given.answers:
            output = outputs[head] if rows is None else outputs[head].index_select(0, rows)
            if self.task.classes:
                return torch.nn.functional.cross_entropy(output, truth)
            squares = (output - truth).square()
            errors.append(squares.mean(dim=0) if shares is None else (squares * shares).sum(dim=0))
        return torch.cat(errors).mean()

    def score_classes(self, logits: Floats) -> Scores:
        labels = self.task.labels
        assert labels is not None
        losses = np.logaddexp.reduce(logits - logits[np.arange(len(labels)), labels, None], axis=1)
        right, margins = logits.argmax(axis=1) == labels, logits[:, -1] - logits[:, 0]
        two = len(self.task.classes) == 2
        return {
            name: Score(
                float(losses[units].mean()),
                float(right[units].mean()),
                auc=auc(labels[units], margins[units]) if two else None,
            )
            for name, units in self.units.items()
        }

    def score_targets(self, predicted: list[Floats]) -> Scores:
        """Each target is scored on the rows that have it, and in its own units."""
        unit = 1.0 if self.task.scaling == "largest" else np.concatenate(self.scales)
        scores = {}
        for name, graphs in self.units.items():
            parts = zip(predicted, self.targets, self.rows_in(graphs), strict=True)
            misses = [p[rows] - t[rows] for p, t, rows in parts]
            squared = np.concatenate([_known_mean(miss**2) for miss in misses])
            absolute = np.concatenate([_known_mean(abs(miss)) for miss in misses])
            logs = np.log10(squared.clip(1e-300)) + 2 * np.log10(unit)
            aucs = self._aucs(predicted, graphs)
            ranked = [value for value in aucs if value is not None]
            scores[name] = Score(
                loss=float(np.nanmean(squared)),
                value=float(np.nanmean(logs)),
                errors=tuple(logs.tolist()),
                rmse=float(np.nanmean(np.sqrt(squared) * unit)),
                mae=float(np.nanmean(absolute * unit)),
                auc=float(np.mean(ranked)) if ranked else None,
                aucs=aucs,
            )
        return scores

    def _aucs(self, predicted: list[Floats], units: Ints) -> tuple[float | None, ...]:
        task = self.task
        truth = task.node_targets if task.on_nodes else task.graph_targets
        if truth is None or not task.yes_or_no:
            return ()
        outputs = predicted[0 if task.on_nodes else 1]
        return tuple(map(auc, truth[units].T, outputs[units].T))

    def constant_baseline(self) -> Scores:
        """Always answer the training split's commonest class, or its mean."""
        if (labels := self.task.labels) is not None:
            counts = np.bincount(labels[self.units["train"]], minlength=len(self.task.classes))
            return self.score_classes(np.tile(np.log(counts + 1e-9), (len(labels), 1)))
        parts = zip(self.targets, self.rows_in(self.split.train), strict=True)
        return self.score_targets(
            [np.tile(np.nan_to_num(_known_mean(t[rows])), (len(t), 1)) for t, rows in parts]
        )
