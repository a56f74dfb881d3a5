"""Start, pause, step and reset a race. The race itself is kept for the visitor, in a `Seat`."""

from collections.abc import Hashable
from typing import Literal

from gnnviz.errors import InputError, counted
from gnnviz.studies.training.records import History
from gnnviz.studies.training.scheduler import Scheduler, Training
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.render import progress_bar
from gnnviz.views.shell.visitor import Seat
from gnnviz.views.train.plans import Planned

Command = Literal["start", "pause", "step", "reset", "restart", "bring back"]
_OVER = ("finished", "failed")


def _scheduler(host: Host) -> Scheduler:
    if not host.server.scheduler:
        raise InputError("Training needs the gnnviz app.")
    return host.server.scheduler


def _replace(seat: Seat, host: Host, planned: Planned | None, epochs: int | None = 0) -> None:
    """Put a new race in the seat, and run it for `epochs`. With 0 it only scores the models.

    On a page, a race that has trained is set aside, so that its models can be brought back.
    """
    if earlier := seat.training:
        _scheduler(host).pause(earlier)
        if earlier.history.done and host.on_page:
            seat.dropped = earlier, seat.key
    seat.training, seat.key, seat.refusal = None, None, None
    if planned:
        seat.training, seat.key = Training(History(planned.plan)), planned.key
        _scheduler(host).resume(seat.training, epochs)


def _bring_back(seat: Seat, host: Host) -> None:
    if dropped := seat.dropped:
        seat.dropped = None
        _replace(seat, host, None)
        seat.training, seat.key = dropped


def follow(seat: Seat, host: Host, planned: Planned | None, gives_way: bool) -> str | None:
    """Have the seat hold the race that is planned, unless another has begun there.

    With `gives_way`, as in a lesson, even that is replaced. Returns what is wrong, if anything.
    """
    key: Hashable = planned and planned.key
    # Only a worker can tell whether the data suit a plan, so a refusal comes after the swap.
    if (training := seat.training) and _refused_in_place_of_another(seat):
        refusal = seat.key, f"{training.message} The earlier race is kept."
        _bring_back(seat, host)
        seat.refusal = refusal
    # Only a change made in this tab counts, or two tabs would keep replacing each other's race.
    changed, host.cache["planned"] = host.cache.get("planned") != key, key
    if not seat.training or (changed and seat.key != key and (gives_way or not begun(seat))):
        _replace(seat, host, planned)
    if seat.training and (seat.training.active or _refused_in_place_of_another(seat)):
        watchers = _scheduler(host).watchers  # each redraw costs about 20 ms, so a class gets fewer
        host.redraw_in(0.4 if watchers <= 2 else 2 if watchers <= 40 else 5)
    if seat.refusal and seat.refusal[0] == key:
        return seat.refusal[1]
    return seat.training.message if seat.training else None


def begun(seat: Seat) -> bool:
    return bool(seat.training and seat.training.until)


def _refused_in_place_of_another(seat: Seat) -> bool:
    return bool(seat.dropped and begun(seat) and seat.training and seat.training.refused)


def can_go_on(seat: Seat) -> bool:
    return bool(seat.training and seat.training.status not in _OVER)


def carry_out(command: Command, seat: Seat, host: Host, planned: Planned | None) -> None:
    training, scheduler = seat.training, _scheduler(host)
    if command == "reset":
        _replace(seat, host, planned)
    elif command == "bring back":
        _bring_back(seat, host)
    elif command == "pause":
        if training:
            scheduler.pause(training)
    elif (
        command != "restart"
        and training
        and can_go_on(seat)
        and (begun(seat) or (planned and seat.key == planned.key))
    ):
        scheduler.resume(training, 1 if command == "step" else None)
    elif planned:
        _replace(seat, host, planned, 1 if command == "step" else None)


def buttons(seat: Seat, planned: Planned | None, action: c.Action) -> str:
    """Start, Pause, One epoch and Reset. None is a toggle, so a double click does no harm."""
    running = bool(seat.training and seat.training.active and begun(seat))
    if can_go_on(seat):
        label, idle = "Resume" if begun(seat) else "Start", running
    else:
        label, idle = "Start anew" if seat.training else "Start", not planned
    about = "The race that this one replaced, with its trained models"
    earlier = c.button("Earlier race", c.call(action, "bring back"), about) if seat.dropped else ""
    return (
        c.primary(label, c.call(action, "start"), disabled=idle, style="min-width:6.5em")
        + c.button("Pause", c.call(action, "pause"), disabled=not running)
        + c.button("One epoch", c.call(action, "step"), disabled=running or not can_go_on(seat))
        + c.button("Reset the race", c.call(action, "reset"), disabled=not begun(seat))
        + earlier
    )


def status(training: Training, history: History, host: Host) -> str:
    settings = history.plan.settings
    repeat, epoch = divmod(history.done - 1, settings.epochs) if history.done else (0, -1)
    where = f"epoch {epoch + 1} of {settings.epochs}"
    if settings.repeats > 1:
        where += f" in {'fold' if settings.folds else 'run'} {repeat + 1} of {settings.repeats}"
    if training.status == "queued":
        text = "Waiting for a worker"
        if ahead := _scheduler(host).ahead_of(training):
            text += f", with {counted(ahead, 'other race')} ahead in the queue"
    elif training.status == "running" and not history.epochs:
        text = "Preparing the data…"
    elif training.status == "running":
        text = f"Training: {where}"
        if left := history.seconds_left():
            text += (
                f", about {left:.0f} s left" if left < 120 else f", about {left / 60:.0f} min left"
            )
    else:
        text = f"{training.status.capitalize()} at {where}" if training.until else "Ready to start"
    if history.epochs:
        text += f", on the {history.overviews[0].device}"
    return progress_bar(history.done / history.plan.steps, text)
