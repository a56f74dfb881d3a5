"""Every aggregator, defined once: what it can see, its torch form and its exact form.

The torch form maps messages (arcs, F) to one row a node. It uses only its arguments' methods, so
this module does not load torch. The exact form maps rational numbers to a `Root`. Both give 0 for
no input.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from gnnviz import limits

if TYPE_CHECKING:
    from torch import Tensor

    from gnnviz.nn.groups import Groups

Number = int | Fraction
STD_EPSILON = Fraction(1, 100_000)  # the PNA authors' value; it keeps the root's gradient finite


class View(IntEnum):
    """The most that an aggregate can keep of a multiset. Each view includes those below it."""

    SET = 0
    PROPORTIONS = 1
    MULTISET = 2


class Root(NamedTuple):
    """The real number sign(power) · |power|^(1 / order), held exactly."""

    power: Number
    order: int = 1

    def decimal(self) -> Decimal:
        size = Decimal(abs(self.power.numerator)) / self.power.denominator
        root = size if self.order == 1 else size ** (Decimal(1) / self.order)
        return -root if self.power < 0 else root


@dataclass(frozen=True)
class Aggregator:
    view: View
    formula: str
    tensor: Callable[["Tensor", "Groups"], "Tensor"]
    of_values: Callable[[Sequence[Number]], Root]  # of at least one
    steps: str  # the arithmetic, as a template that `multisets.arithmetic` fills in
    epsilon: Number = 0  # what the torch form adds under the root

    def exact(self, values: Sequence[Number], in_layer: bool = False) -> Root:
        """The exact value: the pure one, or with the ε that a layer adds."""
        if not values:
            return Root(0)
        root = self.of_values(values)
        return Root(root.power + self.epsilon, root.order) if in_layer else root


def _exact_moment(order: int, values: Sequence[Number]) -> Root:
    """E[(x − μ)ⁿ], with x − μ written as (d·x − Σx) / d so that whole numbers stay whole."""
    d, total = len(values), sum(values)
    return Root(Fraction(sum((d * x - total) ** order for x in values), d ** (order + 1)), order)


def _std(x: "Tensor", groups: "Groups") -> "Tensor":
    """The paper's E[x²] − E[x]² is the same variance, but cancels badly.

    Deviations sum to 0, so no gradient passes through the mean.
    """
    variance = groups.mean((x - groups.to_arcs(groups.mean(x.detach()))).square())
    return groups.zero_where_empty((variance + float(STD_EPSILON)).sqrt())


def _moment(order: int, x: "Tensor", groups: "Groups") -> "Tensor":
    deviation = x - groups.to_arcs(groups.mean(x))
    # Work in units of the largest deviation, so that high powers neither overflow nor vanish.
    spread = groups.max(deviation.detach().abs())
    spread = spread.where(spread > 0, 1)
    moment = groups.mean((deviation / groups.to_arcs(spread)) ** order)
    # A root magnifies noise: the cube root of 1e-17 is 2e-6. Rounding x moves this moment by a
    # few units in the last place of max|x| / spread, so a moment below that is 0.
    precision = 1e-12 if x.element_size() == 8 else 1e-6
    real = moment.abs() > precision * groups.max(x.detach().abs()) / spread
    root = moment.abs().where(real, 1).pow(1 / order)
    return (moment.sign() * root * spread).where(real, 0)


_MOMENT_STEPS = "μ = {mean}; ({deviations}) / {d} = {power}; its {root}"
AGGREGATORS: dict[str, Aggregator] = {
    "sum": Aggregator(
        View.MULTISET, "Σ x", lambda x, groups: groups.sum(x), lambda v: Root(sum(v)), "{added}"
    ),
    "mean": Aggregator(
        View.PROPORTIONS,
        "μ = Σ x / d",
        lambda x, groups: groups.mean(x),
        lambda v: Root(Fraction(sum(v), len(v))),
        "({added}) / {d}",
    ),
    "max": Aggregator(
        View.SET,
        "the largest x",
        lambda x, groups: groups.max(x),
        lambda v: Root(max(v)),
        "max({listed})",
    ),
    "min": Aggregator(
        View.SET,
        "the smallest x",
        lambda x, groups: groups.min(x),
        lambda v: Root(min(v)),
        "min({listed})",
    ),
    "std": Aggregator(
        View.PROPORTIONS,
        "the square root of Σ (x − μ)² / d",
        _std,
        partial(_exact_moment, 2),
        _MOMENT_STEPS,
        STD_EPSILON,
    ),
    **{
        f"moment{order}": Aggregator(
            View.PROPORTIONS,
            f"the n-th root of Σ (x − μ)ⁿ / d with n = {order}, keeping the sign",
            partial(_moment, order),
            partial(_exact_moment, order),
            _MOMENT_STEPS,
        )
        for order in range(3, limits.MOMENT + 1)
    },
}
