"""The operations on tensors from which every formula is made.

The exported script holds the source of those that it needs, so they use nothing but each other
and their arguments' methods, and their text is ASCII. Messages `x` have one row an arc, and a
reduction gives one row a node. A built-in is here only if speed or rounding needs it to be.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from torch import Tensor

    from gnnviz.models.aggregation.segments import Segments


def denoised(total: Tensor, size: Tensor) -> Tensor:
    """The total, or 0 where its terms cancel: a root or a division would magnify the noise."""
    noise = total.abs() < 1e-12 * size.nan_to_num(posinf=0)
    return total - total.detach().where(noise, 0)


def add(a: Tensor, b: Tensor) -> Tensor:
    return denoised(a + b, a.abs()) if a.element_size() == 8 else a + b


def subtract(a: Tensor, b: Tensor) -> Tensor:
    return denoised(a - b, a.abs()) if a.element_size() == 8 else a - b


def log(a: Tensor) -> Tensor:
    """The log, which is exactly 0 where only rounding keeps its argument from 1."""
    return denoised(a.log(), a.new_ones(())) if a.element_size() == 8 else a.log()


def power(base: Tensor, exponent: Tensor | float) -> Tensor:
    """The power, with gradient 0 at a base of 0, where a root's is infinite."""
    zero = base == 0
    return (base.masked_fill(zero, 1) ** exponent).where(
        ~zero, (base.new_zeros(()) ** exponent).detach()
    )


def sqrt(a: Tensor) -> Tensor:
    zero = a == 0
    return a.masked_fill(zero, 1).sqrt().masked_fill(zero, 0)


def root(a: Tensor, order: Tensor) -> Tensor:
    """The root that keeps the sign."""
    return a.sign() * power(a.abs(), 1 / order)


def total(x: Tensor, segments: Segments) -> Tensor:
    sums = segments.sum(x)
    return denoised(sums, segments.sum(x.detach().abs())) if x.element_size() == 8 else sums


def average(x: Tensor, segments: Segments) -> Tensor:
    means = segments.mean(x)
    return denoised(means, segments.mean(x.detach().abs())) if x.element_size() == 8 else means


def product(x: Tensor, segments: Segments) -> Tensor:
    ones = x.new_ones(len(segments.degree), x.size(1))
    products = ones.scatter_reduce(0, segments.index.view(-1, 1).expand_as(x), x, "prod")
    return segments.zero_where_empty(products)


def median(x: Tensor, segments: Segments) -> Tensor:
    """The lower middle. Each column is sorted by value, and then by node."""
    if not len(x):
        return segments.sum(x)
    by_value = x.detach().t().contiguous().argsort(dim=1)
    by_node = segments.index.int()[by_value].argsort(dim=1, stable=True)
    middle = (segments.degree.cumsum(0) - segments.degree // 2 - 1).clamp(min=0)
    return segments.zero_where_empty(x.gather(0, by_value.gather(1, by_node[:, middle]).t()))


def var(x: Tensor, segments: Segments) -> Tensor:
    """The population variance. Deviations sum to 0, so no gradient passes through the mean."""
    return segments.mean(subtract(x, segments.to_arcs(segments.mean(x.detach()))).square())


def std(x: Tensor, segments: Segments) -> Tensor:
    """The std with PNA's epsilon. The paper's E[x^2] - E[x]^2 is equal, but cancels badly."""
    variance = segments.mean((x - segments.to_arcs(segments.mean(x.detach()))).square())
    return segments.zero_where_empty((variance + 1e-5).sqrt())


def moment(x: Tensor, segments: Segments, order: int) -> Tensor:
    """The root of a central moment, in units of the largest deviation so that no power overflows.

    A root magnifies noise: the cube root of 1e-17 is 2e-6. Rounding x moves the moment by a few
    units in the last place of max|x| / spread, so a moment below that is 0.
    """
    deviation = x - segments.to_arcs(segments.mean(x))
    spread = segments.max(deviation.detach().abs())
    spread = spread.where(spread > 0, 1)
    central = segments.mean((deviation / segments.to_arcs(spread)) ** order)
    precision = 1e-12 if x.element_size() == 8 else 1e-6
    real = central.abs() > precision * segments.max(x.detach().abs()) / spread
    size = central.abs().where(real, 1).pow(1 / order)
    return (central.sign() * size * spread).where(real, 0)


def logsumexp(x: Tensor, segments: Segments) -> Tensor:
    """log(sum(exp(x))). The largest message is taken off first, so that no power overflows."""
    largest = segments.max(x.detach())
    powers = segments.sum((x - segments.to_arcs(largest)).exp())
    return add(largest, powers.clamp(min=1).log())


def softmax(x: Tensor, segments: Segments, t: Tensor) -> Tensor:
    """The mean weighted by exp(t * x), shifted by the largest score against overflow."""
    scores = t * x
    powers = (scores - segments.to_arcs(segments.max(scores.detach()))).exp()
    return total(x * powers, segments) / segments.sum(powers).clamp(min=1)
