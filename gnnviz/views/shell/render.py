"""A view as markup: on its page, in a lesson's step, on a slide or in a dialog."""

from html import escape
from typing import Any

from gnnviz.errors import InputError
from gnnviz.figures import prose
from gnnviz.figures.markup import paragraph, tag
from gnnviz.jobs.background import UnfinishedError
from gnnviz.views.shell import controls
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Pane, Panel, S, View

_UNANSWERED = {
    "lesson": "Answer the question, and the results appear here.",
    "slide": "Reveal the answer, and the results appear here.",
}


def render(view: View[S], state: S, host: Host) -> str:
    if host.place in ("page", "dialog") and not host.panel:
        return _page(view, state, host)
    panel = view.tabs.get(host.panel or "", view.main)
    shown = panes(panel, state, host) if panel else ""
    if host.place == "lesson" and not host.recorded:
        about = "Bring this step's own figure back"
        reset = controls.button("Reset", {"data_history": "reset"}, about)
        return controls.row(reset, controls.history_buttons(), kind="history") + shown
    if host.place == "slide" and view.question:
        headline = "" if host.panel else _headline(view, state, host)
        return tag("div", headline, shown, data_fit=True)
    return shown


def _page(view: View[S], state: S, host: Host) -> str:
    # This comes first, since it starts the work that the rest is about.
    main = panes(view.main, state, host) if view.main else ""
    toolbar = controls.row(*view.toolbar(state, host), kind="toolbar") if view.toolbar else ""
    return _headline(view, state, host) + toolbar + main + _tabs(view, state, host)


def _headline(view: View[S], state: S, host: Host) -> str:
    if not view.question:
        return ""
    try:
        answer = view.answer(state, host) if view.answer and not host.hidden else ""
    except InputError:  # which the main figure shows
        answer = ""
    except UnfinishedError:
        answer = "Working it out…"
    said = tag("p", escape(answer), class_="answer", role="status")
    return tag("header", tag("h1", escape(view.question(state))), said, class_="headline")


def _tabs(view: View[S], state: S, host: Host) -> str:
    """The row of tabs, and the open tab's panel. The other panels are not worked out."""
    chosen = dict(state).get("tab", "")
    if chosen not in view.tabs:
        return ""
    panel = view.tabs[chosen]
    groups: dict[str, dict[str, str]] = {}
    for name, other in view.tabs.items():
        if other.offered(state):
            groups.setdefault(other.group or other.title, {})[name] = other.title
    tabs = (
        controls.button(
            title,
            controls.assign("tab", chosen if chosen in members else next(iter(members))),
            role="tab",
            aria_selected=str(chosen in members).lower(),
        )
        for title, members in groups.items()
    )
    parts = ""
    if panel.group:
        parts = controls.segments(panel.group, groups[panel.group], controls.bind(state, "tab"))
    intro = tag("div", parts, prose.paragraphs(panel.intro, {}), class_="intro")
    content = tag("div", intro, panes(panel, state, host), role="tabpanel")
    return tag(
        "section", tag("div", *tabs, class_="tabs", role="tablist"), content, class_="tabbed"
    )


def panes(panel: Panel[Any], state: object, host: Host) -> str:
    """The panel's panes, and then whatever kept it from giving the rest."""
    shown, status, unfinished = [], "", False
    draw = panel.givens if host.hidden else panel.answers
    try:
        for pane in draw(state, host) if draw else ():
            markup, width = pane if isinstance(pane, Pane) else (pane, 12)
            shown.append(tag("div", markup, class_="pane", style=f"--width:{width:g}"))
    except InputError as error:
        status = problem(str(error))
    except UnfinishedError as error:
        status, unfinished = progress(error), bool(error.job and not error.job.error)
    if host.hidden and panel.givens is not panel.answers and not status:
        status = paragraph(_UNANSWERED.get(host.place, ""), "faint unanswered")
    # While it is unfinished, the browser keeps the earlier panes that would follow, dimmed.
    row = tag("div", *shown, class_="panes", data_panel=panel.title, data_unfinished=unfinished)
    return tag("div", row, tag("div", status, class_="status"), class_="figure")


def problem(message: str | None) -> str:
    return tag("p", escape(message), class_="gnnviz-problem", role="alert") if message else ""


def progress(unfinished: UnfinishedError) -> str:
    job, again = unfinished.job, controls.button("Run again", {"data_act": '["retry"]'})
    if not job:
        return controls.row(again, paragraph("It was cancelled."))
    if job.error:
        return problem(f"It did not finish. {job.error}") + again
    cancel = controls.button("Cancel", {"data_act": '["cancel"]'})
    return controls.row(cancel, progress_bar(job.progress[0], f"{job.progress[1]}…"), kind="busy")


def progress_bar(share: float, words: str) -> str:
    bar = tag("progress", value=f"{min(max(share, 0), 1):.3f}", aria_label=words)
    return tag("div", tag("span", escape(words)), bar, class_="field progress")
