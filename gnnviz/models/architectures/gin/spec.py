"""GIN's options and presets."""

from dataclasses import dataclass, replace
from typing import Any, Self

from gnnviz.errors import InputError
from gnnviz.models.architectures.spec import Control, ModelSpec, check_choice

_AGGREGATORS = {("sum",): "sum", ("mean",): "mean", ("max",): "max"}
_UPDATES = {"mlp": "MLP", "linear": "One layer", "sine": "MLP with sines"}


@dataclass(frozen=True, kw_only=True)
class Spec(ModelSpec):
    FAMILY = "gin"

    @property
    def aggregator(self) -> str:
        return self.aggregators[0]

    def check(self) -> None:
        if self.aggregators not in _AGGREGATORS:
            raise InputError("The gin family takes one aggregator: sum, mean or max.")
        check_choice(self.update, tuple(_UPDATES), "update")
        if not isinstance(self.epsilon, int | float) or not abs(self.epsilon) <= 100:
            raise InputError(f"ε must be a number from -100 to 100, not {self.epsilon!r}.")

    def controls(self) -> list[Control]:
        learned = "Makes ε one of the weights, so that the ideal may pick any value."
        of_sum = [
            Control("epsilon", "ε"),
            Control("learn_epsilon", "Learn ε", help=learned),
            Control("edge_features", "Read edge labels"),
        ]
        return [
            Control("aggregators", "Aggregator", _AGGREGATORS),
            Control("update", "Update", _UPDATES),
            *(of_sum if self.aggregator == "sum" else []),
        ]

    def with_option(self, field: str, value: Any) -> Self:
        if field != "aggregators":
            return super().with_option(field, value)
        is_sum = tuple(value) == ("sum",)  # only a sum has the other three
        return replace(
            self,
            aggregators=value,
            epsilon=0.5 if is_sum else 0.0,
            learn_epsilon=is_sum,
            edge_features=is_sum,
        )

    def keeps_one_direction(self, reads_edges: bool) -> bool:
        fixed = not self.learn_epsilon and self.epsilon >= -1 and not reads_edges
        return fixed and not self.bias and self.update != "sine" and self.aggregator != "max"

    def name(self) -> str:
        epsilon = f", ε = {self.epsilon:g}" if self.aggregator == "sum" else ""
        return f"GIN: {self.aggregator}, {self.update}{epsilon}"


_GIN_0 = Spec(update="mlp", edge_features=True)
PRESETS = {
    "gin": ("GIN", replace(_GIN_0, epsilon=0.5, learn_epsilon=True)),
    "gin-injective": ("GIN, injective", replace(_GIN_0, epsilon=0.5, update="sine")),
    "gin-0": ("GIN-0", _GIN_0),
    "sum-1": ("Sum, one layer", replace(_GIN_0, update="linear")),
    "mean-mlp": ("Mean, MLP", Spec(aggregators=("mean",), update="mlp")),
    "gcn": ("Mean GCN", Spec(aggregators=("mean",), bias=False)),  # as the GIN paper states GCN
    "max-mlp": ("Max, MLP", Spec(aggregators=("max",), update="mlp")),
    "max-1": ("Max, one layer", Spec(aggregators=("max",))),
}
