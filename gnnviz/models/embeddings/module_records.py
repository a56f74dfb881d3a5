"""How to make a user's module, and what was seen when it ran. Nothing here needs torch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from gnnviz.graphs.graph import Floats, Ints

Fault = Literal["randomness", "order"]


@dataclass(frozen=True, eq=False)
class Recipe:
    """What a module is made from.

    Attributes:
        maker: A torch module, its class, or a function that makes one.
        positional: The first arguments of that class or function, and `named` the others.
        weights: The path of a state_dict, as safetensors.
    """

    maker: Any
    positional: tuple[Any, ...] = ()
    named: Mapping[str, Any] = field(default_factory=dict)
    weights: str | None = None


@dataclass(frozen=True, eq=False)
class SeenLayer:
    """One call of a message-passing submodule. Each array has a row a node.

    Attributes:
        name: Its path in the module, such as "convs.0".
        kind: Its class, such as "SAGEConv".
        hops: How many times it passes messages.
        inputs: The vectors that it was given, and `aggregates` what it made of the messages.
            Either is empty if it was not seen.
        vectors: What the nodes become, and `classes` which of those are equal.
    """

    name: str
    kind: str
    hops: int
    inputs: Floats
    aggregates: Floats
    vectors: Floats
    classes: Ints

    @property
    def title(self) -> str:
        return self.name if self.name == self.kind else f"{self.name} ({self.kind})"


@dataclass(frozen=True, eq=False)
class Layers:
    """The layers that were `seen`, in the order in which they ran. If there are others, or none,
    `hidden` is a clause that says why they cannot be seen."""

    seen: tuple[SeenLayer, ...] = ()
    hidden: str = ""


@dataclass(frozen=True, eq=False)
class Examined:
    """A module's outputs. Where it gives no rows for nodes, each node has its graph's."""

    inputs: Floats  # one row a node
    embeddings: Floats
    node_classes: Ints
    of_nodes: bool
    vectors: Floats  # one row a graph: the module's, or else the sum of its nodes'
    graph_classes: Ints
    fault: Fault | None  # what changes its output for one and the same graph
    ignores_edges: bool  # their labels, where the graphs have any
    device: str
    notes: tuple[str, ...]
    layers: Layers
