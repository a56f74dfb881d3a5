"""Principal neighbourhood aggregation (Corso et al., 2020).

    h'(v) = ReLU(U(h(v), ⊕ M(h(v), e(u, v), h(u))))        ⊕ = scalers ⊗ aggregators

M and U are linear. With T towers each works on F / T of the features, and one more linear map
mixes their outputs. An input of another length than F is first mapped to F.
"""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import linear
from torch_geometric.typing import OptTensor

from gnnviz.nn.groups import Groups
from gnnviz.nn.layer import UNTRACED, Layer, Trace, Wiring
from gnnviz.nn.scalers import scale
from gnnviz.nn.weights import Linear, Norm
from gnnviz.specs import ModelSpec


def _linears(towers: nn.ModuleList) -> list[Linear]:
    return [tower for tower in towers if isinstance(tower, Linear)]


def _join(parts: Sequence[Tensor]) -> Tensor:
    return parts[0] if len(parts) == 1 else torch.cat(tuple(parts), dim=1)


def _update(u: Linear, own: Tensor, aggregates: Tensor, factors: list[Tensor]) -> Tensor:
    """U·[own, S₁·aggregates, S₂·aggregates, …].

    A scaler is one number a node, so it can be applied after U, to F numbers instead of 4F.
    """
    to_own, *to_scaled = u.weight.split([own.size(1), *[aggregates.size(1)] * len(factors)], dim=1)  # type: ignore[no-untyped-call]
    out = linear(own, to_own, u.bias)
    terms = linear(aggregates, torch.cat(to_scaled)).chunk(len(factors), dim=1)
    for term, factor in zip(terms, factors, strict=True):
        out = out.addcmul(term, factor)
    return out


class PNALayer(Layer):
    def __init__(
        self, spec: ModelSpec, inputs: int, edge_inputs: int, norm: bool, generator: torch.Generator
    ) -> None:
        super().__init__()
        self.spec = spec
        width, share = spec.width, spec.width // spec.towers
        blocks = len(spec.aggregators) * len(spec.scalers) + 1

        def towers(length: int) -> nn.ModuleList:
            return nn.ModuleList(
                Linear(length, share, spec.bias, generator) for _ in range(spec.towers)
            )

        self.embed = Linear(inputs, width, spec.bias, generator) if inputs != width else None
        self.messages = towers(2 * share)  # M, on [h(v), h(u)]
        self.updates = towers(blocks * share)  # U
        self.mix = Linear(width, width, spec.bias, generator) if spec.towers > 1 else None
        self.edge = Linear(edge_inputs, width, False, generator) if edge_inputs else None
        self.norm = Norm(width) if norm else nn.Identity()

    def forward(self, x: Tensor, wiring: Wiring, trace: Trace = UNTRACED) -> Tensor:
        if self.embed:
            x = trace.note("input", "own vector, mapped to the width", self.embed(x))
        own = self._split(x)
        # M is linear, so its two halves are applied once a node, not once an arc.
        halves = [(m.weight.chunk(2, dim=1), m.bias) for m in _linears(self.messages)]
        aggregates = self.gather(
            wiring,
            trace,
            self.edge,
            centre=_join([linear(h, w[0], b) for h, (w, b) in zip(own, halves, strict=True)]),
            neighbour=_join([linear(h, w[1]) for h, (w, _) in zip(own, halves, strict=True)]),
        )
        degree = wiring.groups.counts(x)
        factors = [
            wiring.groups.kept(
                (name, x.dtype, wiring.delta), partial(scale, name, degree, wiring.delta)
            )
            for name in self.spec.scalers
        ]
        if trace is not UNTRACED:
            self._note_scaled(aggregates, factors, trace)
        by_tower = zip(_linears(self.updates), own, *map(self._split, aggregates), strict=True)
        out = _join([_update(u, h, _join(blocks), factors) for u, h, *blocks in by_tower])
        if self.mix:
            out = self.mix(trace.note("update", "U, tower by tower", out))
        return trace.note("output", "output", self.norm(out).relu())

    def _split(self, x: Tensor) -> Sequence[Tensor]:
        return x.chunk(self.spec.towers, dim=1) if self.spec.towers > 1 else [x]

    def _note_scaled(self, aggregates: list[Tensor], factors: list[Tensor], trace: Trace) -> None:
        for scaler, factor in zip(self.spec.scalers, factors, strict=True):
            for name, aggregate in zip(self.spec.aggregators, aggregates, strict=True):
                if scaler != "identity":
                    trace.note("scaled", f"{name} × {scaler}", aggregate * factor, factor)

    def message(self, centre_i: Tensor, neighbour_j: Tensor, edge_term: OptTensor) -> Tensor:
        return centre_i + neighbour_j if edge_term is None else centre_i + neighbour_j + edge_term

    def aggregate(self, inputs: Tensor, groups: Groups, trace: Trace) -> list[Tensor]:
        trace.note("message", "message", inputs)
        return [
            trace.note("aggregate", name, groups.aggregate(name, inputs))
            for name in self.spec.aggregators
        ]

    def formula(self) -> str:
        def column(names: tuple[str, ...]) -> str:
            return r"[\,\text{" + ", ".join(names) + r"}\,]"

        message = "M(h_v, e_{uv}, h_u)" if self.edge else "M(h_v, h_u)"
        update = rf"U\big(h_v,\ \bigoplus_{{u \in N(v)}} {message}\big)"
        mixed = rf"W\,[\,{update}\,]_{{\text{{towers}}}}" if self.mix else update
        operator = rf"{column(self.spec.scalers)} \otimes {column(self.spec.aggregators)}"
        layer = rf"h'_v = \mathrm{{ReLU}}\Big({mixed}\Big)"
        return rf"\begin{{gathered}} {layer} \\ \small \oplus = {operator} \end{{gathered}}"
