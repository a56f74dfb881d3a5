"""The part of a large graph that is drawn: what lies nearest to the nodes that were looked up."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gnnviz.graphs.direction import degrees_of
from gnnviz.graphs.graph import Graph, Ints
from gnnviz.graphs.positions import placed

_NODES = 36


@dataclass(frozen=True, eq=False)
class Excerpt:
    graph: Graph
    nodes: Ints  # their numbers in the whole graph, the centres first
    degrees: Ints  # in the whole graph


def around(graph: Graph, centres: Sequence[int]) -> Excerpt:
    """Without centres, around the node of highest degree."""
    degree = degrees_of(graph)
    if not len(graph):
        return Excerpt(graph, degree, degree)
    centres = list(centres) or [int(degree.argmax())]
    balls = [_ball(graph, centre, _NODES // len(centres)) for centre in centres]
    nodes = np.array(list(dict.fromkeys([*centres, *np.concatenate(balls).tolist()])))
    place = np.full(len(graph), -1)
    place[nodes] = np.arange(len(nodes))
    inside = np.flatnonzero((place[graph.edges] >= 0).all(axis=1))
    touching = (graph.edges == centres[0]).any(axis=1)
    shown, total = int(touching[inside].sum()), int(touching.sum())
    cut = f", {shown} of its {total:,} neighbours" if shown < total else ""
    ends = place[graph.edges[inside]]
    part = Graph(
        tuple(graph.names[v] for v in nodes),
        ends if graph.directed else np.sort(ends, axis=1),
        {name: tuple(column[v] for v in nodes) for name, column in graph.node_attributes.items()},
        {name: tuple(column[e] for e in inside) for name, column in graph.edge_attributes.items()},
        graph.features,
        graph.edge_labels,
        title=f"Around {' and '.join(graph.names[v] for v in centres)}{'' if centres[1:] else cut}",
        directed=graph.directed,
        direction=graph.direction,
        simple=graph.simple,
    )
    return Excerpt(placed(part), nodes, degree[nodes])


def _ball(graph: Graph, centre: int, most: int) -> Ints:
    """The neighbours, as far as there is room, and then each further ring that fits whole."""
    reached = np.zeros(len(graph), bool)
    reached[centre] = True
    for ring in range(4):
        ends = reached[graph.edges]
        leaving = ends[:, 0] != ends[:, 1]
        new = np.unique(graph.edges[leaving][~ends[leaving]])
        room = most - int(reached.sum())
        if ring and len(new) > room:
            break
        reached[new[:room]] = True
    return np.flatnonzero(reached)
