"""What the layers share: their input, and a record of their working."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch_geometric.nn import MessagePassing

from gnnviz.nn.groups import Groups

_PART_ARCS = 8_000  # their messages fit in a processor's cache


@dataclass(frozen=True)
class Wiring:
    """The graph as a layer needs it."""

    edge_index: Tensor  # (2, arcs)
    groups: Groups
    edge_features: Tensor | None  # (arcs, edge width)
    delta: float

    def parts(self) -> Iterator["Wiring"]:
        """The arcs into one run of nodes after another. They must be sorted by target."""
        index, degree = self.groups.index, self.groups.degree
        if len(index) <= _PART_ARCS:
            yield self
            return
        nodes = sorted({0, *index[::_PART_ARCS].tolist(), len(degree)})
        arcs = torch.searchsorted(index, index.new_tensor(nodes)).tolist()
        for (low, high), (start, end) in zip(pairwise(nodes), pairwise(arcs), strict=True):
            groups = Groups(index[start:end] - low, degree[low:high], ordered=True)
            features = None if self.edge_features is None else self.edge_features[start:end]
            yield Wiring(self.edge_index[:, start:end], groups, features, self.delta)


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

    def _set_jittable_templates(self, raise_on_error: bool = False) -> None:
        """Skipped. PyG would parse our source for TorchScript, which is most of a layer's cost."""

    def gather(self, wiring: Wiring, trace: Trace, edge: nn.Module | None, **rows: Tensor) -> Any:
        """`propagate`. On a large graph it goes part by part, and never holds all the messages."""
        whole = trace is not UNTRACED or not wiring.groups.ordered
        parts = [
            self.propagate(
                part.edge_index,
                edge_term=edge(part.edge_features) if edge else None,
                groups=part.groups,
                trace=trace,
                **rows,
            )
            for part in ([wiring] if whole else wiring.parts())
        ]
        if len(parts) == 1:
            return parts[0]
        if isinstance(parts[0], Tensor):
            return torch.cat(parts)
        return [torch.cat(own) for own in zip(*parts, strict=True)]

    def formula(self) -> str:
        """The layer's equation, in LaTeX."""
        raise NotImplementedError
