"""What the layers share: their input, and a record of their working."""

from dataclasses import dataclass, field
from typing import Literal

from torch import Tensor
from torch_geometric.nn import MessagePassing

from gnnviz.nn.groups import Groups


@dataclass(frozen=True)
class Wiring:
    """The graph as a layer needs it."""

    edge_index: Tensor  # (2, arcs)
    groups: Groups
    edge_features: Tensor | None  # (arcs, edge width)
    delta: float


Stage = Literal["input", "message", "aggregate", "scaled", "update", "output"]


@dataclass(frozen=True)
class Step:
    """One intermediate value of a forward pass: a row an arc for messages, else a row a node."""

    stage: Stage
    name: str
    values: Tensor
    factors: Tensor | None = None  # the scaler's value at each node


@dataclass(frozen=True)
class Trace:
    """Collects the steps of a real forward pass, for showing the arithmetic."""

    steps: list[Step] = field(default_factory=list)

    def note(
        self, stage: Stage, name: str, values: Tensor, factors: Tensor | None = None
    ) -> Tensor:
        """Record a value, and pass it on."""
        if self is not UNTRACED:
            self.steps.append(Step(stage, name, values, factors))
        return values


UNTRACED = Trace()


class Layer(MessagePassing):  # type: ignore[misc]
    """Called as `layer(x, wiring, trace)`. Subclasses aggregate for themselves.

    PyG inspects the annotations of `message` and `aggregate`, and fails on `X | None`.
    """

    def __init__(self) -> None:
        super().__init__(aggr=None, node_dim=0)

    def formula(self) -> str:
        """The layer's equation, in LaTeX."""
        raise NotImplementedError
