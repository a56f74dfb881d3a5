"""The scalers' curves over a degree histogram, and the δ that comes from it."""

from collections import Counter
from collections.abc import Iterable

import streamlit as st

from gnnviz.app import background, handover, widgets
from gnnviz.app.linked import Linked
from gnnviz.app.load import dialog
from gnnviz.graphs.direction import degrees_of
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.graphs.named import NAMED
from gnnviz.jobs.placement import reading
from gnnviz.models.aggregation import ties
from gnnviz.models.aggregation.scalers import scaler_name
from gnnviz.models.architectures import ModelSpec, preset
from gnnviz.views.scalers import curves, figures
from gnnviz.views.workspace.pages import Degrees, ScalersState

Page = Linked[ScalersState]


def _count(title: str, graphs: Iterable[Graph]) -> Degrees:
    counts: Counter[int] = Counter()
    for graph in graphs:
        counts.update(degrees_of(graph).tolist())
    return Degrees(title=title, histogram=tuple(sorted(counts.items())) or ((0, 1),))


def _of_collection(collection: Collection) -> Degrees:
    return _count(collection.title, map(collection.pick, range(collection.count)))


def degrees(page: Page) -> Degrees:
    graphs = [graph for graph in page.explore.workspace.graphs if len(graph)]
    if page.state.degrees:
        return page.state.degrees
    if page.own:
        return _count(graphs[0].title, graphs)
    if graphs:
        return _count("Explore's graph" + "s" * (len(graphs) > 1), graphs)
    return _count("the karate club, as Explore has no graph", [NAMED["karate"]()])


def delta(page: Page) -> float:
    return page.state.delta or ties.delta_of(degrees(page).histogram)


def alpha(page: Page, lead: str = "") -> None:
    label = f"{lead}α, from attenuating to amplifying"
    st.slider(label, -1.0, 1.0, step=0.05, **page.bind("alpha"))


def answer(page: Page) -> str:
    return curves.answer(degrees(page).histogram, page.state.alpha, delta(page))


def toolbar(page: Page) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with (popover := widgets.lazy_popover("Degrees")):
            if popover.open:
                _sources(page)
        if st.button(
            "Open as a model in Explore",
            help="PNA's four aggregators, alone and under this scaler, with this δ.",
        ):
            # Explore works out the δ of its own graphs, and then follows their edits.
            own = page.state.delta or page.state.degrees
            handover.open_model(model(page), delta=delta(page) if own else None)
        page.share()
    dialog.show(lambda collection, _: _use(page, collection))


def model(page: Page) -> ModelSpec:
    return preset("pna", scalers=("identity", scaler_name(page.state.alpha)))


def _sources(page: Page) -> None:
    with st.container(width=520), st.container(horizontal=True):
        st.button("Use Explore's graphs", on_click=lambda: page.change(degrees=None))
        st.button(
            "Use the karate club",
            on_click=lambda: page.change(degrees=_count("the karate club", [NAMED["karate"]()])),
        )
        dialog.button(closes="popover-degrees")


def _use(page: Page, collection: Collection) -> None:
    page.change(degrees=background.run(reading(collection.weight), _of_collection, collection))


def show(page: Page, with_slider: bool = False) -> None:
    source, state = degrees(page), page.state
    left, right = st.columns([5, 2], gap="medium")
    with left:
        widgets.figure(curves.curves(source.histogram, state.alpha, delta(page)), "curves")
    with right:
        if with_slider:
            with st.container(border=True):
                alpha(page, "**Try it:** slide ")
        st.write("A scaler multiplies a node's aggregate by a factor that shows its degree.")
        widgets.figure(figures.definition(delta(page), bool(state.delta)), "definition")
        st.text(f"The degrees are those of {source.title}.")
