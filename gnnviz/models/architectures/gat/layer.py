"""The attention layers, which are PyG's `GATConv` and `GATv2Conv`, and then ELU. In each head:

    h'(v) = ELU(Σ α(u, v)·W·h(u) + b),    α = softmax of e over v and its neighbours u

    GAT:    e(u, v) = LeakyReLU(a·W·h(u) + a'·W·h(v))
    GATv2:  e(u, v) = a·LeakyReLU(W·h(u) + W'·h(v))

GAT's scores rise with a·W·h(u) for every v, so all nodes rank their neighbours alike. The heads
share the width, and their outputs are joined. The graph's own loops give way to one a node.

As with PyG's `edge_dim`, an edge's features x add c·E·x to GAT's score, and E·x inside GATv2's.
"""

from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn.functional import elu, leaky_relu

from gnnviz.models.architectures.gat.spec import Spec
from gnnviz.models.architectures.nn.adjacency import Adjacency, Message
from gnnviz.models.architectures.nn.layer import Layer, Maker, Messages, Mixer, Step

_SLOPE = 0.2


class _Attention(Layer):
    norm: nn.Module  # made after a subclass's other weights, but before those for edges

    def __init__(self, spec: Spec, maker: Maker) -> None:
        super().__init__()
        self.heads = spec.heads
        self.linear = maker.linear(maker.inputs, spec.width, spec.bias)  # W and b

    def forward(self, h: Tensor, graph: Adjacency) -> Tensor:
        return elu(self.norm(self.linear.plus_bias(self.attend(h, graph.with_loops))))

    def attend(self, h: Tensor, graph: Adjacency) -> Tensor:
        """Σ α(u, v)·W·h(u)"""
        z = self.linear.without_bias(h)
        score = self.score(h, self.by_head(z))

        def message(arcs: Adjacency) -> Tensor:
            alpha = arcs.segments.softmax(score(arcs))
            return (alpha.unsqueeze(2) * self.by_head(arcs.at_u(z))).flatten(1)

        return graph.aggregate("sum", message)

    def score(self, h: Tensor, z: Tensor) -> Message:
        """e(u, v), with a column for each head. z is W·h."""
        raise NotImplementedError

    def by_head(self, rows: Tensor) -> Tensor:
        return torch.unflatten(rows, 1, (self.heads, -1))

    def explain(self, h: Tensor, graph: Adjacency) -> Iterator[Step | Messages]:
        arcs, z = graph.with_loops, self.linear.without_bias(h)
        alpha = arcs.segments.softmax(self.score(h, self.by_head(z))(arcs))
        yield Messages(arcs, arcs.at_u(z), alpha, "attention α")
        yield Step("aggregate", "weighted average", self.attend(h, arcs))

    def _equations(self, score: str) -> str:
        b = "" if self.linear.bias is None else " + b"
        total = r"\sum_{u \in N(v) \cup \{v\}} \alpha_{uv}\,W h_u"
        layer = rf"h'_v = \mathrm{{ELU}}\Big({total}{b}\Big)"
        alpha = rf"\alpha_{{uv}} = \operatorname{{softmax}}_u\,{score}"
        return rf"\begin{{gathered}} {layer} \\ {alpha} \end{{gathered}}"


class GATLayer(_Attention):
    form = "attention"

    def __init__(self, spec: Spec, maker: Maker) -> None:
        super().__init__(spec, maker)
        self.a_u = maker.linear(spec.width // spec.heads, spec.heads, False)  # a row a head
        self.a_v = maker.linear(spec.width // spec.heads, spec.heads, False)
        self.norm = maker.norm(spec.width)
        self.edge = self.a_edge = None
        if maker.edge_inputs:
            self.edge = maker.linear(maker.edge_inputs, spec.width, False)  # E
            self.a_edge = maker.linear(spec.width // spec.heads, spec.heads, False)  # c

    def score(self, h: Tensor, z: Tensor) -> Message:
        of_ends = _of_ends(z, self.a_u.weight, self.a_v.weight)

        def score(arcs: Adjacency) -> Tensor:
            total = of_ends(arcs)
            if self.edge and self.a_edge:
                edges = self.by_head(self.edge(arcs.edge_features))
                total = total + (edges * self.a_edge.weight).sum(dim=2)
            return leaky_relu(total, _SLOPE)

        return score

    def mixer(self, graph: Adjacency, z: Tensor | None = None, a: Tensor | None = None) -> Mixer:
        """The attention of one head. W is linear, so it may come after the weighted mean."""
        assert z is not None
        assert a is not None
        arcs = graph.with_loops
        scores = leaky_relu(_of_ends(z[:, None], a[0], a[1])(arcs), _SLOPE)
        alpha = arcs.segments.softmax(scores)
        words = (
            "Each node $v$ scores itself and each neighbour $u$, turns the scores into shares with "
            "a softmax, and takes that weighted mean of their rows."
        )
        definition = (
            rf"e_{{vu}} = \mathrm{{LeakyReLU}}_{{{_SLOPE}}}(a \cdot h_u W + a' \cdot h_v W), "
            r"\quad M_{vu} = \mathrm{softmax}_u\,e_{vu}"
        )
        return Mixer(
            lambda h: arcs.segments.sum(alpha * arcs.at_u(h)), words, definition, scores=scores
        )

    def formula(self) -> str:
        edge = r" + c^\top E\,e_{uv}" if self.edge else ""
        return self._equations(rf"\mathrm{{LeakyReLU}}(a^\top W h_u + a'^\top W h_v{edge})")


class GATv2Layer(_Attention):
    """GATv2's layer. PyG gives W a bias too, which could only add to b and to the bias of W'."""

    def __init__(self, spec: Spec, maker: Maker) -> None:
        super().__init__(spec, maker)
        self.query = maker.linear(maker.inputs, spec.width, spec.bias)  # W'
        self.a = maker.linear(spec.width // spec.heads, spec.heads, False)  # a row a head
        self.norm = maker.norm(spec.width)
        self.edge = (
            maker.linear(maker.edge_inputs, spec.width, False) if maker.edge_inputs else None
        )

    def score(self, h: Tensor, z: Tensor) -> Message:
        query = self.by_head(self.query(h))

        def score(arcs: Adjacency) -> Tensor:
            total = arcs.at_u(z) + arcs.at_v(query)
            if self.edge:
                total = total + self.by_head(self.edge(arcs.edge_features))
            return (leaky_relu(total, _SLOPE) * self.a.weight).sum(dim=2)

        return score

    def formula(self) -> str:
        c = " + c" if self.query.bias is not None else ""
        edge = r" + E\,e_{uv}" if self.edge else ""
        return self._equations(rf"a^\top \mathrm{{LeakyReLU}}(W h_u + W' h_v{edge}{c})")


def _of_ends(z: Tensor, a_u: Tensor, a_v: Tensor) -> Message:
    of_u, of_v = (z * a_u).sum(dim=2), (z * a_v).sum(dim=2)
    return lambda arcs: arcs.at_u(of_u) + arcs.at_v(of_v)


def make(spec: Spec, maker: Maker) -> Layer:
    return (GATv2Layer if spec.dynamic else GATLayer)(spec, maker)
