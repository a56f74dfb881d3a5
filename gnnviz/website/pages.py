"""The site's pages, as HTML. They lie in one folder, and link to each other by name alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from urllib.parse import urlencode

from gnnviz.figures import maths, prose
from gnnviz.figures.glossary import TERMS
from gnnviz.figures.thumbnails import thumbnail
from gnnviz.gallery import Example
from gnnviz.graphs.positions import placed
from gnnviz.lessons import claims
from gnnviz.lessons.schema import Step
from gnnviz.views.explore.recorded import page
from gnnviz.views.shell import assets as static
from gnnviz.website.shown import Shown

MARK = '<meta name="generator" content="gnnviz site">'
SCRIPT, STYLES, PLOTLY = "gnnviz.js", "gnnviz.css", "plotly.js"
_APP = "http://127.0.0.1:8501"
_html = partial(prose.paragraphs, terms=TERMS)


@dataclass(frozen=True)
class Run:
    """Pages that follow each other: a lesson, a sequence or the gallery.

    Attributes:
        lesson: The name that a lesson's progress is kept under.
    """

    title: str
    files: Sequence[str]
    lesson: str | None = None


def _whole(title: str, body: str, version: str) -> str:
    """`version` keeps a browser from using the script that it kept of an earlier site."""
    boards = f'<template id="board-styles"><style>{page.styles()}</style></template>'
    return (
        f'{page.head(title)}{MARK}<link rel="stylesheet" href="{STYLES}?{version}"></head><body>'
        f"{body}{boards * ('data-board' in body)}"
        f'<script src="{SCRIPT}?{version}"></script></body></html>\n'
    )


def _home() -> str:
    return f'<a class="home" href="index.html" aria-label="Contents">{static.text("logo.svg")}</a>'


def _stops(run: Run, here: int | None = None) -> str:
    def stop(i: int, file: str) -> str:
        place = f' data-lesson="{escape(run.lesson)}" data-step="{i + 1}"' if run.lesson else ""
        return f'<a href="{file}"{place}{" aria-current=page" * (i == here)}>{i + 1}</a>'

    links = "".join(stop(i, file) for i, file in enumerate(run.files))
    return f'<nav class="steps" aria-label="Steps of {escape(run.title)}">{links}</nav>'


def _bar(run: Run, here: int, after: str | None, numbered: bool = True) -> str:
    """`after` is the page that follows the run's last."""
    before = f'<a class="press" rel="prev" href="{run.files[here - 1]}">Back</a>' * bool(here)
    onward = [*run.files, after][here + 1]
    address, label = (onward, "Next") if onward else ("index.html", "Contents")
    following = f'<a class="press" rel="next" href="{address}">{label}</a>'
    lecture = " data-lecture" * (numbered and not run.lesson)
    return (
        f'<header class="bar"{lecture}>{_home()}<b>{escape(run.title)}</b>'
        f'{_stops(run, here) * numbered}<span class="onward">{before}{following}</span></header>'
    )


def _figure(shown: Shown) -> str:
    if shown.before is None:
        return f'<div class="shown">{shown.after}</div>'
    return (
        f'<div class="shown"><div data-before>{shown.before}</div>'
        f"<div data-after hidden>{shown.after}</div></div>"
    )


def _in_the_app(lesson: str, number: int) -> str:
    address = escape(f"{_APP}/lessons?{urlencode({'lesson': lesson, 'step': number})}")
    return (
        f'install gnnviz, start it with the command <code>gnnviz</code>, and <a href="{address}" '
        'target="_blank">open this step in the app</a>'
    )


