"""Where a learner is in the lessons, and what they have done there."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from gnnviz.app import frame, in_browser, linked, server, share, visitors, widgets
from gnnviz.app.linked import Linked
from gnnviz.app.session import Explore
from gnnviz.errors import quoted
from gnnviz.lessons import progress
from gnnviz.lessons.challenges import Outcome
from gnnviz.lessons.files import Entry, catalogue
from gnnviz.lessons.schema import Step
from gnnviz.views.present.sequence import Sequence, View

_PAGE, _PROGRESS = "Lessons", "progress"


@dataclass
class Attempt:
    """At one step."""

    step: Step
    view: Explore | Linked[Any]
    wrong: list[int] = field(default_factory=list)  # the choices that were tried
    outcome: Outcome | None = None  # of the last check of a challenge
    checked: Hashable = None  # what that was of
    revealed: bool = False
    earned: bool = False


@dataclass
class Course:
    lesson: str
    number: int = 1  # of the step
    problem: str | None = None
    attempts: dict[tuple[str, int], Attempt] = field(default_factory=dict)
    chosen: bool = False  # the place is the learner's choice, and not just the course's start

    def go(self, lesson: str, number: int = 1) -> None:
        if lesson != self.lesson:
            self.attempts.clear()
        self.lesson, self.number, self.problem, self.chosen = lesson, number, None, True

    @property
    def query(self) -> dict[str, str]:
        return {"lesson": self.lesson, "step": str(self.number)}

    @property
    def done(self) -> progress.Done:
        return progress.read(in_browser.kept(_PROGRESS).text)

    def finish_step(self) -> None:
        self.chosen = True
        done = self.done | {(self.lesson, self.number)}
        in_browser.kept(_PROGRESS).write(progress.written(done))

    def forget(self, lesson: str | None) -> None:
        """One lesson's progress, or with None all of it."""
        left = frozenset(own for own in self.done if lesson and own[0] != lesson)
        in_browser.kept(_PROGRESS).write(progress.written(left))
        self.attempts.clear()
        self.go(self.lesson)


def entries() -> dict[str, Entry]:
    return catalogue(server.data_folder())


def _steps(entry: Entry) -> range:
    return range(1, 1 + (len(entry.lesson.steps) if entry.lesson else 1))


def current(known: dict[str, Entry]) -> Course:
    """A learner who comes back with no place in mind goes on from their first unfinished step."""
    if "course" not in st.session_state:
        course = st.session_state["course"] = Course(next(iter(known)))
        if frame.first_page() == _PAGE and "lesson" in st.query_params:
            number = st.query_params.get("step", "1")
            course.go(st.query_params["lesson"], int(number[:3]) if number.isdecimal() else 0)
        elif isinstance(last := visitors.current().pages.get(_PAGE), tuple):
            course.go(*last)
    found: Course = st.session_state["course"]
    if not found.chosen and (done := found.done):
        places = ((name, n) for name, entry in known.items() for n in _steps(entry))
        found.go(*next((own for own in places if own not in done), (found.lesson, 1)))
    if found.lesson not in known:
        missing = f"This server has no lesson {quoted(found.lesson)}, so here is the first."
        found.go(next(iter(known)))
        found.problem = missing
    elif found.number not in _steps(known[found.lesson]):
        found.number, found.problem = 1, "This lesson has no such step, so here is its first."
    return found


def toolbar(course: Course, known: dict[str, Entry]) -> None:
    names, steps, done = list(known), _steps(known[course.lesson]), course.done
    titles = {}  # the menu is of these, so that it shows a new mark at once
    for place, (name, entry) in enumerate(known.items(), 1):
        title = entry.lesson.title if entry.lesson else f"{name} (broken)"
        mark = " ✓" * all((name, number) in done for number in _steps(entry))
        titles[f"Lesson {place}: {title}{mark}"] = name
    shown = list(titles)[names.index(course.lesson)]
    choose = widgets.bound("lesson", shown, lambda title: course.go(titles[title]))
    widgets.menu("Lesson", list(titles), width=390, **choose)
    numbers = {f"{n}{' ✓' * ((course.lesson, n) in done)}": n for n in steps}
    widgets.segments(
        "Step",
        list(numbers),
        label_visibility="collapsed",
        **widgets.bound(
            f"step-of-{names.index(course.lesson)}",
            list(numbers)[course.number - 1],
            lambda label: course.go(course.lesson, numbers[label]),
        ),
    )
    finished = sum((course.lesson, number) in done for number in steps)
    st.caption(f"{finished} of {len(steps)} steps done", width="stretch")


def more(course: Course) -> None:
    """Inside the page's menu."""
    st.caption("Your progress is kept in this browser.")
    st.button("Reset this lesson's progress", on_click=course.forget, args=(course.lesson,))
    st.button("Reset all progress", on_click=course.forget, args=(None,))


def as_sequence(course: Course, entry: Entry) -> Sequence:
    assert entry.lesson
    views = (
        View(title=step.title, page="lessons", query={"lesson": course.lesson, "step": str(n)})
        for n, step in enumerate(entry.lesson.steps, 1)
    )
    return Sequence(title=entry.lesson.title, views=tuple(views))


def share_step(course: Course) -> None:
    with (popover := widgets.lazy_popover("Share")):
        if popover.open:
            share.link(course.query, "It opens this step afresh, with its answer hidden.")


def onward(course: Course, known: dict[str, Entry], revealed: bool) -> None:
    names = list(known)
    later = names[names.index(course.lesson) + 1 :]
    if course.number + 1 in _steps(known[course.lesson]):
        label, place = "Next step", (course.lesson, course.number + 1)
    elif later:
        label, place = "Next lesson", (later[0], 1)
    else:
        if revealed:
            st.page_link("pages/explore.py", label="That was the last. Go on to Explore →")
        return
    kind: Any = "primary" if revealed else "tertiary"
    st.button(
        label if revealed else "Skip", type=kind, on_click=course.go, args=place, key="to-top"
    )


def publish(course: Course) -> None:
    if course.chosen:
        visitors.current().pages[_PAGE] = (course.lesson, course.number)
    in_browser.kept(_PROGRESS).sync()
    linked.write_address(course.query)
