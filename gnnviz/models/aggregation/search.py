"""Searches through all small multisets: for a pair that ties, and for how many stay distinct."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import combinations_with_replacement
from typing import Literal

from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.aggregation.ties import key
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
) -> tuple[Multiset, ...] | None:
    """Two different multisets of 1 to `most` elements on which every scaled aggregate ties.

    The larger of the two is as small as can be. The result is () if there is no such pair, and
    None if the search was cancelled.
    """

    def column(values: tuple[int, ...], scaler: str) -> Hashable:
        return tuple(
            key(AGGREGATORS[name].exact(values), scaler, len(values)) for name in aggregators
        )

    one_hot = cache(lambda ones, size, scaler: column((1,) * ones + (0,) * (size - ones), scaler))

    def signature(multiset: Multiset, scaler: str) -> Hashable:
        if isinstance(multiset[0], str):
            return tuple(one_hot(multiset.count(x), len(multiset), scaler) for x in elements)
        return column(tuple(int(element[0]) for element in multiset), scaler)

    # Multisets are filed by a hash under the cheapest scaler. Only those filed together are then
    # compared, exactly and under every scaler.
    cheapest = "identity" if "identity" in scalers else scalers[0]
    filed: dict[int, list[Multiset]] = {}
    for size in range(1, most + 1):
        for last, newest in enumerate(elements):  # so that simple values are tried first
            for rest in combinations_with_replacement(elements[: last + 1], size - 1):
                if cancelled():
                    return None
                multiset = (*rest, newest)
                alike = filed.setdefault(hash(signature(multiset, cheapest)), [])
                for other in alike:
                    if all(signature(other, s) == signature(multiset, s) for s in scalers):
                        return tuple(sorted(other)), tuple(sorted(multiset))
                alike.append(multiset)
    return ()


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
