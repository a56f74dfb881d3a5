"""Depth: over-smoothing and influence, through many layers."""

import streamlit as st

from gnnviz.app import headline, linked, widgets
from gnnviz.app.layers import depth
from gnnviz.views.workspace.layers import DepthState

page = linked.current("Depth", DepthState)

with st.container(gap="xsmall"):
    top = st.container()
    depth.toolbar(page)
    widgets.problem(page.problem)
with st.container(gap="xsmall"):
    answer = depth.show(page)
with top:
    headline.show(depth.QUESTIONS[page.state.panel], answer)
page.publish()
