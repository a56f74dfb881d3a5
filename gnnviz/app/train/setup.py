"""Choose a task, its models and its settings."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from gnnviz import limits
from gnnviz.app import devices, model_editor, session, visitors, widgets
from gnnviz.app.linked import Linked
from gnnviz.app.load import dialog
from gnnviz.errors import InputError, counted
from gnnviz.graphs.batch import EdgeInput, node_attributes
from gnnviz.graphs.features import BUILT_IN, CHEMISTRY, NO_EDGE_LABELS, choices
from gnnviz.graphs.graph import Collection
from gnnviz.models.architectures import PRESETS, ModelSpec
from gnnviz.studies.training.catalogue import DATA_SET, LINE_UPS, NODES, PAIR, TASKS, pair_task
from gnnviz.studies.training.given_splits import MASKS, columns_of, names_in, other_columns
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.splits import RANDOM, SCAFFOLD
from gnnviz.studies.training.task import (
    Kind,
    Task,
    about_target,
    check_targets,
    could_be_either,
    kind_of,
)
from gnnviz.views.workspace.pages import TrainState

Page = Linked[TrainState]
_FROM_EXPLORE = "Explore's models"
_RATES = (0.0001, 0.0003, 0.001, 0.003, 0.005, 0.01, 0.03, 0.1, 1.0)
_DROPOUTS, _DECAYS = (0, 0.1, 0.2, 0.3, 0.5, 0.7), (0, 1e-5, 1e-4, 5e-4, 1e-3, 5e-3, 1e-2)
_OWN = (DATA_SET, NODES)
_TARGETS = ("target", "label", "class", "y", "topic", "category", "community", "group", "club")


@dataclass(frozen=True)
class Choice:
    """A plan, and a key that is equal for plans that would give the same race."""

    plan: Plan
    key: Hashable


def choice(page: Page) -> Choice:
    """Raises if the task lacks its graphs."""
    state, workspace = page.state, session.current().workspace
    device = devices.device_of(workspace)
    task: Task | Collection | str = state.task
    data: Hashable = None
    features, edge_labels, kind = _features(state), None, None
    if state.task == PAIR:
        if not all(map(len, workspace.graphs)):
            raise InputError("This task needs two graphs. Draw or load them in Explore.")
        task, data = pair_task(*workspace.graphs), session.current().drawn().batch.fingerprint
        features, edge_labels = features or workspace.features, workspace.edge_labels
    elif state.task in _OWN:
        if not (collection := opened(state)):
            what = "a data set" if state.task == DATA_SET else "a graph and its node table"
            raise InputError(f"Open {what} first, with Load a data set.")
        check_targets(collection)
        task, data = collection, (visitors.current().collection, collection.target)
        kind = state.kind if could_be_either(collection) else None
        kind_of(collection, kind)  # which refuses a target that cannot be learnt
        edge_labels = _edge_attribute(collection) if state.edge_labels else NO_EDGE_LABELS
        edge_labels = None if _has_bonds(state, collection) else edge_labels
    settings = replace(state.settings, split=_split(state))
    plan = Plan(task, state.models, settings, features, edge_labels, device, kind)
    key = (state.task, data, state.models, settings, features, edge_labels, device, kind)
    return Choice(plan, key)


def opened(state: TrainState) -> Collection | None:
    """The visitor's data set if it suits the task, and for one graph with the chosen target."""
    collection = visitors.current().collection
    if not collection or state.task != _task_for(collection):
        return None
    if state.task == DATA_SET:
        return collection
    known = state.target in collection.pick(0).node_attributes
    return replace(collection, targets=None, target=state.target if known else None)


def _task_for(collection: Collection) -> str:
    return NODES if collection.count == 1 else DATA_SET


def _splits(state: TrainState) -> list[str]:
    if not (collection := opened(state)):
        return [RANDOM]
    molecules = collection.count > 1 and bool(collection.pick(0).molecule)
    return list(dict.fromkeys([RANDOM, *[SCAFFOLD] * molecules, *names_in(columns_of(collection))]))


def _split(state: TrainState) -> str:
    return (
        state.settings.split
        if state.settings.split in _splits(state)
        else _given_split(opened(state))
    )


def _given_split(collection: Collection | None) -> str:
    """The data's own split, or else a random one."""
    return next(iter(names_in(columns_of(collection))), RANDOM) if collection else RANDOM


