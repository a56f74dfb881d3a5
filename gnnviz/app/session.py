"""The server's side of one board: on the Explore page, or in a lesson's figure."""

import secrets
import threading
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from gnnviz import limits, links
from gnnviz.app import frame, stage, visitors
from gnnviz.app.background import Background, wait_for
from gnnviz.app.devices import device_of
from gnnviz.errors import InputError
from gnnviz.gallery import DEFAULT
from gnnviz.graphs.graph import Graph
from gnnviz.views.explore.excerpt import Excerpt, around
from gnnviz.views.workspace import EMPTY, Workspace, from_example, from_link, to_link
from gnnviz.views.workspace.analysis import Analysis, analyse

_boards: WeakValueDictionary[str, "Explore"] = WeakValueDictionary()  # by their secret ids


@dataclass(eq=False)
class Explore:
    """The browser owns the workspace. This is its last copy, for dialogs and the other pages.

    When those change it, `offer` goes up, and the browser takes that as one more step to undo.
    The rest is a cache: losing it costs only time.
    """

    workspace: Workspace
    problem: str | None = None
    step: str | None = None  # names the lesson's step or the presented view that this is of
    account: str | None = None  # of the file that was just read
    id: str = field(default_factory=lambda: secrets.token_hex(16))
    owner: str = field(default_factory=visitors.token)
    offer: int = 0
    background: Background = field(default_factory=Background)
    received: tuple[Sequence[object], Sequence[Graph]] = ((), ())  # as sent, and as built
    lock: threading.RLock = field(default_factory=threading.RLock)
    _analysis: Analysis | None = None
    _excerpts: tuple[Hashable, list[Excerpt]] = (None, [])

    def __post_init__(self) -> None:
        _boards[self.id] = self

    def change(self, **fields: Any) -> None:
        """Change settings, or keep them and say why."""
        try:
            self.open(replace(self.workspace, **fields))
        except InputError as error:
            self.problem, self.offer = str(error), self.offer + 1

    def open(self, workspace: Workspace, account: str | None = None) -> None:
        """If that raises, nothing has changed."""
        checked = workspace.checked(wait_for)
        with self.lock:
            self.workspace, self.problem, self.account = checked, None, account
            self.offer += 1

    def analysis(self, workspace: Workspace | None = None) -> Analysis:
        workspace, trained = self.drawn(workspace), visitors.current().models
        last, defer = self._analysis, self.background.defer
        if not last or last.workspace is not workspace:
            last = self._analysis = analyse(workspace, device_of(workspace), trained, last, defer)
        return last

    def drawn(self, workspace: Workspace | None = None) -> Workspace:
        """The workspace, for a view that needs every node on screen."""
        if (workspace := workspace or self.workspace).large:
            raise InputError(
                f"This needs graphs of up to {limits.PAGE_NODES:,} nodes and "
                f"{limits.PAGE_EDGES:,} edges, and Explore holds a larger one."
            )
        return workspace

    def excerpts(self, workspace: Workspace) -> list[Excerpt]:
        """What is drawn of large graphs."""
        graphs, selection = key = workspace.graphs, workspace.selection
        if self._excerpts[0] != key:
            centres = [[v for own, v in selection if own == g] for g in (0, 1)]
            self._excerpts = key, list(map(around, graphs, centres))
        return self._excerpts[1]

    def query(self, spent: int = 0) -> dict[str, str]:
        """What the address bar should hold, to bring all this back, beside `spent` characters."""
        visitor = visitors.current()
        if not self.step:
            visitor.last = self.workspace
        if not self.workspace.large and links.fits(link := to_link(self.workspace), spent):
            return {"w": link}
        visitor.keep(key := self.id[:16], self.workspace)
        return {"kept": key}


def current() -> Explore:
    if on_stage := stage.current():
        shown: Explore = on_stage.explore
        return shown
    if "explore" not in st.session_state:
        st.session_state["explore"] = _start()
    explore: Explore = st.session_state["explore"]
    return explore


def find(board: str) -> Explore | None:
    return _boards.get(board)


@contextmanager
def serving(board: str, cookie: str | None) -> Iterator[Explore]:
    """The board of this id, as its visitor. One that no session knows is made on the spot."""
    known = find(board)
    with visitors.acting_as(known.owner if known else cookie or board):
        explore = known or Explore(Workspace((EMPTY, EMPTY), ()), id=board)
        if not known:
            visitors.current().keep_board(board, explore)
        with explore.lock:
            yield explore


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
