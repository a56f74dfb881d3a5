"""The tabs that show pairs of graphs: those that a method confuses, and counterexamples."""

from functools import partial
from html import escape
from typing import Any

import streamlit as st

from gnnviz.app import pair_cards, widgets
from gnnviz.app.census.results import Done
from gnnviz.app.census.setup import Page
from gnnviz.app.waiting import awaited
from gnnviz.comparison.method import Method
from gnnviz.comparison.methods import NAMED, method_named
from gnnviz.errors import counted
from gnnviz.graphs.features import BUILT_IN, DEGREE, UNIFORM, show
from gnnviz.graphs.graph import Collection
from gnnviz.studies.census import counterexamples
from gnnviz.studies.census.counterexamples import LABELLED_NODES, PLAIN_NODES, Counterexample
from gnnviz.studies.census.table import Cell
from gnnviz.studies.census.tally import CAUSES
from gnnviz.views.census import figures


def _title(name: str) -> str:
    return method_named(name).title


def confused(page: Page, done: Done | None) -> None:
    if not done:
        st.text("When the census is done, the pairs that each method confuses appear here.")
        return
    names, tally = done.choice.methods, done.tally
    name = page.state.browsed if page.state.browsed in names else "wl"
    cell = Cell(done.collection, tally, tally.rows[names.index(name)], range(done.collection.count))
    with (controls := st.container(horizontal=True, vertical_alignment="center", gap="xsmall")):
        widgets.menu(
            "Method",
            names,
            format_func=lambda own: f"Confused by {_title(own)}",
            width=300,
            **widgets.bound("census-browsed", name, lambda v: page.change(browsed=v)),
        )
    of_cell(page, cell, controls)


def of_cell(page: Page, cell: Cell, controls: Any) -> None:
    """The buttons that turn the pages go into the container `controls`."""
    collection, tally, options = cell.collection, cell.tally, cell.tally.options
    with controls:
        if not cell.unseparated:
            st.text("None: it separates every pair.")
            return
        places = pair_cards.span((cell.row, cell.graphs), cell.unseparated)
    methods = [cell.row.method, *(row.method for row in tally.rows if row.method.kind != "ideal")]
    settings = {name: getattr(options, name) for name in ("features", "edge_labels", "seed")}
    pair_cards.show(
        page.background,
        collection,
        ((pair, CAUSES[cause]) for pair, cause in cell.confused()),
        places,
        collection.pick,
        partial(_caption, collection),
        lambda graphs: pair_cards.open_pair(graphs, methods, tally.depth, **settings),
    )


def _caption(collection: Collection, index: int) -> str:
    target = collection.targets[index] if collection.targets and collection.target else None
    return collection.found_at(index) + f"\ntarget {show(target)}" * (target is not None)


def counterexample(page: Page) -> None:
    state = page.state
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for field, words in (("strong", "Separated by"), ("weak", "but not by")):
            widgets.menu(
                words.capitalize(),
                list(dict.fromkeys([*NAMED, state.strong, state.weak])),
                format_func=lambda name, words=words: f"{words} {_title(name)}",
                width=300,
                **page.bind(field),
            )
        st.button("Swap", on_click=lambda: page.change(strong=state.weak, weak=state.strong))
    if state.strong == state.weak:
        st.text("Choose two different methods.")
        return
    methods = strong, weak = method_named(state.strong), method_named(state.weak)
    features = state.features if state.features in counterexamples.FEATURES else None
    if features:
        st.text(f"With the features {features}: {BUILT_IN[features]}.")
    elif state.features not in (None, UNIFORM):
        st.text(f"The graphs that are searched have no {state.features}, so it is not used here.")
    question = (*methods, state.layers, state.seed, features)
    if not (
        found := awaited(page.background, "search", question, counterexamples.search, *question)
    ):
        return
    cards, openers = [], {}
    kinds = (("without labels", PLAIN_NODES), ("with two labels", LABELLED_NODES))
    for index, (own, (kind, most)) in enumerate(zip(found, kinds, strict=True)):
        if own:
            title = f"The smallest pair {kind}: {counted(len(own.graphs[0]), 'node')}"
            cards.append(
                figures.card(own.graphs, title, _about(own, strong, weak, state.layers), str(index))
            )
            openers[str(index)] = partial(
                pair_cards.open_pair,
                own.graphs,
                methods,
                own.depth,
                features=features,
                seed=state.seed,
            )
        elif features != DEGREE or not index:
            text = f"No such pair was found among all graphs of up to {most} nodes."
            cards.append(f'<div class="card"><b>None {kind}</b><p>{escape(text)}</p></div>')
    pair_cards.as_cards(figures.cards(cards, "large"), "census-counterexamples", openers)


def _about(found: Counterexample, strong: Method, weak: Method, rounds: int | None) -> str:
    text = f"{strong.title} separates them at depth {found.separated_at}. "
    if weak.kind != "network":
        within = "" if rounds is None else f" within {counted(rounds, 'round')}"
        return text + f"{weak.title} does not{within}."
    cause = "its ideal would" if found.by_weights else "nor can any weights at that depth"
    return text + f"{weak.title} with {counted(found.depth, 'layer')} does not; {cause}."
