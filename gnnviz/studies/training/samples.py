"""A few of a task's graphs with their right answers, to show what is being learnt."""

from dataclasses import replace

import numpy as np

from gnnviz.graphs.batch import join
from gnnviz.graphs.features import NO_EDGE_LABELS, UNIFORM
from gnnviz.graphs.graph import Graph
from gnnviz.graphs.positions import placed
from gnnviz.models.refinement.colours import distances
from gnnviz.studies.training.records import Sample
from gnnviz.studies.training.task import Task

_MOST, _SMALL, _LAID_OUT = 4, 30, 120


def of(task: Task, name: str | None = None) -> tuple[Sample, ...]:
    """`name` is that of a built-in task."""
    if name == "lookup":
        return tuple(_dictionary(task, i) for i in range(2))
    if task.one_graph:
        return (_of_one_graph(task),)
    if task.graph_targets is not None:
        known = [i for i in _small_first(task) if not np.isnan(task.graph_targets[i, -1])]
        return tuple(_with_graph_target(task, i) for i in known[:_MOST])
    if task.labels is None:
        return tuple(_with_node_target(task, i) for i in _small_first(task)[:_MOST])
    order = np.array(_small_first(task))
    by_class = [order[task.labels[order] == label] for label in range(len(task.classes))[:_MOST]]
    chosen = [int(graphs[turn]) for turn in range(2) for graphs in by_class if turn < len(graphs)]
    return tuple(_with_class(task, i) for i in chosen[: _MOST // len(by_class) * len(by_class)])


def _small_first(task: Task) -> list[int]:
    return sorted(range(len(task.graphs)), key=lambda i: max(len(task.graphs[i]), _SMALL))


def _laid_out(graph: Graph) -> Graph:
    """The graph with only what is drawn of it. A large one gets no positions."""
    positions = placed(graph).positions if 0 < len(graph) <= _LAID_OUT else None
    if graph.molecule:
        return replace(graph, positions=positions)
    return Graph(graph.names, graph.edges, positions=positions, title=graph.title)


def _of_one_graph(task: Task) -> Sample:
    """An excerpt of a large graph: the nodes nearest to one of middling degree."""
    graph, caption = task.graphs[0], "Each node's colour is its class"
    nodes = np.arange(len(graph))
    if len(graph) > _LAID_OUT:
        batch = join([graph], UNIFORM, NO_EDGE_LABELS)
        centre = np.argsort(batch.degree, kind="stable")[int(0.9 * len(graph))]
        away = distances(batch.arcs, nodes == centre)
        nodes = np.sort(np.argsort(away, kind="stable")[: 2 * _SMALL])
        edges = np.searchsorted(nodes, graph.edges[np.isin(graph.edges, nodes).all(axis=1)])
        graph = Graph(tuple(graph.names[v] for v in nodes), edges, title=graph.title)
        caption = f"{len(nodes)} of its nodes, coloured by class"
    if task.labels is None:
        return Sample(_laid_out(graph), f"Nodes have a {task.targets[-1]}", np.full(len(nodes), -1))
    return Sample(_laid_out(graph), caption, task.labels[nodes])


def _with_class(task: Task, index: int) -> Sample:
    assert task.labels is not None
    graph, label = task.graphs[index], task.labels[index]
    return Sample(_laid_out(graph), f"class: {task.classes[label]}", np.full(len(graph), label))


def _with_graph_target(task: Task, index: int) -> Sample:
    assert task.graph_targets is not None
    graph, value = task.graphs[index], task.graph_targets[index, -1]
    return Sample(_laid_out(graph), task.targets[-1], np.full(len(graph), -1), value=float(value))


def _with_node_target(task: Task, index: int) -> Sample:
    """A star, whose centre is asked about the numbers on its leaves."""
    assert task.node_targets is not None
    graph = task.graphs[index]
    value = task.node_targets[sum(map(len, task.graphs[:index])), 0]
    leaves = np.array(graph.node_attributes["x"][1:], float).ravel()
    texts = ("?", *(f"{x:.2f}".removeprefix("0") for x in leaves))
    classes = np.array([0, *[-1] * len(leaves)])
    return Sample(_laid_out(graph), task.targets[0], classes, texts, float(value))


def _dictionary(task: Task, index: int) -> Sample:
    """A query's right answer is the value of the entry below it, which has its key."""
    assert task.labels is not None
    graph = task.graphs[index]
    values = task.labels[index * len(graph) :][: len(task.classes)]
    keys = tuple(name.split()[-1] for name in graph.names)
    caption = "Queries (top) must copy their key's colour"
    return Sample(_laid_out(graph), caption, np.array([*[-1] * len(values), *values]), keys)
