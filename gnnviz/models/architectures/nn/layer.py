"""What every architecture's layer provides."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import torch
from torch import Tensor, nn

from gnnviz.models.architectures.nn.adjacency import Adjacency
from gnnviz.models.architectures.nn.weights import Linear, Norm, layer_generator
from gnnviz.models.architectures.spec import ModelSpec, part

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
    arithmetic: Callable[[int], str] = lambda arc: ""  # how its weight comes about
    backward: bool = False  # they are sent against the graph's arcs


FACTOR_OF_ONES = "what features of all 1s would give"  # for a `Mixer.factor` that has no formula


@dataclass(frozen=True)
class Mixer:
    """A layer's aggregation as courses write it, with the weight matrix left for afterwards.

    Attributes:
        mix: Maps one row a node to another. Where it is `linear`, that is H ↦ M·H.
        words: What it does, in a sentence with TeX between dollar signs.
        definition: M, in TeX.
        product: What W then multiplies, in TeX.
        limit: What repeating it tends to, in each connected part of the graph.
        arithmetic: How the entry of M comes about, given the sender and the receiver.
        scores: Attention's, one for each arc of `with_loops`.
        resting: From ones, the input that counts as every node being alike.
        factor: Words for what the graph alone multiplies a node's vector by, unless that is 1.
        aggregator: Its name, where it is not `linear`.
        counts: From I, how often each node counts for each, where `mix` does not give that.
    """

    mix: Callable[[Tensor], Tensor]
    words: str
    definition: str
    product: str = r"M\,H"
    linear: bool = True
    limit: str = ""
    arithmetic: Callable[[int, int], str] = lambda u, v: ""
    scores: Tensor | None = None
    resting: Callable[[Tensor], Tensor] = lambda ones: ones
    factor: str = ""
    aggregator: str = "max"
    counts: Callable[[Tensor], Tensor] | None = None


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
    """One message-passing layer: `forward(h, graph)` maps one row a node to another."""

    # How its `mixer` is used, if it has one: as it is, beside the node's own row, or with
    # attention vectors.
    form: ClassVar[Literal["plain", "beside", "attention"] | None] = None

    def formula(self) -> str:
        """The equation, in LaTeX."""
        raise NotImplementedError

    def mixer(self, graph: Adjacency, z: Tensor | None = None, a: Tensor | None = None) -> Mixer:
        """The aggregation alone, as `forward` does it. Attention needs z = H·W and its vectors."""
        raise NotImplementedError

    def explain(self, h: Tensor, graph: Adjacency) -> Iterator[Step | Messages]:
        """The values on the way to the output, from the same parts as `forward` uses."""
        raise NotImplementedError

    def weight_free(self, h: Tensor, graph: Adjacency) -> Tensor | None:
        """A row a node that no weight enters, and that fixes its output whatever the weights.

        None if every message is bent by weights before it is aggregated.
        """
        return None


class BothWays(Layer):
    """One layer along the arcs and another against them, each with weights of its own.

        h'(v) = ½·along(h, arcs into v) + ½·against(h, arcs out of v)

    This is PyG's `DirGNNConv` without its root weight, since each layer already reads h(v).
    """

    def __init__(self, along: Layer, against: Layer) -> None:
        super().__init__()
        self.along, self.against = along, against

    def _ways(self, graph: Adjacency) -> Iterator[tuple[Layer, Adjacency]]:
        assert graph.backward
        yield self.along, graph
        yield self.against, graph.backward

    def forward(self, h: Tensor, graph: Adjacency) -> Tensor:
        along, against = (layer(h, arcs) for layer, arcs in self._ways(graph))
        mean: Tensor = (along + against) / 2
        return mean

    def explain(self, h: Tensor, graph: Adjacency) -> Iterator[Step | Messages]:
        for way, (layer, arcs) in zip(("in", "out"), self._ways(graph), strict=True):
            for step in layer.explain(h, arcs):
                if isinstance(step, Step):
                    yield replace(step, name=f"{way}: {step.name}")
                else:
                    yield replace(step, backward=way == "out")

    def mixer(self, graph: Adjacency, z: Tensor | None = None, a: Tensor | None = None) -> Mixer:
        """The mean of the two directions' aggregations, which differ only in their arcs."""
        along, against = (layer.mixer(arcs, z, a) for layer, arcs in self._ways(graph))

        def counts(h: Tensor) -> Tensor:
            assert along.counts
            assert against.counts
            return along.counts(h) + against.counts(h)

        return Mixer(
            lambda h: (along.mix(h) + against.mix(h)) / 2,
            f"{along.words} That is done along the arcs and against them, and the two averaged.",
            r"M = (M_{\text{in}} + M_{\text{out}}) / 2" if along.linear else "",
            along.product,
            along.linear,
            factor=along.factor and FACTOR_OF_ONES,
            aggregator=along.aggregator,
            counts=counts if along.counts else None,
        )

    def weight_free(self, h: Tensor, graph: Adjacency) -> Tensor | None:
        along, against = (layer.weight_free(h, arcs) for layer, arcs in self._ways(graph))
        return None if along is None or against is None else torch.cat([along, against], dim=1)

    def formula(self) -> str:
        start, end = r"\begin{gathered}", r"\end{gathered}"
        each = self.along.formula().removeprefix(start).removesuffix(end)
        mean = r"\text{once for the arcs in, once for the arcs out, then the mean}"
        return rf"{start} {each} \\ {mean} {end}"


def make_layer(
    spec: ModelSpec,
    inputs: int,
    edge_inputs: int,
    seed: int,
    number: int,
    norm: bool = False,
    both_ways: bool = False,
) -> Layer:
    """Layer `number`, from 1, on the CPU."""
    maker = Maker(inputs, edge_inputs, norm, layer_generator(seed, number))
    make: Callable[[ModelSpec, Maker], Layer] = part(spec.family, "layer").make
    return BothWays(make(spec, maker), make(spec, maker)) if both_ways else make(spec, maker)


def varying(h: Tensor) -> Tensor:
    """The columns that are not the same in every row."""
    return h[:, (h != h[:1]).any(dim=0)]
