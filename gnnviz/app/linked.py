"""A page's state, kept in the session, in its link, and for the visitor's next refresh."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import streamlit as st
from pydantic import ValidationError

from gnnviz import links
from gnnviz.app import frame, session, share, stage, visitors, widgets
from gnnviz.app.background import Background
from gnnviz.app.session import Explore
from gnnviz.errors import InputError
from gnnviz.views.workspace.pages import VERSION, PageState

S = TypeVar("S", bound=PageState)
_UNDO_STEPS = 200
_VIEW = {"tab", "panel", "layer", "entries"}  # fields whose change is no step to undo


@dataclass
class Linked(Generic[S]):
    page: str
    state: S
    problem: str | None = None
    background: Background = field(default_factory=Background)
    own: Explore | None = None  # a lesson's graphs, in place of the Explore page's
    in_lesson: bool = False
    past: list[S] = field(default_factory=list)

    @property
    def explore(self) -> Explore:
        return self.own or session.current()

    def change(self, **fields: Any) -> None:
        try:
            changed = type(self.state)(**{**dict(self.state), **fields})
        except ValidationError as error:
            self.problem = f"That cannot be used: {error.errors()[0]['msg']}."
            return
        if changed != self.state and fields.keys() - _VIEW:
            self.past = [*self.past[1 - _UNDO_STEPS :], self.state]
        self.state, self.problem = changed, None

    def introduce(self, markdown: str) -> None:
        """A panel's opening words. A lesson has its own."""
        if not self.in_lesson:
            st.write(markdown)

    def undo(self) -> None:
        if self.past:
            self.state, self.problem = self.past.pop(), None

    def undo_button(self) -> None:
        st.button("Undo", disabled=not self.past, on_click=self.undo)

    def bind(self, name: str) -> dict[str, Any]:
        """Arguments that tie a widget to a field."""
        value = getattr(self.state, name)
        value = list(value) if isinstance(value, tuple) else value
        return widgets.bound(
            f"{self.page}-{name}".replace(" ", "-"), value, lambda v: self.change(**{name: v})
        )

    def bind_item(self, name: str, index: int) -> dict[str, Any]:
        """The same for one item of a tuple."""

        def put(value: object) -> None:
            items = list(getattr(self.state, name))
            items[index] = value
            self.change(**{name: items})

        return widgets.bound(f"{self.page}-{name}-{index}", getattr(self.state, name)[index], put)

    def tabs(self, contents: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
        """Tabs by the value of the field `tab`, each with its label and content."""
        chosen, on_stage = dict(self.state)["tab"], stage.current()
        if not on_stage:
            widgets.tabs(contents, chosen, lambda tab: self.change(tab=tab))
        elif on_stage.tab:
            with st.container(key="staged-tab"):
                widgets.tabs({chosen: contents[chosen]}, chosen, lambda _: None)

    def query(self) -> dict[str, str] | None:
        """The link carries Explore's too, since these pages use its graphs."""
        own = links.pack(VERSION, self.state.model_dump(mode="json"))
        return {"s": own, **session.current().query(spent=len(own))} if links.fits(own) else None

    def share(self) -> None:
        with (popover := widgets.lazy_popover("Share")):
            if popover.open and (query := self.query()):
                graphs = "Explore's graphs" if "w" in query else "no graphs, as they are too large"
                query.pop("kept", None)
                holds = f"It holds this page's choices and {graphs}. It holds no upload or result."
                share.link(query, holds)

    def publish(self, **more: str) -> None:
        """`more` goes into the address bar, but not into a shared link."""
        if stage.current():
            return
        visitors.current().pages[self.page] = self.state
        if query := self.query():
            write_address(query | more)
        else:
            widgets.problem("This is too much text for a link, so the address bar is behind.")


def write_address(query: dict[str, str]) -> None:
    st.session_state["address"] = query
    own = st.session_state.setdefault("session-id", secrets.token_hex(8))
    widgets.component("link")(data={"query": query, "session": own}, key="link")


def last_address() -> dict[str, str]:
    query: dict[str, str] = st.session_state.get("address", {})
    return query


def current(page: str, schema: type[S], resume: bool = False) -> Linked[S]:
    """A bare address opens the page afresh, or with `resume` as the visitor left it."""
    if on_stage := stage.current():
        shown: Linked[S] = on_stage.page
        return shown
    if (key := f"page-{page}") not in st.session_state:
        remembered = visitors.current().pages.get(page)
        last = remembered if isinstance(remembered, schema) else schema()
        linked = Linked(page, schema() if frame.first_page() == page and not resume else last)
        if frame.first_page() == page and "s" in st.query_params:
            try:
                linked.state = links.unpack(st.query_params["s"], VERSION, schema)
            except InputError as error:
                linked.state, linked.problem = last, str(error)
        st.session_state[key] = linked
    found: Linked[S] = st.session_state[key]
    return found
