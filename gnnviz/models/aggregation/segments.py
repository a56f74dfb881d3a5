"""Messages in segments, one for each receiving node, and the reductions over them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import torch
from torch import Tensor


@dataclass(frozen=True)
class Segments:
    """Each reduction maps (arcs, F) to (nodes, F), and is 0 at degree 0."""

    index: Tensor  # (arcs,)
    degree: Tensor  # (nodes,)
    ordered: bool = False  # `index` is sorted, and sums must keep that order on any device
    by_target: bool = False  # `index` is sorted
    _kept: dict[Hashable, Tensor] = field(default_factory=dict, init=False)

    def counts(self, like: Tensor) -> Tensor:
        """The degrees, shaped to multiply one row a node."""
        return self.kept(
            (like.dtype, like.dim()),
            lambda: self.degree.to(like.dtype).view(-1, *[1] * (like.dim() - 1)),
        )

    def divisors(self, like: Tensor) -> Tensor:
        """The degrees as `counts` gives them, with 1 in the place of 0."""
        return self.kept(
            ("divisor", like.dtype, like.dim()), lambda: self.counts(like).clamp(min=1)
        )

    def kept(self, key: Hashable, make: Callable[[], Tensor]) -> Tensor:
        """The cached result of `make`. What depends on the degrees alone serves all layers."""
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]

    @cached_property
    def starts(self) -> Tensor:
        return self.degree.cumsum(0) - self.degree

    def zero_where_empty(self, rows: Tensor) -> Tensor:
        """The rows, with 0 for each node of degree 0.

        Listing the nodes of degree 0 saves a pass on the CPU, and would make a GPU wait.
        """
        if not rows.is_cpu:
            return rows.masked_fill(self.counts(rows) == 0, 0)
        empty = self.kept("empty", lambda: (self.degree == 0).nonzero().view(-1))
        return rows.index_fill(0, empty, 0) if len(empty) else rows

    def in_bags(self, x: Tensor) -> bool:
        """Whether `sum_of` applies: torch has a fast kernel only for this case."""
        return self.by_target and x.is_cpu and x.dtype == torch.float32 and x.dim() == 2

    def sum_of(self, rows: Tensor, picks: Tensor | None = None) -> Tensor:
        """The sum of `rows[picks]`, without making that tensor, and without a gradient."""
        if picks is None:
            picks = self.kept("arcs", lambda: torch.arange(len(self.index)))
        return torch.embedding_bag(rows.detach(), picks, self.starts)[0]

    def sum(self, x: Tensor) -> Tensor:
        if self.ordered and len(x):
            return torch.segment_reduce(x, "sum", lengths=self.degree, unsafe=True)
        total: Tensor
        if self.in_bags(x):
            total = _Sum.apply(x, self) if x.requires_grad else self.sum_of(x)  # type: ignore[no-untyped-call]
        else:
            total = x.new_zeros(len(self.degree), *x.shape[1:]).scatter_add_(0, self._spread(x), x)
        return total

    def aggregate(self, aggregator: Any, x: Tensor, learned: Sequence[Tensor]) -> Tensor:
        """An `Aggregator`'s tensor form. Layers by hand use its exact form in its place."""
        rows: Tensor = aggregator.tensor(x, self, learned)
        return rows

    def sum_over_edges(self, x: Tensor, sources: Tensor) -> Tensor:
        """`sum(x[sources])`, where `in_bags` holds and every arc has its reverse."""
        total: Tensor = _SumOverEdges.apply(x, self, sources)  # type: ignore[no-untyped-call]
        return total

    def mean(self, x: Tensor) -> Tensor:
        return self.sum(x) / self.divisors(x)

    def max(self, x: Tensor) -> Tensor:
        return self._extreme(x, "amax")

    def min(self, x: Tensor) -> Tensor:
        return self._extreme(x, "amin")

    def to_arcs(self, rows: Tensor) -> Tensor:
        """From one row a node back to one an arc."""
        return rows.index_select(0, self.index)

    def softmax(self, scores: Tensor) -> Tensor:
        """The softmax among each node's arcs, shifted by their largest score against overflow."""
        powers = (scores - self.to_arcs(self.max(scores.detach()))).exp()
        return powers / self.to_arcs(self.sum(powers))

    def _spread(self, x: Tensor) -> Tensor:
        return self.index.view(-1, *[1] * (x.dim() - 1)).expand_as(x)

    def _extreme(self, x: Tensor, reduce: str) -> Tensor:
        result: Tensor = _Extreme.apply(x, self, reduce)  # type: ignore[no-untyped-call]
        return result


class _Sum(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, segments: Segments) -> Tensor:
        ctx.segments = segments
        return segments.sum_of(x)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.segments.to_arcs(gradient), None


class _SumOverEdges(torch.autograd.Function):
    """A·x. The adjacency matrix is symmetric, so x's gradient is the same product."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, segments: Segments, sources: Tensor) -> Tensor:
        ctx.segments, ctx.sources = segments, sources
        return segments.sum_of(x, sources)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return ctx.segments.sum_of(gradient, ctx.sources), None, None


class _Extreme(torch.autograd.Function):
    """Max or min, with torch's own gradient: shared equally among the messages that attain it.

    `scatter_reduce` also works out a gradient for the tensor that it writes into, which made it
    the largest cost of a PNA step.
    """

    @staticmethod
    def forward(ctx: Any, x: Tensor, segments: Segments, reduce: str) -> Tensor:
        result = x.new_full(
            (len(segments.degree), x.size(1)), torch.inf * (-1 if reduce == "amax" else 1)
        )
        result.scatter_reduce_(0, segments.index.view(-1, 1).expand_as(x), x, reduce)
        result = segments.zero_where_empty(result)
        ctx.segments = segments
        ctx.save_for_backward(x, result)
        return result

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        x, result = ctx.saved_tensors
        attains = ctx.segments.to_arcs(result).eq_(x)
        shares = gradient / ctx.segments.sum(attains).clamp_(min=1)
        return attains.mul_(ctx.segments.to_arcs(shares)), None, None
