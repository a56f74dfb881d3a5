"""A step's live figure, made from the parts of the other pages."""

from typing import Any

import streamlit as st

from gnnviz.errors import InputError
from gnnviz.lessons.schema import Figure, Graphs, Neighbourhoods, Racing, Scaling
from gnnviz.ui import session, widgets
from gnnviz.ui.aggregators import builder, lemmas, searches
from gnnviz.ui.explore import board
from gnnviz.ui.lessons.course import Attempt
from gnnviz.ui.linked import Linked
from gnnviz.ui.scalers import curves
from gnnviz.ui.scalers import tabs as scaler_tabs
from gnnviz.ui.session import Explore
from gnnviz.ui.train import control

_PAGES = {"aggregators": "Aggregators", "scalers": "Scalers", "train": "Train"}


def fresh(figure: Figure, key: str, hidden: bool) -> Explore | Linked[Any]:
    if isinstance(figure, Graphs):
        return Explore(figure.workspace.copy(hidden=hidden), step=key)
    own = Explore(figure.workspace, step=key) if isinstance(figure, Scaling) else None
    return Linked(key, figure.state, own=own)


def show(attempt: Attempt) -> None:
    figure, view = attempt.step.figure, attempt.view
    try:
        if isinstance(view, Explore):
            assert isinstance(figure, Graphs)
            board.show(view, panel=figure.panel, drawing=bool(attempt.step.challenge))
            return
        match figure:
            case Neighbourhoods():
                _neighbourhoods(figure, view, attempt.revealed or bool(attempt.step.challenge))
            case Scaling():
                _scaling(figure, view)
            case Racing():
                control.show(view, in_lesson=True)
    except InputError as error:
        widgets.problem(str(error))
    if isinstance(view, Linked) and not isinstance(figure, Racing):
        widgets.problem(view.problem)
        view.background.poll()


def _neighbourhoods(figure: Neighbourhoods, page: builder.Page, revealed: bool) -> None:
    alone = {
        "epsilon": lemmas.epsilon,
        "layer": lemmas.layer,
        "count": searches.how_many,
        "break": searches.break_it,
    }
    if figure.panel in alone:
        alone[figure.panel](page)
        return
    named, faults = builder.read(page)
    builder.stars(page, named, faults)
    if not revealed:
        st.caption("Answer the question, and the results appear here.")
    elif figure.panel == "table":
        builder.table(page, named, figure.rows, figure.scalers)
    elif figure.panel == "keeps":
        lemmas.keeps(named)
    else:
        lemmas.code(page, named)


def _scaling(figure: Scaling, page: curves.Page) -> None:
    if figure.panel in ("curves", "sum"):
        curves.alpha(page)
    panels = {
        "curves": curves.show,
        "sum": scaler_tabs.sum_from_mean,
        "followers": scaler_tabs.followers,
        "depth": scaler_tabs.depth,
        "blocks": scaler_tabs.blocks,
    }
    panels[figure.panel](page)


def free_play(attempt: Attempt) -> None:
    """A button that takes the figure, as it stands, to its own page."""
    view, kind = attempt.view, attempt.step.figure.view
    title = _PAGES.get(kind, "Explore")
    if not st.button(f"Open in {title}", help="This figure, with all its controls."):
        return
    graphs = view if isinstance(view, Explore) else view.own
    if graphs:
        explore = session.current()
        models = graphs.workspace.models if graphs is view else explore.workspace.models
        explore.open(graphs.workspace.copy(models=models, hidden=False))
    if isinstance(view, Linked):
        st.session_state[f"page-{title}"] = Linked(title, view.state)
    st.switch_page(f"pages/{title.lower()}.py")
