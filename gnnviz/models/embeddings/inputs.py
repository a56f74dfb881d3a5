"""How a network's input relates to the user's numbers: input = (value − shift) / divisor."""

from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats
from gnnviz.models.embeddings.forward import ForwardPass, Level


class InputScale(NamedTuple):
    """The shift and the divisor that a network applies to each input column."""

    shifts: Floats
    divisors: Floats

    def spelled(self, name: str) -> list[str]:
        """Words such as "h0 / 512" for each changed column. `name` has {} for its number."""
        terms = []
        for i, (shift, divisor) in enumerate(zip(*self, strict=True)):
            term = name.format(i)
            if shift:
                term = f"({term} {'-' if shift > 0 else '+'} {_exact(abs(shift))})"
            if shift or divisor != 1:
                terms.append(f"{term} / {_exact(divisor)}")
        return terms


def _exact(number: float) -> str:
    return repr(float(number)).removesuffix(".0")


@runtime_checkable
class _Fitted(Protocol):
    """Weights that keep the scaling of their training, whatever the batch."""

    def scaling(self) -> InputScale: ...

    def unscaled_rows(self, batch: Batch) -> Floats: ...


def input_scaling(done: ForwardPass) -> InputScale:
    if isinstance(done.weights, _Fitted):
        return done.weights.scaling()
    powers = done.batch.features.powers()
    with np.errstate(over="ignore"):  # 2¹⁰²⁴ is just past the largest float
        return InputScale(np.zeros(len(powers)), np.ldexp(1.0, powers))


def unscaled(done: ForwardPass) -> Level:
    """Level 0 with the numbers exactly as they were given. Labels are one-hot."""
    weights, features = done.weights, done.batch.features
    if isinstance(weights, _Fitted):
        return Level(features.codes, weights.unscaled_rows(done.batch))
    return Level(features.codes, features.unscaled_rows())
