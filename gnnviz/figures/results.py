"""A race's standings, errors and published counterparts, as tables."""

import numpy as np

from gnnviz.figures import palette
from gnnviz.figures.markup import row, short
from gnnviz.training import summary
from gnnviz.training.published import Published
from gnnviz.training.records import History
from gnnviz.training.summary import Figure

_HEADINGS = {
    "train": "Train",
    "validation": "Validation",
    "test": "Test",
    "larger": "Larger graphs",
}
_MOST_CLASSES = 20


def _name(history: History, model: int) -> str:
    chip = (
        f'<span class="chip" '
        f'style="background:{palette.SERIES[model]};color:#fff">{model + 1}</span>'
    )
    return f"{chip} {short(history.plan.models[model].title, 60)}"


def standings(history: History) -> str:
    """The current epoch while the race is on, and then the results."""
    overview, last = history.overviews[-1], history.epochs[-1]
    accuracy = bool(overview.classes)
    splits = list(overview.sizes) if overview.held_out else ["train"]

    def cells(figures: dict[str, Figure]) -> list[str]:
        return [figures[name].show(accuracy) if name in figures else "" for name in splits]

    def ceiling(model: int | None) -> list[str]:
        now = (
            overview.wl_ceiling if model is None else overview.ceilings[model] if accuracy else None
        )
        value = summary.ceiling(history, model) if history.finished else now
        return [] if value is None else [f"{value:.1%}"]

    headings = [f"{_HEADINGS[name]} ({overview.sizes[name]:,})" for name in splits]
    measure = "Accuracy" if accuracy else "Mean log10 MSE"
    rows = [row([measure, "Parameters", *["Ceiling"] * accuracy, *headings, ""], "th")]
    for model, scores in enumerate(last.scores):
        figures = summary.figures([scores] if scores else [])
        remark = ""
        if history.finished:
            figures, outcomes = summary.of_model(history, model), history.outcomes(model)
            remark = (
                f"best at epoch {outcomes[0].best_epoch}"
                if history.plan.settings.repeats == len(outcomes) == 1
                else ""
            )
        if stopped := history.diverged(model):
            where = f" of run {stopped.repeat + 1}, which is left out" * (
                history.plan.settings.repeats > 1
            )
            remark = f"<b>Diverged</b> in epoch {stopped.number}{where}. Try a lower learning rate."
        rows.append(
            row(
                [
                    _name(history, model),
                    f"{overview.parameters[model]:,}",
                    *ceiling(model),
                    *cells(figures),
                    remark,
                ]
            )
        )
    constant = (
        summary.of_constant(history) if history.finished else summary.figures([overview.constant])
    )
    name = "Always the majority class" if accuracy else "Always the mean"
    rows.append(row([name, "", *[""] * accuracy, *cells(constant), ""], kind="faint"))
    if accuracy and not overview.on_nodes:
        kernel = summary.of_kernel(history)
        remark = (
            ""
            if kernel
            else "too many graphs, or one class"
            if history.finished
            else "fitted after the last epoch"
        )
        rows.append(
            row(
                ["WL subtree kernel with an SVM", "", *ceiling(None), *cells(kernel), remark],
                kind="faint",
            )
        )
    return f'<table class="standings">{"".join(rows)}</table>'


def confusion(history: History, model: int) -> str:
    """Over the test splits of all the repeats."""
    counts = np.sum(
        [o.confusion for o in history.outcomes(model) if o.confusion is not None], axis=0
    )
    names = [short(name, 12) for name in history.overviews[0].classes[:_MOST_CLASSES]]
    rows = [row(["True ↓, predicted →", *names], "th")]
    for name, own in zip(names, counts.tolist(), strict=False):
        shade = f"background:color-mix(in srgb, {palette.MAGNITUDE[1][1]} {{:.0%}}, transparent)"
        tinted = (
            f'<td style="{shade.format(0.6 * n / counts.max())}">{n}</td>'
            for n in own[:_MOST_CLASSES]
        )
        rows.append(f"<tr><th>{name}</th>{''.join(tinted)}</tr>")
    more = f"<p>The first {_MOST_CLASSES} classes are shown.</p>" * (len(counts) > _MOST_CLASSES)
    return f'<h3>Confusion matrix</h3><table class="numbers roomy">{"".join(rows)}</table>{more}'


def per_target(history: History) -> str:
    overview = history.overviews[0]
    tables = []
    for split in [name for name in ("test", "larger") if name in overview.sizes]:
        rows = [row([f"{_HEADINGS[split]}: log10 MSE", *overview.targets], "th")]
        entries = [
            (_name(history, m), [o.best for o in history.outcomes(m)])
            for m in range(len(history.plan.models))
        ]
        for name, scores in [
            *entries,
            ("Always the mean", [o.constant for o in history.overviews]),
        ]:
            by_target = zip(*(own[split].errors for own in scores), strict=True)
            rows.append(row([name, *(Figure.of(errors).show(False) for errors in by_target)]))
        tables.append(f'<table class="standings">{"".join(rows)}</table>')
    return "<p></p>".join(tables)


def published(entries: list[Published]) -> str:
    return "".join(
        f"<h3>{entry.source}</h3><p>{entry.protocol}</p><table "
        f'class="narrow">{"".join(map(row, entry.figures.items()))}</table><p></p>'
        for entry in entries
    )
