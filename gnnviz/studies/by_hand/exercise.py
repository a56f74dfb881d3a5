"""An exercise: a graph, a layer, and matrices as people type them. Nothing here needs torch."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, get_args

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.graph import Graph
from gnnviz.models.aggregation import typed
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.architectures.spec import check_choice

Matrix = tuple[tuple[Fraction, ...], ...]
Activation = Literal["none", "relu"]
# One preset for each kind of layer that can be worked by hand, by what it does.
LAYERS = {
    "gin-0": "Sum (GIN-0)",
    "gcn": "Mean",
    "max-1": "Max",
    "gcn-sym": "GCN",
    "gat": "Attention (GAT)",
    "gin": "Sum with ε (GIN)",
    "sage-mean": "GraphSAGE, mean",
    "agg:sum": "Sum of the neighbours alone",  # or agg:A, for any aggregator A
}


@dataclass(frozen=True)
class Exercise:
    """H' = activation(aggregate(H) · W), so many times over, from H = X.

    Attributes:
        weights: W, or None for the identity.
        attention: For GAT, the row that scores the sender and the row that scores the receiver.
            None is all ones.
    """

    graph: Graph
    spec: ModelSpec
    x: Matrix
    weights: Matrix | None = None
    attention: Matrix | None = None
    activation: Activation = "none"
    steps: int = 1

    def __post_init__(self) -> None:
        check_choice(self.activation, get_args(Activation), "activation")
        limits.check_whole(self.steps, 0, limits.HAND_STEPS, "The number of steps")
        if len(self.x) != len(self.graph) or not self.x:
            raise InputError(
                f"X has {counted(len(self.x), 'row')}, and the graph has "
                f"{counted(len(self.graph), 'node')}. X needs one row for each node."
            )
        columns = max(len(self.x[0]), len(self.weights[0]) if self.weights else 0)
        work = (len(self.graph) + len(self.graph.edges)) * columns * self.steps
        what = "nodes and edges times columns times steps"
        limits.check(work, limits.HAND_WORK, what, "The exercise")


@lru_cache(maxsize=32)
def in_order(graph: Graph) -> Graph:
    """The graph with its nodes in the order of X's rows.

    Nodes that are named by whole numbers are sorted, so that X's first row is the lowest's.
    """
    graph = in_use(graph)
    if not all(name.isdecimal() and len(name) < 10 for name in graph.names):
        return graph
    order = np.argsort(list(map(int, graph.names)), kind="stable")
    edges = np.argsort(order)[graph.edges]
    return replace(
        graph,
        names=tuple(graph.names[v] for v in order),
        edges=edges if graph.directed else np.sort(edges, axis=1),
        turned=None,
        node_attributes={},
        features=None,
        positions=None if graph.positions is None else graph.positions[order],
    )


def cells(given: Any, name: str) -> list[list[str]]:
    """The cells of a matrix: of rows of numbers, or of text with rows ended by ; or a line."""
    if isinstance(given, str):
        lines = re.split(r"[;\n]|(?<=\])\s*,?\s*(?=\[)", given.strip().strip("()"))
        rows = [row for line in lines if (row := re.findall(r"[^\s,\[\]]+", line))]
    else:
        listed = given.tolist() if hasattr(given, "tolist") else given
        if not isinstance(listed, Iterable):
            raise InputError(f"{name} is text or rows of numbers, not a {type(given).__name__}.")
        nested = (r if isinstance(r, Iterable) and not isinstance(r, str) else [r] for r in listed)
        rows = [list(map(str, row)) for row in nested]
    if not any(rows):
        raise InputError(f"{name} is empty. Write it row by row, as in 1 0; 0 1.")
    for place, row in enumerate(rows, 1):
        limits.check(len(row), limits.HAND_COLUMNS, "columns", name)
        if len(row) != len(rows[0]):
            raise InputError(
                f"{name} has {counted(len(rows[0]), 'number')} in row 1, and {len(row)} in row "
                f"{place}."
            )
    return rows


def matrix(given: Any, name: str) -> Matrix:
    """A matrix of fractions, exactly as it was typed: 0.1 is one tenth."""
    rows = []
    for place, row in enumerate(cells(given, name), 1):
        try:
            rows.append(tuple(map(typed.number, row)))
        except InputError as error:
            raise InputError(f"{name}, row {place}: {error}") from None
    return tuple(rows)


def optional_matrix(given: Any, name: str) -> Matrix | None:
    blank = given is None or (isinstance(given, str) and not given.strip())
    return None if blank else matrix(given, name)


def written(rows: Matrix | None, between: str = "\n") -> str:
    """Text that `matrix` reads back."""
    return between.join(" ".join(map(typed.exactly, row)) for row in rows or ())


def with_small_numbers(exercise: Exercise, seed: int, rows_of_w: int, attends: bool) -> Exercise:
    """The exercise with small random numbers.

    With X from 0 to 3, and weights from −1 to 2. `rows_of_w` is for each column of X.
    """
    rng, columns = np.random.default_rng(seed), 2

    def drawn(rows: int, low: int, high: int) -> Matrix:
        numbers = rng.integers(low, high + 1, (rows, columns)).tolist()
        return tuple(tuple(map(Fraction, row)) for row in numbers)

    return replace(
        exercise,
        x=drawn(len(exercise.graph), 0, 3),
        weights=drawn(rows_of_w * columns, -1, 2),
        attention=drawn(2, -1, 1) if attends else None,
    )
