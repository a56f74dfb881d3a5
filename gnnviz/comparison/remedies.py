"""What would separate two graphs or nodes that WL cannot: another direction, a feature or a test.

Every remedy is a proof that they differ, so none is ever offered for isomorphic graphs.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.methods import BESIDE_WL
from gnnviz.comparison.pipeline import evaluate
from gnnviz.comparison.question import Question
from gnnviz.errors import InputError
from gnnviz.graphs.batch import Batch, join
from gnnviz.graphs.features import DISTANCE, STRUCTURAL, attribute_of, marked, marks_of
from gnnviz.graphs.graph import Direction, Graph, Ints
from gnnviz.jobs.cancellation import Cancelled, never, stop_if
from gnnviz.models.refinement.colours import refine
from gnnviz.models.refinement.ideals import WL
from gnnviz.models.refinement.kernel import graph_classes
from gnnviz.models.refinement.ranks import class_count, refines

_TITLES = {
    "triangles": "Triangle counts",
    "cycles": "Cycle counts",
    "4-cliques": "4-clique counts",
    "walks": "Random-walk returns",
    DISTANCE: "Distance to a marked node",
}
DIRECTIONS: dict[Direction, tuple[str, str]] = {
    "in": ("Follow the arcs", "a node hears along the arcs into it"),
    "both": (
        "Follow arcs both ways",
        "a node hears along and against arcs, and keeps the two apart",
    ),
    "none": ("Ignore direction", "every arc is taken for an undirected edge"),
}
_COPY_CELLS = 1_000_000  # nodes and arcs, over all the marked copies that the search may make


@dataclass(frozen=True)
class Remedy:
    """A change that separates the two, from `round` on.

    `name` is a key of `DIRECTIONS`, `BUILT_IN` or `BESIDE_WL`.
    """

    name: str
    title: str
    round: int
    marks: tuple[int, ...] = ()  # batch nodes that "distance" needs marked first


def prepared(
    graphs: Sequence[Graph], features: str | None, marks: Sequence[int] = ()
) -> list[Graph]:
    """The graphs on which a feature remedy was tried: use them with its name as the features.

    The attribute in use becomes their own labels, to which a structural feature is added. Labels
    that are switched off stay off, so that they get no credit. The remedy's marks are put on.
    """
    result, start = [], 0
    for graph in graphs:
        if features is not None and features not in STRUCTURAL:
            name = attribute_of(features)
            graph = replace(graph, features=name if name in graph.node_attributes else None)
        marks_here = [node - start for node in marks if 0 <= node - start < len(graph)]
        result.append(marked(graph, marks_here) if marks else graph)
        start += len(graph)
    return result


def remedies(
    graphs: Sequence[Graph],
    features: str | None = None,
    edge_labels: str | None = None,
    nodes: tuple[int, int] | None = None,
    cancelled: Cancelled = never,
) -> tuple[Remedy, ...]:
    """The remedies that separate two nodes of the batch, or else its two graphs.

    Whatever is past its size limit is left out. Raises `CancelledError` if it is cancelled.
    """
    plain, found = prepared(graphs, features), []
    for direction, (title, _) in DIRECTIONS.items():
        if any(graph.directed and graph.direction != direction for graph in graphs):
            batch = join([replace(g, direction=direction) for g in graphs], features, edge_labels)
            if (first := Question(batch, nodes).first_round(refine(batch))) is not None:
                found.append(Remedy(direction, title, first))
    for name, title in _TITLES.items():
        stop_if(cancelled)
        with suppress(InputError):
            marks = _fair_marks(plain, edge_labels, nodes, cancelled) if name == DISTANCE else ()
            if marks is not None and name != features:
                batch = join(prepared(plain, None, marks), name, edge_labels)
                if (first := Question(batch, nodes).first_round(refine(batch))) is not None:
                    found.append(Remedy(name, title, first, marks))
    experiment = Experiment(join(graphs, features, edge_labels), nodes, cancelled=cancelled)
    results = evaluate(list(BESIDE_WL.values()), experiment, keep_going=True)
    for (name, method), result in zip(BESIDE_WL.items(), results, strict=True):
        if result.separated_at is not None:
            found.append(Remedy(name, method.title, result.separated_at))
    return tuple(found)


def _fair_marks(
    graphs: list[Graph], edge_labels: str | None, nodes: tuple[int, int] | None, stop: Cancelled
) -> tuple[int, ...] | None:
    """Nodes to mark whose choice gives nothing away; () for the graphs' own; None if none help."""
    batch = join(graphs, None, edge_labels)
    is_marked = np.zeros(len(batch), np.int64)
    is_marked[marks_of(graphs)] = 1
    # The graphs' marks are fair if they say no more than the labels do.
    if is_marked.any() and refines(batch.features.codes, is_marked):
        measured = join(graphs, DISTANCE, edge_labels)
        if Question(measured, nodes).first_round(refine(measured)) is not None:
            return ()
    if nodes:
        # Marking both in one graph could break a symmetry between them, so try each alone.
        rounds = _marked_classes(graphs, batch, edge_labels, np.array(nodes))
        return nodes if any(a != b for a, b in rounds) else None

    # A mark is fair if no mark in the other graph matches it. Only its own WL class could.
    colours, budget = refine(batch).rounds[-1], _COPY_CELLS
    for colour in np.argsort(np.bincount(colours), kind="stable"):
        members = np.flatnonzero(colours == colour)
        budget -= len(members) * (len(batch) + len(batch.arcs.source)) // 2
        if budget < 0:
            break
        in_a = batch.graph_of[members] == 0
        for classes in _marked_classes(graphs, batch, edge_labels, members):
            stop_if(stop)
            for side in (in_a, ~in_a):
                unmatched = members[side][~np.isin(classes[side], classes[~side])]
                if len(unmatched) and not side.all():
                    return tuple(sorted([int(unmatched[0]), int(members[~side][0])]))
    return None


def _marked_classes(
    graphs: list[Graph], batch: Batch, edge_labels: str | None, nodes: Ints
) -> Iterator[Ints]:
    """Round by round, the WL class of a copy of each node's graph, with that node alone marked."""
    owners = batch.graph_of[nodes].tolist()
    places = (nodes - batch.offsets[owners]).tolist()
    copies = [marked(graphs[g], [v]) for g, v in zip(owners, places, strict=True)]
    joined = join(copies, DISTANCE, edge_labels)
    colours, count = joined.features.codes, 0
    while count < (count := class_count(colours)):
        yield graph_classes(joined, colours)
        colours = WL.step(colours, joined.arcs)
