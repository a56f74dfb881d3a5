"""One browser tab's state on the Explore page."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from gnnviz import links
from gnnviz.errors import InputError
from gnnviz.graphs.gallery import DEFAULT
from gnnviz.ui import frame, visitors
from gnnviz.ui.background import Background
from gnnviz.ui.study import Study, make_study
from gnnviz.workspace import Workspace, from_example, from_link


@dataclass
class Explore:
    """The browser owns the graphs while they are edited, and numbers its edits by `revision`.

    It takes graphs from Python only when `epoch` changes, and results only for its own revision.
    """

    workspace: Workspace
    problem: str | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    epoch: int = 0
    revision: int = 0
    serial: int = 0  # of the browser's last message
    background: Background = field(default_factory=Background)
    _study: Study | None = None

    def change(self, **fields: Any) -> None:
        """Change settings, or keep them and say why."""
        try:
            self.workspace, self.problem = replace(self.workspace, **fields).checked(), None
        except InputError as error:
            self.problem = str(error)

    def open(self, workspace: Workspace) -> None:
        """Replace the graphs. If that raises, nothing has changed."""
        self.workspace, self.problem = workspace.checked(), None
        self.epoch += 1

    def study(self) -> Study:
        if not self._study or self._study.workspace is not self.workspace:
            self._study = make_study(self.workspace, self._study)
        visitors.current().last = self.workspace
        return self._study

    def query(self, spent: int = 0) -> dict[str, str]:
        """What the address bar should hold, to bring all this back, beside `spent` characters."""
        link = self.workspace.link()
        if links.fits(link, spent):
            return {"w": link}
        visitors.current().keep(self.id, self.workspace)
        return {"kept": self.id}


def current() -> Explore:
    if "explore" not in st.session_state:
        st.session_state["explore"] = _start()
    explore: Explore = st.session_state["explore"]
    return explore


def from_query(query: Mapping[str, str]) -> Workspace | None:
    if "w" in query:
        return from_link(query["w"])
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
