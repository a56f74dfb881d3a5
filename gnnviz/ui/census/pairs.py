"""The tabs that show pairs of graphs: those that a method confuses, and counterexamples."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from html import escape
from itertools import islice
from typing import Any

import streamlit as st

from gnnviz import limits
from gnnviz.censuses import counterexamples, jobs
from gnnviz.censuses.counterexamples import LABELLED_NODES, PLAIN_NODES, Counterexample
from gnnviz.censuses.tally import CAUSES
from gnnviz.comparison.method import Method
from gnnviz.comparison.methods import BESIDE_WL, NAMED
from gnnviz.errors import InputError, counted
from gnnviz.figures import census as figures
from gnnviz.figures.thumbnails import drawable
from gnnviz.graphs.features import BUILT_IN, DEGREE, UNIFORM, show
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.ui import session, widgets
from gnnviz.ui.census.results import Done, awaited, figure
from gnnviz.ui.census.setup import Page

_AT_ONCE = 12  # pairs
_PATIENCE = 0.4


def _title(name: str) -> str:
    return NAMED[name].title


def confused(page: Page, done: Done | None) -> None:
    if not done:
        st.text("When the census is done, the pairs that each method confuses appear here.")
        return
    names, tally = done.choice.methods, done.tally
    name = page.state.browsed if page.state.browsed in names else "wl"
    row = tally.rows[names.index(name)]
    starts = st.session_state.setdefault("census-start", {})
    start, total = starts.get((done.choice, name), 0), row.counts[-1]

    def turn(to: int) -> None:
        st.session_state["census-start"] = {(done.choice, name): to}

    end = min(start + _AT_ONCE, total)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        widgets.menu(
            "Method",
            names,
            format_func=lambda own: f"Confused by {_title(own)}",
            width=300,
            **widgets.bound("census-browsed", name, lambda v: page.change(browsed=v)),
        )
        if not total:
            st.text("None: it separates every pair.")
            return
        st.button("Previous", disabled=not start, on_click=turn, args=(start - _AT_ONCE,))
        st.button("Next", disabled=end == total, on_click=turn, args=(end,))
        st.text(f"{start + 1:,} to {end:,} of {counted(total, 'pair')}")

    shown = list(islice(tally.confused(row), start, end))
    numbers = tuple(sorted({number for pair, _ in shown for number in pair}))
    plain = [done.collection.pick(number) for number in numbers]
    key = (done.choice.source, numbers)
    laid = page.background.ask(
        key,
        jobs.lay_out,
        plain,
        list(map(drawable, plain)),
        seconds=limits.JOB_SECONDS,
        patience=_PATIENCE,
    )
    if not isinstance(laid, list):
        st.text(page.background.error(key) or "Drawing them…")
        return
    graphs = dict(zip(numbers, laid, strict=True))
    methods = [row.method, *(NAMED[own] for own in names if NAMED[own].kind != "ideal")]
    options = tally.options
    settings = {"features": options.features, "edge_labels": options.edge_labels}
    cards, openers = [], {}
    for (a, b), cause in shown:
        pair = (graphs[a], graphs[b])
        own = [_caption(done.collection, number) for number in (a, b)]
        title, text = f"Graphs {a} and {b}", CAUSES[cause]
        cards.append(figures.card(pair, title, text, f"{a}-{b}", own * any(own)))
        openers[f"{a}-{b}"] = partial(_open, page, pair, methods, tally.depth, **settings)
    _cards(figures.cards(cards), "census-pairs", openers)


def _caption(collection: Collection, index: int) -> str:
    target = collection.targets[index] if collection.targets and collection.target else None
    return collection.found_at(index) + f"\ntarget {show(target)}" * (target is not None)


def counterexample(page: Page) -> None:
    state = page.state
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for field, words in (("strong", "Separated by"), ("weak", "but not by")):
            widgets.menu(
                words.capitalize(),
                list(NAMED),
                format_func=lambda name, words=words: f"{words} {_title(name)}",
                width=300,
                **page.bind(field),
            )
        st.button("Swap", on_click=lambda: page.change(strong=state.weak, weak=state.strong))
    if state.strong == state.weak:
        st.text("Choose two different methods.")
        return
    methods = strong, weak = NAMED[state.strong], NAMED[state.weak]
    features = state.features if state.features in counterexamples.FEATURES else None
    if features:
        st.text(f"With the features {features}: {BUILT_IN[features]}.")
    elif state.features not in (None, UNIFORM):
        st.text(f"The graphs that are searched have no {state.features}, so it is not used here.")
    question = (*methods, state.layers, state.seed, features)
    if not (found := awaited(page, "search", question, counterexamples.search, *question)):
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
                _open, page, own.graphs, methods, own.depth, features=features
            )
        elif features != DEGREE or not index:
            text = f"No such pair was found among all graphs of up to {most} nodes."
            cards.append(f'<div class="card"><b>None {kind}</b><p>{escape(text)}</p></div>')
    _cards(figures.cards(cards, "large"), "census-counterexamples", openers)


def _about(found: Counterexample, strong: Method, weak: Method, rounds: int | None) -> str:
    text = f"{strong.title} separates them at depth {found.separated_at}. "
    if weak.kind != "network":
        within = "" if rounds is None else f" within {counted(rounds, 'round')}"
        return text + f"{weak.title} does not{within}."
    cause = "its ideal would" if found.by_weights else "nor can any weights at that depth"
    return text + f"{weak.title} with {counted(found.depth, 'layer')} does not; {cause}."


def _cards(markup: str, key: str, openers: Mapping[str, Callable[[], None]]) -> None:
    """A callback cannot change the page, so it leaves the click for the run that follows."""
    slot = f"{key}-opened"
    if opener := openers.get(st.session_state.pop(slot, "")):
        try:
            opener()
        except InputError as error:
            widgets.problem(str(error))
    figure(markup, key, lambda action: st.session_state.update({slot: action}))


def _open(
    page: Page, graphs: Sequence[Graph], methods: Sequence[Method], depth: int, **settings: Any
) -> None:
    explore = session.current()
    specs = dict.fromkeys(method.spec for method in methods if method.spec)
    explore.open(
        replace(
            replace(explore.workspace, models=()).with_graphs(*graphs),
            models=tuple(specs)[: limits.MODELS],
            tests=tuple(name for name, test in BESIDE_WL.items() if test in methods),
            depth=depth,
            round=depth,
            seed=page.state.seed,
            **settings,
        )
    )
    st.switch_page("pages/explore.py")
