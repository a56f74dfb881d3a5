"""Graphs from NetworkX and PyG, and back to NetworkX."""

import copy
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gnnviz import limits
from gnnviz.errors import InputError, counted, quoted
from gnnviz.graphs import roles
from gnnviz.graphs.build import build, columns_of, value
from gnnviz.graphs.direction import underlying
from gnnviz.graphs.features import EDGE_WEIGHT
from gnnviz.graphs.graph import Columns, Graph, Value
from gnnviz.graphs.pairs import PairKind

if TYPE_CHECKING:
    import networkx as nx


def from_networkx(graph: "nx.Graph[Any]", title: str = "") -> Graph:
    """A NetworkX graph as a `Graph`. Its attributes are kept, and none is a feature yet."""
    index = {node: i for i, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    return build(
        index,
        [(index[u], index[v]) for u, v, _ in edges],
        node_attributes=columns_of([data for _, data in graph.nodes(data=True)]),
        edge_attributes=columns_of([data for _, _, data in edges]),
        pair_kind=PairKind.ARCS if graph.is_directed() else PairKind.EDGES,
        title=title,
    )


def from_pyg(data: Any) -> Graph:
    """A PyG `Data` as a `Graph`, with `x`, `edge_attr` and `edge_weight` as its inputs."""
    if hasattr(data, "node_types") or getattr(data, "num_graphs", 1) > 1:
        raise InputError("Pass one homogeneous Data object, not a HeteroData or a Batch.")
    if "adj_t" in data or "adj" in data:
        raise InputError("Pass the edges as edge_index, not as a sparse adjacency matrix.")
    data = _with_arrays(data)
    edge_index = data.edge_index
    if edge_index is not None and (edge_index.ndim != 2 or len(edge_index) != 2):
        raise InputError(f"edge_index must have shape (2, edges), not {tuple(edge_index.shape)}.")
    if hasattr(edge_index, "cpu"):
        edge_index = edge_index.cpu().numpy()
    pairs = np.zeros((0, 2)) if edge_index is None else edge_index.T
    data.num_nodes = n = data.num_nodes or int(pairs.max(initial=-1)) + 1
    limits.check(n, limits.NODES, "nodes")
    edge_keys = [key for key in data.edge_attrs() if key != "edge_index"]
    edge_keys = [key for key in edge_keys if key not in roles.masks_among(edge_keys)]
    node_keys = set(data.node_attrs()) if data.x is None else {*data.node_attrs(), "x"}
    node_keys -= {"batch", *edge_keys}
    if target_of(data) is not None:  # which passes for a node's or an edge's, if there is just one
        node_keys, edge_keys = node_keys - {"y"}, [key for key in edge_keys if key != "y"]
    nodes = {key: _rows(data[key]) for key in sorted(node_keys)}
    if data.x is not None and data.x.ndim == 1 and "float" in str(data.x.dtype):
        nodes["x"] = [[entry] for entry in nodes["x"]]
    return build(
        range(n),
        pairs,
        node_attributes=nodes,
        edge_attributes={key: _rows(data[key]) for key in edge_keys},
        features="x",
        edge_labels=",".join(key for key in ("edge_attr", EDGE_WEIGHT) if key in edge_keys) or None,
        pair_kind=PairKind.MATRIX,
    )


def _with_arrays(data: Any) -> Any:
    """A copy in which lists of numbers are arrays, since PyG finds their size only then."""
    copied = copy.copy(data)
    for key, entry in data.items():
        if isinstance(entry, list | tuple | np.ndarray):
            with suppress(ValueError):  # rows of different lengths
                if (array := np.asarray(entry)).dtype.kind in "biuf":
                    copied[key] = array
                    continue
            if key in ("x", "edge_index"):
                raise InputError(f"{key} must be a table of numbers.")
    return copied


def _array(values: Any, name: str) -> NDArray[Any]:
    try:
        return np.array(values.tolist() if hasattr(values, "tolist") else values)
    except ValueError:
        raise InputError(f"The rows of {quoted(name)} differ in length.") from None


def _target(row: NDArray[Any]) -> Value:
    """One number or word, or a vector in which NaN marks a task without a target."""
    if row.size == 1:
        return value(row.item())
    if row.dtype.kind not in "biufO":
        raise InputError("Several targets a graph must be numbers.")
    return tuple(row.astype(float).ravel().tolist()) or None


def target_of(data: Any) -> Value:
    """The `y` of a PyG `Data`, if its shape says that it is about the whole graph."""
    y = _array(getattr(data, "y", None), "y")
    return _target(y) if y.shape[:1] in ((), (1,)) else None


def graph_targets(items: Sequence[Any], graphs: Sequence[Graph]) -> tuple[Value, ...]:
    """Each graph's `y`. A vector is the graph's too, unless every `y` has a row a node."""
    arrays = [_array(getattr(item, "y", None), "y") for item in items]
    if all(y.shape[:1] in ((), (len(graph),)) for y, graph in zip(arrays, graphs, strict=True)):
        return tuple(map(target_of, items))
    return tuple(map(_target, arrays))


def graph_splits(items: Sequence[Any]) -> Columns:
    """The masks and split words that PyG graphs carry, one value a graph."""
    records: list[dict[str, Any]] = [
        item.to_dict() if hasattr(item, "to_dict") else {} for item in items
    ]
    keys = dict.fromkeys(key for record in records for key in record)
    masks = roles.masks_among(keys)
    columns = {
        key: tuple(_target(_array(record.get(key), key)) for record in records)
        for key in keys
        if key in masks or roles.is_split(key, ()) or isinstance(records[0].get(key), str)
    }
    return {key: columns[key] for key in roles.split_columns(columns)}


def node_supervision(data: Any, target: str, count: int) -> Columns:
    """A PyG graph's target with its gaps, and its masks in whatever shape, as one value a node."""
    given = data.to_dict()
    for key, entry in data.to_dict().items():
        if isinstance(entry, Mapping) and "split" in key:  # as OGB's get_idx_split gives it
            given |= {f"{part}_idx": indices for part, indices in entry.items()}
    columns = {key: _mask(given[key], key, count) for key in roles.masks_among(given)}
    if target in given and (y := _array(given[target], target)).shape[:1] == (count,):
        columns[target] = tuple(map(_target, y.reshape(count, -1)))
    return columns


def _mask(values: Any, name: str, count: int) -> tuple[Value, ...]:
    """A value for each node, from flags of shape [n], [n, k] or [k, n], or from indices."""
    mask = _array(values, name)
    if mask.dtype.kind in "biuf" and count in mask.shape[:2] and np.isin(mask, (0, 1)).all():
        return tuple(map(_target, (mask if len(mask) == count else mask.T).reshape(count, -1)))
    indices = mask.dtype.kind in "iu" and mask.squeeze().ndim < 2
    if mask.size and not (indices and mask.min() >= 0 and mask.max() < count):
        raise InputError(
            f"{quoted(name)}, of shape {list(mask.shape)}, is neither a flag for each of "
            f"{counted(count, 'node')} nor the indices of some."
        )
    return tuple(np.isin(np.arange(count), mask).astype(int).tolist())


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
