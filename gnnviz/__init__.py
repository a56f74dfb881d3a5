"""See what a graph neural network can and cannot tell apart, and why.

The names in `__all__` are the public API. Everything else may change.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gnnviz.api import (
        Census,
        Comparison,
        InputError,
        LayerResult,
        ModelSpec,
        WLResult,
        census,
        compare,
        doctor,
        kernel,
        layer,
        load,
        preset,
        wl,
    )

__version__ = "0.1.0"
__all__ = [
    "Census",
    "Comparison",
    "InputError",
    "LayerResult",
    "ModelSpec",
    "WLResult",
    "census",
    "compare",
    "doctor",
    "kernel",
    "layer",
    "load",
    "preset",
    "wl",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'gnnviz' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("gnnviz.api"), name)


def __dir__() -> list[str]:
    return __all__
