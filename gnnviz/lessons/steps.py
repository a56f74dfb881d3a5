"""One step of a lesson: its words, its question or challenge, the reveal, and its figure."""

from collections.abc import Iterator, Mapping
from functools import partial
from html import escape
from typing import NamedTuple

from gnnviz.errors import InputError, quoted
from gnnviz.figures import prose
from gnnviz.figures.glossary import TERMS
from gnnviz.figures.markup import paragraph, tag
from gnnviz.lessons import figures
from gnnviz.lessons.challenges import Outcome, solution_outcome
from gnnviz.lessons.files import Entry, catalogue
from gnnviz.lessons.schema import Challenge, Question, Step
from gnnviz.lessons.state import LessonsState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.host import Host

_html = partial(prose.paragraphs, terms=TERMS)
_CHANGED = "*That is about the figure before you changed it. **Reset** brings it back.*"
_ON_PAPER = "This page is a recording, and cannot check an answer. Try it on paper first."


class StepStatus(NamedTuple):
    """How a step stands for the learner.

    Attributes:
        earned: Whether they found the answer themselves.
        outcome: Of a challenge that has been checked.
        solved: Whether the challenge's solution has been put into the figure.
    """

    revealed: bool
    earned: bool
    outcome: Outcome | None = None
    solved: bool = False


def entries(host: Host) -> Mapping[str, Entry]:
    return host.server.lessons or catalogue(host.server.data_folder)


def step_of(state: LessonsState, host: Host) -> Step:
    entry = entries(host).get(state.lesson or "")
    if entry and entry.fault:
        raise InputError(entry.fault)
    if not entry or not entry.lesson or state.step - 1 not in range(len(entry.lesson.steps)):
        raise InputError(
            f"This server has no step {state.step} of a lesson {quoted(state.lesson)}."
        )
    return entry.lesson.steps[state.step - 1]


def status_of(step: Step, state: LessonsState, host: Host) -> StepStatus:
    """How the step stands for the learner. On a slide, the clicker reveals the answer."""
    attempt, given_away = state.attempt, host.place == "slide" and not host.hidden
    if step.question:
        return StepStatus(attempt.answered or given_away, attempt.answered)
    solved = given_away or bool(attempt.solutions)
    if given_away or (solved and host.recorded):
        return StepStatus(True, False, solution_outcome(step), solved)
    outcome = figures.checked(step, state, host) if attempt.checked else None
    right = bool(outcome and outcome.right)
    return StepStatus(right or solved, right and not solved, outcome, solved)


def shown(step: Step, state: LessonsState, host: Host, now: StepStatus, onward: str = "") -> str:
    """A step's words beside its figure. `onward` is more markup for the row of buttons."""
    slide = host.place == "slide"
    parts = [] if slide else [tag("h2", escape(step.title)), paragraph(step.source, "faint source")]
    if not (slide and now.revealed):  # the answer needs the room
        parts.append(_html(step.text))
    buttons = onward
    if step.question:
        parts += _question(step.question, state, now)
    elif step.challenge:
        parts.append(tag("div", _html(step.challenge.ask), class_="ask"))
        if host.recorded and not now.revealed:
            parts += [paragraph(_ON_PAPER, "faint"), _html(_hint(step.challenge))]
        buttons = "".join(_challenge_buttons(now, host)) + onward
    said = tag("div", _feedback(step, state, host, now), data_announce=True)
    words = tag("div", *parts, said, c.row(buttons), class_="lesson", data_fit=slide)
    figure = figures.mounted(
        step, state, host, bool(step.question) and not now.revealed, now.solved
    )
    finished = c.as_attribute([state.lesson, state.step]) if now.earned else None
    kind = "step challenge" if step.challenge else "step"
    return tag("div", words, figure, class_=kind, data_finished=finished)


def _question(question: Question, state: LessonsState, now: StepStatus) -> Iterator[str]:
    """The question and its choices. Once the right choice is known, only it is left."""
    yield tag("div", _html(question.ask), class_="ask")
    for i, choice in enumerate(question.choices):
        kind, mark = ("wrong", "✗") if i in state.attempt.wrong else ("", "")
        if now.revealed:
            kind, mark = "right", "✓"
        if choice.right or not now.revealed:
            label = (tag("b", mark), tag("span", prose.inline(choice.text)))
            yield tag("button", *label, type="button", class_=f"choice {kind}", **c.call(choose, i))


def _hint(challenge: Challenge) -> str:
    return f"*Hint:* {challenge.hint}" if challenge.hint else ""


def _challenge_buttons(now: StepStatus, host: Host) -> Iterator[str]:
    if host.recorded:
        yield "" if now.revealed else c.primary("Show a solution", c.call(show_solution))
        return
    yield (c.button if now.revealed else c.primary)("Check my answer", c.call(check))
    if now.outcome and not now.outcome.right:
        yield c.button("Show a solution", c.call(show_solution))


def _feedback(step: Step, state: LessonsState, host: Host, now: StepStatus) -> str:
    earned, wrong = now.earned or None, state.attempt.wrong
    if step.challenge and now.outcome:
        more = _html((step.reveal or "") if now.outcome.right else _hint(step.challenge))
        return prose.feedback(now.outcome.right and earned, paragraph(now.outcome.why) + more)
    if step.question and now.revealed:
        reveal = _html(step.reveal) if step.reveal else "<p></p>"  # for the feedback's lead
        if figures.is_changed(step.figure, state, host):
            return prose.feedback(None, reveal + _html(_CHANGED))
        return prose.feedback(earned, reveal)
    if step.question and wrong and wrong[-1] in range(len(step.question.choices)):
        return prose.feedback(False, _html(step.question.choices[wrong[-1]].why or "Try another."))
    return ""


def choose(state: LessonsState, host: Host, choice: int) -> LessonsState:
    question = step_of(state, host).question
    if not question or state.attempt.answered or choice not in range(len(question.choices)):
        return state
    if question.choices[choice].right:
        return state.attempting(answered=True)
    return state.attempting(wrong=[*(i for i in state.attempt.wrong if i != choice), choice])


def check(state: LessonsState, host: Host) -> LessonsState:
    return state.attempting(checked=True)


def show_solution(state: LessonsState, host: Host) -> LessonsState:
    return state.attempting(solutions=state.attempt.solutions + 1)
