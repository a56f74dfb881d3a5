"""A step's live figure: one panel of another view, mounted beside the step's words."""

from dataclasses import replace
from typing import Any

from gnnviz import links
from gnnviz.errors import InputError
from gnnviz.jobs.placement import cubic
from gnnviz.lessons import challenges
from gnnviz.lessons.challenges import Outcome
from gnnviz.lessons.schema import AggregatorsFigure, BoardFigure, DepthFigure, Figure, Step
from gnnviz.lessons.state import LessonsState
from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.shell.handovers import EXPLORE
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import State
from gnnviz.views.workspace import Workspace
from gnnviz.views.workspace.sent import SENT, for_browser, received

_MAIN = "main"  # no view has such a tab, so this names its main figure, without the headline
_GIVEN_FIELDS = ("texts", "lemma", "numbers", "followers", "x", "weights", "attention", "steps")


def page_of(figure: Figure) -> str:
    return EXPLORE if isinstance(figure, BoardFigure) else figure.view


def mounted(step: Step, state: LessonsState, host: Host, hidden: bool, solved: bool) -> str:
    """The step's figure as markup. If `solved`, it gets the solution, as a step to undo."""
    figure = step.figure

    def state_of(shown: Figure) -> object:
        if isinstance(shown, BoardFigure):
            return for_browser(replace(shown.workspace, hidden=hidden), host.visitor.keep_graph)
        return shown.state

    view: dict[str, Any] = {
        "view": page_of(figure),
        "key": state.key,
        "place": "slide" if host.place == "slide" else "lesson",
        "hidden": hidden,
        "start": state_of(figure),
        "state": state_of(step.solved if solved else figure),
        "offer": state.attempt.solutions or int(solved),
        "report": "figure",
    }
    if isinstance(figure, BoardFigure):
        return host.mount(**view, lesson={"panel": figure.panel, "drawing": bool(step.challenge)})
    return host.mount(**view, panel=getattr(figure, "panel", _MAIN))


def as_it_stands(figure: Figure, state: LessonsState, host: Host) -> Workspace | State:
    if not state.figure or state.figure.key != state.key:
        return figure.workspace if isinstance(figure, BoardFigure) else figure.state
    given = state.figure.state
    if not isinstance(figure, BoardFigure):
        return links.checked(lambda: type(figure.state).model_validate(given), "The figure")
    sent = links.checked(lambda: SENT.validate_python(given), "The figure")
    return received(
        sent, host.visitor.graphs.use, host.jobs.run, host.cache.setdefault("figure", {})
    )


def is_changed(figure: Figure, state: LessonsState, host: Host) -> bool:
    """Whether the figure's graphs or numbers are no longer the step's. Dials do not count."""
    try:
        now = as_it_stands(figure, state, host)
    except InputError:
        return True
    if not isinstance(figure, BoardFigure):
        given = () if isinstance(figure, DepthFigure) else _GIVEN_FIELDS
        return any(getattr(now, name, None) != getattr(figure.state, name, None) for name in given)
    assert isinstance(now, Workspace)
    start = figure.workspace
    before, after = ([graph.edges.tolist() for graph in board.graphs] for board in (start, now))
    relabelled = now.features == start.features and now.batch.fingerprint != start.batch.fingerprint
    return relabelled or before != after


def checked(step: Step, state: LessonsState, host: Host) -> Outcome:
    """Whether the figure as it stands meets the step's challenge."""
    assert step.challenge
    try:
        now = as_it_stands(step.figure, state, host)
        if isinstance(now, Workspace):
            asked = (step.challenge, now.graphs, now.features)
            return host.jobs.run(cubic(len(now.batch)), challenges.check_graphs, *asked)
        assert isinstance(now, AggregatorsState)
        assert isinstance(step.figure, AggregatorsFigure)
        named, faults = now.neighbourhoods()
        if faults:
            return Outcome(False, " ".join(f"{name}: {fault}" for name, fault in faults.items()))
        added = [text for text in now.line_up if text not in step.figure.rows]
        formula = now.formula.strip() or "".join(added[-1:])
        multisets, scalers = list(named.values()), step.figure.scalers
        return challenges.check_multisets(step.challenge, multisets, scalers, formula)
    except InputError as error:
        return Outcome(False, str(error))
