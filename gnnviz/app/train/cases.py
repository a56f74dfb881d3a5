"""Predictions beside the truth, with each case a click from Explore."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from gnnviz.app import background, downloads, handover, pair_cards
from gnnviz.app.load import dialog
from gnnviz.exports import tables
from gnnviz.graphs.graph import Graph
from gnnviz.jobs.placement import reading
from gnnviz.studies.training import inference, saved
from gnnviz.studies.training.predictions import Predicted, Units
from gnnviz.views.train import mistakes

_APPLIED = "applied"


def _button(unit: int) -> str:
    return f'<button data-action="{unit}">Open<span> in Explore</span></button>'


def show(
    units: Units,
    predicted: Predicted,
    key: str,
    opener: Callable[[int], None],
    unseen: Sequence[str] = (),
) -> None:
    """Where the file gives no targets, the first few."""

    def act(action: str) -> None:
        if action.isdecimal() and int(action) < len(units.names):
            opener(int(action))

    if not (overview := mistakes.overview(units, predicted, clickable=True)):
        rows = mistakes.first_rows(units, predicted, unseen, _button)
        pair_cards.clickable(rows, f"{key}-first", act)
        return
    left, right = st.columns([2, 3], gap="large")
    with left:
        pair_cards.clickable(overview, f"{key}-overview", act)
    with right:
        pair_cards.clickable(mistakes.worst_rows(units, predicted, _button), f"{key}-worst", act)


def open_unit(graph: Graph, file: bytes, units: Units, predicted: Predicted, unit: int) -> None:
    node = None if units.nodes is None else int(units.nodes[unit])
    said = mistakes.statement(units, predicted, unit)
    handover.open_examples([graph], saved.load(file), node, said)


def of_file(model: bytes, data: bytes, title: str) -> None:
    """The file's preview until Predict is pressed, and from then on its predictions."""
    key = hash((model, data))
    if st.session_state.get(_APPLIED, [None])[0] != key:
        if dialog.is_open():  # which shows a preview of its own
            return
        loaded = dialog.read(data, title, lambda: "Predict" * st.button("Predict", type="primary"))
        if not loaded:
            return
        collection = loaded.opened.collection
        done = background.run(reading(collection.weight), inference.apply, model, collection, "cpu")
        st.session_state[_APPLIED] = key, collection, done
        st.rerun()
    _, collection, done = st.session_state[_APPLIED]
    units, predicted = done.units, done.predicted
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        make = partial(tables.predictions_csv, units, predicted, done.unseen)
        downloads.button("Every prediction as CSV", make, "predictions.csv", type="primary")
        st.button("Read it in another way", on_click=st.session_state.pop, args=(_APPLIED,))
    if done.notes:
        st.text(" ".join(done.notes))

    def opener(unit: int) -> None:
        open_unit(collection.pick(units.graphs[unit]), model, units, predicted, unit)

    show(units, predicted, "applied", opener, done.unseen)
