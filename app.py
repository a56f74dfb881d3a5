"""gnnviz: navigation, start-up and shutdown. Run with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from gnnviz.app import assets, cookie, downloads, frame, hosts, long_links, sandboxed, startup


def main() -> None:
    startup.wait()
    from gnnviz.app.presenting import player  # it needs torch, which has now been loaded

    pages = {
        "": [
            st.Page("pages/explore.py", title="Explore", default=True),
            st.Page("pages/lessons.py", title="Lessons"),
            st.Page("pages/train.py", title="Train"),
            st.Page("pages/census.py", title="Census"),
        ],
        "Layers": [
            st.Page("pages/by-hand.py", title="By hand", url_path="by-hand"),
            st.Page("pages/aggregators.py", title="Aggregators"),
            st.Page("pages/scalers.py", title="Scalers"),
            st.Page("pages/depth.py", title="Depth"),
            player.page(),  # last, since it may share its script with another
        ],
    }
    frame.open_page(pages, player.run)


app = st.App(
    main,
    lifespan=startup.lifespan,
    routes=[assets.plotly_route(), downloads.route(), startup.board_route()],
    middleware=[
        Middleware(hosts.HostCheck),
        Middleware(long_links.LongLinks),
        Middleware(cookie.TokenCookie),
        Middleware(sandboxed.Sandboxed),
    ],
    on_script_error=frame.apologise,
)
