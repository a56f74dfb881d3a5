"""Layers' parts, with seeded weights that are the same in any thread and on any device."""

import numpy as np
import torch
from torch import Tensor, nn


def layer_generator(seed: int, layer: int) -> torch.Generator:
    """A private CPU generator for one layer, so that more layers leave the earlier ones alone."""
    state = np.random.SeedSequence([seed, layer]).generate_state(1)
    return torch.Generator("cpu").manual_seed(int(state[0]))


class Norm(nn.BatchNorm1d):
    """Batch norm that also takes a batch of one node, by using its running statistics."""

    def __init__(self, width: int) -> None:
        super().__init__(width, device="cpu")

    def forward(self, x: Tensor) -> Tensor:
        statistics = (self.running_mean, self.running_var, self.weight, self.bias)
        return nn.functional.batch_norm(x, *statistics, training=self.training and len(x) > 1)


class Linear(nn.Module):
    """x ↦ Wx + b, drawn as `torch.nn.Linear` draws it, but never from the global generator."""

    def __init__(self, inputs: int, outputs: int, bias: bool, generator: torch.Generator) -> None:
        super().__init__()

        def draw(*shape: int) -> nn.Parameter:
            unit = torch.rand(shape, generator=generator, device="cpu", dtype=torch.float32)
            return nn.Parameter((2 * unit - 1) / inputs**0.5)

        self.weight = draw(outputs, inputs)
        self.bias = draw(outputs) if bias else None

    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.linear(x, self.weight, self.bias)

    def without_bias(self, x: Tensor) -> Tensor:
        return nn.functional.linear(x, self.weight)

    def plus_bias(self, x: Tensor) -> Tensor:
        return x if self.bias is None else x + self.bias
