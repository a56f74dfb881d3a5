"""What belongs to a browser and not to a link: kept in memory under its token."""

import hashlib
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gnnviz import limits
from gnnviz.app.cookie import COOKIE
from gnnviz.errors import InputError
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.models.architectures import ModelSpec, TrainedSpec
from gnnviz.studies.census.tally import Tally
from gnnviz.studies.training import saved
from gnnviz.studies.training.scheduler import Scheduler, Training
from gnnviz.studies.training.trained import Trained
from gnnviz.views.workspace import Workspace

_MOST_VISITORS, _MOST_KEPT, _MOST_GRAPHS, _MOST_MODELS = 100, 4, 8, 8
PAUSE_AFTER, FORGET_AFTER = 30.0, 1800.0  # seconds with no tab open; a refresh takes far less
V = TypeVar("V")


@dataclass
class Seat:
    """A place for one race."""

    training: Training | None = None
    training_key: Hashable = None  # what it was made from


@dataclass
class Visitor(Seat):
    lesson: Seat = field(default_factory=Seat)  # so that a lesson never replaces their own race
    collection: Collection | None = None  # the data set that is open in the picker
    table: bytes = b""  # its file, so that it can be read in another way
    censuses: list[tuple[Collection, Tally]] = field(default_factory=list)  # kept for one table
    last: Workspace | None = None
    pages: dict[str, object] = field(default_factory=dict)  # the other pages' last states
    kept: OrderedDict[str, Workspace] = field(default_factory=OrderedDict)  # too large for a link
    graphs: OrderedDict[str, Graph] = field(default_factory=OrderedDict)  # too large to draw
    boards: OrderedDict[str, object] = field(default_factory=OrderedDict)  # that have no session
    models: OrderedDict[str, Trained] = field(default_factory=OrderedDict)
    sessions: set[str] = field(default_factory=set)
    seen: float = field(default_factory=time.monotonic)

    def keep(self, key: str, workspace: Workspace) -> None:
        _put(self.kept, key, workspace, _MOST_KEPT)

    def keep_graph(self, graph: Graph) -> str:
        """Returns the key that stands for it in the browser, and in the undo history there."""
        keys = (key for key, own in list(self.graphs.items()) if own is graph)
        _put(self.graphs, key := next(keys, secrets.token_hex(8)), graph, _MOST_GRAPHS)
        return key

    def keep_board(self, key: str, board: object) -> None:
        _put(self.boards, key, board, _MOST_KEPT)

    def touch(self) -> None:
        self.seen = time.monotonic()

    def keep_model(self, trained: Trained) -> str:
        """Returns the key that a `TrainedSpec` names it by. Equal weights get equal keys."""
        digest = hashlib.sha256(trained.card.model_dump_json().encode())
        for weights in trained.network.state_dict().values():
            digest.update(weights.cpu().numpy().tobytes())
        _put(self.models, key := digest.hexdigest()[:16], trained, _MOST_MODELS)
        return key

    def model_files(self, specs: Iterable[ModelSpec | TrainedSpec]) -> dict[str, bytes]:
        """The saved form of those that are trained, and that this visitor has."""
        keys = {spec.weights for spec in specs if isinstance(spec, TrainedSpec)}
        return {
            key: saved.save(trained.card, trained.network.state_dict())
            for key, trained in list(self.models.items())
            if key in keys
        }

    @property
    def weight(self) -> int:
        graphs = {graph for workspace in list(self.kept.values()) for graph in workspace.graphs}
        graphs.update(list(self.graphs.values()))
        data_set = self.collection.weight + len(self.table) if self.collection else 0
        counted = {collection for collection, _ in list(self.censuses)} - {self.collection}
        return sum(map(weight_of, graphs)) + data_set + sum(own.weight for own in counted)


def weight_of(graph: Graph) -> int:
    """Roughly the bytes that it holds, with the classes that are worked out for it."""
    of_nodes, of_edges = len(graph.node_attributes), len(graph.edge_attributes)
    return len(graph) * (300 + 40 * of_nodes) + len(graph.edges) * (16 + 40 * of_edges)


_lock = threading.RLock()
_visitors: OrderedDict[str, Visitor] = OrderedDict()


_acting: ContextVar[str | None] = ContextVar("visitor", default=None)


@contextmanager
def acting_as(own: str) -> Iterator[None]:
    """For a request that comes outside any Streamlit session."""
    before = _acting.set(own)
    try:
        yield
    finally:
        _acting.reset(before)


def token() -> str:
    """Without cookies, it lasts only as long as the connection."""
    if acting := _acting.get():
        return acting
    if (found := st.session_state.get("visitor-token")) is None:
        found = st.context.cookies.get(COOKIE) or secrets.token_urlsafe()
        st.session_state["visitor-token"] = found
    return str(found)


def current() -> Visitor:
    own = token()
    with _lock:
        visitor = _visitors.setdefault(own, Visitor())
        _visitors.move_to_end(own)
        if context := get_script_run_ctx(suppress_warning=True):
            visitor.sessions.add(context.session_id)
    return visitor


def make_room(weight: int) -> None:
    """Drop the uploads of visitors who have gone, the oldest first, or else refuse."""
    with _lock:
        held = sum(visitor.weight for visitor in _visitors.values())
        for visitor in _visitors.values():
            if held + weight > limits.HELD_BYTES and time.monotonic() - visitor.seen > PAUSE_AFTER:
                held -= visitor.weight
                visitor.collection, visitor.table, visitor.last = None, b"", None
                for held_here in (visitor.kept, visitor.graphs, visitor.boards, visitor.censuses):
                    held_here.clear()
    if held + weight > limits.HELD_BYTES:
        raise InputError(
            f"The server holds at most {limits.HELD_BYTES:,} bytes of visitors' graphs, and this "
            "would pass that. Try again later, or use the command line."
        )


def _put(entries: OrderedDict[str, V], key: str, value: V, most: int) -> None:
    with _lock:
        entries[key] = value
        entries.move_to_end(key)
        while len(entries) > most:
            entries.popitem(last=False)


def sweep(scheduler: Scheduler, is_open: Callable[[str], bool], now: float) -> list[str]:
    """Pause the races of visitors who have gone, and in time forget those visitors.

    Returns the tokens of those whose other jobs should stop too.
    """
    gone = []
    with _lock:
        for token, visitor in list(_visitors.items()):
            if any(map(is_open, visitor.sessions)):
                visitor.seen = now
                continue
            forget = now - visitor.seen > FORGET_AFTER or len(_visitors) > _MOST_VISITORS
            if forget or now - visitor.seen > PAUSE_AFTER:
                gone.append(token)
                for training in filter(None, (visitor.training, visitor.lesson.training)):
                    scheduler.pause(training, "The race was paused while no tab was open.")
            if forget:
                del _visitors[token]
    return gone
