"""One layer's arithmetic for chosen nodes, taken from a real forward pass."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gnnviz.analysis import forward
from gnnviz.analysis.classes import group_rows
from gnnviz.analysis.forward import Run
from gnnviz.graphs.graph import Floats
from gnnviz.nn.layer import Stage
from gnnviz.nn.weights import Norm


@dataclass(frozen=True, eq=False)
class Line:
    """One step of the layer, with a vector for each chosen node."""

    stage: Stage
    name: str
    vectors: Floats
    factors: tuple[float, ...] | None  # of a scaler
    tied: bool  # the nodes' vectors are equal


@dataclass(frozen=True, eq=False)
class Working:
    formula: str  # LaTeX
    normed: bool  # batch norm precedes each activation
    delta: float
    lines: tuple[Line, ...]
    senders: tuple[tuple[int, ...], ...]  # each chosen node's neighbours
    messages: tuple[Floats, ...]  # and what they send


def work_out(done: Run, layer: int, nodes: Sequence[int]) -> Working:
    """The working of `layer`, from 1."""
    module, wiring, trace, order = forward.replay(done, layer)
    chosen, arcs = list(nodes), done.batch.arcs
    incoming = [np.flatnonzero(arcs.target[order] == node) for node in chosen]
    own = done.levels[layer - 1].embeddings[chosen]
    lines = [_line("input", "own vector", own, None)]
    messages: tuple[Floats, ...] = ()
    for step in trace.steps:
        values = step.values.cpu().numpy()
        if step.stage == "message":
            messages = tuple(values[rows] for rows in incoming)
        elif step.stage == "output":  # after noise is removed, so that it is what the columns show
            lines.append(_line("output", step.name, done.levels[layer].embeddings[chosen], None))
        else:
            factors = None if step.factors is None else step.factors.cpu().flatten()[chosen]
            shown = None if factors is None else tuple(factors.tolist())
            lines.append(_line(step.stage, step.name, values[chosen], shown))
    senders = tuple(tuple(arcs.source[order[rows]].tolist()) for rows in incoming)
    return Working(
        module.formula(),
        any(isinstance(m, Norm) for m in module.modules()),
        wiring.delta,
        tuple(lines),
        senders,
        messages,
    )


def _line(stage: Stage, name: str, vectors: Floats, factors: tuple[float, ...] | None) -> Line:
    return Line(stage, name, vectors, factors, tied=not group_rows(vectors).any())
