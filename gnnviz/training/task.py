"""What a model is trained on."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted, quoted
from gnnviz.graphs.direction import in_use, underlying
from gnnviz.graphs.features import show, together
from gnnviz.graphs.graph import Collection, Floats, Graph, Ints, Value

Kind = Literal["classes", "numbers"]
_MEASURED = re.compile(r"[-+−]?\d+[.,]\d+ +\S")  # 1.5 nM beside 2.0 uM, or 1.0 ± 0.2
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
    labels: Ints | None = None  # one a unit; -1 for one that has none
    on_nodes: bool = False
    targets: tuple[str, ...] = ()  # the node targets, then the graph targets
    node_targets: Floats | None = None  # (nodes, targets); NaN where a node has none
    graph_targets: Floats | None = None  # likewise
    # Fitted on the training split. Errors are in the targets' own units, except that the PNA
    # paper reports them after dividing each target by its "largest" size.
    scaling: Literal["standard", "largest", "none"] = "standard"
    larger: int = 0  # so many graphs at the end are a second test, and never trained on
    parts: int = 10  # without folds, one part in so many is the test
    held_out: bool = True  # if not, every split is the whole
    column: str | None = None  # of the user's table, which gave the classes or targets
    notes: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()  # in the user's file: of each graph, or of one graph's nodes
    # For what is split. Those of one group stay together; the given parts are `splits.PARTS`.
    groups: Ints | None = None
    given: Ints | None = None

    @property
    def one_graph(self) -> bool:
        """Whether it is the nodes of one graph that are split."""
        return self.on_nodes and len(self.graphs) == 1

    @property
    def kind(self) -> Kind:
        return "classes" if self.classes else "numbers"


def targets_of(collection: Collection) -> Sequence[Value]:
    """One a graph, or where a node attribute is the target, one a node."""
    if collection.targets is None and collection.target is not None:
        return collection.pick(0).node_attributes.get(collection.target, ())
    return collection.targets or ()


def check_targets(collection: Collection) -> None:
    if any(target is not None for target in targets_of(collection)):
        return
    if collection.count == 1 and (known := list(collection.pick(0).node_attributes)):
        some = ", ".join(map(quoted, known[:6])) + ", …" * (len(known) > 6)
        raise InputError(f"Choose the target to learn, among the nodes' attributes: {some}.")
    raise InputError(
        f"{collection.title} has no graph labels to learn. Use a TU data set, a table with a "
        "SMILES or graph6 column and a target column, or one graph with a node table."
    )


def kind_of(collection: Collection, asked: Kind | None = None) -> Kind | None:
    """What its targets are: as asked if they can be that, else as they look. None without any."""
    targets = [target for target in targets_of(collection) if target is not None]
    if not targets:
        return None
    distinct, subject = set(targets), f"The target {quoted(collection.target or collection.title)}"
    words = [target for target in targets if isinstance(target, str)]
    if words and asked == "numbers":
        raise InputError(f"{subject} holds text, such as {quoted(words[0])}, and not numbers.")
    if not asked and len(measured := list(filter(_MEASURED.match, words))) > len(targets) / 2:
        raise InputError(
            f"{subject} holds numbers with text after them, such as {quoted(measured[0])} and "
            f"{quoted(measured[-1])}. Write them as plain numbers, all in one unit."
        )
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
    distinct = {target for target in targets_of(collection) if target is not None}
    name = quoted(collection.target, 80) if collection.target else "each graph's label"
    taken = counted(len(distinct), "class", "classes") if kind == "classes" else "numbers"
    return f"The target is {name}, as {taken}."


def could_be_either(collection: Collection) -> bool:
    distinct = {target for target in targets_of(collection) if target is not None}
    return 0 < len(distinct) <= _MOST_CLASSES and not any(isinstance(t, str) for t in distinct)


def from_collection(collection: Collection, asked: Kind | None = None) -> Task:
    """What has no target gets a prediction, but is neither trained on nor scored."""
    check_targets(collection)
    title, name, kind = collection.title, collection.target, kind_of(collection, asked)
    targets, on_nodes = targets_of(collection), collection.targets is None
    graphs = collection.graphs()
    task = Task(
        title,
        graphs,
        on_nodes=on_nodes,
        column=name,
        notes=(*collection.notes, *in_use(graphs[0]).notes * on_nodes),
        lines=collection.node_lines if on_nodes else collection.lines,
    )
    known = [target for target in targets if target is not None]
    if kind == "classes":
        values = sorted(set(known), key=lambda t: (isinstance(t, str), t))
        if len(values) < 2:
            unit = "node" if on_nodes else "graph"
            raise InputError(f"Every {unit} of {title} has the same class.")
        code: dict[Value, int] = {entry: i for i, entry in enumerate(values)}
        labels = np.array([code.get(target, -1) for target in targets])
        return replace(task, classes=tuple(map(show, values)), labels=labels)
    given = np.array(known, float).reshape(len(known), -1)
    if not (np.abs(given) < 1e90).all():  # their squares must fit in a float
        raise InputError(f"A target of {title} is too large a number.")
    numbers = np.full((len(targets), given.shape[1]), np.nan)
    numbers[[target is not None for target in targets]] = given
    several = tuple(f"{name or 'target'} {i + 1}" for i in range(given.shape[1]))
    task = replace(task, targets=(name,) if name and len(several) == 1 else several)
    return replace(task, node_targets=numbers) if on_nodes else replace(task, graph_targets=numbers)


def own_features(graph: Graph, aside: Set[str | None]) -> str | None:
    """For a target on the nodes: the graph's own choice, or else all its columns of numbers."""
    if graph.features and graph.features not in aside:
        return together([graph.features])
    columns = graph.node_attributes
    names = [n for n, own in columns.items() if n not in aside and str not in set(map(type, own))]
    prefix = names[0].rstrip("0123456789") if names else ""
    matched = [name for name in columns if name.startswith(prefix)]
    if names[1:] and re.fullmatch(r"\w+", prefix) and matched == names:
        return f"{prefix}*"
    return together(names) or None


def homophily(task: Task) -> float | None:
    """The share of one graph's edges whose two ends are of the same class, where both have one.

    It is that of the underlying graph, since a loop would always count.
    """
    if not task.one_graph or task.labels is None:
        return None
    ends = task.labels[underlying(task.graphs[0]).edges]
    ends = ends[(ends >= 0).all(axis=1)]
    return float(np.mean(ends[:, 0] == ends[:, 1])) if len(ends) else None
