"""The tabs of the Train page: predictions, files, and how it is all measured."""

from functools import partial

import streamlit as st

from gnnviz.app import downloads, handover, model_editor, widgets
from gnnviz.app.train import cases
from gnnviz.app.train.setup import Page
from gnnviz.errors import InputError, counted
from gnnviz.exports import tables
from gnnviz.formats.archives import title_of
from gnnviz.models.architectures import file_stems
from gnnviz.studies.training import published, saved, summary
from gnnviz.studies.training.predictions import TEST, scored
from gnnviz.studies.training.preparation import graph_of
from gnnviz.studies.training.records import History
from gnnviz.studies.training.scheduler import Training
from gnnviz.views.train import results

_NOT_YET = "When a run has finished, its predictions and its worst cases appear here."


def _history(training: Training | None) -> History | None:
    history = training.history.snapshot() if training else None
    return history if history and any(epoch.outcomes for epoch in history.epochs) else None


def _model(history: History, key: str) -> int:
    """The winner, until the visitor picks another of this race's models."""
    slot = f"shown-model-{history.plan.id}"
    index: int = st.session_state.get(slot, summary.leader(history))
    model_editor.pick(history.plan.specs, index, lambda i: st.session_state.update({slot: i}), key)
    if not history.outcomes(index):
        raise InputError("This model diverged, so it has no weights to show.")
    return index


def errors(page: Page, training: Training | None) -> None:
    if not (history := _history(training)):
        st.write(_NOT_YET)
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        model = _model(history, "errors-model")
        units, predicted = history.predictions(model)
        make = partial(tables.predictions_csv, units, predicted)
        downloads.button("Every prediction as CSV", make, "predictions.csv")
        st.text(summary.subject(history), width="content")
    st.text(summary.about_predictions(history, model))

    def opener(unit: int) -> None:
        """With the weights that made this prediction."""
        outcomes = history.outcomes(model)
        tested = (own for own in outcomes if own.predicted.parts[unit] == TEST)
        graph, file = graph_of(history.plan, units.graphs[unit]), next(tested, outcomes[0]).saved
        cases.open_unit(graph, file, units, predicted, unit)

    cases.show(units, predicted, "errors", opener)
    if len(history.overviews[0].targets) > 1 or "larger" in history.overviews[0].sizes:
        widgets.figure(results.per_target(history), "per-target")


def files(page: Page, training: Training | None) -> None:
    if training and training.history.epochs:
        downloads.button(
            "Download the metrics as CSV",
            lambda: tables.metrics_csv(training.history.snapshot()),
            "metrics.csv",
        )
    if not (history := _history(training)):
        st.write("The trained models come when a run has finished. Predict loads a saved one.")
        return
    model = _model(history, "files-model")
    outcome = history.outcomes(model)[0]
    st.caption(
        f"The weights of epoch {outcome.best_epoch} of its first finished run, the best by "
        f"validation."
    )
    with st.container(horizontal=True):
        if st.button("Open it in Explore on test graphs", type="primary"):
            graphs = outcome.examples or [graph_of(history.plan, 0)]
            units, predicted = history.predictions(model)
            node = None if units.nodes is None else int(units.nodes[scored(units, predicted)[0]])
            handover.open_examples(graphs, saved.load(outcome.saved), node)
        if st.button(
            "Open it on my graphs",
            help="Their features must be of the kind that it was trained on.",
        ):
            handover.open_trained(saved.load(outcome.saved))
        name = f"{file_stems(history.plan.models)[model]}.safetensors"
        downloads.button("Save it", lambda: outcome.saved, name)


def predict(page: Page, training: Training | None) -> None:
    """With a saved model if one is loaded, and else with one of the race's."""
    left, right = st.columns(2, gap="large")
    with left:
        file, model = st.file_uploader("Load a saved model"), None
        if file:
            model = file.getvalue()
            card = (trained := saved.load(model)).card
            st.text(f"{card.spec.title}, {counted(card.depth, 'layer')}, trained on {card.task}.")
            if st.button("Open the loaded model in Explore"):
                handover.open_trained(trained)
        elif history := _history(training):
            model = history.outcomes(_model(history, "predict-model"))[0].saved
    with right:
        graphs = st.file_uploader("The molecules or graphs to predict for")
    if model and graphs:
        cases.of_file(model, graphs.getvalue(), title_of(graphs.name))
    elif graphs:
        st.write("Load a saved model, or finish a race.")


def method(page: Page, training: Training | None) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(
            "**How this is measured**\n\n"
            "- All models share their splits, seeds and batches.\n"
            "- Adam starts at the learning rate, which falls to 0 along a half cosine over the "
            "epochs.\n"
            "- δ and the scales of features and targets come from the training split. Errors are "
            "in the target's own units, except for PNA's six properties.\n"
            "- In the results, training is scored at the last epoch. The other splits are "
            "scored at the epoch that was best on validation, never on test.\n"
            "- A ceiling is the best training accuracy at this depth: what an architecture cannot "
            "tell apart must get one answer. It is computed exactly, and nothing is clipped to it."
        )
        widgets.radio(
            "Dotted curves show", ["test", "validation"], horizontal=True, **page.bind("held_out")
        )
    with right:
        task = training.history.plan.task if training else page.state.task
        name = task if isinstance(task, str) else task.title
        if entries := published.for_task(name):
            widgets.figure(results.published(entries), "published")
        else:
            st.caption(
                "The papers give figures for PNA's six properties, and for MUTAG, PROTEINS, "
                "IMDB-BINARY, NCI1 and REDDIT-BINARY."
            )
