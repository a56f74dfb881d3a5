"""Put the board on a page. It gets a workspace to start from, and from then on asks `route`."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from gnnviz.app import stage, startup, widgets
from gnnviz.app.explore.sent import for_browser
from gnnviz.app.session import Explore
from gnnviz.views.explore.constants import constants
from gnnviz.views.shell.assets import BOARD_STYLES


def show(
    explore: Explore, on_dialog: Callable[[str], None] = lambda _: None, **lesson: Any
) -> None:
    """A lesson may fix the `panel`, have it open `drawing`, and give the `start` for Reset."""
    key = f"board-{explore.step}" if explore.step else "board"
    data = {
        "board": explore.id,
        "offer": explore.offer,
        "workspace": for_browser(explore.workspace),
        "problem": explore.problem,
        "account": explore.account,
        "lesson": lesson or None,
        "own": bool(explore.step),
        "staged": bool(stage.current()),
        "address": startup.BOARD_ADDRESS,
        **constants(),
    }
    widgets.component("board", *BOARD_STYLES)(
        data=data,
        key=key,
        on_dialog_change=lambda: on_dialog(st.session_state[key]["dialog"]),
        on_edited_change=lambda: None,  # a lesson's page only needs to run again
    )
