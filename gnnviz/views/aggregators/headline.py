"""Which of the line-up tell the neighbourhoods apart, in words, and what to try next."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gnnviz import limits
from gnnviz.errors import listed
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.aggregation.typed import Element, Multiset, spell
from gnnviz.studies.aggregators.line_up import LineUp, values

_MOST_TRIED = 50  # neighbours, past which trying every addition would hold up the page
_MOMENTS = tuple(chosen for name, chosen in AGGREGATORS.items() if name.startswith("moment"))
_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight")


class Suggestion(NamedTuple):
    """Neighbourhood `name` is to become `multiset`."""

    action: str
    name: str
    multiset: Multiset


def _separating(
    aggregators: LineUp, multisets: Sequence[Multiset], scaler: str = "identity"
) -> LineUp:
    """The aggregators that give every multiset its own value."""
    results = values(aggregators, multisets, scaler)
    return tuple(found.aggregator for found in results if not found.ties and not found.error)


def _titles(aggregators: LineUp) -> str:
    return listed([chosen.title for chosen in aggregators])


def _subject(aggregators: LineUp, verb: str) -> str:
    """A formula keeps its small letter at the start of a sentence."""
    titles = _titles(aggregators)
    if aggregators[0].title.isalnum():
        titles = titles[0].upper() + titles[1:]
    return f"{titles} {verb}{'' if aggregators[1:] else 's'}"


def answer(named: Mapping[str, Multiset], aggregators: LineUp) -> str:
    if len(named) < 2:
        return "It takes two neighbourhoods to compare. Mend the one that cannot be read."
    contents = [sorted(multiset) for multiset in named.values()]
    for content in contents:
        twins = [name for name, other in zip(named, contents, strict=True) if other == content]
        if twins[1:]:
            return f"{listed(twins)} have the same neighbours, so nothing can tell them apart."
    multisets = list(named.values())
    failed = tuple(found.aggregator for found in values(aggregators, multisets) if found.error)
    defined = tuple(chosen for chosen in aggregators if chosen not in failed)
    said = [_verdict(list(named), multisets, defined)] if defined else []
    return " ".join([*said, f"{_subject(failed, 'give')} no value here."] if failed else said)


def _verdict(names: list[str], multisets: list[Multiset], aggregators: LineUp) -> str:
    apart = f"{listed(names)} apart" if len(names) == 2 else f"all of {listed(names)} apart"
    separating = _separating(aggregators, multisets)
    blind = tuple(chosen for chosen in aggregators if chosen not in separating)
    scaled = _separating(blind, multisets, "amplification")
    these = f"these {_COUNTS[len(aggregators) - 2]}"
    if not blind:
        return (
            f"Each of {these} tells {apart}."
            if separating[1:]
            else f"{_subject(separating, 'tell')} {apart}."
        )
    if separating:
        whom = "both" if len(names) == 2 else "at least two"
        text = f"{_subject(separating, 'tell')} {apart}. "
        text += f"{_subject(blind, 'give')} {whom} the same value"
        if scaled == blind:
            return f"{text}, until a scaler brings in the number of neighbours."
        return f"{text}. A degree scaler mends {_titles(scaled)}." if scaled else f"{text}."
    text = (
        f"None of {these} tells {apart}."
        if blind[1:]
        else f"{_subject(blind, 'fail')} to tell {apart}."
    )
    if scaled:
        return f"{text} With a degree scaler, {_titles(scaled)} can."
    moment = next((chosen for chosen in _MOMENTS if _separating((chosen,), multisets)), None)
    return (
        f"{text} {moment.title.capitalize()} does."
        if moment
        else f"{text} Nor does any higher moment."
    )


def suggestion(
    named: Mapping[str, Multiset], additions: Sequence[Element], aggregators: LineUp
) -> Suggestion | None:
    """The added neighbour that breaks the most ties. If none breaks any, a way to make some."""
    if len(named) < 2 or max(map(len, named.values())) > min(_MOST_TRIED, limits.MULTISET // 2):
        return None
    (first, fixed), *_, (last, changing) = named.items()

    def score(multiset: Multiset) -> int:
        return len(_separating(aggregators, [fixed, multiset]))

    if not fixed:
        return Suggestion(f"add {_shown(additions[0])} to {first}", first, (additions[0],))
    best = max(additions, key=lambda element: score((*changing, element)))
    doubled = tuple(sorted(fixed * 2))
    if score((*changing, best)) > score(changing) or tuple(sorted(changing)) == doubled:
        return Suggestion(f"add {_shown(best)} to {last}", last, (*changing, best))
    return Suggestion(f"give {last} each of {first}'s neighbours twice", last, doubled)


def _shown(element: Element) -> str:
    return (
        spell(element) if isinstance(element, str) or len(element) == 1 else f"({spell(element)})"
    )
