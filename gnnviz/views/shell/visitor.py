"""What the server keeps in memory for one browser. States name these things by their keys."""

import hashlib
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from gnnviz.errors import InputError
from gnnviz.formats.data_sets import DataSet, NamedFile
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.models.architectures import ModelSpec, TrainedSpec
from gnnviz.studies.census.tally import Tally
from gnnviz.studies.training import saved
from gnnviz.studies.training.scheduler import Training
from gnnviz.studies.training.trained import Trained
from gnnviz.views.workspace import Workspace

V = TypeVar("V")
_GONE = (
    "The server no longer holds that {}. It keeps a browser's last few in memory, and none after a "
    "restart. Load it again."
)


class Recent(OrderedDict[str, V]):
    """The few things of one kind that were used last."""

    def __init__(self, kind: str, most: int = 8) -> None:
        super().__init__()
        self.kind, self.most, self._lock = kind, most, threading.Lock()

    def keep(self, key: str, value: V) -> str:
        with self._lock:
            self[key] = value
            self.move_to_end(key)
            while len(self) > self.most:
                self.popitem(last=False)
        return key

    def use(self, key: str) -> V:
        if (value := self.get(key)) is None:
            raise InputError(_GONE.format(self.kind))
        self.keep(key, value)
        return value


class Loaded(NamedTuple):
    data_set: DataSet
    collection: Collection


@dataclass
class Seat:
    """A place for one race."""

    training: Training | None = None
    key: Hashable = None  # equal for plans that give this race
    refusal: tuple[Hashable, str] | None = None  # a plan that could not start, and why
    dropped: tuple[Training, Hashable] | None = None  # the last race that had trained, and its key


@dataclass
class Visitor:
    """One browser's uploads, data sets, races and caches.

    `make_room` is called before so many more bytes are kept, and may refuse.
    """

    make_room: Callable[[int], None] = lambda weight: None
    race: Seat = field(default_factory=Seat)
    lesson_race: Seat = field(default_factory=Seat)  # so that a lesson never replaces their own
    aggregator_race: Seat = field(default_factory=Seat)
    censuses: list[tuple[Collection, Tally]] = field(default_factory=list)  # kept for one table
    forgotten: list[tuple[Collection, Tally]] = field(default_factory=list)  # those cleared last
    uploads: Recent[NamedFile] = field(default_factory=lambda: Recent("file"))
    data_sets: Recent[Loaded] = field(default_factory=lambda: Recent("data set"))
    graphs: Recent[Graph] = field(default_factory=lambda: Recent("large graph"))
    unlinked: Recent[Workspace] = field(default_factory=lambda: Recent("workspace", 4))
    models: Recent[Trained] = field(default_factory=lambda: Recent("model"))
    clients: Recent[Any] = field(default_factory=lambda: Recent("view", 12))  # each one's cache
    sessions: set[str] = field(default_factory=set)
    seen: float = field(default_factory=time.monotonic)

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.race, self.lesson_race, self.aggregator_race

    def keep_upload(self, upload: NamedFile) -> str:
        self.make_room(len(upload.data))
        digest = hashlib.sha256(upload.name.encode(errors="replace") + b"/" + upload.data)
        return self.uploads.keep(digest.hexdigest()[:16], upload)

    def keep_data_set(self, data_set: DataSet, collection: Collection) -> str:
        if data_set.key not in self.data_sets:
            self.make_room(collection.weight + data_set.weight)
        kept = self.data_sets.get(data_set.key) or Loaded(data_set, collection)
        return self.data_sets.keep(data_set.key, kept)

    def keep_graph(self, graph: Graph) -> str:
        """The key that stands for a large graph in the browser, and in the undo history there."""
        key = next((key for key, kept in list(self.graphs.items()) if kept is graph), None)
        if not key:
            self.make_room(weight_of(graph))
        return self.graphs.keep(key or secrets.token_hex(8), graph)

    def keep_model(self, trained: Trained) -> str:
        """The key that a `TrainedSpec` names it by. Equal weights get equal keys."""
        digest = hashlib.sha256(trained.card.to_json().encode())
        for weights in trained.network.state_dict().values():
            digest.update(weights.cpu().numpy().tobytes())
        return self.models.keep(digest.hexdigest()[:16], trained)

    def model_files(self, specs: Iterable[ModelSpec | TrainedSpec]) -> dict[str, bytes]:
        """The saved file of each trained model among `specs` that this visitor has, by its key."""
        keys = {spec.weights for spec in specs if isinstance(spec, TrainedSpec)}
        return {
            key: saved.save(trained.card, trained.network.state_dict())
            for key, trained in list(self.models.items())
            if key in keys
        }

    @property
    def weight(self) -> int:
        """Roughly the bytes that it holds."""
        graphs = {graph for kept in list(self.unlinked.values()) for graph in kept.graphs}
        graphs.update(list(self.graphs.values()))
        loaded = list(self.data_sets.values())
        collections = {kept.collection for kept in loaded}
        collections.update(collection for collection, _ in [*self.censuses, *self.forgotten])
        files = sum(len(upload.data) for upload in list(self.uploads.values()))
        files += sum(kept.data_set.weight for kept in loaded)
        return sum(map(weight_of, graphs)) + sum(c.weight for c in collections) + files

    def drop_graphs(self) -> None:
        for kept in (self.uploads, self.data_sets, self.graphs, self.unlinked, self.clients):
            kept.clear()
        self.censuses, self.forgotten = [], []


def weight_of(graph: Graph) -> int:
    """Roughly the bytes that a graph takes, with the classes that are worked out for it."""
    of_nodes, of_edges = len(graph.node_attributes), len(graph.edge_attributes)
    return len(graph) * (300 + 40 * of_nodes) + len(graph.edges) * (16 + 40 * of_edges)
