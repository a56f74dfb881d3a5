"""The tabs that compare aggregators on single neighbourhoods."""

from html import escape

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.figures.markup import paragraph, row, tag
from gnnviz.models.aggregation import search, typed
from gnnviz.models.aggregation.aggregators import AGGREGATORS, aggregator
from gnnviz.models.aggregation.scalers import SCALERS, scaler
from gnnviz.models.aggregation.typed import Multiset
from gnnviz.views.aggregators import builder, cards, neighbourhoods, results
from gnnviz.views.aggregators.neighbourhoods import tokens
from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell import givens
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Open, Pane, Panel, Panes

GROUP = "Neighbourhoods"
_DOMAINS = {
    "positive": "Whole numbers from 1",
    "natural": "Whole numbers from 0",
    "signed": "Whole numbers around 0",
    "labels": "Labels, one-hot",
}


def _search_controls(state: AggregatorsState) -> str:
    return c.row(
        c.select("Values", _DOMAINS, c.bind(state, "domain")),
        c.slider("How many values", c.bind(state, "values"), 2, len(search.LETTERS)),
        c.slider("Most neighbours", c.bind(state, "size"), 1, 8),
    )


def _searched(state: AggregatorsState) -> str:
    elements = search.elements_of(state.domain, state.values)
    span = f"{typed.spell(min(elements))} to {typed.spell(max(elements))}"
    return f"multisets of 1 to {state.size} elements, with values from {span}"


def _loader(state: AggregatorsState, pair: tuple[Multiset, ...]) -> c.Attributes:
    kind: typed.Kind = "labels" if state.domain == "labels" else "numbers"
    texts = [typed.write(multiset, kind) for multiset in pair]
    return c.call(builder.load_texts, kind, texts) | {"data_to_top": True}


def _fool_each(state: AggregatorsState, host: Host) -> Panes:
    yield _search_controls(state)
    rows = [row(["Aggregator", "The smallest pair that fools it", ""], "th")]
    for place, found in enumerate(results.smallest_ties(state, host)):
        said, buttons = escape(found.error) or "Nothing among these fools it.", ""
        if found.pair:
            digits = "" if found.digits is None else f", to {found.digits} digits"
            said = f"{tokens(found.pair[0])} and {tokens(found.pair[1])}{digits}"
            buttons = c.row(
                c.button("Load this pair", _loader(state, found.pair)),
                c.button("Open as stars in Explore", c.call(open_tie, place)),
            )
        rows.append(
            row([cards.title(place, found.aggregator), said, buttons if host.on_page else ""])
        )
    yield tag("table", *rows, class_="line-up") + paragraph(
        f"Among all {_searched(state)}.", "faint"
    )


def _line_up_given(state: AggregatorsState, host: Host) -> Panes:
    titles = givens.each(chosen.title for chosen in state.chosen)
    yield givens.cards(
        ("Aggregators", titles), ("Tried on", givens.words(f"All {_searched(state)}"))
    )


def _scaler_controls(state: AggregatorsState, label: str) -> str:
    offered = c.named([*SCALERS, *state.scalers])
    typing: c.Attributes = {"placeholder": "1 / sqrt(d)", "maxlength": limits.FORMULA_CHARACTERS}
    typed_scaler = c.text("Add a scaler, in d and delta", c.calling("", add_scaler), **typing)
    return c.row(c.pills(label, offered, c.bind(state, "scalers")), typed_scaler)


def _common_tie(state: AggregatorsState, host: Host) -> tuple[Multiset, ...]:
    if not state.aggregators or not state.scalers:
        raise InputError("Choose at least one aggregator and one scaler.")
    elements = tuple(search.elements_of(state.domain, state.values))
    question = (state.aggregators, state.scalers, elements, state.size)
    return results.shared(host, search.smallest_tie, *question, long=results.is_wide(state)) or ()


