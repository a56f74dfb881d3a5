"""From a plan to its graphs, targets and features. Nothing here needs torch."""

from dataclasses import replace

import numpy as np

from gnnviz.errors import InputError, counted, quoted
from gnnviz.graphs.batch import Batch, join
from gnnviz.graphs.features import UNIFORM, attribute_of, columns_in
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.studies.training import catalogue, given_splits, splits
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.task import Task, default_features, from_collection

# A logarithm is advised where targets span this ratio, and their middle 90% a tenth of it.
_WIDE = 1000


def prepare(plan: Plan) -> tuple[Task, Batch]:
    given = catalogue.built_in(plan.task) if isinstance(plan.task, str) else plan.task
    features = plan.features
    if isinstance(given, Task):
        task = splits.arranged(given, plan.settings.split, {})
    else:
        columns = given_splits.columns_of(given)
        task = splits.arranged(from_collection(given, plan.kind), plan.settings.split, columns)
        if task.on_nodes:
            task, features = _node_features(task, features)
    if task.targets or plan.settings.log_target:
        task = _on_a_log_scale(task) if plan.settings.log_target else _with_advice_on_scale(task)
    return task, join(task.graphs, features, plan.edge_labels)


def _known_targets(task: Task) -> list[tuple[str, Floats]]:
    """Each target's name, and its values where it has one."""
    tables = (table for table in (task.node_targets, task.graph_targets) if table is not None)
    columns = [column[~np.isnan(column)] for table in tables for column in table.T]
    return list(zip(task.targets, columns, strict=True))


def _on_a_log_scale(task: Task) -> Task:
    if task.classes:
        raise InputError(
            "The targets are classes, which have no logarithm. If they are amounts, set the task "
            "to numbers."
        )
    for name, values in _known_targets(task):
        if count := int((values <= 0).sum()):
            raise InputError(
                f"The target {quoted(name)} has no logarithm: it is 0 or less in "
                f"{counted(count, 'row')}."
            )
    note = (
        "Models learn the base-10 logarithm of the target, and errors are of that: an error of 1 "
        "is a factor of 10. Predictions are in the target's units."
    )
    return replace(task, log_target=True, notes=(*task.notes, note))


def _with_advice_on_scale(task: Task) -> Task:
    for name, values in _known_targets(task):
        if not len(values) or values.min() <= 0 or task.scaling != "standard":
            continue
        least, low, high, most = np.percentile(values, (0, 5, 95, 100))
        if most >= _WIDE * least and high >= _WIDE / 10 * low:
            note = (
                f"The target {quoted(name)} runs from {least:.3g} to {most:.3g}, over "
                f"{np.log10(most) - np.log10(least):.0f} powers of ten, so its largest values "
                "decide the error. Consider learning its logarithm (--log-target)."
            )
            return replace(task, notes=(*task.notes, note))
    return task


def _node_features(task: Task, asked: str | None) -> tuple[Task, str]:
    """A node task and its choice of features, which may hold neither the target nor the split."""
    graph, aside = task.graphs[0], set(task.aside)
    graph = replace(graph, features=None if graph.features in aside else graph.features)
    chosen = asked or default_features(graph, aside) or UNIFORM
    names = columns_in(chosen, graph.node_attributes) or [attribute_of(chosen) or ""]
    if task.column in names:
        raise InputError(
            f"The features {quoted(chosen)} hold the target {quoted(task.column)}, which would "
            "give the answer away."
        )
    note = f"The features are {quoted(chosen, 80)}"
    note += f", in {counted(len(names), 'column')}." if names[1:] else "."
    return replace(task, graphs=[graph], notes=task.notes if asked else (*task.notes, note)), chosen


def graph_of(plan: Plan, index: int) -> Graph:
    """One graph of the plan's task, without making the others."""
    given = catalogue.built_in(plan.task) if isinstance(plan.task, str) else plan.task
    return given.graphs[index] if isinstance(given, Task) else given.pick(index)
