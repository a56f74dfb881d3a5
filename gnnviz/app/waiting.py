"""A long job on a page: its progress, and the buttons that cancel it and run it again."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from gnnviz import limits
from gnnviz.app import widgets
from gnnviz.app.background import Background
from gnnviz.jobs.placement import PENDING

T = TypeVar("T")


def awaited(
    background: Background,
    name: str,
    key: Hashable,
    function: Callable[..., T],
    *arguments: object,
    gpu: bool = False,
) -> T | None:
    """A long job's result. Until there is one, this shows its progress and a way to cancel it."""
    slot = f"cancelled-{name}"
    if st.session_state.get(slot) != key:
        st.session_state.pop(slot, None)
        result = background.ask(
            key, function, *arguments, seconds=limits.JOB_SECONDS, long=True, gpu=gpu
        )
        if result is not PENDING:
            if background.refused(key):
                st.text(background.error(key))
            elif result is None:
                widgets.problem(f"The {name} did not finish. {background.error(key)}")
                st.button("Run again", f"again-{name}", on_click=background.forget, args=(key,))
            return result
    stopped = slot in st.session_state

    def toggle() -> None:
        st.session_state[slot] = None if stopped else key

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Run again" if stopped else "Cancel", key=f"toggle-{name}", on_click=toggle)
        with st.container(width=480):
            if stopped:
                st.text(f"The {name} was cancelled.")
            else:
                background.show_progress(key)
    return None
