"""The state of the Depth page."""

from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from gnnviz import limits
from gnnviz.graphs.graph import Graph
from gnnviz.models.architectures import presets
from gnnviz.models.architectures.stored import StoredSpec
from gnnviz.views.shell.view import State
from gnnviz.views.workspace import Workspace
from gnnviz.views.workspace.typed_graph import FROM_EXPLORE, Node, TypedGraph, chosen_graph

MOST_MODELS = 4


class DepthState(State):
    graph: TypedGraph = "barbell"
    edits: Annotated[tuple[tuple[Node, Node], ...], Field(max_length=200)] = ()  # edges toggled
    models: tuple[StoredSpec, ...] = Field(
        default=presets("gcn", "gcn-sym", "gin-0"), max_length=MOST_MODELS
    )
    weights: bool = False
    residual: bool = False
    start: Literal["position", "random", "own"] = "position"
    seed: int = Field(0, ge=0, le=limits.SEED)
    panel: Literal["smoothing", "influence"] = "smoothing"
    layer: int = Field(3, ge=0, le=limits.LAYERS)
    node: Node = 0

    @property
    def uses_workspace(self) -> bool:
        return self.graph in FROM_EXPLORE

    def graphs(self, workspace: Workspace | None = None) -> tuple[Graph, Graph]:
        """The chosen graph, and the same graph with the edits."""
        chosen = chosen_graph(self.graph, workspace, limits.PAGE_NODES)
        known = [edit for edit in self.edits if max(edit) < len(chosen) and edit[0] != edit[1]]
        if not (edits := {(u, v) if chosen.directed or u < v else (v, u) for u, v in known}):
            return chosen, chosen
        given = [(u, v) for u, v in chosen.edges.tolist()]
        edges = sorted([*(edge for edge in given if edge not in edits), *edits.difference(given)])
        pairs = np.array(edges, np.int64).reshape(-1, 2)
        edited = replace(chosen, edges=pairs, edge_attributes={}, edge_labels=None, turned=None)
        return chosen, edited
