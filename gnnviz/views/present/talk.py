"""A sequence as it is presented: a bar for the clicker, and under it one view."""

from dataclasses import replace
from html import escape
from typing import Any

from gnnviz.errors import InputError, quoted
from gnnviz.figures import maths
from gnnviz.figures.markup import tag
from gnnviz.views.present.sequence import Slide
from gnnviz.views.present.state import PresentState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.handovers import EXPLORE
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.render import problem
from gnnviz.views.shell.view import Open
from gnnviz.views.workspace.sent import for_browser

_NO_SLIDES = ("present", "load", "models", "share", "export")


def mounted(slide: Slide, host: Host, key: str, hidden: bool) -> str:
    """The slide's own page, with the state that was saved."""
    workspace = replace(slide.workspace(host.jobs.run), hidden=hidden)
    sent = for_browser(workspace, host.visitor.keep_graph)
    shown: dict[str, Any] = {"state": sent}
    if slide.page != EXPLORE:
        if slide.page not in host.server.views or slide.page in _NO_SLIDES:
            raise InputError(f"There is no page {quoted(slide.page)} to present.")
        state = host.server.views[slide.page].state.from_query(slide.query, host)
        panel = dict(state).get("tab") if slide.tab else None
        shown = {"state": state, "workspace": sent, "panel": panel}
    return host.mount(view=slide.page, key=key, place="slide", hidden=hidden, **shown)


def talk(state: PresentState, host: Host) -> str:
    slides = state.presented.views
    last = 2 * len(slides) - 1
    at = min(state.at, last)
    slide, revealed = slides[at // 2], bool(at % 2)

    def step(label: str, to: int, keys: str, **attributes: Any) -> str:
        return c.button(label, c.call(advance, to), data_keys=keys, **attributes)

    buttons = (
        tag("span", f"{at // 2 + 1} of {len(slides)}", class_="faint"),
        step("Back", -1, "pageup arrowleft arrowup", disabled=not at),
        step(
            "Next" if revealed else "Reveal",
            1,
            "pagedown arrowright arrowdown",
            disabled=at == last,
            class_="primary",
        ),
        c.button("Full screen", {"data_full_screen": True}, data_keys="f"),
        c.button("Leave", c.call(leave), data_keys="escape"),
    )
    # A clicker's blank-screen button sends a B or a full stop.
    shortcuts = step("", -1 if revealed else 1, "v b .", hidden=True)
    if not host.server.static:  # where each slide is a page, which knows only its neighbours
        shortcuts += step("", -last, "home", hidden=True)
        shortcuts += step("", last - 1 - at, "end", hidden=True)
    answer = tag(
        "p", maths.sentence(slide.answer) if revealed else "", class_="revealed", role="status"
    )
    bar = tag("header", tag("h1", escape(slide.title)), tag("nav", *buttons, shortcuts), answer)
    try:
        stage = mounted(slide, host, f"slide {at // 2}", not revealed)
    except InputError as error:
        stage = problem(f"View {at // 2 + 1} cannot be shown. {error}")
    return tag("div", bar, stage, class_="talk", popover="manual")


def advance(state: PresentState, host: Host, by: int) -> PresentState:
    """The state one step on or back. It is an action, so that quick presses add up."""
    return state.but(at=min(max(state.at + by, 0), 2 * len(state.presented.views) - 1))


def leave(state: PresentState, host: Host) -> PresentState | Open:
    """End the talk, and go back to where it began.

    After a reload, the visitor's own sequence comes from the address. It is still their own.
    """
    if state.back:
        return Open(state.back, None, leaving=state.but(playing=False, linked=None, back=None))
    return state.but(playing=False, linked=None if state.linked == state.mine else state.linked)
