"""Explore: WL beside real networks, on the user's graphs."""

import streamlit as st

from gnnviz.ui import board, session, tabs, toolbar, widgets

explore = session.current()

# The board remounts if an element appears above it, so these containers are always there.
top, middle = st.container(gap="xsmall", key="above-board"), st.container()
with middle:
    board.show(explore)
study = explore.study()
with top:
    toolbar.show(explore, study)
    widgets.problem(explore.problem)
tabs.show(explore, study)
