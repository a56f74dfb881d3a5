"""Choose a collection, its features and the methods."""

from dataclasses import dataclass

import streamlit as st

from gnnviz import limits
from gnnviz.app import devices, session, visitors, widgets
from gnnviz.app.linked import Linked
from gnnviz.app.load import dialog
from gnnviz.comparison.methods import BESIDE_WL, IDEAL, method_named
from gnnviz.errors import InputError
from gnnviz.graphs.features import BUILT_IN, NO_EDGE_LABELS, UNIFORM, choice_of, choices
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.studies.census.catalogue import COLLECTIONS
from gnnviz.studies.census.tally import Options
from gnnviz.studies.training.catalogue import DATA_SET
from gnnviz.views.workspace.pages import CENSUS_METHODS, CensusState

Page = Linked[CensusState]
_PAIRS = {False: "Compare: all pairs", True: "Compare: 0–1, 2–3, …"}


@dataclass(frozen=True)
class Choice:
    """Equal for choices that give the same census."""

    source: Collection | str
    methods: tuple[str, ...]  # WL first, and each network after its ideal
    options: Options


def choice(state: CensusState) -> Choice:
    """Raises if there is no data set to run on."""
    source = _data_set(state) if state.collection == DATA_SET else state.collection
    if not source:
        raise InputError("Open a collection of your own with Load a data set, above.")
    methods = ["wl", *(name for name in BESIDE_WL if name in state.methods)]
    for name in state.methods:
        methods += [IDEAL + name, name] * (name not in BESIDE_WL)
    first = _first_graph(state)
    options = Options(
        pairs=state.pairs,
        features=state.features if state.features in _feature_choices(state, first) else None,
        edge_labels=state.edge_labels
        if first and state.edge_labels in (NO_EDGE_LABELS, *first.edge_attributes)
        else None,
        layers=state.layers,
        seed=state.seed,
        device=devices.device_of(session.current().workspace),
    )
    return Choice(source, tuple(methods), options)


def _data_set(state: CensusState) -> Collection | None:
    return visitors.current().collection if state.collection == DATA_SET else None


def _first_graph(state: CensusState) -> Graph | None:
    return collection.pick(0) if (collection := _data_set(state)) else None


def _feature_choices(state: CensusState, first: Graph | None) -> list[str]:
    """No built-in collection has marks to measure a distance to."""
    return (
        choices(first.node_attributes, state.features)
        if first
        else [n for n in BUILT_IN if n != "distance"]
    )


def toolbar(page: Page) -> None:
    state = page.state
    titles = {name: entry.title for name, entry in COLLECTIONS.items()}
    titles[DATA_SET] = "Your own collection"

    def open_collection(name: str) -> None:
        listed = name in COLLECTIONS and COLLECTIONS[name].pairs
        page.change(collection=name, pairs=listed, features=None, edge_labels=None)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        widgets.menu(
            "Collection",
            list(titles),
            format_func=titles.__getitem__,
            width=300,
            **widgets.bound("census-collection", state.collection, open_collection),
        )
        if state.collection == DATA_SET:
            dialog.button()
        first = _first_graph(state)
        options = _feature_choices(state, first)
        own = choice_of(first.features) if first and first.features else UNIFORM
        features = state.features if state.features and state.features in options else own
        widgets.menu(
            "Features",
            options,
            format_func=lambda name: f"Features: {name}",
            width=190,
            **widgets.bound("census-features", features, lambda v: page.change(features=v)),
        )
        widgets.menu(
            "Pairs",
            list(_PAIRS),
            format_func=_PAIRS.__getitem__,
            width=205,
            **page.bind("pairs"),
        )
        with (popover := widgets.lazy_popover("Methods")):
            if popover.open:
                _methods(page)
        with (popover := widgets.lazy_popover("Settings")):
            if popover.open:
                _settings(page, first)
        page.share()
    dialog.show(lambda _, features: page.change(features=features, edge_labels=None))


def _methods(page: Page) -> None:
    def put(names: list[str]) -> None:
        """One network too many takes the place of the oldest."""
        old = [name for name in page.state.methods if name in names]
        chosen = [*old, *(name for name in names if name not in old)]
        networks = [name for name in chosen if name not in BESIDE_WL]
        page.change(methods=[name for name in chosen if name not in networks[: -limits.MODELS]])

    with st.container(width=520):
        widgets.pills(
            f"To set against WL, with up to {limits.MODELS} networks",
            list(dict.fromkeys([*CENSUS_METHODS, *page.state.methods])),
            format_func=lambda name: method_named(name).title,
            wrap=True,
            **widgets.bound("census-methods", list(page.state.methods), put),
        )


def _settings(page: Page, first: Graph | None) -> None:
    with st.container(width=340):
        with st.container(horizontal=True):
            about = (
                "Leave it empty to run exact methods until stable, and networks one layer past WL."
            )
            widgets.optional_number(
                "Layers",
                1,
                limits.LAYERS,
                placeholder="Automatic",
                help=about,
                **page.bind("layers"),
            )
            st.number_input("Seed", 0, limits.SEED, **page.bind("seed"))
        devices.menu(session.current().workspace, session.current().change)
        if first and first.edge_attributes:
            options = ["", NO_EDGE_LABELS, *first.edge_attributes]
            used = page.state.edge_labels if page.state.edge_labels in options else ""
            widgets.select(
                "Edge labels",
                options,
                format_func=lambda name: name or "as the features imply",
                **widgets.bound("census-edges", used, lambda v: page.change(edge_labels=v or None)),
            )
