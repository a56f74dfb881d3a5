"""Which graphs, or which nodes of one graph, are trained on, validate, and are tested."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from gnnviz.errors import InputError, counted, listed, quoted
from gnnviz.graphs import molecules
from gnnviz.graphs.graph import Collection, Columns, Graph, Ints, Value
from gnnviz.jobs.progress import report
from gnnviz.training.task import Task

RANDOM, SCAFFOLD = "random", "scaffold"
PARTS = ("train", "validation", "test", "larger")
_WORDS = {"train": 0, "validation": 1, "valid": 1, "val": 1, "test": 2}
_searched: WeakKeyDictionary[Graph, Columns] = WeakKeyDictionary()  # a page asks at every rerun


@dataclass(frozen=True, eq=False)
class Split:
    train: Ints
    validation: Ints
    test: Ints
    larger: Ints


def columns_of(collection: Collection) -> Columns:
    """The file's columns that could give the split: of its graphs, or of one graph's nodes."""
    if collection.count > 1:
        return collection.splits
    if (graph := collection.pick(0)) not in _searched:
        _searched[graph] = {
            name: column for name, column in graph.node_attributes.items() if _is_split(column)
        }
    return _searched[graph]


def _is_split(column: Sequence[Value]) -> bool:
    return any(isinstance(cell, str) and cell.lower() == "train" for cell in set(column))


def other_columns(collection: Collection) -> list[str]:
    """The node attributes of one graph that are no split, and so could be its target."""
    splits = columns_of(collection)
    return [name for name in collection.pick(0).node_attributes if name not in splits]


def arranged(task: Task, how: str, columns: Columns) -> Task:
    """The task, to be split at random, by scaffold, or as one of these columns says."""
    if how == RANDOM:
        unused = [f"The split is random, and the column {quoted(n)} is not used." for n in columns]
        return replace(task, notes=(*task.notes, *unused[:1]))
    name = next((own for own in (how, *columns) if own in columns and _same(own, how)), None)
    if name is not None:
        return _as_given(task, name, columns[name])
    if how != SCAFFOLD:
        found = f" These do: {listed(list(map(quoted, columns)))}." * bool(columns)
        raise InputError(
            f"A split is random, scaffold, or a column that holds train, validation and test. "
            f"There is no such column {quoted(how)}.{found}"
        )
    if task.on_nodes or not all(graph.molecule for graph in task.graphs):
        raise InputError("A scaffold split is for a set of molecules, from SMILES, SDF or MOL.")
    codes: dict[str, int] = {}
    groups = np.zeros(len(task.graphs), np.int64)
    for i, graph in enumerate(task.graphs):
        report(i / len(groups), "Finding the scaffolds")
        groups[i] = codes.setdefault(molecules.scaffold(graph.molecule), len(codes))
    note = f"The split keeps each of {counted(len(codes), 'Bemis–Murcko scaffold')} in one part."
    return replace(task, groups=groups, notes=(*task.notes, note))


def _same(a: str, b: str) -> bool:
    return a.strip().lower() == b.strip().lower()


def _as_given(task: Task, name: str, cells: Sequence[Value]) -> Task:
    given = np.array([_WORDS.get(str(cell).strip().lower(), -1) for cell in cells])
    notes = [f"The split is that of the column {quoted(name)}."]
    if others := [cells[i] for i in np.flatnonzero(given < 0).tolist()]:
        words = [f", such as {quoted(cell)}" for cell in others if cell not in ("", None)]
        notes.append(
            f"It puts {counted(len(others), 'row')} in no part{''.join(words[:1])}: "
            "those are not scored."
        )
    if not (given == 1).any():
        notes.append("It has no validation rows, so some of its training rows validate.")
    return replace(task, given=given, notes=(*task.notes, " ".join(notes)))


def split(task: Task, seed: int, folds: int | None = None, fold: int = 0) -> Split:
    """One part in `folds` is the test, and a ninth of the rest is for validation.

    Units are dealt out class by class, so every part has the classes in proportion. Ten
    parts give 80%, 10% and 10%. One graph's nodes are few, so there validation takes a quarter.
    """
    count = len(task.graphs[0]) if task.one_graph else len(task.graphs) - task.larger
    larger = np.arange(count, count + task.larger)
    if not task.held_out:
        return Split(np.arange(count), np.arange(count), np.arange(count), larger)
    known, rng = _with_targets(task, count), np.random.default_rng(seed)
    order = known[rng.permutation(len(known))]
    if task.labels is not None and len(task.labels) == count:
        order = order[np.argsort(task.labels[order], kind="stable")]
    parts, share = folds or task.parts, 4 if task.one_graph else 9
    if task.given is not None:
        if folds:
            raise InputError("A split that the file gives has no folds. Repeat it with seeds.")
        rest, validation, test = (order[task.given[order] == part] for part in range(3))
        validated = (np.arange(len(rest)) % share == 0) & (not len(validation))
        found = rest[~validated], np.append(validation, rest[validated]), test
    elif task.groups is not None:
        found = _by_groups(known, task.groups[known], rng, parts, share, fold if folds else None)
    else:
        tested = np.arange(len(order)) % parts == fold
        rest = order[~tested]
        validated = np.arange(len(rest)) % share == 0
        found = rest[~validated], rest[validated], order[tested]
    unit = "node" if task.one_graph else "graph"
    if task.given is not None and not all(map(len, found)):
        empty = PARTS[[len(part) for part in found].index(0)]
        raise InputError(f"The split has no {unit} with a target in its {empty} part.")
    kinds = len(known) if task.groups is None else len(set(task.groups[known].tolist()))
    if not all(map(len, found)) or kinds < max(3, folds or 0, 4 * (folds == 2)):
        units = counted(kinds, unit if task.groups is None else "scaffold")
        raise InputError(
            f"{task.title} has {units}: too few for "
            f"{f'{folds} folds' if folds else 'three splits'}."
        )
    return Split(np.sort(found[0]), np.sort(found[1]), np.sort(found[2]), larger)


def _with_targets(task: Task, count: int) -> Ints:
    if task.labels is not None:
        return np.flatnonzero(task.labels >= 0) if len(task.labels) == count else np.arange(count)
    table = task.node_targets if task.one_graph else task.graph_targets
    return np.arange(count) if table is None else np.flatnonzero(~np.isnan(table[:count, 0]))


def _by_groups(
    units: Ints, groups: Ints, rng: np.random.Generator, parts: int, share: int, fold: int | None
) -> tuple[Ints, Ints, Ints]:
    """Groups are taken whole, in a random order. Folds are filled evenly, the largest first."""
    sizes = np.bincount(groups)
    order = rng.permutation(np.flatnonzero(sizes))

    def filled(free: Ints, wanted: float) -> list[int]:
        """A group that would fill over half of the part is left to training."""
        taken, total = list[int](), 0
        for group in free.tolist():
            if 2 * sizes[group] <= wanted and total + sizes[group] <= wanted:
                taken.append(group)
                total += sizes[group]
        return taken or free[np.argsort(sizes[free], kind="stable")[:1]].tolist()

    if fold is None:
        tested = filled(order, len(units) / parts)
    else:
        totals, tested = np.zeros(parts), []
        for group in order[np.argsort(-sizes[order], kind="stable")].tolist():
            totals[emptiest := totals.argmin()] += sizes[group]
            tested += [group] * int(emptiest == fold)
    rest = order[~np.isin(order, tested)]
    validating = filled(rest, sizes[rest].sum() / share)
    test, validation = np.isin(groups, tested), np.isin(groups, validating)
    return units[~test & ~validation], units[validation], units[test]
