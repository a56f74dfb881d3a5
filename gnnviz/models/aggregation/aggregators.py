"""Every aggregator, defined once: what it captures, and its torch, exact and exported forms.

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
from typing import TYPE_CHECKING, Literal, NamedTuple

from gnnviz import limits

if TYPE_CHECKING:
    from torch import Tensor

    from gnnviz.models.aggregation.segments import Segments

Number = int | Fraction
STD_EPSILON = Fraction(1, 100_000)  # the PNA authors' value; it keeps the root's gradient finite


class Capture(IntEnum):
    """The most that an aggregate can keep of a multiset. Each includes those below it."""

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
    captures: Capture
    formula: str  # words, with TeX between dollar signs
    tensor: Callable[["Tensor", "Segments"], "Tensor"]
    of_values: Callable[[Sequence[Number]], Root]  # of at least one
    steps: str  # the arithmetic, as a template that `arithmetic.py` fills in
    script: str  # the exported script's body of `def NAME(x, reduce, target)`
    epsilon: Number = 0  # what the torch form adds under the root
    # Its value on a·x + b follows from its values on x and −x, for single numbers or for vectors.
    # That is how a tie on raw features is known to hold under every linear message.
    affine_on: Literal["numbers", "vectors"] | None = None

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


def _std(x: "Tensor", segments: "Segments") -> "Tensor":
    """The paper's E[x²] − E[x]² is the same variance, but cancels badly.

    Deviations sum to 0, so no gradient passes through the mean.
    """
    variance = segments.mean((x - segments.to_arcs(segments.mean(x.detach()))).square())
    return segments.zero_where_empty((variance + float(STD_EPSILON)).sqrt())


def _moment(order: int, x: "Tensor", segments: "Segments") -> "Tensor":
    deviation = x - segments.to_arcs(segments.mean(x))
    # Work in units of the largest deviation, so that high powers neither overflow nor vanish.
    spread = segments.max(deviation.detach().abs())
    spread = spread.where(spread > 0, 1)
    moment = segments.mean((deviation / segments.to_arcs(spread)) ** order)
    # A root magnifies noise: the cube root of 1e-17 is 2e-6. Rounding x moves this moment by a
    # few units in the last place of max|x| / spread, so a moment below that is 0.
    precision = 1e-12 if x.element_size() == 8 else 1e-6
    real = moment.abs() > precision * segments.max(x.detach().abs()) / spread
    root = moment.abs().where(real, 1).pow(1 / order)
    return (moment.sign() * root * spread).where(real, 0)


_MOMENT_STEPS = "μ = {mean}; ({deviations}) / {d} = {power}; its {root}"
_STD_SCRIPT = """\
variance = reduce((x - reduce(x, "mean")[target]) ** 2, "mean")
return (variance + 1e-5).sqrt() * reduce(torch.ones_like(x), "max")  # 0 with no neighbour"""
_MOMENT_SCRIPT = """\
deviation = x - reduce(x, "mean")[target]
spread = reduce(deviation.abs(), "max")
spread = spread.where(spread > 0, 1)
moment = reduce((deviation / spread[target]) ** {order}, "mean")
real = moment.abs() > 1e-12 * reduce(x.abs(), "max") / spread  # roots magnify noise
return moment.sign() * moment.abs() ** (1 / {order}) * spread * real"""

AGGREGATORS: dict[str, Aggregator] = {
    "sum": Aggregator(
        Capture.MULTISET,
        r"$\sum x$",
        lambda x, segments: segments.sum(x),
        lambda v: Root(sum(v)),
        "{added}",
        'return reduce(x, "sum")',
        affine_on="vectors",
    ),
    "mean": Aggregator(
        Capture.PROPORTIONS,
        r"$μ = \frac{1}{d} \sum x$",
        lambda x, segments: segments.mean(x),
        lambda v: Root(Fraction(sum(v), len(v))),
        "({added}) / {d}",
        'return reduce(x, "mean")',
        affine_on="vectors",
    ),
    "max": Aggregator(
        Capture.SET,
        "the largest $x$",
        lambda x, segments: segments.max(x),
        lambda v: Root(max(v)),
        "max({listed})",
        'return reduce(x, "max")',
        affine_on="numbers",
    ),
    "min": Aggregator(
        Capture.SET,
        "the smallest $x$",
        lambda x, segments: segments.min(x),
        lambda v: Root(min(v)),
        "min({listed})",
        'return reduce(x, "min")',
        affine_on="numbers",
    ),
    "std": Aggregator(
        Capture.PROPORTIONS,
        r"$\sqrt{\frac{1}{d} \sum (x − μ)^2}$",
        _std,
        partial(_exact_moment, 2),
        _MOMENT_STEPS,
        _STD_SCRIPT,
        STD_EPSILON,
        affine_on="numbers",
    ),
    **{
        f"moment{order}": Aggregator(
            Capture.PROPORTIONS,
            rf"$\sqrt[{order}]{{\frac{{1}}{{d}} \sum (x − μ)^{order}}}$, keeping the sign",
            partial(_moment, order),
            partial(_exact_moment, order),
            _MOMENT_STEPS,
            _MOMENT_SCRIPT.format(order=order),
            affine_on="numbers",
        )
        for order in range(3, limits.MOMENT + 1)
    },
}


def aggregate(name: str, messages: "Tensor", segments: "Segments") -> "Tensor":
    return AGGREGATORS[name].tensor(messages, segments)
