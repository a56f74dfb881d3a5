"""The MLP's layer.

h'(v) = ReLU(W·h(v) + b)
"""

from collections.abc import Iterator
from dataclasses import replace

import torch
from torch import Tensor

from gnnviz.models.architectures.mlp.spec import Spec
from gnnviz.models.architectures.nn.adjacency import Adjacency
from gnnviz.models.architectures.nn.layer import Layer, Maker, Messages, Step


class MLPLayer(Layer):
    def __init__(self, spec: Spec, maker: Maker) -> None:
        super().__init__()
        self.linear = maker.linear(maker.inputs, spec.width, spec.bias)
        self.norm = maker.norm(spec.width)

    def forward(self, h: Tensor, graph: Adjacency) -> Tensor:
        return torch.relu(self.norm(self.linear(h)))

    def explain(self, h: Tensor, graph: Adjacency) -> Iterator[Step | Messages]:
        yield Messages(replace(graph, edge_index=graph.edge_index[:, :0]), h[:0])

    def weight_free(self, h: Tensor, graph: Adjacency) -> Tensor:
        return h

    def formula(self) -> str:
        b = "" if self.linear.bias is None else " + b"
        return rf"h'_v = \mathrm{{ReLU}}(W h_v{b})"


make = MLPLayer
