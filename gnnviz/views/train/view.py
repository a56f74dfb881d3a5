"""Train: race small models live, under the WL ceiling."""

from gnnviz.jobs.cancellation import Cancelled
from gnnviz.models.architectures import distinct_titles
from gnnviz.studies.training import outlook
from gnnviz.studies.training import samples as task_samples
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.preparation import prepare
from gnnviz.studies.training.records import Sample
from gnnviz.views.shell import givens
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.render import problem
from gnnviz.views.shell.view import Panel, Panes, View
from gnnviz.views.train import control, plans, race, samples, setup, tabs
from gnnviz.views.train.state import TrainState

_LOST = (
    "The race that was here is gone. The server keeps races in memory, for one browser, and loses "
    "them when it restarts or after half an hour away. Its settings are kept: press Start to run "
    "it again."
)


def _race(state: TrainState, host: Host) -> Panes:
    seat = race.seat_of(host)
    if host.on_page:
        lost = problem(_LOST if state.raced and not control.begun(seat) else None)
        yield setup.about_data(state, host) + lost
    dials = "" if host.on_page else setup.dials(state)
    yield from race.running(state, host, seat, command, dials, examples=host.on_page)


def _answer(state: TrainState, host: Host) -> str:
    if not (training := race.seat_of(host).training):
        return "It needs its graphs."
    return outlook.answer(training.history.snapshot()).replace("log10", "log₁₀")


def _samples(plan: Plan, cancelled: Cancelled) -> tuple[Sample, ...]:
    return tuple(
        task_samples.of(prepare(plan)[0], plan.task if isinstance(plan.task, str) else None)
    )


def _givens(state: TrainState, host: Host) -> Panes:
    plan, key = plans.planned(state, host)
    shown = samples.gallery(host.jobs.result(("samples", key), _samples, plan, patience=0.5))
    racers = givens.each(distinct_titles(state.models))
    yield givens.cards(("Some of the graphs", shown), ("Networks", racers))


def command(state: TrainState, host: Host, command: control.Command) -> TrainState:
    seat = race.seat_of(host)
    control.carry_out(command, seat, host, race.plan_or_fault(state, host)[0])
    return state.but(raced=host.on_page and control.begun(seat))


TRAIN = View(
    "train",
    "Train",
    TrainState,
    Panel("Race", _race, _givens),
    question=lambda state: "Which of these networks can learn this task?",
    answer=_answer,
    toolbar=setup.toolbar,
    tabs=tabs.TABS,
    actions=(command, *setup.ACTIONS, *tabs.ACTIONS),
    looks=("tab", "inspected", "held_out", "shown_model", "audit_line", "first_pair", "raced"),
)
