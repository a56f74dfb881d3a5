"""Aggregators: one line-up, compared on neighbourhoods, on graphs and in learning."""

from collections.abc import Iterator
from itertools import combinations
from typing import get_args

from gnnviz import limits
from gnnviz.errors import listed
from gnnviz.figures.markup import paragraph
from gnnviz.models.aggregation import typed
from gnnviz.models.aggregation.aggregators import AGGREGATORS as BUILT_IN
from gnnviz.models.aggregation.presets import PRESETS
from gnnviz.models.aggregation.typed import Kind, Multiset
from gnnviz.views.aggregators import (
    builder,
    cards,
    headline,
    learning,
    lemmas,
    neighbourhoods,
    on_graphs,
    on_neighbourhoods,
    scores,
)
from gnnviz.views.aggregators.state import NAMES, AggregatorsState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Panel, Panes, View

_HINT = "Type each node's neighbours, or add them with the buttons. Click a neighbour to remove it."


def _example(state: AggregatorsState) -> str | None:
    shown = (state.kind, state.texts[state.kind])
    return next(
        (name for name, preset in PRESETS.items() if (preset.kind, preset.texts) == shown), None
    )


def _toolbar(state: AggregatorsState, host: Host) -> Iterator[str]:
    named = state.neighbourhoods()[0]
    examples = {name: f"Example: {name}" for name in PRESETS}
    yield c.menu(
        "Example", examples, c.calling(_example(state), builder.open_example), "Open an example"
    )
    yield c.popover("More", *_more(state, named))
    yield c.share_button()
    yield c.history_buttons()
    yield c.checkbox("Full table", c.bind(state, "table"), "Every aggregator, under every scaler.")
    used = typed.alphabet(list(named.values()))
    additions = builder.brushes(state.kind, used if state.kind == "vectors" else [])
    if state.kind == "labels" and len(used) >= limits.MULTISET_WIDTH:
        additions = [label for label in additions if label in used]
    if additions and (found := headline.suggestion(named, additions, state.chosen)):
        path = f"texts.{state.kind}.{NAMES.index(found.name)}"
        yield c.primary(
            f"Try it: {found.action}", c.assign(path, typed.write(found.multiset, state.kind))
        )


def _more(state: AggregatorsState, named: dict[str, Multiset]) -> Iterator[str]:
    texts, kinds = state.texts[state.kind], {kind: kind.capitalize() for kind in get_args(Kind)}
    yield c.captioned(
        "Neighbours hold", c.segments("Neighbours hold", kinds, c.bind(state, "kind"))
    )
    one_more = c.assign(f"texts.{state.kind}", [*texts, ""])
    yield c.row(
        c.button("Add a neighbourhood", one_more, disabled=len(texts) == len(NAMES)),
        c.button(
            "From Explore",
            c.call(builder.from_explore),
            "The neighbours of the nodes selected there.",
        ),
    )
    about = "With a network for each aggregator. Undo there brings Explore's graphs back."
    yield c.row(
        *(
            c.button(
                f"Open {f'{a} and {b} ' if len(named) > 2 else ''}as stars in Explore",
                c.call(builder.open_stars, a, b),
                about,
            )
            for a, b in combinations(named, 2)
        )
    )
    yield c.row(c.delta_field(state, "these neighbourhoods' sizes"))


def _main(state: AggregatorsState, host: Host) -> Panes:
    yield from builder.stars(state, host)
    if not (named := state.neighbourhoods()[0]):
        return
    editable = host.place != "slide" and not host.recorded
    if state.table:
        every = list(dict.fromkeys([*state.line_up, *BUILT_IN]))
        yield neighbourhoods.comparison(named, builder.delta_of(state, list(named.values())), every)
    else:
        yield cards.cards(state, named, editable)
    if editable:
        yield c.row(*cards.adder(state)) + cards.mistake(state)
    if host.on_page:
        yield paragraph(PRESETS[name].look_for if (name := _example(state)) else _HINT)


def _givens(state: AggregatorsState, host: Host) -> Panes:
    yield from builder.stars(state, host)
    yield paragraph(f"The aggregators: {listed([chosen.title for chosen in state.chosen])}.")


AGGREGATORS = View(
    "aggregators",
    "Aggregators",
    AggregatorsState,
    Panel("Values", _main, _givens),
    question=lambda state: "Which aggregators can tell these neighbourhoods apart?",
    answer=lambda state, host: headline.answer(state.neighbourhoods()[0], state.chosen),
    toolbar=_toolbar,
    tabs=on_neighbourhoods.TABS | lemmas.TABS | on_graphs.TABS | learning.TABS | scores.TABS,
    actions=(
        *(builder.change_neighbours, builder.open_example, builder.load_texts),
        *(builder.from_explore, builder.open_stars, cards.add, cards.add_typed, cards.drop),
        *(*on_neighbourhoods.ACTIONS, *on_graphs.ACTIONS, *learning.ACTIONS, *scores.ACTIONS),
    ),
)
