"""One layer's arithmetic for chosen nodes, taken from a real forward pass."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from gnnviz.devices import CPU
from gnnviz.graphs.graph import Floats
from gnnviz.models.architectures.nn.layer import Messages, Stage, Step
from gnnviz.models.architectures.nn.weights import Norm
from gnnviz.models.embeddings.equality import row_scales, two_differ
from gnnviz.models.embeddings.forward import ForwardPass, layer_inputs


@dataclass(frozen=True, eq=False)
class Stop:
    """One value on the way through the layer, with a vector for each chosen node."""

    stage: Stage
    name: str
    vectors: Floats
    factors: tuple[float, ...] | None = None  # of a scaler

    @property
    def tied(self) -> bool:
        return len(self.vectors) < 2 or not two_differ(self.vectors, row_scales(self.vectors))


@dataclass(frozen=True, eq=False)
class Inbox:
    """The messages that one node receives, a row each."""

    senders: tuple[int, ...]
    vectors: Floats
    weights: Floats | None  # a column for each head
    arithmetic: tuple[str, ...]  # of each weight, or empty where it follows from no formula
    backward: tuple[bool, ...]  # whether each came against an arc

    def origin(self, i: int) -> str:
        """The words before the name of message i's sender."""
        return "back from" if self.backward[i] else "from"


@dataclass(frozen=True, eq=False)
class Trace:
    formula: str  # LaTeX
    normed: bool  # batch norm precedes each activation
    delta: float
    stops: tuple[Stop, ...]
    inboxes: tuple[Inbox, ...]  # one for each chosen node
    weight_name: str  # of the messages' weights, if they have any


def trace(done: ForwardPass, number: int, nodes: Sequence[int]) -> Trace:
    """The values on the way through layer `number`, from 1, for the chosen nodes."""
    before, chosen = done.levels[number - 1], list(nodes)
    layer, h, graph = layer_inputs(done.batch, done.weights, number, before, CPU)
    with torch.no_grad():
        steps = list(layer.explain(h, graph))
    ways = [step for step in steps if isinstance(step, Messages)]
    stops = [Stop("input", "own vector", before.embeddings[chosen])]
    for step in steps:
        if isinstance(step, Step):
            factors = None if step.factors is None else tuple(step.factors.ravel()[chosen].tolist())
            stops.append(Stop(step.stage, step.name, step.values[chosen].numpy(), factors))
    # After noise is removed, so that it is what the columns show.
    stops.append(Stop("output", "output", done.levels[number].embeddings[chosen]))
    return Trace(
        layer.formula(),
        any(isinstance(module, Norm) for module in layer.modules()),
        graph.delta,
        tuple(stops),
        tuple(_inbox(ways, node) for node in chosen),
        ways[0].weight_name,
    )


def _inbox(ways: Sequence[Messages], node: int) -> Inbox:
    picked = [(way, np.flatnonzero(way.arcs.edge_index[1].numpy() == node)) for way in ways]
    weights = [way.weights.numpy()[arcs] for way, arcs in picked if way.weights is not None]
    each = [(way, arc) for way, arcs in picked for arc in arcs.tolist()]
    return Inbox(
        tuple(int(way.arcs.edge_index[0, arc]) for way, arc in each),
        np.concatenate([way.values.numpy()[arcs] for way, arcs in picked]),
        np.concatenate(weights) if weights else None,
        tuple(way.arithmetic(arc) for way, arc in each),
        tuple(way.backward for way, _ in each),
    )
