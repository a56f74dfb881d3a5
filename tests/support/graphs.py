"""Graphs for tests, and ways to compare partitions."""

import io
import random
import zipfile

import networkx as nx
import numpy as np

from gnnviz.graphs.batch import join
from gnnviz.graphs.convert import from_networkx


def batch_of(*graphs, features=None, edge_labels=None):
    return join([from_networkx(graph) for graph in graphs], features, edge_labels)


def random_graph(seed, most=14):
    """Sparse or dense, often disconnected, with labels on its nodes and edges."""
    rng = random.Random(seed)
    n = rng.randint(1, most)
    graph = nx.gnp_random_graph(n, rng.choice([1, 2, 4]) / n, seed)
    nx.set_node_attributes(graph, {v: rng.choice("aab") for v in graph}, "label")
    nx.set_edge_attributes(graph, {e: rng.choice("xxy") for e in graph.edges}, "bond")
    return graph


def relabelled(graph, seed):
    """The same graph with its nodes and edges in another order."""
    rng, copy = random.Random(seed), type(graph)()
    copy.add_nodes_from(rng.sample(list(graph.nodes(data=True)), len(graph)))
    copy.add_edges_from(rng.sample(list(graph.edges(data=True)), len(graph.edges)))
    return copy


def partition(colours):
    """Equal for two colourings exactly when they group the nodes alike."""
    first = {}
    return [first.setdefault(colour, len(first)) for colour in list(colours)]


def splits(fine, coarse):
    """Whether `coarse` tells apart two nodes that `fine` joins."""
    return len(set(zip(fine.tolist(), coarse.tolist(), strict=True))) > len(set(fine.tolist()))


def pairs_together(classes):
    sizes = np.bincount(classes)
    return int((sizes * (sizes - 1) // 2).sum())


TINY = {
    "A": "1, 2\n2, 1\n2, 3\n3, 2\n4, 5\n5, 4",
    "graph_indicator": "1\n1\n1\n2\n2",
    "graph_labels": "1\n-1",
    "node_labels": "0\n1\n0\n1\n1",
    "edge_labels": "0\n0\n1\n1\n0\n0",
}


def tu_zip(name="TINY", **changes):
    """A data set of a path and an edge, whose files have no final newline."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for part, text in {**TINY, **changes}.items():
            if text is not None:
                file = "README.txt" if part == "README" else f"{name}_{part}.txt"
                archive.writestr(f"{name}/{file}", text)
    return buffer.getvalue()


def random_multigraph(seed, most=9):
    """Directed, with loops, parallel arcs, labels and weights. A node has at most one loop."""
    rng = random.Random(seed)
    graph = nx.MultiDiGraph()
    graph.add_nodes_from((v, {"label": rng.choice("aab")}) for v in range(rng.randint(2, most)))
    for _ in range(rng.randint(1, 2 * len(graph))):
        u, v = rng.choices(list(graph), k=2)
        for _ in range(rng.choice([1, 1, 1, 2])):
            if u != v or not graph.has_edge(u, u):
                graph.add_edge(u, v, bond=rng.choice("xxy"), weight=rng.choice([0.5, 1, 3]))
    return graph