def _choose_task(page: Page, task: str) -> None:
    state = TrainState.of(task)
    settings = replace(state.settings, split=_given_split(opened(state)))
    page.change(**dict(state) | {"settings": settings})


def _kind(state: TrainState, collection: Collection) -> Kind | None:
    """The visitor's choice, where the target leaves one."""
    return kind_of(collection, state.kind if could_be_either(collection) else None)


def _edge_attribute(collection: Collection) -> str | None:
    """From the first graphs, since a lone atom has no bonds to label."""
    some = map(collection.make, range(min(collection.count, 10)))
    return next((g.edge_labels or name for g in some for name in g.edge_attributes), None)


def _has_bonds(state: TrainState, collection: Collection) -> bool:
    """Whether the features are a molecule's chemistry, which takes in its bonds."""
    return node_attributes([collection.pick(0)], _features(state)) == [CHEMISTRY]


def _feature_choices(state: TrainState) -> list[str]:
    attributes = collection.pick(0).node_attributes if (collection := opened(state)) else ()
    return choices(attributes, state.features)


def _features(state: TrainState) -> str | None:
    """None for the task's own."""
    return state.features if state.features in _feature_choices(state) else None


def _bind(page: Page, field: str, shown: object = None) -> dict[str, Any]:
    def put(value: Any) -> None:
        fields = {field: value}
        if fields.get("folds") and page.state.settings.repeats == 1:
            fields["repeats"] = 10  # one fold would test on everything
        elif field == "repeats" and value == 1:
            fields["folds"] = False
        try:
            page.change(settings=replace(page.state.settings, **fields))
        except InputError as error:
            page.problem = str(error)

    return widgets.bound(f"train-{field}", shown or getattr(page.state.settings, field), put)


def toolbar(page: Page) -> None:
    state = page.state
    entry = TASKS[state.task]
    line_ups = {name: entry.sized(models) for name, models in LINE_UPS.items()}
    if own := [spec.untrained for spec in session.current().workspace.models]:
        line_ups[_FROM_EXPLORE] = tuple(own[: limits.RACERS])
    current = next((name for name, models in line_ups.items() if models == state.models), None)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        widgets.menu(
            "Task",
            list(TASKS),
            format_func=lambda name: f"Task: {TASKS[name].title}",
            width=270,
            **widgets.bound("task", state.task, partial(_choose_task, page)),
        )
        if state.task in _OWN:
            dialog.button()
        own_features = "as in Explore" if state.task == PAIR else "the task's own"
        widgets.menu(
            "Features",
            ["", *_feature_choices(state)],
            format_func=lambda name: f"Features: {name or own_features}",
            width=215,
            **widgets.bound(
                "train-features", _features(state) or "", lambda v: page.change(features=v or None)
            ),
        )
        widgets.menu(
            "Line-up",
            list(line_ups),
            format_func=lambda name: f"Line-up: {name}",
            placeholder="Line-up: your own",
            width=300,
            **widgets.bound(
                "line-up",
                current,
                lambda name: page.change(models=line_ups.get(name, state.models)),
            ),
        )
        for label, content in (("Models", _models), ("Settings", _settings)):
            with (popover := widgets.lazy_popover(label)):
                if popover.open:
                    content(page)
        page.share()
    collection, about = opened(state), BUILT_IN.get(state.features or "")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        said = _about(page, collection) if collection else entry.look_for
        if collection:
            _target_and_split(page, collection)
        st.text(said + (f" Features: {about}." if about else ""), width="content")
        if collection and could_be_either(collection):
            _switch_kind(page, collection)
        if collection and _has_bonds(state, collection):
            st.text("Features: chemistry, of atoms and of bonds.", width="content")
        elif collection and _edge_attribute(collection):
            st.checkbox("Use edge labels", **page.bind("edge_labels"))
    dialog.show(partial(_use, page))


def _use(page: Page, collection: Collection, features: str | None) -> None:
    """A file's own split is taken up, and so is a column of nodes that is named like a target."""
    task = _task_for(collection)
    state = page.state if task == page.state.task else TrainState.of(task)
    names = collection.pick(0).node_attributes if task == NODES else ()
    target = next((name for name in names if name.lower() in _TARGETS and name != features), None)
    settings = replace(state.settings, split=_given_split(collection))
    own = {"kind": None, "features": features, "target": target, "settings": settings}
    page.change(**dict(state) | own)


