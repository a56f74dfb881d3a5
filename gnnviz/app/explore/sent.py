"""A workspace as the browser holds it: a link's JSON, with a key for each large graph."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, with_config

from gnnviz import limits
from gnnviz.app import visitors
from gnnviz.errors import InputError
from gnnviz.graphs.document import GraphDocument
from gnnviz.graphs.graph import Graph
from gnnviz.models.architectures.stored import StoredModel
from gnnviz.views.explore import results
from gnnviz.views.workspace.workspace import Choices, Workspace

_GONE = (
    "The server no longer holds that large graph. It keeps a browser's last few in memory, and "
    "none after a restart. Load it again."
)


class Kept(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kept: str


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, eq=False)
class Sent(Choices):
    graphs: tuple[GraphDocument | Kept, GraphDocument | Kept]
    models: tuple[StoredModel, ...]


def for_browser(workspace: Workspace) -> dict[str, Any]:
    return results.for_browser(workspace, visitors.current().keep_graph)


def graph_of(sent: GraphDocument | Kept) -> Graph:
    if isinstance(sent, Kept):
        if not (graph := visitors.current().graphs.get(sent.kept)):
            raise InputError(_GONE)
        return graph
    limits.check(len(sent.names), limits.PAGE_NODES, "nodes", "A graph on the board")
    limits.check(len(sent.edges), limits.PAGE_EDGES, "edges", "A graph on the board")
    return sent.graph()
