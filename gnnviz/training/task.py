"""What a model is trained on, and how it is split."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted, quoted
from gnnviz.graphs.features import show
from gnnviz.graphs.graph import Collection, Floats, Graph, Ints

_MOST_CLASSES = 100


@dataclass(frozen=True, eq=False)
class Task:
    """Graphs with classes or with numeric targets.

    The units that are split and classified are the graphs, or with `on_nodes` the nodes.
    """

    title: str
    graphs: Sequence[Graph]
    classes: tuple[str, ...] = ()
    labels: Ints | None = None  # one a unit
    on_nodes: bool = False
    targets: tuple[str, ...] = ()  # the node targets, then the graph targets
    node_targets: Floats | None = None  # (nodes, targets); NaN where a node has none
    graph_targets: Floats | None = None
    scaled: bool = True  # divide each target by its largest size in training
    larger: int = 0  # so many graphs at the end are a second test, and never trained on
    parts: int = 10  # without folds, one part in so many is the test
    held_out: bool = True  # if not, every split is the whole


@dataclass(frozen=True, eq=False)
class Split:
    train: Ints
    validation: Ints
    test: Ints
    larger: Ints


def check_targets(collection: Collection) -> None:
    if all(target is None for target in collection.targets or ()):
        raise InputError(
            f"{collection.title} has no graph labels to learn. Use a TU data set, or a table with "
            "a SMILES or graph6 column and a target column."
        )


def from_collection(collection: Collection) -> Task:
    """Text and a few whole numbers are classes. Graphs without a target are left out."""
    check_targets(collection)
    title, name = collection.title, collection.target
    known = {i: t for i, t in enumerate(collection.targets or ()) if t is not None}
    targets, distinct = list(known.values()), set(known.values())
    wordy = any(isinstance(t, str) for t in distinct)
    if wordy:
        limits.check(len(distinct), _MOST_CLASSES, "classes", f"The target {quoted(name)}")
    graphs = [collection.make(index) for index in known]
    few = len(distinct) <= min(max(len(targets) // 4, 10), _MOST_CLASSES)
    if wordy or (few and all(isinstance(t, int) for t in distinct)):
        values = sorted(distinct, key=lambda t: (isinstance(t, str), t))
        if len(values) < 2:
            raise InputError(f"Every graph of {title} has the same class.")
        code = {entry: i for i, entry in enumerate(values)}
        return Task(title, graphs, tuple(map(show, values)), np.array([code[t] for t in targets]))
    numbers = np.array(targets, float).reshape(len(graphs), -1)
    if not np.isfinite(numbers).all():
        raise InputError(f"A target of {title} is too large a number.")
    names = (name,) if name else tuple(f"target {i + 1}" for i in range(numbers.shape[1]))
    return Task(title, graphs, targets=names, graph_targets=numbers)


def split(task: Task, seed: int, folds: int | None = None, fold: int = 0) -> Split:
    """One part in `folds` is the test, and a ninth of the rest is for validation.

    Units are dealt out class by class, so every part has the classes in proportion. Ten
    parts give 80%, 10% and 10%. One graph's nodes are few, so there validation takes a quarter.
    """
    count = len(task.graphs) - task.larger if task.labels is None else len(task.labels)
    larger = np.arange(count, count + task.larger)
    if not task.held_out:
        return Split(np.arange(count), np.arange(count), np.arange(count), larger)
    parts = folds or task.parts
    if count < max(3, folds or 0, 4 * (folds == 2)):
        units = counted(count, "node" if task.on_nodes else "graph")
        raise InputError(
            f"{task.title} has {units}: too few for "
            f"{f'{folds} folds' if folds else 'three splits'}."
        )
    order = np.random.default_rng(seed).permutation(count)
    if task.labels is not None:
        order = order[np.argsort(task.labels[order], kind="stable")]
    tested = np.arange(count) % parts == fold
    rest = order[~tested]
    validated = np.arange(len(rest)) % (4 if task.on_nodes else 9) == 0
    return Split(
        np.sort(rest[~validated]), np.sort(rest[validated]), np.sort(order[tested]), larger
    )