def _break_it(state: AggregatorsState, host: Host) -> Panes:
    texts = dict.fromkeys([*AGGREGATORS, *state.line_up, *state.aggregators])
    offered = {text: aggregator(text).title for text in texts}
    controls = (
        c.pills("Aggregators to fool", offered, c.bind(state, "aggregators")),
        _scaler_controls(state, "Each under these scalers"),
        _search_controls(state),
    )
    yield Pane("".join(controls), 7)
    if not (pair := _common_tie(state, host)):
        said = paragraph(f"Every two {_searched(state)}, are told apart.")
        yield Pane(tag("h3", "Nothing fools them all") + said, 5)
        return
    scaled = "" if state.scalers == ("identity",) else ", scalers included"
    found = (
        tag("h3", f"The smallest pair that fools them all{scaled}"),
        tag("p", f"{tokens(pair[0])} and {tokens(pair[1])}", class_="pair"),
        paragraph(f"Among {_searched(state)}, no pair has fewer in its larger multiset.", "faint"),
    )
    buttons = c.row(
        c.primary("Load this pair", _loader(state, pair)),
        c.button("Open as stars in Explore", c.call(open_common_tie)),
    )
    yield Pane("".join(found) + (buttons if host.on_page else ""), 5)


def _to_break(state: AggregatorsState, host: Host) -> Panes:
    titles = (aggregator(text).title for text in state.aggregators)
    yield givens.cards(
        ("Aggregators", givens.each(titles)), ("Scalers", givens.each(state.scalers))
    )


def _scaled(state: AggregatorsState, host: Host) -> Panes:
    yield from [_scaler_controls(state, "Scalers")] if host.on_page else builder.stars(state, host)
    if named := state.neighbourhoods()[0]:
        delta = builder.delta_of(state, list(named.values()))
        yield neighbourhoods.comparison(named, delta, state.line_up, state.scalers or ["identity"])


def _keeps(state: AggregatorsState, host: Host) -> Panes:
    if not host.on_page:
        yield from builder.stars(state, host)
    yield neighbourhoods.kept(state.neighbourhoods()[0])
    if host.place == "lesson":
        return
    rows = [row(["Aggregator", "Keeps", "Tied under every encoding that was tried"], "th")]
    for place, found in enumerate(results.kept(state, host)):
        lost = " and ".join(map(tokens, found.lost))
        rows.append(
            row([cards.title(place, found.aggregator), escape(found.error or found.words), lost])
        )
    yield tag("table", *rows, class_="line-up")


def add_scaler(state: AggregatorsState, host: Host, text: str) -> AggregatorsState:
    return state.but(scalers=(*state.scalers, scaler(text).text))


def open_tie(state: AggregatorsState, host: Host, place: int) -> Open:
    """Open an aggregator's smallest tie in Explore, with that aggregator first in the line-up."""
    ties = results.smallest_ties(state, host)
    if place not in range(len(ties)) or not ties[place].pair:
        raise InputError("Nothing fools that aggregator.")
    fooled = ties[place].aggregator
    others = (chosen for chosen in state.chosen if chosen != fooled)
    return builder.in_explore(state, host, list(ties[place].pair), (fooled, *others))


def open_common_tie(state: AggregatorsState, host: Host) -> Open:
    if not (pair := _common_tie(state, host)):
        raise InputError("Nothing fools them all.")
    return builder.in_explore(
        state, host, list(pair), tuple(map(aggregator, state.aggregators)), state.scalers
    )


TABS = {
    "fool": Panel("Fool each", _fool_each, _line_up_given, group=GROUP),
    "break": Panel("Break it", _break_it, _to_break, group=GROUP),
    "table": Panel("With scalers", _scaled, builder.stars, group=GROUP),
    "keeps": Panel(
        "What each keeps",
        _keeps,
        builder.stars,
        "Give each different element its own one-hot vector, the best that a layer can do. Then a "
        "mean keeps only proportions (Corollary 8 of the GIN paper), and a max only the set "
        "(Corollary 9). On raw numbers this ranking need not hold.",
        group=GROUP,
    ),
}
ACTIONS = (add_scaler, open_tie, open_common_tie)
