"""Run the census in a worker, and show its table and plot."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import streamlit as st

from gnnviz.app import headline, widgets
from gnnviz.app.census.setup import Choice, Page, choice
from gnnviz.app.waiting import awaited
from gnnviz.comparison.methods import method_named
from gnnviz.devices import is_gpu
from gnnviz.errors import InputError, counted
from gnnviz.graphs.features import BUILT_IN
from gnnviz.graphs.graph import Collection
from gnnviz.studies.census import jobs
from gnnviz.studies.census.catalogue import COLLECTIONS
from gnnviz.studies.census.tally import Tally
from gnnviz.views.census import figures


@dataclass(frozen=True, eq=False)
class Done:
    choice: Choice
    tally: Tally
    collection: Collection


def figure(markup: str, key: str, on_action: Callable[[str], None] = lambda _: None) -> None:
    widgets.figure(markup, key, on_action, "census.css")


@lru_cache(maxsize=12)
def _shared(_chosen: Choice) -> list[Done]:
    """Room for a built-in collection's census, which is the same for every visitor."""
    return []


def _done(page: Page, chosen: Choice) -> Done | None:
    kept = _shared(chosen) if isinstance(chosen.source, str) else []
    if not kept:
        methods = [method_named(name) for name in chosen.methods]
        call = (jobs.run, chosen.source, methods, chosen.options)
        result = awaited(
            page.background, "census", chosen, *call, gpu=is_gpu(chosen.options.device)
        )
        if not result:
            return None
        collection = result[1] or chosen.source
        assert isinstance(collection, Collection)
        kept[:] = [Done(chosen, result[0], collection)]
    return kept[0]


def question(done: Done | None) -> None:
    answer = done.tally.answer() if done else "Nothing has been counted yet."
    headline.show("How many pairs of graphs does each method confuse?", answer)


def show(page: Page) -> Done | None:
    widgets.problem(page.problem)
    if page.state.collection in COLLECTIONS:
        st.text(COLLECTIONS[page.state.collection].look_for)
    # The tabs below must not jump while the worker is busy.
    st.html(f"<style>.st-key-census {{ min-height: {figures.HEIGHT + 30}px; }}</style>")
    with st.container(key="census", gap="xsmall"):
        try:
            chosen = choice(page.state)
        except InputError as error:
            st.text(str(error))
            return None
        if not (done := _done(page, chosen)):
            return None
        tally, collection = done.tally, done.collection
        left, right = st.columns([11, 9], gap="medium")
        with left:
            figure(figures.table(tally), "census-table")
        with right:
            widgets.plot(figures.plot(tally), "census-plot")
        features = tally.options.features or ""
        said = [
            f"{tally.title}: {counted(collection.count, 'graph')}.",
            tally.about_duplicates(),
            *[f"Features: {BUILT_IN.get(features)}."] * (features in BUILT_IN),
            *[f"The networks ran on the {tally.device_title}."] * bool(tally.device),
            *tally.notes,
            *tally.about_leads(),
        ]
        st.text(" ".join(said))
    return done
