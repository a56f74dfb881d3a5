"""A line-up of aggregators, compared on single neighbourhoods. Nothing here needs torch.

Each function gives one immutable result an aggregator, in the line-up's order. An aggregator that
has no value gets an `error` in its result, and the others are unaffected.
"""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, combinations_with_replacement

from gnnviz import limits
from gnnviz.errors import InputError, UndefinedError, quoted
from gnnviz.jobs.cancellation import Cancelled, never, stop_if
from gnnviz.models.aggregation import search, ties, typed
from gnnviz.models.aggregation.aggregators import Aggregator, Capture, aggregator
from gnnviz.models.aggregation.ties import Cell, Scaled
from gnnviz.models.aggregation.typed import Element, Multiset
from gnnviz.models.architectures import AGGREGATOR, ModelSpec, preset

LineUp = tuple[Aggregator, ...]
_LABELS, _MOST_LABELS, _ENCODINGS = "abc", 4, 24


def line_up(texts: Iterable[str]) -> LineUp:
    """The aggregators of these names and formulas. No two may share a title."""
    given = list(texts)
    limits.check(len(given), limits.MODELS, "aggregators", "The line-up")
    chosen = tuple(map(aggregator, given))
    for first, second in combinations(chosen, 2):
        if first.title == second.title:
            raise InputError(f"The line-up has {quoted(first.title)} twice.")
    return chosen


def models(aggregators: LineUp) -> tuple[ModelSpec, ...]:
    """The one network `agg:A` with each aggregator, for Explore, a census or a race."""
    return tuple(preset(AGGREGATOR + chosen.text) for chosen in aggregators)


@dataclass(frozen=True)
class Values:
    """An aggregator on each neighbourhood.

    Attributes:
        multisets: The neighbourhoods.
        cells: One a neighbourhood, or none if there is an `error`.
        ties: The groups of neighbourhoods, by their places, that get one value.
        digits: To how many digits those ties are known to hold; None if all are exact.
    """

    aggregator: Aggregator
    multisets: tuple[Multiset, ...]
    scaler: str
    cells: tuple[Cell, ...] = ()
    ties: tuple[tuple[int, ...], ...] = ()
    digits: int | None = None
    error: str = ""


def values(
    aggregators: LineUp, multisets: Sequence[Multiset], scaler: str = "identity", delta: float = 1.0
) -> tuple[Values, ...]:
    """Each aggregator's exact values on the multisets, and which of them tie."""
    given = tuple(map(tuple, multisets))
    return tuple(_values(chosen, given, scaler, delta) for chosen in aggregators)


@lru_cache(maxsize=256)  # a keystroke changes one aggregator, and a page asks several times
def _values(
    chosen: Aggregator, multisets: tuple[Multiset, ...], scaler: str, delta: float
) -> Values:
    encoded = typed.columns(multisets)
    try:
        cells = ties.row(encoded, chosen.text, [scaler], delta)[scaler]
    except UndefinedError as error:
        return Values(chosen, multisets, scaler, error=str(error))
    groups = {tuple(sorted((i, *c.tied_with))) for i, c in enumerate(cells) if c.tied_with}
    digits = min((cell.digits for cell in cells if cell.digits is not None), default=None)
    return Values(chosen, multisets, scaler, tuple(cells), tuple(sorted(groups)), digits)


@dataclass(frozen=True)
class SmallestTie:
    """The smallest two multisets that fool an aggregator, or () if none of those tried does.

    Attributes:
        elements: What the multisets were drawn from.
        most: The size of the largest multiset tried.
        digits: To how many digits the tie is known to hold; None if it is exact.
    """

    aggregator: Aggregator
    elements: tuple[Element, ...]
    most: int
    pair: tuple[Multiset, ...] = ()
    digits: int | None = None
    error: str = ""


def smallest_ties(
    aggregators: LineUp,
    domain: search.Domain = "positive",
    count: int = 8,
    most: int = 6,
    cancelled: Cancelled = never,
) -> tuple[SmallestTie, ...]:
    """Each aggregator's smallest tie among the multisets of up to `most` of the domain's first
    `count` values."""
    elements = tuple(search.elements_of(domain, count))

    def searched(chosen: Aggregator) -> SmallestTie:
        try:
            pair = search.smallest_tie([chosen.text], ["identity"], elements, most, cancelled)
        except UndefinedError as error:
            return SmallestTie(chosen, elements, most, error=str(error))
        stop_if(cancelled)
        if not pair:
            return SmallestTie(chosen, elements, most)
        return SmallestTie(chosen, elements, most, pair, values((chosen,), pair)[0].digits)

    return tuple(map(searched, aggregators))


@dataclass(frozen=True)
class Kept:
    """What an aggregator keeps of a multiset when a network is free to encode its elements.

    Attributes:
        bound: The most that it can keep. This is proven.
        reached: Whether it is known to keep all of that.
        lost: Two multisets of labels that the bound tells apart, and that tied under every
            encoding tried. () if there are none among the small ones.
    """

    aggregator: Aggregator
    bound: Capture
    reached: bool
    lost: tuple[Multiset, ...] = ()
    error: str = ""

    @property
    def words(self) -> str:
        """Such as "the set", "at most the multiset" or "less than the proportions"."""
        kept = f"the {self.bound.name.lower()}"
        return kept if self.reached else f"{'less than' if self.lost else 'at most'} {kept}"


def kept(aggregators: LineUp, cancelled: Cancelled = never) -> tuple[Kept, ...]:
    """What each aggregator keeps of a multiset."""
    return tuple(_kept(chosen, cancelled) for chosen in aggregators)


def _kept(chosen: Aggregator, cancelled: Cancelled) -> Kept:
    if chosen.reaches_bound:
        return Kept(chosen, chosen.captures, True)
    sizes = range(1, _MOST_LABELS + 1)
    multisets = [m for size in sizes for m in combinations_with_replacement(_LABELS, size)]
    pairs = [(a, b) for a, b in combinations(multisets, 2) if chosen.kept(a) != chosen.kept(b)]
    rng, errors = random.Random(0), []
    for trial in range(_ENCODINGS):
        stop_if(cancelled)
        # Half have no negative numbers, for formulas that take logs or roots, and half are small.
        low, unit = (1, -999)[trial % 2], (1000, 100)[trial // 2 % 2]
        code = {label: Fraction(rng.randint(low, 999), unit) for label in _LABELS}
        try:
            scaled = {}
            for multiset in {multiset for pair in pairs for multiset in pair}:
                numbers = [code[label] for label in multiset]
                scaled[multiset] = Scaled(chosen, numbers, chosen.exact(numbers), "identity", 1.0)
        except UndefinedError as error:
            errors.append(str(error))
            continue
        pairs = [(a, b) for a, b in pairs if ties.agreement(scaled[a], scaled[b]) is not None]
    if len(errors) == _ENCODINGS:
        return Kept(chosen, chosen.captures, False, error=errors[0])
    smallest = min(pairs, key=lambda pair: len(pair[0]) + len(pair[1]), default=())
    return Kept(chosen, chosen.captures, False, smallest)
