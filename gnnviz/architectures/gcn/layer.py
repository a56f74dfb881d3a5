"""GCN's layer, which is PyG's `GCNConv` and then ReLU. d̂ is the degree plus one.

h'(v) = ReLU(Σ W·h(u) / √(d̂ᵤ·d̂ᵥ) + b),  over v and its neighbours u
"""

from collections.abc import Iterator

import torch
from torch import Tensor

from gnnviz.architectures.gcn.spec import Spec
from gnnviz.architectures.nn.adjacency import Adjacency
from gnnviz.architectures.nn.layer import Layer, Maker, Messages, Mixing, Step


class GCNLayer(Layer):
    form = "plain"

    def __init__(self, spec: Spec, maker: Maker) -> None:
        super().__init__()
        self.linear = maker.linear(maker.inputs, spec.width, spec.bias)
        self.norm = maker.norm(spec.width)

    def forward(self, h: Tensor, graph: Adjacency) -> Tensor:
        total = normalised_sum(self.linear.without_bias(h), graph)
        return torch.relu(self.norm(self.linear.plus_bias(total)))

    def explain(self, h: Tensor, graph: Adjacency) -> Iterator[Step | Messages]:
        """W is linear, so the sum is shown before it, where the numbers can be followed."""
        arcs, root = graph.with_loops, _inverse_root(h, graph)
        yield Messages(arcs, arcs.at_u(h), arcs.at_u(root) * arcs.at_v(root), "1/√(d̂ᵤ·d̂ᵥ)")
        yield Step("aggregate", "weighted sum", normalised_sum(h, graph))

    def mixing(self, graph: Adjacency, z: Tensor | None = None, a: Tensor | None = None) -> Mixing:
        words = (
            r"Each node $v$ adds up its own row and its neighbours' rows, each $u$ divided by "
            r"$\sqrt{(d_u + 1)(d_v + 1)}$."
        )
        definition = r"M = (D + I)^{-1/2} (A + I) (D + I)^{-1/2}, \quad D = \text{the degrees}"
        return Mixing(
            lambda h: normalised_sum(h, graph),
            words,
            definition,
            limit="Connected nodes all get one vector, times √(degree + 1).",
            arithmetic=self.weight_arithmetic,
        )

    def weight_arithmetic(self, d_u: int, d_v: int) -> str:
        return f"1/√({d_u + 1}·{d_v + 1})"

    def weight_free(self, h: Tensor, graph: Adjacency) -> Tensor:
        return normalised_sum(h, graph)

    def formula(self) -> str:
        total = r"\sum_{u \in N(v) \cup \{v\}} \frac{h_u}{\sqrt{\hat d_u\,\hat d_v}}"
        b = " + b" * (self.linear.bias is not None)
        return rf"h'_v = \mathrm{{ReLU}}\Big(W {total}{b}\Big),\quad \hat d = d + 1"


make = GCNLayer


def normalised_sum(h: Tensor, graph: Adjacency) -> Tensor:
    """D̂^(−1/2) · (A + I) · D̂^(−1/2) · h"""
    root = _inverse_root(h, graph)
    sent = root * h
    return root * (sent + graph.sum(sent))


def _inverse_root(like: Tensor, graph: Adjacency) -> Tensor:
    return (graph.degree(like) + 1).rsqrt()
