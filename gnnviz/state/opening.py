"""What a worker makes of a visitor's file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gnnviz.errors import counted, quoted
from gnnviz.formats import AmbiguousError, read_bytes
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.graphs.positions import placed
from gnnviz.jobs.progress import report
from gnnviz.state import stored
from gnnviz.state.workspace import Workspace, too_large_to_draw


@dataclass(frozen=True)
class Opened:
    first: Graph
    others: Collection | None  # if there is more than one
    account: str  # of what was read


Restored = tuple[Workspace, dict[str, bytes]]


def weighed(read: Callable[..., Collection], *arguments: object) -> Collection:
    """A collection that knows its weight, which the server would be slow to find."""
    report(0.1, "Reading")
    collection = read(*arguments)
    _ = collection.weight
    return collection


def open_file(
    data: bytes, title: str, options: dict[str, Any]
) -> Opened | Restored | AmbiguousError:
    if stored.is_file(data):
        return stored.from_file(data)
    try:
        collection = weighed(lambda: read_bytes(data, title, **options))
    except AmbiguousError as error:
        return error
    graph = collection.pick(0)
    account = _account(collection, graph)
    first = graph if too_large_to_draw(graph) else placed(graph)
    return Opened(first, collection if collection.count > 1 else None, account)


def _account(collection: Collection, graph: Graph) -> str:
    parts = [f"Read as {collection.format}: {graph.size}"]
    parts += ["with its own positions"] * (graph.positions is not None)
    said = [", ".join(parts) + "."]
    if collection.count > 1:
        others = counted(collection.count - 1, "other")
        said.append(f"Pick among the {others} in Load, Data set.")
    if unused := [quoted(name, 20) for name in graph.node_attributes if name != graph.features]:
        listed = ", ".join(unused[:4]) + ", …" * (len(unused) > 4)
        said.append(f"Features, under More, now offers {listed}.")
    return " ".join([*said, *collection.notes])
