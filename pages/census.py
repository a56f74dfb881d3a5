"""Census: how many pairs of a collection each method confuses, and which."""

import streamlit as st

from gnnviz.app import linked
from gnnviz.app.census import pairs, results, setup, table
from gnnviz.views.workspace.pages import CensusState

page = linked.current("Census", CensusState)

with st.container(gap="xsmall"):
    top = st.container()
    setup.toolbar(page)
    done = results.show(page)
with top:
    results.question(done)
page.tabs(
    {
        "pairs": ("Confused pairs", lambda: pairs.confused(page, done)),
        "table": ("One table", lambda: table.show(page, done)),
        "search": ("Find a counterexample", lambda: pairs.counterexample(page)),
    }
)
page.publish()
page.background.poll()
