"""A race that is run once, as the site is written, and replayed on its page."""

from dataclasses import replace
from functools import lru_cache
from html import escape

import numpy as np

from gnnviz.errors import InputError
from gnnviz.studies.training import bounds, summary
from gnnviz.studies.training.catalogue import PAIR, TASKS, pair_task
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.race import Race
from gnnviz.studies.training.records import History
from gnnviz.studies.training.splits import RANDOM
from gnnviz.views.train import curves, live, results
from gnnviz.views.workspace import Workspace
from gnnviz.views.workspace.pages import TrainState
from gnnviz.website.panes import Pane, framed, markup, plot

_FRAMES = 24


def replay(state: TrainState, workspace: Workspace | None = None) -> str:
    settings = replace(state.settings, split=RANDOM)
    if state.task == PAIR and workspace and all(map(len, workspace.graphs)):
        labels = (state.features or workspace.features, workspace.edge_labels)
        return _recorded(
            Plan(pair_task(*workspace.graphs), state.models, settings, *labels, "cpu"), state
        )
    if not TASKS[state.task].make:
        raise InputError("It trains on data that was uploaded, which no view holds.")
    return _built_in(state.model_copy(update={"settings": settings}))


@lru_cache(maxsize=8)
def _built_in(state: TrainState) -> str:
    return _recorded(
        Plan(state.task, state.models, state.settings, state.features, device="cpu"), state
    )


def _recorded(plan: Plan, state: TrainState) -> str:
    race, history = Race(plan), History(plan)
    # Most happens early, so the frames start close together.
    wanted = set(np.rint(np.linspace(0, 1, _FRAMES + 1) ** 1.5 * plan.steps).tolist())
    frames, names = [], []
    while not race.finished:
        history.epochs.append(epoch := race.step())
        if race.finished and state.kernel and bounds.has_kernel(history.overviews[0]):
            history.kernel = bounds.kernel_baseline(plan)
        if history.done in wanted:
            wanted.remove(history.done)
            history.views = [runner.view for runner in race.runners]
            frames.append(_frame(history, state))
            run = f", run {epoch.repeat + 1}" * (plan.settings.repeats > 1)
            names.append(f"{epoch.number} of {plan.settings.epochs}{run}")
    about = f"A real run with seed {plan.settings.seed}, made on a CPU when this site was written."
    settings = {"control": "replay", "label": "Epoch", "names": names, "start": 0, "about": about}
    return framed(frames, settings)


def _frame(history: History, state: TrainState) -> list[Pane]:
    overview = history.overviews[-1]
    dotted = f", and dotted ones {state.held_out}" * overview.held_out
    key = live.legend(overview.classes or ("test", "larger graphs")[: len(overview.sizes) - 2])
    points = (
        "vectors in 2-D, by true class"
        if overview.classes
        else "predictions (up) against the truth"
    )
    kernel = "fitted after the race" if state.kernel else "skipped"
    winner = f"<p><b>{escape(summary.winner(history))}</b></p>" if history.finished else ""
    return [
        plot(curves.curves(history, state.held_out), 8),
        plot(live.panels(history), 4),
        markup(
            f'<p class="faint">Solid lines are training{dotted}. '
            f"The points are {points}: {key}.</p>"
        ),
        markup(results.standings(history, kernel) + winner),
    ]
