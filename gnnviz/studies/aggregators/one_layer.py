"""Lemma 7 of the GIN paper, tried on real layers: Σ f(x) over two multisets of numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from gnnviz.comparison.finding import SEEDS
from gnnviz.graphs.graph import Floats
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.architectures.nn.weights import Linear, layer_generator
from gnnviz.models.embeddings.equality import group_rows

MAPS = {
    "One layer, no bias": (1, False),
    "One layer with a bias": (1, True),
    "MLP, no bias": (2, False),
    "MLP with biases": (2, True),
}


@dataclass(frozen=True)
class Trial:
    separating_seeds: int
    largest_gap: float


def curve(values: Sequence[float], weights: Floats, bias: float) -> Floats:
    """Σ ReLU(w·x + b), for each w."""
    sums: Floats = np.maximum(np.outer(weights, values) + bias, 0).sum(axis=1)
    return sums


def try_map(name: str, left: Sequence[float], right: Sequence[float]) -> Trial:
    layers, bias = MAPS[name]
    x = torch.tensor([*left, *right], dtype=torch.float64).view(-1, 1)
    gaps = []
    for seed in range(SEEDS):
        h, generator = x, layer_generator(seed, 1)
        with torch.no_grad():
            for _ in range(layers):
                h = Linear(h.size(1), ModelSpec.width, bias, generator).double()(h).relu()
        sums = torch.stack([h[: len(left)].sum(0), h[len(left) :].sum(0)]).numpy()
        if group_rows(sums).any():
            gaps.append(float(np.abs(sums[0] - sums[1]).max()))
    return Trial(len(gaps), max(gaps, default=0.0))
