"""GraphSAGE's options and presets."""

from dataclasses import dataclass

from gnnviz.errors import InputError
from gnnviz.models.architectures.spec import Control, ModelSpec

_AGGREGATORS = {("mean",): "mean", ("max",): "max"}


@dataclass(frozen=True, kw_only=True)
class Spec(ModelSpec):
    FAMILY = "sage"

    @property
    def aggregator(self) -> str:
        return self.aggregators[0]

    def check(self) -> None:
        if self.aggregators not in _AGGREGATORS:
            raise InputError("The sage family takes one aggregator: mean or max.")

    def controls(self) -> list[Control]:
        return [Control("aggregators", "Aggregator", _AGGREGATORS)]

    def name(self) -> str:
        return f"GraphSAGE, {self.aggregator}, {'with' if self.bias else 'no'} bias"


PRESETS = {
    "sage-mean": ("GraphSAGE, mean", Spec(aggregators=("mean",))),
    "sage": ("GraphSAGE, max", Spec(aggregators=("max",), bias=False)),
}
