"""`wl` and `kernel`."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gnnviz import limits
from gnnviz.api.compare import by_name
from gnnviz.api.inputs import collection_of, graphs_of
from gnnviz.api.scene import ADDRESS, Scene
from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.methods import WL
from gnnviz.comparison.pipeline import evaluate
from gnnviz.errors import InputError
from gnnviz.graphs.batch import join, notes_on
from gnnviz.graphs.graph import Direction, Ints
from gnnviz.models.refinement.colours import refine
from gnnviz.models.refinement.kernel import subtree_kernel
from gnnviz.studies.training import provenance


@dataclass(frozen=True, eq=False)
class WLResult:
    """What `wl` found.

    Attributes:
        classes: The number of classes over all the graphs in each round, from round 0 to the
            last that splits a class.
        separated_at: The first round in which two graphs differ, or None.
        isomorphic: Whether two graphs are isomorphic, features and edge labels included. None if
            the exact check ran out of time, or there is one graph.
        differs_in: For graphs that are `isomorphic`, what tells them apart but is not in use:
            attributes, "direction", "loops" or "parallel edges".
        mapping: For those graphs, an isomorphism, from the first one's node names to the second's.
        message: The outcome as a sentence.
        notes: What loading changed or left unused.
        colours: `colours[k][g]` holds the class of each node of graph g in round k.
    """

    classes: tuple[int, ...]
    separated_at: int | None
    isomorphic: bool | None
    differs_in: tuple[str, ...]
    mapping: dict[str, str] | None
    message: str
    notes: tuple[str, ...]
    colours: tuple[tuple[Ints, ...], ...] = field(repr=False)
    _scene: Scene = field(repr=False)

    def link(self, address: str = ADDRESS) -> str:
        """The address at which the app opens these graphs."""
        return self._scene.link(address)

    def _repr_html_(self) -> str:
        shown = self._scene.round
        return self._scene.html(
            [(f"WL, round {shown}", self.colours[shown], self.message)], self.notes
        )


def wl(
    a: Any,
    b: Any = None,
    *,
    features: str | None = None,
    edge_labels: str | None = None,
    direction: Direction | None = None,
    simple: bool = False,
    layers: int | None = None,
) -> WLResult:
    """Run exact WL refinement on one graph or two, until stable or for `layers` rounds.

    `features` is a node attribute, or "uniform", "degree", "triangles", "cycles", "4-cliques",
    "walks" or "distance". `edge_labels` is an edge attribute. `direction` and `simple` are as for
    `load`.

    >>> wl("p6", "p3+c3").separated_at
    2
    """
    graphs = graphs_of(a, b, direction, simple)
    if layers is not None:
        limits.check_whole(layers, 0, limits.ROUNDS, "The number of rounds")
    batch = join(graphs, features, edge_labels)
    experiment = Experiment(batch, rounds=layers)
    (found,), result = evaluate([WL], experiment), experiment.wl
    separated_at, message = found.separated_at, found.sentence
    same = experiment.isomorphic if isinstance(experiment.isomorphic, bool) else None
    spans = [batch.nodes_of(g) for g in range(len(graphs))]
    colours = tuple(tuple(nodes[span] for span in spans) for nodes in result.rounds)
    scene = Scene(graphs, features, edge_labels, round=separated_at or result.last)
    notes = notes_on(graphs, batch)
    return WLResult(
        result.class_counts,
        separated_at,
        same,
        *by_name(experiment),
        message,
        notes,
        colours,
        scene,
    )


class KernelMatrix(np.ndarray[Any, np.dtype[np.int64]]):
    """A NumPy array that says what it is of. Arrays made from it do not.

    Attributes:
        inputs: The node and edge attributes that were read.
        unused: Those that were not.
        scored: As for `train`, and all 0, since a kernel scores nothing.
        notes: What loading changed.
    """

    inputs: tuple[str, ...]
    unused: tuple[str, ...]
    scored: dict[str, int]
    notes: tuple[str, ...]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)


def kernel(
    graphs: Any,
    layers: int,
    *,
    features: str | None = None,
    edge_labels: str | None = None,
    direction: Direction | None = None,
    simple: bool = False,
) -> KernelMatrix:
    """The WL subtree kernel matrix of a list or a file of graphs, over rounds 0 to `layers`.

    >>> kernel(["p3", "c3"], 2).tolist()
    [[19, 12], [12, 27]]
    """
    limits.check_whole(layers, 0, limits.ROUNDS, "The number of rounds")
    collection = collection_of(graphs, direction, simple)
    if not (listed := collection.graphs()):
        raise InputError("Give at least one graph.")
    batch = join(listed, features, edge_labels)
    matrix = subtree_kernel(batch, refine(batch, rounds=layers), layers).view(KernelMatrix)
    matrix.inputs, matrix.unused = provenance.attributes_of(batch)
    matrix.scored = provenance.scored()
    matrix.notes = (*provenance.reader_notes(collection, listed), *provenance.encoding_notes(batch))
    return matrix
