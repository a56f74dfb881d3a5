"""What a model is trained on, and how it is split."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted, quoted
from gnnviz.graphs.features import show
from gnnviz.graphs.graph import Collection, Floats, Graph, Ints, Value

Kind = Literal["classes", "numbers"]
_MOST_CLASSES, _FEW_CLASSES = 100, 10


@dataclass(frozen=True, eq=False)
class Task:
    """Graphs with classes or with numeric targets.

    The units that are classified are the graphs, or with `on_nodes` the nodes. Graphs are split
    whole, unless there is just one.
    """

    title: str
    graphs: Sequence[Graph]
    classes: tuple[str, ...] = ()
    labels: Ints | None = None  # one a unit; -1 for a node that has none
    on_nodes: bool = False
    targets: tuple[str, ...] = ()  # the node targets, then the graph targets
    node_targets: Floats | None = None  # (nodes, targets); NaN where a node has none
    graph_targets: Floats | None = None
    # Fitted on the training split. Errors are in the targets' own units, except that the PNA
    # paper reports them after dividing each target by its "largest" size.
    scaling: Literal["standard", "largest", "none"] = "standard"
    larger: int = 0  # so many graphs at the end are a second test, and never trained on
    parts: int = 10  # without folds, one part in so many is the test
    held_out: bool = True  # if not, every split is the whole
    column: str | None = None  # of the user's table, which gave the classes or targets
    notes: tuple[str, ...] = ()

    @property
    def one_graph(self) -> bool:
        """Whether it is the nodes of one graph that are split."""
        return self.on_nodes and len(self.graphs) == 1

    @property
    def kind(self) -> Kind:
        return "classes" if self.classes else "numbers"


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


def kind_of(collection: Collection, asked: Kind | None = None) -> Kind | None:
    """What its targets are: as asked if they can be that, else as they look. None without any."""
    targets = [target for target in collection.targets or () if target is not None]
    if not targets:
        return None
    distinct, subject = set(targets), f"The target {quoted(collection.target or collection.title)}"
    words = [target for target in targets if isinstance(target, str)]
    if words and asked == "numbers":
        raise InputError(f"{subject} holds text, such as {quoted(words[0])}, and not numbers.")
    coded = _are_codes(distinct, len(targets), declared=collection.target is None)
    kind = asked or ("classes" if words or coded else "numbers")
    if kind == "classes" and (words or asked):
        limits.check(len(distinct), _MOST_CLASSES, "classes", subject)
    return kind


def _are_codes(distinct: Set[Value], count: int, declared: bool) -> bool:
    """Whether whole numbers look like the names of classes. A TU data set declares them so."""
    whole = sorted(value for value in distinct if isinstance(value, int))
    if len(whole) < len(distinct) or len(whole) > min(max(count // 4, _FEW_CLASSES), _MOST_CLASSES):
        return False
    counted_off = whole[0] in (-1, 0, 1) and whole[-1] - whole[0] < len(whole) < count
    return declared or counted_off or len(whole) <= max(min(count // 4, _FEW_CLASSES), 2)


def about_target(collection: Collection, kind: Kind) -> str:
    """A sentence that names the target and its kind."""
    distinct = {target for target in collection.targets or () if target is not None}
    name = quoted(collection.target, 80) if collection.target else "each graph's label"
    taken = counted(len(distinct), "class", "classes") if kind == "classes" else "numbers"
    return f"The target is {name}, as {taken}."


def could_be_either(collection: Collection) -> bool:
    distinct = {target for target in collection.targets or () if target is not None}
    return 0 < len(distinct) <= _MOST_CLASSES and not any(isinstance(t, str) for t in distinct)


def from_collection(collection: Collection, asked: Kind | None = None) -> Task:
    """Graphs without a target are left out."""
    check_targets(collection)
    title, name, kind = collection.title, collection.target, kind_of(collection, asked)
    known = {i: t for i, t in enumerate(collection.targets or ()) if t is not None}
    targets = list(known.values())
    task = Task(title, [collection.make(i) for i in known], column=name, notes=collection.notes)
    if kind == "classes":
        values = sorted(set(targets), key=lambda t: (isinstance(t, str), t))
        if len(values) < 2:
            raise InputError(f"Every graph of {title} has the same class.")
        code = {entry: i for i, entry in enumerate(values)}
        labels = np.array([code[t] for t in targets])
        return replace(task, classes=tuple(map(show, values)), labels=labels)
    numbers = np.array(targets, float).reshape(len(targets), -1)
    if not (np.abs(numbers) < 1e90).all():  # their squares must fit in a float
        raise InputError(f"A target of {title} is too large a number.")
    names = (name,) if name else tuple(f"target {i + 1}" for i in range(numbers.shape[1]))
    return replace(task, targets=names, graph_targets=numbers)


def split(task: Task, seed: int, folds: int | None = None, fold: int = 0) -> Split:
    """One part in `folds` is the test, and a ninth of the rest is for validation.

    Units are dealt out class by class, so every part has the classes in proportion. Ten
    parts give 80%, 10% and 10%. One graph's nodes are few, so there validation takes a quarter.
    """
    count = len(task.graphs[0]) if task.one_graph else len(task.graphs) - task.larger
    larger = np.arange(count, count + task.larger)
    if not task.held_out:
        return Split(np.arange(count), np.arange(count), np.arange(count), larger)
    parts = folds or task.parts
    if count < max(3, folds or 0, 4 * (folds == 2)):
        units = counted(count, "node" if task.one_graph else "graph")
        raise InputError(
            f"{task.title} has {units}: too few for "
            f"{f'{folds} folds' if folds else 'three splits'}."
        )
    order = np.random.default_rng(seed).permutation(count)
    if task.labels is not None and len(task.labels) == count:
        order = order[np.argsort(task.labels[order], kind="stable")]
    tested = np.arange(count) % parts == fold
    rest = order[~tested]
    validated = np.arange(len(rest)) % (4 if task.one_graph else 9) == 0
    return Split(
        np.sort(rest[~validated]), np.sort(rest[validated]), np.sort(order[tested]), larger
    )
