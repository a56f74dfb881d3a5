"""What each model in a race makes of the data right now."""

from typing import Any

import numpy as np

from gnnviz.architectures import distinct_titles
from gnnviz.figures import palette
from gnnviz.figures.curves import HEIGHT
from gnnviz.figures.markup import short
from gnnviz.figures.plots import Plain, plain_chart
from gnnviz.graphs.graph import Graph
from gnnviz.training.records import History, Scatter

_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "x", "star", "triangle-down")


def panels(history: History, graph: Graph | None) -> Plain:
    """A panel a model. With `graph`, its nodes show the predictions."""
    overview, count = history.overviews[-1], len(history.views)
    columns, rows = min(count, 2), 1 + (count > 2)
    traces: list[Any] = []
    layout: dict[str, Any] = {"annotations": []}
    for i, (name, view) in enumerate(
        zip(distinct_titles(history.plan.models), history.views, strict=True)
    ):
        suffix, (row, column) = str(i + 1) * bool(i), divmod(i, columns)
        across, top = [column / columns + 0.04, (column + 1) / columns - 0.02], 1 - row / rows
        frame: dict[str, Any] = {
            "showgrid": False,
            "zeroline": False,
            "showticklabels": not overview.classes,
        }
        layout[f"xaxis{suffix}"] = {**frame, "domain": across, "anchor": f"y{suffix}"}
        layout[f"yaxis{suffix}"] = {
            **frame,
            "domain": [top - 1 / rows + 0.07 * (not overview.classes), top - 0.07],
            "anchor": f"x{suffix}",
        }
        collapsed = view and overview.classes and not graph and not view.points.any()
        title = {
            "text": f'<span style="color:{palette.MODELS[i]}">■</span> <b>{i + 1}</b> '
            + short(name, 22)
            + "<br>one vector for every graph" * bool(collapsed),
        }
        layout["annotations"].append(
            {
                **title,
                "x": sum(across) / 2,
                "y": top,
                "xref": "paper",
                "yref": "paper",
                "xanchor": "center",
                "yanchor": "top",
                "showarrow": False,
            }
        )
        if view:
            drawn = _on_graph(view, graph) if graph else _points(view, overview.classes)
            traces += [own | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for own in drawn]
    return plain_chart(traces, HEIGHT, uirevision=history.plan.id, **layout)


def legend(classes: tuple[str, ...]) -> str:
    """What the marks stand for, as HTML."""
    marks = (
        f'<span style="color:{palette.of_class(i)[0]}">{glyph}</span>&nbsp;{short(name)}'
        for i, (name, glyph) in enumerate(zip(classes, "●◆■▲", strict=False))
    )
    return ", ".join(marks) + ", …" * (len(classes) > 4)


def _points(view: Scatter, classes: tuple[str, ...]) -> list[dict[str, Any]]:
    names = classes or ("test", "larger graphs")
    groups = view.groups.tolist()
    marker = {
        "color": [palette.of_class(group)[0] for group in groups],
        "symbol": [_SYMBOLS[group % len(_SYMBOLS)] for group in groups],
        "size": 6 if len(groups) > 20 else 14,
        "opacity": 0.75,
    }
    x, y = view.points.T
    dots = {
        "x": x,
        "y": y,
        "mode": "markers",
        "marker": marker,
        "hoverinfo": "text",
        "hovertext": [short(names[g]) for g in groups],
    }
    if classes:
        return [dots]
    ends = [x.min(), x.max()]
    return [
        {
            "x": ends,
            "y": ends,
            "mode": "lines",
            "line": {"color": palette.CONTEXT, "width": 1},
            "hoverinfo": "skip",
        },
        dots,
    ]


def _on_graph(view: Scatter, graph: Graph) -> list[dict[str, Any]]:
    assert graph.positions is not None
    xy, (truth, trained) = graph.positions * (1, -1), view.points.T
    gaps = np.full((len(graph.edges), 1, 2), np.nan)
    x, y = np.concatenate([xy[graph.edges], gaps], axis=1).reshape(-1, 2).T
    marker = {
        "color": [palette.of_class(group)[0] for group in view.groups.tolist()],
        "symbol": [_SYMBOLS[group] for group in view.groups],
        "size": np.where(trained, 8, 14),
        "opacity": 1,
        "line": {"width": 0},
    }
    wrong = xy[truth != view.groups]
    ring = {"symbol": "circle-open", "size": 22, "color": palette.POSITIVE, "line": {"width": 2.5}}
    return [
        {
            "x": x,
            "y": y,
            "mode": "lines",
            "line": {"color": palette.CONTEXT, "width": 0.5},
            "hoverinfo": "skip",
        },
        {
            "x": xy[:, 0],
            "y": xy[:, 1],
            "mode": "markers",
            "marker": marker,
            "hoverinfo": "skip",
        },
        {
            "x": wrong[:, 0].tolist(),
            "y": wrong[:, 1].tolist(),
            "mode": "markers",
            "marker": ring,
            "hoverinfo": "skip",
        },
    ]
