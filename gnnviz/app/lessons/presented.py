"""A lesson's step as a view of a sequence. The clicker reveals its answer, or a solution."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from gnnviz.app.lessons import asking, course, views
from gnnviz.app.lessons.course import Attempt
from gnnviz.app.stage import Stage
from gnnviz.errors import InputError, quoted


def attempt(query: Mapping[Any, str], key: str) -> Attempt:
    name, number = query.get("lesson", ""), query.get("step", "1")
    entry = course.entries().get(name)
    steps = entry.lesson.steps if entry and entry.lesson else ()
    if number not in map(str, range(1, len(steps) + 1)):
        raise InputError(f"This server has no step {quoted(number)} of a lesson {quoted(name)}.")
    step = steps[int(number) - 1]
    return Attempt(step, views.fresh(step.figure, key, bool(step.question)))


def show(on_stage: Stage) -> None:
    shown: Attempt = on_stage.page
    if on_stage.hidden and shown.revealed and not shown.earned:
        asking.hide(shown)
    elif not on_stage.hidden and not shown.revealed:
        asking.give_away(shown)
    on_stage.hidden = not shown.revealed  # someone may have clicked the right choice
    left, right = st.columns([4, 9], gap="medium")
    with right:
        views.show(shown)
    with left:
        asking.panel(shown, presented=True)
