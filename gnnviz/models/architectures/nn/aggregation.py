"""A layer's aggregators, with those of their parameters that are learned."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

import torch
from torch import Tensor, nn

from gnnviz.models.aggregation.aggregators import Aggregator, aggregator
from gnnviz.models.aggregation.formula import Node
from gnnviz.models.aggregation.program import learned
from gnnviz.models.architectures.export import parameter_names
from gnnviz.models.architectures.nn.adjacency import Adjacency, Message


class Aggregation(nn.Module):
    """A layer's aggregators. It has no weights unless a formula says `learn=True`."""

    def __init__(self, aggregators: Sequence[str]) -> None:
        super().__init__()
        self.aggregators, self.names = aggregators, parameter_names(aggregators)
        for text, names in zip(aggregators, self.names, strict=True):
            for name, (_, first) in zip(names, aggregator(text).learned, strict=True):
                value = torch.tensor(first, dtype=torch.float64, device="cpu")
                self.register_parameter(name, nn.Parameter(value))

    def forward(self, graph: Adjacency, message: Message) -> list[Tensor]:
        """For each aggregator, one row a node."""
        parameters = [[getattr(self, name) for name in names] for names in self.names]
        return graph.aggregate_each(self.aggregators, message, parameters)

    def present(self) -> list[Aggregator]:
        """The aggregators to show: with their parameters as training has left them, rounded."""
        return [
            _with_values(aggregator(text), [getattr(self, name).item() for name in names])
            for text, names in zip(self.aggregators, self.names, strict=True)
        ]


def learned_parameters(layers: Iterable[nn.Module]) -> dict[str, float]:
    """The present value of each learned t or p, under a label such as "t, layer 1".

    Where a layer has several of one name, the second is "t (2), layer 1".
    """
    values = {}
    for number, layer in enumerate(layers, 1):
        seen: Counter[str] = Counter()
        for module in layer.modules():
            if isinstance(module, Aggregation):
                for key, parameter in module.named_parameters():
                    name = key.partition("_")[0]
                    seen[name] += 1
                    label = name if seen[name] == 1 else f"{name} ({seen[name]})"
                    values[f"{label}, layer {number}"] = parameter.item()
    return values


def _with_values(chosen: Aggregator, values: list[float]) -> Aggregator:
    now = dict(zip(learned(chosen.tree), values, strict=True))

    def updated(node: Node) -> Node:
        value = Fraction(f"{now[node]:.6g}") if node in now else node.value
        return replace(node, arguments=tuple(map(updated, node.arguments)), value=value)

    return replace(chosen, tree=updated(chosen.tree))
