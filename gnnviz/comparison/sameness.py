"""Whether two graphs that are isomorphic under the inputs in use are the same in all else too."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gnnviz import limits
from gnnviz.graphs.batch import Batch, join
from gnnviz.graphs.direction import with_edges
from gnnviz.graphs.features import CHEMISTRY
from gnnviz.graphs.graph import Columns, Graph
from gnnviz.jobs.cancellation import Cancelled, never
from gnnviz.models.refinement.isomorphism import isomorphism
from gnnviz.models.refinement.ranks import common_refinement

Owner = Literal["node", "edge", "structure"]
Given = tuple[Owner, str]  # an attribute, or one of _STRUCTURE

_STRUCTURE: tuple[Given, ...] = (
    ("structure", "direction"),
    ("structure", "loops"),
    ("structure", "parallel edges"),
)
_MOST_NAMED = 12  # of the things that each tell them apart


@dataclass(frozen=True)
class Sameness:
    """What is known of two graphs that no input in use tells apart.

    Attributes:
        mapping: An isomorphism, by the nodes' numbers in the batch. If nothing differs, it keeps
            all that was given.
        differs_in: What is not in use, and tells them apart.
        decided: False if time ran out, so that more may differ.
    """

    mapping: dict[int, int]
    differs_in: tuple[Given, ...] = ()
    decided: bool = True

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for _, name in self.differs_in))


def attributes_of(graphs: Sequence[Graph]) -> list[Given]:
    """All that the graphs say of their nodes and edges, but for names and positions."""
    found: dict[Given, None] = {}
    for graph in graphs:
        numbered = all(map(str.isdecimal, graph.names))
        drawn = {"pos", "position"} | ({"x", "y"} if graph.positions is not None else set())
        for name, column in graph.node_attributes.items():
            vector = name == "x" and isinstance(column[0], tuple)  # PyG's features
            placing = name.lower().lstrip("_") in drawn and not vector
            if not placing and (numbered or column != graph.names):
                found["node", name] = None
        for name in graph.edge_attributes:
            found["edge", name] = None
    return list(found)


def labelled_with(graphs: Sequence[Graph], attributes: Sequence[Given]) -> list[Graph]:
    """A copy labelled by these attributes.

    With one "label" a node and one an edge, which stands for its values of these attributes.
    """
    codes: dict[object, int] = {}

    def labels(owner: Owner, columns: Columns, count: int) -> Columns:
        names = [name for kind, name in attributes if kind == owner]
        rows = zip(*(columns.get(name, [None] * count) for name in names), strict=True)
        return {"label": tuple(codes.setdefault(row, len(codes)) for row in rows) or (0,) * count}

    return [
        replace(
            graph,
            node_attributes=labels("node", graph.node_attributes, len(graph)),
            edge_attributes=labels("edge", graph.edge_attributes, len(graph.edges)),
        )
        for graph in graphs
    ]


def sameness(
    batch: Batch,
    nodes: tuple[int, int] | None,
    mapping: dict[int, int],
    seconds: float = limits.ISOMORPHISM_SECONDS,
    cancelled: Cancelled = never,
) -> Sameness:
    """Whether two isomorphic graphs are the same in all that was given.

    `mapping` is an isomorphism under the inputs in use.
    """
    graphs, deadline = batch.graphs, time.monotonic() + seconds
    unused = any(graph.simple or (graph.directed and graph.direction == "none") for graph in graphs)
    candidates = [*attributes_of(graphs), *(_STRUCTURE if unused else ())]
    if not candidates:
        return Sameness(mapping)

    def check(added: Sequence[Given]) -> dict[int, int] | Literal[False] | None:
        left = deadline - time.monotonic()
        return None if left <= 0 else isomorphism(_with(batch, added), nodes, left, cancelled)

    whole = check(candidates)
    if whole is not False:
        return Sameness(whole or mapping, decided=whole is not None)
    culprits: list[Given] = []
    for candidate in candidates:
        if len(culprits) < _MOST_NAMED and check([candidate]) is False:
            culprits.append(candidate)
    if not culprits:  # only several together tell them apart
        culprits = candidates
        for candidate in candidates:
            if check(others := [other for other in culprits if other != candidate]) is False:
                culprits = others
    if any(name == CHEMISTRY for _, name in culprits):  # which holds a molecule's other attributes
        culprits = [given for given in culprits if given[1] not in ("label", "charge")]
    return Sameness(mapping, tuple(culprits), time.monotonic() < deadline)


def _with(batch: Batch, added: Sequence[Given]) -> Batch:
    """The batch with these attributes as further inputs."""
    used = batch.edge_labels.name if batch.edge_labels else ""
    attributes = [given for given in added if given[0] != "structure"]
    attributes += [("edge", name) for name in (used, *used.split(","))]
    graphs = labelled_with([_restored(graph, added) for graph in batch.graphs], attributes)
    joined = join(graphs, "label", "label")
    codes = common_refinement([joined.features.codes, batch.features.codes])
    return replace(joined, features=replace(joined.features, codes=codes))


def _restored(graph: Graph, added: Sequence[Given]) -> Graph:
    """The graph with the added ones of its direction, loops and parallel edges back in use."""
    direction, loops, parallels = (given in added for given in _STRUCTURE)
    graph = replace(graph, direction="in") if direction else graph
    if not graph.simple or not (loops or parallels):
        return graph
    source, target = graph.edges.T
    first = np.zeros(len(source), bool)
    first[np.unique(source * len(graph) + target, return_index=True)[1]] = True
    kept = np.where(source == target, loops, first | parallels)
    return replace(with_edges(graph, np.flatnonzero(kept)), simple=False)
