"""Choose a task, its models and its settings."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

from gnnviz import limits
from gnnviz.comparison.methods import served
from gnnviz.errors import InputError, counted, quoted
from gnnviz.figures.markup import paragraph
from gnnviz.graphs.batch import EdgeInput
from gnnviz.graphs.features import BUILT_IN, together
from gnnviz.graphs.graph import Collection
from gnnviz.models.architectures import PRESETS, ModelSpec, preset
from gnnviz.studies.training import given_splits
from gnnviz.studies.training.catalogue import (
    DATA_SET,
    LINE_UPS,
    NODES,
    PAIR,
    TASKS,
    Entry,
    data_set_entry,
)
from gnnviz.studies.training.plan import Racer, Settings
from gnnviz.studies.training.splits import RANDOM, SCAFFOLD
from gnnviz.studies.training.task import about_target, could_be_either, kind_of
from gnnviz.views.dialogs import model_editor
from gnnviz.views.shell import controls as c
from gnnviz.views.shell import handovers
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.names import MODULE, method_of
from gnnviz.views.train import plans
from gnnviz.views.train.state import TrainState

_FROM_EXPLORE = "Explore's models"
_RATES = (0.0001, 0.0003, 0.001, 0.003, 0.005, 0.01, 0.03, 0.1, 1.0)
_DROPOUTS, _DECAYS = (0, 0.1, 0.2, 0.3, 0.5, 0.7), (0, 1e-5, 1e-4, 5e-4, 1e-3, 5e-3, 1e-2)
_TARGETS = ("target", "label", "class", "y", "topic", "category", "community", "group", "club")
_RUNS = {False: "each with a new seed", True: "the folds of one split"}


def _entry(state: TrainState, host: Host) -> Entry:
    """The defaults for its task, which for a data set depend on the features and the target."""
    if state.task == DATA_SET and (collection := plans.collection_of(state, host)):
        with suppress(InputError):
            kind = kind_of(collection, plans.asked_kind(state, collection))
            return data_set_entry(plans.features_of(state, collection), kind)
    return TASKS[state.task]


def _line_ups(state: TrainState, host: Host) -> dict[str, tuple[Racer, ...]]:
    found: dict[str, tuple[Racer, ...]] = {
        name: _entry(state, host).sized(models) for name, models in LINE_UPS.items()
    }
    if modules := tuple(map(served.ServedModule, served.names()[: limits.RACERS - 2])):
        found["Your modules against GIN and PNA"] = (*modules, *found["GIN against PNA"])
    untrained = (spec.untrained for spec in host.workspace.models)
    explores: list[Racer] = [*untrained, *map(served.ServedModule, host.workspace.modules)]
    if explores:
        found[_FROM_EXPLORE] = tuple(explores[: limits.RACERS])
    return found


def toolbar(state: TrainState, host: Host) -> Iterator[str]:
    tasks = {name: f"Task: {entry.title}" for name, entry in TASKS.items()}
    yield c.menu("Task", tasks, c.calling(state.task, choose_task))
    if state.task in plans.ON_DATA_SETS:
        yield c.load_button(use_data_set)
    collection = plans.collection_of(state, host)
    features = {None: "as in Explore" if state.task == PAIR else "the task's own"} | c.named(
        plans.feature_choices(state, collection)
    )
    chosen = c.calling(plans.features_of(state, collection), choose_features)
    yield c.menu("Features", {name: f"Features: {text}" for name, text in features.items()}, chosen)
    line_ups = _line_ups(state, host)
    current = next((name for name, models in line_ups.items() if models == state.models), None)
    titles = {name: f"Line-up: {name}" for name in line_ups}
    yield c.menu("Line-up", titles, c.calling(current, choose_line_up), "Line-up: your own")
    yield c.popover("Models", *_models(state))
    yield c.popover("Settings", *_settings(state, host))
    yield c.share_button()
    yield c.history_buttons()


def about_data(state: TrainState, host: Host) -> str:
    """What is to be learnt, with the controls that a data set of the user's own needs."""
    about = BUILT_IN.get(state.features or "")
    features = f" Features: {about}." if about else ""
    if not (collection := plans.collection_of(state, host)):
        return paragraph(TASKS[state.task].look_for + features)
    size = collection.pick(0).size if collection.count == 1 else counted(collection.count, "graph")
    said, kind = f"{collection.title}: {size}.", None
    with suppress(InputError):  # which the race's place on the page shows
        if kind := kind_of(collection, plans.asked_kind(state, collection)):
            said += f" {about_target(collection, kind)}"
    parts = [*_target_and_split(state, collection), paragraph(said + features)]
    if could_be_either(collection):
        other = "numbers" if kind == "classes" else "classes"
        parts.append(c.button(f"Take it as {other}", c.assign("kind", other)))
    if kind == "numbers":
        about = "For a positive target that spans several powers of ten."
        parts.append(c.checkbox("Learn its logarithm", _setting(state, "log_target"), about))
    if plans.has_bonds(state, collection):
        parts.append(paragraph("The features are those of atoms and of bonds."))
    elif plans.edge_attribute(collection):
        parts.append(c.checkbox("Use edge labels", c.bind(state, "edge_labels")))
    return c.row(*parts)


