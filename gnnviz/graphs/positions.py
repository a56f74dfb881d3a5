"""Where to draw nodes. Positions lie in a box of WIDTH by HEIGHT, with y running downwards."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from gnnviz.graphs import molecules
from gnnviz.graphs.convert import to_networkx
from gnnviz.graphs.direction import underlying
from gnnviz.graphs.graph import Floats, Graph

WIDTH, HEIGHT = 1000.0, 700.0
_STRESS_NODES = 300  # above this, Kamada-Kawai takes more than a second


def placed(graph: Graph) -> Graph:
    """The graph with positions: its own if it has any, and RDKit's for a molecule."""
    if graph.positions is not None:
        return graph
    drawn = fit(molecules.coordinates(graph.molecule)) if graph.molecule else tidy(graph)
    return replace(graph, positions=drawn)


def fit(points: ArrayLike) -> Floats:
    """Scale points into the box, keeping their proportions."""
    xy = np.array(points, float).reshape(-1, 2)
    if not len(xy):
        return xy
    low, high, box = xy.min(axis=0), xy.max(axis=0), np.array([WIDTH, HEIGHT])
    scale = (0.88 * box / np.maximum(high - low, 1e-9)).min()
    fitted: Floats = np.round((xy - (low + high) / 2) * scale + box / 2)
    return fitted


def tidy(graph: Graph) -> Floats:
    """Lay out each component with edges about one unit long, then pack them in rows."""
    import networkx as nx

    graph = underlying(graph)
    whole = to_networkx(graph)
    parts = [sorted(part) for part in nx.connected_components(whole)]
    parts.sort(key=len, reverse=True)
    drawings = [_component(graph, part) for part in parts]
    sizes = [np.ptp(drawing, axis=0) + 1 for drawing in drawings]
    row_width = np.sqrt(2 * WIDTH / HEIGHT * sum(width * height for width, height in sizes))
    points = np.zeros((len(graph), 2))
    x = y = row_height = 0.0
    for part, drawing, (width, height) in zip(parts, drawings, sizes, strict=True):
        if x and x + width > row_width:
            x, y, row_height = 0.0, y + row_height, 0.0
        row_height = max(row_height, height)
        points[part] = drawing - drawing.min(axis=0) + (x, y + (row_height - height) / 2)
        x += width
    return fit(points)


def _component(graph: Graph, nodes: list[int]) -> Floats:
    import networkx as nx
    from scipy.linalg import eigh
    from scipy.sparse.csgraph import shortest_path

    if len(nodes) < 3:
        return np.array([[0.0, 0.0], [1.0, 0.0]])[: len(nodes)]
    edges = np.searchsorted(nodes, graph.edges[np.isin(graph.edges[:, 0], nodes)])
    part = to_networkx(Graph(tuple(map(str, nodes)), edges))
    # Force layouts from a random start fold rings and chains over each other. Starting from the
    # best flat picture of the graph's distances (classical scaling) leaves them untangled.
    distances = shortest_path(nx.to_scipy_sparse_array(part, format="csr"), unweighted=True)
    squares = distances**2
    inner = (squares.mean(axis=0) + squares.mean(axis=1)[:, None] - squares - squares.mean()) / 2
    values, vectors = eigh(inner, subset_by_index=(len(nodes) - 2, len(nodes) - 1))
    jitter = np.random.default_rng(0).normal(scale=0.1, size=(len(nodes), 2))  # parts twins
    layout = dict(enumerate(vectors * np.sqrt(values.clip(0)) + jitter))
    if len(nodes) <= _STRESS_NODES:
        layout = nx.kamada_kawai_layout(part, pos=layout)
    else:  # classical scaling alone leaves a tree's leaves in heaps
        reach = np.ptp(list(layout.values()))
        start = {node: xy / reach for node, xy in layout.items()}
        layout = nx.spring_layout(part, k=0.2, pos=start, iterations=120, seed=0, method="force")
    xy = np.array([layout[node] for node in part])
    xy -= xy.mean(axis=0)
    xy = xy @ np.linalg.svd(xy, full_matrices=False)[2].T  # the long side lies flat
    unit: Floats = xy / np.linalg.norm(xy[edges[:, 0]] - xy[edges[:, 1]], axis=1).mean()
    return unit
