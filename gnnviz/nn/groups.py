"""Messages grouped by the node that they go to, and the reductions that aggregators are made of."""

from dataclasses import dataclass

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
        return self._scatter(x, "sum")

    def mean(self, x: Tensor) -> Tensor:
        return self.sum(x) / self.counts(x).clamp(min=1)

    def max(self, x: Tensor) -> Tensor:
        return self._scatter(x, "max")

    def min(self, x: Tensor) -> Tensor:
        return self._scatter(x, "min")

    def _scatter(self, x: Tensor, reduce: str) -> Tensor:
        result: Tensor = scatter(x, self.index, 0, len(self.degree), reduce)
        return result
