"""A graph as plain JSON values: the form that links hold, and that the canvas edits."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.graphs.build import build
from gnnviz.graphs.graph import Direction, Graph
from gnnviz.graphs.pairs import PairKind

_Index = Annotated[int, Field(ge=0, lt=limits.NODES)]
_Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
_Column = list[str | int | float | list[float] | None]


class GraphDocument(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str = ""
    names: list[str] = []
    edges: list[tuple[_Index, _Index]] = []
    positions: list[tuple[_Coordinate, _Coordinate]] | None = None
    node_attributes: dict[str, _Column] = {}
    edge_attributes: dict[str, _Column] = {}
    features: str | None = None
    edge_labels: str | None = None
    notes: list[str] = []
    directed: bool = False
    direction: Direction = "in"
    simple: bool = False

    def graph(self) -> Graph:
        if self.positions is not None and len(self.positions) != len(self.names):
            raise InputError("A graph has more or fewer positions than nodes.")
        fields = dict(self)
        pair_kind = PairKind.ARCS if fields.pop("directed") else PairKind.EDGES
        choices = fields.pop("direction"), fields.pop("simple")
        built = build(fields.pop("names"), fields.pop("edges"), pair_kind=pair_kind, **fields)
        return replace(built, direction=choices[0], simple=choices[1])


def document(graph: Graph) -> dict[str, Any]:
    rounded = None if graph.positions is None else np.rint(graph.positions).astype(int).tolist()
    return {
        "title": graph.title,
        "names": graph.names,
        "edges": graph.edges.tolist(),
        "positions": rounded,
        "node_attributes": dict(graph.node_attributes),
        "edge_attributes": dict(graph.edge_attributes),
        "features": graph.features,
        "edge_labels": graph.edge_labels,
        "notes": graph.notes,
        "directed": graph.directed,
        "direction": graph.direction,
        "simple": graph.simple,
    }
