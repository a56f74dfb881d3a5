"""Searches through all small multisets: for a pair that ties, and for how many stay distinct."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from itertools import combinations_with_replacement
from typing import Literal

from gnnviz.errors import UndefinedError
from gnnviz.models.aggregation import reals
from gnnviz.models.aggregation.aggregators import AGGREGATORS, aggregator, naming
from gnnviz.models.aggregation.reals import Real, Root
from gnnviz.models.aggregation.ties import Scaled, factor, joint_agreement
from gnnviz.models.aggregation.typed import Element, Multiset

Domain = Literal["positive", "natural", "signed", "labels"]
LETTERS = "abcdefghijkl"
ORDERS = {  # in which aggregators are added
    "moments": ("mean", "std", "moment3", "moment4", "moment5", "moment6"),
    "pna": ("mean", "max", "min", "std", "moment3", "moment4"),
}


def elements_of(domain: Domain, count: int) -> list[Element]:
    """The first `count` values of a domain, the simplest first."""
    if domain == "labels":
        return list(LETTERS[:count])
    if domain == "signed":
        return [((i + 1) // 2 * (1 if i % 2 else -1),) for i in range(count)]
    return [(i + (domain == "positive"),) for i in range(count)]


def smallest_tie(
    aggregators: Sequence[str],
    scalers: Sequence[str],
    elements: Sequence[Element],
    most: int,
    cancelled: Callable[[], bool] = lambda: False,
    delta: float = 1.0,
) -> tuple[Multiset, ...] | None:
    """Two different multisets of 1 to `most` elements on which every scaled aggregate ties.

    The larger of the two is as small as can be. The result is () if there is no such pair, and
    None if the search was cancelled. A multiset on which a formula has no value is passed over,
    and `UndefinedError` is raised if all are. `ties.row` says whether the tie is exact. Only a
    scaler that is a formula can make it depend on δ.
    """
    chosen = sorted(map(aggregator, aggregators), key=lambda a: not a.injective)
    exact = lru_cache(maxsize=20_000)(lambda place, numbers: chosen[place].exact(numbers))
    cheapest = "identity" if "identity" in scalers else scalers[0]

    scale_at = cache(lambda degree: factor(cheapest, degree, delta))

    @lru_cache(maxsize=64)
    def entries(multiset: Multiset) -> list[tuple[int, ...]]:
        if isinstance(multiset[0], str):
            counts = [multiset.count(label) for label in elements]
            return [(1,) * count + (0,) * (len(multiset) - count) for count in counts]
        return [tuple(int(element[0]) for element in multiset)]

    def outputs(multiset: Multiset) -> list[Scaled]:
        return [
            Scaled(chosen[place], numbers, exact(place, numbers), scaler, delta)
            for scaler in scalers
            for place in range(len(chosen))
            for numbers in entries(multiset)
        ]

    def signature(multiset: Multiset, place: int) -> Hashable:
        if chosen[place].injective and cheapest == "identity":
            return chosen[place].kept(multiset)
        scale = scale_at(len(multiset))
        return tuple(_roughly(exact(place, numbers), scale) for numbers in entries(multiset))

    # Multisets are filed by one aggregator's rough value, and those that share it by the next
    # one's. So most are never given to the later aggregators, and few are compared exactly.
    filed: dict[Hashable, list[Multiset]] = {}

    def alike(multiset: Multiset) -> list[Multiset]:
        path: Hashable = ()
        for place in range(len(chosen)):
            if path not in filed:
                break
            for waiting in filed[path]:
                with suppress(UndefinedError):
                    filed[path, signature(waiting, place)] = [waiting]
            filed[path] = []
            path = path, signature(multiset, place)
        return filed.setdefault(path, [])

    failure, defined = None, False
    for size in range(1, most + 1):
        for last, newest in enumerate(elements):  # so that simple values are tried first
            for rest in combinations_with_replacement(elements[: last + 1], size - 1):
                if cancelled():
                    return None
                multiset = (*rest, newest)
                try:
                    defined = defined or _have_values(outputs(multiset))
                    others = alike(multiset)
                    mine = outputs(multiset) if others else []
                except UndefinedError as error:
                    failure = error
                    continue
                for other in others:
                    with suppress(UndefinedError):
                        if joint_agreement(outputs(other), mine) is not None:
                            return tuple(sorted(other)), tuple(sorted(multiset))
                others.append(multiset)
    if failure and not defined:
        raise failure
    return ()


def _have_values(outputs: list[Scaled]) -> bool:
    """True, unless one overflows, which raises."""
    for output in outputs:
        value = output.value
        with naming(output.aggregator.subject):
            reals.decimal(value)
    return True


def _roughly(value: Real, scale: float) -> str:
    """The product to 7 digits. The factor π keeps round numbers away from where rounding turns."""
    if isinstance(value, int | Fraction) and reals.bits(value) < 1_000:
        size = float(value)
    elif isinstance(value, Root) and reals.bits(value.power) < 1_000:
        size = math.copysign(abs(float(value.power)) ** (1 / value.order), value.power)
    else:
        size = float(reals.decimal(value))
    return f"{size * scale * math.pi + 0.0:.6e}"


def distinct_shares(
    aggregators: Sequence[str],
    sizes: Sequence[int],
    values: int,
    cancelled: Callable[[], bool] = lambda: False,
) -> dict[int, list[float]] | None:
    """For each size, the share of multisets of 0 to `values` - 1 that tie with no other of that
    size, under the first aggregator, the first two, and so on."""
    shares: dict[int, list[float]] = {}
    for size in sizes:
        multisets = list(combinations_with_replacement(range(values), size))
        classes = [0] * len(multisets)
        for name in aggregators:
            if cancelled():
                return None
            numbers: dict[Hashable, int] = {}
            signatures = zip(classes, map(AGGREGATORS[name].exact, multisets), strict=True)
            classes = [numbers.setdefault(signature, len(numbers)) for signature in signatures]
            alone = sum(count == 1 for count in Counter(classes).values())
            shares.setdefault(size, []).append(alone / len(multisets))
    return shares
