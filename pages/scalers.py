"""Scalers: how a layer sees the degree."""

import streamlit as st

from gnnviz.page_states import ScalersState
from gnnviz.ui import linked, widgets
from gnnviz.ui.scalers import curves, deeper

page = linked.current("Scalers", ScalersState)

with st.container(gap="xsmall"):
    curves.toolbar(page)
    widgets.problem(page.problem)
curves.show(page)
page.tabs(
    {
        "sum": ("Sum from mean", lambda: deeper.sum_from_mean(page)),
        "followers": ("Why a logarithm?", lambda: deeper.followers(page)),
        "depth": ("Signal by depth", lambda: deeper.depth(page)),
        "blocks": ("PNA's blocks", lambda: deeper.blocks(page)),
    }
)
page.publish()
