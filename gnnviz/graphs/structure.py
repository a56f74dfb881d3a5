"""Structural features of many graphs at once: exact keys, which decide equality, and numbers.

Walks and distances follow the arcs that carry messages. Triangles, cycles and cliques are those of
the underlying simple undirected graph.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.sparse.csgraph import dijkstra

from gnnviz.graphs import counts, walks
from gnnviz.graphs.direction import routes_of, underlying
from gnnviz.graphs.graph import Graph, Ints

Key = tuple[Any, ...]
_COUNTS = {"triangles": counts.triangles, "cycles": counts.cycles, "4-cliques": counts.cliques}
_CHUNK = 1_000_000  # nodes times arcs: small graphs are counted together, up to this
_CACHED = 2  # graphs; so an edit to one of a pair leaves the other's work done
UNREACHED = -1


def keys(name: str, graphs: Sequence[Graph]) -> list[Key]:
    """A key for each node of all the graphs. Keys are equal exactly when the features are."""
    few = len(graphs) <= _CACHED
    chunks = ([graph] for graph in graphs) if few or name == "walks" else _chunks(graphs)
    measure = _measure if few else _measure.__wrapped__
    return [key for chunk in chunks for key in measure(name, *_packed(name, chunk))]


def distances(graphs: Sequence[Graph], marks: Ints) -> list[Key]:
    """From each node to the nearest of the marked nodes, which are numbered through the graphs."""
    n, arcs = _union(graphs, routes_of)
    if not len(marks):
        return [(UNREACHED,)] * n
    steps = dijkstra(counts.matrix_of(n, arcs), indices=marks, unweighted=True, min_only=True)
    return [(d,) for d in np.where(np.isinf(steps), UNREACHED, steps).astype(np.int64).tolist()]


def numbers(name: str, key: Key) -> tuple[float, ...]:
    """A key as floats. Each is the nearest to the exact value, so equal keys stay equal."""
    return tuple(a / b for a, b in key) if name == "walks" else tuple(map(float, key))


@lru_cache(maxsize=32)
def _measure(name: str, n: int, packed: bytes) -> Sequence[Key]:
    edges = np.frombuffer(packed, np.int64).reshape(-1, 2)
    if name == "walks":
        return walks.returns(n, edges)
    return list(map(tuple, _COUNTS[name](n, edges).tolist())) if n else []


def _chunks(graphs: Sequence[Graph]) -> Iterator[list[Graph]]:
    chunk: list[Graph] = []
    total = 0
    for graph in graphs:
        work = 2 * len(graph) * len(graph.edges)
        if chunk and total + work > _CHUNK:
            yield chunk
            chunk, total = [], 0
        chunk.append(graph)
        total += work
    yield chunk


def _union(graphs: Sequence[Graph], pairs_of: Callable[[Graph], Ints]) -> tuple[int, Ints]:
    offsets = np.cumsum([0, *map(len, graphs)], dtype=np.int64)
    pairs = [pairs_of(graph) + start for graph, start in zip(graphs, offsets, strict=False)]
    return int(offsets[-1]), np.concatenate(pairs)


def _packed(name: str, graphs: Sequence[Graph]) -> tuple[int, bytes]:
    n, pairs = _union(graphs, routes_of if name == "walks" else lambda g: underlying(g).edges)
    return n, pairs.tobytes()
