"""The dialog that loads graphs: pasted, uploaded, generated, or from a data set."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

import streamlit as st

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.formats import read_bytes
from gnnviz.graphs.generators import FAMILIES, generate
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.ui import datasets, visitors, widgets
from gnnviz.ui.session import Explore
from gnnviz.workspace import EMPTY

Pair = tuple[Graph | None, Graph | None]
_OPEN = "load-dialog-open"
_FORMATS = (
    "An edge list, graph6 or node-link JSON, "
    f"of up to {limits.PAGE_NODES:,} nodes and {limits.PAGE_EDGES:,} edges."
)


def show(explore: Explore, opened: bool) -> None:
    """The dialog stays open through reruns that the board causes."""
    if opened:
        st.session_state[_OPEN] = True
    if st.session_state.get(_OPEN):
        _dialog(explore)


def _close() -> None:
    st.session_state[_OPEN] = False


@st.dialog("Load graphs", width="medium", on_dismiss=_close)
def _dialog(explore: Explore) -> None:
    names = ["Paste", "Upload", "Generate", "Data set"]
    last = st.session_state.setdefault("load-tab-last", names[0])
    tabs = st.tabs(names, default=last, key="load-tab", on_change="rerun")
    for name, tab, content in zip(
        names, tabs, (_paste, _upload, _generate, _data_set), strict=True
    ):
        if tab.open:
            st.session_state["load-tab-last"] = name
            with tab:
                try:
                    _load(explore, content())
                except InputError as error:
                    widgets.problem(str(error))


def _load(explore: Explore, pair: Pair | None) -> None:
    if pair:
        explore.open(explore.workspace.with_graphs(*pair))
        _close()
        st.rerun()


def _paste() -> Pair | None:
    text = st.text_area(
        _FORMATS, placeholder="0 1\n1 2\n2 0", height=200, key="pasted", persist_state="session"
    )
    return _buttons(lambda: _first(read_bytes(text.encode(errors="replace"), "Pasted")))


def _upload() -> Pair | None:
    file = st.file_uploader(_FORMATS)
    if not file:
        return None
    return _buttons(lambda: _first(read_bytes(file.getvalue(), PurePath(file.name).stem)))


def _generate() -> Pair | None:
    family = st.selectbox("Family", list(FAMILIES), key="family", persist_state="session")
    with st.container(horizontal=True):
        values = [
            st.number_input(
                p.name, p.low, p.high, p.default, key=f"{family}-{p.name}", persist_state="session"
            )
            for p in FAMILIES[family].parameters
        ]
    return _buttons(lambda: generate(family, *values))


def _data_set() -> Pair | None:
    collection = datasets.open_collection()
    if not collection:
        return None
    datasets.describe(collection)
    left, right = st.columns(2)
    with left:
        a = datasets.pick_graph(collection, "Graph A", 0)
    with right:
        b = datasets.pick_graph(collection, "Graph B", 1)
    if st.button("Show these graphs", type="primary", disabled=a is None and b is None):
        return EMPTY if a is None else a, EMPTY if b is None else b
    return None


def _first(collection: Collection) -> Graph:
    """The first graph. Any others become the open data set."""
    graph = collection.pick(0)
    if collection.count == 1:
        return graph
    visitors.current().collection = collection
    note = (
        f"This is the first of {collection.count:,} graphs. Pick others in Load graphs, Data set."
    )
    return replace(graph, notes=(*graph.notes, note))


def _buttons(make: Callable[[], Graph]) -> Pair | None:
    with st.container(horizontal=True):
        as_a = st.button("Load as A", type="primary")
        as_b = st.button("Load as B", type="primary")
        alone = st.button("Load on its own")
    if as_a or alone:
        return make(), EMPTY if alone else None
    return (None, make()) if as_b else None
