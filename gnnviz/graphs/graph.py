"""The immutable graph that everything else works on."""

import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gnnviz.errors import InputError, counted

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Value = str | int | float | tuple[float, ...] | None
Columns = Mapping[str, tuple[Value, ...]]
Flags = NDArray[np.bool_]
Direction = Literal["in", "both", "none"]


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """A graph as it was given, with its direction, loops and parallel edges.

    Make one with `build`, which establishes what is said here. `features`, `edge_labels`,
    `direction` and `simple` say how it is to be used, and take nothing away from it.

    Attributes:
        names: One distinct name a node. Names are never features.
        edges: Node indices, shape (m, 2). An arc runs from the first to the second, and an
            undirected edge has the lower first.
        node_attributes: One value a node for each attribute; None where it has none.
        edge_attributes: The same for edges.
        features: The node attribute that gives the starting features unless another is asked for.
        edge_labels: The same for edge labels.
        positions: Where to draw the nodes, shape (n, 2), with y running downwards.
        title: What to call the graph.
        notes: What loading changed.
        molecule: The SMILES or MOL block that it was read from, which RDKit lays out.
        directed: Whether its edges are arcs.
        direction: Where a node's messages come from: along the arcs into it ("in"), along and
            against the arcs, kept apart ("both"), or as if no edge had a direction ("none").
        simple: Whether loops carry no message, and parallel edges only one.
        turned: Only for a bare edge list, which may yet be read as directed: for each edge,
            whether its row named the higher node first.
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
    molecule: str = ""
    directed: bool = False
    direction: Direction = "in"
    simple: bool = False
    turned: Flags | None = None

    def __post_init__(self) -> None:
        self.edges.setflags(write=False)
        if self.positions is not None:
            self.positions.setflags(write=False)

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self.__post_init__()

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Graph {self.title!r}: {self.size}>"

    @property
    def size(self) -> str:
        edges = counted(len(self.edges), "arc" if self.directed else "edge")
        return f"{counted(len(self), 'node')}, {edges}"

    @property
    def description(self) -> str:
        """Its size, with any loops and parallel edges."""
        kinds = {"loop": self.loops, "parallel edge": self.parallel_edges}
        among = " and ".join(counted(count, kind) for kind, count in kinds.items() if count)
        return f"{self.size}, with {among}" if among else self.size

    @property
    def loops(self) -> int:
        return int(np.count_nonzero(self.edges[:, 0] == self.edges[:, 1]))

    @property
    def parallel_edges(self) -> int:
        """How many edges repeat another."""
        keys = np.sort(self.edges[:, 0] * len(self) + self.edges[:, 1])
        return int(np.count_nonzero(keys[1:] == keys[:-1]))

    @property
    def is_plain(self) -> bool:
        """Whether it is undirected, without loops or parallel edges."""
        return not (self.directed or self.loops or self.parallel_edges)


@dataclass(frozen=True, eq=False)
class InputRows:
    """Every row of the user's table, readable or not, so that results can be set beside them.

    Attributes:
        lines: Each row's line in the file.
        places: The graph or node that each row gave, or -1 for none.
        names: What each row is called, if the table says.
        keys: The other columns that identify a row, such as its SMILES.
    """

    lines: Sequence[int]
    places: Sequence[int]
    names: Sequence[str] = ()
    keys: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Collection:
    """The graphs of a file or data set, each built when it is asked for.

    Attributes:
        make: Builds graph i. Collections travel between processes, so it must pickle: a partial
            or a bound method, never a closure.
        targets: What to learn, one value a graph; None where a graph has none.
        format: The title of the format that it was read as.
        target: The table's column that gave the targets. Without any, it is a node attribute.
        notes: What there is to say about the whole file. Each graph has its own notes too.
        names: What the file calls each graph, if it names any.
        lines: The line of the file on which each graph starts, if it has one.
        files: For a folder of several, each file's name and its number of graphs.
        splits: Those of the table's columns that say what is trained on and what is tested.
        node_lines: For one graph, each node's line in its node table, or 0.
        rows: Of the table of graphs, or of the node table.
        tasks: Where several columns are the target, their headings.
        units: The column that gives each target's unit, if there is one.
        relations: The column that says whether each target is exact or a bound, likewise.
        missing: The targets that stand for no label, if the user has said.
    """

    title: str
    count: int
    make: Callable[[int], Graph]
    targets: tuple[Value, ...] | None = None
    format: str = ""
    target: str | None = None
    notes: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()
    files: tuple[tuple[str, int], ...] = ()
    splits: Columns = field(default_factory=dict)
    node_lines: tuple[int, ...] = ()
    rows: InputRows | None = None
    tasks: tuple[str, ...] = ()
    units: Columns = field(default_factory=dict)
    relations: Columns = field(default_factory=dict)
    missing: tuple[str, ...] | None = None

    @cached_property
    def weight(self) -> int:
        """Roughly the bytes that it holds. A Python object is about five times its pickle."""
        arrays: list[pickle.PickleBuffer] = []
        objects = pickle.dumps(
            (self.make, self.targets, self.names), 5, buffer_callback=arrays.append
        )
        return 5 * len(objects) + sum(memoryview(array).nbytes for array in arrays)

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

    def found_at(self, index: int) -> str:
        """Whatever finds a graph in the user's file, such as 'ethanol, line 5'."""
        line = f"line {self.lines[index]}" if self.lines else ""
        return ", ".join(filter(None, [self.names[index][:60] if self.names else "", line]))

    def label(self, index: int) -> str:
        return f"{index} ({found})" if (found := self.found_at(index)) else str(index)

    def graphs(self) -> list[Graph]:
        return [self.make(index) for index in range(self.count)]
