"""The public functions. Only `compare` loads torch.

Wherever a graph is expected, these are accepted: a NetworkX graph, a PyG `Data`, what `load`
returns, or anything that `load` takes.
"""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from gnnviz import limits
from gnnviz.analysis import sentences
from gnnviz.analysis.question import Question, default_depth
from gnnviz.errors import InputError, quoted
from gnnviz.formats.sources import open_source
from gnnviz.graphs.batch import join, notes_on
from gnnviz.graphs.convert import from_networkx, from_pyg
from gnnviz.graphs.graph import Floats, Graph, Ints
from gnnviz.refinement.colours import refine
from gnnviz.refinement.isomorphism import isomorphic
from gnnviz.refinement.kernel import subtree_kernel
from gnnviz.specs import ModelSpec, preset

__all__ = [
    "Comparison",
    "InputError",
    "ModelSpec",
    "WLResult",
    "compare",
    "kernel",
    "load",
    "preset",
    "wl",
]


@dataclass(frozen=True, eq=False)
class WLResult:
    """What `wl` found.

    Attributes:
        classes: The number of classes over all the graphs in each round, from round 0 to the
            last that splits a class.
        separated_at: The first round in which two graphs differ, or None.
        isomorphic: Whether two graphs are isomorphic, features and edge labels included. None if
            the exact check ran out of time, or there is one graph.
        message: The outcome as a sentence.
        notes: What loading changed or left unused.
        colours: `colours[k][g]` holds the class of each node of graph g in round k.
    """

    classes: tuple[int, ...]
    separated_at: int | None
    isomorphic: bool | None
    message: str
    notes: tuple[str, ...]
    colours: tuple[tuple[Ints, ...], ...] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Comparison:
    """What `compare` found.

    Attributes:
        verdict: "separated", "isomorphic", "wl-limit", "weights", "readout-limit",
            "too-shallow" or "architecture-limit".
        message: The verdict as a sentence.
        wl: The first round in which WL separates them, or None.
        ideal: The same for the architecture's ideal, at any depth.
        model: The same for this network.
        gap: The largest difference between the two vectors at that layer, or None.
        seeds: For the verdict "weights", how many of seeds 0 to 19 separate them.
        isomorphic: The exact check's answer, or None if it ran out of time.
        classes: The network's number of classes at layers 0 to `layers`.
        layers: The depth that was used.
        device: Where the network ran.
        notes: What loading changed or left unused.
        embeddings: `embeddings[k][g]` holds one float64 row a node of graph g after layer k.
    """

    verdict: str
    message: str
    wl: int | None
    ideal: int | None
    model: int | None
    gap: float | None
    seeds: int | None
    isomorphic: bool | None
    classes: tuple[int, ...]
    layers: int
    device: str
    notes: tuple[str, ...]
    embeddings: tuple[tuple[Floats, ...], ...] = field(repr=False)


def load(source: str | os.PathLike[str]) -> Graph:
    """Read a graph from a file, a TU folder or zip, or the gallery. `SOURCE@N` picks graph N."""
    return open_source(os.fspath(source))[1]


def wl(
    a: Any,
    b: Any = None,
    *,
    features: str | None = None,
    edge_labels: str | None = None,
    layers: int | None = None,
) -> WLResult:
    """Run exact WL refinement on one graph or two, until stable or for `layers` rounds.

    `features` is "uniform", "degree" or a node attribute, and `edge_labels` an edge attribute.

    >>> wl("p6", "p3+c3").separated_at
    2
    """
    graphs = [_graph(a)] if b is None else [_graph(a), _graph(b)]
    if layers is not None:
        limits.check_whole(layers, 0, limits.ROUNDS, "The number of rounds")
    batch = join(graphs, features, edge_labels)
    result = refine(batch, rounds=layers)
    stable = result.repeats_from is not None
    separated_at = same = None
    if b is None:
        message = f"Stable from round {result.last}." if stable else f"Stopped at round {layers}."
    else:
        separated_at = Question(batch).first_round(result)
        same = separated_at is None and isomorphic(batch)
        message = sentences.about_wl(separated_at, same, nodes=False)
        if separated_at is None and not same and not stable:
            message = f"WL has not told them apart by round {layers}."
    spans = [batch.nodes_of(g) for g in range(len(graphs))]
    colours = tuple(tuple(own[span] for span in spans) for own in result.rounds)
    return WLResult(
        result.class_counts, separated_at, same, message, notes_on(graphs, batch), colours
    )


