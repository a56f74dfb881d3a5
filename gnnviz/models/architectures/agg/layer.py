"""The layer of `agg:A`, for any aggregator A.

    h'(v) = SiLU(U·[h(v), A of m(u) over the neighbours u] + c)        m(u) = 2·sigmoid(W·h(u) + b)

Messages lie between 0 and 2, so that a formula may take their logs, roots and products at any
depth. SiLU is nowhere linear, so a readout does not cancel what the aggregator has told apart, as
it often does after a random ReLU. Raw messages are h(u), as in PyG's `SAGEConv(aggr=A)`.
"""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import silu

from gnnviz.models.architectures.agg.spec import Spec
from gnnviz.models.architectures.nn.adjacency import Adjacency
from gnnviz.models.architectures.nn.aggregation import Aggregation
from gnnviz.models.architectures.nn.layer import FACTOR_OF_ONES, Layer, Maker, Messages, Mixer, Step


class AggregatorLayer(Layer):
    form = "plain"

    def __init__(self, spec: Spec, maker: Maker) -> None:
        super().__init__()
        self.spec, raw = spec, spec.messages == "raw"
        self.project = None if raw else maker.linear(maker.inputs, spec.width, spec.bias)
        sent = maker.inputs if raw else spec.width
        self.combine = maker.linear(maker.inputs + sent, spec.width, spec.bias)
        self.norm = maker.norm(spec.width)
        self.aggregation = Aggregation(spec.aggregators)

    def forward(self, h: Tensor, graph: Adjacency) -> Tensor:
        pooled = self.pooled(self.sent(h), graph)
        return silu(self.norm(self.combine(torch.cat([h, pooled], dim=1))))

    def sent(self, h: Tensor) -> Tensor:
        """The message that each node sends."""
        return 2 * torch.sigmoid(self.project(h)) if self.project else h

    def pooled(self, rows: Tensor, graph: Adjacency) -> Tensor:
        pooled: Tensor = self.aggregation(graph, lambda arcs: arcs.at_u(rows))[0]
        return pooled

    def explain(self, h: Tensor, graph: Adjacency) -> Iterator[Step | Messages]:
        yield Messages(graph, graph.at_u(sent := self.sent(h)))
        title = self.spec.aggregator.title
        yield Step("aggregate", f"{title} of the messages", self.pooled(sent, graph))

    def mixer(self, graph: Adjacency, z: Tensor | None = None, a: Tensor | None = None) -> Mixer:
        """The aggregate of the neighbours alone, without the node's own row."""
        (chosen,) = self.aggregation.present()
        words = (
            f"In each column, a node takes ${chosen.tex}$ of its $d$ neighbours' numbers $x$. Its "
            "own number takes no part, and without neighbours it gets 0."
        )
        return Mixer(
            lambda h: self.pooled(h, graph),
            words,
            "",
            r"M\,H" if chosen.linear else r"\mathrm{aggregate}_A\,H",
            chosen.linear,
            factor=FACTOR_OF_ONES,
            aggregator=chosen.title,
            counts=graph.sum,
        )

    def weight_free(self, h: Tensor, graph: Adjacency) -> Tensor | None:
        if self.project or self.spec.aggregator.learned:
            return None
        return torch.cat([h, self.pooled(h, graph)], dim=1)

    def formula(self) -> str:
        b, c = (" + b", " + c") if self.spec.bias else ("", "")
        message = rf"2\,\mathrm{{sigmoid}}(W h_u{b})" if self.project else "h_u"
        layer = rf"h'_v = \mathrm{{SiLU}}\Big(U \big[\,h_v,\ a_v\big]{c}\Big)"
        pooled = rf"a_v = {self.aggregation.present()[0].tex}"
        sent = rf"x = {message},\ u \in N(v)"
        return rf"\begin{{gathered}} {layer} \\ {pooled} \\ {sent} \end{{gathered}}"


make = AggregatorLayer
