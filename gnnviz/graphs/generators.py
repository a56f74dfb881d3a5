"""The usual families of graphs, from NetworkX."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import networkx as nx

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.graphs.convert import from_networkx
from gnnviz.graphs.graph import Graph


@dataclass(frozen=True)
class Parameter:
    name: str
    default: float
    low: float
    high: float


@dataclass(frozen=True)
class Family:
    make: Callable[..., "nx.Graph[Any]"]
    parameters: tuple[Parameter, ...]


def _nodes(default: int, low: int = 1, high: int = limits.PAGE_NODES) -> Parameter:
    return Parameter("Nodes", default, low, high)


def _grid(rows: int, columns: int) -> "nx.Graph[int]":
    return nx.convert_node_labels_to_integers(nx.grid_2d_graph(rows, columns))


def _regular(nodes: int, degree: int, seed: int) -> "nx.Graph[int]":
    if degree >= nodes or nodes * degree % 2:
        raise InputError(
            f"No graph has {nodes} nodes of degree {degree}: the degree must be below "
            "the number of nodes, and their product even."
        )
    graph: nx.Graph[int] = nx.empty_graph(nodes)
    graph.add_edges_from(nx.random_regular_graph(degree, nodes, seed).edges)
    return graph


def _attachment(nodes: int, links: int, seed: int) -> "nx.Graph[int]":
    if links >= nodes:
        raise InputError("Each new node needs fewer links than there are nodes.")
    return nx.barabasi_albert_graph(nodes, links, seed)


_SEED = Parameter("Seed", 0, 0, limits.SEED)
FAMILIES: dict[str, Family] = {
    "Path": Family(nx.path_graph, (_nodes(6),)),
    "Cycle": Family(nx.cycle_graph, (_nodes(6, 3),)),
    "Star": Family(nx.star_graph, (Parameter("Leaves", 4, 1, limits.PAGE_NODES - 1),)),
    "Wheel": Family(nx.wheel_graph, (_nodes(7, 4),)),
    "Complete": Family(nx.complete_graph, (_nodes(5, 1, 140),)),
    "Complete bipartite": Family(
        nx.complete_bipartite_graph, (Parameter("Left", 3, 1, 100), Parameter("Right", 3, 1, 100))
    ),
    "Grid": Family(_grid, (Parameter("Rows", 3, 1, 31), Parameter("Columns", 4, 1, 31))),
    "Ladder": Family(nx.ladder_graph, (Parameter("Rungs", 5, 1, 500),)),
    "Prism": Family(nx.circular_ladder_graph, (Parameter("Sides", 5, 3, 500),)),
    "Balanced tree": Family(
        nx.balanced_tree, (Parameter("Branches", 2, 2, 5), Parameter("Height", 3, 1, 6))
    ),
    "Circular skip links": Family(
        lambda nodes, skip: nx.circulant_graph(nodes, [1, skip]),
        (_nodes(11, 5), Parameter("Skip", 2, 2, 499)),
    ),
    "Random tree": Family(
        lambda nodes, seed: nx.random_labeled_tree(nodes, seed=seed), (_nodes(12), _SEED)
    ),
    "Random regular": Family(_regular, (_nodes(12, 2), Parameter("Degree", 3, 1, 10), _SEED)),
    "Erdős-Rényi": Family(
        nx.gnp_random_graph, (_nodes(15), Parameter("Edge probability", 0.2, 0.0, 1.0), _SEED)
    ),
    "Barabási-Albert": Family(_attachment, (_nodes(20, 2), Parameter("Links", 2, 1, 10), _SEED)),
}


def generate(family: str, *values: float) -> Graph:
    """A member of a family, from one value a parameter."""
    made = FAMILIES[family].make(*values)
    plain: nx.Graph[Any] = nx.empty_graph(made)  # without the attributes that some families set
    plain.add_edges_from((u, v) for u, v in made.edges if u != v)
    return from_networkx(plain, f"{family} ({', '.join(f'{value:g}' for value in values)})")
