"""What a lesson's step or a sequence's view shows, before its answer is revealed and after."""

from dataclasses import dataclass, replace
from typing import Any

from gnnviz.comparison.methods import BESIDE_WL, IDEAL, method_named
from gnnviz.errors import InputError
from gnnviz.figures.thumbnails import thumbnail
from gnnviz.graphs.features import BUILT_IN, DISTANCE
from gnnviz.lessons import schema, unanswered
from gnnviz.studies.by_hand.solution import solve
from gnnviz.studies.census import catalogue
from gnnviz.studies.census.tally import Options, tally
from gnnviz.views.by_hand import figure as by_hand
from gnnviz.views.census import figures as census
from gnnviz.views.depth import figures as depth
from gnnviz.views.depth import study as depth_study
from gnnviz.views.explore.recorded import page
from gnnviz.views.explore.recorded.recording import record
from gnnviz.views.explore.recorded.source import Source
from gnnviz.views.present.sequence import View
from gnnviz.views.shell import givens
from gnnviz.views.workspace import Workspace
from gnnviz.views.workspace.layers import ByHandState, DepthState
from gnnviz.views.workspace.pages import AggregatorsState, CensusState, ScalersState, TrainState
from gnnviz.views.workspace.typed_graph import FROM_EXPLORE
from gnnviz.website import aggregators, races, scalers
from gnnviz.website.panes import Pane, dial, markup, plot, still, words

_WITH_STARS = ("table", "common", "keeps", "code")


@dataclass(frozen=True)
class Shown:
    """Markup. With no `before`, `after` is a board that hides its own verdicts."""

    after: str
    before: str | None = None


def board(workspace: Workspace, lesson: dict[str, Any] | None = None) -> str:
    source = Source(workspace)
    return page.holder(source, record(source, lesson).packed)


def of_step(step: schema.Step) -> Shown:
    figure, solved = step.figure, step.solved
    if isinstance(figure, schema.Graphs):
        assert isinstance(solved, schema.Graphs)
        if not any(map(len, solved.workspace.graphs)):
            return Shown(still(words("This figure starts with no graph.")), "")
        after = board(solved.workspace.copy(hidden=not step.challenge), {"panel": figure.panel})
        return Shown(after, still(*_to_start_from(figure.workspace)) if step.challenge else None)
    if isinstance(figure, schema.Neighbourhoods) and figure.panel in _WITH_STARS:
        note = [] if step.challenge else [markup(givens.note())]
        before = still(*aggregators.stars(figure.state), *note)
    else:
        before = still(markup(unanswered.markup(figure)))
    match solved:
        case schema.Neighbourhoods():
            after = aggregators.figure(solved.state, solved.panel, solved.rows, solved.scalers)
        case schema.Scaling():
            after = scalers.figure(solved.state, solved.panel, solved.workspace)
        case schema.Racing():
            after = races.replay(solved.state)
        case schema.ByHand():
            after = _by_hand(solved.state, None).after
        case schema.Deepening():
            after = _depth(solved.state, None).after
    return Shown(after, before)


def _to_start_from(workspace: Workspace) -> list[Pane]:
    drawn = [
        (letter, graph) for letter, graph in zip("AB", workspace.graphs, strict=True) if len(graph)
    ]
    return [
        markup(
            f'<div class="start"><h3>{letter}, to start from</h3>{thumbnail(graph, codes)}</div>', 6
        )
        for letter, graph in drawn
        for codes in [workspace.batch.features.codes[workspace.batch.nodes_of("AB".index(letter))]]
    ]


def of_view(view: View) -> Shown:
    """Of any page but Lessons. Raises for what only the app can show."""
    workspace, state = view.workspace(), view.state()
    waiting = still(words("Reveal the answer, and the figure appears here."))
    match state:
        case ByHandState():
            return _by_hand(state, workspace)
        case DepthState():
            return _depth(state, workspace)
        case AggregatorsState():
            panel = state.tab if view.tab else "table" if state.table else "common"
            before = still(*aggregators.stars(state)) if panel in _WITH_STARS else waiting
            return Shown(aggregators.figure(state, panel), before)
        case ScalersState():
            return Shown(
                scalers.figure(state, state.tab if view.tab else "curves", workspace), waiting
            )
        case TrainState():
            return Shown(races.replay(state, workspace), waiting)
        case CensusState():
            return Shown(_census(state), waiting)
    return Shown(board(replace(workspace, hidden=True)))


def _by_hand(state: ByHandState, workspace: Workspace | None) -> Shown:
    solution = solve(state.exercise(workspace))
    after = still(markup(by_hand.figure(solution)), *map(words, solution.notes))
    return Shown(after, still(markup(by_hand.figure(solution, "hidden"))))


def _depth(state: DepthState, workspace: Workspace | None) -> Shown:
    graphs = state.graphs(workspace)
    features = workspace.features if workspace and state.graph in FROM_EXPLORE else None

    def at(residual: bool) -> list[Pane]:
        study = depth_study.study(
            state.model_copy(update={"residual": residual}), *graphs, features
        )
        return [markup(depth.figure(study, state.layer))]

    node = state.node % len(graphs[1]) if state.panel == "influence" else None
    after = dial("Residual", [False, True], state.residual, at, "switch")
    return Shown(after, still(markup(depth.start(graphs[1], node))))


def _census(state: CensusState) -> str:
    if state.collection not in catalogue.COLLECTIONS:
        raise InputError("It counts a collection that was uploaded, which no view holds.")
    names = ["wl", *(name for name in BESIDE_WL if name in state.methods)]
    names += [
        own for name in state.methods if name not in BESIDE_WL for own in (IDEAL + name, name)
    ]
    features = state.features if state.features in set(BUILT_IN) - {DISTANCE} else None
    options = Options(
        pairs=state.pairs, features=features, layers=state.layers, seed=state.seed, device="cpu"
    )
    found = tally(
        catalogue.built_in(state.collection), [method_named(name) for name in names], options
    )
    said = " ".join([f"{found.title}.", found.about_duplicates(), *found.notes])
    return still(markup(census.table(found), 7), plot(census.plot(found), 5), words(said))
