"""`compare`: the verdict on a preset, or on the user's own module."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from gnnviz import limits
from gnnviz.analysis import sentences
from gnnviz.analysis.numbering import number_model, number_wl
from gnnviz.analysis.question import Question, default_depth
from gnnviz.api.inputs import graph_of, is_module
from gnnviz.api.shown import ADDRESS, Scene
from gnnviz.errors import InputError, quoted
from gnnviz.graphs.batch import join, notes_on
from gnnviz.graphs.graph import Floats, Graph, Ints
from gnnviz.refinement.colours import refine
from gnnviz.refinement.isomorphism import isomorphic
from gnnviz.specs import ModelSpec, preset

if TYPE_CHECKING:
    from torch.nn import Module


@dataclass(frozen=True, eq=False)
class Comparison:
    """What `compare` found.

    Attributes:
        verdict: "separated", "isomorphic", "wl-limit", "weights", "readout-limit",
            "too-shallow" or "architecture-limit". A module of your own may be "order-dependent".
            Its ideal is not known, so "not-separated" stands for the weights, the depth and the
            architecture alike.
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
    _scene: Scene = field(repr=False)
    _title: str = field(repr=False)
    _classes: Ints = field(repr=False)  # of the nodes, in the last layer

    def link(self, address: str = ADDRESS) -> str:
        """The address at which the app opens these graphs, with the model if it is a preset."""
        return self._scene.link(address)

    def _repr_html_(self) -> str:
        scene = self._scene
        batch = join(scene.graphs, scene.features, scene.edge_labels)
        wl = refine(batch)
        depth = wl.last if scene.depth is None else scene.depth
        numbers = number_wl(wl, depth)[-1]
        spans = [batch.nodes_of(g) for g in range(batch.graph_count)]
        own = number_model(self._classes, numbers).numbers
        about = sentences.about_wl(self.wl, self.isomorphic, bool(scene.nodes))
        columns = [
            (f"WL, round {depth}", [numbers[span] for span in spans], about),
            (f"{self._title}: {self.verdict}", [own[span] for span in spans], self.message),
        ]
        return scene.html(columns, self.notes)


def compare(
    a: Any,
    b: Any = None,
    model: "str | ModelSpec | Module" = "gin",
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
    `model` is a preset's name or a `ModelSpec`, whose `layers` default to one past WL's stable
    round, kept between 3 and 12. Or it is a torch module that maps `(x, edge_index)` to node
    embeddings. That is left unchanged, and counts as one layer under a sum readout.

    >>> compare("p4", "claw", "gcn").verdict
    'architecture-limit'
    """
    limits.check_network(layers, seed)
    graphs = [graph_of(a)] if b is None else [graph_of(a), graph_of(b)]
    if nodes is None and b is None:
        raise InputError("Give two graphs, or one graph and two of its nodes.")
    batch = join(graphs, features, edge_labels)
    question = Question(batch, None if nodes is None else _nodes(graphs, nodes))
    scene = Scene(graphs, features, edge_labels, seed=seed, nodes=question.nodes or ())
    if not isinstance(model, str | ModelSpec):
        if not is_module(model):
            raise InputError(
                "A model is a preset's name, a ModelSpec or a torch module, "
                f"not a {type(model).__name__}."
            )
        if layers is not None:
            raise InputError("A module of your own has its own depth, so leave out the layers.")
        return _own(model, question, scene, str(device))
    spec = preset(model) if isinstance(model, str) else model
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
        _scene=replace(scene, models=(spec,), depth=int(depth), round=finding.wl or 0),
        _title=spec.title,
        _classes=done.levels[-1].classes,
    )


def _own(module: "Module", question: Question, scene: Scene, device: str) -> Comparison:
    from gnnviz.analysis.own_model import examine
    from gnnviz.analysis.own_verdict import judge

    batch = question.batch
    found = examine(module, batch, scene.seed, device)
    wl = question.first_round(refine(batch))
    same = wl is None and isomorphic(batch, question.nodes)
    verdict, message, gap = judge(question, found, wl, same)
    spans = [batch.nodes_of(g) for g in range(batch.graph_count)]
    return Comparison(
        verdict=verdict,
        message=message,
        wl=wl,
        ideal=None,
        model=None if gap is None else 1,
        gap=gap,
        seeds=None,
        isomorphic=same,
        classes=(len(batch.features.values), int(found.node_classes.max()) + 1),
        layers=1,
        device=found.device,
        notes=notes_on(scene.graphs, batch) + found.notes,
        embeddings=tuple(
            tuple(rows[span] for span in spans) for rows in (found.inputs, found.embeddings)
        ),
        _scene=replace(scene, round=wl or 0),
        _title=type(module).__name__,
        _classes=found.node_classes,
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