def compare(
    a: Any,
    b: Any = None,
    model: str | ModelSpec = "gin",
    *,
    nodes: tuple[object, object] | None = None,
    features: str | None = None,
    edge_labels: str | None = None,
    layers: int | None = None,
    seed: int = 0,
    device: str = "auto",
) -> Comparison:
    """Say whether a network tells two graphs apart, and if not, why not.

    With `nodes`, compare those two instead: one of each graph, or both of `a` if there is no `b`.
    `model` is a preset's name or a `ModelSpec`. `layers` defaults to one past WL's stable round,
    kept between 3 and 12.

    >>> compare("p4", "claw", "gcn").verdict
    'architecture-limit'
    """
    spec = model if isinstance(model, ModelSpec) else preset(model)
    graphs = [_graph(a)] if b is None else [_graph(a), _graph(b)]
    if nodes is None and b is None:
        raise InputError("Give two graphs, or one graph and two of its nodes.")
    batch = join(graphs, features, edge_labels)
    question = Question(batch, None if nodes is None else _nodes(graphs, nodes))
    colours = refine(batch)

    from gnnviz.analysis import forward, verdicts

    depth = default_depth(colours) if layers is None else layers
    done = forward.run(batch, spec, depth, seed, str(device))
    finding = verdicts.find(question, colours, verdicts.ideal_of(done, colours), done)
    same = finding.wl is None and isomorphic(batch, question.nodes)
    verdict = finding.verdict(same)
    seeds = (
        verdicts.count_seeds(question, spec, depth, str(device)) if verdict == "weights" else None
    )
    spans = [batch.nodes_of(g) for g in range(len(graphs))]
    return Comparison(
        verdict=verdict,
        message=sentences.about_model(finding, same, seeds),
        wl=finding.wl,
        ideal=finding.ideal,
        model=finding.model,
        gap=finding.gaps[0].size if finding.gaps else None,
        seeds=seeds,
        isomorphic=same,
        classes=done.class_counts,
        layers=done.depth,
        device=str(done.device),
        notes=notes_on(graphs, batch) + ((done.note,) if done.note else ()),
        embeddings=tuple(tuple(k.rows[k.classes[span]] for span in spans) for k in done.levels),
    )


def kernel(
    graphs: Iterable[Any],
    layers: int,
    *,
    features: str | None = None,
    edge_labels: str | None = None,
) -> Ints:
    """The WL subtree kernel matrix of the graphs, over rounds 0 to `layers`.

    >>> kernel(["p3", "c3"], 2).tolist()
    [[19, 12], [12, 27]]
    """
    limits.check_whole(layers, 0, limits.ROUNDS, "The number of rounds")
    if not (listed := [_graph(graph) for graph in graphs]):
        raise InputError("Give at least one graph.")
    batch = join(listed, features, edge_labels)
    return subtree_kernel(batch, refine(batch, rounds=layers), layers)


def _graph(given: Any) -> Graph:
    if isinstance(given, Graph):
        return given
    if isinstance(given, str | os.PathLike):
        return load(given)
    # Whoever holds such an object has imported its library, so there is no need to do so here.
    if "networkx" in sys.modules and isinstance(given, sys.modules["networkx"].Graph):
        return from_networkx(given)
    pyg = sys.modules.get("torch_geometric.data.data")
    if pyg and isinstance(given, pyg.BaseData):
        return from_pyg(given)
    raise InputError(
        "A graph is a NetworkX graph, a PyG Data, a path or a gallery name, "
        f"not a {type(given).__name__}."
    )


def _nodes(graphs: list[Graph], names: tuple[object, object]) -> tuple[int, int]:
    if not isinstance(names, tuple | list) or len(names) != 2:
        raise InputError("nodes must be a pair of node names.")
    places = []
    for name, graph, letter in zip(
        names, (graphs[0], graphs[-1]), "A" + "AB"[len(graphs) - 1], strict=True
    ):
        spelt = next((s for s in (repr(name), str(name)) if s in graph.names), None)
        if spelt is None:
            raise InputError(f"Graph {letter} has no node {quoted(name)}.")
        places.append(graph.names.index(spelt))
    return places[0], places[1] + (len(graphs[0]) if len(graphs) > 1 else 0)
