"""The view that is being presented. Its page shows this in place of the visitor's own state."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

_KEY = "stage"


@dataclass
class Stage:
    """Attributes:
    explore: Its `Explore`.
    page: Its `Linked`, or a lesson's `Attempt`.
    tab: Whether the open tab is to be shown, and not the main figure.
    hidden: Whether its answer is.
    """

    explore: Any
    page: Any = None
    tab: bool = False
    hidden: bool = True


def current() -> Stage | None:
    found: Stage | None = st.session_state.get(_KEY)
    return found


def hides() -> bool:
    return bool((found := current()) and found.hidden)


def put(stage: Stage | None) -> None:
    st.session_state[_KEY] = stage
