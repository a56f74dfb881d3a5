"""Which of the common aggregators tell some neighbourhoods apart, in words, and what to try."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gnnviz import limits
from gnnviz.errors import listed
from gnnviz.models.aggregation import ties
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.aggregation.typed import Columns, Element, Multiset, columns, spell

COMMON = ("sum", "mean", "max", "min", "std")
_MOST_TRIED = 50  # neighbours, past which trying every addition would hold up the page


class Suggestion(NamedTuple):
    """Neighbourhood `name` is to become `multiset`."""

    action: str
    name: str
    multiset: Multiset


def tied(names: Sequence[str], cells: Sequence[ties.Cell]) -> list[list[str]]:
    """The groups of two or more neighbourhoods that get exactly the same value."""
    groups = {tuple(sorted((i, *c.tied_with))) for i, c in enumerate(cells) if c.tied_with}
    return [[names[i] for i in group] for group in sorted(groups)]


def _telling(
    encoded: Sequence[Columns], aggregators: Sequence[str], scaler: str = "identity"
) -> list[str]:
    """Those that give every multiset its own value. No tie depends on δ."""
    rows = {name: ties.row(encoded, name, [scaler], 1.0)[scaler] for name in aggregators}
    return [name for name, cells in rows.items() if not any(cell.tied_with for cell in cells)]


def _subject(aggregators: Sequence[str], verb: str) -> str:
    return f"{listed(aggregators).capitalize()} {verb}{'s' * (len(aggregators) == 1)}"


def answer(named: Mapping[str, Multiset]) -> str:
    if len(named) < 2:
        return "It takes two neighbourhoods to compare. Mend the one that cannot be read."
    contents = [sorted(multiset) for multiset in named.values()]
    for own in contents:
        twins = [name for name, other in zip(named, contents, strict=True) if other == own]
        if twins[1:]:
            return f"{listed(twins)} have the same neighbours, so nothing can tell them apart."
    encoded, whom = columns(list(named.values())), listed(list(named))
    apart = f"{whom} apart" if len(named) == 2 else f"all of {whom} apart"
    telling = _telling(encoded, COMMON)
    if not (blind := [name for name in COMMON if name not in telling]):
        return f"Each of these five tells {apart}."
    if telling:
        whose = "both" if len(named) == 2 else "at least two"
        text = f"{_subject(telling, 'tell')} {apart}. "
        text += f"{_subject(blind, 'give')} {whose} the same value"
        if (scaled := _telling(encoded, blind, "amplification")) == blind:
            return f"{text}, until a scaler brings in the number of neighbours."
        return f"{text}." + f" A degree scaler mends {listed(scaled)}." * bool(scaled)
    text = f"None of these five tells {apart}."
    if scaled := _telling(encoded, COMMON, "amplification"):
        return f"{text} With a degree scaler, {listed(scaled)} can."
    moments = (name for name in AGGREGATORS if name.startswith("moment"))
    others = (name for name in moments if _telling(encoded, [name]))
    other = next(others, None)
    return f"{text} {other.capitalize()} does." if other else f"{text} Nor does any higher moment."


def suggestion(named: Mapping[str, Multiset], additions: Sequence[Element]) -> Suggestion | None:
    """The added neighbour that breaks the most ties. If none breaks any, a way to make some."""
    if len(named) < 2 or max(map(len, named.values())) > min(_MOST_TRIED, limits.MULTISET // 2):
        return None
    (first, model), *_, (last, own) = named.items()

    def score(multiset: Multiset) -> int:
        return len(_telling(columns([model, multiset]), COMMON))

    best = max(additions, key=lambda element: score((*own, element)))
    if not model:
        return Suggestion(f"add {_shown(additions[0])} to {first}", first, (additions[0],))
    doubled = tuple(sorted(model * 2))
    if score((*own, best)) > score(own) or tuple(sorted(own)) == doubled:
        return Suggestion(f"add {_shown(best)} to {last}", last, (*own, best))
    return Suggestion(f"give {last} each of {first}'s neighbours twice", last, doubled)


def _shown(element: Element) -> str:
    return (
        spell(element) if isinstance(element, str) or len(element) == 1 else f"({spell(element)})"
    )
