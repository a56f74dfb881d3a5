"""GraphSAGE with max pooling, as the GIN paper states it.

a(v) = max of ReLU(W·h(u))        h'(v) = ReLU(U·[h(v), a(v)])
"""

import torch
from torch import Tensor, nn

from gnnviz.nn.groups import Groups
from gnnviz.nn.layer import UNTRACED, Layer, Trace, Wiring
from gnnviz.nn.weights import Linear, Norm
from gnnviz.specs import ModelSpec


class SAGELayer(Layer):
    def __init__(
        self,
        spec: ModelSpec,
        inputs: int,
        _edge_inputs: int,
        norm: bool,
        generator: torch.Generator,
    ) -> None:
        super().__init__()
        self.project = Linear(inputs, spec.width, spec.bias, generator)
        self.combine = Linear(inputs + spec.width, spec.width, spec.bias, generator)
        self.norm = Norm(spec.width) if norm else nn.Identity()

    def forward(self, x: Tensor, wiring: Wiring, trace: Trace = UNTRACED) -> Tensor:
        pooled = self.gather(wiring, trace, None, x=self.project(x).relu())
        trace.note("aggregate", "max of the messages", pooled)
        return trace.note(
            "output", "output", self.norm(self.combine(torch.cat([x, pooled], -1))).relu()
        )

    def message(self, x_j: Tensor) -> Tensor:
        return x_j

    def aggregate(self, inputs: Tensor, groups: Groups, trace: Trace) -> Tensor:
        return groups.aggregate("max", trace.note("message", "message", inputs))

    def formula(self) -> str:
        b, c = ("", "") if self.project.bias is None else (" + b", " + c")
        pooled = rf"\max_{{u \in N(v)}} \mathrm{{ReLU}}(W h_u{b})"
        return rf"h'_v = \mathrm{{ReLU}}\Big(U \big[\,h_v,\ {pooled}\big]{c}\Big)"
