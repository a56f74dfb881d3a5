"""GIN's layer, and its mean and max ablations. The one-layer mean is the paper's form of GCN.

    sum:        h'(v) = f((1 + ε)·h(v) + Σ m(u, v))
    mean, max:  h'(v) = f(mean or max of h over v and its neighbours)

m(u, v) is h(u), or with edge labels σ(h(u) + E·e(u, v)) as in GINE. Without σ the sum would lose
which label came with which neighbour.
"""

from collections.abc import Iterator
from functools import partial

import torch
from torch import Tensor, nn

from gnnviz.models.architectures.gin.spec import Spec
from gnnviz.models.architectures.nn.adjacency import Adjacency
from gnnviz.models.architectures.nn.layer import FACTOR_OF_ONES, Layer, Maker, Messages, Mixer, Step


class Sine(nn.Module):
    """sin(3x). It has no flat region, and the 3 stretches gaps enough that they do not fade."""

    def forward(self, x: Tensor) -> Tensor:
        return torch.sin(3 * x)


class _WithMLP(Layer):
    """A layer with GIN's update f, held in `mlp`, and the TeX for that update."""

    form = "plain"

    def __init__(self, spec: Spec, maker: Maker) -> None:
        super().__init__()
        self.spec = spec
        self.activation = Sine() if spec.update == "sine" else nn.ReLU(inplace=True)
        self.mlp = nn.Sequential()
        for length in (maker.inputs, spec.width)[: 1 if spec.update == "linear" else 2]:
            norm = [maker.norm(spec.width)] if maker.normed else []
            self.mlp.extend([maker.linear(length, spec.width, spec.bias), *norm, self.activation])
        epsilon = torch.tensor(float(spec.epsilon), dtype=torch.float64, device="cpu")
        self.epsilon = nn.Parameter(epsilon, requires_grad=spec.learn_epsilon)  # saved by all

    def _equation(self, inner: str) -> str:
        if self.spec.update == "linear":
            b = " + b" if self.spec.bias else ""
            return rf"h'_v = \mathrm{{ReLU}}\Big(W \big({inner}\big){b}\Big)"
        kind = r"_{\sin}" if self.spec.update == "sine" else ""
        return rf"h'_v = \mathrm{{MLP}}{kind}\Big({inner}\Big)"


class GINLayer(_WithMLP):
    def forward(self, h: Tensor, graph: Adjacency) -> Tensor:
        out: Tensor = self.mlp(self.pooled(h, graph))
        return out

    def pooled(self, h: Tensor, graph: Adjacency) -> Tensor:
        return (1 + self.epsilon) * h + self.gathered(h, graph)

    def mixer(self, graph: Adjacency, z: Tensor | None = None, a: Tensor | None = None) -> Mixer:
        times = f"{1 + self.spec.epsilon:g}" if self.spec.epsilon else ""
        centre = f"{times} times its own" if times else "its own"
        words = f"Each node adds its neighbours' rows to {centre}."
        limit = "Connected nodes all get one vector, times a factor that is largest at the hubs."
        return Mixer(
            partial(self.pooled, graph=graph),
            words,
            f"M = A + {times}I",
            limit=limit,
            factor=FACTOR_OF_ONES,
        )

    def gathered(self, h: Tensor, graph: Adjacency) -> Tensor:
        return graph.sum(h)

    def message(self, h: Tensor, arcs: Adjacency) -> Tensor:
        return arcs.at_u(h)

    def explain(self, h: Tensor, graph: Adjacency) -> Iterator[Step | Messages]:
        yield Messages(graph, self.message(h, graph))
        yield Step("aggregate", "sum of the messages", self.gathered(h, graph))
        yield Step("aggregate", "(1 + ε) · own + sum", self.pooled(h, graph))

    def weight_free(self, h: Tensor, graph: Adjacency) -> Tensor | None:
        if self.spec.learn_epsilon:
            return torch.cat([h, graph.sum(h)], dim=1)
        return (1 + self.epsilon) * h + graph.sum(h)

    def formula(self, message: str = "h_u") -> str:
        inner = rf"(1 + \varepsilon)\,h_v + \sum_{{u \in N(v)}} {message}"
        return rf"{self._equation(inner)},\quad \varepsilon = {self.epsilon.item():g}"


class GINELayer(GINLayer):
    def __init__(self, spec: Spec, maker: Maker) -> None:
        super().__init__(spec, maker)
        self.edge = maker.linear(maker.edge_inputs, maker.inputs, spec.bias)

    def gathered(self, h: Tensor, graph: Adjacency) -> Tensor:
        return graph.aggregate("sum", lambda arcs: self.message(h, arcs))

    def message(self, h: Tensor, arcs: Adjacency) -> Tensor:
        sent: Tensor = self.activation(arcs.at_u(h) + self.edge(arcs.edge_features))
        return sent

    def weight_free(self, h: Tensor, graph: Adjacency) -> None:
        return None

    def formula(self, message: str = r"(h_u + E\,e_{uv})") -> str:
        return super().formula(
            (r"\sin 3" if self.spec.update == "sine" else r"\mathrm{ReLU}") + message
        )


class MeanLayer(_WithMLP):
    def forward(self, h: Tensor, graph: Adjacency) -> Tensor:
        out: Tensor = self.mlp(self.pooled(h, graph))
        return out

    def pooled(self, h: Tensor, graph: Adjacency) -> Tensor:
        return (h + graph.sum(h)) / (graph.degree(h) + 1)

    def mixer(self, graph: Adjacency, z: Tensor | None = None, a: Tensor | None = None) -> Mixer:
        words = "Each node takes the mean of its own row and its neighbours' rows."
        definition = r"M = (D + I)^{-1} (A + I), \quad D = \text{the degrees}"
        return Mixer(
            partial(self.pooled, graph=graph),
            words,
            definition,
            limit="Connected nodes all get the mean of their inputs, weighted by degree + 1.",
            arithmetic=lambda u, v: (
                f"{graph.count(u, v) + (u == v)}/({graph.segments.degree[v]} + 1)"
            ),
        )

    def explain(self, h: Tensor, graph: Adjacency) -> Iterator[Step | Messages]:
        yield Messages(graph, graph.at_u(h))
        yield Step(
            "aggregate", f"{self.spec.aggregator}, own vector included", self.pooled(h, graph)
        )

    def weight_free(self, h: Tensor, graph: Adjacency) -> Tensor:
        return self.pooled(h, graph)

    def formula(self) -> str:
        operator = rf"\operatorname*{{{self.spec.aggregator}}}"
        return self._equation(rf"{operator}_{{u \in N(v) \cup \{{v\}}}} h_u")


class MaxLayer(MeanLayer):
    def pooled(self, h: Tensor, graph: Adjacency) -> Tensor:
        largest = graph.aggregate("max", lambda arcs: arcs.at_u(h))
        return h.maximum(largest.where(graph.degree(h) > 0, h))

    def mixer(self, graph: Adjacency, z: Tensor | None = None, a: Tensor | None = None) -> Mixer:
        words = "In each column, a node takes the largest of its own and its neighbours' numbers."
        product = r"\max_{A + I}\,H"
        limit = "Connected nodes all get the largest of their inputs."
        return Mixer(partial(self.pooled, graph=graph), words, "", product, False, limit)


def make(spec: Spec, maker: Maker) -> Layer:
    kinds = {
        "sum": GINELayer if maker.edge_inputs else GINLayer,
        "mean": MeanLayer,
        "max": MaxLayer,
    }
    return kinds[spec.aggregator](spec, maker)
