"""Census: how many pairs of a collection each method confuses, and which."""

import streamlit as st

from gnnviz.state.pages import CensusState
from gnnviz.ui import linked
from gnnviz.ui.census import pairs, results, setup, table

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
