"""Train: race small models live, under the WL ceiling."""

import streamlit as st

from gnnviz.state.pages import TrainState
from gnnviz.ui import linked, visitors
from gnnviz.ui.train import control, setup, tabs

page = linked.current("Train", TrainState, resume=visitors.current().training is not None)

with st.container(gap="xsmall"):
    top = st.container()
    setup.toolbar(page)
    training = control.show(page)
with top:
    control.question(training)
page.tabs(
    {
        "files": ("Trained models", lambda: tabs.files(page, training)),
        "errors": ("Errors", lambda: tabs.errors(page, training)),
        "method": ("Method and published figures", lambda: tabs.method(page, training)),
    }
)
page.publish(**control.address(training))
