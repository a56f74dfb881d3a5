"""Real forward passes in float64, and the classes that their embeddings form.

After each layer, rows that are equal up to rounding are replaced by one of them. Otherwise a
network magnifies that noise from layer to layer until it seems to beat WL.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Protocol

import numpy as np
import torch

from gnnviz import devices, limits
from gnnviz.errors import OverflowedError
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.jobs.cancellation import Cancelled, never, stop_if
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.architectures.nn.adjacency import Adjacency, adjacency_of
from gnnviz.models.architectures.nn.layer import Layer, make_layer
from gnnviz.models.embeddings.equality import CANCELLATION, group_rows, row_scales
from gnnviz.models.refinement.ranks import first_members

_CACHED_WIDTH = 64  # wider layers are too large to keep many of
_LARGEST = 1e295  # of an embedding's entry, so that a readout's sum over the nodes is finite


@dataclass(frozen=True, eq=False)
class Level:
    """The embeddings after one layer."""

    classes: Ints  # one a node
    rows: Floats  # one a class

    @property
    def embeddings(self) -> Floats:
        return self.rows[self.classes]

    @cached_property
    def scales(self) -> Floats:
        return row_scales(self.rows)


class Inputs(Level):
    """Level 0 for many passes, since wide features take longer to lay out than a layer to run."""

    @cached_property
    def embeddings(self) -> Floats:
        return self.rows[self.classes]


class Weights(Protocol):
    """Where a network's layers and inputs come from: a seed, or training."""

    @property
    def spec(self) -> ModelSpec: ...

    @property
    def delta(self) -> float | None:
        """The δ of the scalers, or None to take it from the batch."""

    def rows(self, batch: Batch) -> Floats:
        """The input for each of the batch's distinct features."""

    def edge_rows(self, batch: Batch) -> Floats | None: ...

    def layer(self, number: int, h: torch.Tensor, graph: Adjacency, /) -> Layer:
        """The layer for these arguments, on their device, in float64 and in eval mode."""


@dataclass(frozen=True)
class Seeded:
    spec: ModelSpec
    seed: int
    delta: float | None = None

    def rows(self, batch: Batch) -> Floats:
        return batch.features.rows()

    def edge_rows(self, batch: Batch) -> Floats | None:
        labels = batch.edge_labels
        return labels.rows() if labels and self.spec.reads(batch.edge_input) else None

    def layer(self, number: int, h: torch.Tensor, graph: Adjacency) -> Layer:
        edge_inputs = 0 if graph.edge_features is None else graph.edge_features.size(1)
        get = _layer if self.spec.width <= _CACHED_WIDTH else _layer.__wrapped__
        return get(
            self.spec, h.size(1), edge_inputs, self.seed, number, bool(graph.backward), h.device
        )


@dataclass(frozen=True, eq=False)
class ForwardPass:
    """A network's pass over a batch. Level 0 is the input."""

    batch: Batch
    weights: Weights
    levels: tuple[Level, ...]
    device: torch.device
    note: str | None

    @property
    def spec(self) -> ModelSpec:
        return self.weights.spec

    @property
    def depth(self) -> int:
        return len(self.levels) - 1

    @property
    def class_counts(self) -> tuple[int, ...]:
        return tuple(len(level.rows) for level in self.levels)


def run(
    batch: Batch, spec: ModelSpec, depth: int, seed: int = 0, device: str = "auto"
) -> ForwardPass:
    """A forward pass with the seed's random weights."""
    limits.check_whole(seed, 0, limits.SEED, "The seed")
    return run_with(batch, Seeded(spec, seed), depth, device)


def run_with(
    batch: Batch,
    weights: Weights,
    depth: int,
    device: str,
    cancelled: Cancelled = never,
    progress: Callable[[float], object] = lambda share: None,
    inputs: Level | None = None,
) -> ForwardPass:
    limits.check_whole(depth, 0, limits.LAYERS, "The number of layers")

    def work(on: torch.device) -> tuple[Level, ...]:
        codes = batch.features.codes  # inputs carry no rounding noise, so they are compared exactly
        levels = [inputs or Level(codes, weights.rows(batch)[codes[first_members(codes)]])]
        for number in range(1, depth + 1):
            stop_if(cancelled)
            progress((number - 1) / depth)
            layer, h, graph = layer_inputs(batch, weights, number, levels[-1], on)
            with torch.inference_mode():
                output = layer(h, graph).cpu().numpy()
            if not -_LARGEST < output.min(initial=0) <= output.max(initial=0) < _LARGEST:
                advice = " Use fewer layers." if number > 1 else ""
                raise OverflowedError(f"{weights.spec.title} overflows at layer {number}.{advice}")
            classes = group_rows(output, _scales(batch, levels[-1], output))
            levels.append(Level(classes, output[first_members(classes)]))
        return tuple(levels)

    placed = devices.in_float64(device, batch.size, work)
    return ForwardPass(batch, weights, placed.value, placed.device, placed.note)


def layer_inputs(
    batch: Batch, weights: Weights, number: int, previous: Level, device: torch.device
) -> tuple[Layer, torch.Tensor, Adjacency]:
    """Layer `number`, and the two arguments to call it with."""
    order, edge_rows = _arc_order(batch, previous), weights.edge_rows(batch)
    graph = adjacency_of(batch, order, edge_rows, device, weights.delta)
    h = torch.from_numpy(previous.embeddings).to(device)
    return weights.layer(number, h, graph), h, graph


def weight_free(done: ForwardPass) -> Floats | None:
    """A row a node that fixes layer 1's output whatever its weights, where that is known."""
    layer, h, graph = layer_inputs(done.batch, done.weights, 1, done.levels[0], devices.CPU)
    with torch.inference_mode():
        found = layer.weight_free(h, graph)
    return None if found is None else found.numpy()


def first_layer_ties(done: ForwardPass) -> Ints | None:
    """Classes of nodes that layer 1 joins whatever its weights."""
    rows = weight_free(done)
    return None if rows is None else group_rows(rows, _scales(done.batch, done.levels[0], rows))


@lru_cache(maxsize=128)
def _layer(
    spec: ModelSpec,
    inputs: int,
    edge_inputs: int,
    seed: int,
    number: int,
    both_ways: bool,
    device: torch.device,
) -> Layer:
    layer = make_layer(spec, inputs, edge_inputs, seed, number, both_ways=both_ways)
    layer.to(device, torch.float64).eval()
    return layer


def _arc_order(batch: Batch, level: Level) -> Ints:
    """Sort each node's messages by their class, so that equal multisets round alike."""
    arcs = batch.arcs
    keys = arcs.target * len(level.rows) + level.classes[arcs.source]
    if arcs.labels is not None:
        return np.lexsort((arcs.labels, keys))
    bits = len(keys).bit_length()
    if (len(batch) * len(level.rows)) << bits >= 2**63:
        return np.argsort(keys)
    # Sorting numbers that end in their own place is several times as fast as argsort.
    return np.sort(keys << bits | np.arange(len(keys))) & ((1 << bits) - 1)


def _scales(batch: Batch, previous: Level, output: Floats) -> Floats:
    """The size against which each row's rounding noise is judged.

    A row's own size, unless its inputs cancelled: then what is left may be all noise.
    """
    inputs = previous.scales[previous.classes]
    np.maximum.at(inputs, batch.arcs.target, inputs[batch.arcs.source])
    return np.maximum(row_scales(output), CANCELLATION * inputs)
