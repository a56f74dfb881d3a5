"""Principal neighbourhood aggregation (Corso et al., 2020).

    h'(v) = ReLU(U(h(v), ⊕ M(h(v), e(u, v), h(u))))        ⊕ = scalers ⊗ aggregators

M and U are linear. With T towers each works on F / T of the features, and one more linear map
mixes their outputs. An input of another length than F is first mapped to F.
"""

import torch
from torch import Tensor, nn
from torch_geometric.typing import OptTensor

from gnnviz.nn.groups import Groups
from gnnviz.nn.layer import UNTRACED, Layer, Trace, Wiring
from gnnviz.nn.scalers import scale
from gnnviz.nn.weights import Linear
from gnnviz.specs import ModelSpec


class PNALayer(Layer):
    def __init__(
        self, spec: ModelSpec, inputs: int, edge_inputs: int, generator: torch.Generator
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

    def forward(self, x: Tensor, wiring: Wiring, trace: Trace = UNTRACED) -> Tensor:
        if self.embed:
            x = trace.note("input", "own vector, mapped to the width", self.embed(x))
        own = torch.unflatten(x, 1, (self.spec.towers, -1))  # (nodes, towers, share)
        centre, neighbour = self._message_terms(own)
        aggregates = self.propagate(
            wiring.edge_index,
            centre=centre,
            neighbour=neighbour,
            edge_term=self.edge(wiring.edge_features) if self.edge else None,
            groups=wiring.groups,
            trace=trace,
        )
        blocks = [own]
        for scaler in self.spec.scalers:
            factors = scale(scaler, wiring.groups.counts(x), wiring.delta)
            for name, aggregate in zip(self.spec.aggregators, aggregates, strict=True):
                if scaler != "identity":
                    scaled = aggregate * factors
                    trace.note("scaled", f"{name} × {scaler}", scaled, factors)
                    blocks.append(scaled.view_as(own))
                else:
                    blocks.append(aggregate.view_as(own))
        joined = torch.cat(blocks, -1)  # (nodes, towers, blocks · share)
        out = torch.cat([update(joined[:, t]) for t, update in enumerate(self.updates)], -1)
        if self.mix:
            out = self.mix(trace.note("update", "U, tower by tower", out))
        return trace.note("output", "output", out.relu())

    def _message_terms(self, own: Tensor) -> tuple[Tensor, Tensor]:
        """M is linear, so its two halves are applied once a node, not once an arc."""
        centre, neighbour = [], []
        for t, linear in enumerate(self.messages):
            assert isinstance(linear, Linear)
            to_centre, to_neighbour = linear.weight.chunk(2, dim=1)
            centre.append(nn.functional.linear(own[:, t], to_centre, linear.bias))
            neighbour.append(nn.functional.linear(own[:, t], to_neighbour))
        return torch.cat(centre, -1), torch.cat(neighbour, -1)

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
