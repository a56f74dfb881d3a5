"""What Explore adds to the Load dialog: graphs A and B, workspace files and generators."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

import streamlit as st

from gnnviz.app import background, visitors
from gnnviz.app.load import datasets, dialog
from gnnviz.app.session import Explore
from gnnviz.graphs.graph import Graph
from gnnviz.jobs.placement import reading
from gnnviz.models.architectures import TrainedSpec
from gnnviz.studies.training import saved
from gnnviz.views.workspace import EMPTY, Workspace
from gnnviz.views.workspace.stored import from_file, is_file

_PLACES = ("Load as A", "Load as B", "Load on its own")


def show(explore: Explore, close: Callable[[], None]) -> None:
    offer, take = explore.offer, partial(_take, explore)
    contents = {
        "Paste": lambda: dialog.paste(take, "0 1\n1 2\n2 0"),
        "Upload": lambda: dialog.upload(take, "A file of graphs or molecules, or a workspace file"),
        "Generate": lambda: _generate(explore),
        "Data set": lambda: _data_set(explore),
    }
    dialog.tabs("load", contents)
    if explore.offer != offer:
        close()
        st.rerun()


def _put(
    explore: Explore,
    graph: Graph,
    place: str,
    account: str | None = None,
    features: str | None = None,
) -> None:
    visitors.make_room(visitors.weight_of(graph))
    pairs = ((graph, None), (None, graph), (graph, EMPTY))
    workspace = explore.workspace.with_graphs(*pairs[_PLACES.index(place)])
    explore.open(replace(workspace, features=features or workspace.features), account)


def _take(explore: Explore, data: bytes, title: str) -> bool:
    """The buttons and the preview under a file or pasted text. Returns whether it was loaded."""
    if is_file(data):
        if pressed := st.button("Open this workspace", type="primary"):
            _restore(explore, *background.run(reading(len(data)), from_file, data))
        return pressed
    loaded = dialog.read(data, title, _buttons)
    if not loaded:
        return False
    opened = loaded.opened
    if opened.collection.count > 1:
        datasets.keep(opened.collection, data)
    _put(explore, opened.first, loaded.pressed, opened.account, loaded.features)
    return True


def _restore(explore: Explore, workspace: Workspace, files: dict[str, bytes]) -> None:
    """Weights get keys from their content, so a file cannot replace the visitor's own."""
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
    from gnnviz.graphs.generators import FAMILIES, generate  # NetworkX is slow to import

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
