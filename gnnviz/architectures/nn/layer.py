"""What every architecture's layer provides."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal

import torch
from torch import Tensor, nn

from gnnviz.architectures.nn.adjacency import Adjacency
from gnnviz.architectures.nn.weights import Linear, Norm, layer_generator
from gnnviz.architectures.spec import ModelSpec, part

Stage = Literal["input", "aggregate", "scaled", "update", "output"]


@dataclass(frozen=True)
class Step:
    """A value on the way through a layer, with one row a node."""

    stage: Stage
    name: str
    values: Tensor
    factors: Tensor | None = None  # a scaler's value at each node


@dataclass(frozen=True)
class Messages:
    """What is sent along each of `arcs`, and what it is multiplied by before it is added."""

    arcs: Adjacency
    values: Tensor
    weights: Tensor | None = None  # (arcs, heads)
    weight_name: str = ""


@dataclass(frozen=True)
class Mixing:
    """A layer's aggregation as courses write it, with the weight matrix left for afterwards.

    Attributes:
        mix: Maps one row a node to another. Where it is `linear`, that is H ↦ M·H.
        words: What it does, in a sentence with TeX between dollar signs.
        definition: M, in TeX.
        product: What W then multiplies, in TeX.
        limit: What repeating it tends to, in each connected part of the graph.
        arithmetic: How an entry of M follows from the sender's and the receiver's degree.
        scores: Attention's, one for each arc of `with_loops`.
    """

    mix: Callable[[Tensor], Tensor]
    words: str
    definition: str
    product: str = r"M\,H"
    linear: bool = True
    limit: str = ""
    arithmetic: Callable[[int, int], str] = lambda d_u, d_v: ""
    scores: Tensor | None = None


@dataclass(frozen=True)
class Maker:
    """Makes a layer's parts. Weights are drawn in the order in which they are asked for."""

    inputs: int
    edge_inputs: int  # 0 where edge features are not used
    normed: bool
    generator: torch.Generator

    def linear(self, inputs: int, outputs: int, bias: bool) -> Linear:
        return Linear(inputs, outputs, bias, self.generator)

    def norm(self, width: int) -> nn.Module:
        return Norm(width) if self.normed else nn.Identity()


class Layer(nn.Module):
    """`forward(h, graph)` maps one row a node to another. The rest explains it."""

    # How its `mixing` is used, if it has one: as it is, beside the node's own row, or with
    # attention vectors.
    form: ClassVar[Literal["plain", "beside", "attention"] | None] = None

    def formula(self) -> str:
        """The equation, in LaTeX."""
        raise NotImplementedError

    def mixing(self, graph: Adjacency, z: Tensor | None = None, a: Tensor | None = None) -> Mixing:
        """From the same parts as `forward`. Attention needs z = H·W, and its two vectors."""
        raise NotImplementedError

    def explain(self, h: Tensor, graph: Adjacency) -> Iterator[Step | Messages]:
        """The values on the way to the output, from the same parts as `forward` uses."""
        raise NotImplementedError

    def weight_arithmetic(self, d_u: int, d_v: int) -> str:
        """How a message's weight follows from the degrees of its two ends, if it does."""
        return ""

    def weight_free(self, h: Tensor, graph: Adjacency) -> Tensor | None:
        """A row a node that no weight enters, and that fixes its output whatever the weights.

        None if every message is bent by weights before it is aggregated.
        """
        return None


def make_layer(
    spec: ModelSpec, inputs: int, edge_inputs: int, seed: int, number: int, norm: bool = False
) -> Layer:
    """Layer `number`, from 1, on the CPU."""
    maker = Maker(inputs, edge_inputs, norm, layer_generator(seed, number))
    layer: Layer = part(spec.family, "layer").make(spec, maker)
    return layer


def varying(h: Tensor) -> Tensor:
    """The columns that are not the same in every row."""
    return h[:, (h != h[:1]).any(dim=0)]
