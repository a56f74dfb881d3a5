"""The tab that applies each aggregator to Explore's graph."""

import numpy as np
import streamlit as st

from gnnviz.app import session, widgets
from gnnviz.app.aggregators.builder import Page
from gnnviz.graphs.direction import degrees_of
from gnnviz.models.aggregation.scalers import SCALERS
from gnnviz.studies.aggregators.whole_graph import spread
from gnnviz.views.aggregators.multiples import small_multiples

_AGGREGATORS = ("sum", "mean", "max", "min", "std", "moment3", "moment4")
_STARTS = {
    "degree": "Its degree",
    "one": "1 on the first node, else 0",
    "random": "A random number",
}


def show(page: Page) -> None:
    state = page.state
    graphs = {n: g for n, g in zip("AB", session.current().drawn().graphs, strict=True) if len(g)}
    if not graphs:
        st.write("Draw or load a graph in Explore first.")
        return
    graph = graphs.get(state.graph) or next(iter(graphs.values()))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        if len(graphs) > 1:
            widgets.segments("Explore's graph", list(graphs), **page.bind("graph"))
        widgets.segments(
            "A panel for each of the",
            ["aggregators", "scalers"],
            **page.bind("panels"),
        )
        widgets.select(
            "A node starts with",
            list(_STARTS),
            format_func=_STARTS.__getitem__,
            width=240,
            **page.bind("start"),
        )
        st.slider("Steps", 0, 20, **page.bind("steps"))
        st.checkbox("A node is its own neighbour", **page.bind("own"))
    start = {
        "degree": degrees_of(graph),
        "one": np.arange(len(graph)) == 0,
        "random": np.random.default_rng(0).integers(0, 10, len(graph)),
    }[state.start].astype(float)
    choices = {name: (name, "identity") for name in _AGGREGATORS}
    if state.panels == "scalers":
        choices = {f"mean × {scaler}": ("mean", scaler) for scaler in SCALERS}
    panels = {"start": spread(graph, start, "sum", "identity", 0, False)}
    panels |= {
        name: spread(graph, start, *pair, state.steps, state.own) for name, pair in choices.items()
    }
    widgets.figure(small_multiples(graph, panels), "multiples")
    st.caption(
        "Add steps: the mean smooths the values out, the max floods the graph, and the sum grows. "
        "Colour is on the start's scale until a panel outgrows it. The std has a layer's ε."
    )
