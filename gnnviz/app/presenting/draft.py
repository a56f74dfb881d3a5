"""The visitor's own sequence, which their browser keeps, and the button that adds a view to it."""

from functools import lru_cache

import streamlit as st

from gnnviz.app import frame, in_browser, linked, session, widgets
from gnnviz.app.presenting import talk
from gnnviz.errors import InputError, counted
from gnnviz.views.present import sequence as sequences
from gnnviz.views.present.sequence import Sequence, View

_NAME, _UNDO_STEPS = "sequence", 50
_WITH_TABS = ("aggregators", "scalers", "train", "census")


@lru_cache(maxsize=8)
def _read(text: str) -> Sequence:
    try:
        return sequences.sequence_from_file(text.encode(errors="replace"))
    except InputError:
        return Sequence()


def current() -> Sequence:
    return _read(in_browser.kept(_NAME).text)


def past() -> list[Sequence]:
    found: list[Sequence] = st.session_state.setdefault("earlier-sequences", [])
    return found


def change(sequence: Sequence) -> None:
    past()[:] = [*past()[1 - _UNDO_STEPS :], current()]
    in_browser.kept(_NAME).write(sequence.to_file().decode())


def undo() -> None:
    if past():
        in_browser.kept(_NAME).write(past().pop().to_file().decode())


def add(*views: View) -> None:
    change(current().with_views([*current().views, *views]))


def sync() -> None:
    in_browser.kept(_NAME).sync()


def _view(title: str, answer: str, tab: bool) -> View:
    page = frame.page_path() or "explore"
    query = session.current().query() if page == "explore" else linked.last_address()
    uses_graphs = page in ("explore", "by-hand", "depth") and "kept" in query
    if uses_graphs and (page == "explore" or _on_explores_graph(page, query)):
        raise InputError("These graphs are too large for a link, so a view cannot hold them.")
    held = {name: query[name] for name in sequences.QUERY_NAMES if name in query}
    if page in ("by-hand", "depth") and not _on_explores_graph(page, query):
        held.pop("w", None)
    fields = {"title": title.strip(), "answer": answer.strip(), "page": page, "tab": tab}
    return View.model_validate(fields | {"query": held})


def _on_explores_graph(page: str, query: dict[str, str]) -> bool:
    view = View.model_validate({"title": "", "page": page, "query": {"s": query["s"]}})
    return getattr(view.state(), "graph", None) in ("A", "B")


def save_button() -> None:
    """It stands in the header of every page."""
    with st.container(key="save-view"), (popover := widgets.lazy_popover("Save view")):
        if popover.open:
            with st.container(width=340, gap="xsmall"):
                _form()


def _form() -> None:
    with st.form("new-view", clear_on_submit=True, border=False):
        title = st.text_input("Title", max_chars=sequences.TITLE, placeholder="A question to put")
        answer = st.text_area("Hidden answer", max_chars=sequences.ANSWER, height=80)
        tab = frame.page_path() in _WITH_TABS and st.checkbox("Show the open tab, not the top")
        if st.form_submit_button("Add to my sequence", type="primary"):
            try:
                add(_view(title, answer, tab))
            except InputError as error:
                widgets.problem(str(error))
    count = counted(len(current().views), "view")
    talk.current().back = None  # or the link would lead back to a lesson that was presented
    st.page_link(st.session_state["present-page"], label=f"Present or share it: {count} →")
    st.caption("A sequence is a lecture: views from any page, for a clicker to step through.")


def present(place: int = 0) -> None:
    talk.start(current(), place, own=True)
