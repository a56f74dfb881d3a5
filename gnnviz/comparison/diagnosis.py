"""Why a user's module confuses two graphs or nodes, from the classes of its layers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.question import Question
from gnnviz.comparison.selection import nodes_to_explain
from gnnviz.errors import counted, listed
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Graph, Ints
from gnnviz.models.embeddings.module_records import Examined, SeenLayer
from gnnviz.models.refinement.kernel import histograms
from gnnviz.models.refinement.ranks import refines

Cause = Literal["depth", "readout", "layer"]
_MOST_GROUPS = 6  # of neighbours, in one sentence


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """What a module's layers do, and why it fails if it does. Layer 0 is its input.

    Attributes:
        layers: The message-passing layers that were seen. `layers[k - 1]` is layer k.
        classes: For each layer from 0, one class a node.
        rounds: For each layer from 0, the WL round that has passed as many messages.
        hidden: A sentence on the layers that cannot be seen, if there are any.
        cause: None if it does not fail where WL succeeds, or if the cause cannot be seen.
        sentence: The cause in words.
        layer: The layer that shows the cause, and `nodes` two nodes of the batch that do.
    """

    layers: tuple[SeenLayer, ...]
    classes: tuple[Ints, ...]
    rounds: tuple[int, ...]
    hidden: str
    cause: Cause | None = None
    sentence: str = ""
    layer: int | None = None
    nodes: tuple[int, ...] = ()


def layers_of(batch: Batch, found: Examined) -> Diagnosis:
    """The layers alone, for a module whose answer needs no cause."""
    seen, why = found.layers.seen, found.layers.hidden
    which = f"Its layers after {seen[-1].name}" if seen else "Its layers"
    return Diagnosis(
        seen,
        (batch.features.codes, *(layer.classes for layer in seen)),
        _rounds(seen),
        f"{which} cannot be seen: {why}." if why else "",
    )


def _rounds(layers: Sequence[SeenLayer]) -> tuple[int, ...]:
    """The rounds of messages behind each layer. Layers with one input are side by side."""
    starts, ends = list[int](), [0]
    for k, layer in enumerate(layers):
        beside = k and layer.inputs.any() and np.array_equal(layer.inputs, layers[k - 1].inputs)
        starts.append(starts[-1] if beside else max(ends))
        ends.append(starts[-1] + layer.hops)
    return tuple(ends)


def diagnose(experiment: Experiment, found: Examined) -> Diagnosis:
    """The cause, for a module that leaves together what WL tells apart."""
    question, needed = experiment.question, experiment.wl_round
    assert question and needed is not None  # noqa: PT018
    plain = layers_of(experiment.batch, found)
    if not plain.layers:
        return replace(plain, sentence=f"{plain.hidden} So the cause is not known.")
    last, apart = len(plain.layers), list(map(question.differs, plain.classes))
    if apart[last] and not plain.hidden:
        return _readout(question, plain)
    # A merge matters only after the last layer that still held the difference.
    start = max((k for k in range(last + 1) if apart[k]), default=0) + 1
    merging = (
        k
        for k in range(start, last + 1)
        if not refines(plain.classes[k], experiment.wl.at(plain.rounds[k]))
    )
    merged = next(merging, None)
    if needed > max(plain.rounds) and not plain.hidden:
        return _depth(experiment, plain, needed, merged)
    if merged is None:
        return replace(plain, sentence=f"{plain.hidden} So the cause is not known.")
    return _layer(experiment, plain, merged)


def _readout(question: Question, plain: Diagnosis) -> Diagnosis:
    batch, classes, title = question.batch, plain.classes[-1], plain.layers[-1].title
    if question.nodes:
        nodes = question.nodes
        sentence = f"The two nodes differ after {title}, and what follows it drops the difference."
    else:
        a, b = histograms(batch, classes)
        gaps, in_b = (a - b)[classes], batch.graph_of == 1
        telling = int(np.abs(gaps).argmax())
        # Beside it, the node of the other graph whose class is the most in surplus there.
        others = np.where(in_b != in_b[telling], np.sign(gaps[telling]) * gaps, np.inf)
        first, second = sorted((telling, int(others.argmin())))
        nodes, shared = (first, second), classes[telling]
        name = node_names(batch.graphs)[telling]
        sentence = (
            f"The readout drops the difference: after {title}, A has {counted(a[shared], 'node')} "
            f"like {name} and B has {b[shared]:,}, yet the outputs are equal."
        )
    return replace(plain, cause="readout", sentence=sentence, layer=len(plain.layers), nodes=nodes)


def _depth(experiment: Experiment, plain: Diagnosis, needed: int, merged: int | None) -> Diagnosis:
    count, hops = len(plain.layers), max(plain.rounds)
    has = counted(count, "message-passing layer")
    if hops != count:
        has = f"{counted(hops, 'round')} of messages"
    sentence = f"It is too shallow: it has {has}, and WL needs {counted(needed, 'round')}."
    nodes = experiment.nodes or tuple(nodes_to_explain(experiment.batch, experiment.wl))
    if not experiment.nodes:
        first, second = (node_names(experiment.batch.graphs)[node] for node in nodes)
        sentence += f" Only then do {first} and {second} differ."
    if merged is not None:
        sentence += (
            f" More layers may not be enough, since {plain.layers[merged - 1].title} already "
            "merges nodes that WL keeps apart."
        )
    return replace(plain, cause="depth", sentence=sentence, layer=count, nodes=nodes)


def _layer(experiment: Experiment, plain: Diagnosis, k: int) -> Diagnosis:
    u, v = _merged_pair(experiment, plain, k)
    names = node_names(experiment.batch.graphs)
    sentence = (
        f"Layer {k}, {plain.layers[k - 1].title}, merges nodes that WL keeps apart, such as "
        f"{names[u]} and {names[v]}."
    )
    return replace(plain, cause="layer", sentence=sentence, layer=k, nodes=(u, v))


def _merged_pair(experiment: Experiment, plain: Diagnosis, k: int) -> tuple[int, int]:
    """Two nodes that layer k merges and WL does not.

    The clearest began the layer alike, lie in different graphs, and have a few neighbours.
    """
    batch, classes, colours = experiment.batch, plain.classes[k], experiment.wl.at(plain.rounds[k])
    if experiment.nodes:
        u, v = experiment.nodes
        if classes[u] == classes[v] and colours[u] != colours[v]:
            return u, v
    before = experiment.wl.at(plain.rounds[k - 1])
    lowest = np.full(len(batch), len(batch))
    np.minimum.at(lowest, classes, colours)
    mixed = np.isin(classes, classes[colours != lowest[classes]])

    def partner(u: int) -> tuple[int, int, int]:
        merit = 1 + 2 * (before == before[u]) + (batch.graph_of != batch.graph_of[u])
        merit = merit * ((classes == classes[u]) & (colours != colours[u]))
        return int(merit.max()), u, int(merit.argmax())

    candidates = np.flatnonzero(mixed)
    candidates = candidates[np.argsort(np.abs(batch.degree[candidates] - 2), kind="stable")]
    _, u, v = max(map(partner, candidates[:200].tolist()), key=lambda found: found[0])
    return min(u, v), max(u, v)


def node_names(graphs: Sequence[Graph]) -> list[str]:
    """Each node as "A:name" or "B:name"."""
    lettered = zip("AB", graphs, strict=False)
    return [f"{letter}:{name}" for letter, graph in lettered for name in graph.names]


def senders_of(batch: Batch, node: int) -> list[int]:
    """The nodes that a module is given as this node's neighbours, once for each arc."""
    arcs = batch.arcs.ways[0]
    senders: list[int] = np.sort(arcs.source[arcs.target == node]).tolist()
    return senders


def about_gathered(classes: Sequence[int]) -> str:
    """Neighbours by their classes, such as "2 of class 0 and 1 of class 3"."""
    groups = [f"{n:,} of class {number}" for number, n in sorted(Counter(classes).items())]
    if len(groups) > _MOST_GROUPS:
        groups[_MOST_GROUPS:] = ["more"]
    return listed(groups) or "nothing"
