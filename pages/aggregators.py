"""Aggregators: compare them side by side, and find where each one fails."""

import streamlit as st

from gnnviz.app import headline, linked, widgets
from gnnviz.app.aggregators import builder, lemmas, searches, whole_graph
from gnnviz.models.aggregation import hints
from gnnviz.views.workspace.pages import AggregatorsState

page = linked.current("Aggregators", AggregatorsState)
named, faults = builder.read(page)

with st.container(gap="xsmall"):
    headline.show("Which aggregators can tell these neighbourhoods apart?", hints.answer(named))
    builder.toolbar(page, named)
    widgets.problem(page.problem)
builder.stars(page, named, faults)
with st.container(gap="xsmall"):
    builder.results(page, named)
page.tabs(
    {
        "break": ("Break it", lambda: searches.break_it(page)),
        "keeps": ("What each keeps", lambda: lemmas.keeps(page, named)),
        "count": ("How many are enough?", lambda: searches.how_many(page)),
        "code": ("A sum as a code", lambda: lemmas.code(page, named)),
        "epsilon": ("Why ε?", lambda: lemmas.epsilon(page)),
        "layer": ("Why an MLP?", lambda: lemmas.layer(page)),
        "graph": ("On a whole graph", lambda: whole_graph.show(page)),
    }
)
page.publish()
page.background.poll()
