"""`train`, `predict` and `audit`."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gnnviz.api import public as api
from gnnviz.api.inputs import check_folder
from gnnviz.cli.reports import aligned, emit, joined, progress_bar, reading, record_of
from gnnviz.errors import counted, listed
from gnnviz.models.architectures import distinct_titles, file_stems
from gnnviz.studies.training import summary
from gnnviz.studies.training.records import History, Measure
from gnnviz.studies.training.summary import Figure

_OF_DATA = ("task", "features", "edge_labels", "split", "layers", "seed")
_OF_TRAINING = ("epochs", "learning_rate", "batch_size", "dropout", "weight_decay", "device")
_NAMED = 6  # inputs
_PRINTED = 3  # pairs of each finding


def run(arguments: Namespace) -> None:
    for file in filter(None, (arguments.save, arguments.predictions)):
        check_folder(file)
    given = {n: getattr(arguments, n) for n in (*_OF_DATA, *_OF_TRAINING, "folds", "seeds")}
    with progress_bar():
        models, kernel = arguments.model or ["gin"], not arguments.no_kernel
        done = api.train(arguments.collection, models, kernel=kernel, **given, **reading(arguments))
    history = done._history
    stems, notes = file_stems(history.plan.models[: len(models)]), list(done.notes)
    writers: list[tuple[str | None, Callable[[Path, int], None]]] = [
        (arguments.save, done.save),
        (arguments.predictions, lambda file, model: done.predictions(model).save(file)),
    ]
    for name, write in writers:
        for model, stem in enumerate(stems):
            if name and history.outcomes(model):  # each of several gets a file of its own
                file = (
                    Path(name).with_stem(f"{Path(name).stem}-{stem}") if stems[1:] else Path(name)
                )
                write(file, model)
                notes += [f"Saved {file}."] * (len(stems) > 1)
    if arguments.predictions and history.outcomes(last := len(models) - 1):
        said = summary.about_predictions(history, last)
        notes.append(f"{stems[last]}: {said}" if last else said)
    records = [{**record, "notes": notes} for record in done.results]
    emit(arguments, joined(records), _report(history), notes)


def _report(history: History) -> list[str]:
    overview, settings = history.overviews[0], history.plan.settings
    accuracy, columns = bool(overview.classes), summary.columns(overview)

    def ceiling(model: int | None) -> list[str]:
        return [f"{summary.ceiling(history, model):.1%}"] if accuracy else []

    def cells(figures: Callable[[Measure], dict[str, Figure]]) -> list[str]:
        return summary.cells(overview, figures)

    headings = (f"{split} {m.upper()}" if m in ("mae", "auc") else split for m, split in columns)
    table = [[overview.measure_title, "parameters", *["ceiling"] * accuracy, *headings]]
    for model, title in enumerate(distinct_titles(history.plan.models)):
        scores = cells(partial(summary.of_model, history, model))
        table.append([title, f"{overview.parameters[model]:,}", *ceiling(model), *scores])
    guess = "Always the majority class" if accuracy else "Always the mean"
    table.append([guess, "", *[""] * accuracy, *cells(partial(summary.of_constant, history))])
    if accuracy:
        title = "WL" + " kernel with an SVM" * bool(history.kernel)
        table.append([title, "", *ceiling(None), *cells(partial(summary.of_kernel, history))])
    repeats = counted(settings.repeats, "fold" if settings.folds else "seed")
    inputs = max((attributes.inputs for attributes in overview.attributes), key=len)
    sizes = ", ".join(f"{count:,} {part}" for part, count in summary.scored(history).items())
    if settings.folds:
        sizes += " over all the folds"
    return [
        f"{summary.subject(history)}, {repeats}, on the {overview.device}",
        "Train is scored at the last epoch, and the rest at the best by validation.",
        f"Inputs: {_some(inputs)}. Rows scored: {sizes}.",
        *aligned(table),
        summary.winner(history),
    ]


def _some(names: tuple[str, ...]) -> str:
    more = [f"{len(names) - _NAMED:,} more"] if names[_NAMED:] else []
    return listed([*names[:_NAMED], *more]) or "no attribute"


def predict(arguments: Namespace) -> None:
    if arguments.predictions:
        check_folder(arguments.predictions)
    with progress_bar():
        options = {"device": arguments.device, **reading(arguments)}
        done = api.predict(arguments.saved, arguments.graph, **options)

    def shown(value: object) -> str:
        if isinstance(value, list):
            return ", ".join(map(shown, value))
        return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)

    columns = {"line": done.lines, "name": done.names, "prediction": done.predictions}
    columns["target"] = tuple(None if isinstance(t, list) else t for t in done.targets)
    used = {name: list(map(shown, own)) for name, own in columns.items() if any(map(shown, own))}
    lines = aligned([list(used), *map(list, zip(*used.values(), strict=True))])
    if arguments.predictions:
        done.save(arguments.predictions)
        lines = [f"Wrote {counted(len(done.names), 'prediction')} to {arguments.predictions}."]
    record = {name: value for name, value in record_of(done).items() if name != "splits"}
    emit(arguments, record, lines, done.notes)


def audit(arguments: Namespace) -> None:
    given = {name: getattr(arguments, name) for name in _OF_DATA}
    given |= {"model": arguments.model} if arguments.model else {}
    with progress_bar():
        done = api.audit(arguments.collection, **given, **reading(arguments))
    found, table = done._found, [["", "pairs", "graphs", "what it costs", "first"]]
    for line in found.lines:
        pairs = (" and ".join(map(_place(done), pair)) for pair in line.pairs[:_PRINTED])
        title = f"Beyond {line.title}" if line.method else line.title
        table.append(
            [title, f"{line.count:,}", f"{line.graphs:,}", found.cost(line), "; ".join(pairs)]
        )
    lines = [
        f"{found.title}: {counted(done.graphs, 'graph')}",
        *aligned(table),
        f"Beyond a model are pairs whose targets differ, and which no weights can separate with "
        f"{counted(found.depth, 'layer')}. The costs are over the whole set.",
    ]
    emit(arguments, record_of(done), lines, done.notes)


def _place(done: api.Audit) -> Callable[[int], str]:
    lines = done._found.units.lines
    return lambda graph: f"line {lines[graph]}" if lines[graph] else f"graph {graph}"
