"""`train`: the app's training loop, with a progress bar."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from gnnviz.architectures import distinct_titles, file_stems, preset
from gnnviz.cli.reports import aligned, emit, joined, reading
from gnnviz.errors import InputError, counted, quoted
from gnnviz.formats.sources import open_source
from gnnviz.training import summary
from gnnviz.training.catalogue import DATA_SET, TASKS, built_in
from gnnviz.training.plan import Plan
from gnnviz.training.records import History, Measure
from gnnviz.training.summary import Figure
from gnnviz.training.task import from_collection


def run(arguments: Namespace) -> None:
    plan = _plan(arguments)
    if arguments.save and not Path(arguments.save).parent.is_dir():
        raise InputError(f"--save: there is no folder {Path(arguments.save).parent}.")
    history = _train(plan)
    notes = [*history.overviews[0].notes]
    for model, title in enumerate(distinct_titles(plan.models)):
        if stopped := history.diverged(model):
            notes.append(f"{title} diverged in epoch {stopped.number}, so that run is left out.")
    if arguments.save:
        notes += _save(history, Path(arguments.save))
    records = [_record(history, model) | {"notes": notes} for model in range(len(plan.models))]
    emit(arguments, joined(records), _report(history), notes)


def _train(plan: Plan) -> History:
    import torch

    from gnnviz.devices import out_of_memory
    from gnnviz.training.race import Race

    torch.set_num_threads(1)  # as in the app's workers, so that both give the same curves
    history, console = History(plan), Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Training", total=plan.steps)
        try:
            race = Race(plan)
            while not race.finished:
                history.epochs.append(epoch := race.step())
                if not any(epoch.scores):
                    raise InputError(
                        f"Training diverged in epoch {epoch.number}. Try a lower --learning-rate."
                    )
                progress.update(bar, completed=history.done)
        except (MemoryError, RuntimeError) as error:
            if not out_of_memory(error):
                raise
            raise InputError("Training ran out of memory. Try a smaller --batch-size.") from None
    return history


def _save(history: History, file: Path) -> list[str]:
    """Each of several models gets a file of its own. Returns the notes that name those."""
    stems, notes = file_stems(history.plan.models), []
    for model, stem in enumerate(stems):
        own = file.with_stem(f"{file.stem}-{stem}") if stems[1:] else file
        for outcome in history.outcomes(model)[:1]:
            try:
                own.write_bytes(outcome.saved)
            except OSError as error:
                raise InputError(f"--save: {error.strerror}.") from None
            notes += [f"Saved {own}."] * (len(stems) > 1)
    return notes


def _plan(arguments: Namespace) -> Plan:
    name = arguments.collection
    ours = name in TASKS and TASKS[name].make and not Path(name).exists()
    entry = TASKS[name if ours else DATA_SET]
    given = {
        "epochs": arguments.epochs,
        "depth": arguments.layers,
        "learning_rate": arguments.learning_rate,
        "batch_size": arguments.batch_size,
        "repeats": arguments.seeds if arguments.folds is None else arguments.folds,
        "folds": arguments.folds is not None,
        "seed": arguments.seed,
    }
    settings = replace(
        entry.settings, **{key: value for key, value in given.items() if value is not None}
    )
    models = entry.sized(tuple(map(preset, arguments.model or ["gin"])))
    if not ours and name != "-" and not Path(name).exists():
        names = ", ".join(key for key, own in TASKS.items() if own.make)
        raise InputError(f"{quoted(name, 200)} is not a file or a TU folder, nor one of: {names}.")
    if ours and arguments.task not in (None, built_in(name).kind):
        raise InputError(f"The targets of {name} are {built_in(name).kind}, not {arguments.task}.")
    task = (
        name
        if ours
        else from_collection(open_source(name, **reading(arguments))[0], arguments.task)
    )
    return Plan(task, models, settings, arguments.features, arguments.edge_labels, arguments.device)


def _record(history: History, model: int) -> dict[str, object]:
    overview = history.overviews[0]
    names: dict[Measure, str] = {"value": "accuracy" if overview.classes else "log10_mse"}
    scores = summary.of_model(history, model)
    record: dict[str, object] = {
        f"{split}_{names['value']}": scores[split].mean if scores else None
        for split in overview.sizes
    }
    record[f"test_{names['value']}_std"] = scores["test"].std if scores else None
    if overview.targets:
        names |= {"rmse": "rmse", "mae": "mae"}
    for measure, name in names.items():
        test = summary.of_model(history, model, measure).get("test")
        record[f"test_{name}"] = test.mean if test else None
        record[f"baseline_{name}"] = summary.of_constant(history, measure)["test"].mean
    if overview.classes:
        kernel = summary.of_kernel(history)
        record |= {
            "ceiling": summary.ceiling(history, None),
            "model_ceiling": summary.ceiling(history, model),
            "kernel_accuracy": kernel["test"].mean if kernel else None,
        }
    return record | {
        "best_epochs": [outcome.best_epoch for outcome in history.outcomes(model)],
        "parameters": overview.parameters[model],
        "device": overview.device,
        "target": overview.column,
        "task": "classes" if overview.classes else "numbers",
    }


def _report(history: History) -> list[str]:
    overview, settings = history.overviews[0], history.plan.settings
    accuracy, columns = bool(overview.classes), summary.columns(overview)

    def ceiling(model: int | None) -> list[str]:
        return [f"{summary.ceiling(history, model):.1%}"] if accuracy else []

    def cells(figures: Callable[[Measure], dict[str, Figure]]) -> list[str]:
        return summary.cells(overview, figures)

    headings = (f"{split} MAE" if measure == "mae" else split for measure, split in columns)
    table = [[overview.measure_title, "parameters", *["ceiling"] * accuracy, *headings]]
    for model, title in enumerate(distinct_titles(history.plan.models)):
        scores = cells(partial(summary.of_model, history, model))
        table.append([title, f"{overview.parameters[model]:,}", *ceiling(model), *scores])
    guess = "Always the majority class" if accuracy else "Always the mean"
    table.append([guess, "", *[""] * accuracy, *cells(partial(summary.of_constant, history))])
    if accuracy:
        kernel = summary.of_kernel(history)
        table.append(
            [
                "WL" + " kernel with an SVM" * bool(kernel),
                "",
                *ceiling(None),
                *cells(lambda _: kernel),
            ]
        )
    repeats = counted(settings.repeats, "fold" if settings.folds else "seed")
    return [
        f"{summary.subject(history)}, {repeats}, on the {overview.device}",
        "Train is scored at the last epoch, and the rest at the best by validation.",
        *aligned(table),
        summary.winner(history),
    ]
