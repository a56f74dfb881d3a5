"""Aggregates under degree scalers, with ties decided exactly."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache

from gnnviz.errors import InputError
from gnnviz.models.aggregation.aggregators import AGGREGATORS, Root
from gnnviz.models.aggregation.scalers import scaler_alpha
from gnnviz.models.aggregation.typed import Columns

DELTA_RANGE = (0.01, 100.0)


@dataclass(frozen=True)
class Cell:
    """One aggregator under one scaler, on one multiset."""

    values: tuple[Decimal, ...]  # one an entry
    tied_with: tuple[int, ...]  # the other multisets that give exactly the same
    in_layer: tuple[Decimal, ...]  # with a layer's ε
    tied_in_layer: tuple[int, ...]


def key(root: Root, scaler: str, degree: int) -> Hashable:
    """Equal for two scaled aggregates of one kind exactly when they are equal as real numbers.

    Write d + 1 = bᵏ with b as small as possible, so that S(d, α) = (k·ln b / δ)^α. The ratio of the
    logarithms of two different such b is transcendental (Gelfond-Schneider), and the aggregates are
    algebraic. So non-zero values can tie only for the same b, where ln b and δ cancel.
    """
    alpha = _exact_alpha(scaler)
    if not root.power or alpha == 0:
        return root.power
    if alpha is None:
        return root.power * Fraction(degree) ** root.order
    base, k = _as_power(degree + 1)
    size = abs(Fraction(root.power)) ** alpha.denominator * Fraction(k) ** (
        alpha.numerator * root.order
    )
    return base, root.power > 0, size


@cache
def _exact_alpha(scaler: str) -> Fraction | None:
    alpha = scaler_alpha(scaler)
    return None if alpha is None else Fraction(str(alpha))


@cache
def _as_power(n: int) -> tuple[int, int]:
    """(b, k) with bᵏ = n and k as large as possible."""
    roots = ((round(n ** (1 / k)), k) for k in range(n.bit_length(), 0, -1))
    return next((base, k) for base, k in roots if base**k == n)


def factor(scaler: str, degree: float, delta: float) -> float:
    """S(d). As in a layer, degree 1 stands in for 0, where the aggregate is 0 anyway."""
    alpha = scaler_alpha(scaler)
    return degree if alpha is None else float((math.log1p(max(degree, 1)) / delta) ** alpha)


def delta_of(histogram: Sequence[tuple[int, int]]) -> float:
    """δ, the mean of ln(d + 1), from pairs of (degree, count). 1 stands in for 0."""
    total = sum(count * math.log1p(degree) for degree, count in histogram)
    return total / sum(count for _, count in histogram) if total else 1.0


def check_delta(delta: float) -> float:
    if not DELTA_RANGE[0] <= delta <= DELTA_RANGE[1]:
        raise InputError(f"δ must be from {DELTA_RANGE[0]:g} to {DELTA_RANGE[1]:g}, not {delta:g}.")
    return delta


def row(
    multisets: Sequence[Columns], aggregator: str, scalers: Sequence[str], delta: float
) -> dict[str, list[Cell]]:
    """For each scaler, one cell a multiset."""
    definition = AGGREGATORS[aggregator]

    def form(in_layer: bool) -> dict[str, list[tuple[tuple[Decimal, ...], tuple[int, ...]]]]:
        roots = [[definition.exact(entry, in_layer) for entry in m.entries] for m in multisets]
        plain = [[root.decimal() for root in own] for own in roots]
        result = {}
        for scaler in scalers:
            keys = [
                [key(r, scaler, m.size) for r in own]
                for m, own in zip(multisets, roots, strict=True)
            ]
            result[scaler] = [
                (
                    tuple(value * Decimal(factor(scaler, m.size, delta)) for value in plain[i]),
                    tuple(j for j, other in enumerate(keys) if j != i and other == keys[i]),
                )
                for i, m in enumerate(multisets)
            ]
        return result

    pure = form(False)
    layer = form(True) if definition.epsilon else pure
    return {s: [Cell(*a, *b) for a, b in zip(pure[s], layer[s], strict=True)] for s in scalers}
