"""Predictions beside the truth: a plot or a confusion matrix, and the worst cases."""

from collections.abc import Callable, Sequence

import numpy as np

from gnnviz.errors import counted
from gnnviz.figures import palette
from gnnviz.figures.markup import row, short, tag
from gnnviz.models.aggregation.arithmetic import rounded
from gnnviz.studies.training import predictions
from gnnviz.studies.training.predictions import Predicted, Units
from gnnviz.studies.training.summary import Figure
from gnnviz.views.shell import controls

Opener = Callable[[int], controls.Attributes]  # for a control that opens a graph or a node
WORST = 12
_MOST_CLASSES, _MOST_POINTS, _SIDE = 20, 1_500, 260


def overview(units: Units, predicted: Predicted, opener: Opener | None = None) -> str:
    """A confusion matrix or a scatter plot, or nothing if no target is known."""
    if not len(rows := predictions.scored(units, predicted)):
        return ""
    unit = "graph" if units.nodes is None else "node"
    among = counted(len(rows), f"test {unit}" if (predicted.parts >= 0).any() else unit)
    misses = (units.as_scored(predicted.values) - units.as_scored(units.truth))[rows, -1]
    if units.classes:
        return f"<p><b>{np.mean(misses == 0):.1%} right, of {among}</b></p>" + _confusion(
            units, predicted
        )
    error = Figure(float(np.sqrt(np.mean(misses**2))), None).show("rmse")
    scale = "log₁₀ of " if units.log_target else ""
    title = f"{scale}{short(units.targets[-1], 50)}: RMSE {error} on {among}"
    return f"<p><b>{title}</b></p>{_scatter(units, predicted, opener)}"


def _confusion(units: Units, predicted: Predicted) -> str:
    counts = predictions.confusion(units, predicted)
    names = [short(name, 12) for name in units.classes[:_MOST_CLASSES]]
    rows = [row(["True ↓, predicted →", *names], "th")]
    for name, predicted_as in zip(names, counts.tolist(), strict=False):
        shade = f"background:color-mix(in srgb, {palette.MAGNITUDE[1][1]} {{:.0%}}, transparent)"
        tinted = (
            f'<td style="{shade.format(0.6 * n / counts.max())}">{n}</td>'
            for n in predicted_as[:_MOST_CLASSES]
        )
        rows.append(f"<tr><th>{name}</th>{''.join(tinted)}</tr>")
    more = (
        f"<p>The first {_MOST_CLASSES} classes are shown.</p>"
        if len(counts) > _MOST_CLASSES
        else ""
    )
    return f'<table class="numbers roomy confusion">{"".join(rows)}</table>{more}'


