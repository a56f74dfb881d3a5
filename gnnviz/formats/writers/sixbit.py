"""Write a graph's structure as graph6, sparse6 or digraph6, whichever can hold it."""

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.formats.base import Writer
from gnnviz.formats.collections.sixbit import body_length
from gnnviz.graphs.graph import Graph


def _kind_for(graph: Graph) -> str:
    return "digraph6" if graph.directed else "graph6" if graph.is_plain else "sparse6"


def _obstacle(graph: Graph) -> str | None:
    kind = _kind_for(graph)
    if kind == "digraph6" and graph.parallel_edges:
        return "No format of the graph6 family holds parallel arcs."
    if kind != "sparse6" and 20 + body_length(kind, len(graph)) > limits.FILE_BYTES:
        return f"As {kind}, this graph would pass the limit of {limits.FILE_BYTES:,} bytes."
    return None


def _write(graph: Graph) -> bytes:
    """The graph's code, after the format's header, since some short codes are also SMILES."""
    if obstacle := _obstacle(graph):
        raise InputError(obstacle)
    kind, n, (u, v) = _kind_for(graph), len(graph), graph.edges.T
    if kind == "sparse6":
        import networkx as nx

        multigraph: nx.MultiGraph[int] = nx.empty_graph(n, nx.MultiGraph)
        multigraph.add_edges_from(graph.edges.tolist())
        return bytes(nx.to_sparse6_bytes(multigraph))
    size = [n] if n < 63 else [63, n >> 12, n >> 6 & 63, n & 63]
    places = u * n + v if graph.directed else v * (v - 1) // 2 + u
    sixes = np.full(body_length(kind, n), 63, np.uint8)
    np.add.at(sixes, places // 6, (32 >> places % 6).astype(np.uint8))
    header = b">>digraph6<<&" if graph.directed else b">>graph6<<"
    return header + bytes(x + 63 for x in size) + sixes.tobytes() + b"\n"


WRITER = Writer(
    "graph6",
    "graph6",
    ".g6",
    "Names, attributes and positions are left out. Arcs make it digraph6, and loops or parallel "
    "edges sparse6.",
    _write,
    _obstacle,
)
