"""The data-set picker: open a collection of graphs, then choose from it."""

from collections.abc import Callable
from pathlib import PurePath

import streamlit as st

from gnnviz.errors import InputError, counted
from gnnviz.formats import datasets, read_bytes, read_path
from gnnviz.graphs.features import show
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.ui import server, visitors, widgets

_FOLDER, _UPLOAD, _DOWNLOAD = "On this server", "Upload a zip", "Download by name"


def open_collection() -> Collection | None:
    """The visitor's open data set, under the controls that open another."""
    folder = server.data_folder()
    offered = datasets.in_folder(folder) if folder else {}
    sources = [*[_FOLDER] * bool(offered), _UPLOAD, _DOWNLOAD]
    source = st.radio("Source", sources, horizontal=True, label_visibility="collapsed")
    if source == _FOLDER:
        # The browser picks among names that the server listed, and never sends a path.
        name = st.selectbox("Data set", list(offered), None, placeholder="Choose a data set")
        if _is_new(name) and name:
            _open(lambda: read_path(offered[name]))
    elif source == _UPLOAD:
        file = st.file_uploader("A TU data set's zip, or a graph6 file of many graphs")
        if _is_new(file and file.file_id) and file:
            _open(lambda: read_bytes(file.getvalue(), PurePath(file.name).stem))
    else:
        with (
            st.form("download", border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            typed = st.text_input("Name in the TU collection", "MUTAG")
            asked = st.form_submit_button("Download")
        st.caption("This contacts the TU collection's server, and keeps the file for next time.")
        _is_new(None)
        if asked:
            _open(lambda: datasets.download(typed.strip()))
    return visitors.current().collection


def pick_graph(collection: Collection, label: str, default: int | None) -> Graph | None:
    """A graph by its number, with a line about it. None if the field is empty."""
    last = collection.count - 1
    key = f"pick-{label}-{collection.title}-{last}"
    st.session_state.setdefault(key, default if default is None else min(default, last))
    index = st.number_input(
        f"{label} (0 to {last:,})",
        0,
        last,
        None,
        placeholder="None",
        key=key,
        persist_state="session",
    )
    if index is None:
        return None
    graph = collection.pick(index)
    target = f", class {show(collection.targets[index])}" if collection.targets else ""
    st.text(graph.size + target)
    return graph


def describe(collection: Collection) -> None:
    st.text(f"{collection.title} is open: {counted(collection.count, 'graph')}.")


def _is_new(choice: object) -> bool:
    """Whether the choice changed since the last run. Having none counts as one."""
    new = st.session_state.get("opened-choice") != choice
    st.session_state["opened-choice"] = choice
    return new


def _open(read: Callable[[], Collection]) -> None:
    try:
        with st.spinner("Opening…"):
            visitors.current().collection = read()
    except InputError as error:
        widgets.problem(str(error))
