"""A race's standings, errors and published counterparts, as tables."""

from functools import partial
from html import escape

import numpy as np

from gnnviz.figures import palette
from gnnviz.figures.markup import row, short
from gnnviz.models.architectures import distinct_titles
from gnnviz.studies.training import summary
from gnnviz.studies.training.bounds import has_kernel
from gnnviz.studies.training.published import Published
from gnnviz.studies.training.records import History
from gnnviz.studies.training.summary import Figure

_HEADINGS = {
    "train": "Train",
    "validation": "Validation",
    "test": "Test",
    "larger": "Larger graphs",
}


def _name(history: History, model: int) -> str:
    colour = palette.MODELS[model % len(palette.MODELS)]
    chip = f'<span class="chip model" style="background:{colour};color:#fff">{model + 1}</span>'
    return f"{chip} {short(distinct_titles(history.plan.models)[model], 60)}"


def standings(history: History, kernel_status: str = "skipped") -> str:
    """The table of scores: blank before training, then the current epoch's, then the results."""
    overview, last = history.overviews[-1], history.epochs[-1]
    accuracy, with_mae = bool(overview.classes), overview.measure == "rmse"
    cells = partial(summary.cells, overview)

    def ceiling(model: int | None) -> list[str]:
        if not accuracy:
            return []
        now = overview.wl_ceiling if model is None else overview.ceilings[model]
        return [f"{summary.ceiling(history, model) if history.finished else now:.1%}"]

    def size(split: str) -> str:
        if not history.plan.settings.folds:
            return f"{overview.sizes[split]:,}"
        if not history.finished:
            return f"{overview.sizes[split]:,} in this fold"
        if split == "test":
            return f"{summary.scored(history)[split]:,} in {len(history.overviews)} folds"
        return f"about {history.overviews[0].sizes[split]:,} a fold"

    headings = [
        _HEADINGS[split]
        + (f" {measure.upper()}" if measure in ("mae", "auc") else f" ({size(split)})")
        for measure, split in summary.columns(overview)
    ]
    title = overview.measure_title.replace("log10", "log₁₀") + (
        f" of {short(''.join(overview.targets), 40)}" if with_mae else ""
    )
    rows = [row([title, "Parameters", *(["Ceiling"] if accuracy else []), *headings, ""], "th")]
    for model, scores in enumerate(last.scores):
        figures = (
            partial(summary.of_model, history, model)
            if history.finished
            else partial(summary.figures, [scores] if scores and history.done else [])
        )
        start = [_name(history, model), f"{overview.parameters[model]:,}", *ceiling(model)]
        rows.append(row([*start, *cells(figures), _remark(history, model)]))
    overviews = history.overviews if history.finished else [overview]
    constant = cells(partial(summary.figures, [run.constant for run in overviews]))
    name = "Always the majority class" if accuracy else "Always the mean"
    rows.append(row([name, "", *([""] if accuracy else []), *constant, ""], kind="faint"))
    if not overview.on_nodes and not overview.node_targets:
        start = [summary.kernel_title(overview).replace("WL", "WL subtree"), "", *ceiling(None)]
        lack = kernel_status if has_kernel(overview) else "too many graphs"
        kernel = cells(partial(summary.of_kernel, history))
        rows.append(row([*start, *kernel, "" if history.kernel else lack], kind="faint"))
    return f'<table class="standings">{"".join(rows)}</table>'


def _remark(history: History, model: int) -> str:
    several = history.plan.settings.repeats > 1
    if stopped := history.diverged(model):
        where = f" of run {stopped.repeat + 1}, which is left out" if several else ""
        cause = "".join(stopped.failures[model : model + 1]) or "Try a lower learning rate."
        return f"<b>Diverged</b> in epoch {stopped.number}{where}. {escape(cause)}"
    if history.finished and not several:
        return f"best at epoch {history.outcomes(model)[0].best_epoch}"
    return ""


def per_target(history: History) -> str:
    overview = history.overviews[0]
    tables = []
    own_units = overview.measure == "rmse"
    name = "RMSE" if own_units else "log<sub>10</sub> MSE"
    for split in [name for name in ("test", "larger") if name in overview.sizes]:
        rows = [
            row([f"{_HEADINGS[split]}: {name}", *(short(t, 40) for t in overview.targets)], "th")
        ]
        entries = [
            (_name(history, m), [o.best for o in history.outcomes(m)])
            for m in range(len(history.plan.models))
        ]
        for title, scores in [
            *entries,
            ("Always the mean", [o.constant for o in history.overviews]),
        ]:
            by_target = zip(*(run[split].errors for run in scores), strict=True)
            known = (tuple(filter(np.isfinite, errors)) for errors in by_target)
            shown = (np.power(10, np.divide(e, 2)).tolist() if own_units else e for e in known)
            rows.append(
                row([title, *(Figure.of(e).show(overview.measure) if e else "" for e in shown)])
            )
        tables.append(f'<table class="standings">{"".join(rows)}</table>')
    return "<p></p>".join(tables)


def published(entries: list[Published]) -> str:
    return "".join(
        f"<h3>{entry.source.replace('log10', 'log₁₀')}</h3><p>{entry.protocol}</p><table "
        f'class="narrow">{"".join(map(row, entry.figures.items()))}</table><p></p>'
        for entry in entries
    )
