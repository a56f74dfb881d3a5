"""A card for each aggregator of the line-up: its value on each neighbourhood, and any tie."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from html import escape

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.figures import maths, palette
from gnnviz.figures.markup import tag
from gnnviz.models.aggregation.aggregators import AGGREGATORS, Aggregator, aggregator
from gnnviz.models.aggregation.typed import Multiset, alphabet
from gnnviz.studies.aggregators.line_up import Values, line_up, values
from gnnviz.views.aggregators.neighbourhoods import MOST_ENTRIES, enough_digits, token, vector
from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.render import problem

_SLIDER_REACH, _STAND_IN = 10, 7.77
_LOWER_MIDDLE = '<br><small class="faint">of two middles, the lower</small>'
_SHORT_TEX = 20  # characters; a longer formula may need scrolling, by keyboard too


def title(place: int, chosen: Aggregator) -> str:
    """An aggregator's number and name as markup, in the colour that it has on every tab."""
    colour = f"background:{palette.MODELS[place]};color:#fff"
    return (
        f"{tag('span', str(place + 1), class_='chip model', style=colour)} {escape(chosen.title)}"
    )


def cards(state: AggregatorsState, named: dict[str, Multiset], editable: bool) -> str:
    """A card for each aggregator, and one for the formula being typed once it can be read."""
    multisets, chosen = list(named.values()), state.chosen
    labels = [element for element in alphabet(multisets) if isinstance(element, str)]
    shown = []
    for place, found in enumerate(values(chosen, multisets)):
        name = tag("h2", title(place, found.aggregator))
        if editable and chosen[1:]:
            label = f"Drop {found.aggregator.title}"
            name += c.button("×", c.call(drop, place), label, aria_label=label, class_="drop")
        shown.append(_card(name, found, list(named), labels, _slider(place, found.aggregator)))
    if isinstance(typed := _typed(state), Aggregator):
        name = tag("h2", escape(typed.name or "Yours"))
        shown.append(_card(name, values((typed,), multisets)[0], list(named), labels, kind="typed"))
    order = "".join(map(token, labels[:MOST_ENTRIES])) + ("…" if labels[MOST_ENTRIES:] else "")
    note = tag("p", f"Labels are one-hot vectors, in the order {order}", class_="faint")
    return tag("div", *shown, class_="gauges") + (note if labels else "")


def _card(
    name: str,
    found: Values,
    names: list[str],
    labels: Sequence[str],
    dial: str = "",
    kind: str = "",
) -> str:
    tex = found.aggregator.tex
    heading = tag("div", name, class_="title") + tag(
        "div",
        maths.formula(tex) + (_LOWER_MIDDLE if r"\mathrm{median}" in tex else ""),
        class_="tex",
        tabindex=0 if len(tex) > _SHORT_TEX else None,
    )
    about = {"data_card": found.aggregator.title}
    if found.error:
        return tag(
            "div", heading, dial, problem(found.error), class_=f"gauge failed {kind}", **about
        )
    digits = enough_digits(list(found.cells))
    numbers = [value for cell in found.cells for value in cell.values[:MOST_ENTRIES]]
    low, high = min(Decimal(0), *numbers), max(Decimal(0), *numbers)
    fills = [palette.of_label(label)[0] for label in labels] or ["var(--edge)"] * MOST_ENTRIES
    rows = "".join(
        f'<tr><th>{letter}</th><td class="bars">{_bars(cell.values, low, high, fills)}</td>'
        f"<td>{vector(cell.values, digits)}</td></tr>"
        for letter, cell in zip(names, found.cells, strict=True)
    )
    verdict = "✓ tells them apart" if names[1:] else ""
    if found.ties:
        groups = ", ".join(" = ".join(names[i] for i in group) for group in found.ties)
        verdict = f"tie{'' if found.digits is None else f' to {found.digits} digits'}: {groups}"
    body = (dial, tag("table", rows), tag("b", verdict, class_="outcome"))
    return tag(
        "div", heading, *body, class_=f"gauge {'tied' if found.ties else 'apart'} {kind}", **about
    )


def _slider(place: int, chosen: Aggregator) -> str:
    """A slider for the parameter, if any. It rewrites the last number in the aggregator's text."""
    if not chosen.parameter:
        return ""
    before, _, after = chosen.tuned(_STAND_IN).text.rpartition(str(_STAND_IN))
    value = float(chosen.tree.value or 0)
    target = {"data_field": f"line_up.{place}", "data_template": f"{before}{{}}{after}"}
    reach = max(_SLIDER_REACH, abs(value))
    return c.slider(chosen.parameter.name, c.Bound(value, target), -reach, reach, 0.25)


def _typed(state: AggregatorsState) -> Aggregator | InputError | None:
    try:
        return aggregator(state.formula) if state.formula.strip() else None
    except InputError as error:
        return error


def adder(state: AggregatorsState) -> Iterator[str]:
    """The controls that add an aggregator to the line-up."""
    typed, full = _typed(state), len(state.line_up) == limits.MODELS
    offered = c.named(name for name in AGGREGATORS if name not in state.line_up)
    hint = f"The line-up is full at {limits.MODELS}" if full else "Add an aggregator"
    yield c.menu("Add an aggregator", offered, c.calling(None, add), hint, disabled=full)
    yield c.line(
        "Your own aggregator",
        c.bind(state, "formula"),
        placeholder="Or type your own, such as sum(x) / sqrt(d) or range = max(x) - min(x)",
        maxlength=limits.FORMULA_CHARACTERS,
        data_submits=True,
        class_="stretch",
    )
    yield c.primary("Add it", c.call(add_typed), hidden=not typed)


def mistake(state: AggregatorsState) -> str:
    return problem(str(typed)) if isinstance(typed := _typed(state), InputError) else ""


def add(state: AggregatorsState, host: Host, text: str) -> AggregatorsState:
    return state.but(line_up=[chosen.text for chosen in line_up([*state.line_up, text])])


def add_typed(state: AggregatorsState, host: Host) -> AggregatorsState:
    return add(state, host, state.formula).but(formula="")


def drop(state: AggregatorsState, host: Host, place: int) -> AggregatorsState:
    return state.but(line_up=state.line_up[:place] + state.line_up[place + 1 :])


def _bars(values: Sequence[Decimal], low: Decimal, high: Decimal, fills: Sequence[str]) -> str:
    """A bar for each entry, from zero, on a scale from `low` to `high`."""
    span = (high - low) or 1
    bars = (
        f'<i style="margin-left:{(value.min(0) - low) / span:.1%};width:{abs(value) / span:.1%};'
        f'background:{fill}"></i>'
        for value, fill in zip(values[:MOST_ENTRIES], fills, strict=False)
    )
    return f"<div>{''.join(bars)}</div>"
