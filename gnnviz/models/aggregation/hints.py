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
    """An edit to try: replace the neighbourhood `name` by `multiset`. `action` describes it."""

    action: str
    name: str
    multiset: Multiset


def tied(names: Sequence[str], cells: Sequence[ties.Cell]) -> list[list[str]]:
    """The groups of two or more neighbourhoods that get exactly the same value."""
    groups = {tuple(sorted((i, *c.tied_with))) for i, c in enumerate(cells) if c.tied_with}
    return [[names[i] for i in group] for group in sorted(groups)]


def _injective_on(
    encoded: Sequence[Columns], aggregators: Sequence[str], scaler: str = "identity"
) -> list[str]:
    """The aggregators that give every multiset a different value. No tie depends on δ."""
    rows = {name: ties.row(encoded, name, [scaler], 1.0)[scaler] for name in aggregators}
    return [name for name, cells in rows.items() if not any(cell.tied_with for cell in cells)]


def _subject(aggregators: Sequence[str], verb: str) -> str:
    ending = "s" if len(aggregators) == 1 else ""
    return f"{listed(aggregators).capitalize()} {verb}{ending}"


def answer(named: Mapping[str, Multiset]) -> str:
    """A sentence or two on which of the common aggregators tell the neighbourhoods apart."""
    if len(named) < 2:
        return "It takes two neighbourhoods to compare. Mend the one that cannot be read."
    contents = [sorted(multiset) for multiset in named.values()]
    for content in contents:
        twins = [name for name, other in zip(named, contents, strict=True) if other == content]
        if twins[1:]:
            return f"{listed(twins)} have the same neighbours, so nothing can tell them apart."
    encoded, whom = columns(list(named.values())), listed(list(named))
    apart = f"{whom} apart" if len(named) == 2 else f"all of {whom} apart"
    able = _injective_on(encoded, COMMON)
    if not (blind := [name for name in COMMON if name not in able]):
        return f"Each of these five tells {apart}."
    if able:
        whose = "both" if len(named) == 2 else "at least two"
        text = f"{_subject(able, 'tell')} {apart}. "
        text += f"{_subject(blind, 'give')} {whose} the same value"
        if (scaled := _injective_on(encoded, blind, "amplification")) == blind:
            return f"{text}, until a scaler brings in the number of neighbours."
        return f"{text}. A degree scaler mends {listed(scaled)}." if scaled else f"{text}."
    text = f"None of these five tells {apart}."
    if scaled := _injective_on(encoded, COMMON, "amplification"):
        return f"{text} With a degree scaler, {listed(scaled)} can."
    moments = (name for name in AGGREGATORS if name.startswith("moment"))
    others = (name for name in moments if _injective_on(encoded, [name]))
    other = next(others, None)
    return f"{text} {other.capitalize()} does." if other else f"{text} Nor does any higher moment."


def suggestion(named: Mapping[str, Multiset], additions: Sequence[Element]) -> Suggestion | None:
    """The added neighbour that breaks the most ties. If none breaks any, a way to make some."""
    if len(named) < 2 or max(map(len, named.values())) > min(_MOST_TRIED, limits.MULTISET // 2):
        return None
    (first, original), *_, (last, edited) = named.items()

    def score(multiset: Multiset) -> int:
        return len(_injective_on(columns([original, multiset]), COMMON))

    best = max(additions, key=lambda element: score((*edited, element)))
    if not original:
        return Suggestion(f"add {_shown(additions[0])} to {first}", first, (additions[0],))
    doubled = tuple(sorted(original * 2))
    if score((*edited, best)) > score(edited) or tuple(sorted(edited)) == doubled:
        return Suggestion(f"add {_shown(best)} to {last}", last, (*edited, best))
    return Suggestion(f"give {last} each of {first}'s neighbours twice", last, doubled)


def _shown(element: Element) -> str:
    return (
        spell(element) if isinstance(element, str) or len(element) == 1 else f"({spell(element)})"
    )