def _scatter(units: Units, predicted: Predicted, opener: Opener | None) -> str:
    """Predicted against true, as SVG. The worst are on top, and the rest thinned out if many."""
    ranked = predictions.worst(units, predicted)
    shown = [*ranked[WORST :: 1 + len(ranked) // _MOST_POINTS], *ranked[:WORST]]
    pairs = np.column_stack([units.truth[shown, -1], predicted.values[shown, -1]])
    low, high = pairs.min(), pairs.max()
    places = 6 + (_SIDE - 12) * (pairs - low) / ((high - low) or 1)
    dots = []
    for i, (unit, (x, y)) in enumerate(zip(shown, places.tolist(), strict=True)):
        bad = i >= len(shown) - WORST
        look = {"r": 4 if bad else 3, "opacity": 0.75, "fill": palette.SERIES[bad]}
        action = opener(int(unit)) | {"cursor": "pointer"} if opener else {}
        title = tag("title", short(statement(units, predicted, unit), 160))
        dots.append(tag("circle", title, cx=f"{x:.1f}", cy=f"{_SIDE - y:.1f}", **look, **action))
    ends, edge = [rounded(float(end), 3) for end in (low, high)], _SIDE + 14
    return (
        f'<svg viewBox="-58 -4 {_SIDE + 66} {_SIDE + 36}" style="width:100%;max-width:36em" '
        'font-size="11" fill="currentColor" role="img" aria-label="Predicted against true">'
        f'<path d="M0 0V{_SIDE}H{_SIDE}M0 {_SIDE}L{_SIDE} 0" fill="none" '
        f'stroke="{palette.CONTEXT}"/>{"".join(dots)}'
        f'<text x="0" y="{edge}">{ends[0]}</text><g text-anchor="end">'
        f'<text x="{_SIDE}" y="{edge}">{ends[1]}</text><text x="-4" y="10">{ends[1]}</text>'
        f'<text x="-4" y="{_SIDE - 2}">{ends[0]}</text></g><g text-anchor="middle">'
        f'<text x="{_SIDE / 2}" y="{edge + 6}">true</text>'
        f'<text transform="translate(-14 {_SIDE / 2}) rotate(-90)">predicted</text></g></svg>'
    )


def _spelled(units: Units, value: float) -> str:
    spelling = units.spell(float(value))
    return (
        "" if spelling is None else spelling if isinstance(spelling, str) else rounded(spelling, 4)
    )


def statement(units: Units, predicted: Predicted, unit: int) -> str:
    """A plain sentence with one graph's or node's true and predicted values."""
    truth, value = (_spelled(units, table[unit, -1]) for table in (units.truth, predicted.values))
    name = f"{'Node ' if units.nodes is not None else ''}{units.found_at(unit)}"
    return f"{name}: " + (f"is {truth}, " if truth else "") + f"predicted {value}."


def worst_rows(units: Units, predicted: Predicted, opener: Opener | None = None) -> str:
    if not len(ranked := predictions.worst(units, predicted)):
        return (
            "<p>It got all of them right.</p>" if len(predictions.scored(units, predicted)) else ""
        )
    title = f"The surest of its {len(ranked):,} mistakes" if units.classes else "Its largest errors"
    return f"<p><b>{title}</b></p>{_rows(units, predicted, ranked[:WORST].tolist(), (), opener)}"


def first_rows(
    units: Units, predicted: Predicted, unseen: Sequence[str], opener: Opener | None = None
) -> str:
    shown = range(min(len(units.names), WORST))
    title = f"<p><b>The first {len(shown)} of {len(units.names):,}</b></p>"
    return (title if units.names[WORST:] else "") + _rows(units, predicted, shown, unseen, opener)


def _rows(
    units: Units,
    predicted: Predicted,
    shown: Sequence[int],
    unseen: Sequence[str],
    opener: Opener | None,
) -> str:
    columns: dict[str, list[str]] = {
        "Name" if units.nodes is None else "Node": [short(units.names[u], 36) for u in shown],
        "Line": [str(units.lines[u] or "") for u in shown],
        "True": [short(_spelled(units, units.truth[u, -1]), 20) for u in shown],
        "Predicted": [short(_spelled(units, predicted.values[u, -1]), 20) for u in shown],
        "Sure": [(f"{predicted.confidence[u]:.0%}" if units.classes else "") for u in shown],
        "Similarity": [_similarity(predicted, u) for u in shown],
        "Never seen": [short(unseen[u], 24) if unseen else "" for u in shown],
        "": [_button(opener(u)) if opener else "" for u in shown],
    }
    used = {heading: cells for heading, cells in columns.items() if any(cells)}
    body = "".join(map(row, zip(*used.values(), strict=True)))
    return f'<table class="standings cases">{row(used, "th")}{body}</table>'


def _similarity(predicted: Predicted, unit: int) -> str:
    """The cell that gives the similarity to the nearest training graph."""
    if predicted.similarity is None or predicted.far is None:
        return ""
    return f"{predicted.similarity[unit]:.2f}" + (", <b>far</b>" if predicted.far[unit] else "")


def _button(action: controls.Attributes) -> str:
    return tag("button", "Open<span> in Explore</span>", type="button", **action)
