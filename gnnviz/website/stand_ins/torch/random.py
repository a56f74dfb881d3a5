"""torch's random numbers on the CPU, so that a seed gives the same weights as in the app."""

from typing import Any, Self

import numpy as np

from ._tensor import Array, Tensor, shape_of

_BLOCK = 16  # torch turns uniform numbers into normal ones, so many at a time


class Generator:
    """NumPy's legacy generator is the same Mersenne Twister, seeded in the same way."""

    def __init__(self, device: object = "cpu") -> None:
        self._twister = np.random.RandomState(0)

    def manual_seed(self, seed: int) -> Self:
        self._twister.seed(seed % 2**32)
        return self

    def uniform(self, count: int, dtype: Any) -> Array:
        """The low 24 bits of one word make a float32, and the low 53 of two a float64."""
        if dtype == np.float32:
            return (self._words(count) % 2**24).astype(np.float32) / 2**24
        high, low = self._words(2 * count).astype(np.uint64).reshape(-1, 2).T
        return ((high << 32 | low) % 2**53) / 2**53

    def _words(self, count: int) -> Array:
        return self._twister.randint(0, 2**32, count, np.uint32)


def rand(*size: Any, generator: Generator, dtype: Any, device: object = None) -> Tensor:
    shape = shape_of(size)
    return Tensor(generator.uniform(int(np.prod(shape)), dtype).reshape(shape))


def randn(*size: Any, generator: Generator, dtype: Any) -> Tensor:
    """The Box-Muller transform, for a number of elements that is a multiple of the block."""
    uniform = rand(*size, generator=generator, dtype=dtype)
    halves = uniform.array.reshape(-1, 2, _BLOCK // 2)
    radius, angle = np.sqrt(-2 * np.log(1 - halves[:, 0])), 2 * np.pi * halves[:, 1]
    return Tensor(np.stack([radius * np.cos(angle), radius * np.sin(angle)], 1)).view(uniform.shape)
