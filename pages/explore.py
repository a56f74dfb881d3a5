"""Explore: WL beside real networks, on the user's graphs."""

import streamlit as st

from gnnviz.ui import session, widgets
from gnnviz.ui.explore import board, tabs, toolbar

explore = session.current()

# The board remounts if an element appears above it, so these containers are always there.
top, middle = st.container(gap="xsmall", key="above-board"), st.container()
with middle:
    board.show(explore)
with top:
    toolbar.show(explore)
    widgets.problem(explore.problem)
tabs.show(explore)
