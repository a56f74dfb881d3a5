"""Several graphs as one disjoint union, with their shared starting features."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np

from gnnviz.errors import quoted
from gnnviz.graphs import features as encodings
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.features import (
    CHEMISTRY,
    DEGREE,
    EDGE_WEIGHT,
    NO_EDGE_LABELS,
    RICH_CHEMISTRY,
    STRUCTURAL,
    UNIFORM,
    Encoding,
)
from gnnviz.graphs.graph import Floats, Graph, Ints
from gnnviz.graphs.pairs import with_reverses
from gnnviz.graphs.rich_chemistry import enriched


class EdgeInput(IntEnum):
    """What the edges in use offer a model. Each includes those below it."""

    NONE = 0
    VALUES = 1  # labels or numbers
    WEIGHTS = 2  # one positive number an edge


@dataclass(frozen=True, eq=False)
class Arcs:
    """A message goes from `source[i]` to `target[i]`. An undirected edge is two arcs, a loop one.

    Attributes:
        weights: One positive number an arc, if that is what the labels stand for.
        backward: Under the direction "both", every arc is here once more, reversed. This is 1 for
            those, and 0 for the others.
    """

    source: Ints
    target: Ints
    labels: Ints | None = None
    weights: Floats | None = None
    backward: Ints | None = None

    def take(self, indices: Ints) -> "Arcs":
        def taken(column: Any) -> Any:
            return None if column is None else column[indices]

        return Arcs(*(taken(getattr(self, field.name)) for field in fields(self)))

    @property
    def ways(self) -> tuple["Arcs", ...]:
        """The arcs that are aggregated together: all, or the forward and the backward ones."""
        if self.backward is None:
            return (self,)
        each = (self.take(np.flatnonzero(self.backward == way)) for way in (0, 1))
        return tuple(replace(arcs, backward=None) for arcs in each)

    def without_loops(self) -> "Arcs":
        return self.take(np.flatnonzero(self.source != self.target)) if self.has_loops else self

    @property
    def has_loops(self) -> bool:
        return bool((self.source == self.target).any())


@dataclass(frozen=True, eq=False)
class Batch:
    """Nodes are numbered through all the graphs: graph g has `offsets[g]` to `offsets[g + 1]`.

    Attributes:
        edge_labels: With one code an arc.
        directed: Whether any graph's direction is in use. If not, every arc has its reverse.
        graphs: Those that were joined, as they were given.
    """

    offsets: Ints
    arcs: Arcs
    features: Encoding
    edge_labels: Encoding | None
    directed: bool = False
    graphs: tuple[Graph, ...] = ()

    def __len__(self) -> int:
        return int(self.offsets[-1])

    @property
    def graph_count(self) -> int:
        return len(self.offsets) - 1

    @property
    def size(self) -> int:
        """Nodes and arcs, which the work of one round or layer follows."""
        return len(self) + len(self.arcs.source)

    @cached_property
    def graph_of(self) -> Ints:
        return np.repeat(np.arange(self.graph_count), np.diff(self.offsets))

    @cached_property
    def degree(self) -> Ints:
        """For each node, the number of messages that arrive."""
        return np.bincount(self.arcs.target, minlength=len(self))

    @cached_property
    def degree_by_way(self) -> Ints:
        """Shape (ways, nodes): the degrees that a layer's scalers see."""
        return np.array([np.bincount(way.target, minlength=len(self)) for way in self.arcs.ways])

    @property
    def both_ways(self) -> bool:
        return self.arcs.backward is not None

    @property
    def edge_input(self) -> EdgeInput:
        if self.arcs.weights is not None:
            return EdgeInput.WEIGHTS
        return EdgeInput.VALUES if self.edge_labels else EdgeInput.NONE

    @cached_property
    def fingerprint(self) -> str:
        """Equal for batches that give equal results, whatever their names and positions."""
        labels = self.features.base
        amounts = self.edge_labels and self.edge_labels.numeric and self.edge_labels.values
        values = (
            self.features.values,
            labels and (labels.values, labels.codes.tolist()),
            amounts or None,
            self.directed,
            *self.features.gaps,
        )
        digest = hashlib.sha256(repr(values).encode())
        for array in (self.offsets, self.features.codes, *vars(self.arcs).values()):
            digest.update(b"-" if array is None else b"%d:" % len(array) + array.tobytes())
        return digest.hexdigest()

    def nodes_of(self, graph: int) -> slice:
        return slice(int(self.offsets[graph]), int(self.offsets[graph + 1]))

    def arcs_into(self, node: int) -> Ints:
        return np.flatnonzero(self.arcs.target == node)

    def nodes_in(self, graphs: Ints) -> Ints:
        return ranges(self.offsets[graphs], self.offsets[graphs + 1] - self.offsets[graphs])

    def take(self, graphs: Ints) -> "Batch":
        """A batch of just these graphs. The work follows their size, not the whole batch's."""
        order, arc_offsets = self._arcs_by_graph
        sizes = self.offsets[graphs + 1] - self.offsets[graphs]
        counts = arc_offsets[graphs + 1] - arc_offsets[graphs]
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        picked = order[ranges(arc_offsets[graphs], counts)]
        shift = np.repeat(offsets[:-1] - self.offsets[graphs], counts)
        labels = self.edge_labels.take(picked) if self.edge_labels else None
        arcs = self.arcs.take(picked)
        arcs = replace(
            arcs,
            source=arcs.source + shift,
            target=arcs.target + shift,
            labels=labels.codes if labels else None,
        )
        features = self.features.take(self.nodes_in(graphs))
        given = tuple(self.graphs[g] for g in graphs.tolist()) if self.graphs else ()
        return Batch(offsets, arcs, features, labels, self.directed, given)

    @cached_property
    def _arcs_by_graph(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.arcs.target, kind="stable")
        return order, np.searchsorted(self.arcs.target[order], self.offsets)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """Several ranges, end to end."""
    shifts = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    joined: Ints = shifts + np.arange(lengths.sum())
    return joined