def _target_and_split(state: TrainState, collection: Collection) -> Iterator[str]:
    if state.task == NODES:
        targets = {name: f"Target: {name}" for name in given_splits.other_columns(collection)}
        yield c.menu(
            "Target", targets, c.calling(collection.target, choose_target), "Choose the target"
        )
    if len(splits := plans.splits_of(collection)) > 1:
        plain, split = (RANDOM, SCAFFOLD, given_splits.MASKS), None
        titles = {
            name: f"Split: {name if name in plain else f'the column {name}'}" for name in splits
        }
        with suppress(InputError):
            split = plans.split_of(state, collection)
        yield c.menu("Split", titles, c.calling(split, choose_split), "Choose the split")


def _inspected(state: TrainState) -> int:
    return min(state.inspected, len(state.models) - 1)


def _models(state: TrainState) -> Iterator[str]:
    presets = {MODULE + name: name for name in served.names()}
    presets |= {name: spec.title for name, spec in PRESETS.items()}
    hint, full = f"Add a model, up to {limits.RACERS}", len(state.models) == limits.RACERS
    yield c.row(
        c.menu("Add a model", presets, c.calling(None, add_model), hint, disabled=full),
        c.button("Drop this model", c.call(drop_model), disabled=not state.models[1:]),
    )
    index = _inspected(state)
    yield c.row(model_editor.picker(state.models, c.bind(state, "inspected")._replace(value=index)))
    if isinstance(spec := state.models[index], ModelSpec):
        yield model_editor.editor(spec, edit_model, EdgeInput.NONE)
    else:
        yield paragraph(
            served.about_missing(spec.name) or "A module of your own is edited in its file."
        )


def _setting(state: TrainState, name: str) -> c.Bound:
    return c.calling(getattr(state.settings, name), change_setting, name)


def _usual(
    label: str, state: TrainState, name: str, values: tuple[float, ...], help: str | None = None
) -> str:
    bound = _setting(state, name)
    options = {float(value): f"{value:g}" for value in sorted({*values, bound.value})}
    return c.select(label, options, bound._replace(value=float(bound.value)), help)


def dials(state: TrainState) -> str:
    """The three settings that a lesson keeps at hand."""
    about = "At the start. It falls to 0 along a half cosine over the epochs."
    return (
        _usual("Learning rate", state, "learning_rate", _RATES, about)
        + c.number("Batch size", _setting(state, "batch_size"), 1, limits.BATCH)
        + c.number("Epochs", _setting(state, "epochs"), 1, limits.EPOCHS)
    )


def _settings(state: TrainState, host: Host) -> Iterator[str]:
    yield c.row(dials(state))
    yield c.row(
        c.number("Layers", _setting(state, "depth"), 1, limits.LAYERS),
        c.number("Seed", _setting(state, "seed"), 0, limits.SEED),
        handovers.device_menu(host),
    )
    about = "Several give a mean and a standard deviation."
    yield c.row(
        c.number("Runs", _setting(state, "repeats"), 1, limits.REPEATS, help=about),
        c.select("Runs are", _RUNS, _setting(state, "folds")),
    )
    yield c.row(
        _usual("Dropout", state, "dropout", _DROPOUTS),
        _usual("Weight decay", state, "weight_decay", _DECAYS),
    )
    yield c.row(
        c.checkbox("Batch norm", _setting(state, "norm")),
        c.checkbox("WL kernel baseline", c.bind(state, "kernel")),
    )


