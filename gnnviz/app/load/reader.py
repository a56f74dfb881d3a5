"""Read a file in a worker, and show what was read beside the controls that correct it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from gnnviz import limits
from gnnviz.app import widgets
from gnnviz.app.background import Background
from gnnviz.app.load import controls
from gnnviz.errors import InputError, counted
from gnnviz.formats import AmbiguousError, Opening, Reading
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.features import columns_in, together
from gnnviz.jobs.placement import PENDING, place, reading
from gnnviz.jobs.queues import uninterrupted
from gnnviz.studies.training.task import about_target, kind_of
from gnnviz.views.load import previews
from gnnviz.views.load.attempts import Attempt, Opened, attempt

_PREVIEWED = 2_500  # molecules
_PATIENCE = 1.5  # seconds before a progress bar is worth showing
_SLOWER = 20  # RDKit, than a table of as many bytes


@dataclass
class _Choices:
    """What the user has said about one file."""

    file: int
    reading: Reading = field(default_factory=Reading)
    of_nodes: Reading = field(default_factory=Reading)
    features: list[str] = field(default_factory=list)
    pressed: str | None = None  # the button that waits for the file to be read
    cancelled: bool = False

    def change(self, **fields: Any) -> None:
        vars(self).update({"pressed": None, "cancelled": False} | fields)


@dataclass(frozen=True)
class Loaded:
    opened: Opened
    pressed: str
    features: str | None


def _jobs() -> Background:
    jobs: Background = st.session_state.setdefault("load-jobs", Background())
    return jobs


def stop() -> None:
    """End any reading, and let go of what was read."""
    _jobs().sweep()
    _jobs().sweep()
    if choices := st.session_state.get("load-choices"):
        choices.change()


def read(
    data: bytes, title: str, buttons: Callable[[], str | None], nodes: bytes | None = None
) -> Loaded | None:
    """The graphs, once a button is pressed and the whole file is read.

    The buttons come first. Pasted text arrives as the pointer presses one, which must not move.
    """
    choices = st.session_state.get("load-choices")
    if not choices or choices.file != hash(data):
        choices = st.session_state["load-choices"] = _Choices(hash(data))
    if pressed := buttons():
        choices.change(pressed=pressed)
    progress, shown = st.container(), st.container(gap="xsmall")
    if not data and not choices.pressed:
        return None
    opening = Opening(choices.reading, nodes, choices.of_nodes, _PREVIEWED)
    with progress:
        found = _attempt(choices, opening, data, title)
        if found and isinstance(found.outcome, Opened) and choices.pressed:
            whole = found.outcome.whole
            done = found if whole else _attempt(choices, replace(opening, most=None), data, title)
            if done and isinstance(done.outcome, Opened):
                features = _features(choices, done.outcome)
                return Loaded(done.outcome, choices.pressed, together(features) or None)
            found = done or found
        _jobs().poll()
    if found:
        with shown:
            _show(choices, found)
    return None


def _attempt(choices: _Choices, opening: Opening, data: bytes, title: str) -> Attempt | None:
    """Until there is one, this shows its progress and a way to cancel it."""
    key = (choices.file, hash(opening.nodes), opening.reading, opening.node_reading, opening.most)
    if choices.cancelled and not _jobs().done(key):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Read it again", on_click=choices.change)
            st.text("Reading was cancelled.")
        return None
    seconds = reading(len(data) * (1 if opening.most else _SLOWER) + len(opening.nodes or b""))
    call = (uninterrupted, attempt, opening, data, title)
    options: dict[str, Any] = {"patience": _PATIENCE, "long": place(seconds) == "long"}
    found = _jobs().ask(key, *call, seconds=limits.JOB_SECONDS, **options)
    if found is PENDING:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Cancel", on_click=lambda: choices.change(cancelled=bool(opening.most)))
            with st.container():
                _jobs().show_progress(key)
        return None
    if found is None:
        widgets.problem(_jobs().error(key))
        st.button("Read it again", on_click=_jobs().forget, args=(key,))
    return found


def _features(choices: _Choices, opened: Opened) -> list[str]:
    """Those that still fit. A typed pattern that fits nothing is an error."""
    known = opened.first.node_attributes
    return [name for name in choices.features if name in known or columns_in(name, known)]


def _show(choices: _Choices, found: Attempt) -> None:
    outcome, features = found.outcome, list[str]()
    if isinstance(outcome, AmbiguousError):
        _ask(choices, outcome)
    elif isinstance(outcome, InputError):
        choices.pressed = None
        widgets.problem(str(outcome))
    else:
        try:
            named = together(_features(choices, outcome))
            features = columns_in(named, outcome.first.node_attributes) or choices.features
        except InputError as error:
            widgets.problem(str(error))
    rows = found.table if found.table and found.table.rows else None
    left, right = (
        st.columns([3, 2]) if rows and isinstance(outcome, Opened) else [st.container()] * 2
    )
    if rows:
        with left:
            _figure(previews.table(rows), "load-table")
    if isinstance(outcome, Opened):
        with right:
            notes = [*outcome.collection.notes, *outcome.first.notes]
            _figure(previews.outcome(outcome.first, _summary(outcome), notes), "load-outcome")
    with _row():
        if found.table or isinstance(outcome, InputError):
            controls.show("file", found.table, choices.reading, lambda r: choices.change(reading=r))
        if isinstance(outcome, Opened):
            controls.structure(outcome.sample, choices.reading, lambda r: choices.change(reading=r))
        if (choices.reading, choices.of_nodes) != (Reading(), Reading()):
            guessed = {"reading": Reading(), "of_nodes": Reading()}
            st.button("Guess again", on_click=choices.change, kwargs=guessed)
    if found.nodes:
        st.markdown("**Node table**")
        _figure(previews.table(found.nodes, features), "load-nodes")
    with _row():
        if found.nodes:
            controls.show(
                "nodes", found.nodes, choices.of_nodes, lambda r: choices.change(of_nodes=r)
            )
        if isinstance(outcome, Opened) and not outcome.first.molecule:
            _choose_features(choices, list(outcome.first.node_attributes))


def _choose_features(choices: _Choices, names: list[str]) -> None:
    if names:
        binding = widgets.bound(
            "load-features", choices.features, lambda v: choices.change(features=v)
        )
        st.multiselect(
            "Features",
            list(dict.fromkeys([*names, *choices.features])),
            binding.pop("value"),
            placeholder="Choose columns, or type a pattern such as w*",
            accept_new_options=True,
            width=380,
            **binding,
        )


def _ask(choices: _Choices, doubt: AmbiguousError) -> None:
    def answer(key: str) -> None:
        chosen: dict[str, Any] = {doubt.option: key}
        field = "of_nodes" if doubt.reason.startswith("In the node table") else "reading"
        setattr(choices, field, replace(getattr(choices, field), **chosen))

    st.text(f"{doubt.reason} Which did you mean?")
    with _row():
        for key, meaning in doubt.choices.items():
            st.button(f"Read as {meaning}", on_click=answer, args=(key,))


def _summary(opened: Opened) -> str:
    collection, graph = opened.collection, opened.first
    if collection.count == 1:
        return f"{collection.format}: {in_use(graph).description}."
    count = counted(collection.count, "molecule" if graph.molecule else "graph")
    said = [f"{collection.format}: {count}{', and more to read' * (not opened.whole)}."]
    said.append(f"The first is {graph.title}, with {graph.size}.")
    try:
        said += [about_target(collection, kind)] if (kind := kind_of(collection)) else []
    except InputError as error:
        said.append(str(error))
    return " ".join(said)


def _row() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")


def _figure(markup: str, key: str) -> None:
    widgets.figure(markup, key, lambda _: None, "load.css")
