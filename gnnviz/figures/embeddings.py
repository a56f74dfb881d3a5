"""Plots of one layer's embeddings."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy.spatial.distance import cdist

from gnnviz.figures import palette
from gnnviz.figures.markup import short
from gnnviz.figures.plots import chart, signed_heat_map
from gnnviz.figures.scene import Scene
from gnnviz.graphs.graph import Floats, Ints

_HEIGHT = 300
_MOST_DISTANCES = 200
_HOVER = "%{y}, entry %{x}: %{z:.6g}<extra></extra>"


def _order(scene: Scene, numbers: Ints) -> Ints:
    return np.lexsort((numbers, scene.batch.graph_of))


def _labels(scene: Scene, nodes: Ints, numbers: Ints) -> list[str]:
    """Plotly merges equal labels, so names that are cut short also get the node's place."""
    names = [scene.names[v] for v in nodes]
    return [
        f"{short(name)}{f' #{v}' * (len(name) > 18)} ({numbers[v] + 1})"
        for v, name in zip(nodes, names, strict=True)
    ]


def _rows() -> dict[str, Any]:
    return {"type": "category", "autorange": "reversed", "showgrid": False, "automargin": True}


def heat_map(scene: Scene, vectors: Floats, numbers: Ints) -> go.Figure:
    nodes = _order(scene, numbers)
    trace = signed_heat_map(
        vectors[nodes],
        y=_labels(scene, nodes, numbers),
        hovertemplate=_HOVER,
        ygap=int(len(nodes) < 70),
    )
    return chart([trace], _HEIGHT, yaxis=_rows(), xaxis=_entries(vectors))


def _entries(vectors: Floats) -> dict[str, Any]:
    return {"dtick": max(1, vectors.shape[1] // 8), "showgrid": False, "zeroline": False}


def scatter(scene: Scene, points: Floats, numbers: Ints, selected: list[int]) -> go.Figure:
    """One marker for each class in each graph. B's is larger and behind, so that both show."""
    traces = []
    for graph in reversed(scene.present):
        span = scene.batch.nodes_of(graph)
        classes, first, sizes = np.unique(numbers[span], return_index=True, return_counts=True)
        fills, inks = zip(*map(palette.of_class, classes.tolist()), strict=True)
        chosen = np.isin(classes, [numbers[v] for v in selected if span.start <= v < span.stop])
        x, y = points[span][first].T
        marker = {
            "color": fills,
            "size": 24 if graph else 19,
            "symbol": "diamond" if graph else "circle",
            "line": {"color": palette.CONTEXT, "width": np.where(chosen, 4, 1)},
        }
        hover = [
            f"Class {number + 1}: {short(scene.names[span.start + node])}"
            + f" and {size - 1} more" * bool(size > 1)
            for number, node, size in zip(classes, first, sizes, strict=True)
        ]
        traces.append(
            go.Scatter(
                x=x,
                y=y,
                mode="markers+text",
                marker=marker,
                text=(classes + 1).tolist(),
                textfont={"color": inks, "size": 11},
                hovertext=hover,
                hoverinfo="text",
            )
        )
    axis = {"range": [-1.15, 1.15], "showticklabels": False, "showgrid": False, "zeroline": True}
    return chart(traces, _HEIGHT, xaxis=axis, yaxis={**axis, "scaleanchor": "x"})


def distances(
    scene: Scene, vectors: Floats, numbers: Ints, selected: list[int]
) -> tuple[go.Figure, int]:
    """The plot, and how many nodes it shows: past a limit, an even sample and the selection."""
    nodes = _order(scene, numbers)
    stride = -(-len(nodes) // _MOST_DISTANCES)
    nodes = nodes[(np.arange(len(nodes)) % stride == 0) | np.isin(nodes, selected)]
    labels, between = _labels(scene, nodes, numbers), cdist(vectors[nodes], vectors[nodes])
    trace = go.Heatmap(
        z=between,
        x=labels,
        y=labels,
        zmin=0,
        zmax=between.max() or 1,
        colorscale=palette.MAGNITUDE,
        colorbar={"thickness": 10, "exponentformat": "e"},
        hovertemplate="%{y} to %{x}: %{z:.6g}<extra></extra>",
    )
    columns = {"type": "category", "showgrid": False, "tickangle": -90, "automargin": True}
    return chart([trace], _HEIGHT, xaxis=columns, yaxis=_rows()), len(nodes)


def graph_vectors(scene: Scene, vectors: Floats, equal: bool) -> go.Figure:
    """The graphs' vectors, and below them their difference on a scale of its own."""
    letters = ["AB"[graph] for graph in scene.present]
    style = {"hovertemplate": _HOVER, "xgap": 1, "ygap": 1}
    if not scene.two_graphs:
        trace = signed_heat_map(vectors[scene.present], y=letters, **style)
        return chart([trace], 100, yaxis=_rows(), xaxis=_entries(vectors))
    difference = np.zeros_like(vectors[:1]) if equal else vectors[:1] - vectors[1:]
    bar = {"len": 0.5, "nticks": 3}
    traces = [
        signed_heat_map(vectors, y=letters, colorbar={**bar, "y": 0.72}, **style),
        signed_heat_map(difference, y=["A − B"], yaxis="y2", colorbar={**bar, "y": 0.17}, **style),
    ]
    return chart(
        traces,
        150,
        xaxis={**_entries(vectors), "anchor": "y2"},
        yaxis={**_rows(), "domain": [0.42, 1]},
        yaxis2={**_rows(), "domain": [0, 0.3]},
    )
