"""The state of the By hand page."""

from dataclasses import replace
from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from gnnviz import limits
from gnnviz.graphs.graph import Graph
from gnnviz.models.architectures import AGGREGATOR, preset
from gnnviz.models.architectures.spec import check_choice
from gnnviz.studies.by_hand.exercise import (
    LAYERS,
    Activation,
    Exercise,
    in_order,
    matrix,
    optional_matrix,
)
from gnnviz.views.shell.names import model_name
from gnnviz.views.shell.view import State, Text
from gnnviz.views.workspace.typed_graph import FROM_EXPLORE, Node, TypedGraph, chosen_graph
from gnnviz.views.workspace.workspace import Workspace

Position = tuple[Annotated[float, Field(ge=-1e6, le=1e6)], Annotated[float, Field(ge=-1e6, le=1e6)]]
Short = Annotated[str, Field(max_length=limits.DIGITS)]


def _by_hand(name: str) -> str:
    if name.startswith(AGGREGATOR):
        return model_name(name)
    check_choice(name, tuple(LAYERS), "layer")
    return name


@lru_cache(maxsize=32)  # so that the solution's cache meets the same graph again
def _placed(graph: Graph, positions: tuple[Position, ...]) -> Graph:
    return replace(graph, positions=np.array(positions, float))


class ByHandState(State):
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
    drawn: tuple[Text, tuple[Position, ...]] | None = None  # a graph's text, and its nodes' places

    @property
    def uses_workspace(self) -> bool:
        return self.graph in FROM_EXPLORE

    def chosen(self, workspace: Workspace | None = None) -> Graph:
        graph = in_order(chosen_graph(self.graph, workspace, limits.HAND_NODES))
        text, positions = self.drawn or (None, ())
        return (
            _placed(graph, positions)
            if (text, len(positions)) == (self.graph, len(graph))
            else graph
        )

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
