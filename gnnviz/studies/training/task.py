"""What a model is trained on."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted, quoted
from gnnviz.graphs import roles
from gnnviz.graphs.direction import underlying
from gnnviz.graphs.features import show, together
from gnnviz.graphs.graph import Collection, Flags, Floats, Graph, InputRows, Ints, Value
from gnnviz.studies.training.provenance import reader_notes
from gnnviz.studies.training.targets import Kind as Kind
from gnnviz.studies.training.targets import given_targets, targets_of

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
    given: Ints | None = None  # shape (runs, units)
    split_columns: tuple[str, ...] = ()
    rows: InputRows | None = None  # of the user's table
    log_target: bool = False  # models learn, and are scored on, the targets' base-10 logarithms

    @property
    def one_graph(self) -> bool:
        """Whether it is the nodes of one graph that are split."""
        return self.on_nodes and len(self.graphs) == 1

    @property
    def kind(self) -> Kind:
        return "classes" if self.classes else "numbers"

    @property
    def of_graphs(self) -> bool:
        """Whether whole graphs are predicted."""
        return not self.on_nodes and bool(self.classes or self.graph_targets is not None)

    def as_learnt(self, targets: Floats) -> Floats:
        """Targets as models learn them: as they are, or their logarithms."""
        return np.log10(targets) if self.log_target else targets

    @property
    def aside(self) -> tuple[str, ...]:
        """The node attributes that hold the target or a split, and so are no features."""
        return (self.column or "", *self.split_columns) if self.on_nodes else ()

    @property
    def yes_or_no(self) -> bool:
        """Whether it is several tasks whose targets are all 0 or 1."""
        table = self.node_targets if self.on_nodes else self.graph_targets
        if table is None or table.shape[1] < 2:
            return False
        return bool(np.isin(table[~np.isnan(table)], (0, 1)).all())


def has_target(table: Floats) -> Flags:
    """For each row of a table of targets, whether any task has a value."""
    return np.asarray(~np.isnan(table).all(axis=1))


def check_targets(collection: Collection) -> None:
    if any(target is not None for target in given_targets(collection)):
        return
    if collection.count == 1 and (known := list(collection.pick(0).node_attributes)):
        some = ", ".join(map(quoted, known[:6])) + (", …" if known[6:] else "")
        raise InputError(f"Choose the target to learn, among the nodes' attributes: {some}.")
    raise InputError(
        f"{collection.title} has no graph labels to learn. Use a TU data set, a table with a "
        "SMILES or graph6 column and a target column, or one graph with a node table."
    )


def kind_of(collection: Collection, asked: Kind | None = None) -> Kind | None:
    """Whether the targets are classes or numbers, or None if there are none. `asked` overrides."""
    targets = [target for target in targets_of(collection, asked).values if target is not None]
    if not targets:
        return None
    distinct, subject = set(targets), f"The target {quoted(collection.target or collection.title)}"
    if asked == "classes" and any(isinstance(target, tuple) for target in distinct):
        raise InputError(f"{subject} holds several numbers a row, which are not one class.")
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
    distinct = {target for target in targets_of(collection, kind).values if target is not None}
    name = quoted(collection.target, 80) if collection.target else "each graph's label"
    taken = counted(len(distinct), "class", "classes") if kind == "classes" else "numbers"
    return f"The target is {name}, as {taken}."


def could_be_either(collection: Collection) -> bool:
    distinct = {target for target in given_targets(collection) if target is not None}
    return 0 < len(distinct) <= _MOST_CLASSES and not any(isinstance(t, str) for t in distinct)


def from_collection(collection: Collection, asked: Kind | None = None) -> Task:
    """The task of a data set. A row without a target is predicted, but not learnt or scored."""
    check_targets(collection)
    title, name, kind = collection.title, collection.target, kind_of(collection, asked)
    (targets, notes), on_nodes = targets_of(collection, asked), collection.targets is None
    graphs = collection.graphs()
    task = Task(
        title,
        graphs,
        on_nodes=on_nodes,
        column=name,
        notes=(*reader_notes(collection, graphs), *notes),
        rows=collection.rows,
        lines=collection.node_lines if on_nodes else collection.lines,
    )
    known = [target for target in targets if target is not None]
    if not known:
        raise InputError(f"No target of {title} is left to learn. {' '.join(notes)}")
    if kind == "classes":
        values = sorted(set(known), key=lambda t: (isinstance(t, str), t))
        if len(values) < 2:
            unit = "node" if on_nodes else "graph"
            raise InputError(f"Every {unit} of {title} has the same class.")
        code: dict[Value, int] = {entry: i for i, entry in enumerate(values)}
        labels = np.array([code.get(target, -1) for target in targets])
        return replace(task, classes=tuple(map(show, values)), labels=labels)
    if len({len(target) if isinstance(target, tuple) else 1 for target in known}) > 1:
        raise InputError("The targets are vectors of different lengths.")
    given = np.array(known, float).reshape(len(known), -1)
    if (np.abs(given) >= 1e90).any():  # their squares must fit in a float
        raise InputError(f"A target of {title} is too large a number.")
    numbers = np.full((len(targets), given.shape[1]), np.nan)
    numbers[[target is not None for target in targets]] = given
    several = tuple(f"{name or 'target'} {i + 1}" for i in range(given.shape[1]))
    several = collection.tasks or several
    if empty := [several[i] for i in np.flatnonzero(np.isnan(given).all(axis=0))]:
        raise InputError(f"The task {quoted(empty[0])} has no target in any row. Leave it out.")
    task = replace(task, targets=(name,) if name and len(several) == 1 else several)
    return replace(task, node_targets=numbers) if on_nodes else replace(task, graph_targets=numbers)


def default_features(graph: Graph, aside: Set[str]) -> str | None:
    """The features for a node task: the graph's choice, or else its numeric columns but the ids."""
    if graph.features and graph.features not in aside:
        return together([graph.features])
    columns = graph.node_attributes
    names = [
        name
        for name, cells in columns.items()
        if name not in aside
        and str not in set(map(type, cells))
        and not roles.is_bookkeeping(name, cells)
    ]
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
