"""Messages grouped by the node that they go to, and the reductions that aggregators are made of."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch_geometric.utils import scatter

from gnnviz.aggregators import AGGREGATORS


@dataclass(frozen=True)
class Groups:
    """Each reduction maps (arcs, F) to (nodes, F), and is 0 at degree 0."""

    index: Tensor  # (arcs,)
    degree: Tensor  # (nodes,)
    ordered: bool = False  # `index` is sorted, and sums must keep that order on any device

    def counts(self, like: Tensor) -> Tensor:
        """The degrees, shaped to multiply one row a node."""
        return self.degree.to(like.dtype).view(-1, *[1] * (like.dim() - 1))

    def aggregate(self, name: str, x: Tensor) -> Tensor:
        return AGGREGATORS[name].tensor(x, self)

    def sum(self, x: Tensor) -> Tensor:
        if self.ordered and len(x):
            return torch.segment_reduce(x, "sum", lengths=self.degree, unsafe=True)
        total: Tensor = scatter(x, self.index, 0, len(self.degree), "sum")
        return total

    def mean(self, x: Tensor) -> Tensor:
        return self.sum(x) / self.counts(x).clamp(min=1)

    def max(self, x: Tensor) -> Tensor:
        return self._extreme(x, "amax")

    def min(self, x: Tensor) -> Tensor:
        return self._extreme(x, "amin")

    def to_arcs(self, rows: Tensor) -> Tensor:
        """From one row a node back to one an arc."""
        return rows.index_select(0, self.index)

    def _extreme(self, x: Tensor, reduce: str) -> Tensor:
        result: Tensor = _Extreme.apply(x, self, reduce)  # type: ignore[no-untyped-call]
        return result


class _Extreme(torch.autograd.Function):
    """Max or min, with torch's own gradient: shared equally among the messages that attain it.

    `scatter_reduce` also works out a gradient for the tensor that it writes into, which made it
    the largest cost of a PNA step.
    """

    @staticmethod
    def forward(ctx: Any, x: Tensor, groups: Groups, reduce: str) -> Tensor:
        result = x.new_full(
            (len(groups.degree), x.size(1)), torch.inf * (-1 if reduce == "amax" else 1)
        )
        result.scatter_reduce_(0, groups.index.view(-1, 1).expand_as(x), x, reduce)
        result.index_fill_(0, (groups.degree == 0).nonzero().view(-1), 0)
        ctx.groups = groups
        ctx.save_for_backward(x, result)
        return result

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        x, result = ctx.saved_tensors
        attains = ctx.groups.to_arcs(result).eq_(x)
        shares = gradient / ctx.groups.sum(attains).clamp_(min=1)
        return attains.mul_(ctx.groups.to_arcs(shares)), None, None
