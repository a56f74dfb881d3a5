"""Graphs from NetworkX and PyG, and back to NetworkX."""

import math
from typing import TYPE_CHECKING, Any

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.graphs.build import build, columns_of, value
from gnnviz.graphs.direction import underlying
from gnnviz.graphs.features import EDGE_WEIGHT
from gnnviz.graphs.graph import Graph, Value
from gnnviz.graphs.listing import Listing

if TYPE_CHECKING:
    import networkx as nx


def from_networkx(graph: "nx.Graph[Any]", title: str = "") -> Graph:
    """Attributes are kept, and none is a feature until it is asked for."""
    index = {node: i for i, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    return build(
        index,
        [(index[u], index[v]) for u, v, _ in edges],
        node_attributes=columns_of([data for _, data in graph.nodes(data=True)]),
        edge_attributes=columns_of([data for _, _, data in edges]),
        listing=Listing.ARCS if graph.is_directed() else Listing.EDGES,
        title=title,
    )


def from_pyg(data: Any) -> Graph:
    """`x`, `edge_attr` and `edge_weight` are inputs. Other tensors are attributes."""
    if hasattr(data, "node_types") or getattr(data, "num_graphs", 1) > 1:
        raise InputError("Pass one homogeneous Data object, not a HeteroData or a Batch.")
    if "adj_t" in data or "adj" in data:
        raise InputError("Pass the edges as edge_index, not as a sparse adjacency matrix.")
    edge_index = data.edge_index
    if edge_index is not None and (edge_index.dim() != 2 or edge_index.size(0) != 2):
        raise InputError(f"edge_index must have shape (2, edges), not {tuple(edge_index.shape)}.")
    n = data.num_nodes or 0
    limits.check(n, limits.NODES, "nodes")
    edge_keys = [key for key in data.edge_attrs() if key != "edge_index"]
    node_keys = {*data.node_attrs(), *["x"] * (data.x is not None)} - {"batch", *edge_keys}
    if target_of(data) is not None:  # which passes for a node's or an edge's, if there is just one
        node_keys, edge_keys = node_keys - {"y"}, [key for key in edge_keys if key != "y"]
    nodes = {key: _rows(data[key]) for key in sorted(node_keys)}
    if data.x is not None and data.x.dim() == 1 and data.x.is_floating_point():
        nodes["x"] = [[entry] for entry in nodes["x"]]
    return build(
        range(n),
        [] if edge_index is None else edge_index.t().cpu().numpy(),
        node_attributes=nodes,
        edge_attributes={key: _rows(data[key]) for key in edge_keys},
        features="x",
        edge_labels=",".join(key for key in ("edge_attr", EDGE_WEIGHT) if key in edge_keys) or None,
        listing=Listing.MATRIX,
    )


def target_of(data: Any) -> Value:
    """The `y` of a PyG `Data`, if that is about the whole graph."""
    y = getattr(data, "y", None)
    if not hasattr(y, "shape"):
        return value(y)
    assert y is not None
    return value(y.squeeze()) if tuple(y.shape[:1]) in ((), (1,)) else None


def _rows(values: Any) -> list[object]:
    if hasattr(values, "to_dense"):  # sparse in any layout, or dense already
        limits.check(math.prod(values.size()), limits.CELLS, "numbers", "A tensor")
        values = values.to_dense()
    return list(values.tolist() if hasattr(values, "tolist") else values)


def to_networkx(graph: Graph) -> "nx.Graph[int]":
    """The underlying simple graph, with nodes numbered from 0."""
    import networkx as nx

    result: nx.Graph[int] = nx.empty_graph(len(graph))
    result.add_edges_from(underlying(graph).edges.tolist())
    return result
