"""What surrounds every page."""

import logging
from collections.abc import Callable

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from gnnviz.app import assets, downloads, widgets


def open_page(pages: dict[str, list[StreamlitPage]], run: Callable[[StreamlitPage], None]) -> None:
    """`pages` are by the group that holds them in the navigation, or "" for none."""
    icon = assets.text("icon.svg")
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · gnnviz", page_icon=icon, layout="wide")
    st.logo(assets.text("logo.svg"), size="large")
    st.html(f"<style>{assets.text('page.css')}</style>")
    st.session_state.setdefault("first-page", page.title)
    st.session_state["page-path"] = page.url_path
    data = {"uploadsNeedCookie": st.get_option("server.enableXsrfProtection")}
    widgets.component("page")(data=data, key="page", on_rerun_change=lambda: None)
    run(page)
    downloads.announce()


def first_page() -> str:
    """The title of the page that this browser tab opened on."""
    return str(st.session_state["first-page"])


def page_path() -> str:
    """This page's part of the address, which is empty for Explore."""
    return str(st.session_state["page-path"])


def apologise(error: Exception) -> bool:
    """A fault of ours goes to the server's log, and the page says so in a sentence."""
    logging.getLogger("gnnviz").error("A page failed.", exc_info=error)
    widgets.problem(
        "This part of the page failed, through a fault in gnnviz. Your graphs are safe in the "
        "address bar, and the details are in the server's log."
    )
    return True
