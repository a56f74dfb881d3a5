"""Lessons: a little prose, a live figure, and a question to answer before the reveal."""

from collections.abc import Iterator
from dataclasses import replace
from html import escape

from gnnviz.errors import InputError
from gnnviz.figures.markup import paragraph, tag
from gnnviz.jobs.placement import PENDING
from gnnviz.jobs.queues import uninterrupted
from gnnviz.lessons import figures, steps
from gnnviz.lessons.files import Entry
from gnnviz.lessons.schema import RaceFigure, Step
from gnnviz.lessons.state import LessonsState
from gnnviz.views.present.sequence import Sequence, Slide
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.handovers import EXPLORE
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.render import problem
from gnnviz.views.shell.view import Open, Panel, Panes, View
from gnnviz.views.workspace import Workspace


def _count(entry: Entry) -> int:
    """The number of a lesson's steps. A broken lesson has one, which says what is wrong."""
    return len(entry.lesson.steps) if entry.lesson else 1


def _toolbar(state: LessonsState, host: Host) -> Iterator[str]:
    known = steps.entries(host)
    options = (
        tag(
            "option",
            escape(f"Lesson {place}: {entry.lesson.title if entry.lesson else f'{name} (broken)'}"),
            value=c.as_attribute(name),
            selected=name == state.lesson,
            data_lesson=name,
            data_steps=_count(entry),
        )
        for place, (name, entry) in enumerate(known.items(), 1)
    )
    yield tag("select", *options, aria_label="Lesson", **c.call(go))
    if not (entry := known.get(state.lesson or "")):
        return
    numbers = (
        c.button(
            str(number),
            c.call(go, state.lesson, number),
            aria_pressed=str(number == state.step).lower(),
            data_lesson=state.lesson,
            data_step=number,
        )
        for number in range(1, _count(entry) + 1)
    )
    yield tag("span", *numbers, class_="joined steps", role="group", aria_label="Step")
    yield tag("span", class_="faint stretch", data_progress=True)
    if entry.lesson and state.step - 1 in range(_count(entry)):
        page = figures.page_of(entry.lesson.steps[state.step - 1].figure).replace("-", " ")
        about = "This figure, with all its controls. Undo there brings back what it replaces."
        yield c.button(f"Open in {page.capitalize()}", c.call(open_figure), about)
    yield c.share_button()
    yield c.popover(
        "More",
        c.row(c.button("Present this lesson", c.call(present), disabled=not entry.lesson)),
        paragraph("Your progress is kept in this browser.", "faint"),
        c.row(
            c.button(
                "Reset this lesson's progress", c.call(start_afresh), data_forget=state.lesson
            ),
            c.button("Reset all progress", c.call(start_afresh), data_forget=""),
        ),
    )


def _step(state: LessonsState, host: Host) -> Panes:
    if not state.lesson:
        return
    step = steps.step_of(state, host)
    now = steps.status_of(step, state, host)
    if not host.on_page:
        yield steps.shown(step, state, host, now)
        return
    notices = "".join(map(problem, _faults(step, state, host)))
    yield tag("div", notices) + steps.shown(
        step, state, host, now, _onward(state, host, now.revealed)
    )


def _onward(state: LessonsState, host: Host, revealed: bool) -> str:
    known = steps.entries(host)
    later = list(known)[list(known).index(state.lesson or "") + 1 :]
    if state.step < _count(known[state.lesson or ""]):
        label, target = "Next step", c.call(go, state.lesson, state.step + 1)
    elif later:
        label, target = "Next lesson", c.call(go, later[0])
    else:
        onward = "Back to the contents" if host.server.static else "Go on to Explore"
        return c.primary(f"That was the last. {onward}", c.call(finish)) if revealed else ""
    return (
        c.primary(label, target, data_to_top=True)
        if revealed
        else c.button("Skip", target, data_to_top=True)
    )


def _faults(step: Step, state: LessonsState, host: Host) -> list[str]:
    """The false claims in a lecturer's step. Tests check those of the built-in course."""
    entry = steps.entries(host)[state.lesson or ""]
    if entry.built_in or host.server.static or not (step.claims or step.challenge):
        return []
    from gnnviz.lessons import claims  # which imports every study

    call, long = (uninterrupted, claims.faults, step), isinstance(step.figure, RaceFigure)
    try:
        found = host.jobs.poll(step.model_dump_json(), *call, long=long)
    except InputError as error:
        found = [str(error)]
    return (
        []
        if found is PENDING
        else [f"{entry.path.name}: step {state.step}, {fault}" for fault in found]
    )


def go(state: LessonsState, host: Host, lesson: str, step: int = 1) -> LessonsState:
    return state.but(lesson=lesson, step=step)


def start_afresh(state: LessonsState, host: Host) -> LessonsState:
    return state.but(attempts={}, step=1, resets=state.resets + 1)


def open_figure(state: LessonsState, host: Host) -> Open:
    figure = steps.step_of(state, host).figure
    now = figures.as_it_stands(figure, state, host)
    return Open(
        figures.page_of(figure), replace(now, hidden=False) if isinstance(now, Workspace) else now
    )


def present(state: LessonsState, host: Host) -> Open:
    steps.step_of(state, host)  # which refuses a lesson that is missing or broken
    lesson = steps.entries(host)[state.lesson or ""].lesson
    assert lesson
    slides = (
        Slide.model_validate(
            {"title": step.title, "page": "lessons", "query": state.but(step=number).query()}
        )
        for number, step in enumerate(lesson.steps, 1)
    )
    linked = Sequence(title=lesson.title, views=tuple(slides))
    # Only these fields are handed over, so the visitor's own sequence stays as it is.
    return Open(
        "present", {"linked": linked, "at": 2 * state.step - 2, "playing": True, "back": "lessons"}
    )


def finish(state: LessonsState, host: Host) -> Open:
    return Open(EXPLORE, None)


LESSONS = View(
    "lessons",
    "Lessons",
    LessonsState,
    Panel("Step", _step, _step),
    toolbar=_toolbar,
    actions=(
        go,
        start_afresh,
        open_figure,
        present,
        finish,
        steps.choose,
        steps.check,
        steps.show_solution,
    ),
    looks=tuple(LessonsState.model_fields),
)
