"""Several graphs as one disjoint union, with their shared starting features."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gnnviz.errors import quoted
from gnnviz.graphs import features as encodings
from gnnviz.graphs.features import CHEMISTRY, DEGREE, NO_EDGE_LABELS, STRUCTURAL, UNIFORM, Encoding
from gnnviz.graphs.graph import Graph, Ints


@dataclass(frozen=True, eq=False)
class Arcs:
    """Each edge in both directions: a message goes from `source[i]` to `target[i]`."""

    source: Ints
    target: Ints
    labels: Ints | None = None


@dataclass(frozen=True, eq=False)
class Batch:
    """Nodes are numbered through all the graphs: graph g has `offsets[g]` to `offsets[g + 1]`."""

    offsets: Ints
    arcs: Arcs
    features: Encoding
    edge_labels: Encoding | None  # one code an arc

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
        return np.bincount(self.arcs.target, minlength=len(self))

    @cached_property
    def fingerprint(self) -> str:
        """Equal for batches that give equal results, whatever their names and positions."""
        own = self.features.own
        amounts = self.edge_labels and self.edge_labels.numeric and self.edge_labels.values
        values = (self.features.values, own and (own.values, own.codes.tolist()), amounts or None)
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
        arcs = order[ranges(arc_offsets[graphs], counts)]
        shift = np.repeat(offsets[:-1] - self.offsets[graphs], counts)
        labels = self.edge_labels.take(arcs) if self.edge_labels else None
        ends = self.arcs.source[arcs] + shift, self.arcs.target[arcs] + shift
        features = self.features.take(self.nodes_in(graphs))
        return Batch(offsets, Arcs(*ends, labels.codes if labels else None), features, labels)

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
    sizes = [len(graph) for graph in graphs]
    offsets = np.cumsum([0, *sizes], dtype=np.int64)
    edges = np.concatenate([g.edges + start for g, start in zip(graphs, offsets, strict=False)])
    source, target = edges.T.ravel(), edges[:, ::-1].T.ravel()

    nodes = _node_features(graphs, features, np.bincount(target, minlength=sum(sizes)))

    if not any(edge_names := edge_attributes(graphs, features, edge_labels)):
        return Batch(offsets, Arcs(source, target), nodes, None)
    tables, counts = [g.edge_attributes for g in graphs], [len(g.edges) for g in graphs]
    once = encodings.attribute(edge_names, tables, counts, "edge")
    twice = replace(once, codes=np.tile(once.codes, 2))
    return Batch(offsets, Arcs(source, target, twice.codes), nodes, twice)


def node_attributes(graphs: Sequence[Graph], features: str | None) -> list[str | None]:
    """For each graph, what gives its nodes their labels, if anything does."""
    if features in (UNIFORM, DEGREE):
        return [None] * len(graphs)
    asked = encodings.attribute_of(features) if features else None
    return [asked or graph.features for graph in graphs]


def edge_attributes(
    graphs: Sequence[Graph], features: str | None, edge_labels: str | None
) -> list[str | None]:
    """The same for edges. Chemistry takes in the bonds, unless other labels or none are chosen."""
    if edge_labels:
        return [None if edge_labels == NO_EDGE_LABELS else edge_labels] * len(graphs)
    bonded = any(CHEMISTRY in graph.edge_attributes for graph in graphs)
    return [
        graph.edge_labels or (CHEMISTRY if bonded and own == CHEMISTRY else None)
        for graph, own in zip(graphs, node_attributes(graphs, features), strict=True)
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
    if features and not asked and any(features in table for table in tables):
        other = quoted(encodings.choice_of(features))
        note = f"This is the built-in feature {quoted(features)}; the attribute is {other}."
        nodes = replace(nodes, notes=(*nodes.notes, note))
    return nodes


def notes_on(graphs: Sequence[Graph], batch: Batch) -> tuple[str, ...]:
    """What loading and encoding changed or left unused, to be said beside any result."""
    owners: dict[str, list[str]] = {}
    for letter, graph in zip("AB", graphs, strict=False):
        own = list(graph.notes)
        used = batch.edge_labels.name if batch.edge_labels else None
        # A bond's chemistry is its label and more, so the two count as one.
        covered = {used, CHEMISTRY, "label" if used == CHEMISTRY else None}
        if unused := [quoted(name) for name in graph.edge_attributes if name not in covered]:
            own.append(f"Edge values not used: {', '.join(unused[:5])}.")
        for note in dict.fromkeys(own):
            owners.setdefault(note, []).append(letter)
    notes = [f"{' and '.join(by)}: " * (len(graphs) > 1) + note for note, by in owners.items()]
    return (*notes, *batch.features.notes, *(batch.edge_labels.notes if batch.edge_labels else ()))
