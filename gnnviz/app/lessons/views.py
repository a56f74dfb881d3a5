"""A step's live figure, made from the parts of the other pages."""

from collections.abc import Hashable
from typing import Any

import streamlit as st

from gnnviz import limits
from gnnviz.app import session, stage, widgets
from gnnviz.app.aggregators import builder, lemmas, searches
from gnnviz.app.explore import board
from gnnviz.app.explore.sent import for_browser
from gnnviz.app.layers import by_hand, depth
from gnnviz.app.lessons.course import Attempt
from gnnviz.app.linked import Linked
from gnnviz.app.scalers import curves
from gnnviz.app.scalers import tabs as scaler_tabs
from gnnviz.app.session import Explore
from gnnviz.app.train import control
from gnnviz.errors import InputError
from gnnviz.jobs.placement import PENDING
from gnnviz.jobs.queues import uninterrupted
from gnnviz.lessons import unanswered
from gnnviz.lessons.schema import ByHand, Deepening, Figure, Graphs, Neighbourhoods, Racing, Scaling
from gnnviz.views.shell import givens
from gnnviz.views.workspace import Workspace

_WITH_STARS = ("table", "keeps", "code")


def fresh(figure: Figure, key: str, hidden: bool) -> Explore | Linked[Any]:
    if isinstance(figure, Graphs):
        return Explore(figure.workspace.copy(hidden=hidden), step=key)
    own = Explore(figure.workspace, step=key) if isinstance(figure, Scaling) else None
    return Linked(key, figure.state, own=own, in_lesson=True)


def _of_workspace(workspace: Workspace) -> Hashable:
    return workspace.batch.fingerprint, workspace.models, workspace.selection


def subject(view: Explore | Linked[Any]) -> Hashable:
    """What an answer about this figure depends on."""
    if isinstance(view, Explore):
        return _of_workspace(view.workspace)
    return str(view.state.model_dump_json(exclude={"layer"}))


def is_changed(attempt: Attempt) -> bool:
    """Whether its graphs or numbers are no longer the step's own. Its dials are there to turn."""
    figure, view = attempt.step.figure, attempt.view
    if isinstance(figure, Graphs):
        assert isinstance(view, Explore)
        edges = ([g.edges.tolist() for g in w.graphs] for w in (figure.workspace, view.workspace))
        relabelled = view.workspace.features == figure.workspace.features and (
            view.workspace.batch.fingerprint != figure.workspace.batch.fingerprint
        )
        return relabelled or next(edges) != next(edges)
    assert isinstance(view, Linked)
    given = ("texts", "lemma", "numbers", "followers", "x", "weights", "attention", "steps")
    typed = () if isinstance(figure, Deepening) else given
    return any(getattr(view.state, f, None) != getattr(figure.state, f, None) for f in typed)


def reset(attempt: Attempt) -> None:
    """One more step to undo."""
    figure, view = attempt.step.figure, attempt.view
    if isinstance(figure, Graphs):
        assert isinstance(view, Explore)
        view.open(figure.workspace.copy(hidden=view.workspace.hidden))
    else:
        assert isinstance(view, Linked)
        view.change(**dict(figure.state))


def show(attempt: Attempt) -> None:
    figure, view = attempt.step.figure, attempt.view
    if isinstance(figure, Graphs):
        assert isinstance(view, Explore)
        start = for_browser(figure.workspace)
        board.show(view, panel=figure.panel, drawing=bool(attempt.step.challenge), start=start)
        return
    assert isinstance(view, Linked)
    answered = attempt.revealed or bool(attempt.step.challenge)
    if not answered and not (isinstance(figure, Neighbourhoods) and figure.panel in _WITH_STARS):
        _unanswered(figure, view)
        return
    if not stage.current() or isinstance(figure, Deepening):
        _controls(attempt, view)
    try:
        match figure:
            case Neighbourhoods():
                _neighbourhoods(figure, view, answered)
            case Scaling():
                _scaling(figure, view)
            case Racing():
                control.show(view, in_lesson=True)
            case ByHand():
                by_hand.show(view, by_hand.solution_of(view))
            case Deepening():
                depth.show(view)
    except InputError as error:
        widgets.problem(str(error))
    if not isinstance(figure, Racing):
        widgets.problem(view.problem)
    if isinstance(figure, Neighbourhoods | Scaling):
        view.background.poll()


def _controls(attempt: Attempt, page: Linked[Any]) -> None:
    figure = attempt.step.figure
    look: dict[str, Any] = {"vertical_alignment": "center", "horizontal_alignment": "right"}
    with st.container(horizontal=True, gap="xsmall", **look):
        if isinstance(figure, Deepening):
            depth.switches(page)
        elif isinstance(figure, ByHand):
            with st.popover("Change the numbers"):
                by_hand.numbers(page, with_graph=False)
        label = "Reset the settings" if isinstance(figure, Racing) else "Reset"
        about, same = "Bring this step's own figure back", page.state == figure.state  # type: ignore[union-attr]
        st.button(label, "reset-figure", about, reset, (attempt,), disabled=same)
        page.undo_button()


def _unanswered(
    figure: Neighbourhoods | Scaling | Racing | ByHand | Deepening, page: Linked[Any]
) -> None:
    if isinstance(figure, ByHand):
        by_hand.show(page, by_hand.solution_of(page), hidden=True)
        return
    markup: Any
    if isinstance(figure, Racing):
        asked = (uninterrupted, unanswered.markup, figure)
        markup = page.background.ask("givens", *asked, seconds=limits.JOB_SECONDS, patience=0.5)
    else:
        markup = unanswered.markup(figure)
    markup = givens.note() if markup in (None, PENDING) else markup
    widgets.figure(markup, "givens", lambda _: None, "lesson.css", "layers.css")
    page.background.poll()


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
        st.caption(givens.NOTE)
    elif figure.panel == "table":
        builder.table(page, named, figure.rows, figure.scalers)
    elif figure.panel == "keeps":
        lemmas.keeps(page, named)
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
    script = "explore" if kind == "graphs" else kind
    title = script.replace("-", " ").capitalize()
    if not st.button(f"Open in {title}", help="This figure, with all its controls."):
        return
    graphs = view if isinstance(view, Explore) else view.own
    if graphs:
        explore = session.current()
        models = graphs.workspace.models if graphs is view else explore.workspace.models
        explore.open(graphs.workspace.copy(models=models, hidden=False))
    if isinstance(view, Linked):
        st.session_state[f"page-{title}"] = Linked(title, view.state)
    st.switch_page(f"pages/{script}.py")
