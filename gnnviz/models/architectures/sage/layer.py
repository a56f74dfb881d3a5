"""GraphSAGE's layers: the mean as in PyG's `SAGEConv`, and the max as in the GIN paper.

mean:  h'(v) = ReLU(U·[h(v), mean of h(u)])
max:   h'(v) = ReLU(U·[h(v), max of ReLU(W·h(u))])
"""

from collections.abc import Iterator

import torch
from torch import Tensor

from gnnviz.models.architectures.nn.adjacency import Adjacency
from gnnviz.models.architectures.nn.layer import Layer, Maker, Messages, Mixer, Step, varying
from gnnviz.models.architectures.sage.spec import Spec


class MeanLayer(Layer):
    form = "beside"

    def __init__(self, spec: Spec, maker: Maker) -> None:
        super().__init__()
        self.combine = maker.linear(2 * maker.inputs, spec.width, spec.bias)
        self.norm = maker.norm(spec.width)

    def forward(self, h: Tensor, graph: Adjacency) -> Tensor:
        return torch.relu(self.norm(self.combine(torch.cat([h, self.mean(h, graph)], dim=1))))

    def mean(self, h: Tensor, graph: Adjacency) -> Tensor:
        return graph.sum(h) / graph.degree(h).clamp(min=1)

    def mixer(self, graph: Adjacency, z: Tensor | None = None, a: Tensor | None = None) -> Mixer:
        words = "Each node sets the mean of its neighbours' rows beside its own row."
        definition = r"M = D^{-1} A, \quad D = \text{the degrees}"
        return Mixer(lambda h: self.mean(h, graph), words, definition, r"[\,H,\ M\,H\,]")

    def explain(self, h: Tensor, graph: Adjacency) -> Iterator[Step | Messages]:
        yield Messages(graph, graph.at_u(h))
        yield Step("aggregate", "mean of the messages", self.mean(h, graph))

    def weight_free(self, h: Tensor, graph: Adjacency) -> Tensor:
        return torch.cat([h, self.mean(h, graph)], dim=1)

    def formula(self) -> str:
        b = "" if self.combine.bias is None else " + b"
        mean = r"\operatorname*{mean}_{u \in N(v)} h_u"
        return rf"h'_v = \mathrm{{ReLU}}\Big(U \big[\,h_v,\ {mean}\big]{b}\Big)"


class MaxLayer(Layer):
    def __init__(self, spec: Spec, maker: Maker) -> None:
        super().__init__()
        self.project = maker.linear(maker.inputs, spec.width, spec.bias)
        self.combine = maker.linear(maker.inputs + spec.width, spec.width, spec.bias)
        self.norm = maker.norm(spec.width)

    def forward(self, h: Tensor, graph: Adjacency) -> Tensor:
        pooled = _largest(self.project(h).relu(), graph)
        return torch.relu(self.norm(self.combine(torch.cat([h, pooled], dim=1))))

    def explain(self, h: Tensor, graph: Adjacency) -> Iterator[Step | Messages]:
        yield Messages(graph, graph.at_u(sent := self.project(h).relu()))
        yield Step("aggregate", "max of the messages", _largest(sent, graph))

    def weight_free(self, h: Tensor, graph: Adjacency) -> Tensor | None:
        """The aggregates of the raw inputs, where they fix the output whatever the weights.

        Of single numbers, only the largest or the smallest can give the max.
        """
        if (x := varying(h)).size(1) != 1:
            return None
        ends = _largest(torch.cat([x, -x], dim=1), graph)
        return torch.cat([h, graph.degree(h).clamp(max=1), ends], dim=1)

    def formula(self) -> str:
        b, c = ("", "") if self.project.bias is None else (" + b", " + c")
        pooled = rf"\max_{{u \in N(v)}} \mathrm{{ReLU}}(W h_u{b})"
        return rf"h'_v = \mathrm{{ReLU}}\Big(U \big[\,h_v,\ {pooled}\big]{c}\Big)"


def _largest(rows: Tensor, graph: Adjacency) -> Tensor:
    return graph.aggregate("max", lambda arcs: arcs.at_u(rows))


def make(spec: Spec, maker: Maker) -> Layer:
    return (MeanLayer if spec.aggregator == "mean" else MaxLayer)(spec, maker)
