"""A race that is run once, as the site is written, and replayed on its page."""

from dataclasses import replace

import numpy as np

from gnnviz.figures.markup import paragraph, tag
from gnnviz.jobs.progress import report
from gnnviz.studies.training import bounds
from gnnviz.studies.training.catalogue import PAIR
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.race import Race
from gnnviz.studies.training.records import History
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Pane
from gnnviz.views.train import plans, race
from gnnviz.views.train.state import TrainState
from gnnviz.views.workspace.stored import to_link
from gnnviz.website.cache import remembered

FRAME = "frame"  # the field that the replay's slider sets
_FRAMES = 24


def replay(state: TrainState, host: Host) -> list[list[Pane]]:
    """The panes of each frame. Raises if the task lacks its graphs."""
    plan = replace(plans.planned(state, host).plan, device="cpu")
    graphs = to_link(host.workspace) if state.task == PAIR else ""
    frames = remembered(f"race {state.model_dump_json()} {graphs}", lambda: _run(plan, state))
    return [[Pane(*pane) for pane in frame] for frame in frames]


def _run(plan: Plan, state: TrainState) -> list[list[Pane]]:
    running, history = Race(plan), History(plan)
    # Most happens early, so the frames start close together.
    wanted = sorted(set(np.rint(np.linspace(0, 1, _FRAMES + 1) ** 1.5 * plan.steps).tolist()))
    frames: list[list[Pane]] = []
    while not running.finished:
        history.epochs.append(running.step())
        report(history.done / plan.steps, f"racing, epoch {history.done} of {plan.steps}")
        if history.done == wanted[len(frames)]:
            history.views = [runner.view for runner in running.runners]
            kernel = _fit_kernel(history, state)
            shown = race.figures(history, state.held_out, kernel, examples=False)
            panes = (_controls(history, len(frames), len(wanted)), *shown)
            frames.append([pane if isinstance(pane, Pane) else Pane(pane, 12) for pane in panes])
    return frames


def _fit_kernel(history: History, state: TrainState) -> str:
    """Returns what the standings say in place of its scores."""
    if not state.kernel:
        return "skipped"
    if not history.finished:
        return "fitted after the race"
    if bounds.has_kernel(history.overviews[0]):
        history.kernel = bounds.kernel_baseline(history.plan)
    return "its training part has one class"


def _controls(history: History, frame: int, frames: int) -> str:
    settings, epoch = history.plan.settings, history.epochs[-1]
    run = f", run {epoch.repeat + 1}" if settings.repeats > 1 else ""
    said = f"{epoch.number} of {settings.epochs}{run}"
    span = {"min": 0, "max": frames - 1, "value": frame, "aria_valuetext": said}
    track = tag("input", type="range", aria_label="Epoch", data_field=FRAME, **span)
    slider = tag("label", tag("span", "Epoch: ", tag("b", said)), track, class_="field slider")
    about = f"Recorded: a real run with seed {settings.seed}, made when this site was written."
    return c.row(c.primary("Start", {"data_replay": True}), slider, paragraph(about, "faint"))
