"""Ways to open something in Explore. Each is one step to undo there."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gnnviz import limits
from gnnviz.comparison.method import Method
from gnnviz.comparison.methods import BESIDE_WL
from gnnviz.comparison.methods.served import ServedModule
from gnnviz.graphs.features import attribute_of, choices
from gnnviz.graphs.graph import Graph
from gnnviz.models.aggregation.typed import Multiset
from gnnviz.models.architectures import ModelSpec, TrainedSpec
from gnnviz.studies.aggregators.stars import star_graphs
from gnnviz.studies.training.trained import Trained
from gnnviz.views.shell import controls
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Open, State
from gnnviz.views.workspace import EMPTY, Workspace

EXPLORE = "explore"


def _with_model(workspace: Workspace, spec: ModelSpec | TrainedSpec) -> Workspace:
    """The workspace with this model added and inspected. If it is full, the last model goes."""
    models = (*[model for model in workspace.models if model != spec][: limits.MODELS - 1], spec)
    return workspace.with_models(models, inspected=len(models) - 1)


def model(host: Host, spec: ModelSpec, delta: float | None) -> Open:
    return Open(EXPLORE, replace(_with_model(host.workspace, spec), delta=delta))


def stars(host: Host, pair: Sequence[Multiset], spec: ModelSpec, delta: float | None) -> Open:
    """Open two stars with equal centres, which are selected, under this model and δ."""
    opened = host.workspace.with_graphs(*star_graphs(*pair))
    opened = replace(_with_model(opened, spec), features=None, delta=delta)
    return Open(EXPLORE, replace(opened, selection=((0, 0), (1, 0)), depth=1, round=1, tab="why"))


def pair(
    host: Host, graphs: Sequence[Graph], methods: Sequence[Method], depth: int, **settings: Any
) -> Open:
    """Open two graphs under these methods."""
    specs = tuple(dict.fromkeys(method.spec for method in methods if method.spec))
    tests = tuple(name for name, test in BESIDE_WL.items() if test in methods)
    loaded = replace(host.workspace, models=()).with_graphs(*graphs)
    names = tuple(dict.fromkeys(m.name for m in methods if isinstance(m, ServedModule)))
    loaded = replace(loaded, modules=names).with_models(specs[: limits.MODELS - len(names)])
    shown: dict[str, Any] = {"tests": tests, "depth": depth, "round": depth}
    return Open(EXPLORE, replace(loaded, **shown | settings))


def trained_model(
    host: Host, trained: Trained, workspace: Workspace | None = None, account: str | None = None
) -> Open:
    """Open a trained model at its depth, and with its features if any graph has those."""
    card, workspace = trained.card, workspace or host.workspace
    plain = all(graph.is_plain and graph.direction == "in" for graph in workspace.graphs)
    if card.direction == "both" or not plain:
        workspace = workspace.following(card.direction or "in", card.simple)
    fits = card.features.name in choices(workspace.node_attributes, card.features.name)
    opened = replace(
        _with_model(workspace, TrainedSpec(card.spec, host.visitor.keep_model(trained))),
        depth=card.depth,
        features=card.features.name if fits else workspace.features,
        edge_labels=card.edge_labels.name if card.edge_labels else workspace.edge_labels,
    )
    return Open(EXPLORE, opened, account)


def examples(
    host: Host,
    graphs: Sequence[Graph],
    trained: Trained,
    node: int | None = None,
    account: str | None = None,
) -> Open:
    """Open one or two graphs with this model alone, or of a large one the node's neighbourhood."""
    if labels := trained.card.features.base:
        graphs = [replace(graph, features=attribute_of(labels.name)) for graph in graphs]
    loaded = replace(host.workspace, models=()).with_graphs(*(*graphs, EMPTY)[:2])
    selection = () if node is None else tuple((g, node) for g in range(len(graphs)))
    shown = replace(loaded, selection=selection, round=trained.card.depth)
    return trained_model(host, trained, shown, account)


def device_menu(host: Host) -> str:
    """The Device menu. Every page shares the one setting, which Explore's workspace holds."""
    about = "Auto uses a GPU, where there is one, for large graphs, collections and batches."
    chosen = controls.calling(host.device, choose_device)
    return controls.select("Device", controls.named(host.devices), chosen, about)


def choose_device(state: State, host: Host, device: str) -> Open:
    return Open(EXPLORE, replace(host.workspace, device=device), stay=True)