def _for_task(state: TrainState, task: str) -> TrainState:
    """The state for another task, with that task's own line-up and settings."""
    kept = ("data_set", "target", "tab", "saved_model", "predicted_for", "raced")
    return TrainState.of(task).but(**{name: getattr(state, name) for name in kept})


def choose_task(state: TrainState, host: Host, task: str) -> TrainState:
    return _for_task(state, state.but(task=task).task)


def use_data_set(state: TrainState, host: Host, key: str) -> TrainState:
    """The state with this data set.

    Earlier choices stay wherever they fit, but a new file's own split comes first.
    """
    data_set, collection = host.visitor.data_sets.use(key)
    earlier, task = host.visitor.data_sets.get(state.data_set or ""), plans.task_for(collection)
    state = state if task == state.task else _for_task(state, task)
    features, settings = together(data_set.features) or state.features, state.settings
    columns = given_splits.columns_of(collection)
    names = given_splits.names_in(columns)
    if names and not (
        earlier and earlier.data_set.source == data_set.source and state.split_chosen
    ):
        state, settings = state.but(split_chosen=False), replace(settings, split=RANDOM)
        with suppress(InputError):  # which the race's place on the page shows
            if (runs := len(given_splits.parts_of(names[0], columns)[0])) > 1:
                settings = replace(settings, repeats=min(runs, limits.REPEATS), folds=False)
    attributes = collection.pick(0).node_attributes if task == NODES else {}
    likely = (name for name in attributes if name.lower() in _TARGETS and name != features)
    target = state.target if state.target in attributes else next(likely, None)
    if not (earlier and earlier.data_set.source == data_set.source):
        settings = replace(settings, log_target=False)
    loaded = state.but(data_set=key, kind=None, features=features, target=target, settings=settings)
    return _with_new_defaults(state, loaded, host)


def choose_features(state: TrainState, host: Host, features: str | None) -> TrainState:
    return _with_new_defaults(state, state.but(features=features), host)


def _with_new_defaults(before: TrainState, after: TrainState, host: Host) -> TrainState:
    """`after`, with whatever was still at the earlier defaults moved to the new ones."""
    old, new = _entry(before, host), _entry(after, host)
    if after.settings.norm == old.settings.norm:
        after = after.but(settings=replace(after.settings, norm=new.settings.norm))
    usual = (name for name, specs in LINE_UPS.items() if old.sized(specs) == after.models)
    return after.but(models=new.sized(LINE_UPS[name])) if (name := next(usual, None)) else after


def choose_target(state: TrainState, host: Host, target: str) -> TrainState:
    return state.but(target=target, kind=None)


def choose_split(state: TrainState, host: Host, split: str) -> TrainState:
    return state.but(settings=replace(state.settings, split=split), split_chosen=True)


def choose_line_up(state: TrainState, host: Host, name: str) -> TrainState:
    return state.but(models=_line_ups(state, host).get(name, state.models))


def change_setting(
    state: TrainState, host: Host, name: str, value: bool | int | float
) -> TrainState:
    if name not in (setting.name for setting in fields(Settings)):
        raise InputError(f"There is no setting {quoted(name)}.")
    changes: dict[str, Any] = {name: value}
    if name == "folds" and value and state.settings.repeats == 1:
        changes["repeats"] = 10  # one fold would test on everything
    elif name == "repeats" and value == 1:
        changes["folds"] = False
    return state.but(settings=vars(state.settings) | changes)


def add_model(state: TrainState, host: Host, name: str) -> TrainState:
    added = (
        (method_of(name),)
        if name.startswith(MODULE)
        else _entry(state, host).sized((preset(name),))
    )
    return state.but(models=(*state.models, *added), inspected=len(state.models))


def drop_model(state: TrainState, host: Host) -> TrainState:
    index = _inspected(state)
    return state.but(models=state.models[:index] + state.models[index + 1 :])


def edit_model(
    state: TrainState, host: Host, field: str, value: model_editor.Value | None
) -> TrainState:
    models = list(state.models)
    if isinstance(spec := models[_inspected(state)], ModelSpec):
        models[_inspected(state)] = model_editor.edited(spec, field, value)
    return state.but(models=models)


ACTIONS = (
    *(
        choose_task,
        use_data_set,
        choose_features,
        choose_target,
        choose_split,
        choose_line_up,
        change_setting,
    ),
    *(add_model, drop_model, edit_model, handovers.choose_device),
)
