"""The immutable graph that everything else works on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gnnviz.errors import InputError, counted

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Value = str | int | float | tuple[float, ...] | None
Columns = Mapping[str, tuple[Value, ...]]


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """A simple undirected graph. Make one with `build`, which establishes what is said here.

    Attributes:
        names: One distinct name a node. Names are never features.
        edges: Node indices, shape (m, 2), the lower first and no pair twice.
        node_attributes: One value a node for each attribute; None where it has none.
        edge_attributes: The same for edges.
        features: The node attribute that gives the starting features unless another is asked for.
        edge_labels: The same for edge labels.
        positions: Where to draw the nodes, shape (n, 2), with y running downwards.
        title: What to call the graph.
        notes: What loading changed.
    """

    names: tuple[str, ...]
    edges: Ints
    node_attributes: Columns = field(default_factory=dict)
    edge_attributes: Columns = field(default_factory=dict)
    features: str | None = None
    edge_labels: str | None = None
    positions: Floats | None = None
    title: str = ""
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.edges.setflags(write=False)
        if self.positions is not None:
            self.positions.setflags(write=False)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Graph {self.title!r}: {self.size}>"

    @property
    def size(self) -> str:
        return f"{counted(len(self), 'node')}, {counted(len(self.edges), 'edge')}"


@dataclass(frozen=True)
class Collection:
    """The graphs of a file or data set, each built when it is asked for."""

    title: str
    count: int
    make: Callable[[int], Graph]
    targets: tuple[Value, ...] | None = None

    @classmethod
    def of(cls, title: str, *graphs: Graph) -> "Collection":
        return cls(title, len(graphs), graphs.__getitem__)

    def pick(self, index: int) -> Graph:
        if not 0 <= index < self.count:
            raise InputError(
                f"There is no graph {index}: {self.title} holds "
                f"{counted(self.count, 'graph')}, numbered from 0."
            )
        return self.make(index)

    def graphs(self) -> list[Graph]:
        return [self.make(index) for index in range(self.count)]
