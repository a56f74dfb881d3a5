"""One model's layers, stacked as deep as gnnviz goes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from gnnviz import limits
from gnnviz.devices import CPU
from gnnviz.graphs.batch import join
from gnnviz.graphs.features import NO_EDGE_LABELS, UNIFORM
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.architectures.nn.adjacency import Adjacency, adjacency_of
from gnnviz.models.architectures.nn.layer import Mixer, make_layer

_RANDOM_COLUMNS = 3


@dataclass(frozen=True)
class Stack:
    """A model's layers, as the Depth page runs them.

    Attributes:
        weights: False for the aggregation alone, where the architecture has one without weights.
        residual: h ← h + layer(h), in each layer that keeps the width.
    """

    spec: ModelSpec
    weights: bool
    residual: bool
    seed: int

    @property
    def weightless(self) -> bool:
        return not self.weights and make_layer(self.spec, 1, 0, 0, 1).form == "plain"

    def mixer(self, arcs: Adjacency) -> Mixer:
        """The aggregation alone, of an architecture that has one without weights."""
        layer = make_layer(self.spec, 1, 0, 0, 1, both_ways=bool(arcs.backward))
        return layer.requires_grad_(False).mixer(arcs)

    def factors(self, arcs: Adjacency) -> Floats | None:
        """Shape (layers + 1, nodes, 1): what the graph alone multiplies each node's vector by.

        It is what the aggregation makes of its `resting` input, and 1 under a mean. None where the
        aggregation is not linear.
        """
        if (
            make_layer(self.spec, 1, 0, 0, 1).form != "plain"
            or not (mixer := self.mixer(arcs)).linear
        ):
            return None
        found = [mixer.resting(torch.ones(len(arcs.segments.degree), 1, dtype=torch.float64))]
        for _ in range(limits.LAYERS):
            found.append(self._joined(mixer.mix)(found[-1]))
        factors: Floats = torch.stack(found).numpy()
        return factors if (factors > 0).all() and np.isfinite(factors).all() else None

    def layers(self, arcs: Adjacency, x: Tensor) -> Iterator[Callable[[Tensor], Tensor]]:
        """The layers in x's precision, with the weights that Explore has for this seed."""
        mix = self.mixer(arcs).mix if self.weightless else None
        for number in range(1, limits.LAYERS + 1):
            if mix:
                yield self._joined(mix)
            else:
                inputs = self.spec.width if number > 1 else x.size(1)
                layer = make_layer(
                    self.spec, inputs, 0, self.seed, number, both_ways=bool(arcs.backward)
                )
                layer.to(x.dtype).eval().requires_grad_(False)
                yield self._joined(lambda h, layer=layer: layer(h, arcs))  # type: ignore[misc]

    def _joined(self, layer: Callable[[Tensor], Tensor]) -> Callable[[Tensor], Tensor]:
        def apply(h: Tensor) -> Tensor:
            out = layer(h)
            return h + out if self.residual and out.shape == h.shape else out

        return apply


def arcs_of(graph: Graph, copies: int = 1) -> Adjacency:
    """The adjacency of so many copies of the graph side by side, without edge labels."""
    batch = join([graph] * copies, UNIFORM, NO_EDGE_LABELS)
    return adjacency_of(batch, np.argsort(batch.arcs.target, kind="stable"), None, CPU)


def _from_zero(positions: Floats) -> Floats:
    shifted: Floats = (positions - positions.min(axis=0)).T
    return shifted


def inputs_of(graph: Graph, start: str, seed: int, features: str | None = None) -> Floats:
    """The nodes' "own" features, or numbers from 0 to 1: "random", or from their "position"."""
    if start == "own":
        encoding = join([graph], features).features
        return encoding.unscaled_rows()[encoding.codes]
    if start == "position":
        assert graph.positions is not None
        x, y = (
            np.round(256 * axis / (axis.max() or 1)) / 256 for axis in _from_zero(graph.positions)
        )
        return np.column_stack([x, y, 1 - x])
    drawn = torch.rand(len(graph), _RANDOM_COLUMNS, generator=torch.Generator().manual_seed(seed))
    return drawn.double().numpy()
