"""The PNA paper's benchmark of six graph properties, at a small scale.

A node's features are a flag on one source and a random value x. The paper's generator calls
connected bipartite graphs disconnected; here that label is the true one.

There are two generators. Ours toggles about 10% of the edges. The authors' compares the same
chances with the mean of two uniform numbers, which toggles about 2%. Its grids and caves are also
exact, where ours may have a ragged end, and its trees are NetworkX's power-law trees.
"""

import math
import random
from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import shortest_path

from gnnviz.graphs.build import build
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.studies.training.task import Task

TARGETS = ("distance", "eccentricity", "Laplacian", "connected", "diameter", "spectral radius")
_GRAPHS, _LARGER = 768, 64
_TOGGLED = 0.1
Pairs = list[tuple[int, int]]


def _legs(n: int, rng: random.Random, levels: int) -> Pairs:
    """A path with legs: a caterpillar, or with two levels a lobster."""
    ends = [0, *sorted(rng.sample(range(2, n), levels)), n]
    pairs = [(i, i + 1) for i in range(ends[1] - 1)]
    for low, middle, high in zip(ends, ends[1:], ends[2:], strict=False):
        pairs += [(v, rng.randrange(low, middle)) for v in range(middle, high)]
    return pairs


def _grid(n: int, columns: int) -> Pairs:
    across = [(v, v + 1) for v in range(n - 1) if (v + 1) % columns]
    return across + [(v, v + columns) for v in range(n - columns)]


def _caves(n: int, size: int) -> Pairs:
    return [(u, v) for v in range(n) for u in range(v - v % size, v)]


_FAMILIES: list[tuple[int, Callable[[int, random.Random], Pairs]]] = [
    (20, lambda n, rng: list(nx.gnp_random_graph(n, rng.uniform(0.05, 1), rng).edges)),
    (20, lambda n, rng: list(nx.barabasi_albert_graph(n, rng.randint(1, n - 1), rng).edges)),
    (15, lambda n, rng: list(nx.barabasi_albert_graph(n, 1, rng).edges)),  # a power-law tree
    (10, lambda n, rng: _legs(n, rng, 1)),
    (10, lambda n, rng: _legs(n, rng, 2)),
    (5, lambda n, _: _grid(n, round(n**0.5))),
    (5, lambda n, _: _caves(n, round(n**0.5))),
    (5, lambda n, _: _grid(n, 2)),  # a ladder
    (5, lambda n, _: _grid(n, n)),  # a path
    (5, lambda n, _: [(0, v) for v in range(1, n)]),
]


def _side(n: int) -> int:
    """The largest divisor that is at most the square root."""
    return max(k for k in range(1, math.isqrt(n) + 1) if n % k == 0)


_AS_PUBLISHED: dict[int, Callable[[int, random.Random], Pairs]] = {  # by their place above
    2: lambda n, rng: list(nx.random_powerlaw_tree(n, seed=rng, tries=100_000).edges),
    5: lambda n, _: _grid(n, _side(n)),
    6: lambda n, _: _caves(n, n // _side(n)),
}


def toggled(pairs: Pairs, n: int, rng: random.Random, as_published: bool) -> Floats:
    """A few edges go, and about as many come; in a dense graph, a few of the gaps."""
    matrix = np.zeros((n, n))
    for u, v in pairs:
        matrix[u, v] = matrix[v, u] = 1
    edges, gaps = len(pairs), n * (n - 1) // 2 - len(pairs)
    for u, v in combinations(range(n), 2):
        draw = (rng.random() + rng.random()) / 2 if as_published else rng.random()
        if draw * (edges if matrix[u, v] else gaps) < _TOGGLED * min(edges, gaps):
            matrix[u, v] = matrix[v, u] = 1 - matrix[u, v]
    return matrix


def _adjacency(n: int, rng: random.Random, as_published: bool) -> Floats:
    """A graph of a random family, with a few edges toggled and no isolated node."""
    weights, families = zip(*_FAMILIES, strict=True)
    place = rng.choices(range(len(families)), weights)[0]
    make = _AS_PUBLISHED.get(place, families[place]) if as_published else families[place]
    while True:
        matrix = toggled(make(n, rng), n, rng, as_published)
        if matrix.any(axis=1).all():
            return matrix


def _example(n: int, rng: random.Random, as_published: bool) -> tuple[Graph, Floats, list[float]]:
    matrix, source = _adjacency(n, rng, as_published), rng.randrange(n)
    x = np.array([rng.random() for _ in range(n)])
    distances = shortest_path(matrix, unweighted=True)
    finite = np.where(np.isfinite(distances), distances, 0)
    of_nodes = np.column_stack(
        [finite[source], finite.max(axis=1), matrix.sum(axis=1) * x - matrix @ x]
    )
    of_graph = [np.isfinite(distances).all(), finite.max(), np.linalg.eigvalsh(matrix)[-1]]
    features = {"x": tuple((float(v == source), value) for v, value in enumerate(x.tolist()))}
    graph = build(range(n), np.argwhere(np.triu(matrix)), title="Benchmark graph")
    return (
        replace(graph, node_attributes=features, features="x"),
        of_nodes,
        list(map(float, of_graph)),
    )


def make(as_published: bool = False) -> Task:
    rng = random.Random(0)
    sizes = [rng.randint(15, 24) for _ in range(_GRAPHS)] + [
        rng.randint(30, 40) for _ in range(_LARGER)
    ]
    graphs, of_nodes, of_graphs = zip(*(_example(n, rng, as_published) for n in sizes), strict=True)
    whose, share = ("the PNA authors'", 2) if as_published else ("gnnviz's", 10)
    return Task(
        f"Six graph properties, from {whose} generator",
        graphs,
        targets=TARGETS,
        node_targets=np.concatenate(of_nodes),
        graph_targets=np.array(of_graphs),
        scaling="largest",
        larger=_LARGER,
        notes=(f"The graphs are from {whose} generator, which toggles about {share}% of edges.",),
        parts=4,  # 512 graphs to train on, 64 to validate and 192 to test
    )
