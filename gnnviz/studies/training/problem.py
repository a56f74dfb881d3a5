"""One repeat of a plan: its split, what is fitted on the training part, and how it is scored."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gnnviz import limits
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.models.aggregation.scalers import mean_log_degree
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.architectures.nn.predictor import Dropout, Predictor
from gnnviz.models.embeddings.forward import Inputs
from gnnviz.models.refinement.colours import refine
from gnnviz.models.refinement.kernel import graph_classes
from gnnviz.studies.training.collate import Collator, MiniBatch, to_tensor
from gnnviz.studies.training.plan import Settings
from gnnviz.studies.training.predictions import Units
from gnnviz.studies.training.records import Score, Scores, auc, known_mean, score_numbers
from gnnviz.studies.training.similarity import TrainingGraphs
from gnnviz.studies.training.splits import PARTS
from gnnviz.studies.training.task import Task, has_target
from gnnviz.studies.training.trained import Card, DataCard, FeatureMap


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
    graphs: Ints  # their numbers in the whole data set


def _fit(task: Task, targets: Floats) -> tuple[Floats, Floats]:
    """A shift and a scale for each column of the training split's targets."""
    shift, scale = np.zeros(targets.shape[1]), np.ones(targets.shape[1])
    targets = np.where(np.isnan(targets).all(axis=0), 0, targets)  # a task that training lacks
    if task.scaling == "largest":
        scale = np.nanmax(np.abs(targets), axis=0)
    elif task.scaling == "standard" and targets.size:
        varies = np.nanmax(targets, axis=0) > np.nanmin(targets, axis=0)  # else the std is noise
        shift, scale = np.nanmean(targets, axis=0), np.where(varies, np.nanstd(targets, axis=0), 1)
    return shift, np.where(scale > 0, scale, 1)


class Problem:
    """One split of a task. δ and the scales of features and targets come from training alone."""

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
        raw = [
            np.zeros((count, 0)) if table is None else task.as_learnt(table)
            for table, count in zip(given, counts, strict=True)
        ]
        fitted = [
            _fit(task, table[rows] if task.targets else table)
            for table, rows in zip(raw, self.rows_in(self.split.train), strict=True)
        ]
        self.shifts, self.scales = (list(part) for part in zip(*fitted, strict=True))
        self.targets: list[Floats] = [
            (table - shift) / scale for table, (shift, scale) in zip(raw, fitted, strict=True)
        ]

    def nodes_in(self, part: Ints) -> Ints:
        """The nodes in a part of the split."""
        return part if self.task.one_graph else np.flatnonzero(np.isin(self.batch.graph_of, part))

    def _units_in(self, part: Ints) -> Ints:
        if not self.task.on_nodes or self.task.labels is None:
            return part
        nodes = self.nodes_in(part)
        return nodes[self.task.labels[nodes] >= 0]

    def rows_in(self, graphs: Ints) -> tuple[Ints, Ints]:
        """These graphs' rows in the table of node targets, and in that of graph targets."""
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

    @cached_property
    def stable_classes(self) -> Ints:
        """One class a graph or node, by WL with more rounds than any model has layers."""
        colours = refine(self.batch, rounds=limits.LAYERS + 1).rounds[-1]
        return colours if self.task.on_nodes else graph_classes(self.batch, colours)

    @cached_property
    def training_graphs(self) -> TrainingGraphs | None:
        """What other graphs' similarity is measured against. None where nodes are predicted."""
        if not self.task.of_graphs:
            return None
        return TrainingGraphs.of(self.batch.take(self.split.train), self.settings.depth)

    @cached_property
    def similarity(self) -> Floats:
        """Each graph's similarity to the nearest training graph."""
        assert self.training_graphs
        similarity = np.ones(self.batch.graph_count)
        if len(others := np.setdiff1d(np.arange(len(similarity)), self.split.train)):
            similarity[others] = self.training_graphs.nearest(self.batch.take(others))[0]
        return similarity

    def card(self, spec: ModelSpec) -> Card:
        data, settings = self.data_card(spec.reads(self.batch.edge_input)), self.settings
        return Card(
            **dict(data), spec=spec, depth=settings.depth, norm=settings.norm, delta=self.delta
        )

    def data_card(self, reads_edges: bool) -> DataCard:
        graphs = self.task.graphs
        chosen = (g.direction for g in graphs if g.directed or g.direction != "in")
        of_nodes = self.targets[0].shape[1]
        return DataCard(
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
            log_target=self.task.log_target,
        )

    def mini_batches(self, epoch: int) -> list[Supervised]:
        """The epoch's mini-batches, which all the models share."""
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
        graphs = np.arange(1) if task.one_graph else units
        mini = self.collator.cut(graphs, dtype)
        if labels is not None and not task.on_nodes:
            return Supervised(mini, (Answers(1, None, moved(labels[units])),), graphs)
        if labels is not None:
            rows = units if task.one_graph else np.flatnonzero(labels[mini.nodes] >= 0)
            of_nodes = Answers(0, moved(rows), moved(labels[mini.nodes[rows]]))
            return Supervised(mini, (of_nodes,), graphs)
        answers = []
        for head, table in enumerate((self.targets[0][mini.nodes], self.targets[1][graphs])):
            if table.shape[1]:
                known = units if task.one_graph else np.flatnonzero(has_target(table))
                there = ~np.isnan(table[known])
                shares = None if there.all() else moved(there / there.sum(axis=0).clip(1))
                truth = moved(np.nan_to_num(table[known]))
                answers.append(Answers(head, moved(known), truth, shares))
        return Supervised(mini, tuple(answers), graphs)

    def loss(self, network: Predictor, given: Supervised, dropout: Dropout = lambda h: h) -> Tensor:
        """A preset's loss on a mini-batch."""
        mini = given.mini
        # One graph's nodes tend to have many features, as words are. A molecule's atoms have one.
        x = dropout(mini.x) if self.task.one_graph else mini.x
        return self.loss_of(network(x, mini.graph, mini.pooling, dropout), given)

    def loss_of(self, outputs: tuple[Tensor, Tensor], given: Supervised) -> Tensor:
        """Cross-entropy, or the mean of the targets' MSEs. Nothing here waits for a GPU."""
        errors = []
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
            scores[name] = score_numbers(misses, unit, self._aucs(predicted, graphs))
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
            [np.tile(np.nan_to_num(known_mean(t[rows])), (len(t), 1)) for t, rows in parts]
        )
