"""The data-set picker: open a collection of graphs, then choose from it."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import streamlit as st

from gnnviz.app import background, server, visitors, widgets
from gnnviz.errors import InputError, counted
from gnnviz.formats import datasets, read_path
from gnnviz.graphs.features import show
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.jobs.placement import reading
from gnnviz.views.load.attempts import weighed

_FOLDER, _DOWNLOAD = "On this server", "Download by name"
_PAIR = ("Graph A", "Graph B")  # the labels of two fields that are shown together


def open_collection() -> Collection | None:
    """The visitor's open data set, under the controls that open another."""
    folder = server.data_folder()
    offered = datasets.in_folder(folder) if folder else {}
    sources = [_FOLDER, _DOWNLOAD]
    if (
        offered
        and st.radio("Source", sources, horizontal=True, label_visibility="collapsed") == _FOLDER
    ):
        # The browser picks among names that the server listed, and never sends a path.
        name = st.selectbox("Data set", list(offered), None, placeholder="Choose a data set")
        with _choosing(name) as new:
            if new and name:
                _open(read_path, offered[name], size=_size(offered[name]))
    else:
        with (
            st.form("download", border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            typed = st.text_input("Name in the TU collection", "MUTAG")
            asked = st.form_submit_button("Download")
        st.caption("This contacts the TU collection's server, and keeps the file for next time.")
        with _choosing(None):
            if asked:
                _open(datasets.download, typed.strip())
    if collection := visitors.current().collection:
        size = f"{collection.title} is open: {counted(collection.count, 'graph')}."
        st.text(" ".join([size, *collection.notes]))
    return collection


def pick_graph(collection: Collection, label: str, default: int | None) -> Graph | None:
    """A graph by its number, with a line about it. None if the field is empty.

    A number out of range raises InputError. Graph A's is raised by the call for Graph B, so that
    both fields are still there to correct.
    """
    last = collection.count - 1
    key = _pick_key(collection, label)
    st.session_state.setdefault(key, default if default is None else min(default, last))
    # With bounds, the browser would hold back a wrong number, and the one before it would load.
    index = st.number_input(
        f"{label} (0 to {last:,})",
        value=None,
        step=1,
        placeholder="None",
        key=key,
        persist_state="session",
    )
    if label != _PAIR[0]:
        _check_numbers(collection, _PAIR if label in _PAIR else [label])
    if index is None or not 0 <= index <= last:
        return None
    graph = collection.pick(index)
    target = (
        f", {collection.target or 'class'} {show(collection.targets[index])}"
        if collection.targets
        else ""
    )
    named = collection.found_at(index)
    st.text(f"{named}: " * bool(named) + graph.size + target)
    return graph


def _pick_key(collection: Collection, label: str) -> str:
    return f"pick-{label}-{collection.title}-{collection.count - 1}"


def _check_numbers(collection: Collection, labels: Sequence[str]) -> None:
    for label in labels:
        index = st.session_state.get(_pick_key(collection, label))
        if index is not None and not 0 <= index < collection.count:
            raise InputError(
                f"{label}: there is no graph {index:,}. "
                f"Choose a number from 0 to {collection.count - 1:,}."
            )


@contextmanager
def _choosing(choice: object) -> Iterator[bool]:
    """Whether the choice is new. Having none counts as one.

    It stays new until the block has run to its end, since any click can stop a run that is loading.
    """
    yield st.session_state.get("opened-choice") != choice
    st.session_state["opened-choice"] = choice


def keep(collection: Collection, file: bytes = b"") -> None:
    """As the visitor's open data set, with the file that it was read from."""
    visitors.make_room(collection.weight + len(file))
    visitor = visitors.current()
    visitor.collection, visitor.table = collection, file


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*.*")))


def _open(read: Callable[..., Collection], *arguments: object, size: float = math.inf) -> None:
    """A small file is a short job, so that it never waits for races or a census."""
    try:
        keep(background.run(reading(size), weighed, read, *arguments))
    except InputError as error:
        widgets.problem(str(error))
