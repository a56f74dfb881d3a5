"""The state of the Scalers page, and the degrees that it is about."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from gnnviz import limits
from gnnviz.graphs.direction import degrees_of
from gnnviz.graphs.graph import Graph
from gnnviz.models.aggregation import ties
from gnnviz.views.shell.view import Delta, State, Text
from gnnviz.views.workspace import Workspace
from gnnviz.views.workspace.typed_graph import chosen_graph


class Degrees(State):
    """A data set's degree histogram, which is small enough for a link."""

    title: Text
    histogram: Annotated[
        tuple[
            tuple[
                Annotated[int, Field(ge=0, lt=limits.NODES)], Annotated[int, Field(ge=1, le=10**9)]
            ],
            ...,
        ],
        Field(min_length=1, max_length=5000),
    ]

    @classmethod
    def of(cls, title: str, graphs: Iterable[Graph]) -> "Degrees":
        counts: Counter[int] = Counter()
        for graph in graphs:
            counts.update(degrees_of(graph).tolist())
        return cls(title=title, histogram=tuple(sorted(counts.items())) or ((0, 1),))


class ScalersState(State):
    alpha: float = Field(1, ge=-1, le=1)
    delta: Delta | None = None
    degrees: Degrees | None = None  # a data set's; None for those of the graphs
    graph: Text | None = None  # typed, in place of Explore's graphs
    tab: Literal["sum", "delta", "followers", "depth", "blocks"] = "sum"
    numbers: tuple[Text, Text] = ("1, 2, 3", "1, 1, 2, 2, 3, 3")
    followers: Annotated[
        tuple[Annotated[int, Field(ge=0, le=10**12)], ...], Field(min_length=3, max_length=3)
    ] = (5_000_000, 1_000_000, 100)
    depth: int = Field(8, ge=1, le=16)
    times: int = Field(4, ge=1, le=8)
    node: int | None = Field(None, ge=0)
    width: Literal[8, 16, 32, 64] = 16
    towers: Literal[1, 2, 4, 8] = 1

    @property
    def uses_workspace(self) -> bool:
        return not self.graph

    def graphs(self, workspace: Workspace) -> list[Graph]:
        explores = [graph for graph in workspace.graphs if len(graph)]
        if explores and not self.graph:
            return explores
        return [chosen_graph(self.graph or "karate", None, limits.PAGE_NODES)]

    def degrees_in(self, workspace: Workspace) -> Degrees:
        if self.degrees:
            return self.degrees
        graphs = self.graphs(workspace)
        title = "Explore's graphs" if graphs[1:] else "Explore's graph"
        if self.graph or graphs[0] not in workspace.graphs:
            title = "the karate club" if self.graph in (None, "karate") else graphs[0].title
        return Degrees.of(title, graphs)

    def delta_in(self, workspace: Workspace) -> float:
        return self.delta or ties.delta_of(self.degrees_in(workspace).histogram)
