"""Which graphs, or which nodes of one graph, are trained on, validate, and are tested."""

from dataclasses import dataclass, replace

import numpy as np

from gnnviz.errors import InputError, counted, listed, quoted
from gnnviz.graphs import molecules
from gnnviz.graphs.graph import Columns, Ints
from gnnviz.jobs.progress import report
from gnnviz.studies.training import given_splits
from gnnviz.studies.training.task import Task, has_target

RANDOM, SCAFFOLD = "random", "scaffold"
PARTS = ("train", "validation", "test", "larger")


@dataclass(frozen=True, eq=False)
class Split:
    train: Ints
    validation: Ints
    test: Ints
    larger: Ints


def arranged(task: Task, how: str, columns: Columns) -> Task:
    """The task, to be split at random, by scaffold, or as one of these columns says."""
    task, names = replace(task, split_columns=tuple(columns)), given_splits.names_in(columns)
    name = next((name for name in (how, *names) if name in names and _same(name, how)), None)
    if name is not None and how != RANDOM:
        given, note = given_splits.parts_of(name, columns)
        return replace(task, given=given, notes=(*task.notes, note))
    if how not in (RANDOM, SCAFFOLD):
        found = f" These do: {listed(list(map(quoted, names)))}." if names else ""
        raise InputError(
            f"A split is random, scaffold, or a column that holds train, validation and test. "
            f"There is no such column {quoted(how)}.{found}"
        )
    if names:
        note = f"The split is {how}, and the given split {quoted(names[0])} is not used."
        task = replace(task, notes=(*task.notes, note))
    if how == RANDOM:
        return task
    if task.on_nodes or not all(graph.molecule for graph in task.graphs):
        raise InputError("A scaffold split is for a set of molecules, from SMILES, SDF or MOL.")
    codes: dict[str, int] = {}
    groups = np.zeros(len(task.graphs), np.int64)
    for i, graph in enumerate(task.graphs):
        report(i / len(groups), "Finding the scaffolds")
        groups[i] = codes.setdefault(molecules.scaffold(graph.molecule), len(codes))
    note = f"The split keeps each of {counted(len(codes), 'Bemis–Murcko scaffold')} in one part."
    return replace(task, groups=groups, notes=(*task.notes, note))


def _same(name: str, asked: str) -> bool:
    """The Open Graph Benchmark's "split/scaffold" also answers to "scaffold"."""
    return asked.strip().lower() in (name.strip().lower(), name.removeprefix("split/"))


def split(task: Task, seed: int, folds: int | None = None, run: int = 0) -> Split:
    """A split: one part in `folds` is the test, and a ninth of the rest is for validation.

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
        given = task.given[run % len(task.given)]
        rest, validation, test = (order[given[order] == part] for part in range(3))
        validated = (np.arange(len(rest)) % share == 0) & (not len(validation))
        found = rest[~validated], np.append(validation, rest[validated]), test
    elif task.groups is not None:
        found = _by_groups(known, task.groups[known], rng, parts, share, run if folds else None)
    else:
        tested = np.arange(len(order)) % parts == (run if folds else 0)
        rest = order[~tested]
        validated = np.arange(len(rest)) % share == 0
        found = rest[~validated], rest[validated], order[tested]
    unit = "node" if task.one_graph else "graph"
    if task.given is not None and not all(map(len, found)):
        empty = PARTS[[len(part) for part in found].index(0)]
        raise InputError(f"The split has no {unit} with a target in its {empty} part.")
    kinds = len(known) if task.groups is None else len(set(task.groups[known].tolist()))
    if not all(map(len, found)) or kinds < max(3, folds or 0, 4 if folds == 2 else 0):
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
    return np.arange(count) if table is None else np.flatnonzero(has_target(table[:count]))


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
            if emptiest == fold:
                tested.append(group)
    rest = order[~np.isin(order, tested)]
    validated = filled(rest, sizes[rest].sum() / share)
    test, validation = np.isin(groups, tested), np.isin(groups, validated)
    return units[~test & ~validation], units[validation], units[test]
