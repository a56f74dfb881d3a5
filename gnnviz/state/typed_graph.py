"""A small graph in a few characters, as lessons and the By hand and Depth pages name one."""

import re
from functools import lru_cache

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats import read_bytes
from gnnviz.graphs import named
from gnnviz.graphs.graph import Graph
from gnnviz.graphs.positions import placed
from gnnviz.state.workspace import EMPTY, Workspace

FROM_EXPLORE = ("A", "B")


def graph_of(text: str) -> Graph:
    """A name or edges, and then perhaps a letter a node: "c4 = aabb", "0-1, 1-2"."""
    if not text:
        return EMPTY
    body, labels = re.fullmatch(r"(.*?)(?: = ([a-z]+))?", text, re.S).groups()  # type: ignore[union-attr]
    graph = named.find(body) or read_bytes(body.encode(), "A graph").pick(0)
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
    return _within(graph, most, f"Explore's graph {text}")


@lru_cache(maxsize=64)
def _laid_out(text: str, most: int) -> Graph:
    if not len(graph := graph_of(text)):
        raise InputError("The graph is empty. Type its edges, as in 0-1, 1-2.")
    return _within(graph, most, "The graph")


def _within(graph: Graph, most: int, subject: str) -> Graph:
    limits.check(len(graph), most, "nodes", subject)
    limits.check(len(graph.edges), limits.PAGE_EDGES, "edges", subject)
    return placed(graph)
