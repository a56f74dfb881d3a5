"""PyG's `Aggregation` objects as formulas. Nothing here imports PyG."""

import sys
from typing import Any

from gnnviz.errors import InputError

_NAMES = {
    "SumAggregation": "sum",
    "MeanAggregation": "mean",
    "MaxAggregation": "max",
    "MinAggregation": "min",
    "MulAggregation": "product",
    "VarAggregation": "var",
    "StdAggregation": "std",
    "MedianAggregation": "median",
    "VariancePreservingAggregation": "vpa",
}
_TUNED = {"SoftmaxAggregation": ("softmax", "t"), "PowerMeanAggregation": ("powermean", "p")}


def is_aggregation(given: object) -> bool:
    module = sys.modules.get("torch_geometric.nn.aggr.base")
    return module is not None and isinstance(given, module.Aggregation)


def formula_of(given: Any) -> str | None:
    """The built-in that goes by the same name, with the object's present t or p. None for any
    other class, a subclass included, and for a parameter that differs from channel to channel."""
    kind = type(given)
    if not kind.__module__.startswith("torch_geometric.nn.aggr"):
        return None
    if kind.__name__ in _TUNED and given.channels == 1:
        name, parameter = _TUNED[kind.__name__]
        value = getattr(given, parameter)
        value = value.item() if hasattr(value, "item") else value
        return f"{name}(x, {parameter}={value:.7g}, learn={bool(given.learn)})"
    return _NAMES.get(kind.__name__)


def as_text(given: object) -> str:
    """An aggregator as text, whether it was given so or as one of PyG's objects."""
    if not is_aggregation(given):
        return str(given)
    if (text := formula_of(given)) is None:
        raise InputError(
            f"{type(given).__name__} has no formula here. compare and census run it as it is; "
            "elsewhere, write it as a formula such as sum(x) / sqrt(d)."
        )
    return text
