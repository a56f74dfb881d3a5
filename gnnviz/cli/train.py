"""`train`: the app's training loop, for one model, with a progress bar."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from gnnviz.cli.reports import emit, reading
from gnnviz.errors import InputError, counted, quoted
from gnnviz.formats.sources import open_source
from gnnviz.specs import preset
from gnnviz.training import summary
from gnnviz.training.catalogue import DATA_SET, TASKS
from gnnviz.training.plan import Plan
from gnnviz.training.records import History
from gnnviz.training.task import from_collection


def run(arguments: Namespace) -> None:
    history = History(plan := _plan(arguments))
    if arguments.save and not Path(arguments.save).parent.is_dir():
        raise InputError(f"--save: there is no folder {Path(arguments.save).parent}.")

    import torch

    from gnnviz.nn.device import out_of_memory
    from gnnviz.training.race import Race

    torch.set_num_threads(1)  # as in the app's workers, so that both give the same curves
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar, race = progress.add_task("Training", total=plan.steps), Race(plan)
        while not race.finished:
            try:
                history.epochs.append(epoch := race.step())
            except (MemoryError, RuntimeError) as error:
                if out_of_memory(error):
                    raise InputError(
                        "Training ran out of memory. Try a smaller --batch-size."
                    ) from None
                raise
            if not epoch.scores[0]:
                raise InputError(
                    f"Training diverged in epoch {epoch.number}. Try a lower --learning-rate."
                )
            progress.update(bar, completed=history.done)
    if arguments.save:
        try:
            Path(arguments.save).write_bytes(history.outcomes(0)[0].saved)
        except OSError as error:
            raise InputError(f"--save: {error.strerror}.") from None
    _report(arguments, history)


def _plan(arguments: Namespace) -> Plan:
    name = arguments.collection
    built_in = name in TASKS and TASKS[name].make and not Path(name).exists()
    entry = TASKS[name if built_in else DATA_SET]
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
    models = entry.sized((preset(arguments.model),))
    if not built_in and name != "-" and not Path(name).exists():
        names = ", ".join(key for key, own in TASKS.items() if own.make)
        raise InputError(f"{quoted(name, 200)} is not a file or a TU folder, nor one of: {names}.")
    task = name if built_in else from_collection(open_source(name, **reading(arguments))[0])
    return Plan(task, models, settings, arguments.features, arguments.edge_labels, arguments.device)


def _report(arguments: Namespace, history: History) -> None:
    overview, settings = history.overviews[0], history.plan.settings
    accuracy = bool(overview.classes)
    measure = "accuracy" if accuracy else "log10_mse"
    scores, constant, kernel = (
        summary.of_model(history, 0),
        summary.of_constant(history),
        summary.of_kernel(history),
    )
    record: dict[str, object] = {
        f"{name}_{measure}": figure.mean for name, figure in scores.items()
    }
    record |= {
        f"test_{measure}_std": scores["test"].std,
        f"baseline_{measure}": constant["test"].mean,
        "best_epochs": [outcome.best_epoch for outcome in history.outcomes(0)],
        "parameters": overview.parameters[0],
        "device": overview.device,
    }
    repeats = counted(settings.repeats, "fold" if settings.folds else "seed")
    lines = [
        f"{history.plan.models[0].title} on {overview.title}: "
        f"{counted(overview.parameters[0], 'parameter')}, "
        f"{counted(settings.epochs, 'epoch')}, {repeats}, on the {overview.device}",
        f"{'Accuracy' if accuracy else 'log10 MSE'}, for train at the last epoch and otherwise at "
        f"the best by validation:",
        *(f"  {name}: {figure.show(accuracy)}" for name, figure in scores.items()),
        f"The {'majority class' if accuracy else 'mean'}, on test: "
        f"{constant['test'].show(accuracy)}",
    ]
    if accuracy:
        wl, own = summary.ceiling(history, None), summary.ceiling(history, 0)
        record |= {
            "ceiling": wl,
            "model_ceiling": own,
            "kernel_accuracy": kernel["test"].mean if kernel else None,
        }
        if kernel:
            lines.append(f"The WL kernel with an SVM, on test: {kernel['test'].show(True)}")
        lines.append(f"Ceiling on train: {wl:.1%} for WL, {own:.1%} for this architecture")
    emit(arguments, record, lines, ())
