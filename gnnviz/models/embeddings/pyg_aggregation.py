"""The network of `agg:A` around a PyG `Aggregation` that has no formula, as a user's module."""

from typing import Any

import torch
from torch import Tensor, nn

from gnnviz.models.architectures import ModelSpec

_LAYERS = 3


class AroundAggregation(nn.Module):
    """h'(v) = SiLU(U·[h(v), A of 2·sigmoid(W·h(u) + b)] + c), with every layer in the output."""

    def __init__(self, aggregation: Any, inputs: int) -> None:
        super().__init__()
        self.aggregation = aggregation
        # One with weights of its own says how wide its input is.
        wanted = getattr(aggregation, "in_channels", None)
        sent, width = wanted if isinstance(wanted, int) else ModelSpec.width, ModelSpec.width
        with torch.no_grad():
            like = next(aggregation.parameters(), torch.ones(()))
            index = torch.zeros(2, dtype=torch.long, device=like.device)
            pooled = aggregation(like.new_ones(2, sent), index, dim_size=1).size(-1)
        lengths = [inputs, *[width] * (_LAYERS - 1)]
        self.project = nn.ModuleList(nn.Linear(length, sent) for length in lengths)
        self.combine = nn.ModuleList(nn.Linear(length + pooled, width) for length in lengths)

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        source, target = edge_index[:, edge_index[1].argsort(stable=True)]
        states = [x]
        for project, combine in zip(self.project, self.combine, strict=True):
            messages = 2 * project(states[-1]).sigmoid()[source]
            pooled = self.aggregation(messages, target, dim_size=len(x))
            states.append(nn.functional.silu(combine(torch.cat([states[-1], pooled], dim=1))))
        return torch.cat(states, dim=1)


def network_around(aggregation: Any) -> Any:
    """A function that makes the network, once the width of the features is known."""

    def make(in_channels: int) -> nn.Module:
        return AroundAggregation(aggregation, in_channels)

    make.__name__ = make.__qualname__ = type(aggregation).__name__
    return make
