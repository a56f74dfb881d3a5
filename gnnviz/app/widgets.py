"""Small pieces that pages share. Streamlit's own text elements render Markdown, so anything that
may hold a user's text goes through `problem`, `figure` or `st.text`."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from html import escape
from typing import Any

import streamlit as st
from plotly.graph_objects import Figure
from plotly.io import to_json
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gnnviz.app import assets
from gnnviz.errors import InputError
from gnnviz.figures.plots import Plain
from gnnviz.models.aggregation.ties import DELTA_RANGE


def problem(message: str | None) -> None:
    if message:
        st.html(f'<div class="gnnviz-problem" role="alert">{escape(message)}</div>')


@cache
def component(name: str, *styles: str, isolated: bool = True) -> Callable[..., Any]:
    """The component whose script is static/NAME.js."""
    return st.components.v2.component(
        "_".join(["gnnviz", name, *(style.removesuffix(".css") for style in styles)]),
        js=assets.script(f"{name}.js"),
        css=assets.text("base.css", *styles) if isolated else None,
        isolate_styles=isolated,
    )


def figure(
    markup: str, key: str, on_action: Callable[[str], None] = lambda _: None, *styles: str
) -> None:
    """Show HTML and SVG from `gnnviz.figures`, which has escaped all text in it.

    `on_action` gets the `data-action` of each element that is clicked, once and in order.
    """
    clickable("figure", ("figure.css", *styles), {"markup": markup}, key, on_action)


def clickable(
    name: str,
    styles: Sequence[str],
    data: dict[str, Any],
    key: str,
    on_action: Callable[[str], None],
) -> None:
    """A component that sends its recent actions, each with a serial. It gets the last one heard."""

    def clicked() -> None:
        for serial, action in st.session_state[key].get("clicks") or ():
            if serial > st.session_state.get(f"{key}-clicked", 0):
                st.session_state[f"{key}-clicked"] = serial
                on_action(action)

    heard = {"heard": st.session_state.get(f"{key}-clicked", 0)}
    component(name, *styles)(data=data | heard, key=key, on_clicks_change=clicked)


def plot(chart: Figure | Plain, key: str) -> None:
    """Not isolated, since Plotly puts its styles in the page's head."""
    data = {"figure": to_json(chart, validate=False), "script": assets.PLOTLY_ADDRESS}
    component("plot", isolated=False)(data=data, key=key)


def bound(name: str, value: object, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and report the user's changes to it.

    When Python changes the value, the widget gets a new key. Otherwise a message that was already
    on its way would bring the old value back, looking like the user's choice.
    """
    generations = st.session_state.setdefault("generations", Counter())
    if st.session_state.get(f"{name}--{generations[name]}", value) != value:
        # The old widget would stand beside the new one until the end of the run.
        st.html(f"<style>.st-key-{name}--{generations[name]} {{ display: none; }}</style>")
        generations[name] += 1
    key = f"{name}--{generations[name]}"

    def changed() -> None:
        # Streamlit also calls this for a widget that was replaced, if the browser still reports it.
        if key == f"{name}--{generations[name]}" and st.session_state.get(key, value) != value:
            on_change(st.session_state[key])

    return {"key": key, "value": value, "on_change": changed}


def remembered(name: str, default: object) -> dict[str, Any]:
    """Arguments for a widget that keeps the user's choice while it is off the page."""
    choices = st.session_state.setdefault("remembered", {})
    return bound(name, choices.get(name, default), lambda value: choices.update({name: value}))


# These take `bound`'s value under the name that their widget has for it. It must be the widget's
# default: one set through the session state is sent once, and lost if two reruns come quickly.


def select(label: str, options: Sequence[Any], value: object, **arguments: Any) -> None:
    st.selectbox(label, options, options.index(value) if value in options else None, **arguments)


def menu(label: str, options: Sequence[Any], **arguments: Any) -> None:
    """A toolbar's `select`, whose options say what it is. Only screen readers get the label."""
    select(label, options, label_visibility="collapsed", **arguments)


def radio(label: str, options: Sequence[Any], value: object, **arguments: Any) -> None:
    st.radio(label, options, options.index(value), **arguments)


def segments(label: str, options: Sequence[Any], value: object, **arguments: Any) -> None:
    st.segmented_control(label, options, default=value, required=True, **arguments)


def pills(label: str, options: Sequence[Any], value: list[Any], **arguments: Any) -> None:
    st.pills(label, options, selection_mode="multi", default=value, **arguments)


def optional_number(label: str, low: float, high: float, value: object, **arguments: Any) -> None:
    """Only a field without a default can be emptied, so this one's value is sent on every run."""
    st.session_state[arguments["key"]] = value
    st.number_input(label, low, high, None, **arguments)


def tabs(
    contents: Mapping[str, tuple[str, Callable[[], None]]],
    chosen: str,
    choose: Callable[[Any], None],
) -> None:
    """Tabs by name, each with its label and content. Only the open one is computed."""
    names = {label: name for name, (label, _) in contents.items()}
    binding = bound("tab", contents[chosen][0], lambda label: choose(names.get(label, chosen)))
    shown = st.tabs(list(names), default=binding.pop("value"), **binding)
    for tab, (_, content) in zip(shown, contents.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    content()
                except InputError as error:
                    problem(str(error))


def delta_input(binding: dict[str, Any], source: str) -> None:
    about = f"The mean of ln(d + 1). Leave it empty to compute it from {source}."
    optional_number(
        "δ, set by hand",
        *DELTA_RANGE,
        step=0.1,
        format="%g",
        placeholder="Computed",
        help=about,
        **binding,
    )


def release(file: UploadedFile) -> None:
    """Streamlit would keep an upload's bytes until the tab closes."""
    if context := get_script_run_ctx():
        manager: Any = context.uploaded_file_mgr
        manager.remove_file(context.session_id, file.file_id)


def lazy_popover(label: str) -> Any:
    """A popover with `.open`, so that its content is only built while it is seen."""
    return st.popover(label, key=f"popover-{label.lower()}", on_change="rerun")
