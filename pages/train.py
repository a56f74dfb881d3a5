"""Train: race small models live, under the WL ceiling."""

import streamlit as st

from gnnviz.page_states import TrainState
from gnnviz.ui import linked, visitors
from gnnviz.ui.train import afterwards, control, setup

page = linked.current("Train", TrainState, resume=visitors.current().training is not None)

with st.container(gap="xsmall"):
    setup.toolbar(page)
    training = control.show(page)
page.tabs(
    {
        "files": ("Trained models", lambda: afterwards.files(page, training)),
        "errors": ("Errors", lambda: afterwards.errors(page, training)),
        "method": ("Method and published figures", lambda: afterwards.method(page, training)),
    }
)
page.publish(**control.address(training))
