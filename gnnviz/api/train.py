"""`train`: the app's race, run to its end."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

from gnnviz.api.inputs import Path
from gnnviz.api.plans import Models, plan_of
from gnnviz.api.predict import Predictions, predictions_of
from gnnviz.comparison.methods import UsersModule
from gnnviz.errors import InputError
from gnnviz.graphs.graph import Direction
from gnnviz.jobs.progress import report
from gnnviz.models.architectures import ModelSpec, distinct_titles, preset
from gnnviz.outputs import write
from gnnviz.studies.training import summary
from gnnviz.studies.training.catalogue import NODES, TASKS
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.records import History, Measure
from gnnviz.studies.training.task import Kind


@dataclass(frozen=True, eq=False)
class Training:
    """What `train` found. The last model's results are attributes too, as in `.test_rmse`.

    Attributes:
        results: For each model, the JSON fields of the command `train`.
        message: Who won, as a sentence.
        notes: What loading changed, how it was split, and what a model leaves out.
    """

    results: tuple[Mapping[str, Any], ...]
    message: str
    notes: tuple[str, ...]
    _history: History = field(repr=False)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "results" or name not in self.results[-1]:
            raise AttributeError(f"These results have no {name!r}.")
        return self.results[-1][name]

    def predictions(self, model: int = -1) -> Predictions:
        """A model's predictions: of the first run, or each from the fold that tested it."""
        model = self._finished(model)
        found, attributes = self._history.predictions(model), self._history.overviews[0].attributes
        notes = (*self.notes, summary.about_predictions(self._history, model))
        return predictions_of(*found, notes, attributes[model])

    def save(self, path: Path, model: int = -1) -> None:
        """Write the first run's weights as safetensors. A module's are its state_dict."""
        write(path, self._file(model))

    def _file(self, model: int = -1) -> bytes:
        return self._history.outcomes(self._finished(model))[0].saved

    def _module(self) -> UsersModule | None:
        """The last model, if it is a user's module."""
        model = self._history.plan.models[len(self.results) - 1]
        return model if isinstance(model, UsersModule) else None

    def _finished(self, model: int) -> int:
        if not self._history.outcomes(model := range(len(self.results))[model]):
            reason = self._history.failure(model) or "That model diverged, so it has no weights."
            raise InputError(reason)
        return model

    def _repr_html_(self) -> str:
        from gnnviz.figures import notebook
        from gnnviz.views.train import mistakes, results

        lead = f"<p>{escape(self.message)}</p>{results.standings(self._history)}"
        if self._history.outcomes(last := len(self.results) - 1):
            found = self._history.predictions(last)
            lead += f"<h4>{escape(self._history.plan.models[last].title)}</h4>"
            lead += f"<p>{escape(summary.about_predictions(self._history, last))}</p>"
            lead += mistakes.overview(*found) + mistakes.worst_rows(*found)
        return notebook.whole(lead, [], self.notes, None)


def train(
    data: Any,
    model: Models = "gin",
    *,
    task: Kind | None = None,
    features: str | None = None,
    edge_labels: str | None = None,
    direction: Direction | None = None,
    simple: bool = False,
    split: str | None = None,
    epochs: int | None = None,
    layers: int | None = None,
    learning_rate: float | None = None,
    batch_size: int | None = None,
    dropout: float | None = None,
    weight_decay: float | None = None,
    folds: int | None = None,
    seeds: int | None = None,
    seed: int = 0,
    kernel: bool = True,
    log_target: bool = False,
    device: str = "auto",
    **reading: Any,
) -> Training:
    """Train a model, or a list of them on the same splits, beside ceilings and baselines.

    A model is a preset's name, a `ModelSpec`, or a torch module, its class or a function that makes
    one. A copy of a module is trained. A dictionary gives modules their titles, and one that fails
    is left out.

    `data` is a path, a built-in task's name, a list of PyG graphs with `y`, or one graph whose
    nodes have the attribute `target` ("y" by default). A path is read as by `load`, with its
    keywords. `split` is "random", "scaffold" or a column's heading; by default it is the split that
    the data gives, if any. Settings left at None are the task's own. With `kernel` false, the WL
    kernel's baseline is skipped. With `log_target`, models learn the target's logarithm.

    >>> train("karate", "gcn-sym", epochs=2).task
    'classes'
    """
    if folds is not None and seeds is not None:
        raise InputError("Give folds or seeds, not both.")
    settings = {
        **{"split": split, "epochs": epochs, "depth": layers, "learning_rate": learning_rate},
        **{"batch_size": batch_size, "dropout": dropout, "weight_decay": weight_decay},
        **{"repeats": seeds if folds is None else folds, "folds": folds is not None, "seed": seed},
        "log_target": bool(log_target),
    }
    reading |= {"direction": direction, "simple": simple}
    plan = plan_of(data, model, task, features, edge_labels, device, settings, reading)
    asked = len(plan.models)
    history = _run(_with_mlp(plan), asked, kernel)
    notes = summary.notes(history)
    for place, title in enumerate(distinct_titles(history.plan.models)):
        if stopped := history.diverged(place):
            failure = history.failure(place)
            verb = (
                "failed"
                if failure and isinstance(history.plan.models[place], UsersModule)
                else "diverged"
            )
            notes.append(f"{title} {verb} in epoch {stopped.number}, so that run is left out.")
            notes += filter(None, [failure])
    records = tuple(_record(history, place) | {"notes": notes} for place in range(asked))
    return Training(records, summary.winner(history), tuple(notes), history)


