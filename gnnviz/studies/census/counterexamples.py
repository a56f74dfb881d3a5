"""The smallest pair of graphs that one method separates and another does not.

Smallest means the fewest nodes, then the fewest edges in all. Graphs of different sizes need no
search, since any sum readout separates them before the first layer.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.method import Method
from gnnviz.comparison.methods import IdealOf
from gnnviz.comparison.pipeline import evaluate
from gnnviz.graphs.batch import join
from gnnviz.graphs.features import BUILT_IN, DEGREE, DISTANCE, UNIFORM
from gnnviz.graphs.graph import Graph, Ints
from gnnviz.graphs.named import labelled
from gnnviz.graphs.positions import placed
from gnnviz.jobs.cancellation import Cancelled, never, stop_if
from gnnviz.jobs.progress import report
from gnnviz.models.refinement.ranks import first_members
from gnnviz.studies.census.catalogue import built_in
from gnnviz.studies.census.pairs import Pair

PLAIN_NODES, LABELLED_NODES = 7, 6
LAYERS = 5  # of a network, unless another depth is given
FEATURES = tuple(name for name in BUILT_IN if name not in (UNIFORM, DISTANCE))
_TRIES = 20


@dataclass(frozen=True, eq=False)
class Counterexample:
    graphs: tuple[Graph, Graph]
    depth: int  # of the networks
    separated_at: int
    by_weights: bool  # what fails is a network whose ideal would succeed


def search(
    strong: Method,
    weak: Method,
    layers: int | None = None,
    seed: int = 0,
    features: str | None = None,
    cancelled: Cancelled = never,
) -> tuple[Counterexample | None, Counterexample | None]:
    """The smallest counterexample without labels, and the smallest with the labels a and b.

    `features` is one of FEATURES. The degree would replace the labels, so none are tried with it.
    """
    depth = LAYERS if layers is None else layers

    def rounds(graphs: list[Graph], method: Method, given: int | None = layers) -> list[Ints]:
        stop_if(cancelled)
        most = depth if method.kind == "network" else given
        groups = np.zeros(len(graphs), np.int64)
        batch = join(graphs, features)
        experiment = Experiment(batch, None, groups, most, most, seed, "cpu", cancelled=cancelled)
        return list(evaluate([method], experiment)[0].graph_classes)

    def separated_at(pair: list[Graph], method: Method, given: int | None = layers) -> int | None:
        return next((k for k, (a, b) in enumerate(rounds(pair, method, given)) if a != b), None)

    def smallest(labels: str, largest: int, start: float) -> Counterexample | None:
        for n in range(2, largest + 1):
            kind = "labelled graphs" if labels else "graphs"
            report(start + n / largest / 2.5, f"Trying {kind} of {n} nodes")
            graphs = _graphs(n, labels)
            if not (together := rounds(graphs, weak)[-1]).size > together.max() + 1:
                continue
            candidates = _candidates(graphs, together, rounds(graphs, strong)[-1])
            for a, b in islice(candidates, _TRIES):
                # A network's δ and inputs depend on the graphs beside it, so try the pair alone.
                pair = [graphs[a], graphs[b]]
                first = separated_at(pair, strong)
                if first is not None and separated_at(pair, weak) is None:
                    ideal = IdealOf(weak.spec) if weak.kind == "network" and weak.spec else None
                    luck = ideal is not None and separated_at(pair, ideal, depth) is not None
                    return Counterexample((placed(pair[0]), placed(pair[1])), depth, first, luck)
        return None

    unlabelled = smallest("", PLAIN_NODES, 0)
    return unlabelled, None if features == DEGREE else smallest("ab", LABELLED_NODES, 0.5)


def _graphs(n: int, labels: str) -> list[Graph]:
    """All graphs of n nodes, fewest edges first, in every labelling that uses all the labels."""
    shapes = [graph for graph in built_in("atlas").graphs() if len(graph) == n]
    words = ["".join(word) for word in product(labels, repeat=n) if set(word) == set(labels)]
    return [labelled(graph, word) for graph in shapes for word in words] if labels else shapes


def _candidates(graphs: list[Graph], together: Ints, apart: Ints) -> Iterator[Pair]:
    """Pairs that share a class in `together` and not in `apart`, the smallest first.

    A class's smallest such pair always includes its first graph.
    """
    leader = first_members(together)[together]
    others = np.flatnonzero(apart != apart[leader])
    edges = np.array([len(graph.edges) for graph in graphs])
    others = others[np.argsort(edges[others] + edges[leader[others]], kind="stable")]
    return zip(leader[others].tolist(), others.tolist(), strict=True)
