"""A small graph in a few characters, as lessons and the By hand and Depth pages name one."""

import json
import re
from dataclasses import replace
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationInfo

from gnnviz import limits, links
from gnnviz.errors import InputError, quoted
from gnnviz.formats import read_bytes
from gnnviz.graphs import named
from gnnviz.graphs.direction import in_use, underlying
from gnnviz.graphs.graph import Graph
from gnnviz.graphs.positions import placed
from gnnviz.views.workspace.workspace import EMPTY, Workspace

FROM_EXPLORE = ("A", "B")


def _parts(text: str) -> tuple[str, str | None]:
    match = re.fullmatch(r"(.*?)(?: = ([a-z]+))?", text, re.S)
    assert match
    return match[1], match[2]


def simplified(text: str) -> str:
    """Text for the simple undirected graph that this text stood for when there were no others."""
    try:
        graph = EMPTY if text in FROM_EXPLORE else graph_of(text.strip())
    except InputError:
        return text
    if graph.is_plain:
        return text
    graph, labels = underlying(graph), _parts(text.strip())[1]
    columns = graph.edge_attributes
    edges = [
        {"source": graph.names[u], "target": graph.names[v], **{k: columns[k][i] for k in columns}}
        for i, (u, v) in enumerate(graph.edges.tolist())
    ]
    return json.dumps({"nodes": graph.names, "edges": edges}) + (f" = {labels}" if labels else "")


def graph_of(text: str) -> Graph:
    """A name or edges, and then perhaps a letter a node: "c4 = aabb", "0-1, 1-2", "0->1"."""
    if not text:
        return EMPTY
    body, labels = _parts(text)
    graph = named.find(body) or replace(read_bytes(body.encode(), "A graph").pick(0), notes=())
    if labels and len(labels) != len(graph):
        raise InputError(f"{quoted(body)} has {len(graph)} nodes, and {len(labels)} labels.")
    return named.labelled(graph, labels) if labels else graph


def chosen_graph(text: str, workspace: Workspace | None, most: int) -> Graph:
    """Laid out, and of at most so many nodes. "A" and "B" are the workspace's."""
    if not workspace or text not in FROM_EXPLORE:
        return _laid_out(text.strip(), most)
    graph = workspace.graphs[FROM_EXPLORE.index(text)]
    if not len(graph):
        raise InputError(f"Explore's graph {text} is empty. Draw or load one there.")
    return _within(_in_use(graph), most, f"Explore's graph {text}")


_in_use = lru_cache(maxsize=8)(in_use)  # so that a page's caches meet the same graph again


def _as_it_was_read(text: str, info: ValidationInfo) -> str:
    return simplified(text) if links.is_before(3, info) else text


TypedGraph = Annotated[str, Field(max_length=20_000), AfterValidator(_as_it_was_read)]
Node = Annotated[int, Field(ge=0, lt=limits.PAGE_NODES)]


@lru_cache(maxsize=64)
def _laid_out(text: str, most: int) -> Graph:
    if not len(graph := graph_of(text)):
        raise InputError("The graph is empty. Type its edges, as in 0-1, 1-2.")
    return _within(graph, most, "The graph")


def _within(graph: Graph, most: int, subject: str) -> Graph:
    limits.check(len(graph), most, "nodes", subject)
    limits.check(len(graph.edges), limits.PAGE_EDGES, "edges", subject)
    return placed(graph)
