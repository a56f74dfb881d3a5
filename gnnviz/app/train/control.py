"""Start, pause, step and reset the visitor's race, and show it as it runs."""

from collections.abc import Hashable
from html import escape
from typing import Any

import streamlit as st

from gnnviz import limits
from gnnviz.app import frame, headline, server, visitors, widgets
from gnnviz.app.train import setup
from gnnviz.app.train.setup import Choice, Page
from gnnviz.app.visitors import Seat
from gnnviz.errors import InputError, counted
from gnnviz.figures.markup import short
from gnnviz.jobs.placement import PENDING
from gnnviz.studies.training import bounds, outlook, summary
from gnnviz.studies.training.records import History
from gnnviz.studies.training.scheduler import Training
from gnnviz.views.train import curves, live, results, samples

_OVER = ("finished", "failed")
_REFUSAL = "refused-race"
_LOST = (
    "The race that was here is gone. The server keeps races in memory, for one browser, and loses "
    "them when it restarts or after half an hour away. Its settings are kept: press Start to run "
    "it again."
)


def _prepare(seat: Seat, choice: Choice, epochs: int | None = 0) -> None:
    """Replace the seat's race. With no epochs, it only scores the untrained models.

    Only a worker can tell whether the data suit the plan, so a race that has trained is held until
    the new one has too.
    """
    held = None
    if (old := seat.training) and epochs != 0:
        held = (old, seat.training_key) if old.history.done else old.replaces
    _reset(seat)
    st.session_state.pop(_REFUSAL, None)
    seat.training, seat.training_key = Training(History(choice.plan), replaces=held), choice.key
    server.scheduler().resume(seat.training, epochs)


def _undo_refused(seat: Seat, key: Hashable) -> str | None:
    """Put back the race that a refused one replaced. Returns why, while those settings stand."""
    training = seat.training
    if training and training.refused and training.replaces:
        why = f"{training.message} The earlier race is kept."
        st.session_state[_REFUSAL] = seat.training_key, why
        seat.training, seat.training_key = training.replaces
    refused_key, reason = st.session_state.get(_REFUSAL, (None, None))
    return reason if refused_key == key else None


def show(page: Page, top: Any = None, in_lesson: bool = False) -> Training | None:
    """A race that has started stays on show, whatever is chosen, until it is replaced.

    In a lesson it gives way at once, since the prose is about what is chosen. The page's question
    and its answer go into the container `top`.
    """
    seat, choice, fault = visitors.current().lesson if in_lesson else visitors.current(), None, None
    try:
        choice = setup.choice(page)
    except InputError as error:
        fault = str(error)
    refusal = _undo_refused(seat, choice and choice.key)
    started = bool(seat.training and seat.training.until) and not in_lesson
    # Only a change made in this tab counts, or two tabs would keep replacing each other's.
    key, slot = choice and choice.key, f"prepared-race-{in_lesson}"
    changed, st.session_state[slot] = st.session_state.get(slot) != key, key
    if not started and (not seat.training or (changed and seat.training_key != key)):
        if choice:
            _prepare(seat, choice)
        else:
            _reset(seat)
    training = seat.training
    outdated = bool(training and seat.training_key != key)

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        _buttons(seat, choice)
        if in_lesson:
            setup.dials(page)
        status = st.container(gap="xxsmall")
    with st.container(gap="xsmall"):
        widgets.problem(
            page.problem or fault or refusal or (training.message if training else None)
        )
        if not in_lesson:
            _report_loss(training)
        if training and outdated:
            _offer_new(seat, choice, training)
    if not training:
        _ask(top, None)
    else:
        every, kernel = _pace(training), _kernel(page, training)

        @st.fragment(run_every=every)
        def watch() -> None:
            if _pace(training) != every or (training.refused and training.replaces):
                st.rerun()
            history = training.history.snapshot()
            _ask(top, history)
            with status:
                _status(training)
            _race(page, history, in_lesson, kernel)

        watch()
    if in_lesson:
        page.background.poll()
    return training


def _ask(top: Any, history: History | None) -> None:
    if top:
        answer = outlook.answer(history) if history else "It needs its graphs."
        with top:
            question = "Which of these networks can learn this task?"
            headline.show(question, answer.replace("log10", "log₁₀"))


def _pace(training: Training) -> float | None:
    """The seconds between redraws. Each costs the server about 20 ms, so a class gets fewer."""
    watchers = server.scheduler().watchers
    if not training.active:
        return None
    return 0.5 if watchers <= 2 else 2 if watchers <= 40 else 5


def _reset(seat: Seat) -> None:
    if seat.training:
        server.scheduler().pause(seat.training)
    seat.training = None


def address(training: Training | None) -> dict[str, str]:
    """The address names a race that has begun, so that a new server knows that it lost one."""
    return {"race": training.history.plan.id} if training and training.until else {}


def _report_loss(training: Training | None) -> None:
    """Until another race begins."""
    begun = bool(address(training))
    expected = frame.first_page() == "Train" and "race" in st.query_params
    st.session_state["race-lost"] = st.session_state.get("race-lost", expected) and not begun
    widgets.problem(_LOST if st.session_state["race-lost"] else None)


