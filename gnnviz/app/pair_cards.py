"""Pairs of graphs as cards, a dozen at a time, each of which opens in Explore."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import streamlit as st

from gnnviz import limits
from gnnviz.app import session, widgets
from gnnviz.app.background import Background
from gnnviz.comparison.method import Method
from gnnviz.comparison.methods import BESIDE_WL
from gnnviz.errors import InputError, counted
from gnnviz.figures.thumbnails import drawable
from gnnviz.graphs.graph import Graph
from gnnviz.studies.census import jobs
from gnnviz.studies.census.pairs import Pair
from gnnviz.views.census import figures

_AT_ONCE = 12  # pairs
_PATIENCE = 0.4


def span(subject: Hashable, total: int) -> range:
    """Buttons that turn the pages, and the places of the pairs on this one."""
    start = st.session_state.get("pairs-start", {}).get(subject, 0)
    end = min(start + _AT_ONCE, total)

    def turn(to: int) -> None:
        st.session_state["pairs-start"] = {subject: to}

    if total > _AT_ONCE:
        st.button("Previous", disabled=not start, on_click=turn, args=(start - _AT_ONCE,))
        st.button("Next", disabled=end == total, on_click=turn, args=(end,))
    st.text(f"{start + 1:,} to {end:,} of {counted(total, 'pair')}")
    return range(start, end)


def show(
    background: Background,
    source: Hashable,
    pairs: Iterator[tuple[Pair, str]],
    places: range,
    pick: Callable[[int], Graph],
    caption: Callable[[int], str],
    opener: Callable[[Sequence[Graph]], None],
) -> None:
    """Each pair comes with a sentence. `source` stands for the collection that `pick` is from."""
    shown = list(islice(pairs, places.start, places.stop))
    numbers = tuple(sorted({number for pair, _ in shown for number in pair}))
    plain, key = list(map(pick, numbers)), (source, numbers)
    call = (jobs.lay_out, plain, list(map(drawable, plain)))
    laid = background.ask(key, *call, seconds=limits.JOB_SECONDS, patience=_PATIENCE)
    if not isinstance(laid, list):
        st.text(background.error(key) or "Drawing them…")
        return
    graphs, cards, openers = dict(zip(numbers, laid, strict=True)), [], {}
    for (a, b), text in shown:
        pair, own = (graphs[a], graphs[b]), [caption(a), caption(b)]
        cards.append(figures.card(pair, f"Graphs {a} and {b}", text, f"{a}-{b}", own * any(own)))
        openers[f"{a}-{b}"] = partial(opener, pair)
    as_cards(figures.cards(cards), "pair-cards", openers)


def as_cards(markup: str, key: str, openers: Mapping[str, Callable[[], None]]) -> None:
    clickable(markup, key, lambda action: openers[action]() if action in openers else None)


def clickable(markup: str, key: str, act: Callable[[str], object]) -> None:
    """A callback cannot change the page, so it leaves the click for the run that follows."""
    slot = f"{key}-opened"
    if action := st.session_state.pop(slot, None):
        try:
            act(action)
        except InputError as error:
            widgets.problem(str(error))
    widgets.figure(markup, key, lambda own: st.session_state.update({slot: own}), "census.css")


def open_pair(
    graphs: Sequence[Graph], methods: Sequence[Method], depth: int, **settings: Any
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
            **settings,
        )
    )
    st.switch_page("pages/explore.py")
