"""L-BFGS without bounds, with a line search that halves its step."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

Vector = Any
_MEMORY, _STEPS, _HALVINGS = 10, 2_000, 40
_FLAT, _STALLED = 1e-5, 2.2e-9  # SciPy's tolerances for the gradient, and for the relative fall
_ENOUGH = 1e-4  # of the fall that the slope promises


class Result(NamedTuple):
    x: Vector


def _direction(gradient: Vector, history: Sequence[tuple[Vector, Vector]]) -> Vector:
    """The two-loop recursion, over each step s and the change y that it made in the gradient."""
    if not history:
        return -gradient / np.linalg.norm(gradient)
    q, alphas = gradient, []
    for s, y in reversed(history):
        alphas.append(s @ q / (s @ y))
        q = q - alphas[-1] * y
    s, y = history[-1]
    q = q * (s @ y) / (y @ y)
    for (s, y), alpha in zip(history, reversed(alphas), strict=True):
        q = q + (alpha - y @ q / (s @ y)) * s
    return -q


def minimize(
    function: Callable[..., Any], x: Vector, method: str, args: tuple[Any, ...], jac: bool
) -> Result:
    """`function` gives its value and its gradient."""
    value, gradient = function(x, *args)
    history: deque[tuple[Vector, Vector]] = deque(maxlen=_MEMORY)
    for _ in range(_STEPS):
        if np.abs(gradient).max() <= _FLAT:
            break
        step = _direction(gradient, history)
        for _ in range(_HALVINGS):
            lower, slope = function(x + step, *args)
            if lower <= value + _ENOUGH * (gradient @ step):
                break
            step = step / 2
        else:
            break
        if step @ (slope - gradient) > 0:  # or the next direction would not lead down
            history.append((step, slope - gradient))
        fall, x, value, gradient = value - lower, x + step, lower, slope
        if fall <= _STALLED * max(abs(value), 1):
            break
    return Result(x)
