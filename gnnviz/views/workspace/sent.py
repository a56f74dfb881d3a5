"""A workspace as the browser holds it: a link's JSON, with a key for each large graph."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields, replace
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter, with_config

from gnnviz import limits
from gnnviz.graphs.document import GraphDocument, document
from gnnviz.graphs.graph import Graph
from gnnviz.models.architectures.stored import StoredModel, briefly
from gnnviz.views.workspace.workspace import EMPTY, Choices, Runner, Workspace, too_large_to_draw


class Kept(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kept: str


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, eq=False)
class Sent(Choices):
    graphs: tuple[GraphDocument | Kept, GraphDocument | Kept]
    models: tuple[StoredModel, ...]


SENT = TypeAdapter(Sent)


def for_browser(workspace: Workspace, keep: Callable[[Graph], str]) -> dict[str, Any]:
    """`keep` gives the key that stands for a large graph."""
    return {
        "graphs": [
            {"kept": keep(graph)} if too_large_to_draw(graph) else document(graph)
            for graph in workspace.graphs
        ],
        "models": list(map(briefly, workspace.models)),
        **{field.name: getattr(workspace, field.name) for field in fields(Choices)},
    }


def received(
    sent: Sent, kept: Callable[[str], Graph], slowly: Runner, cache: dict[Hashable, Any]
) -> Workspace:
    """Graphs that came in the last request too are not built again, or their jobs would restart."""
    documents, last = cache.get("received", ((), Workspace((EMPTY, EMPTY), ())))

    def built(graph: GraphDocument | Kept) -> Graph:
        if isinstance(graph, Kept):
            return kept(graph.kept)
        if graph in documents:
            known: Graph = last.graphs[documents.index(graph)]
            return known
        limits.check(len(graph.names), limits.PAGE_NODES, "nodes", "A graph on the board")
        limits.check(len(graph.edges), limits.PAGE_EDGES, "edges", "A graph on the board")
        return graph.graph()

    given = vars(sent) | {"graphs": tuple(map(built, sent.graphs))}
    workspace: Workspace = replace(last, **given).checked(slowly)
    cache["received"] = sent.graphs, workspace
    return workspace
