"""Choose a graph and models, and see what many layers do to them."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Any

import streamlit as st

from gnnviz import limits
from gnnviz.app import stage, widgets
from gnnviz.app.linked import Linked
from gnnviz.errors import InputError
from gnnviz.jobs.placement import PENDING
from gnnviz.models.architectures import PRESETS
from gnnviz.views.depth import figures
from gnnviz.views.depth import study as depth_study
from gnnviz.views.depth.study import DepthStudy
from gnnviz.views.workspace.layers import DepthState
from gnnviz.views.workspace.typed_graph import FROM_EXPLORE

Page = Linked[DepthState]
QUESTIONS = {
    "smoothing": "Do the nodes fade together as layers pile up?",
    "influence": "How much does each node move the ringed one?",
}
_PANELS = {"smoothing": "Over-smoothing", "influence": "Influence"}
_GRAPHS = {
    "barbell": "Barbell",
    "karate": "Karate club",
    "p12": "Path of 12",
    "petersen": "Petersen",
    **{letter: f"Explore's {letter}" for letter in FROM_EXPLORE},
}
_STARTS = {
    "position": "Their place in the picture",
    "random": "Random numbers",
    "own": "Their features",
}
_HINTS = {
    "smoothing": "Slide through the layers. Drag between two nodes to add or remove an edge.",
    "influence": "Numbers are shares, in percent. Click a node to ring it, and drag between two "
    "to add or remove an edge.",
}
_KEY, _PATIENCE, _FEW_EDGES = "depth", 1.5, 200


@dataclass(frozen=True)
class Shown:
    """The last study that a worker delivered. It stays on show until the next one comes."""

    key: Hashable
    study: DepthStudy
    markup: str


def toolbar(page: Page) -> None:
    state = page.state
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        widgets.segments(
            "Show",
            list(_PANELS),
            format_func=_PANELS.__getitem__,
            label_visibility="collapsed",
            **page.bind("panel"),
        )
        widgets.menu(
            "Graph",
            list(dict.fromkeys([*_GRAPHS, state.graph])),
            format_func=lambda name: f"Graph: {_GRAPHS.get(name, name[:30])}",
            width=190,
            **widgets.bound("depth-graph", state.graph, partial(_choose_graph, page)),
        )
        switches(page)
        with st.popover("Models"), st.container(width=420):
            _models(page)
        page.share()
        page.undo_button()


def switches(page: Page) -> None:
    about = "Off, a layer only aggregates. On, it is the whole untrained network."
    st.toggle("Random weights", help=about, **page.bind("weights"))
    about = "Each layer's result is added to its input, in place of replacing it."
    st.toggle("Residual", help=about, **page.bind("residual"))


def _choose_graph(page: Page, name: str) -> None:
    page.change(graph=name, edits=(), node=0)


def _models(page: Page) -> None:
    own = [model.untrained for model in page.explore.workspace.models]
    specs = {spec.title: spec for spec in (*PRESETS.values(), *own, *page.state.models)}
    st.multiselect(
        "Side by side",
        list(specs),
        max_selections=limits.RACERS,
        help="The presets, and the models that you have made in Explore.",
        **_as_default(
            widgets.bound(
                "depth-models",
                list(dict.fromkeys(spec.title for spec in page.state.models)),
                lambda titles: page.change(models=[specs[title] for title in titles]),
            )
        ),
    )
    widgets.radio(
        "The nodes start with", list(_STARTS), format_func=_STARTS.__getitem__, **page.bind("start")
    )
    st.number_input("Seed", 0, limits.SEED, **page.bind("seed"))


def _as_default(binding: dict[str, Any]) -> dict[str, Any]:
    return {"default": binding.pop("value"), **binding}


def compute(page: Page) -> Shown | None:
    """None until there is something to show. Raises if there is not going to be."""
    state, workspace, slot = page.state, page.explore.workspace, f"shown-{page.page}"
    chosen, graph = state.graphs(workspace)
    features = workspace.features if state.graph in FROM_EXPLORE else None
    key = depth_study.key_of(state, chosen, graph, features)
    last: Shown | None = st.session_state.get(slot)
    if not last or last.key != key:
        found = page.background.ask(
            key,
            depth_study.study,
            *(state, chosen, graph, features),
            seconds=limits.JOB_SECONDS,
            patience=_PATIENCE,
            long=len(graph.edges) > _FEW_EDGES,
        )
        if found is None:
            raise InputError(page.background.error(key))
        if found is not PENDING:
            last = st.session_state[slot] = Shown(key, found, figures.figure(found))
    return last


def show(page: Page) -> str:
    """Returns the answer, in words."""
    try:
        shown = compute(page)
    except InputError as error:
        widgets.problem(str(error))
        page.background.offer_retry()
        page.background.sweep()
        return ""
    state, said = page.state, "Running the layers…"
    if shown:
        outdated, study = page.background.waiting, shown.study
        markup = shown.markup
        if stage.hides():
            markup = figures.start(study.graph, study.node if study.shares else None)
        data = {"markup": markup, "layer": state.layer, "outdated": outdated}
        widgets.clickable(_KEY, ("figure.css", "layers.css"), data, _KEY, partial(_act, page))
        unused = " Edge values are not used." if study.chosen.edge_attributes else ""
        if not stage.current():
            st.html(f'<div class="gnnviz-caption">{escape(_HINTS[state.panel] + unused)}</div>')
        said = said if outdated else figures.answer(study, state.layer)
    else:
        st.caption(said)
    page.background.poll()
    return said


def _act(page: Page, action: str) -> None:
    """ "layer K", "pick V", "edge U V", or "join V" for the edge from the picked node."""
    verb, *words = action.split() or [""]
    numbers = [int(word) for word in words if word.isdecimal() and len(word) < 9]
    match verb, numbers:
        case "layer", [layer]:
            page.change(layer=layer)
        case "pick", [node]:
            page.change(node=node)
        case ("edge", [_, _]) | ("join", [_]):
            ends = [page.state.node, *numbers][-2:]
            directed = page.state.graphs(page.explore.workspace)[0].directed
            edge = tuple(ends if directed else sorted(ends))
            page.change(edits=sorted({*page.state.edits} ^ {edge}))
