"""One repeat of a plan: its split, what is fitted on the training part, and how it is scored."""

import numpy as np
import torch
from scipy.special import log_softmax
from torch import Tensor

from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.nn.predictor import Predictor
from gnnviz.nn.scalers import mean_log_degree
from gnnviz.specs import ModelSpec
from gnnviz.training.collate import Collator, MiniBatch
from gnnviz.training.plan import Settings
from gnnviz.training.records import Score, Scores
from gnnviz.training.task import Task, split
from gnnviz.training.trained import Card, FeatureMap


class Problem:
    """δ and the scales of features and targets come from the training split alone."""

    def __init__(
        self, task: Task, batch: Batch, settings: Settings, repeat: int, device: torch.device
    ) -> None:
        self.task, self.batch, self.settings, self.device = task, batch, settings, device
        self.seed = settings.seed + repeat
        folds = (
            (settings.seed, settings.repeats, repeat) if settings.folds else (self.seed, None, 0)
        )
        self.split = split(task, *folds)
        self.units = {name: units for name, units in vars(self.split).items() if len(units)}

        nodes = self.nodes_in(self.split.train)
        self.delta = mean_log_degree(batch.degree[nodes]) or 1.0
        self.features = FeatureMap.fit(batch.features, nodes)
        self.edge_labels = edge_rows = None
        if batch.edge_labels:
            self.edge_labels = FeatureMap(
                name=batch.edge_labels.name, labels=batch.edge_labels.values
            )
            edge_rows = batch.edge_labels.rows()
        self.collator = Collator(
            batch, self.features.rows(batch.features), edge_rows, self.delta, device
        )

        given = (task.node_targets, task.graph_targets)
        counts = (len(batch), batch.graph_count)
        raw = [np.zeros((n, 0)) if t is None else t for t, n in zip(given, counts, strict=True)]
        self.scales = [np.ones(table.shape[1]) for table in raw]
        if task.targets and task.scaled:
            largest = [
                np.nanmax(np.abs(t[rows]), axis=0)
                for t, rows in zip(raw, self.rows_in(self.split.train), strict=True)
            ]
            self.scales = [np.where(own > 0, own, 1) for own in largest]
        self.targets: list[Floats] = [
            table / scale for table, scale in zip(raw, self.scales, strict=True)
        ]

    def nodes_in(self, units: Ints) -> Ints:
        return units if self.task.on_nodes else np.flatnonzero(np.isin(self.batch.graph_of, units))

    def rows_in(self, graphs: Ints) -> tuple[Ints, Ints]:
        """Of the node targets and of the graph targets."""
        return self.nodes_in(graphs), graphs

    def card(self, spec: ModelSpec) -> Card:
        reads_edges = spec.edge_features and self.edge_labels is not None
        of_nodes = self.targets[0].shape[1]
        return Card(
            spec=spec,
            depth=self.settings.depth,
            norm=self.settings.norm,
            delta=self.delta,
            features=self.features,
            edge_labels=self.edge_labels if reads_edges else None,
            task=self.task.title,
            classes=self.task.classes,
            on_nodes=self.task.on_nodes,
            node_targets=self.task.targets[:of_nodes],
            graph_targets=self.task.targets[of_nodes:],
            target_scale=tuple(np.concatenate(self.scales).tolist()),
        )

    def mini_batches(self, epoch: int) -> list[tuple[MiniBatch, Ints]]:
        """With the training units in each. All the models share them."""
        if self.task.on_nodes:
            return [(self.collator.cut(np.arange(self.batch.graph_count)), self.split.train)]
        order = np.random.default_rng([self.seed, epoch]).permutation(self.split.train)
        parts = np.array_split(order, -(-len(order) // self.settings.batch_size))
        return [(self.collator.cut(graphs), graphs) for graphs in parts]

    def loss(self, network: Predictor, mini: MiniBatch, units: Ints) -> Tensor:
        """Cross-entropy, or the mean of the targets' MSEs."""
        outputs = network(mini.x, mini.wiring, mini.pooling)
        if self.task.labels is not None:
            logits = outputs[0][torch.from_numpy(units)] if self.task.on_nodes else outputs[1]
            labels = torch.from_numpy(self.task.labels[units]).to(self.device)
            return torch.nn.functional.cross_entropy(logits, labels)
        errors = []
        for output, table, rows in zip(outputs, self.targets, (mini.nodes, units), strict=True):
            if table.shape[1]:
                truth = torch.from_numpy(table[rows]).float().to(self.device)
                known = ~truth[:, 0].isnan()
                errors.append((output[known] - truth[known]).square().mean(dim=0))
        return torch.cat(errors).mean()

    def score_classes(self, logits: Floats) -> Scores:
        labels = self.task.labels
        assert labels is not None
        losses = -log_softmax(logits, axis=1)[np.arange(len(labels)), labels]
        right = logits.argmax(axis=1) == labels
        return {
            n: Score(float(losses[u].mean()), float(right[u].mean())) for n, u in self.units.items()
        }

    def score_targets(self, predicted: list[Floats]) -> Scores:
        scores = {}
        for name, graphs in self.units.items():
            parts = zip(predicted, self.targets, self.rows_in(graphs), strict=True)
            errors = np.concatenate(
                [np.nanmean((p[rows] - t[rows]) ** 2, axis=0) for p, t, rows in parts]
            )
            logs = np.log10(errors.clip(1e-300))
            scores[name] = Score(float(errors.mean()), float(logs.mean()), tuple(logs.tolist()))
        return scores

    def constant_baseline(self) -> Scores:
        """Always answer the training split's commonest class, or its mean."""
        if (labels := self.task.labels) is not None:
            counts = np.bincount(labels[self.split.train], minlength=len(self.task.classes))
            return self.score_classes(np.tile(np.log(counts + 1e-9), (len(labels), 1)))
        parts = zip(self.targets, self.rows_in(self.split.train), strict=True)
        return self.score_targets(
            [np.tile(np.nanmean(t[rows], axis=0), (len(t), 1)) for t, rows in parts]
        )
