"""`compare`: the verdict on a preset, or on the user's own module."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from gnnviz import limits
from gnnviz.api.inputs import Path, graphs_of, named_model, users_module
from gnnviz.api.scene import ADDRESS, Scene
from gnnviz.comparison.diagnosis import Cause, Diagnosis, node_names, senders_of
from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.method import Method
from gnnviz.comparison.methods import Network
from gnnviz.comparison.methods.examined import ExaminedModule, examined
from gnnviz.comparison.numbering import number_ahead, number_wl
from gnnviz.comparison.pipeline import evaluate
from gnnviz.comparison.sameness import Sameness
from gnnviz.errors import InputError, quoted
from gnnviz.graphs.batch import join, notes_on
from gnnviz.graphs.graph import Direction, Floats, Graph
from gnnviz.jobs.placement import Waiting
from gnnviz.models.architectures import ModelSpec, preset
from gnnviz.models.refinement.ranks import class_count


@dataclass(frozen=True, eq=False)
class Comparison:
    """What `compare` found.

    Attributes:
        verdict: "separated", "isomorphic", "wl-limit", "weights", "readout-limit",
            "too-shallow" or "architecture-limit". A module of your own may be "order-dependent".
            Its ideal is not known, so where WL succeeds and it fails it is "not-separated".
        message: The verdict as a sentence.
        wl: The first round in which WL separates them, or None.
        ideal: The same for the architecture's ideal, at any depth.
        model: The same for this network.
        gap: The largest difference between the two vectors at that layer, or None.
        seeds: For the verdict "weights", how many of seeds 0 to 19 separate them.
        isomorphic: The exact check's answer, or None if it ran out of time.
        differs_in: For graphs that are `isomorphic`, what tells them apart but is not in use:
            attributes, "direction", "loops" or "parallel edges".
        mapping: For those graphs, an isomorphism, from the first one's node names to the second's.
        classes: The network's number of classes at layers 0 to `layers`.
        layers: The depth that was used.
        device: Where the network ran.
        notes: What loading changed or left unused.
        cause: Why a module of your own fails: "depth", "readout" or "layer". None if it does not
            fail, or its layers cannot be seen.
        module_layers: Each message-passing layer of such a module: its `name` and `type`, its
            number of `classes`, WL's `wl_classes` after as many messages, and whether its classes
            tell the two `apart`.
        witness: Two nodes that show the cause: the `layer`'s name, and for each of the `nodes` its
            `name`, the class that it `starts_as`, the neighbours that it `gathers` with their
            classes, the `aggregate`, the class that it `becomes` and its `wl_class`.
        embeddings: `embeddings[k][g]` holds one float64 row a node of graph g after layer k.
            Where a module gives only one row a graph, each node has that. A module's
            output is its layer 1, here and in `model`, `classes` and `layers`.
    """

    verdict: str
    message: str
    wl: int | None
    ideal: int | None
    model: int | None
    gap: float | None
    seeds: int | None
    isomorphic: bool | None
    differs_in: tuple[str, ...]
    mapping: dict[str, str] | None
    classes: tuple[int, ...]
    layers: int
    device: str
    notes: tuple[str, ...]
    cause: Cause | None
    module_layers: tuple[dict[str, Any], ...]
    witness: dict[str, Any] | None
    embeddings: tuple[tuple[Floats, ...], ...] = field(repr=False)
    _scene: Scene = field(repr=False)
    _title: str = field(repr=False)

    def link(self, address: str = ADDRESS) -> str:
        """The address at which the app opens these graphs and this model.

        A module goes by its name, so the server must have been started with it.
        """
        return self._scene.link(address)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """The board, and a picture of it for whatever shows no HTML."""
        from gnnviz.views.explore.recorded import notebook

        source = self._scene.source(round=max(self.model or 0, self.wl or 0, 1))
        verdict = f"{self._title}: {self.verdict}. {self.message}"
        return notebook.bundle(source, verdict, self._scene.link_if_it_fits())

    def _repr_html_(self) -> str:
        return self._repr_mimebundle_()["text/html"]


def compare(
    a: Any,
    b: Any = None,
    model: str | ModelSpec | Callable[..., Any] = "gin",
    *,
    nodes: tuple[object, object] | None = None,
    features: str | None = None,
    edge_labels: str | None = None,
    direction: Direction | None = None,
    simple: bool = False,
    layers: int | None = None,
    seed: int = 0,
    device: str = "auto",
    weights: Path | None = None,
) -> Comparison:
    """Say whether a network tells two graphs apart, and if not, why not.

    With `nodes`, compare those two instead: one of each graph, or both of `a` if there is no `b`.
    `model` is a preset's name or a `ModelSpec`, whose `layers` default to one past WL's stable
    round, kept between 3 and 12. Or it is a torch module, its class or a function that makes one,
    with perhaps its `weights` in a safetensors file. That is left unchanged, `notes` say how it was
    called, and `cause` why it fails. A PyG `Aggregation` is put into the network of
    "agg:A". `direction` and `simple` are as for `load`.

    >>> compare("p4", "claw", "gcn").verdict
    'architecture-limit'
    """
    limits.check_network(layers, seed)
    graphs = graphs_of(a, b, direction, simple)
    if nodes is None and b is None:
        raise InputError("Give two graphs, or one graph and two of its nodes.")
    batch = join(graphs, features, edge_labels)
    chosen = None if nodes is None else nodes_of(graphs, nodes)
    method = method_of(model, layers, weights)
    experiment = Experiment(batch, chosen, layers=layers, seed=seed, device=str(device))
    method = examined(method, experiment)
    (found,) = evaluate([method], experiment)
    assert found.classes and found.embeddings and found.verdict and found.device  # noqa: PT018
    if isinstance(method, ExaminedModule):
        tables = [method.found.inputs, method.found.embeddings]
        counts = (class_count(batch.features.codes), class_count(method.found.node_classes))
        classes: tuple[int, ...] = counts
    else:
        classes = found.classes.class_counts
        tables = list(map(found.embeddings, range(len(classes))))
    depth, same, diagnosis = len(classes) - 1, experiment.isomorphic, found.diagnosis
    spans = [batch.nodes_of(g) for g in range(len(graphs))]
    scene = Scene(graphs, features, edge_labels, seed=seed, nodes=chosen or (), device=found.device)
    if method.spec:
        scene = replace(scene, models=(method.spec,), depth=depth)
    else:
        scene = replace(scene, modules=(method,))
    differs_in, mapping = by_name(experiment)
    return Comparison(
        verdict=found.verdict,
        message=found.sentence,
        wl=experiment.wl_round,
        ideal=found.ideal_at,
        model=found.separated_at,
        gap=found.gap,
        seeds=found.seeds,
        isomorphic=None if isinstance(same, Waiting) else same,
        differs_in=differs_in,
        mapping=mapping,
        classes=classes,
        layers=depth,
        device=found.device,
        notes=notes_on(graphs, batch) + found.notes,
        cause=diagnosis.cause if diagnosis else None,
        module_layers=_module_layers(experiment, diagnosis) if diagnosis else (),
        witness=_witness(experiment, diagnosis) if diagnosis else None,
        embeddings=tuple(tuple(rows[span] for span in spans) for rows in tables),
        _scene=replace(scene, round=experiment.wl_round or 0),
        _title=method.title,
    )


def _module_layers(experiment: Experiment, diagnosis: Diagnosis) -> tuple[dict[str, Any], ...]:
    assert experiment.question
    return tuple(
        {
            "name": layer.name,
            "type": layer.kind,
            "classes": class_count(layer.classes),
            "wl_classes": class_count(experiment.wl.at(rounds)),
            "apart": experiment.question.differs(layer.classes),
        }
        for layer, rounds in zip(diagnosis.layers, diagnosis.rounds[1:], strict=True)
    )


def _witness(experiment: Experiment, diagnosis: Diagnosis) -> dict[str, Any] | None:
    """Classes have the numbers that the board gives them, which are WL's where the two agree."""
    if not (k := diagnosis.layer):
        return None
    batch, layer, rounds = experiment.batch, diagnosis.layers[k - 1], diagnosis.rounds
    wl, names = number_wl(experiment.wl, rounds[k] + experiment.wl.last), node_names(batch.graphs)
    before, after = (number_ahead(diagnosis.classes[j], wl[j:]).numbers for j in (k - 1, k))
    nodes = [
        {
            "name": names[node],
            "starts_as": int(before[node]),
            "gathers": [
                {"name": names[u], "class": int(before[u])} for u in senders_of(batch, node)
            ],
            "aggregate": layer.aggregates[node].tolist() if len(layer.aggregates) else None,
            "becomes": int(after[node]),
            "wl_class": int(wl[rounds[k]][node]),
        }
        for node in diagnosis.nodes
    ]
    return {"layer": layer.name, "nodes": nodes}


def by_name(experiment: Experiment) -> tuple[tuple[str, ...], dict[str, str] | None]:
    """The fields `differs_in` and `mapping`."""
    if not isinstance(found := experiment.sameness, Sameness):
        return (), None
    names = [name for graph in experiment.batch.graphs for name in graph.names]
    return found.names, {names[u]: names[v] for u, v in found.mapping.items()}


def method_of(model: object, layers: int | None, weights: Path | None) -> Method:
    model = named_model(model)
    if module := users_module(model, weights):
        if layers is not None:
            raise InputError("A module of your own has its own depth, so leave out the layers.")
        return module
    if not isinstance(model, str | ModelSpec):
        raise InputError(
            "A model is a preset's name, a ModelSpec or a torch module, "
            f"not a {type(model).__name__}."
        )
    return Network(preset(model) if isinstance(model, str) else model)


def nodes_of(graphs: list[Graph], names: tuple[object, object]) -> tuple[int, int]:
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
