"""How signals and gradients grow with depth, on real forward and backward passes.

    h'(v) = ReLU(W · S(d) · aggregate of h over v's neighbours)

W is drawn to keep a vector's size through a ReLU (He et al., 2015), so any growth is the
aggregator's doing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from gnnviz.graphs.graph import Ints
from gnnviz.models.aggregation.aggregators import aggregate
from gnnviz.models.aggregation.scalers import scale
from gnnviz.models.aggregation.segments import Segments
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.architectures.nn.weights import Linear, layer_generator

SCHEMES = {
    "sum": ("sum", "identity"),
    "mean": ("mean", "identity"),
    "log-scaled mean": ("mean", "amplification"),
}
_NODES, _ARCS = 200, 20_000
_HE_GAIN = 6**0.5


@dataclass(frozen=True)
class Sizes:
    """Root mean squares, for layers 0 to the depth."""

    signal: tuple[float, ...]
    gradient: tuple[float, ...]  # of the sum of the last layer's entries


def sample_degrees(histogram: Sequence[tuple[int, int]], times: int) -> Ints:
    """Evenly spaced quantiles of a degree histogram, as many as stay affordable `times` over."""
    degrees, counts = np.array(sorted(histogram), np.int64).T
    nodes = int(np.clip(_ARCS / (times * max(np.average(degrees, weights=counts), 1)), 2, _NODES))
    quantiles = (np.arange(nodes) + 0.5) / nodes
    chosen: Ints = degrees[np.searchsorted(counts.cumsum() / counts.sum(), quantiles)]
    return chosen


def measure(degrees: Ints, scheme: str, delta: float, depth: int) -> Sizes:
    """The signal's size at each layer, on a random graph with these degrees.

    Each node's stubs are wired to others' at random.
    """
    aggregator, scaler = SCHEMES[scheme]
    rng, width = np.random.default_rng(0), ModelSpec.width
    target = np.repeat(np.arange(len(degrees)), degrees)
    source = torch.from_numpy(rng.permutation(target))
    segments = Segments(torch.from_numpy(target), torch.from_numpy(degrees))
    states = [torch.from_numpy(rng.uniform(0, 3**0.5, (len(degrees), width))).requires_grad_()]
    factors = scale(scaler, segments.counts(states[0]), delta)
    for number in range(1, depth + 1):
        linear = Linear(width, width, False, layer_generator(0, number)).double()
        gathered = aggregate(aggregator, states[-1][source], segments) * factors
        states.append((_HE_GAIN * linear(gathered)).relu())
    gradients = torch.autograd.grad(states[-1].sum(), states)

    def sizes(tensors: Sequence[torch.Tensor]) -> tuple[float, ...]:
        return tuple(float(tensor.detach().square().mean().sqrt()) for tensor in tensors)

    return Sizes(sizes(states), sizes(gradients))
