"""Scalers: how a layer sees the degree."""

import streamlit as st

from gnnviz.app import headline, linked, widgets
from gnnviz.app.scalers import curves, tabs
from gnnviz.views.workspace.pages import ScalersState

page = linked.current("Scalers", ScalersState)

with st.container(gap="xsmall"):
    headline.show("How much does a scaler make a node's degree count?", curves.answer(page))
    curves.toolbar(page)
    widgets.problem(page.problem)
curves.show(page, with_slider=True)
page.tabs(
    {
        "sum": ("Sum from mean", lambda: tabs.sum_from_mean(page)),
        "delta": ("Where δ comes from", lambda: tabs.delta_source(page)),
        "followers": ("Why a logarithm?", lambda: tabs.followers(page)),
        "depth": ("Signal by depth", lambda: tabs.depth(page)),
        "blocks": ("PNA's blocks", lambda: tabs.blocks(page)),
    }
)
page.publish()
