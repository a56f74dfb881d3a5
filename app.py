"""gnnviz: navigation, start-up and shutdown. Run with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from gnnviz.ui import assets, cookie, downloads, frame, long_links, sandboxed, startup


def main() -> None:
    startup.wait()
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
    lifespan=startup.lifespan,
    routes=[assets.plotly_route(), downloads.route(), startup.board_route()],
    middleware=[
        Middleware(long_links.LongLinks),
        Middleware(cookie.TokenCookie),
        Middleware(sandboxed.Sandboxed),
    ],
    on_script_error=frame.apologise,
)