def _offer_new(seat: Seat, choice: Choice | None, training: Training) -> None:
    history = training.history
    what = f" It is of {summary.subject(history)}." if history.epochs else ""
    with st.container(horizontal=True, vertical_alignment="center", key="earlier-race"):
        st.text(f"The race below keeps its earlier settings.{what}", width="content")
        if choice and training.status not in _OVER:
            st.button("Drop it, and start anew", on_click=_prepare, args=(seat, choice, None))


def _buttons(seat: Seat, choice: Choice | None) -> None:
    """Each keeps its place and none is its own opposite, so a double click does no harm."""
    scheduler, training = server.scheduler(), seat.training
    started = bool(training and training.until)
    running = bool(training and training.active and started)
    can_go_on = bool(training and training.status not in _OVER)
    look: dict[str, Any] = {"type": "primary", "width": 100}
    if can_go_on:
        label = "Resume" if started else "Start"
        st.button(
            label, "go", disabled=running, on_click=scheduler.resume, args=(training,), **look
        )
    else:
        label, anew = "Start anew" if training else "Start", (seat, choice, None)
        st.button(label, "go-anew", disabled=not choice, on_click=_prepare, args=anew, **look)
    st.button("Pause", disabled=not running, on_click=scheduler.pause, args=(training,))
    st.button(
        "One epoch",
        disabled=running or not can_go_on,
        on_click=scheduler.resume,
        args=(training, 1),
    )
    st.button("Reset", disabled=not started, on_click=_reset, args=(seat,))


def _status(training: Training) -> None:
    history, settings = training.history, training.history.plan.settings
    repeat, epoch = divmod(history.done - 1, settings.epochs) if history.done else (0, -1)
    where = f"epoch {epoch + 1} of {settings.epochs}"
    if settings.repeats > 1:
        where += f" in {'fold' if settings.folds else 'run'} {repeat + 1} of {settings.repeats}"
    left = history.seconds_left()
    if training.status == "queued":
        ahead = counted(server.scheduler().ahead_of(training), "other race")
        text = f"Waiting for a worker, with {ahead} ahead in the queue"
    elif training.status == "running" and not history.epochs:
        text = "Preparing the data…"
    elif training.status == "running":
        text = f"Training: {where}"
        if left:
            text += (
                f", about {left:.0f} s left" if left < 120 else f", about {left / 60:.0f} min left"
            )
    else:
        text = f"{training.status.capitalize()} at {where}" if training.until else "Ready to start"
    if history.epochs:
        text += f", on the {history.overviews[0].device}"
    st.progress(history.done / history.plan.steps, text)


def _kernel(page: Page, training: Training) -> str:
    """It is fitted in a job of its own, once the race is over. Returns what to say until then."""
    history = training.history
    if not page.state.kernel:
        return "skipped"
    if not history.finished:
        return "fitted after the race"
    if history.kernel or not bounds.has_kernel(history.overviews[0]):
        return ""
    key, call = ("kernel", history.plan.id), (bounds.kernel_baseline, history.plan)
    found = page.background.ask(key, *call, seconds=limits.JOB_SECONDS, long=True)
    if found is PENDING:
        return "being fitted…"
    history.kernel = found or ()
    return page.background.error(key) or "its training part has one class"


def _caption(markup: str) -> None:
    st.html(f'<div class="gnnviz-caption">{markup}</div>')


def _race(page: Page, history: History, in_lesson: bool, kernel: str) -> None:
    """The page starts with the examples and the curves alone. A lesson has no room for examples."""
    if not history.epochs:
        return
    overview, with_views = history.overviews[-1], in_lesson or bool(history.done)
    if in_lesson:
        with st.container():
            if history.finished:
                st.html(f'<b role="status">{escape(summary.winner(history))}</b>')
        middle, right = st.columns([5, 3])
    else:
        left, middle, *rest = st.columns([4, 9, 5] if with_views else [1, 2])
        right = rest[0] if rest else middle
        with left, st.container(gap="xsmall"):
            widgets.figure(samples.gallery(history.overviews[0].samples), "samples")
            _caption("Examples of what is to be learnt.")
    with middle, st.container(gap="xsmall"):
        widgets.plot(curves.curves(history, page.state.held_out), "curves")
        spread = " The band is one standard deviation." * (
            history.finished and len(history.overviews) > 1
        )
        ceiling = " No weights can pass a ceiling in training." * bool(overview.classes)
        dotted = f", and dotted ones {page.state.held_out}" * overview.held_out
        _caption(f"Solid lines are training{dotted}.{ceiling}{spread}")
    if with_views:
        with right, st.container(gap="xsmall"):
            _views(history)
    widgets.figure(results.standings(history, escape(kernel)), "standings")
    if notes := summary.notes(history):
        _caption(escape(" ".join(notes)))


def _views(history: History) -> None:
    overview = history.overviews[-1]
    widgets.plot(live.panels(history), "live")
    key = live.legend(overview.classes or ("test", "larger graphs")[: len(overview.sizes) - 2])
    if overview.classes:
        units = "Nodes" if overview.on_nodes else "Training graphs"
        _caption(f"{units}' vectors in 2-D, by true class: {key}.")
    else:
        _caption(f"Predicted {short(overview.targets[-1], 40)} (up) against the truth: {key}.")
