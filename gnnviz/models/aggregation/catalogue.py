"""The aggregators that have a name. Six are primitive, and the others are formulas in those."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple

from gnnviz import limits


class Capture(IntEnum):
    """The most that an aggregate can keep of a multiset. Each includes those below it."""

    SET = 0
    PROPORTIONS = 1
    MULTISET = 2


class Parameter(NamedTuple):
    """A number that tunes an aggregator. It lies from −`largest` to `largest`."""

    name: str
    default: int
    largest: int


@dataclass(frozen=True)
class BuiltIn:
    """An aggregator with a name, which any formula can use as a reduction.

    Attributes:
        definition: Its formula, or None for a primitive.
        in_layer: The formula that a layer computes, where that differs.
        reaches_bound: Under some encoding of the messages, it keeps all that it `captures`.
        injective: On rational numbers it keeps all that it `captures`, unless its parameter is 0.
            For sums of exponentials that follows from the Lindemann-Weierstrass theorem.
        affine_on: Its value on a·x + b follows from its values on x and −x, for single numbers or
            for vectors. So a tie on raw features holds under every linear message.
    """

    captures: Capture
    definition: str | None = None
    parameter: Parameter | None = None
    in_layer: str | None = None
    reaches_bound: bool = False
    injective: bool = False
    affine_on: Literal["numbers", "vectors"] | None = None


_SET, _PROPORTIONS, _MULTISET = Capture

BUILT_IN: dict[str, BuiltIn] = {
    "sum": BuiltIn(_MULTISET, reaches_bound=True, affine_on="vectors"),
    "mean": BuiltIn(_PROPORTIONS, reaches_bound=True, affine_on="vectors"),
    "max": BuiltIn(_SET, reaches_bound=True, affine_on="numbers"),
    "min": BuiltIn(_SET, reaches_bound=True, affine_on="numbers"),
    "std": BuiltIn(
        _PROPORTIONS,
        "sqrt(mean((x - mean(x))^2))",
        in_layer="sqrt(var(x) + 1e-5)",  # the PNA authors' ε keeps the root's gradient finite
        affine_on="numbers",
    ),
    **{
        f"moment{order}": BuiltIn(
            _PROPORTIONS, f"root(mean((x - mean(x))^{order}), {order})", affine_on="numbers"
        )
        for order in range(3, limits.MOMENT + 1)
    },
    "var": BuiltIn(_PROPORTIONS, "mean((x - mean(x))^2)", affine_on="numbers"),
    "median": BuiltIn(_PROPORTIONS, affine_on="numbers"),  # the lower middle, as in PyG
    "product": BuiltIn(_MULTISET, reaches_bound=True),
    "vpa": BuiltIn(_MULTISET, "sum(x) / sqrt(d)", reaches_bound=True, affine_on="vectors"),
    "logsumexp": BuiltIn(_MULTISET, "log(sum(exp(x)))", reaches_bound=True, injective=True),
    "softmax": BuiltIn(
        _PROPORTIONS,
        "sum(x * exp(t * x)) / sum(exp(t * x))",
        Parameter("t", 1, limits.SOFTMAX_T),
        reaches_bound=True,
        injective=True,
    ),
    "powermean": BuiltIn(
        _PROPORTIONS, "mean(x^p)^(1 / p)", Parameter("p", 2, limits.POWERMEAN_P), reaches_bound=True
    ),
}
