"""A step's prose, its question or challenge, and the reveal."""

from functools import partial
from html import escape
from typing import Any

import streamlit as st

from gnnviz import limits
from gnnviz.app import background, widgets
from gnnviz.app.aggregators import builder
from gnnviz.app.background import Background
from gnnviz.app.lessons import views
from gnnviz.app.lessons.course import Attempt, Course
from gnnviz.app.session import Explore
from gnnviz.errors import InputError
from gnnviz.figures import prose
from gnnviz.figures.glossary import TERMS
from gnnviz.jobs.placement import PENDING, cubic
from gnnviz.jobs.queues import uninterrupted
from gnnviz.lessons import challenges, claims
from gnnviz.lessons.challenges import Outcome
from gnnviz.lessons.files import Entry
from gnnviz.lessons.schema import Graphs, Neighbourhoods, Step

_html = partial(prose.paragraphs, terms=TERMS)
_CHANGED = "*That is about the figure before you changed it. **Reset** brings it back.*"


def attempt_at(course: Course, step: Step) -> Attempt:
    place = (course.lesson, course.number)
    if place not in course.attempts or course.attempts[place].step is not step:
        key = f"{course.lesson.encode().hex()}-{course.number}"
        course.attempts[place] = Attempt(step, views.fresh(step.figure, key, bool(step.question)))
    return course.attempts[place]


def _reveal(attempt: Attempt, earned: bool) -> None:
    attempt.revealed, attempt.earned = True, earned
    if isinstance(attempt.view, Explore) and attempt.view.workspace.hidden:
        attempt.view.change(hidden=False)


def hide(attempt: Attempt) -> None:
    attempt.revealed, attempt.outcome = False, None
    if attempt.step.challenge:
        views.reset(attempt)
    elif isinstance(attempt.view, Explore):
        attempt.view.change(hidden=True)


def give_away(attempt: Attempt) -> None:
    if attempt.step.challenge:
        _solve(attempt)
    else:
        _reveal(attempt, earned=False)


def _choose(attempt: Attempt, action: str) -> None:
    assert attempt.step.question
    choices = attempt.step.question.choices
    if attempt.revealed or not action.isdecimal() or int(action) >= len(choices):
        return
    if choices[int(action)].right:
        _reveal(attempt, earned=True)
    else:
        attempt.wrong.append(int(action))


def _outcome(attempt: Attempt) -> Outcome:
    goal, figure, view = attempt.step.challenge, attempt.step.figure, attempt.view
    assert goal
    if isinstance(view, Explore):
        asked = (goal, view.workspace.graphs, view.workspace.features)
        return background.run(cubic(len(view.workspace.batch)), challenges.check_graphs, *asked)
    assert isinstance(figure, Neighbourhoods)
    named, faults = builder.read(view)
    if faults:
        return Outcome(False, " ".join(f"{name}: {fault}" for name, fault in faults.items()))
    return challenges.check_multisets(goal, list(named.values()), figure.scalers)


def _check(attempt: Attempt) -> None:
    """After the figure has taken in the learner's last edit."""
    attempt.checked = views.subject(attempt.view)
    try:
        attempt.outcome = _outcome(attempt)
    except InputError as error:
        attempt.outcome = Outcome(False, str(error))
    if attempt.outcome.right:
        _reveal(attempt, earned=True)


def _solve(attempt: Attempt) -> None:
    solved, view = attempt.step.solved, attempt.view
    if isinstance(view, Explore):
        assert isinstance(solved, Graphs)
        view.open(solved.workspace.copy())
    else:
        assert isinstance(solved, Neighbourhoods)
        builder.load(view, solved.kind, solved.multisets)
    attempt.outcome, attempt.checked = claims.solution_outcome(attempt.step), views.subject(view)
    _reveal(attempt, earned=False)


def panel(attempt: Attempt, presented: bool = False) -> Any:
    """The words and a challenge's buttons. Returns their row, for anything more.

    An answer that was checked is checked again whenever it changes.
    """
    changed = attempt.outcome and attempt.checked != views.subject(attempt.view)
    if attempt.step.challenge and (changed or st.session_state.get("check")):
        _check(attempt)
    _words(attempt, presented)
    with (row := st.container(horizontal=True, vertical_alignment="center", gap="xsmall")):
        _buttons(attempt)
    return row


def _words(attempt: Attempt, presented: bool) -> None:
    step, earned = attempt.step, attempt.earned or None
    source = f'<p class="faint source">{escape(step.source)}</p>' * bool(step.source)
    parts = [f"<h2>{escape(step.title)}</h2>", source, _html(step.text)]
    if presented:  # the bar has the title, and the answer needs the room
        parts = [] if attempt.revealed else parts[2:]
    if question := step.question:
        right = next(i for i, choice in enumerate(question.choices) if choice.right)
        texts = [choice.text for choice in question.choices]
        parts += [
            f'<div class="ask">{_html(question.ask)}</div>',
            prose.choices(texts, attempt.wrong, right if attempt.revealed else None),
        ]
        if attempt.revealed and views.is_changed(attempt):
            parts.append(prose.feedback(None, _html(step.reveal) + _html(_CHANGED)))
        elif attempt.revealed:
            parts.append(prose.feedback(earned, _html(step.reveal)))
        elif attempt.wrong:
            why = question.choices[attempt.wrong[-1]].why or "Try another."
            parts.append(prose.feedback(False, _html(why)))
    elif step.challenge:
        parts.append(f'<div class="ask">{_html(step.challenge.ask)}</div>')
        if outcome := attempt.outcome:
            hint = step.challenge.hint and f"*Hint:* {step.challenge.hint}"
            more = step.reveal if outcome.right else hint or ""
            said = f"<p>{escape(outcome.why)}</p>{_html(more)}"
            parts.append(prose.feedback(outcome.right and earned, said))
    markup = f'<div class="lesson">{"".join(parts)}</div>'
    widgets.figure(markup, "lesson-words", partial(_choose, attempt), "lesson.css")


def _buttons(attempt: Attempt) -> None:
    if attempt.step.challenge:
        st.button(
            "Check my answer", key="check", type="secondary" if attempt.revealed else "primary"
        )
        if attempt.outcome and not attempt.outcome.right:
            st.button("Show a solution", on_click=_solve, args=(attempt,))


def audit(entry: Entry, number: int, step: Step) -> None:
    """A lecturer's claims are put to the engine as their step opens. Tests do so for ours."""
    if entry.built_in or not (step.claims or step.challenge):
        return
    jobs: Background = st.session_state.setdefault("lesson-jobs", Background())
    key, long = step.model_dump_json(), step.figure.view == "train"
    found = jobs.ask(key, uninterrupted, claims.faults, step, seconds=limits.JOB_SECONDS, long=long)
    if found is not PENDING:
        for fault in [jobs.error(key)] if found is None else found:
            widgets.problem(f"{entry.path.name}: step {number}, {fault}")
    jobs.poll()
