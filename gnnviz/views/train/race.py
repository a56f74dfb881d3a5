"""A race as panes: its buttons, its curves, what the models make of the data, and its standings."""

from html import escape

from gnnviz.errors import InputError
from gnnviz.figures.markup import paragraph, short, tag
from gnnviz.jobs.placement import PENDING
from gnnviz.studies.training import bounds, summary
from gnnviz.studies.training.records import History
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.render import problem
from gnnviz.views.shell.view import Pane, Panes, plot
from gnnviz.views.shell.visitor import Seat
from gnnviz.views.train import control, curves, live, plans, results, samples
from gnnviz.views.train.plans import Planned
from gnnviz.views.train.state import TrainState


def seat_of(host: Host) -> Seat:
    return host.visitor.race if host.on_page else host.visitor.lesson_race


def plan_or_fault(state: TrainState, host: Host) -> tuple[Planned | None, str | None]:
    try:
        return plans.planned(state, host), None
    except InputError as error:
        return None, str(error)


def running(
    state: TrainState,
    host: Host,
    seat: Seat,
    action: c.Action,
    beside: str = "",
    examples: bool = False,
) -> Panes:
    """The panes of the seat's race: its buttons, its status and its figures.

    `action` gets a `control.Command`, and `beside` is more markup for the row of buttons. On a
    page, a race that has begun stays on show, whatever is chosen, until it is replaced.
    """
    planned, fault = plan_or_fault(state, host)
    message = control.follow(seat, host, planned, gives_way=not host.on_page)
    training = seat.training
    history = training.history.snapshot() if training else None
    status = control.status(training, history, host) if training and history else ""
    notices = problem(fault or message)
    if history and seat.key != (planned and planned.key):
        what = f" It is of {summary.subject(history)}." if history.epochs else ""
        restart = c.button("Drop it, and start anew", c.call(action, "restart"))
        earlier = paragraph(f"The race below keeps its earlier settings.{what}")
        notices += c.row(earlier, restart if planned and control.can_go_on(seat) else "")
    yield c.row(control.buttons(seat, planned, action), beside, status) + notices
    if training and history and history.epochs:
        kernel = _kernel(state, host, training.history)
        yield from figures(training.history.snapshot(), state.held_out, kernel, examples)
    elif training and training.active:
        yield tag("div", class_="race-to-come")


def _kernel(state: TrainState, host: Host, history: History) -> str:
    """The remark for a WL kernel baseline with no score. Once the race is over, this fits it."""
    if not state.kernel:
        return "skipped"
    if not history.finished:
        return "fitted after the race"
    if history.kernel or not bounds.has_kernel(history.overviews[0]):
        return ""
    try:
        found = host.jobs.poll(history.plan.id, bounds.kernel_baseline, history.plan, long=True)
    except InputError as error:
        return str(error)
    if found is PENDING:
        return "being fitted…"
    history.kernel = found
    return "its training part has one class"


def figures(history: History, held_out: str, kernel: str, examples: bool) -> Panes:
    """The race's curves, scatter plots and standings.

    `examples` is for the Train page, which starts with the examples and the curves alone, and names
    the winner in its headline.
    """
    overview, with_views = history.overviews[-1], bool(history.done) or not examples
    if examples:
        about = paragraph("Examples of what is to be learnt.", "faint")
        yield Pane(samples.gallery(history.overviews[0].samples) + about, 2.6 if with_views else 4)
    elif history.finished:
        yield tag("b", escape(summary.winner(history)), role="status")
    said = (
        f"Solid lines are training, and dotted ones {held_out}."
        if overview.held_out
        else "The lines are training."
    )
    if overview.classes:
        said += " No weights can pass a ceiling in training."
    if history.finished and history.overviews[1:]:
        said += " The band is one standard deviation."
    width = 6 if examples and with_views else 7.5
    yield Pane(plot(curves.curves(history, held_out)) + paragraph(said, "faint"), width)
    if with_views:
        yield Pane(plot(live.panels(history)) + _about_points(history), 3.4 if examples else 4.5)
    yield results.standings(history, escape(kernel)) + paragraph(
        " ".join(summary.notes(history)), "faint"
    )


def _about_points(history: History) -> str:
    overview = history.overviews[-1]
    key = live.legend(overview.classes or ("test", "larger graphs")[: len(overview.sizes) - 2])
    if overview.classes:
        said = (
            f"{'Nodes' if overview.on_nodes else 'Training graphs'}' vectors in 2-D, by true class"
        )
    else:
        said = f"Predicted {short(overview.targets[-1], 40)} (up) against the truth"
    return tag("p", f"{said}: {key}.", class_="faint")
