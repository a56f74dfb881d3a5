"""Aggregates under degree scalers, and which of them tie.

A tie is exact where the arithmetic allows. Otherwise it says to how many digits it holds. A
difference is always proven.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property

from gnnviz.errors import InputError, UndefinedError
from gnnviz.models.aggregation import reals
from gnnviz.models.aggregation.aggregators import Aggregator, aggregator, naming
from gnnviz.models.aggregation.exact import Budget
from gnnviz.models.aggregation.reals import Interval, Real
from gnnviz.models.aggregation.scalers import exact_factor, scaler
from gnnviz.models.aggregation.typed import Columns, Number

DELTA_RANGE = (0.01, 100.0)
EXACT = math.inf  # the digits to which exactly equal numbers agree


@dataclass(frozen=True)
class Cell:
    """One aggregator under one scaler, on one multiset."""

    values: tuple[Decimal, ...]  # one an entry
    tied_with: tuple[int, ...]  # the other multisets that give the same
    in_layer: tuple[Decimal, ...]  # with a layer's ε
    tied_in_layer: tuple[int, ...]
    digits: int | None = None  # to which those ties are known to hold; None if all are exact


@dataclass(frozen=True)
class Scaled:
    """The `aggregate` of some numbers, times a scaler's factor."""

    aggregator: Aggregator
    numbers: Sequence[Number]
    aggregate: Real
    scaler: str
    delta: float

    @cached_property
    def value(self) -> Real:
        if self.aggregate == 0:
            return 0
        factor = exact_factor(self.scaler, len(self.numbers), self.delta)
        return reals.multiply(self.aggregate, factor)

    @cached_property
    def key(self) -> Hashable | None:
        """Equal for two values exactly when they are equal. None where that cannot be decided.

        Write d + 1 = bᵏ with b as small as possible, so that S(d, α) = (k·ln b / δ)^α. The ratio of
        the logarithms of two different such b is transcendental (Gelfond-Schneider), and exact
        aggregates are algebraic. So non-zero values can tie only for the same b, where ln b and δ
        cancel.
        """
        if not (alpha := scaler(self.scaler).alpha) or self.aggregate == 0:
            return None if isinstance(self.value, Interval) else self.value
        base, k = _as_power(len(self.numbers) + 1)
        rest = reals.multiply(self.aggregate, reals.power(k, alpha))
        return None if isinstance(rest, Interval) else (base, rest)


def agreement(a: Scaled, b: Scaled) -> float | None:
    """The digits to which two values of one aggregator agree: EXACT, a count, or None if they
    differ."""
    if a.key is not None and b.key is not None:
        return EXACT if a.key == b.key else None
    chosen, factors = a.aggregator, scaler(a.scaler)
    if a.numbers and b.numbers and (len(a.numbers) == len(b.numbers) or not factors.reads_degree):
        if chosen.kept(a.numbers) == chosen.kept(b.numbers):
            return EXACT
        if a.aggregate == b.aggregate and not isinstance(a.aggregate, Interval):
            return EXACT
        decided = not isinstance(a.aggregate, Interval) and not isinstance(b.aggregate, Interval)
        if (decided or chosen.injective) and reals.sign(
            exact_factor(a.scaler, len(a.numbers), a.delta)
        ):
            return None
    return reals.shared_digits(a.value, b.value)


def joint_agreement(left: Sequence[Scaled], right: Sequence[Scaled]) -> float | None:
    """The digits to which two vectors agree: the least `agreement` of any entry."""
    least = EXACT
    for a, b in zip(left, right, strict=True):
        if (digits := agreement(a, b)) is None:
            return None
        least = min(least, digits)
    return least


@cache
def _as_power(n: int) -> tuple[int, int]:
    """(b, k) with bᵏ = n and k as large as possible."""
    roots = ((round(n ** (1 / k)), k) for k in range(n.bit_length(), 0, -1))
    return next((base, k) for base, k in roots if base**k == n)


def factor(text: str, degree: float, delta: float) -> float:
    """S(d). As in a layer, degree 1 stands in for 0, where the aggregate is 0 anyway."""
    if text == "linear":
        return degree
    if (alpha := scaler(text).alpha) is not None:
        return float((math.log1p(max(degree, 1)) / delta) ** float(alpha))
    value = exact_factor(text, degree, delta)
    with naming(scaler(text).subject):
        return float(reals.decimal(value))


def delta_of(histogram: Sequence[tuple[int, int]]) -> float:
    """δ, the mean of ln(d + 1), from pairs of (degree, count). 1 stands in for 0."""
    total = sum(count * math.log1p(degree) for degree, count in histogram)
    return total / sum(count for _, count in histogram) if total else 1.0


def check_delta(delta: float) -> float:
    if not DELTA_RANGE[0] <= delta <= DELTA_RANGE[1]:
        raise InputError(f"δ must be from {DELTA_RANGE[0]:g} to {DELTA_RANGE[1]:g}, not {delta:g}.")
    return delta


def row(
    multisets: Sequence[Columns], text: str, scalers: Sequence[str], delta: float
) -> dict[str, list[Cell]]:
    """For each scaler, one cell a multiset. Raises `UndefinedError` if any has no value."""
    rows = {}
    for name, outcome in outcomes(multisets, text, scalers, delta).items():
        if isinstance(outcome, UndefinedError):
            raise outcome
        rows[name] = outcome
    return rows


def outcomes(
    multisets: Sequence[Columns], text: str, scalers: Sequence[str], delta: float
) -> dict[str, list[Cell] | UndefinedError]:
    """For each scaler, one cell a multiset, or the error if any has no value."""
    chosen, budget = aggregator(text), Budget()

    @cache
    def aggregates(in_layer: bool) -> list[list[Real]]:
        return [[chosen.exact(entry, in_layer, budget) for entry in m.entries] for m in multisets]

    def under(name: str, found: list[list[Real]]) -> list[Cell]:
        vectors = [
            [Scaled(chosen, *pair, name, delta) for pair in zip(m.entries, values, strict=True)]
            for m, values in zip(multisets, found, strict=True)
        ]
        cells = []
        for i, vector in enumerate(vectors):
            others = {j: joint_agreement(vector, v) for j, v in enumerate(vectors) if j != i}
            tied = {j: digits for j, digits in others.items() if digits is not None}
            least, scaled = min(tied.values(), default=EXACT), [entry.value for entry in vector]
            with naming(chosen.subject):
                values = tuple(map(reals.decimal, scaled))
            digits = None if least == EXACT else int(least)
            cells.append(Cell(values, tuple(tied), values, tuple(tied), digits))
        return cells

    def outcome(name: str) -> list[Cell] | UndefinedError:
        try:
            pure = under(name, aggregates(False))
            layer = under(name, aggregates(True)) if chosen.has_epsilon else pure
        except UndefinedError as error:
            return error
        return [
            Cell(a.values, a.tied_with, b.values, b.tied_with, a.digits)
            for a, b in zip(pure, layer, strict=True)
        ]

    return {name: outcome(name) for name in scalers}


def in_words(digits: int | None) -> str:
    """A tie in words: "tie", or such as "tie to 50 digits"."""
    return "tie" if digits is None else f"tie to {digits} digits"
