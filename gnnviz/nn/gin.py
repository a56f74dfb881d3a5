"""GIN and its ablations (Xu et al., 2019). GCN is the one-layer mean.

    sum:        h'(v) = f((1 + ε)·h(v) + Σ m(u, v))
    mean, max:  h'(v) = f(mean or max of h over N(v) ∪ {v})

m(u, v) is h(u), or with edge labels σ(h(u) + E·e(u, v)) as in GINE. Without σ the sum would lose
which label came with which neighbour.
"""

import torch
from torch import Tensor, nn
from torch_geometric.typing import OptTensor

from gnnviz.nn.groups import Groups
from gnnviz.nn.layer import UNTRACED, Layer, Trace, Wiring
from gnnviz.nn.weights import Linear, normed
from gnnviz.specs import ModelSpec


class Sine(nn.Module):
    """sin(3x). It has no flat region, and the 3 stretches gaps enough that they do not fade."""

    def forward(self, x: Tensor) -> Tensor:
        return torch.sin(3 * x)


class GINLayer(Layer):
    def __init__(
        self, spec: ModelSpec, inputs: int, edge_inputs: int, norm: bool, generator: torch.Generator
    ) -> None:
        super().__init__()
        self.spec = spec
        self.activation = Sine() if spec.update == "sine" else nn.ReLU(inplace=True)
        self.mlp = nn.Sequential()
        for length in (inputs,) if spec.update == "linear" else (inputs, spec.width):
            linear = Linear(length, spec.width, spec.bias, generator)
            self.mlp.extend([*normed(linear, norm), self.activation])
        self.edge = Linear(edge_inputs, inputs, spec.bias, generator) if edge_inputs else None
        epsilon = torch.tensor(float(spec.epsilon), dtype=torch.float64, device="cpu")
        self.epsilon = nn.Parameter(epsilon, requires_grad=spec.learn_epsilon)

    def forward(self, x: Tensor, wiring: Wiring, trace: Trace = UNTRACED) -> Tensor:
        kind, own = self.spec.aggregators[0], 1 + self.epsilon  # ε is 0 unless it is a sum
        if kind != "max" and not self.edge and trace is UNTRACED and wiring.groups.in_bags(x):
            total = wiring.groups.sum_around(x, wiring.edge_index[0], own)  # the same, in one step
            mixed = total if kind == "sum" else total / (wiring.groups.counts(x) + 1)
            return trace.note("output", "output", self.mlp(mixed))
        gathered, degree = self.gather(wiring, trace, self.edge, x=x), wiring.groups.counts(x)
        match kind:
            case "sum":
                trace.note("aggregate", "sum of the messages", gathered)
                name, mixed = "(1 + ε) · own + sum", own * x + gathered
            case "mean":
                name, mixed = "mean, own vector included", (x + gathered) / (degree + 1)
            case _:
                name, mixed = "max, own vector included", x.maximum(gathered.where(degree > 0, x))
        return trace.note("output", "output", self.mlp(trace.note("aggregate", name, mixed)))

    def message(self, x_j: Tensor, edge_term: OptTensor) -> Tensor:
        return x_j if edge_term is None else self.activation(x_j + edge_term)

    def aggregate(self, inputs: Tensor, groups: Groups, trace: Trace) -> Tensor:
        name = "max" if self.spec.aggregators == ("max",) else "sum"
        return groups.aggregate(name, trace.note("message", "message", inputs))

    def formula(self) -> str:
        aggregator, message = self.spec.aggregators[0], "h_u"
        if self.edge:
            sine = self.spec.update == "sine"
            message = (r"\sin 3" if sine else r"\mathrm{ReLU}") + r"(h_u + E\,e_{uv})"
        if aggregator == "sum":
            inner = rf"(1 + \varepsilon)\,h_v + \sum_{{u \in N(v)}} {message}"
        else:
            inner = rf"\operatorname*{{{aggregator}}}_{{u \in N(v) \cup \{{v\}}}} h_u"
        if self.spec.update == "linear":
            outer = rf"\mathrm{{ReLU}}\Big(W \big({inner}\big){' + b' * self.spec.bias}\Big)"
        else:
            kind = r"_{\sin}" if self.spec.update == "sine" else ""
            outer = rf"\mathrm{{MLP}}{kind}\Big({inner}\Big)"
        epsilon = rf",\quad \varepsilon = {self.epsilon.item():g}" * (aggregator == "sum")
        return f"h'_v = {outer}{epsilon}"
