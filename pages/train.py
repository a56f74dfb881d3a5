"""Train: race small models live, under the WL ceiling."""

import streamlit as st

from gnnviz.app import linked, visitors
from gnnviz.app.train import audit, control, setup, tabs
from gnnviz.views.workspace.pages import TrainState

page = linked.current("Train", TrainState, resume=visitors.current().training is not None)

with st.container(gap="xsmall"):
    top = st.container()
    setup.toolbar(page)
    training = control.show(page, top)
page.tabs(
    {
        "audit": ("Audit the data", lambda: audit.show(page)),
        "errors": ("Predictions", lambda: tabs.errors(page, training)),
        "files": ("Trained models", lambda: tabs.files(page, training)),
        "predict": ("Predict", lambda: tabs.predict(page, training)),
        "method": ("Method and published figures", lambda: tabs.method(page, training)),
    }
)
page.publish(**control.address(training))
page.background.poll()
