"""Small graphs with names, each drawn the way a textbook draws it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, product

import numpy as np

from gnnviz import limits
from gnnviz.graphs.build import build
from gnnviz.graphs.convert import from_networkx
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.graphs.positions import fit

Pairs = Iterable[tuple[int, int]]
_SHORTHAND = re.compile(r"[pck][1-9]\d{0,5}(\+[pck][1-9]\d{0,5}){0,19}")


def _drawn(title: str, pairs: Pairs, points: Floats | Sequence[tuple[float, float]]) -> Graph:
    return build(range(len(points)), list(pairs), positions=fit(points), title=title)


def ring(n: int, turn: float = 0.0) -> Floats:
    angles = 2 * np.pi * (np.arange(n) + turn) / n
    return np.column_stack([-np.cos(angles), -np.sin(angles)])


def _chain(nodes: Iterable[int]) -> list[tuple[int, int]]:
    return list(pairwise(nodes))


def labelled(graph: Graph, labels: str) -> Graph:
    """The graph with one letter a node as its starting features."""
    title = f"{graph.title} labelled {', '.join(labels)}"
    return replace(graph, node_attributes={"label": tuple(labels)}, features="label", title=title)


def star(leaves: int) -> Graph:
    """The centre is node 0."""
    spokes = np.array([[-1, 0.6], [1, 0.6]]) if leaves == 2 else ring(leaves, leaves / 4 % 1 or 0.5)
    points = np.vstack([[0, 0], spokes * (1.3, 1)])
    return _drawn(f"Star with {leaves} leaves", [(0, i + 1) for i in range(leaves)], points)


def with_leaf(length: int, at: int) -> Graph:
    """A path with one more node hanging from node `at`."""
    points = [*((float(i), 0.0) for i in range(length)), (at, -1.2)]
    return _drawn(f"P{length} with a leaf on {at}", [*_chain(range(length)), (at, length)], points)


def skip_links(n: int, skip: int) -> Graph:
    pairs = [(i, (i + step) % n) for i in range(n) for step in (1, skip)]
    return _drawn(f"C{n} with skips of {skip}", pairs, ring(n) * (1.5, 1))


def shorthand(name: str) -> Graph:
    """Paths, cycles and complete graphs side by side: "p4", "c3+c3", "k5"."""
    pairs: list[tuple[int, int]] = []
    points, left = np.zeros((0, 2)), 0.0
    for term in name.split("+"):
        n, start = int(term[1:]), len(points)
        nodes = range(start, start + n)
        limits.check(start + n, limits.NODES, "nodes")
        if term[0] == "p":
            pairs += _chain(nodes)
            columns = n if n <= 7 else int(np.ceil(np.sqrt(n * (1 if "+" in name else 2))))
            row, column = np.divmod(np.arange(n), columns)
            shape = np.column_stack([np.where(row % 2, columns - 1 - column, column), row]) * 1.0
        else:
            if term[0] == "k":
                limits.check(len(pairs) + n * (n - 1) // 2, limits.EDGES, "edges")
            pairs += combinations(nodes, 2) if term[0] == "k" or n < 3 else _chain([*nodes, start])
            shape = ring(n, {3: 0.75, 4: 0.5}.get(n, 0)) / (2 * np.sin(np.pi / max(n, 2)))
        shape = shape - (shape[:, 0].min() - left, (shape[:, 1].min() + shape[:, 1].max()) / 2)
        points, left = np.vstack([points, shape]), shape[:, 0].max() + 0.9
    return _drawn(" + ".join(name.upper().split("+")), pairs, points)


def _decalin() -> Graph:
    hexagon = ring(6, 0.5)
    points = np.vstack([hexagon[[3, 4, 5, 0, 1, 2]], (hexagon + (np.sqrt(3), 0))[1:5]])
    return _drawn("Decalin", [*_chain([*range(10), 0]), (0, 5)], points)


def _bicyclopentyl() -> Graph:
    pentagon = ring(5) + (1.6, 0)
    pairs = [*_chain([*range(5), 0]), *_chain([*range(5, 10), 5]), (0, 5)]
    return _drawn("Bicyclopentyl", pairs, np.vstack([pentagon * (-1, 1), pentagon]))


def _torus(title: str, steps: set[tuple[int, int]]) -> Graph:
    """Cells of a 4×4 board that wraps around, joined where they differ by one of the steps."""
    cells = list(product(range(4), repeat=2))
    pairs = [
        (i, j)
        for (i, a), (j, b) in combinations(enumerate(cells), 2)
        if {((a[0] - b[0]) % 4, (a[1] - b[1]) % 4), ((b[0] - a[0]) % 4, (b[1] - a[1]) % 4)} & steps
    ]
    return _drawn(title, pairs, ring(16) * (1.4, 1))


def _prism() -> Graph:
    pairs = [*_chain([0, 1, 2, 0]), *_chain([3, 4, 5, 3]), (0, 3), (1, 4), (2, 5)]
    return _drawn("Prism", pairs, [(0, 0), (0, 2), (1, 1), (3.4, 0), (3.4, 2), (2.4, 1)])


def _barbell() -> Graph:
    """Two cliques of five, and the bridge 4-5."""
    right = ring(5) + (1.7, 0)
    pairs = [*combinations(range(5), 2), *combinations(range(5, 10), 2), (4, 5)]
    return _drawn("Barbell", pairs, np.vstack([right[[2, 3, 1, 4, 0]] * (-1, 1), right]))


def _from_networkx(function: str, title: str) -> Graph:
    import networkx as nx

    return replace(from_networkx(getattr(nx, function)(), title), edge_attributes={})


NAMED: dict[str, Callable[[], Graph]] = {
    "karate": lambda: _from_networkx("karate_club_graph", "Zachary's karate club"),
    "frucht": lambda: _from_networkx("frucht_graph", "Frucht graph"),
    "petersen": lambda: _from_networkx("petersen_graph", "Petersen graph"),
    "decalin": _decalin,
    "bicyclopentyl": _bicyclopentyl,
    "rook": lambda: _torus("4×4 rook's graph", {(0, 1), (0, 2), (1, 0), (2, 0)}),
    "shrikhande": lambda: _torus("Shrikhande graph", {(0, 1), (1, 0), (1, 1)}),
    "k3,3": lambda: _drawn(
        "K3,3", product(range(3), range(3, 6)), [(1.6 * (i % 3), 2 * (i // 3)) for i in range(6)]
    ),
    "prism": _prism,
    "claw": lambda: star(3),
    "paw": lambda: _drawn(
        "Triangle with a tail",
        [(0, 1), (0, 2), (1, 2), (2, 3)],
        [(0, 0), (0, 1.7), (1, 0.85), (2.2, 0.85)],
    ),
    "barbell": _barbell,
}


def find(name: str) -> Graph | None:
    """The graph with this name or shorthand, if there is one."""
    if name in NAMED:
        return NAMED[name]()
    return shorthand(name) if _SHORTHAND.fullmatch(name) else None
