"""The choices `direction` and `simple`, and the graph that is left for messages to run on."""

from dataclasses import replace
from functools import partial
from typing import Any, get_args

import numpy as np

from gnnviz.errors import InputError, counted, quoted
from gnnviz.graphs.graph import Collection, Direction, Graph, Ints
from gnnviz.graphs.pairs import pair_keys, with_reverses

DIRECTIONS: tuple[Direction, ...] = get_args(Direction)


def check_direction(direction: object) -> None:
    if direction is not None and direction not in DIRECTIONS:
        raise InputError(f"The direction is in, both or none, not {quoted(direction)}.")


def following(graph: Graph, direction: Direction | None = None, simple: bool = False) -> Graph:
    """The graph with these choices. None and False leave those that it has.

    To ask for "in" or "both" is to say that the rows of a bare edge list are arcs.
    """
    check_direction(direction)
    if direction is None and not simple:
        return graph
    if direction in ("in", "both") and graph.turned is not None:
        arcs = np.where(graph.turned[:, None], graph.edges[:, ::-1], graph.edges)
        graph = replace(graph, edges=arcs, directed=True, turned=None)
    return replace(graph, direction=direction or graph.direction, simple=graph.simple or simple)


def all_following(collection: Collection, direction: Direction | None, simple: bool) -> Collection:
    """The collection with `following` applied to each of its graphs."""
    check_direction(direction)
    if direction is None and not simple:
        return collection
    return replace(collection, make=partial(_make, collection.make, direction, simple))


def _make(make: Any, direction: Direction | None, simple: bool, index: int) -> Graph:
    return following(make(index), direction, simple)


def as_given(graph: Graph) -> Graph:
    """The graph with its direction, loops and parallel edges all in use."""
    return replace(graph, direction="in", simple=False)


def in_use(graph: Graph) -> Graph:
    """The graph without what its choices leave out, and with notes that say what that was.

    Edges that become one keep the values of the first.
    """
    undirects = graph.directed and graph.direction == "none"
    if not undirects and not graph.simple:
        return graph
    source, target = graph.edges.T
    directed = graph.directed and not undirects
    keys = source * len(graph) + target if directed else pair_keys(graph.edges, len(graph))
    # The k-th arc from a to b and the k-th from b to a are one edge.
    copy = _copy_numbers(source * len(graph) + target)
    edge = keys if graph.simple else keys * (copy.max(initial=0) + 1) + copy
    _, first, becomes = np.unique(edge, return_index=True, return_inverse=True)
    kept = np.sort(first[source[first] != target[first]] if graph.simple else first)

    notes = ["Edge directions are not used."] if undirects and len(keys) else []
    if graph.simple and graph.loops:
        notes.append(f"Left out {counted(graph.loops, 'loop')}.")
    if graph.simple and (repeats := np.count_nonzero(copy[source != target])):
        notes.append(f"Merged {counted(int(repeats), 'parallel edge')}.")
    merged = np.flatnonzero(
        (first[becomes] != np.arange(len(keys))) & np.isin(first[becomes], kept)
    )
    pairs = list(zip(merged.tolist(), first[becomes[merged]].tolist(), strict=True))
    notes += [
        f"Merged edges differed in {quoted(name)}; the first value was kept."
        for name, column in graph.edge_attributes.items()
        if any(column[a] != column[b] for a, b in pairs)
    ]
    left = with_edges(graph, kept)
    return replace(
        left,
        edges=left.edges if directed else np.sort(left.edges, axis=1),
        notes=(*graph.notes, *notes),
        directed=directed,
        direction="both" if graph.direction == "both" else "in",
        simple=False,
    )


def with_edges(graph: Graph, kept: Ints) -> Graph:
    """The graph with only the edges at these indices."""
    rows, columns = kept.tolist(), graph.edge_attributes
    values = {name: tuple(map(column.__getitem__, rows)) for name, column in columns.items()}
    return replace(graph, edges=graph.edges[kept], edge_attributes=values, turned=None)


def underlying(graph: Graph) -> Graph:
    """The graph without directions, loops or parallel edges."""
    return graph if graph.is_plain else in_use(replace(graph, direction="none", simple=True))


def routes_of(graph: Graph) -> Ints:
    """Shape (messages, 2): the sender and the receiver of every message."""
    used = in_use(graph)
    arcs = with_reverses(used.edges, np.full(len(used.edges), not used.directed))[0]
    return np.concatenate([arcs, arcs[:, ::-1]]) if graph.direction == "both" else arcs


def degrees_of(graph: Graph) -> Ints:
    """For each node, the number of messages that arrive."""
    return np.bincount(routes_of(graph)[:, 1], minlength=len(graph))


def _copy_numbers(keys: Ints) -> Ints:
    """For each key, how many equal ones come before it."""
    order = np.argsort(keys, kind="stable")
    numbers = np.empty_like(keys)
    numbers[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return numbers
