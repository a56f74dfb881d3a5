"""An exercise, worked step by step.

    Z = aggregate(H),    U = Z·W,    H' = activation(U)

The aggregation is the layer's own `mixer`. Its matrix M, with Z = M·H, is what it makes of I.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, OverflowedError, UndefinedError, counted
from gnnviz.graphs.batch import EdgeInput, join
from gnnviz.graphs.features import UNIFORM
from gnnviz.models.aggregation.aggregators import aggregator
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.architectures.nn.layer import BothWays, Layer, Mixer, make_layer
from gnnviz.studies.by_hand.exercise import LAYERS, Exercise, with_small_numbers

if TYPE_CHECKING:
    from gnnviz.studies.by_hand.exact import Exact

Numbers = Any  # a 2-D array of SymPy numbers
_DRAWS = 50


def _exact(rows: Any) -> "Exact":
    from gnnviz.studies.by_hand.exact import Exact  # SymPy is slow to import

    return Exact.of(rows)


@dataclass(frozen=True, eq=False)
class Worked:
    """One application of the layer. `scores` is GAT's e, with None where there is no edge."""

    mixer: Mixer
    before: Numbers
    aggregated: Numbers
    weighted: Numbers
    after: Numbers
    projected: Numbers  # H·W, which GAT scores
    scores: Numbers | None

    @cached_property
    def matrix(self) -> Numbers:
        """The matrix M of Z = M·H. For a non-linear aggregation, which nodes count for which."""
        mix = self.mixer.mix if self.mixer.linear else self.mixer.counts or self.mixer.mix
        mixed: Any = mix(_exact(np.eye(len(self.before), dtype=int)).tensor)
        return mixed.cells


@dataclass(frozen=True, eq=False)
class Solution:
    exercise: Exercise
    x: Numbers
    weights: Numbers
    attention: Numbers | None
    steps: tuple[Worked, ...]
    notes: tuple[str, ...]
    edge_weights: tuple[str, ...]  # one an edge; empty text if the layer reads none

    @property
    def matrices(self) -> list[Numbers]:
        """X, and then H after each step."""
        return [self.x, *(step.after for step in self.steps)]


@lru_cache(maxsize=32)
def _layer(spec: ModelSpec, weighted: bool = False) -> Layer:
    layer = make_layer(spec, 1, int(weighted), 0, 1)
    if not layer.form:
        raise InputError(
            f"{spec.title} has several weight matrices inside its aggregation, so it is not "
            f"worked by hand. Use one of: {', '.join(LAYERS)}."
        )
    return layer


def attends(spec: ModelSpec) -> bool:
    return _layer(spec).form == "attention"


def _weights(exercise: Exercise, copies: int) -> "Exact":
    """W, checked. It is twice as tall if the layer sets a node's row beside its aggregate."""
    width = len(exercise.x[0])
    weights = _exact(exercise.weights or np.tile(np.eye(width, dtype=int), (copies, 1)))
    rows, columns = weights.cells.shape
    if rows != copies * width:
        twice = ", twice over: for the node's own row, and for its neighbours' mean"
        raise InputError(
            f"W has {counted(rows, 'row')}, and needs {copies * width}: one for each column of "
            f"X{twice if copies > 1 else ''}."
        )
    if exercise.steps > 1 and columns != width:
        raise InputError(
            f"To be applied again, W must give back X's {counted(width, 'column')}, and it gives "
            f"{columns}."
        )
    return weights


def _attention(exercise: Exercise, width: int) -> "Exact | None":
    if not attends(exercise.spec):
        if exercise.attention:
            raise InputError(f"{exercise.spec.title} has no attention vectors.")
        return None
    vectors = _exact(exercise.attention or np.ones((2, width), int))
    if vectors.cells.shape != (2, width):
        raise InputError(
            f"The attention vectors are two rows of {counted(width, 'number')}, as wide as W: one "
            "scores the sender, and one the receiver."
        )
    return vectors


