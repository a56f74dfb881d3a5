"""PNA's layer.

    h'(v) = ReLU(U(h(v), ⊕ M(h(v), e(u, v), h(u))))        ⊕ = scalers ⊗ aggregators

M and U are linear. With T towers each works on F / T of the features, and one more linear map
mixes their outputs. An input of another length than F is first mapped to F.
"""

from collections.abc import Iterable, Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from gnnviz.models.aggregation import notation
from gnnviz.models.aggregation.aggregators import AGGREGATORS, Capture, aggregator
from gnnviz.models.aggregation.scalers import SCALERS, scaler
from gnnviz.models.architectures.nn.adjacency import Adjacency, Message
from gnnviz.models.architectures.nn.aggregation import Aggregation
from gnnviz.models.architectures.nn.layer import Layer, Maker, Messages, Step, varying
from gnnviz.models.architectures.nn.weights import Linear
from gnnviz.models.architectures.pna.spec import Spec


class PNALayer(Layer):
    def __init__(self, spec: Spec, maker: Maker) -> None:
        super().__init__()
        self.spec = spec
        width, share = spec.width, spec.width // spec.towers
        blocks = len(spec.aggregators) * len(spec.scalers) + 1

        def towers(length: int) -> nn.ModuleList:
            return nn.ModuleList(maker.linear(length, share, spec.bias) for _ in range(spec.towers))

        fits = maker.inputs == width
        self.embed = nn.Identity() if fits else maker.linear(maker.inputs, width, spec.bias)
        self.messages = towers(2 * share)  # M, on [h(v), h(u)]
        self.updates = towers(blocks * share)  # U
        self.mix = maker.linear(width, width, spec.bias) if spec.towers > 1 else nn.Identity()
        self.edge = maker.linear(maker.edge_inputs, width, False) if maker.edge_inputs else None
        self.norm = maker.norm(width)
        self.aggregation = Aggregation(spec.aggregators)

    def forward(self, h: Tensor, graph: Adjacency) -> Tensor:
        h = self.embed(h)
        aggregates = self.aggregation(graph, self.message(h))
        scalers = [graph.scaler(name, h) for name in self.spec.scalers]
        return torch.relu(self.norm(self.mix(self.update(h, aggregates, scalers))))

    def message(self, h: Tensor) -> Message:
        """The message function M, whose two linear halves are applied once a node."""
        halves = [(m.weight.chunk(2, dim=1), m.bias) for m in _linears(self.messages)]
        towers = list(zip(self._split(h), halves, strict=True))
        of_v = _join([linear(x, weight[0], bias) for x, (weight, bias) in towers])
        of_u = _join([linear(x, weight[1]) for x, (weight, _) in towers])

        def along(arcs: Adjacency) -> Tensor:
            ends = arcs.at_v(of_v) + arcs.at_u(of_u)
            return ends + self.edge(arcs.edge_features) if self.edge else ends

        return along

    def update(self, h: Tensor, aggregates: list[Tensor], scalers: list[Tensor]) -> Tensor:
        """The update U, applied tower by tower."""
        towers = zip(_linears(self.updates), *map(self._split, (h, *aggregates)), strict=True)
        return _join([_scaled_update(u, x, _join(blocks), scalers) for u, x, *blocks in towers])

    def _split(self, x: Tensor) -> Sequence[Tensor]:
        return x.chunk(self.spec.towers, dim=1) if self.spec.towers > 1 else [x]

    def explain(self, h: Tensor, graph: Adjacency) -> Iterator[Step | Messages]:
        spec = self.spec
        if isinstance(self.embed, Linear):
            yield Step("input", "own vector, mapped to the width", h := self.embed(h))
        yield Messages(graph, self.message(h)(graph))
        aggregates = self.aggregation(graph, self.message(h))
        scalers = {name: graph.scaler(name, h) for name in spec.scalers}
        titles = [aggregator(text).title for text in spec.aggregators]
        named = list(zip(titles, aggregates, strict=True))
        yield from (Step("aggregate", name, rows) for name, rows in named)
        for text, factors in scalers.items():
            for name, rows in named if text != "identity" else ():
                product = " × ".join(f"({part})" if " " in part else part for part in (name, text))
                yield Step("scaled", product, rows * factors, factors)
        if spec.towers > 1:
            yield Step(
                "update", "U, tower by tower", self.update(h, aggregates, [*scalers.values()])
            )

    def weight_free(self, h: Tensor, graph: Adjacency) -> Tensor | None:
        """The aggregates of the raw inputs, where they fix the output whatever the weights.

        A linear M maps raw aggregates to the real ones. A negative weight swaps max and min.
        """
        x, chosen = varying(h), [aggregator(text) for text in self.spec.aggregators]
        passing = ("vectors", "numbers") if x.size(1) == 1 else ("vectors",)
        if self.edge or any(a.affine_on not in passing for a in chosen):
            return None
        both = torch.cat([x, -x], dim=1)
        counts = self.spec.scales or any(a.captures == Capture.MULTISET for a in chosen)
        degree = graph.degree(h) if counts else graph.degree(h).clamp(max=1)
        raw = graph.aggregate_each(self.spec.aggregators, lambda arcs: arcs.at_u(both))
        return torch.cat([h, degree, *raw], dim=1)

    def formula(self) -> str:
        def column(entries: Iterable[str]) -> str:
            return r"[\," + r",\ ".join(entries) + r"\,]"

        scalers = (
            rf"\text{{{text}}}" if text in SCALERS else scaler(text).tex
            for text in self.spec.scalers
        )
        aggregators = (
            rf"\text{{{a.formula}}}" if a.formula in AGGREGATORS else notation.tex(a.tree)
            for a in self.aggregation.present()
        )
        message = "M(h_v, e_{uv}, h_u)" if self.edge else "M(h_v, h_u)"
        update = rf"U\big(h_v,\ \bigoplus_{{u \in N(v)}} {message}\big)"
        mixed = rf"W\,[\,{update}\,]_{{\text{{towers}}}}" if self.spec.towers > 1 else update
        operator = rf"{column(scalers)} \otimes {column(aggregators)}"
        layer = rf"h'_v = \mathrm{{ReLU}}\Big({mixed}\Big)"
        return rf"\begin{{gathered}} {layer} \\ \bigoplus = {operator} \end{{gathered}}"


make = PNALayer


def _linears(towers: nn.ModuleList) -> list[Linear]:
    return [tower for tower in towers if isinstance(tower, Linear)]


def _join(parts: Sequence[Tensor]) -> Tensor:
    return parts[0] if len(parts) == 1 else torch.cat(tuple(parts), dim=1)


def _scaled_update(u: Linear, h: Tensor, aggregates: Tensor, scalers: list[Tensor]) -> Tensor:
    """U·[h, S₁·aggregates, S₂·aggregates, …].

    A scaler is one number a node, so it can be applied after U, to F numbers instead of 4F.
    """
    to_h, *to_scaled = u.weight.split([h.size(1), *[aggregates.size(1)] * len(scalers)], dim=1)  # type: ignore[no-untyped-call]
    out = linear(h, to_h, u.bias)
    terms = linear(aggregates, torch.cat(to_scaled)).chunk(len(scalers), dim=1)
    for term, factors in zip(terms, scalers, strict=True):
        out = out.addcmul(term, factors)
    return out
