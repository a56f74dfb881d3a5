"""Aggregators. Each maps messages (arcs, F) to one row a node (nodes, F), and is 0 at degree 0."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch_geometric.utils import scatter

from gnnviz import limits

STD_EPSILON = 1e-5  # the PNA authors' value; it keeps the root's gradient finite


@dataclass(frozen=True)
class Groups:
    """Which node each message goes to."""

    index: Tensor  # (arcs,)
    degree: Tensor  # (nodes,)
    ordered: bool = False  # `index` is sorted, and sums must keep that order on any device

    def counts(self, like: Tensor) -> Tensor:
        """The degrees, shaped to multiply one row a node."""
        return self.degree.to(like.dtype).view(-1, *[1] * (like.dim() - 1))


Aggregator = Callable[[Tensor, Groups], Tensor]


def _sum(x: Tensor, groups: Groups) -> Tensor:
    """Σ x"""
    if groups.ordered and len(x):
        return torch.segment_reduce(x, "sum", lengths=groups.degree, unsafe=True)
    return _scatter("sum", x, groups)


def _mean(x: Tensor, groups: Groups) -> Tensor:
    """μ = Σ x / d"""
    return _sum(x, groups) / groups.counts(x).clamp(min=1)


def _scatter(reduce: str, x: Tensor, groups: Groups) -> Tensor:
    result: Tensor = scatter(x, groups.index, 0, len(groups.degree), reduce)
    return result


def _std(x: Tensor, groups: Groups) -> Tensor:
    """sqrt(E[(x − μ)²] + ε). The paper's E[x²] − E[x]² is the same, but cancels badly."""
    variance = _mean((x - _mean(x, groups)[groups.index]).square(), groups)
    return (variance + STD_EPSILON).sqrt() * (groups.counts(x) > 0)


def _moment(order: int, x: Tensor, groups: Groups) -> Tensor:
    """The n-th root of E[(x − μ)ⁿ], keeping the sign."""
    deviation = x - _mean(x, groups)[groups.index]
    # Work in units of the largest deviation, so that high powers neither overflow nor vanish.
    spread = _scatter("max", deviation.detach().abs(), groups)
    spread = torch.where(spread > 0, spread, 1)
    moment = _mean((deviation / spread[groups.index]) ** order, groups)
    # A root magnifies noise: the cube root of 1e-17 is 2e-6. Rounding x moves this moment by a
    # few units in the last place of max|x| / spread, so a moment below that is 0.
    precision = 1e-12 if x.dtype == torch.float64 else 1e-6
    real = moment.abs() > precision * _scatter("max", x.detach().abs(), groups) / spread
    root = torch.where(real, moment.abs(), 1) ** (1 / order)
    return torch.where(real, moment.sign() * root * spread, 0)


AGGREGATE: dict[str, Aggregator] = {
    "sum": _sum,
    "mean": _mean,
    "max": partial(_scatter, "max"),
    "min": partial(_scatter, "min"),
    "std": _std,
    **{f"moment{order}": partial(_moment, order) for order in range(3, limits.MOMENT + 1)},
}
