"""GCN's layer, which is PyG's `GCNConv` and then ReLU.

    h'(v) = ReLU(Σ w(u, v)·W·h(u) / √(d̂ᵤ·d̂ᵥ) + b),  over v and its neighbours u

Every node has exactly one loop. An edge's weight w is 1 unless it is given, and d̂ adds up the
weights of the arcs into a node: in a plain graph, that is the degree plus one.
"""

from collections.abc import Iterator

import torch
from torch import Tensor

from gnnviz.models.architectures.gcn.spec import Spec
from gnnviz.models.architectures.nn.adjacency import Adjacency
from gnnviz.models.architectures.nn.layer import Layer, Maker, Messages, Mixer, Step


class GCNLayer(Layer):
    form = "plain"
    numerator = "1"
    words = (
        r"Each node $v$ adds up its own row and its neighbours' rows, each $u$ divided by "
        r"$\sqrt{(d_u + 1)(d_v + 1)}$."
    )

    def __init__(self, spec: Spec, maker: Maker) -> None:
        super().__init__()
        self.linear = maker.linear(maker.inputs, spec.width, spec.bias)
        self.norm = maker.norm(spec.width)

    def forward(self, h: Tensor, graph: Adjacency) -> Tensor:
        total = self.normalised_sum(self.linear.without_bias(h), graph)
        return torch.relu(self.norm(self.linear.plus_bias(total)))

    def normalised_sum(self, h: Tensor, graph: Adjacency) -> Tensor:
        """D̂^(−1/2) · Â · D̂^(−1/2) · h"""
        root = self.degree(h, graph).rsqrt()
        sent = root * h
        return root * (sent + graph.without_loops.sum(sent))

    def degree(self, like: Tensor, graph: Adjacency) -> Tensor:
        """d̂: each node's degree, its one loop included."""
        return graph.without_loops.degree(like) + 1

    def weights(self, arcs: Adjacency) -> Tensor:
        return torch.ones_like(arcs.edge_index[0]).view(-1, 1)

    def explain(self, h: Tensor, graph: Adjacency) -> Iterator[Step | Messages]:
        """The steps of the layer, with the sum before W.

        W is linear, so the sum is shown before it, where the numbers can be followed.
        """
        arcs, degree = graph.with_loops, self.degree(h, graph)
        w, d_u, d_v = self.weights(arcs), arcs.at_u(degree), arcs.at_v(degree)
        yield Messages(
            arcs,
            arcs.at_u(h),
            w * d_u.rsqrt() * d_v.rsqrt(),
            f"{self.numerator}/√(d̂ᵤ·d̂ᵥ)",
            lambda arc: _fraction(w[arc], d_u[arc], d_v[arc]),
        )
        yield Step("aggregate", "weighted sum", self.normalised_sum(h, graph))

    def mixer(self, graph: Adjacency, z: Tensor | None = None, a: Tensor | None = None) -> Mixer:
        def arithmetic(u: int, v: int) -> str:
            arcs = graph.with_loops
            (source, target), w = arcs.edge_index, self.weights(arcs)
            sums = (source == u) & (target == v), target == u, target == v
            return _fraction(*(float(w[picked.numpy()].sum(0)[0]) for picked in sums))

        words = self.words
        definition = r"M = (D + I)^{-1/2} (A + I) (D + I)^{-1/2}, \quad D = \text{the degrees}"
        if graph.has_loops or graph.edge_weights is not None:
            words += " Every node has exactly one loop."
            definition = r"M = \hat D^{-1/2} \hat A \hat D^{-1/2}, \quad \hat D = \text{row sums}"
        return Mixer(
            lambda h: self.normalised_sum(h, graph),
            words,
            definition,
            limit="Connected nodes all get one vector, times √(degree + 1).",
            arithmetic=arithmetic,
            resting=lambda ones: self.degree(ones, graph).sqrt(),
            factor="√(degree + 1)",
        )

    def weight_free(self, h: Tensor, graph: Adjacency) -> Tensor:
        return self.normalised_sum(h, graph)

    def formula(self, term: str = "h_u", degree: str = "d + 1") -> str:
        total = r"\sum_{u \in N(v) \cup \{v\}} \frac{" + term + r"}{\sqrt{\hat d_u\,\hat d_v}}"
        b = " + b" if self.linear.bias is not None else ""
        return rf"h'_v = \mathrm{{ReLU}}\Big(W {total}{b}\Big),\quad \hat d = {degree}"


class WeightedGCNLayer(GCNLayer):
    numerator = "w"
    words = (
        r"Each node $v$ adds up its own row and its neighbours' rows, each times "
        r"$w_{uv} / \sqrt{\hat d_u \hat d_v}$, where $\hat d$ adds up the weights into a node."
    )

    def normalised_sum(self, h: Tensor, graph: Adjacency) -> Tensor:
        root = self.degree(h, graph).rsqrt()
        sent = root * h
        return root * graph.with_loops.aggregate("sum", lambda a: self.weights(a) * a.at_u(sent))

    def degree(self, like: Tensor, graph: Adjacency) -> Tensor:
        return graph.with_loops.aggregate("sum", self.weights)

    def weights(self, arcs: Adjacency) -> Tensor:
        assert arcs.edge_weights is not None
        return arcs.edge_weights

    def formula(self, term: str = r"w_{uv}\,h_u", degree: str = r"\sum w") -> str:
        return super().formula(term, degree)


def make(spec: Spec, maker: Maker) -> Layer:
    return (WeightedGCNLayer if maker.edge_inputs else GCNLayer)(spec, maker)


def _fraction(w: Tensor | float, d_u: Tensor | float, d_v: Tensor | float) -> str:
    return f"{float(w):g}/√({float(d_u):g}·{float(d_v):g})"
