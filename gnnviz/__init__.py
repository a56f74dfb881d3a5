"""See what a graph neural network can and cannot tell apart, and why.

The names in `__all__` are the public API. Everything else may change.
"""

from typing import TYPE_CHECKING

from gnnviz.version import __version__ as __version__

if TYPE_CHECKING:
    from gnnviz.api.public import (
        Aggregates,
        Audit,
        Census,
        Comparison,
        InputError,
        LayerResult,
        ModelSpec,
        Predictions,
        Table,
        Training,
        WLResult,
        aggregate,
        audit,
        census,
        compare,
        doctor,
        export,
        kernel,
        layer,
        load,
        predict,
        preset,
        site,
        table,
        train,
        wl,
    )

__all__ = [
    "Aggregates",
    "Audit",
    "Census",
    "Comparison",
    "InputError",
    "LayerResult",
    "ModelSpec",
    "Predictions",
    "Table",
    "Training",
    "WLResult",
    "aggregate",
    "audit",
    "census",
    "compare",
    "doctor",
    "export",
    "kernel",
    "layer",
    "load",
    "predict",
    "preset",
    "site",
    "table",
    "train",
    "wl",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'gnnviz' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("gnnviz.api.public"), name)


def __dir__() -> list[str]:
    return __all__
