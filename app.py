"""gnnviz: navigation, start-up and shutdown. Run with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from gnnviz.app import cookie, frame, hosts, long_links, sandboxed, startup
from gnnviz.app.plotly_route import plotly_route


def main() -> None:
    frame.show()


app = st.App(
    main,
    lifespan=startup.lifespan,
    routes=[plotly_route(), startup.view_route()],
    middleware=[
        Middleware(hosts.HostCheck),
        Middleware(long_links.LongLinks),
        Middleware(cookie.TokenCookie),
        Middleware(sandboxed.Sandboxed),
    ],
    on_script_error=frame.apologise,
)
