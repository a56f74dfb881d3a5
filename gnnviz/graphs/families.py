"""Whole families of small graphs, one of each up to isomorphism, and strongly regular pairs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations, permutations, product
from typing import Any, TypeVar

import numpy as np

from gnnviz.graphs import named
from gnnviz.graphs.graph import Graph
from gnnviz.graphs.positions import fit

T = TypeVar("T")
SKIPS = (2, 3, 4, 5, 6, 9, 11, 12, 13, 16)


def plain(n: int, pairs: Iterable[Sequence[int]], title: str = "") -> Graph:
    """A simple graph from distinct pairs without loops. It skips the checks of `build`."""
    edges = np.array(sorted(map(sorted, pairs)), np.int64).reshape(-1, 2)
    return Graph(tuple(map(str, range(n))), edges, title=title)


def complement(graph: Graph, title: str = "") -> Graph:
    absent = set(combinations(range(len(graph)), 2)) - set(map(tuple, graph.edges.tolist()))
    return replace(plain(len(graph), absent, title), positions=graph.positions)


def atlas() -> list[Graph]:
    """All graphs of 1 to 7 nodes, by nodes and then edges, in the order of NetworkX's atlas."""
    import networkx as nx

    graphs = enumerate(nx.graph_atlas_g()[1:])  # its first has no node
    return [plain(len(graph), graph.edges, f"Atlas #{i}") for i, graph in graphs]


def trees(most: int) -> list[Graph]:
    import networkx as nx

    found: list[Any] = [tree for n in range(1, most + 1) for tree in nx.nonisomorphic_trees(n)]
    return [plain(len(tree), tree.edges, f"Tree {i}") for i, tree in enumerate(found)]


def skip_links() -> list[Graph]:
    return [named.skip_links(41, skip) for skip in SKIPS]


def strongly_regular() -> list[Graph]:
    """Graphs 2i and 2i + 1 have the same parameters, and are not isomorphic."""
    rook, shrikhande = named.NAMED["rook"](), named.NAMED["shrikhande"]()
    loop = ("01234", "10342", "23401", "34120", "42013")  # a Latin square that no group has
    s3 = list(permutations(range(3)))
    cycles = {"4K2": ("01", "23", "45", "67"), "C8": ("01234567",), "C3 + C5": ("012", "34567")}
    return [
        rook,
        shrikhande,
        complement(rook, "Complement of the rook's graph"),
        complement(shrikhande, "Complement of Shrikhande"),
        _latin("Z5", 5, lambda a, b: (a + b) % 5),
        _latin("no group", 5, lambda a, b: loop[a][b]),
        _switched("Triangular graph T(8)", ()),
        *(_switched(f"Chang graph ({name})", switched) for name, switched in cycles.items()),
        _latin("Z6", 6, lambda a, b: (a + b) % 6),
        _latin("S3", 6, lambda a, b: [s3[a][i] for i in s3[b]]),
    ]


def _latin(name: str, order: int, entry: Callable[[int, int], object]) -> Graph:
    """The cells of a Latin square, joined where they share a row, a column or an entry."""
    cells = [(a, b, entry(a, b)) for a, b in product(range(order), repeat=2)]
    title = f"Latin square of order {order} ({name})"
    return _ring(title, cells, lambda x, y: any(a == b for a, b in zip(x, y, strict=True)))


def _switched(title: str, cycles: Sequence[str]) -> Graph:
    """The line graph of K8, with every adjacency flipped between these cycles' edges and others."""
    chosen = [{int(cycle[i - 1]), int(cycle[i])} for cycle in cycles for i in range(len(cycle))]
    edges = list(map(set, combinations(range(8), 2)))
    return _ring(title, edges, lambda x, y: bool(x & y) ^ (x in chosen) ^ (y in chosen))


def _ring(title: str, nodes: Sequence[T], joined: Callable[[T, T], bool]) -> Graph:
    pairs = [(i, j) for (i, x), (j, y) in combinations(enumerate(nodes), 2) if joined(x, y)]
    return replace(
        plain(len(nodes), pairs, title), positions=fit(named.ring(len(nodes)) * (1.4, 1))
    )
