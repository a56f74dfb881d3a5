"""What a model says of each graph or node, beside what the file says."""

from dataclasses import dataclass, replace

import numpy as np

from gnnviz.graphs.graph import Floats, InputRows, Ints
from gnnviz.studies.training.splits import PARTS
from gnnviz.studies.training.task import Task, has_target

TEST = PARTS.index("test")


@dataclass(frozen=True, eq=False)
class Units:
    """The graphs, or the nodes, that are predicted.

    Attributes:
        nodes: Each one's number in its graph, or None if they are whole graphs.
        lines: In the user's file; 0 for none.
        truth: A column for each of `targets`, or one for the class's number. NaN where unknown.
        rows: Of the user's table, if they came from one.
    """

    classes: tuple[str, ...]
    targets: tuple[str, ...]
    graphs: Ints
    nodes: Ints | None
    names: tuple[str, ...]
    lines: Ints
    truth: Floats
    rows: InputRows | None = None

    @classmethod
    def of(cls, task: Task) -> "Units":
        """With targets of both kinds, the graphs'. Of many graphs' nodes, those that have one."""
        sizes, graphs = list(map(len, task.graphs)), np.arange(len(task.graphs))
        truth = task.node_targets if task.graph_targets is None else task.graph_targets
        if task.labels is not None:
            truth = np.where(task.labels < 0, np.nan, task.labels)[:, None]
        assert truth is not None
        lines = np.array(task.lines or [0] * len(truth), np.int64)
        targets = task.targets[-truth.shape[1] :]
        if not task.on_nodes and (task.classes or task.graph_targets is not None):
            titles = tuple(g.title or f"Graph {i}" for i, g in enumerate(task.graphs))
            return cls(task.classes, targets, graphs, None, titles, lines, truth, task.rows)
        kept = np.flatnonzero(has_target(truth) | (len(sizes) == 1))
        graphs = np.repeat(graphs, sizes)[kept]
        nodes = kept - (np.cumsum(sizes) - sizes)[graphs]
        names = tuple(
            f"{task.graphs[g].title or f'Graph {g}'}: " * (len(sizes) > 1) + task.graphs[g].names[v]
            for g, v in zip(graphs.tolist(), nodes.tolist(), strict=True)
        )
        return cls(task.classes, targets, graphs, nodes, names, lines[kept], truth[kept], task.rows)

    def found_at(self, index: int) -> str:
        return self.names[index] + f", line {self.lines[index]}" * bool(self.lines[index])

    def spell(self, value: float) -> str | float | None:
        """A class's name, or the number."""
        return None if np.isnan(value) else self.classes[int(value)] if self.classes else value


@dataclass(frozen=True, eq=False)
class Predicted:
    """One row a unit.

    Attributes:
        values: Like the units' `truth`, and in the targets' own units.
        confidence: For classes, the probability that it gives its answer.
        parts: Each one's place in PARTS, or -1.
    """

    values: Floats
    confidence: Floats
    parts: Ints

    def with_tests_of(self, other: "Predicted") -> "Predicted":
        """Over all folds, that gives each unit the prediction of the model that never saw it."""
        tested = other.parts == TEST
        return replace(
            self,
            values=np.where(tested[:, None], other.values, self.values),
            confidence=np.where(tested, other.confidence, self.confidence),
            parts=np.where(tested, TEST, self.parts),
        )


def from_outputs(outputs: Floats, classes: bool, parts: Ints | None = None) -> Predicted:
    """From a classifier's logits, or a regressor's numbers."""
    parts = np.full(len(outputs), -1) if parts is None else parts
    if not classes:
        return Predicted(outputs, np.full(len(outputs), np.nan), parts)
    chances = 1 / np.exp(outputs - outputs.max(axis=1, keepdims=True)).sum(axis=1)
    return Predicted(outputs.argmax(axis=1)[:, None].astype(float), chances, parts)


def scored(units: Units, predicted: Predicted) -> Ints:
    """Those of the test, or where there is no split, all that have a target."""
    tested = (predicted.parts == TEST) | (predicted.parts < 0).all()
    return np.flatnonzero(tested & ~np.isnan(units.truth[:, -1]))


def worst(units: Units, predicted: Predicted) -> Ints:
    """Of those, the misclassified with the surest first, or all by the size of their error."""
    rows = scored(units, predicted)
    misses = np.abs(predicted.values[rows, -1] - units.truth[rows, -1])
    if units.classes:
        rows = rows[misses > 0]
        misses = predicted.confidence[rows]
    return rows[np.argsort(-misses, kind="stable")]


def confusion(units: Units, predicted: Predicted) -> Ints:
    """Rows are the truth."""
    rows, counts = scored(units, predicted), np.zeros((len(units.classes),) * 2, np.int64)
    np.add.at(counts, (units.truth[rows, 0].astype(int), predicted.values[rows, 0].astype(int)), 1)
    return counts
