"""A race's curves, under their ceilings."""

from typing import Any

import numpy as np

from gnnviz.figures import palette
from gnnviz.figures.plots import Chart, chart
from gnnviz.graphs.graph import Floats
from gnnviz.studies.training import summary
from gnnviz.studies.training.records import History

HEIGHT = 290


def _repeats(history: History) -> list[int]:
    """The repeats to draw: all once the race is over, and until then the current one."""
    last = history.epochs[-1].repeat
    return list(range(last + 1)) if history.finished else [last]


def _series(history: History, model: int, split: str, field: str) -> Floats:
    """Shape (repeats, epochs), up to the first divergence."""
    rows = [
        [
            getattr(s[split], field)
            for e in history.epochs
            if e.repeat == r and (s := e.scores[model])
        ]
        for r in _repeats(history)
    ]
    return np.array([run[: min(map(len, rows))] for run in rows], float)


def curves(history: History, held_out: str) -> Chart:
    """Loss on the left. Accuracy under its ceilings, or the error, on the right."""
    overview, epochs = history.overviews[-1], history.plan.settings.epochs
    traces: list[Chart] = []
    for field, axes in (("loss", {}), (overview.measure, {"xaxis": "x2", "yaxis": "y2"})):
        for model, colour in enumerate(palette.MODELS[: len(history.plan.models)]):
            for split in ("train", held_out)[: 1 + overview.held_out]:
                values = _series(history, model, split, field)
                mean = values.mean(axis=0)
                if len(values) > 1 and split != "train" and field != "loss":
                    traces.append(_band(mean, values.std(axis=0, ddof=1), colour) | axes)
                traces.append(_curve(mean, model, split) | axes)
                if split == "train" and len(mean):
                    traces.append(_tip(mean, model, epochs) | axes)
    x = {
        "title": {"text": "epoch", "standoff": 4},
        "range": [0, epochs * (1.02 + 0.055 * len(history.plan.models))],
    }
    measure: dict[str, Any] = {"title": {"text": overview.measure_title.replace("log10", "log₁₀")}}
    if overview.classes:
        measure |= {"tickformat": ".0%", "range": [0, 1.09]}
    elif overview.measure == "rmse":  # an untrained model can be far worse than the mean
        latest = [trace["y"][-1] for trace in traces if "yaxis" in trace and len(trace["y"])]
        measure["range"] = [0, 1.15 * max(1.2 * (overview.constant[held_out].rmse or 0), *latest)]
    return chart(
        traces,
        HEIGHT,
        xaxis={**x, "domain": [0, 0.34]},
        xaxis2={**x, "domain": [0.46, 0.99], "anchor": "y2"},
        yaxis=_loss_axis(traces),
        yaxis2={**measure, "anchor": "x2"},
        shapes=_levels(history, held_out),
        uirevision=history.plan.id,
    )


def _curve(values: Floats, model: int, split: str) -> Chart:
    width, dash = (2.5, "solid") if split == "train" else (2, "dot")
    return {
        "y": values.tolist(),
        "mode": "lines",
        "line": {"color": palette.MODELS[model], "width": width, "dash": dash},
        "hovertemplate": f"{model + 1}, {split}: %{{y:.4g}}<extra></extra>",
    }


def _tip(values: Floats, model: int, epochs: int) -> Chart:
    """The model's number, for those who cannot use colour."""
    return {
        "x": [len(values) - 1 + epochs * (0.03 + 0.055 * model)],
        "y": values[-1:].tolist(),
        "mode": "markers+text",
        "text": str(model + 1),
        "cliponaxis": False,
        "marker": {"color": palette.MODELS[model], "size": 16, "symbol": "square"},
        "textfont": {"color": "white", "size": 11},
        "hoverinfo": "skip",
    }


def _band(mean: Floats, std: Floats, colour: str) -> Chart:
    x = np.arange(len(mean))
    return {
        "x": np.r_[x, x[::-1]],
        "y": np.r_[mean + std, (mean - std)[::-1]],
        "mode": "none",
        "fill": "toself",
        "fillcolor": colour,
        "opacity": 0.15,
        "hoverinfo": "skip",
    }


def _ceiling_label(names: list[str]) -> str:
    models = [name for name in names if name != "WL"]
    whose = f"model{'s' if models[1:] else ''} {', '.join(models)}"
    if "WL" in names:
        return f"WL ceiling, also for {whose}" if models else "WL ceiling"
    return f"ceiling for {whose}"


def _loss_axis(traces: list[Chart]) -> dict[str, Any]:
    """A logarithmic axis over at least one power of ten, so that its ticks are few and round."""
    logs = np.log10(np.concatenate([t["y"] for t in traces if "yaxis" not in t]).clip(1e-12))
    low, high = logs.min(initial=0), logs.max(initial=-12)
    low = min(low, high - 1)
    ticks = (
        {"dtick": "D2", "minorloglabels": "complete"}
        if high - low < 2.5
        else {"dtick": np.ceil((high - low) / 6), "exponentformat": "power"}
    )
    return {"title": {"text": "loss"}, "type": "log", "range": [low - 0.1, high + 0.1], **ticks}


def _levels(history: History, held_out: str) -> list[dict[str, Any]]:
    """The ceilings and baselines, as labelled lines. Equal ceilings share one."""
    overviews = [history.overviews[r] for r in _repeats(history)]
    accuracy = bool(overviews[0].classes)
    owners: dict[float, list[str]] = {}
    if accuracy:
        ceilings = np.mean([[o.wl_ceiling or 0, *o.ceilings] for o in overviews], axis=0)
        for name, level in zip(
            ["WL", *map(str, range(1, len(ceilings)))], ceilings.tolist(), strict=True
        ):
            owners.setdefault(level, []).append(name)

    def line(level: float, text: str, place: str, width: float, dash: str) -> dict[str, Any]:
        under_another = any(0 < other - level < 0.08 for other in owners)
        side = "top" if dash == "dot" or under_another else "bottom"
        label = {"text": text, "textposition": place, "yanchor": side, "font": {"size": 12}}
        ends = {"xref": "x2 domain", "x0": 0, "x1": 1, "yref": "y2", "y0": level, "y1": level}
        style = {"color": palette.CONTEXT, "width": width, "dash": dash}
        return {"type": "line", "layer": "below", "line": style, "label": label, **ends}

    places = ("middle", "start", "end")  # nearby labels take turns; the ends are where tips rest
    shapes = [
        line(
            level,
            _ceiling_label(names),
            places[sum(abs(level - other) < 0.08 for other in list(owners)[:i]) % 3],
            1.5 if i else 3.5,
            "dash" if i else "solid",
        )
        for i, (level, names) in enumerate(owners.items())
    ]
    constant = summary.figures([o.constant for o in overviews], overviews[0].measure)[held_out].mean
    return [
        *shapes,
        line(
            constant,
            "majority class" if accuracy else "the mean",
            "middle",
            1,
            "dot",
        ),
    ]
