"""gnnviz: navigation, start-up and shutdown. Run with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from gnnviz.ui import assets, cookie, downloads, frame, long_links, server
from gnnviz.ui.explore import route


def main() -> None:
    frame.open_page(
        [
            st.Page("pages/explore.py", title="Explore", default=True),
            st.Page("pages/aggregators.py", title="Aggregators"),
            st.Page("pages/scalers.py", title="Scalers"),
            st.Page("pages/train.py", title="Train"),
            st.Page("pages/census.py", title="Census"),
            st.Page("pages/lessons.py", title="Lessons"),
        ]
    )


app = st.App(
    main,
    lifespan=server.lifespan,
    routes=[assets.plotly_route(), downloads.route(), route.route()],
    middleware=[Middleware(long_links.LongLinks), Middleware(cookie.TokenCookie)],
    on_script_error=frame.apologise,
)
