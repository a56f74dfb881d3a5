"""The HTML around the views. Pages lie in one folder, and link to each other by name alone."""

from collections.abc import Sequence
from html import escape

from gnnviz.figures.markup import paragraph, tag
from gnnviz.figures.thumbnails import thumbnail
from gnnviz.gallery import Example
from gnnviz.graphs.positions import placed
from gnnviz.views.explore.recorded import page
from gnnviz.views.shell import assets
from gnnviz.website.course import TOOLS, Course, Run, example_file, tool_file

MARK = '<meta name="generator" content="gnnviz site">'
SCRIPT, STYLES, PLOTLY, INDEX = "gnnviz.js", "gnnviz.css", "plotly.js", "index.html"
_THE_APP = "install gnnviz and start it with the command <code>gnnviz</code>."
_LACKING = {  # by whether the site is live
    False: "To draw or load graphs of your own, or to train on them",
    True: "What you draw or type stays in your browser. For training, molecules or large graphs",
}


def whole(title: str, body: str, version: str) -> str:
    """`version` keeps a browser from using the script that it kept of an earlier site."""
    return (
        f'{page.head(title)}{MARK}<link rel="stylesheet" href="{STYLES}?{version}"></head><body>'
        f'<div id="page" data-version="{version}">{body}</div>'
        f'<script src="{SCRIPT}?{version}"></script></body></html>\n'
    )


def bar(*markup: str, before: str | None = None, after: str | None = None) -> str:
    """`before` and `after` are the files that Back and Next lead to."""
    home = tag("a", assets.text(assets.LOGO), href=INDEX, class_="home", aria_label="Contents")
    onward = (
        tag("a", label, href=file, rel=rel, class_="press")
        for label, rel, file in (
            ("Back", "prev", before),
            ("Contents" if after == INDEX else "Next", "next", after),
        )
        if file
    )
    return tag("header", home, *markup, tag("span", *onward, class_="onward"), class_="bar")


def tools(here: str | None = None) -> str:
    """Links to the pages that the engine makes live. `here` names the one that is open."""
    links = (
        tag("a", title, href=tool_file(name), aria_current="page" if name == here else None)
        for name, title in TOOLS.items()
    )
    return tag("nav", tag("a", "Lessons", href=INDEX), *links, class_="tools", aria_label="Pages")


def heading(title: str) -> str:
    return tag("h1", escape(title))


def stops(run: Run, lesson: bool, here: int | None = None) -> str:
    """A numbered link to each of its pages. A lesson's are marked as they are done."""
    links = (
        tag(
            "a",
            str(i + 1),
            href=file,
            aria_current="page" if i == here else None,
            data_lesson=run.name if lesson else None,
            data_step=i + 1 if lesson else None,
        )
        for i, file in enumerate(run.files)
    )
    return tag("nav", *links, class_="steps", aria_label=f"Steps of {run.title}")


def holder(packed: str) -> str:
    """The element that becomes the page's view."""
    without_scripts = tag("noscript", paragraph("This page needs JavaScript, which is off here."))
    return tag("main", tag("div", data_packed=packed), without_scripts)


def _listing(title: str, runs: Sequence[Run], lessons: bool) -> str:
    items = (
        tag("li", tag("a", escape(run.title), href=run.files[0]), stops(run, lessons))
        for run in runs
    )
    return tag("section", tag("h2", title), tag("ul", *items, class_="runs")) if runs else ""


def _card(name: str, example: Example) -> str:
    drawn = tag("span", *(thumbnail(placed(g)) for g in example.graphs()), aria_hidden="true")
    return tag("a", drawn, escape(example.title), href=example_file(name))


def contents(course: Course, live: bool, with_tools: bool) -> str:
    first = [run.files[0] for run in (*course.lessons, *course.lectures)]
    first += map(example_file, course.examples)
    start = (
        tag("a", "Start", href=first[0], class_="press primary", data_resume=True),
        tag("span", class_="faint", data_progress=True) if course.lessons else "",
        tag("button", "Reset progress", class_="press", data_forget="", hidden=True),
    )
    cards = tag("div", *(_card(*pair) for pair in course.examples.items()), class_="examples")
    parts = (
        heading("What can a graph neural network tell apart, and why?"),
        paragraph("Short lessons, with a question at each step. Nothing needs installing."),
        tag("p", " ".join(start)),
        _listing("Lectures", course.lectures, lessons=False),
        _listing("Lessons", course.lessons, lessons=True),
        tag("section", tag("h2", "Examples"), cards) if course.examples else "",
        tag("p", f"{_LACKING[live]}, {_THE_APP}", class_="faint"),
    )
    return bar(tools() if with_tools else "") + tag("main", *parts, class_="contents")
