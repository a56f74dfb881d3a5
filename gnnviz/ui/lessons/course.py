"""Where a learner is in the lessons, and what they have done there."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from gnnviz.errors import quoted
from gnnviz.lessons.challenges import Outcome
from gnnviz.lessons.files import Entry, catalogue
from gnnviz.lessons.schema import Step
from gnnviz.ui import frame, linked, server, share, visitors, widgets
from gnnviz.ui.linked import Linked
from gnnviz.ui.session import Explore

_PAGE = "Lessons"


@dataclass
class Attempt:
    """At one step."""

    step: Step
    view: Explore | Linked[Any]
    wrong: list[int] = field(default_factory=list)  # the choices that were tried
    outcome: Outcome | None = None  # of the last check of a challenge
    revealed: bool = False
    earned: bool = False


@dataclass
class Course:
    lesson: str
    number: int = 1  # of the step
    problem: str | None = None
    done: set[tuple[str, int]] = field(default_factory=set)
    attempts: dict[tuple[str, int], Attempt] = field(default_factory=dict)

    def go(self, lesson: str, number: int = 1) -> None:
        if lesson != self.lesson:
            self.attempts.clear()
        self.lesson, self.number, self.problem = lesson, number, None

    @property
    def query(self) -> dict[str, str]:
        return {"lesson": self.lesson, "step": str(self.number)}


def entries() -> dict[str, Entry]:
    return catalogue(server.data_folder())


def _length(entry: Entry) -> int:
    return len(entry.lesson.steps) if entry.lesson else 1


def current(known: dict[str, Entry]) -> Course:
    if "course" not in st.session_state:
        last = visitors.current().pages.get(_PAGE)
        place, done = last if isinstance(last, tuple) else ((next(iter(known)), 1), set())
        course = st.session_state["course"] = Course(place[0], place[1], done=done)
        if frame.first_page() == _PAGE and "lesson" in st.query_params:
            number = st.query_params.get("step", "1")
            course.go(st.query_params["lesson"], int(number[:3]) if number.isdecimal() else 0)
    found: Course = st.session_state["course"]
    if found.lesson not in known:
        missing = f"This server has no lesson {quoted(found.lesson)}, so here is the first."
        found.go(next(iter(known)))
        found.problem = missing
    elif not 1 <= found.number <= _length(known[found.lesson]):
        found.number, found.problem = 1, "This lesson has no such step, so here is its first."
    return found


def toolbar(course: Course, known: dict[str, Entry]) -> None:
    names, count = list(known), _length(known[course.lesson])

    def title(name: str) -> str:
        lesson = known[name].lesson
        return f"Lesson {names.index(name) + 1}: {lesson.title if lesson else name + ' (broken)'}"

    widgets.menu(
        "Lesson",
        names,
        format_func=title,
        width=390,
        **widgets.bound("lesson", course.lesson, course.go),
    )
    widgets.segments(
        "Step",
        range(1, count + 1),
        label_visibility="collapsed",
        **widgets.bound(
            f"step-of-{names.index(course.lesson)}",
            course.number,
            lambda number: course.go(course.lesson, number),
        ),
    )
    finished = sum(name == course.lesson for name, _ in course.done)
    st.caption(f"{finished} of {count} steps done", width="stretch")


def share_step(course: Course) -> None:
    with (popover := widgets.lazy_popover("Share")):
        if popover.open:
            share.link(course.query, "It opens this step afresh, with its answer hidden.")


def onward(course: Course, known: dict[str, Entry], revealed: bool) -> None:
    names = list(known)
    later = names[names.index(course.lesson) + 1 :]
    if course.number < _length(known[course.lesson]):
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
    visitors.current().pages[_PAGE] = ((course.lesson, course.number), course.done)
    linked.write_address(course.query)
