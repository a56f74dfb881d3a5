"""The graphs of a workspace with its choices of features written into them, for a graph file."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gnnviz import limits
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.features import (
    DEGREE,
    NO_EDGE_LABELS,
    STRUCTURAL,
    UNIFORM,
    Encoding,
    attributes_in,
)
from gnnviz.graphs.graph import Graph, Value
from gnnviz.views.workspace.workspace import Workspace

_Column = tuple[Value, ...]


def exported(workspace: Workspace) -> tuple[Graph, Graph]:
    """Graphs whose own features and edge labels give a model the input that it has now.

    A file can only name an attribute, so a computed feature becomes one. That joins the graphs,
    which for large ones is work for a worker.
    """
    graphs, chosen = workspace.graphs, workspace.in_use("node")
    if workspace.features in (DEGREE, *STRUCTURAL) and any(map(len, graphs)):
        batch = workspace.batch
        values = _values(batch.features)
        column = tuple(values[code] for code in batch.features.codes.tolist())
        columns = [column[batch.nodes_of(g)] for g in (0, 1)]
        name = _free_name(batch.features, graphs, columns)
        a, b = (
            replace(graph, node_attributes={**graph.node_attributes, name: column})
            if column
            else graph
            for graph, column in zip(graphs, columns, strict=True)
        )
        graphs, chosen = (a, b), [name, name]
    a, b = (
        _choosing(g, features, workspace.edge_labels)
        for g, features in zip(graphs, chosen, strict=True)
    )
    return a, b


def _choosing(graph: Graph, features: str | None, edge_labels: str | None) -> Graph:
    labels = None if edge_labels == NO_EDGE_LABELS else edge_labels or graph.edge_labels
    return replace(
        in_use(graph),
        features=features if features in graph.node_attributes else None,
        edge_labels=labels if attributes_in(labels, graph.edge_attributes) else None,
    )


def _values(features: Encoding) -> Sequence[Value]:
    """One for each code. A structural feature follows the one-hot labels that it is added to."""
    if not features.base:
        return features.values
    rows = features.unscaled_rows()
    if len(np.unique(rows, axis=0)) < len(rows):  # different fractions that round to one float
        rows = np.column_stack([rows, np.arange(len(rows))])
    subject = "As an attribute, the feature"
    limits.check(rows.shape[1], limits.FEATURES, "columns", subject)
    limits.check(rows.shape[1] * len(features.codes), limits.FILE_BYTES // 5, "numbers", subject)
    return list(map(tuple, rows.tolist()))


def _free_name(features: Encoding, graphs: Sequence[Graph], columns: Sequence[_Column]) -> str:
    """It says that the values no longer follow the edges, and replaces no other attribute."""
    parts = [features.base.name] if features.base and features.base.name != UNIFORM else []
    stem = " + ".join([*parts, features.name])
    name, number = f"{stem} (fixed)", 1
    while any(g.node_attributes.get(name, c) != c for g, c in zip(graphs, columns, strict=True)):
        number += 1
        name = f"{stem} (fixed {number})"
    return name
