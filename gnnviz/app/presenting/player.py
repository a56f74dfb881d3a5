"""Present a sequence. Each view is its own page's script, run with the view's state on stage."""

from html import escape

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from gnnviz.app import assets, linked, stage, widgets
from gnnviz.app.background import wait_for
from gnnviz.app.lessons import presented
from gnnviz.app.linked import Linked
from gnnviz.app.presenting import draft
from gnnviz.app.presenting import talk as talks
from gnnviz.app.presenting.talk import Talk
from gnnviz.app.session import Explore
from gnnviz.app.stage import Stage
from gnnviz.errors import InputError
from gnnviz.figures import maths
from gnnviz.views.present.sequence import Sequence
from gnnviz.views.workspace import EMPTY, Workspace

_KEY = "talk-bar"


def page() -> StreamlitPage:
    """For the navigation. Its address stays the same from view to view."""
    talk = talks.current()
    own = talk.playing and talk.view.page != "lessons"
    script = f"pages/{talk.view.page}.py" if own else talks.SCRIPT
    made = st.Page(script, title="Present", url_path=talks.PATH, visibility="hidden")
    st.session_state["present-page"] = made
    return made


def run(shown: StreamlitPage) -> None:
    """Any page, as it is or as a view."""
    talk = talks.current()
    if shown.url_path == talks.PATH and talk.playing:
        _present(talk, shown)
        return
    stage.put(None)
    talk.playing = False
    if shown.url_path == talks.PATH and (back := talk.back):
        # It keeps the way back, since a late message may ask for this page once more.
        st.session_state["talk"] = Talk(Sequence(), back=back)
        st.query_params.clear()
        st.switch_page(back)
    if shown.url_path != talks.PATH:
        draft.save_button()
    shown.run()
    draft.sync()


def _present(talk: Talk, shown: StreamlitPage) -> None:
    st.html(f"<style>{assets.text('staged.css')}</style>")
    linked.write_address(talk.query)
    with st.container(key="above-board"):
        _bar(talk)
    place = talk.at // 2
    try:
        if not talk.staged or talk.staged[0] != place:
            talk.staged = place, _stage(talk)
    except InputError as error:
        widgets.problem(f"View {place + 1} cannot be shown. {error}")
        return
    on_stage, hidden = talk.staged[1], not talk.revealed
    stage.put(on_stage)
    if on_stage.hidden != hidden:
        on_stage.hidden = hidden
        if talk.view.page == "explore":
            on_stage.explore.change(hidden=hidden)
    if talk.view.page == "lessons":
        presented.show(on_stage)
    else:
        shown.run()


def _stage(talk: Talk) -> Stage:
    view, key = talk.view, f"view-{talk.at // 2}"
    if view.page == "lessons":
        blank = Explore(Workspace((EMPTY, EMPTY), ()), step=key)
        return Stage(blank, presented.attempt(view.query, key))
    explore, state = Explore(view.workspace(wait_for).copy(hidden=True), step=key), view.state()
    return Stage(explore, state and Linked(key, state), view.tab)


def _bar(talk: Talk) -> None:
    def pressed() -> None:
        serial, at = st.session_state[_KEY].get("pressed") or (0, None)
        if serial > talk.heard:
            talk.heard, talk.playing = serial, at is not None
            talk.go(talk.at if at is None else int(at))

    view = talk.view
    data = {
        "title": escape(view.title),
        "answer": maths.sentence(view.answer) if talk.revealed else "",
        "at": talk.at,
        "count": len(talk.sequence.views),
        "heard": talk.heard,
    }
    widgets.component("talk", "talk.css")(data=data, key=_KEY, on_pressed_change=pressed)