def join(
    graphs: Sequence[Graph], features: str | None = None, edge_labels: str | None = None
) -> Batch:
    """Join graphs into a batch. A choice left at None is each graph's own."""
    used = list(map(in_use, graphs))
    if features == RICH_CHEMISTRY:
        used = list(map(enriched, used))
    offsets = np.cumsum([0, *map(len, used)], dtype=np.int64)
    counts = [len(graph.edges) for graph in used]
    edges = np.concatenate([g.edges + start for g, start in zip(used, offsets, strict=False)])
    pairs, edge_of = with_reverses(edges, np.repeat([not g.directed for g in used], counts))
    backward = None
    if any(graph.direction == "both" for graph in used):
        backward = np.repeat([0, 1], len(pairs))
        pairs, edge_of = np.concatenate([pairs, pairs[:, ::-1]]), np.tile(edge_of, 2)
    source, target = pairs[:, 0].copy(), pairs[:, 1].copy()
    arcs, labels = Arcs(source, target, backward=backward), None
    nodes = _node_features(used, features, np.bincount(target, minlength=offsets[-1]))
    if any(edge_names := edge_attributes(used, features, edge_labels)):
        labels = encodings.attribute(edge_names, [g.edge_attributes for g in used], counts, "edge")
        labels = replace(labels, codes=labels.codes[edge_of])
        arcs = replace(arcs, labels=labels.codes, weights=_weights(labels))
    return Batch(offsets, arcs, nodes, labels, any(g.directed for g in used), tuple(graphs))


def _weights(labels: Encoding) -> Floats | None:
    """One positive number an arc: its only value, or the `edge_weight` after its `edge_attr`."""
    if not labels.numeric or not labels.values:
        return None
    table = np.array(labels.values, float)
    table = table[:, : table.shape[1] - len(labels.gaps)]
    single = table.shape[1] == 1 and not labels.base
    if not (single or labels.name.endswith(f",{EDGE_WEIGHT}")) or table[:, -1].min() <= 0:
        return None
    weights: Floats = table[labels.codes, -1]
    return weights


def node_attributes(graphs: Sequence[Graph], features: str | None) -> list[str | None]:
    """For each graph, what gives its nodes their labels, if anything does."""
    if features in (UNIFORM, DEGREE):
        return [None] * len(graphs)
    if features == RICH_CHEMISTRY:
        return [CHEMISTRY] * len(graphs)
    asked = encodings.attribute_of(features) if features else None
    return [asked or graph.features for graph in graphs]


def edge_attributes(
    graphs: Sequence[Graph], features: str | None, edge_labels: str | None
) -> list[str | None]:
    """For each graph, the attribute that labels its edges, if any.

    The features "chemistry" also label the bonds, unless other edge labels or none are chosen.
    """
    if edge_labels:
        return [None if edge_labels == NO_EDGE_LABELS else edge_labels] * len(graphs)
    bonded = any(CHEMISTRY in graph.edge_attributes for graph in graphs)
    return [
        graph.edge_labels or (CHEMISTRY if bonded and node_attribute == CHEMISTRY else None)
        for graph, node_attribute in zip(graphs, node_attributes(graphs, features), strict=True)
    ]


def _node_features(graphs: Sequence[Graph], features: str | None, degree: Ints) -> Encoding:
    tables = [graph.node_attributes for graph in graphs]
    asked = encodings.attribute_of(features) if features else None
    names = node_attributes(graphs, features)
    if features == DEGREE:
        nodes = encodings.degrees(degree)
    elif not any(names):
        nodes = encodings.uniform(len(degree))
    else:
        nodes = encodings.attribute(names, tables, [len(graph) for graph in graphs], "node")
        nodes = replace(nodes, name=encodings.choice_of(nodes.name))
    if features and features in STRUCTURAL:
        nodes = encodings.structural(features, graphs, nodes)
    if features == RICH_CHEMISTRY:
        return encodings.rich_chemistry(graphs, nodes)
    if features and not asked and any(features in table for table in tables):
        other = quoted(encodings.choice_of(features))
        note = f"This is the built-in feature {quoted(features)}; the attribute is {other}."
        nodes = replace(nodes, notes=(*nodes.notes, note))
    return nodes


def notes_on(graphs: Sequence[Graph], batch: Batch) -> tuple[str, ...]:
    """What loading and encoding changed or left unused, to be said beside any result."""
    owners: dict[str, list[str]] = {}
    for letter, graph in zip("AB", graphs, strict=False):
        said = list(in_use(graph).notes)
        used = batch.edge_labels.name if batch.edge_labels else None
        # A bond's chemistry is its label and more, so the two count as one.
        covered = {CHEMISTRY, "label" if used == CHEMISTRY else None}
        covered |= {*encodings.attributes_in(used, graph.edge_attributes)}
        if unused := [quoted(name) for name in graph.edge_attributes if name not in covered]:
            said.append(f"Edge values not used: {', '.join(unused[:5])}.")
        for note in dict.fromkeys(said):
            owners.setdefault(note, []).append(letter)
    several = len(graphs) > 1
    notes = [f"{' and '.join(by)}: {note}" if several else note for note, by in owners.items()]
    return (*notes, *batch.features.notes, *(batch.edge_labels.notes if batch.edge_labels else ()))
