"""What a model says of each graph or node, beside what the file says."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gnnviz.errors import counted, listed, quoted
from gnnviz.graphs.graph import Flags, Floats, InputRows, Ints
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
        log_target: Whether errors are those of the logarithms. `truth` is as given even then.
    """

    classes: tuple[str, ...]
    targets: tuple[str, ...]
    graphs: Ints
    nodes: Ints | None
    names: tuple[str, ...]
    lines: Ints
    truth: Floats
    rows: InputRows | None = None
    log_target: bool = False

    @classmethod
    def of(cls, task: Task) -> "Units":
        """The task's graphs if they have targets, or else its nodes.

        Where there are several graphs, nodes without a target are left out.
        """
        sizes, graphs = list(map(len, task.graphs)), np.arange(len(task.graphs))
        truth = task.node_targets if task.graph_targets is None else task.graph_targets
        if task.labels is not None:
            truth = np.where(task.labels < 0, np.nan, task.labels)[:, None]
        assert truth is not None
        lines = np.array(task.lines or [0] * len(truth), np.int64)
        targets = task.targets[-truth.shape[1] :]
        given = task.rows, task.log_target
        if task.of_graphs:
            titles = tuple(g.title or f"Graph {i}" for i, g in enumerate(task.graphs))
            return cls(task.classes, targets, graphs, None, titles, lines, truth, *given)
        kept = np.flatnonzero(has_target(truth) | (len(sizes) == 1))
        graphs = np.repeat(graphs, sizes)[kept]
        nodes = kept - (np.cumsum(sizes) - sizes)[graphs]
        prefixes = [f"{graph.title or f'Graph {g}'}: " for g, graph in enumerate(task.graphs)]
        names = tuple(
            (prefixes[g] if sizes[1:] else "") + task.graphs[g].names[v]
            for g, v in zip(graphs.tolist(), nodes.tolist(), strict=True)
        )
        return cls(task.classes, targets, graphs, nodes, names, lines[kept], truth[kept], *given)

    def found_at(self, index: int) -> str:
        """A unit's name, with its line in the file if it has one."""
        name, line = self.names[index], self.lines[index]
        return f"{name}, line {line}" if line else name

    def as_scored(self, values: Floats) -> Floats:
        """Targets or predictions on the scale that errors are measured on."""
        return np.log10(values.clip(1e-300)) if self.log_target else values

    def spell(self, value: float) -> str | float | None:
        """A class's name, or the number."""
        return None if np.isnan(value) else self.classes[int(value)] if self.classes else value


@dataclass(frozen=True, eq=False)
class Predicted:
    """A model's predictions, with a row for each graph or node.

    Attributes:
        values: Like the units' `truth`, and in the targets' own units.
        confidence: For classes, the probability that it gives its answer.
        parts: Each one's place in PARTS, or -1.
        similarity: For graphs, the normalised WL kernel with the nearest training graph.
        far: Whether that is far below what is usual among the training graphs.
    """

    values: Floats
    confidence: Floats
    parts: Ints
    similarity: Floats | None = None
    far: Flags | None = None

    def with_tests_of(self, other: "Predicted") -> "Predicted":
        """These predictions, with another fold's in place of them for the units that it tested."""
        tested = other.parts == TEST

        def merged(ours: Any, theirs: Any) -> Any:
            return None if ours is None else np.where(tested, theirs, ours)

        return replace(
            self,
            similarity=merged(self.similarity, other.similarity),
            far=merged(self.far, other.far),
            values=np.where(tested[:, None], other.values, self.values),
            confidence=np.where(tested, other.confidence, self.confidence),
            parts=np.where(tested, TEST, self.parts),
        )


def from_outputs(outputs: Floats, classes: bool, parts: Ints | None = None) -> Predicted:
    """Predictions from a classifier's logits, or a regressor's numbers."""
    parts = np.full(len(outputs), -1) if parts is None else parts
    if not classes:
        return Predicted(outputs, np.full(len(outputs), np.nan), parts)
    chances = 1 / np.exp(outputs - outputs.max(axis=1, keepdims=True)).sum(axis=1)
    return Predicted(outputs.argmax(axis=1)[:, None].astype(float), chances, parts)


def scored(units: Units, predicted: Predicted) -> Ints:
    """The units that are scored: the test's, or without a split all that have a target."""
    tested = (predicted.parts == TEST) | (predicted.parts < 0).all()
    return np.flatnonzero(tested & ~np.isnan(units.truth[:, -1]))


def worst(units: Units, predicted: Predicted) -> Ints:
    """The scored units by the size of their error, or the misclassified with the surest first."""
    rows = scored(units, predicted)
    misses = np.abs(units.as_scored(predicted.values) - units.as_scored(units.truth))[rows, -1]
    if units.classes:
        rows = rows[misses > 0]
        misses = predicted.confidence[rows]
    return rows[np.argsort(-misses, kind="stable")]


def about_far(units: Units, predicted: Predicted) -> list[str]:
    """A note that names the graphs far outside the training set, if there are any."""
    if predicted.far is None or predicted.similarity is None or not predicted.far.any():
        return []
    rows = np.flatnonzero(predicted.far)
    rows = rows[np.argsort(predicted.similarity[rows], kind="stable")]
    named = [f"{quoted(units.found_at(r), 60)} ({predicted.similarity[r]:.2f})" for r in rows[:3]]
    if len(rows) > len(named):
        named.append(f"{len(rows) - len(named):,} more")
    return [
        f"Far outside the training set, by similarity to the nearest training graph: "
        f"{listed(named)}. Do not trust {'those' if len(rows) > 1 else 'that'} "
        f"{counted(len(rows), 'prediction').removeprefix('1 ')}."
    ]


def confusion(units: Units, predicted: Predicted) -> Ints:
    """The confusion matrix of the scored units, with a row for each true class."""
    rows, counts = scored(units, predicted), np.zeros((len(units.classes),) * 2, np.int64)
    np.add.at(counts, (units.truth[rows, 0].astype(int), predicted.values[rows, 0].astype(int)), 1)
    return counts
