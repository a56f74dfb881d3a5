"""What each model in a race makes of the data right now."""

from typing import Any

from gnnviz.figures import palette
from gnnviz.figures.markup import short
from gnnviz.figures.plots import Chart, chart
from gnnviz.models.architectures import distinct_titles
from gnnviz.studies.training.records import History, Scatter
from gnnviz.views.train.curves import HEIGHT

_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "x", "star", "triangle-down")


def panels(history: History) -> Chart:
    """A plot with a scatter panel for each model."""
    overview, count = history.overviews[-1], len(history.views)
    columns = min(count, 2) if count <= 4 else 3
    rows = -(-count // columns)
    traces: list[Any] = []
    layout: dict[str, Any] = {"annotations": []}
    for i, (name, view) in enumerate(
        zip(distinct_titles(history.plan.models), history.views, strict=True)
    ):
        suffix, (row, column) = str(i + 1) if i else "", divmod(i, columns)
        across, top = [column / columns + 0.04, (column + 1) / columns - 0.02], 1 - row / rows
        frame: dict[str, Any] = {
            "showgrid": False,
            "zeroline": False,
            "showticklabels": not overview.classes,
        }
        layout[f"xaxis{suffix}"] = {**frame, "domain": across, "anchor": f"y{suffix}"}
        layout[f"yaxis{suffix}"] = {
            **frame,
            "domain": [top - 1 / rows + (0 if overview.classes else 0.07), top - 0.07],
            "anchor": f"x{suffix}",
        }
        collapsed = view and overview.classes and not view.points.any()
        every = f"every {'node' if overview.on_nodes else 'graph'}"
        title = {
            "text": f'<span style="color:{palette.MODELS[i]}">■</span> <b>{i + 1}</b> '
            + short(name.removeprefix("Aggregator: "), 22 if columns < 3 else 11)
            + (f"<br>one vector for {'all' if columns > 2 else every}" if collapsed else ""),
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
            drawn = _points(view, overview.classes)
            traces += [trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in drawn]
    return chart(traces, HEIGHT, uirevision=history.plan.id, **layout)


def legend(classes: tuple[str, ...]) -> str:
    """What the marks stand for, as HTML."""
    marks = (
        f'<span style="color:{palette.of_class(i)[0]}">{glyph}</span>&nbsp;{short(name)}'
        for i, (name, glyph) in enumerate(zip(classes, "●◆■▲✚✖★▼", strict=False))
    )
    return ", ".join(marks) + (", …" if len(classes) > len(_SYMBOLS) else "")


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
