"""A function with a hand-made gradient, of which only the forward pass is run."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any


class Function:
    forward: Callable[..., Any]

    @classmethod
    def apply(cls, *arguments: Any) -> Any:
        return cls.forward(SimpleNamespace(save_for_backward=lambda *tensors: None), *arguments)
