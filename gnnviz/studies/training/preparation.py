"""From a plan to its graphs, targets and features. Nothing here needs torch."""

from dataclasses import replace

from gnnviz.errors import InputError, counted, quoted
from gnnviz.graphs.batch import Batch, join
from gnnviz.graphs.features import UNIFORM, attribute_of, columns_in
from gnnviz.graphs.graph import Graph
from gnnviz.studies.training import catalogue, given_splits, splits
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.task import Task, default_features, from_collection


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
    return task, join(task.graphs, features, plan.edge_labels)


def _node_features(task: Task, asked: str | None) -> tuple[Task, str]:
    """Neither the target nor the split may be among them."""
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
    return replace(task, graphs=[graph], notes=(*task.notes, *[note] * (not asked))), chosen


def graph_of(plan: Plan, index: int) -> Graph:
    """One of its graphs, without making the others."""
    given = catalogue.built_in(plan.task) if isinstance(plan.task, str) else plan.task
    return given.graphs[index] if isinstance(given, Task) else given.pick(index)