def solve(exercise: Exercise) -> Solution:
    from gnnviz.studies.by_hand.exact import Exact, exact_adjacency

    spec, batch = exercise.spec, join([exercise.graph], UNIFORM)
    weighted = spec.NEEDS is EdgeInput.WEIGHTS and spec.reads(batch.edge_input)
    layer, graph = _layer(spec, weighted), exact_adjacency(batch, weighted)
    beside = layer.form == "beside"
    if batch.both_ways:
        if attends(spec):
            raise InputError("Attention is worked by hand one way only. Use the direction “in”.")
        layer = BothWays(layer, layer)
    weights = _weights(exercise, 1 + beside)
    attention = _attention(exercise, weights.cells.shape[1])
    h = x = _exact(exercise.x)
    steps = []
    for number in range(1, exercise.steps + 1):
        projected = h @ weights if attention else h
        mixer = layer.mixer(graph, projected.tensor, attention.tensor if attention else None)
        mixed: Any = mixer.mix(h.tensor)
        aggregated = Exact(np.hstack([h.cells, mixed.cells])) if beside else mixed
        product = aggregated @ weights
        after = product.maximum(0) if exercise.activation == "relu" else product
        if max(abs(float(cell)) for cell in product.cells.flat) > 10.0**limits.EXPONENT:
            raise OverflowedError(f"The numbers pass 1e{limits.EXPONENT} in step {number}.")
        scores = None
        if isinstance(mixer.scores, Exact):
            scores = np.full((len(h.cells),) * 2, None)
            source, target = graph.with_loops.edge_index.numpy()
            scores[target, source] = mixer.scores.cells[:, 0]
        parts = (h, aggregated, product, after, projected)
        before, z, u, out, sent = (part.cells for part in parts)
        steps.append(Worked(mixer, before, z, u, out, sent, scores))
        h = after
    vectors = attention.cells if attention else None
    notes, shown = _notes(exercise, weighted), [""] * len(exercise.graph.edges)
    if weighted and batch.arcs.weights is not None:  # each edge's first arc comes before the rest
        shown = [f"{weight:.15g}" for weight in batch.arcs.weights[: len(shown)]]
    return Solution(exercise, x.cells, weights.cells, vectors, tuple(steps), notes, tuple(shown))


def _notes(exercise: Exercise, weighted: bool) -> tuple[str, ...]:
    graph, notes = exercise.graph, list(exercise.graph.notes)
    if attends(exercise.spec) and not exercise.attention:
        notes.append("No attention vectors were given, so both are all ones.")
    if _layer(exercise.spec).form == "beside" and not exercise.weights:
        notes.append("No W was given, so it is two identities, which add the own row to the mean.")
    if exercise.spec.family == "agg" and aggregator(exercise.spec.aggregators[0]).has_epsilon:
        notes.append("The std is the pure one, without the ε that a network adds under the root.")
    if graph.directed and graph.direction == "in":
        notes.append("A node's neighbours are those whose arcs lead to it.")
    if graph.edge_attributes and not weighted:
        notes.append("The edges' values are not used.")
    return tuple(notes)


def fresh(exercise: Exercise, seed: int) -> Exercise:
    """The exercise with new small whole numbers, where few results are 0 and W mixes columns."""
    limits.check_whole(seed, 0, limits.SEED, "The exercise's number")
    copies = 1 + (_layer(exercise.spec).form == "beside")
    for draw in count():
        made = with_small_numbers(exercise, seed * _DRAWS + draw, copies, attends(exercise.spec))
        try:
            result = solve(made).matrices[-1].astype(float)
        except UndefinedError:  # the formula may have a value on other numbers
            if draw == _DRAWS - 1:
                raise
            continue
        full_rank = np.linalg.matrix_rank(np.array(made.weights, float)) > 1
        if draw == _DRAWS - 1 or (full_rank and (result != 0).mean() > 0.5):
            break
    return made
