"""Real forward passes in float64, and the classes that their embeddings form.

After each layer, rows that are equal up to rounding are replaced by one of them. Otherwise a
network magnifies that noise from layer to layer until it seems to beat WL.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

import numpy as np
import torch

from gnnviz import limits
from gnnviz.analysis.classes import CANCELLATION, group_rows, row_scales
from gnnviz.errors import OverflowedError
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.nn import device as devices
from gnnviz.nn.layer import UNTRACED, Layer, Trace, Wiring
from gnnviz.nn.network import make_layer, wire
from gnnviz.refinement.ranks import first_members
from gnnviz.specs import ModelSpec

_CACHED_WIDTH = 64  # wider layers are too large to keep many of


@dataclass(frozen=True, eq=False)
class Level:
    """The embeddings after one layer."""

    classes: Ints  # one a node
    rows: Floats  # one a class

    @property
    def embeddings(self) -> Floats:
        return self.rows[self.classes]


class Weights(Protocol):
    """Where a network's layers and inputs come from: a seed, or training."""

    @property
    def spec(self) -> ModelSpec: ...

    @property
    def delta(self) -> float | None:
        """None for the batch's own."""

    def rows(self, batch: Batch) -> Floats:
        """The input for each of the batch's distinct features."""

    def edge_rows(self, batch: Batch) -> Floats | None: ...

    def layer(self, number: int, inputs: int, edge_inputs: int, device: torch.device, /) -> Layer:
        """In float64 and in eval mode."""


@dataclass(frozen=True)
class Seeded:
    spec: ModelSpec
    seed: int
    delta: float | None = None

    def rows(self, batch: Batch) -> Floats:
        return batch.features.rows()

    def edge_rows(self, batch: Batch) -> Floats | None:
        return batch.edge_labels.rows() if self.spec.edge_features and batch.edge_labels else None

    def layer(self, number: int, inputs: int, edge_inputs: int, device: torch.device) -> Layer:
        get = _layer if self.spec.width <= _CACHED_WIDTH else _layer.__wrapped__
        return get(self.spec, inputs, edge_inputs, self.seed, number, device)


@dataclass(frozen=True, eq=False)
class Run:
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


def run(batch: Batch, spec: ModelSpec, depth: int, seed: int = 0, device: str = "auto") -> Run:
    """With random weights."""
    limits.check_whole(seed, 0, limits.SEED, "The seed")
    return run_with(batch, Seeded(spec, seed), depth, device)


def run_with(batch: Batch, weights: Weights, depth: int, device: str) -> Run:
    limits.check_whole(depth, 0, limits.LAYERS, "The number of layers")

    def work(on: torch.device) -> tuple[Level, ...]:
        codes = batch.features.codes  # inputs carry no rounding noise, so they are compared exactly
        levels = [Level(codes, weights.rows(batch)[codes[first_members(codes)]])]
        for number in range(1, depth + 1):
            output = _apply(batch, weights, number, levels[-1], on)[0]
            classes = group_rows(output, _scales(batch, levels[-1], output))
            levels.append(Level(classes, output[first_members(classes)]))
        return tuple(levels)

    placed = devices.in_float64(device, batch.size, work)
    return Run(batch, weights, placed.value, placed.device, placed.note)


def replay(done: Run, number: int) -> tuple[Layer, Wiring, Trace, Ints]:
    """Run one layer again, keeping its working. The last value is the order of its arcs."""
    trace, previous = Trace(), done.levels[number - 1]
    _, layer, wiring = _apply(done.batch, done.weights, number, previous, done.device, trace)
    return layer, wiring, trace, _arc_order(done.batch, previous)


def _apply(
    batch: Batch,
    weights: Weights,
    number: int,
    previous: Level,
    device: torch.device,
    trace: Trace = UNTRACED,
) -> tuple[Floats, Layer, Wiring]:
    wiring = wire(
        batch, _arc_order(batch, previous), weights.edge_rows(batch), device, weights.delta
    )
    edge_inputs = 0 if wiring.edge_features is None else wiring.edge_features.size(1)
    layer = weights.layer(number, previous.rows.shape[1], edge_inputs, device)
    with torch.inference_mode():
        x = torch.from_numpy(previous.embeddings).to(device)
        output = layer(x, wiring, trace).cpu().numpy()
    if not np.isfinite(output).all():
        raise OverflowedError(
            f"{weights.spec.title} overflows at layer {number}. Use fewer layers."
        )
    return output, layer, wiring


@lru_cache(maxsize=128)
def _layer(
    spec: ModelSpec, inputs: int, edge_inputs: int, seed: int, number: int, device: torch.device
) -> Layer:
    layer = make_layer(spec, inputs, edge_inputs, seed, number)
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
    """A row's own size, unless its inputs cancelled: then what is left may be all noise."""
    inputs = row_scales(previous.rows)[previous.classes]
    np.maximum.at(inputs, batch.arcs.target, inputs[batch.arcs.source])
    return np.maximum(row_scales(output), CANCELLATION * inputs)
