"""One browser tab's state on the Explore page, or in a lesson's figure."""

import secrets
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from gnnviz import limits, links
from gnnviz.errors import InputError
from gnnviz.gallery import DEFAULT
from gnnviz.state import Workspace, from_example, from_link, to_link
from gnnviz.state.analysis import Analysis, analyse
from gnnviz.state.excerpt import Excerpt, around
from gnnviz.ui import frame, visitors
from gnnviz.ui.background import Background, wait_for
from gnnviz.ui.devices import device_of


@dataclass
class Explore:
    """The browser owns the graphs while they are edited, and numbers its edits by `revision`.

    It takes graphs from Python only when `epoch` changes, and results only for its own revision.
    """

    workspace: Workspace
    problem: str | None = None
    step: str | None = None  # of a lesson, if this is its figure
    account: str | None = None  # of the file that was just read
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    epoch: int = 0
    revision: int = 0
    serial: int = 0  # of the browser's last message
    surroundings: Hashable = None  # what the rest of the page showed when it was last drawn
    background: Background = field(default_factory=Background)
    _analysis: Analysis | None = None
    _excerpts: tuple[Hashable, list[Excerpt]] = (None, [])

    def change(self, **fields: Any) -> None:
        """Change settings, or keep them and say why."""
        try:
            self.workspace = replace(self.workspace, **fields).checked(wait_for)
            self.problem = None
        except InputError as error:
            self.problem = str(error)

    def open(self, workspace: Workspace, account: str | None = None) -> None:
        """Replace the graphs. If that raises, nothing has changed."""
        self.workspace, self.problem, self.account = workspace.checked(wait_for), None, account
        self._analysis, self._excerpts = None, (None, [])
        self.epoch += 1

    def analysis(self) -> Analysis:
        workspace = self.drawn()
        trained, defer = visitors.current().models, self.background.defer
        self._analysis = analyse(workspace, device_of(workspace), trained, self._analysis, defer)
        return self._analysis

    def drawn(self) -> Workspace:
        """The workspace, for a view that needs every node on screen."""
        if self.workspace.large:
            raise InputError(
                f"This needs graphs of up to {limits.PAGE_NODES:,} nodes and "
                f"{limits.PAGE_EDGES:,} edges, and Explore holds a larger one."
            )
        return self.workspace

    def excerpts(self) -> list[Excerpt]:
        """What is drawn of large graphs. The browser must take up each new pair."""
        graphs, selection = key = self.workspace.graphs, self.workspace.selection
        if self._excerpts[0] != key:
            centres = [[v for own, v in selection if own == g] for g in (0, 1)]
            self._excerpts = key, list(map(around, graphs, centres))
            self.epoch += 1
        return self._excerpts[1]

    def query(self, spent: int = 0) -> dict[str, str]:
        """What the address bar should hold, to bring all this back, beside `spent` characters."""
        visitor = visitors.current()
        if not self.step:
            visitor.last = self.workspace
        if not self.workspace.large and links.fits(link := to_link(self.workspace), spent):
            return {"w": link}
        visitor.keep(self.id, self.workspace)
        return {"kept": self.id}


def current() -> Explore:
    if "explore" not in st.session_state:
        st.session_state["explore"] = _start()
    explore: Explore = st.session_state["explore"]
    return explore


def from_query(query: Mapping[str, str]) -> Workspace | None:
    if "w" in query:
        return from_link(query["w"], wait_for)
    if "example" in query:
        return from_example(query["example"])
    if "kept" not in query:
        return None
    if kept := visitors.current().kept.get(query["kept"]):
        return kept
    raise InputError(
        "These graphs were too large for a link, so they were kept only for the browser that "
        "loaded them, and only while the server ran. Load them again."
    )


def _start() -> Explore:
    last = visitors.current().last
    try:
        linked = from_query(st.query_params.to_dict())
    except InputError as error:
        return Explore(last or from_example(DEFAULT), str(error))
    # After a refresh on another page, Explore comes back as it was left.
    returning = frame.first_page() != "Explore"
    return Explore(linked or (last if returning else None) or from_example(DEFAULT))
