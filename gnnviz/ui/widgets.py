"""Small pieces that pages share. Streamlit's own text elements render Markdown, so anything that
may hold a user's text goes through `problem`, `figure` or `st.text`."""

from collections.abc import Callable
from functools import cache
from html import escape
from typing import Any

import streamlit as st
from plotly.graph_objects import Figure

from gnnviz.ui import assets


def problem(message: str | None) -> None:
    if message:
        st.html(f'<div class="gnnviz-problem" role="alert">{escape(message)}</div>')


@cache
def component(name: str, *styles: str) -> Callable[..., Any]:
    """The component whose script is static/NAME.js."""
    return st.components.v2.component(
        f"gnnviz_{name}", js=assets.script(f"{name}.js"), css=assets.style("base.css", *styles)
    )


def figure(markup: str, key: str) -> None:
    """Show HTML and SVG from `gnnviz.figures`, which has escaped all text in it."""
    component("figure", "figure.css")(data={"markup": markup}, key=key)


def plot(chart: Figure, key: str) -> None:
    st.plotly_chart(chart, key=key, config={"displayModeBar": False})


def bound(key: str, value: object, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and report the user's changes to it."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def lazy_popover(label: str) -> Any:
    """A popover with `.open`, so that its content is only built while it is seen."""
    return st.popover(label, key=f"popover-{label.lower()}", on_change="rerun")
