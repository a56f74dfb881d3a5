"""`train`: race models on a data set, beside the WL ceiling and baselines."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from gnnviz.api import public as api
from gnnviz.api.inputs import check_folder
from gnnviz.cli import flags
from gnnviz.cli.reports import aligned, emit, joined, progress_bar
from gnnviz.cli.user_module import models_in
from gnnviz.errors import counted, listed
from gnnviz.models.architectures import distinct_titles, file_stems
from gnnviz.studies.training import summary
from gnnviz.studies.training.records import History, Measure
from gnnviz.studies.training.summary import Figure, kernel_title

_SETTINGS = ("epochs", "learning_rate", "batch_size", "dropout", "weight_decay", "folds", "seeds")
_NAMED = 6  # inputs


def add_to(commands: Any) -> None:
    about = "train a model, and set it against the WL ceiling and baselines"
    command = flags.add_command(commands, "train", about, run)
    flags.add_data_set(command)
    flags.add_models(command)
    for flag, kind, about in (
        ("--epochs", int, "default: the task's own, as for the next four"),
        ("--learning-rate", float, "of Adam; it falls to 0 along a half cosine"),
        ("--batch-size", int, "graphs a step"),
        ("--dropout", float, "the share of each layer's output that is dropped"),
        ("--weight-decay", float, "Adam's L2 penalty"),
    ):
        command.add_argument(flag, type=kind, help=about)
    repeats = command.add_mutually_exclusive_group()
    repeats.add_argument("--folds", type=int, help="cross-validate with this many folds")
    repeats.add_argument("--seeds", type=int, help="repeat with this many seeds")
    command.add_argument("--no-kernel", action="store_true", help="skip the WL kernel's baseline")
    command.add_argument(
        "--save", metavar="FILE", help="write the (first) trained model, as safetensors"
    )
    command.add_argument("--predictions", metavar="FILE", help="write them all, as CSV")
    flags.add_device(command)
    flags.add_reading(command)


def run(arguments: Namespace) -> None:
    for file in filter(None, (arguments.save, arguments.predictions)):
        check_folder(file)
    given = flags.data_set(arguments) | flags.values(arguments, *_SETTINGS, "device")
    models = models_in(arguments.model or ["gin"], arguments.weights)
    with progress_bar():
        done = api.train(arguments.collection, models, kernel=not arguments.no_kernel, **given)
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
                if len(stems) > 1:
                    notes.append(f"Saved {file}.")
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
    blank = [""] if accuracy else []  # in the column of ceilings
    table = [[overview.measure_title, "parameters", *(["ceiling"] if accuracy else []), *headings]]
    for model, title in enumerate(distinct_titles(history.plan.models)):
        scores = cells(partial(summary.of_model, history, model))
        if history.failure(model) and not history.outcomes(model):
            table.append([title, "failed", *blank, *scores])
        else:
            table.append([title, f"{overview.parameters[model]:,}", *ceiling(model), *scores])
    guess = "Always the majority class" if accuracy else "Always the mean"
    table.append([guess, "", *blank, *cells(partial(summary.of_constant, history))])
    if accuracy or history.kernel:
        title = kernel_title(overview) if history.kernel else "WL"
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
