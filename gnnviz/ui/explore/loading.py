"""The dialog that loads graphs: pasted, uploaded, generated, or from a data set."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath
from typing import Literal

import streamlit as st

from gnnviz import limits
from gnnviz.architectures import TrainedSpec
from gnnviz.errors import InputError
from gnnviz.formats import FORMATS, AmbiguousError
from gnnviz.graphs.generators import FAMILIES, generate
from gnnviz.graphs.graph import Graph
from gnnviz.jobs.placement import reading
from gnnviz.state import EMPTY
from gnnviz.state.opening import Opened, Restored, open_file
from gnnviz.state.stored import is_file
from gnnviz.training import saved
from gnnviz.ui import background, datasets, visitors, widgets
from gnnviz.ui.session import Explore

_DOUBT = "load-doubt"
_PLACES = ("Load as A", "Load as B", "Load on its own")


def show(explore: Explore, close: Callable[[], None]) -> None:
    offer = explore.offer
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
                    content(explore)
                except InputError as error:
                    widgets.problem(str(error))
    if explore.offer != offer:
        close()
        st.rerun()


def _put(explore: Explore, graph: Graph, place: str, account: str | None = None) -> None:
    visitors.make_room(visitors.weight_of(graph))
    pairs = ((graph, None), (None, graph), (graph, EMPTY))
    explore.open(explore.workspace.with_graphs(*pairs[_PLACES.index(place)]), account)


def _paste(explore: Explore) -> None:
    text = st.text_area(
        "An edge list, a matrix, SMILES, a list of pairs or an edge_index from your code, or the "
        "text of any graph file",
        placeholder="0 1\n1 2\n2 0",
        height=180,
        key="pasted",
        persist_state="session",
    )
    _read(explore, text.encode(errors="replace"), "Pasted")


def _upload(explore: Explore) -> None:
    file = st.file_uploader(
        f"A graph of up to {limits.NODES:,} nodes and {limits.EDGES:,} edges, or a workspace file",
        help=f"{', '.join(own.title for own in FORMATS.values())}; also gzipped or zipped.",
    )
    if file and _read(explore, file.getvalue(), PurePath(file.name).stem):
        widgets.release(file)


def _read(explore: Explore, data: bytes, title: str) -> bool:
    """The options and buttons under a file or pasted text. Returns whether it was loaded."""
    if is_file(data):
        if st.button("Open this workspace", type="primary"):
            restored = background.run(reading(len(data)), open_file, data, title, {})
            assert isinstance(restored, tuple)
            _restore(explore, restored)
            return True
        return False
    with st.expander("Node table and format"):
        table = st.file_uploader("A CSV with a row a node: its id, then labels or features")
        chosen = st.selectbox(
            "Format",
            list(FORMATS),
            None,
            lambda key: FORMATS[key].title,
            placeholder="Recognised from the content",
        )
    place, doubt = _buttons(), st.session_state.get(_DOUBT)
    if not place and doubt and doubt[0] == hash(data):
        _, place, error = doubt
        if not (chosen := _choice(error)):
            return False
    if not place:
        return False
    options = {"format": chosen, "nodes": table and table.getvalue()}
    opened = background.run(reading(len(data)), open_file, data, title, options)
    if isinstance(opened, AmbiguousError):
        st.session_state[_DOUBT] = hash(data), place, opened
        _choice(opened)
        return False
    assert isinstance(opened, Opened)
    st.session_state.pop(_DOUBT, None)
    if opened.others:
        datasets.keep(opened.others)
    _put(explore, opened.first, place, opened.account)
    return True


def _choice(error: AmbiguousError) -> str | None:
    st.write("This can be read in more than one way. Which did you mean?")
    with st.container(horizontal=True):
        pressed = [key for key, text in error.choices.items() if st.button(f"Read as {text}")]
    return next(iter(pressed), None)


def _restore(explore: Explore, restored: Restored) -> None:
    """Weights get keys from their content, so a file cannot replace the visitor's own."""
    workspace, files = restored
    visitors.make_room(sum(map(visitors.weight_of, workspace.graphs)))
    keys = {key: visitors.current().keep_model(saved.load(file)) for key, file in files.items()}
    models = tuple(
        replace(spec, weights=keys.get(spec.weights, spec.weights))
        if isinstance(spec, TrainedSpec)
        else spec
        for spec in workspace.models
    )
    explore.open(replace(workspace, models=models))


def _generate(explore: Explore) -> None:
    family = st.selectbox("Family", list(FAMILIES), key="family", persist_state="session")
    with st.container(horizontal=True):
        values = [
            st.number_input(
                p.name, p.low, p.high, p.default, key=f"{family}-{p.name}", persist_state="session"
            )
            for p in FAMILIES[family].parameters
        ]
    if place := _buttons():
        _put(explore, generate(family, *values), place)


def _data_set(explore: Explore) -> None:
    collection = datasets.open_collection()
    if not collection:
        return
    datasets.describe(collection)
    left, right = st.columns(2)
    with left:
        a = datasets.pick_graph(collection, "Graph A", 0)
    with right:
        b = datasets.pick_graph(collection, "Graph B", 1)
    if st.button("Show these graphs", type="primary", disabled=a is None and b is None):
        explore.open(explore.workspace.with_graphs(a or EMPTY, b or EMPTY))


def _buttons() -> str | None:
    kinds: tuple[Literal["primary", "secondary"], ...] = ("primary", "primary", "secondary")
    with st.container(horizontal=True):
        pressed = [p for p, kind in zip(_PLACES, kinds, strict=True) if st.button(p, type=kind)]
    return next(iter(pressed), None)