def _asked(step: Step, lesson: str, number: int) -> str:
    if question := step.question:
        texts = [choice.text for choice in question.choices]
        right = next(i for i, choice in enumerate(question.choices) if choice.right)
        whys = "".join(
            f'<div data-why="{i}" hidden>'
            f"{prose.feedback(False, _html(own.why or 'Try another.'))}</div>"
            for i, own in enumerate(question.choices)
            if not own.right
        )
        return (
            f'<div class="ask">{_html(question.ask)}</div><div data-before data-right="{right}">'
            f"{prose.choices(texts, (), None)}{whys}</div><div data-after hidden>"
            f"{prose.choices(texts, (), right)}{prose.feedback(True, _html(step.reveal))}"
            '<p class="faint source">This figure was worked out in advance. To change it, '
            f"{_in_the_app(lesson, number)}.</p></div>"
        )
    assert step.challenge
    hint = (
        step.challenge.hint
        and f"<details><summary>Hint</summary>{_html(step.challenge.hint)}</details>"
    )
    worked = f"<p>{escape(claims.solution_outcome(step).why)}</p>{_html(step.reveal)}"
    return (
        f'<div class="ask">{_html(step.challenge.ask)}</div>'
        f"<div data-before>{hint or ''}"
        '<p><button class="press primary" data-reveal>Show a worked answer</button></p></div>'
        f"<div data-after hidden>{prose.feedback(None, worked)}</div>"
    )


def step_body(step: Step, lesson: str, number: int, shown: Shown) -> str:
    limit = (
        '<p class="needs-app">This page cannot take or check an answer of your own. Try it on '
        f"paper, or {_in_the_app(lesson, number)}.</p>"
    ) * bool(step.challenge)
    source = f'<p class="faint source">{escape(step.source)}</p>' * bool(step.source)
    return (
        f'<main class="step" data-lesson="{escape(lesson)}" data-step="{number}">'
        f'<div class="figure"><div class="lesson"><h1>{escape(step.title)}</h1>{source}'
        f"{limit}{_html(step.text)}{_asked(step, lesson, number)}</div></div>"
        f"{_figure(shown)}</main>"
    )


def view_body(title: str, answer: str, shown: Shown) -> str:
    said = f'<p class="said" data-after hidden>{maths.sentence(answer)}</p>' * bool(answer)
    return (
        f'<main class="slide"><div class="heading"><h1>{escape(title)}</h1>'
        '<button class="press primary" data-before data-reveal>Reveal the answer</button></div>'
        f"{said}{_figure(shown)}</main>"
    )


def example_body(holder: str) -> str:
    return f'<main class="example"><div class="shown">{holder}</div></main>'


def in_run(title: str, body: str, run: Run, here: int, after: str | None, version: str) -> str:
    numbered = not body.startswith('<main class="example"')
    return _whole(title, _bar(run, here, after, numbered) + body, version)


def index(
    lessons: Sequence[Run], sequences: Sequence[Run], gallery: Mapping[str, Example], version: str
) -> str:
    """`gallery` is by the name of each example's page."""

    def listing(heading: str, runs: Sequence[Run]) -> str:
        items = "".join(
            f'<li><a href="{run.files[0]}">{escape(run.title)}</a>{_stops(run)}</li>'
            for run in runs
        )
        return f'<section><h2>{heading}</h2><ul class="runs">{items}</ul></section>' * bool(runs)

    def card(file: str, example: Example) -> str:
        drawn = "".join(thumbnail(placed(graph)) for graph in example.graphs())
        return (
            f'<a href="{file}"><span aria-hidden="true">{drawn}</span>{escape(example.title)}</a>'
        )

    first = next(iter([*(run.files[0] for run in lessons), *gallery]), "index.html")
    cards = "".join(card(file, example) for file, example in gallery.items())
    body = (
        f'<header class="bar">{_home()}</header><main class="contents">'
        "<h1>What can a graph neural network tell apart, and why?</h1>"
        "<p>Short lessons with a question each, and examples to step through. Nothing needs "
        f'installing.</p><p><a class="press primary" data-resume href="{first}">Start</a> '
        '<span class="faint" data-progress></span> '
        '<button class="press" data-forget hidden>Reset progress</button></p>'
        f"{listing('Lectures', sequences)}{listing('Lessons', lessons)}"
        f'<section><h2>Examples</h2><div class="examples">{cards}</div></section>'
        '<p class="faint">To draw or load graphs of your own, or to train on them, install gnnviz '
        "and start it with the command <code>gnnviz</code>.</p></main>"
    )
    return _whole("Lessons and examples", body, version)
