"""The actions of By hand: other layers, new exercises, and graphs that are drawn or brought."""

import json
import secrets
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.graphs.graph import Graph
from gnnviz.models.architectures import AGGREGATOR, preset
from gnnviz.studies.by_hand.exercise import Exercise, in_order, matrix, written
from gnnviz.studies.by_hand.solution import fresh
from gnnviz.views.by_hand.on_graph import drawing_of
from gnnviz.views.by_hand.state import ByHandState
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.names import model_name
from gnnviz.views.workspace.typed_graph import graph_of


def choose_layer(state: ByHandState, host: Host, name: str) -> ByHandState:
    """The state with this layer. GraphSAGE's W is twice as tall, so W is stacked or halved."""
    chosen = state.but(model=name)
    with suppress(InputError):
        weights, width = matrix(state.weights, "W"), len(matrix(state.x, "X")[0])
        if name == "sage-mean" and len(weights) == width:
            return chosen.but(weights=written(weights * 2))
        if state.model == "sage-mean" and weights[:width] == weights[width:]:
            return chosen.but(weights=written(weights[:width]))
    return chosen


def choose_aggregator(state: ByHandState, host: Host, text: str) -> ByHandState:
    return state.but(model=model_name(AGGREGATOR + text))


def new_exercise(state: ByHandState, host: Host) -> ByHandState:
    graph = state.chosen(host.workspace)
    blank = Exercise(graph, preset(state.model), matrix([0] * len(graph), "X"))
    like = replace(blank, activation=state.activation, steps=state.steps)
    made = fresh(like, secrets.randbelow(limits.SEED))
    vectors = written(made.attention) or state.attention
    return state.but(
        x=written(made.x), weights=written(made.weights), attention=vectors, entries={}
    )


def take_graph(state: ByHandState, host: Host, letter: Literal["A", "B"]) -> ByHandState:
    """The state with a copy of one of Explore's graphs, and a row of X for each of its nodes."""
    graph = state.but(graph=letter).chosen(host.workspace)
    edges, points = [(u, v) for u, v in graph.edges.tolist()], drawing_of(graph).points.tolist()
    return _redrawn(state.but(node=None, entries={}), graph, list(graph.names), edges, points)


def draw(
    state: ByHandState, host: Host, start: int | None, end: int | tuple[float, float]
) -> ByHandState:
    """A click on a node lights it, one beside the nodes adds one, and a drag toggles an edge."""
    graph = state.chosen(host.workspace)
    drawing = drawing_of(graph)
    names, edges = list(graph.names), [(u, v) for u, v in graph.edges.tolist()]
    points = drawing.points.tolist()
    if isinstance(end, tuple):
        limits.check(len(graph) + 1, limits.HAND_NODES, "nodes", "The graph")
        numbers = [int(name) for name in names if name.isdecimal()]
        names.append(str(max(numbers, default=-1) + 1))
        points.append(list(end))
    elif start is None or not {start, end} <= set(range(len(graph))):
        return state
    elif start == end:
        return state.but(node=start)
    else:
        same = {(start, end)} if graph.directed else {(start, end), (end, start)}
        edges = [e for e in edges if e not in same] if same & set(edges) else [*edges, (start, end)]
    return _redrawn(state, graph, names, edges, points)


def remove_last_node(state: ByHandState, host: Host) -> ByHandState:
    graph = state.chosen(host.workspace)
    last = len(graph) - 1
    edges = [(u, v) for u, v in graph.edges.tolist() if last not in (u, v)]
    points = drawing_of(graph).points[:last].tolist()
    return _redrawn(state, graph, list(graph.names[:last]), edges, points) if last else state


def _redrawn(
    state: ByHandState,
    before: Graph,
    names: list[str],
    edges: list[tuple[int, int]],
    points: list[list[float]],
) -> ByHandState:
    text = text_of(before, names, edges)
    changed = state.but(graph=text, drawn=(text, np.round(points).tolist()))
    return _with_rows_for(changed, len(names))


def text_of(before: Graph, names: list[str], edges: list[tuple[int, int]]) -> str:
    """A graph's text: edges such as "0-1, 1-2" if that reads back as it, and otherwise JSON.

    The edges that were there before keep their values.
    """
    joined = {node for edge in edges for node in edge}
    mark = "->" if before.directed else "-"
    lone = [name for node, name in enumerate(names) if node not in joined]
    short = ", ".join([*(f"{names[u]}{mark}{names[v]}" for u, v in edges), *lone])
    with suppress(InputError):
        read = in_order(graph_of(short))
        same = (list(read.names), len(read.edges), read.directed) == (
            names,
            len(edges),
            before.directed,
        )
        if same and not before.edge_attributes:
            return short
    values = defaultdict(list)  # of each edge between two nodes, since there may be several
    for row, (u, v) in enumerate(before.edges.tolist()):
        values[u, v].append({name: column[row] for name, column in before.edge_attributes.items()})
    links = [
        {"source": names[u], "target": names[v]} | (values[u, v].pop(0) if values[u, v] else {})
        for u, v in edges
    ]
    return json.dumps(
        {"directed": before.directed, "multigraph": True, "nodes": names, "edges": links}
    )


def _with_rows_for(state: ByHandState, nodes: int) -> ByHandState:
    """The state with X cut, or padded with zeros, to so many rows. A faulty X is left as typed."""
    with suppress(InputError):
        rows = matrix(state.x, "X")
        if len(rows) != nodes:
            zeros = matrix([[0] * len(rows[0])] * nodes, "X")
            return state.but(x=written((rows + zeros)[:nodes]))
    return state
