"""A few of a task's graphs with their right answers, to show what is being learnt."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gnnviz.graphs.graph import Graph
from gnnviz.graphs.positions import placed
from gnnviz.training.records import Sample
from gnnviz.training.task import Task

_MOST, _SMALL, _LAID_OUT = 4, 30, 120


def of(task: Task, name: str | None = None) -> tuple[Sample, ...]:
    """`name` is that of a built-in task."""
    if name == "lookup":
        return tuple(_dictionary(task, i) for i in range(2))
    if task.labels is None:
        kind: Callable[[Task, int], Sample] = _with_node_target
        kind = kind if task.graph_targets is None else _with_graph_target
        return tuple(kind(task, i) for i in _small_first(task)[:_MOST])
    if task.on_nodes:
        classes = task.labels[: len(task.graphs[0])]
        return (Sample(_laid_out(task.graphs[0]), "Each node's colour is its class", classes),)
    order = np.array(_small_first(task))
    by_class = [order[task.labels[order] == label] for label in range(len(task.classes))[:_MOST]]
    chosen = [int(own[turn]) for turn in range(2) for own in by_class if turn < len(own)]
    return tuple(_with_class(task, i) for i in chosen[: _MOST // len(by_class) * len(by_class)])


def _small_first(task: Task) -> list[int]:
    return sorted(range(len(task.graphs)), key=lambda i: max(len(task.graphs[i]), _SMALL))


def _laid_out(graph: Graph) -> Graph:
    """Only what is drawn is kept. A large graph gets no positions, and is shown as its size."""
    positions = placed(graph).positions if 0 < len(graph) <= _LAID_OUT else None
    if graph.molecule:
        return replace(graph, positions=positions)
    return Graph(graph.names, graph.edges, positions=positions, title=graph.title)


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