def _with_mlp(plan: Plan) -> Plan:
    """The plan, and on one graph also a model that sees no edges."""
    source, (mlp,) = plan.task, TASKS[NODES].sized((preset("mlp"),))
    if isinstance(source, str):
        one_graph, mlp = source == "karate", preset("mlp")
    else:
        one_graph = getattr(source, "count", 0) == 1 and not source.targets
    needed = one_graph and not any(spec.preset == "mlp" for spec in plan.specs)
    return replace(plan, models=(*plan.models, mlp)) if needed else plan


def _run(plan: Plan, asked: int, kernel: bool) -> History:
    import torch

    from gnnviz.devices import out_of_memory
    from gnnviz.studies.training import bounds
    from gnnviz.studies.training.race import Race

    history, threads = History(plan), torch.get_num_threads()
    torch.set_num_threads(1)  # as in the app's workers, so that both give the same curves
    try:
        race = Race(plan)
        while not race.finished:
            report(history.done / plan.steps, "Training")
            history.epochs.append(epoch := race.step())
            if not any(epoch.scores[:asked]):
                raise InputError(
                    " ".join(filter(None, epoch.failures))
                    or f"Training diverged in epoch {epoch.number}. Try a lower learning rate."
                )
    except (MemoryError, RuntimeError) as error:
        if not out_of_memory(error):
            raise
        raise InputError("Training ran out of memory. Try a smaller batch size.") from None
    finally:
        torch.set_num_threads(threads)
    if kernel and bounds.has_kernel(history.overviews[0]):
        history.kernel = bounds.kernel_baseline(plan)
    return history


def _similarity(history: History, model: int) -> dict[str, Any]:
    """The fields `similarity` and `far`, with an entry for each graph, as in `predictions`."""
    if not history.outcomes(model):
        return {"similarity": None, "far": None}
    predicted = history.predictions(model)[1]
    arrays = {"similarity": predicted.similarity, "far": predicted.far}
    return {name: None if array is None else array.tolist() for name, array in arrays.items()}


def _record(history: History, model: int) -> dict[str, Any]:
    overview = history.overviews[0]
    main = "accuracy" if overview.classes else "log10_mse"
    scores = summary.of_model(history, model)
    record: dict[str, Any] = {
        f"{split}_{main}": scores[split].mean if scores else None for split in overview.sizes
    }
    names: dict[Measure, str] = {"value": main}
    names |= {"rmse": "rmse", "mae": "mae"} if overview.targets else {}
    names |= {"auc": "auc"} if overview.has_auc else {}
    mlps = [
        m
        for m, spec in enumerate(history.plan.models)
        if isinstance(spec, ModelSpec) and spec.preset == "mlp"
    ]
    for measure, name in names.items():
        rivals = {"baseline": summary.of_constant(history, measure)}
        rivals["kernel"] = summary.of_kernel(history, measure)
        if overview.one_graph and mlps:
            rivals["mlp"] = summary.of_model(history, mlps[0], measure)
        for whose, figures in {"test": summary.of_model(history, model, measure), **rivals}.items():
            record[f"{whose}_{name}"] = figures["test"].mean if "test" in figures else None
        tested = summary.of_model(history, model, measure).get("test")
        record[f"test_{name}_std"] = tested.std if tested else None
    if overview.classes:
        record["ceiling"] = summary.ceiling(history, None)
        record["model_ceiling"] = summary.ceiling(history, model)
    if overview.one_graph:
        record["homophily"] = overview.homophily
    if overview.has_auc:
        record["auc_runs"] = summary.auc_runs(history, model)
    if len(overview.targets) > 1:
        record["tasks"] = summary.by_task(history, model)
    return record | {
        "model": distinct_titles(history.plan.models)[model],
        "failure": history.failure(model) or None,
        "log_target": history.plan.settings.log_target,
        **_similarity(history, model),
        "inputs": list(overview.attributes[model].inputs),
        "unused": list(overview.attributes[model].unused),
        "scored": summary.scored(history),
        "best_epochs": [outcome.best_epoch for outcome in history.outcomes(model)],
        "parameters": overview.parameters[model],
        "device": overview.device,
        "target": overview.column,
        "task": "classes" if overview.classes else "numbers",
    }
