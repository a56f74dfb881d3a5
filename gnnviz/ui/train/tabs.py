"""The tabs of the Train page: errors, files, and how it is all measured."""

from dataclasses import replace

import streamlit as st

from gnnviz.architectures import file_stems
from gnnviz.errors import InputError, counted
from gnnviz.exports import tables
from gnnviz.figures import results
from gnnviz.training import published, saved, summary
from gnnviz.training.records import History, Mistake
from gnnviz.training.scheduler import Training
from gnnviz.ui import downloads, handover, model_editor, widgets
from gnnviz.ui.train.setup import Page

_NOT_YET = "This comes when a run has finished."


def _history(training: Training | None) -> History | None:
    history = training.history.snapshot() if training else None
    return history if history and any(epoch.outcomes for epoch in history.epochs) else None


def _model(page: Page, history: History, key: str) -> int:
    models = history.plan.models
    index = min(page.state.inspected, len(models) - 1)
    model_editor.pick(models, index, lambda i: page.change(inspected=i), key)
    if not history.outcomes(index):
        raise InputError("This model diverged, so it has no weights to show.")
    return index


def errors(page: Page, training: Training | None) -> None:
    if not (history := _history(training)):
        st.write(_NOT_YET)
        return
    overview = history.overviews[0]
    st.text(summary.subject(history))
    if not overview.classes:
        widgets.figure(results.per_target(history), "per-target")
        return
    model = _model(page, history, "errors-model")
    left, right = st.columns(2, gap="large")
    with left:
        widgets.figure(results.confusion(history, model), "confusion")
    mistakes = [(m, outcome) for outcome in history.outcomes(model) for m in outcome.mistakes]

    def describe(mistake: Mistake) -> str:
        name = (
            mistake.graph.title
            if mistake.node is None
            else f"Node {mistake.graph.names[mistake.node]}"
        )
        return (
            f"{name}: is {overview.classes[mistake.truth]}, predicted "
            f"{overview.classes[mistake.predicted]}"
        )

    with right:
        if not mistakes:
            st.write("It got the whole test right.")
            return
        index = st.selectbox(
            f"Misclassified ({len(mistakes)} listed)",
            range(len(mistakes)),
            format_func=lambda i: describe(mistakes[i][0]),
        )
        if st.button("Open it in Explore, with this model"):
            mistake, outcome = mistakes[index]
            graph = replace(mistake.graph, title=describe(mistake))
            handover.open_examples([graph], saved.load(outcome.saved), history.plan, mistake.node)


def files(page: Page, training: Training | None) -> None:
    left, right = st.columns(2, gap="large")
    with right:
        file = st.file_uploader("Load a saved model")
        if file:
            try:
                trained = saved.load(file.getvalue())
            except InputError as error:
                widgets.problem(str(error))
            else:
                card = trained.card
                st.text(
                    f"{card.spec.title}, {counted(card.depth, 'layer')}, trained on {card.task}."
                )
                if st.button("Open the loaded model in Explore"):
                    handover.open_trained(trained)
    with left:
        if training and training.history.epochs:
            downloads.button(
                "Download the metrics as CSV",
                lambda: tables.metrics_csv(training.history.snapshot()),
                "metrics.csv",
            )
        if not (history := _history(training)):
            st.write("The trained models come when a run has finished.")
            return
        model = _model(page, history, "files-model")
        outcome = history.outcomes(model)[0]
        st.caption(
            f"The weights of epoch {outcome.best_epoch} of its first finished run, the best by "
            f"validation."
        )
        with st.container(horizontal=True):
            if st.button("Open it in Explore on test graphs", type="primary"):
                handover.open_examples(outcome.examples, saved.load(outcome.saved), history.plan)
            if st.button(
                "Open it on my graphs",
                help="Their features must be of the kind that it was trained on.",
            ):
                handover.open_trained(saved.load(outcome.saved))
            name = f"{file_stems(history.plan.models)[model]}.safetensors"
            downloads.button("Save it", lambda: outcome.saved, name)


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
