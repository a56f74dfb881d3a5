"""What `train` and `audit` share: a plan, from the caller's data and choices."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from gnnviz import limits
from gnnviz.api.inputs import collection_of, is_graph, named_model, one_graph, titled, users_module
from gnnviz.errors import InputError, quoted
from gnnviz.graphs.graph import Collection
from gnnviz.models.architectures import ModelSpec, preset
from gnnviz.studies.training import given_splits
from gnnviz.studies.training.catalogue import DATA_SET, NODES, TASKS, built_in, data_set_entry
from gnnviz.studies.training.plan import Plan, Racer
from gnnviz.studies.training.task import Kind, kind_of

Model = str | ModelSpec | Callable[..., Any] | Racer
Models = Model | Sequence[Model] | Mapping[str, Model]


def plan_of(
    data: Any,
    models: Models,
    task: Kind | None,
    features: str | None,
    edge_labels: str | None,
    device: str,
    settings: dict[str, Any],
    reading: dict[str, Any],
) -> Plan:
    """The plan. The task supplies settings that are None, and the sizes of named presets."""
    if task not in (None, "classes", "numbers"):
        raise InputError(f"The task is classes or numbers, not {quoted(task)}.")
    given = {name: value for name, value in settings.items() if value is not None}
    replace(TASKS[DATA_SET].settings, **given)  # refuse them before a file takes its time
    named = _listed(models) or ["gin"]
    racers = list(map(_racer, named))
    source = _source(data, {name: value for name, value in reading.items() if value is not None})
    if isinstance(source, str):
        if reading.get("direction") == "both":
            raise InputError(f"The graphs of {source} are undirected, so they have no two ways.")
        if task not in (None, kind := built_in(source).kind):
            raise InputError(f"The targets of {source} are {kind}, not {task}.")
        entry = TASKS[source]
    else:
        on_nodes = source.count == 1 and source.targets is None
        entry = TASKS[NODES] if on_nodes else data_set_entry(features, kind_of(source, task))
        # To ask a file for folds is to ask for another split than the one that it gives.
        given = _with_given_split(
            source, given, by_default=is_graph(data) or not given.get("folds")
        )
    sized = tuple(
        entry.sized((preset(model),))[0] if isinstance(model, str) else racer
        for model, racer in zip(named, racers, strict=True)
    )
    chosen = replace(entry.settings, **given)
    return Plan(source, sized, chosen, features, edge_labels, str(device), task)


def _listed(models: Models) -> list[Any]:
    if isinstance(models, Mapping):
        return [titled(model, title) for title, model in models.items()]
    return list(map(named_model, models if isinstance(models, list | tuple) else [models]))


def _racer(model: object) -> Racer:
    if isinstance(model, str | ModelSpec):
        return preset(model) if isinstance(model, str) else model
    if not (module := users_module(model, None)):
        raise InputError(
            "What is trained is a preset's name, a ModelSpec or a torch module, or a list of those."
        )
    return module


def _with_given_split(
    source: Collection, settings: dict[str, Any], by_default: bool
) -> dict[str, Any]:
    """The settings, with the data's own split unless another is named, and a run for each mask."""
    columns = given_splits.columns_of(source)
    names = given_splits.names_in(columns)
    if names and by_default and "split" not in settings:
        given_splits.check_understood(names[0], columns)
        settings = {"split": names[0], **settings}
    if settings.get("split") in names:
        runs = len(given_splits.parts_of(settings["split"], columns)[0])
        settings = {"repeats": min(runs, limits.REPEATS), **settings}
    return settings


def _source(data: Any, reading: dict[str, Any]) -> Collection | str:
    if is_graph(data):
        return one_graph(data, reading.pop("target", "y"), **reading)
    if isinstance(data, str | os.PathLike) and not os.path.exists(name := os.fspath(data)):
        if name in TASKS and TASKS[name].make:
            return name
        if name != "-":
            names = ", ".join(key for key, entry in TASKS.items() if entry.make)
            raise InputError(
                f"{quoted(name, 200)} is not a file or a TU folder, nor one of: {names}."
            )
    return collection_of(data, **reading)
