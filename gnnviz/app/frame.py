"""What Streamlit draws: the navigation, and under it the one component that shows every page."""

import logging
import secrets
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gnnviz.app import startup
from gnnviz.app.cookie import COOKIE
from gnnviz.app.plotly_route import PLOTLY_ADDRESS
from gnnviz.views.shell import assets

_MENUS = {
    "": ("lessons", "aggregators", "train", "census"),
    "Layers": ("by-hand", "scalers", "depth"),
}


def show() -> None:
    startup.wait()
    from gnnviz.pages import PAGES  # it needs torch, which has now been loaded

    def page(name: str, **options: Any) -> Any:
        return st.Page(partial(_page, name), title=PAGES[name].title, url_path=name, **options)

    menus = {menu: list(map(page, names)) for menu, names in _MENUS.items()}
    menus[""].insert(0, st.Page(partial(_page, "explore"), title="Explore", default=True))
    menus["Layers"].append(page("present", visibility="hidden"))
    chosen = st.navigation(menus, position="top")
    icon = assets.text(assets.ICON)
    st.set_page_config(page_title=f"{chosen.title} · gnnviz", page_icon=icon, layout="wide")
    st.logo(assets.text(assets.LOGO), size="large")
    st.html(f"<style>{assets.text('app/static/page.css', assets.DIALOG)}</style>")
    chosen.run()


@cache
def _component() -> Callable[..., Any]:
    script = assets.script("app/static/app.js")
    return st.components.v2.component("gnnviz", js=script, isolate_styles=False)


def _page(name: str) -> None:
    from gnnviz.app import visitors
    from gnnviz.views.explore.constants import constants

    spare = st.session_state.setdefault("token", secrets.token_urlsafe())
    if context := get_script_run_ctx():  # an open tab keeps its visitor's race going
        visitors.of(st.context.cookies.get(COOKIE) or spare).sessions.add(context.session_id)
    addresses = {"route": startup.ROUTE_ADDRESS, "plotly": PLOTLY_ADDRESS}
    data = {"page": name, "token": spare, "styles": assets.styles(), "constants": constants()}
    # In a list, or Streamlit would load pandas and Arrow to look for tables among its values.
    _component()(data=[data | addresses], key="app")


def apologise(error: Exception) -> bool:
    """A fault of ours goes to the server's log, and the page says so in a sentence."""
    logging.getLogger("gnnviz").error("A page failed.", exc_info=error)
    st.error(
        "This page failed, through a fault in gnnviz. Your graphs are safe in the address bar, and "
        "the details are in the server's log."
    )
    return True
