"""The tabs that search through all small multisets, in the worker pool."""

from collections.abc import Hashable
from typing import get_args

import streamlit as st

from gnnviz.app import handover, widgets
from gnnviz.app.aggregators.builder import Page, load
from gnnviz.jobs.placement import PENDING
from gnnviz.models.aggregation import search, typed
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.aggregation.scalers import SCALERS
from gnnviz.models.architectures import ModelSpec
from gnnviz.views.aggregators import lemmas
from gnnviz.views.aggregators.neighbourhoods import tokens

_SECONDS, _PATIENCE = 60.0, 0.1
_DOMAINS = {
    "positive": "Whole numbers from 1",
    "natural": "Whole numbers from 0",
    "signed": "Whole numbers around 0",
    "labels": "Labels, one-hot",
}
_SIZES = range(2, 7)


def break_it(page: Page) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        widgets.pills(
            "Aggregators to fool",
            list(dict.fromkeys([*AGGREGATORS, *page.state.aggregators])),
            **page.bind("aggregators"),
        )
        widgets.pills(
            "Each under these scalers",
            list(dict.fromkeys([*SCALERS, *page.state.scalers])),
            **page.bind("scalers"),
        )
        with st.container(horizontal=True):
            widgets.select(
                "Values",
                get_args(search.Domain),
                format_func=_DOMAINS.__getitem__,
                **page.bind("domain"),
            )
            st.slider("How many values", 2, len(search.LETTERS), **page.bind("values"))
            st.slider("Most neighbours", 1, 8, **page.bind("size"))
    with right:
        state = page.state
        if not state.aggregators or not state.scalers:
            st.write("Choose at least one aggregator and one scaler.")
            return
        pair = _smallest(page)
        about = (
            "With this pair as two stars. Its messages pass through a linear map first, so it may "
            "separate what raw values tie."
        )
        if st.button("Open this choice as a model in Explore", help=about):
            spec = ModelSpec(
                family="pna",
                aggregators=state.aggregators,
                scalers=state.scalers,
                edge_features=True,
            )
            if pair:
                handover.open_stars(*pair, spec, state.delta)
            else:
                handover.open_model(spec, delta=state.delta)


def _failed(page: Page, question: Hashable) -> None:
    widgets.problem(f"The search did not finish. {page.background.error(question)}")
    page.background.offer_retry()


def _smallest(page: Page) -> tuple[typed.Multiset, typed.Multiset] | None:
    state = page.state
    elements = tuple(search.elements_of(state.domain, state.values))
    question = (state.aggregators, state.scalers, elements, state.size)
    pair = page.background.ask(
        question, search.smallest_tie, *question, seconds=_SECONDS, patience=_PATIENCE
    )
    span = f"{typed.spell(min(elements))} to {typed.spell(max(elements))}"
    bounds = f"multisets of 1 to {state.size} elements, with values from {span}"
    if pair is PENDING:
        st.write(f"Searching all {bounds}…")
    elif pair is None:
        _failed(page, question)
    elif not pair:
        widgets.figure(
            f"<h3>Nothing fools them all</h3><p>Every two {bounds}, are told apart.</p>", "pair"
        )
    else:
        scaled = state.scalers != ("identity",)
        title = "The smallest pair that fools them all" + ", scalers included" * scaled
        widgets.figure(
            f'<h3>{title}</h3><p class="pair">{tokens(pair[0])} and '
            f"{tokens(pair[1])}</p>"
            f'<p class="faint">Among {bounds}, no pair has fewer in its larger multiset.</p>',
            "pair",
        )
        kind: typed.Kind = "labels" if state.domain == "labels" else "numbers"
        texts = [typed.write(multiset, kind) for multiset in pair]
        st.button(
            "Load this pair", type="primary", key="to-top", on_click=load, args=(page, kind, texts)
        )
        return pair[0], pair[1]
    return None


def how_many(page: Page) -> None:
    left, right = st.columns([1, 2], gap="large")
    with left:
        page.introduce(
            "Telling apart all multisets of $n$ real numbers takes at least $n$ continuous "
            "aggregators (PNA's Theorem 1), and the mean with the moments up to $n$ is enough "
            "(Proposition 1). Large markers show where $n$ aggregators are in use."
        )
        names = {"moments": "The mean, then moments", "pna": "PNA's four, then moments"}
        widgets.radio(
            "Add in this order",
            list(search.ORDERS),
            format_func=names.__getitem__,
            **page.bind("order"),
        )
        st.slider("How many whole numbers, from 0", 3, 12, **page.bind("grid"))
        st.caption(
            "$n$ is the number of neighbours. Real numbers always need $n$ aggregators. A few "
            "whole numbers are easier, and can need fewer."
        )
    question = (search.ORDERS[page.state.order], _SIZES, page.state.grid)
    shares = page.background.ask(
        question, search.distinct_shares, *question, seconds=_SECONDS, patience=_PATIENCE
    )
    with right:
        if shares is PENDING:
            st.write("Going through every multiset…")
        elif shares is None:
            _failed(page, question)
        else:
            widgets.plot(lemmas.shares(question[0], shares), "shares")
            needed = {
                n: own.index(1) + 1 if 1 in own else f"over {len(own)}" for n, own in shares.items()
            }
            st.text(
                "Aggregators needed for 100%: "
                + "; ".join(f"{k} for n = {n}" for n, k in needed.items())
                + "."
            )
