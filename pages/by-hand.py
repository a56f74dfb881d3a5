"""By hand: one layer, worked on the user's own numbers."""

import streamlit as st

from gnnviz.app import headline, linked, stage, widgets
from gnnviz.app.layers import by_hand
from gnnviz.views.workspace.layers import ByHandState

page = linked.current("By hand", ByHandState)
solution = by_hand.solution_of(page)

with st.container(gap="xsmall"):
    headline.show("What does one layer do to these numbers?", by_hand.answer(page, solution))
    by_hand.toolbar(page, solution)
    widgets.problem(page.problem)
if stage.current():
    by_hand.show(page, solution)
else:
    left, right = st.container(key="by-hand-parts").columns([1, 7], gap="medium")
    with left, st.container(gap="xsmall"):
        by_hand.numbers(page)
    with right:
        by_hand.show(page, solution)
page.publish()
