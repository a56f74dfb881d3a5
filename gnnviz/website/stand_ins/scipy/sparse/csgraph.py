"""Breadth-first search, on graphs whose arcs all have length 1."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np

from . import csr_array


def _successors(graph: csr_array, both_ways: bool = False) -> list[list[int]]:
    successors: list[list[int]] = [[] for _ in range(graph.shape[0])]
    for u, v in zip(graph.rows.tolist(), graph.columns.tolist(), strict=True):
        successors[u].append(v)
        if both_ways:
            successors[v].append(u)
    return successors


def _steps(successors: list[list[int]], starts: Iterable[int]) -> dict[int, int]:
    """To each node that can be reached, from the nearest start."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for u in queue:
        for v in successors[u]:
            if v not in steps:
                steps[v] = steps[u] + 1
                queue.append(v)
    return steps


def _distances(successors: list[list[int]], starts: Iterable[int]) -> Any:
    steps, distances = _steps(successors, starts), np.full(len(successors), np.inf)
    distances[list(steps)] = list(steps.values())
    return distances


def dijkstra(
    graph: csr_array, indices: Any, unweighted: Literal[True], min_only: Literal[True]
) -> Any:
    return _distances(_successors(graph), indices.tolist())


def shortest_path(graph: csr_array, unweighted: Literal[True]) -> Any:
    successors = _successors(graph)
    return np.array([_distances(successors, [start]) for start in range(len(successors))])


def connected_components(graph: csr_array) -> tuple[int, Any]:
    """The weak ones, numbered in the order of their first nodes."""
    neighbours, count = _successors(graph, both_ways=True), 0
    labels = np.full(len(neighbours), -1, np.int32)
    for start in range(len(neighbours)):
        if labels[start] < 0:
            labels[list(_steps(neighbours, [start]))] = count
            count += 1
    return count, labels
