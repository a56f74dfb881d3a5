"""The state of the By hand and Depth pages. Their links share the version in `pages.py`."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field, ValidationInfo

from gnnviz import limits, links
from gnnviz.graphs.graph import Graph
from gnnviz.models.architectures import AGGREGATOR, preset, presets
from gnnviz.models.architectures.spec import check_choice
from gnnviz.models.architectures.stored import StoredSpec
from gnnviz.studies.by_hand.exercise import (
    LAYERS,
    Activation,
    Exercise,
    in_order,
    matrix,
    optional_matrix,
)
from gnnviz.views.workspace.pages import PageState, Text, model_name
from gnnviz.views.workspace.typed_graph import chosen_graph, simplified
from gnnviz.views.workspace.workspace import Workspace

Node = Annotated[int, Field(ge=0, lt=limits.PAGE_NODES)]
Short = Annotated[str, Field(max_length=limits.DIGITS)]


def _as_it_was_read(text: str, info: ValidationInfo) -> str:
    return simplified(text) if links.is_before(3, info) else text


TypedGraph = Annotated[Text, AfterValidator(_as_it_was_read)]


def _by_hand(name: str) -> str:
    if name.startswith(AGGREGATOR):
        return model_name(name)
    check_choice(name, tuple(LAYERS), "layer")
    return name


class ByHandState(PageState):
    """The matrices are kept as typed, so that a slip loses nothing. An empty W is the identity."""

    graph: TypedGraph = "paw"
    model: Annotated[str, AfterValidator(_by_hand)] = "gin-0"
    x: Text = "1 0\n0 1\n2 1\n1 3"
    weights: Text = "1 -1\n2 -1"
    attention: Text = "1 0\n0 1"
    activation: Activation = "relu"
    steps: int = Field(1, ge=1, le=limits.LAYERS)
    node: Node | None = None  # that is lit up first; None for the best-connected
    practice: bool = False  # the results are left for the student to fill in
    entries: Annotated[dict[Short, Short], Field(max_length=1000, default_factory=dict)]  # by cell

    def chosen(self, workspace: Workspace | None = None) -> Graph:
        return in_order(chosen_graph(self.graph, workspace, limits.HAND_NODES))

    def exercise(self, workspace: Workspace | None = None) -> Exercise:
        vectors = self.attention if self.model == "gat" else None
        made = Exercise(
            self.chosen(workspace),
            preset(self.model),
            matrix(self.x, "X"),
            optional_matrix(self.weights, "W"),
            optional_matrix(vectors, "The matrix of attention vectors"),
            self.activation,
            self.steps,
        )
        for name, rows in (("X", made.x), ("W", made.weights)):
            if rows:
                limits.check(len(rows[0]), limits.HAND_NODES, "columns", f"On this page, {name}")
        return made


class DepthState(PageState):
    graph: TypedGraph = "barbell"
    edits: Annotated[tuple[tuple[Node, Node], ...], Field(max_length=200)] = ()  # edges toggled
    models: tuple[StoredSpec, ...] = Field(
        default=presets("gcn", "gcn-sym", "gin-0"), max_length=limits.RACERS
    )
    weights: bool = False
    residual: bool = False
    start: Literal["position", "random", "own"] = "position"
    seed: int = Field(0, ge=0, le=limits.SEED)
    panel: Literal["smoothing", "influence"] = "smoothing"
    layer: int = Field(3, ge=0, le=limits.LAYERS)
    node: Node = 0

    def graphs(self, workspace: Workspace | None = None) -> tuple[Graph, Graph]:
        """The one that was chosen, and the same with the edits."""
        chosen = chosen_graph(self.graph, workspace, limits.PAGE_NODES)
        known = [edit for edit in self.edits if max(edit) < len(chosen) and edit[0] != edit[1]]
        if not (edits := {(u, v) if chosen.directed or u < v else (v, u) for u, v in known}):
            return chosen, chosen
        given = [(u, v) for u, v in chosen.edges.tolist()]
        edges = sorted([*(edge for edge in given if edge not in edits), *edits.difference(given)])
        pairs = np.array(edges, np.int64).reshape(-1, 2)
        edited = replace(chosen, edges=pairs, edge_attributes={}, edge_labels=None, turned=None)
        return chosen, edited