def _target_and_split(page: Page, collection: Collection) -> None:
    if page.state.task == NODES:
        widgets.menu(
            "Target",
            other_columns(collection),
            format_func=lambda name: f"Target: {name}",
            placeholder="Choose the target",
            width=200,
            **widgets.bound(
                "target", collection.target, lambda v: page.change(target=v, kind=None)
            ),
        )
    if len(splits := _splits(page.state)) > 1:
        widgets.menu(
            "Split",
            splits,
            format_func=lambda n: (
                f"Split: {n if n in (RANDOM, SCAFFOLD, MASKS) else f'the column {n}'}"
            ),
            width=215,
            **_bind(page, "split", _split(page.state)),
        )


def _about(page: Page, collection: Collection) -> str:
    size = collection.pick(0).size if collection.count == 1 else counted(collection.count, "graph")
    said = f"{collection.title}: {size}."
    with suppress(InputError):  # which the race's place on the page shows
        if kind := _kind(page.state, collection):
            return f"{said} {about_target(collection, kind)}"
    return said


def _switch_kind(page: Page, collection: Collection) -> None:
    other = "numbers" if _kind(page.state, collection) == "classes" else "classes"
    st.button(
        f"Take it as {other}", key=f"take-as-{other}", on_click=lambda: page.change(kind=other)
    )


def _models(page: Page) -> None:
    models, index = list(page.state.models), inspected(page)

    def put(place: int, *specs: ModelSpec) -> None:
        page.change(models=[*models[:place], *specs, *models[place + 1 :]], inspected=place)

    def add(name: str | None) -> None:
        if name:
            put(len(models), *TASKS[page.state.task].sized((PRESETS[name],)))

    with st.container(width=520, gap="xsmall"):
        with st.container(horizontal=True):
            widgets.menu(
                "Add a model",
                list(PRESETS),
                format_func=lambda name: PRESETS[name].title,
                placeholder=f"Add a model, up to {limits.RACERS}",
                disabled=len(models) == limits.RACERS,
                **widgets.bound("add-racer", None, add),
            )
            st.button("Drop this model", disabled=len(models) == 1, on_click=put, args=(index,))
        model_editor.pick(models, index, lambda i: page.change(inspected=i), "edited-racer")
        model_editor.edit(models[index], lambda spec: put(index, spec), EdgeInput.NONE)


def inspected(page: Page) -> int:
    return min(page.state.inspected, len(page.state.models) - 1)


def _settings(page: Page) -> None:
    with st.container(width=400):
        with st.container(horizontal=True, gap="xsmall"):
            dials(page)
        with st.container(horizontal=True):
            st.number_input("Layers", 1, limits.LAYERS, **_bind(page, "depth"))
            st.number_input("Seed", 0, limits.SEED, **_bind(page, "seed"))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.number_input(
                "Runs",
                1,
                limits.REPEATS,
                help="Several give a mean and a standard deviation.",
                **_bind(page, "repeats"),
            )
            names = {False: "each with a new seed", True: "as the folds of one split"}
            widgets.radio(
                "Runs are",
                list(names),
                format_func=names.__getitem__,
                label_visibility="collapsed",
                **_bind(page, "folds"),
            )
        with st.container(horizontal=True):
            settings = page.state.settings
            for label, field, usual in (
                ("Dropout", "dropout", _DROPOUTS),
                ("Weight decay", "weight_decay", _DECAYS),
            ):
                options = sorted({*usual, getattr(settings, field)})
                widgets.select(label, options, format_func="{:g}".format, **_bind(page, field))
        with st.container(horizontal=True):
            st.checkbox("Batch norm", **_bind(page, "norm"))
            st.checkbox("WL kernel baseline", **page.bind("kernel"))
        devices.menu(session.current().workspace, session.current().change)


def dials(page: Page) -> None:
    """The three settings that a lesson keeps at hand."""
    rates = sorted({*_RATES, page.state.settings.learning_rate})
    widgets.select(
        "Learning rate",
        rates,
        format_func=lambda rate: f"{rate:g}",
        width=135,
        help="At the start. It falls to 0 along a half cosine over the epochs.",
        **_bind(page, "learning_rate"),
    )
    st.number_input("Batch size", 1, limits.BATCH, width=110, **_bind(page, "batch_size"))
    st.number_input("Epochs", 1, limits.EPOCHS, width=110, **_bind(page, "epochs"))
