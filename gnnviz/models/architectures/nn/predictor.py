"""A whole network, for training: layers, a readout and a head.

A classifier's head is linear in the pooled layers, as in the GIN paper. A regressor's is an MLP.
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from gnnviz.models.aggregation.aggregators import aggregate
from gnnviz.models.aggregation.segments import Segments
from gnnviz.models.architectures.nn.adjacency import Adjacency
from gnnviz.models.architectures.nn.layer import make_layer
from gnnviz.models.architectures.nn.weights import Linear, layer_generator
from gnnviz.models.architectures.spec import ModelSpec

_HEAD_WIDTH = 64
Dropout = Callable[[Tensor], Tensor]


@dataclass(frozen=True)
class Shape:
    spec: ModelSpec
    depth: int
    inputs: int
    edge_inputs: int
    norm: bool
    node_outputs: int
    graph_outputs: int
    deep_head: bool
    both_ways: bool = False


class Predictor(nn.Module):
    def __init__(self, shape: Shape, seed: int) -> None:
        super().__init__()
        self.spec = spec = shape.spec
        widths = [shape.inputs, *[spec.width] * shape.depth]
        self.layers = nn.ModuleList(
            make_layer(spec, inputs, shape.edge_inputs, seed, number, shape.norm, shape.both_ways)
            for number, inputs in enumerate(widths[:-1], 1)
        )
        joined, generator = (
            sum(widths) if spec.readout_layers == "all" else spec.width,
            layer_generator(seed, 0),
        )

        def head(outputs: int) -> nn.Module | None:
            if not outputs or not shape.deep_head:
                return Linear(joined, outputs, True, generator) if outputs else None
            hidden = Linear(joined, _HEAD_WIDTH, True, generator)
            return nn.Sequential(hidden, nn.ReLU(), Linear(_HEAD_WIDTH, outputs, True, generator))

        self.node_head, self.graph_head = head(shape.node_outputs), head(shape.graph_outputs)

    def forward(
        self, x: Tensor, graph: Adjacency, pooling: Segments, dropout: Dropout = lambda h: h
    ) -> tuple[Tensor, Tensor]:
        """One row a node, and one a graph. Where there is no head, the rows are empty."""
        states = [x]
        for layer in self.layers:
            states.append(dropout(layer(states[-1], graph)))
        read = states if self.spec.readout_layers == "all" else states[-1:]
        of_nodes, of_graphs = x.new_zeros(len(x), 0), x.new_zeros(len(pooling.degree), 0)
        if self.node_head:
            of_nodes = self.node_head(torch.cat(read, dim=1))
        if self.graph_head:  # pooling first leaves far less to join
            pooled = [aggregate(self.spec.readout, state, pooling) for state in read]
            of_graphs = self.graph_head(torch.cat(pooled, dim=1))
        return of_nodes, of_graphs
