"""The tabs of the Train page: predictions, trained models, and how it is all measured."""

from collections.abc import Sequence

from gnnviz.errors import InputError, counted
from gnnviz.exports import tables
from gnnviz.figures import prose
from gnnviz.figures.markup import paragraph
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.jobs.cancellation import Cancelled
from gnnviz.models.architectures import ModelSpec, file_stems
from gnnviz.studies.training import inference, published, saved, summary
from gnnviz.studies.training.predictions import TEST, Predicted, Units, scored
from gnnviz.studies.training.preparation import graph_of
from gnnviz.studies.training.records import History
from gnnviz.studies.training.trained_module import ModuleCard
from gnnviz.views.dialogs import model_editor
from gnnviz.views.shell import controls as c
from gnnviz.views.shell import handovers
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import File, Open, Pane, Panel, Panes
from gnnviz.views.train import audits, mistakes, race, results
from gnnviz.views.train.state import TrainState
from gnnviz.views.workspace import EMPTY

_METHOD = """**How this is measured**

- All models share their splits, seeds and batches.
- Adam starts at the learning rate, which falls to 0 along a half cosine over the epochs.
- δ and the scales of features and targets come from the training split. Errors are in the
  target's own units, except for PNA's six properties.
- In the results, training is scored at the last epoch. The other splits are scored at the epoch
  that was best on validation, never on test.
- A ceiling is the best training accuracy at this depth: what an architecture cannot tell apart
  must get one answer. It is computed exactly, and nothing is clipped to it.
"""
_PUBLISHED = (
    "The papers give figures for PNA's six properties, and for MUTAG, PROTEINS, IMDB-BINARY, NCI1 "
    "and REDDIT-BINARY."
)


def _finished(host: Host) -> History | None:
    """The race, once one of its runs has ended."""
    training = race.seat_of(host).training
    history = training.history.snapshot() if training else None
    return history if history and any(epoch.outcomes for epoch in history.epochs) else None


def _shown(state: TrainState, history: History) -> int:
    """The place of the model on show: the winner, until the visitor picks another."""
    race_id, model = state.shown_model or (None, 0)
    picked = race_id == history.plan.id and model in range(len(history.plan.models))
    return model if picked else summary.leader(history)


def _trained(state: TrainState, host: Host) -> tuple[History, int]:
    if not (history := _finished(host)):
        raise InputError("No run has finished yet.")
    if not history.outcomes(model := _shown(state, history)):
        raise InputError(
            history.failure(model) or "This model diverged, so it has no weights to show."
        )
    return history, model


def _picker(state: TrainState, history: History) -> str:
    return model_editor.picker(history.plan.models, c.calling(_shown(state, history), show_model))


def _cases(
    units: Units, predicted: Predicted, host: Host, action: c.Action, unseen: Sequence[str] = ()
) -> Panes:
    """An overview and the worst predictions, or the first few if the file gives no targets."""
    opener = (lambda unit: c.call(action, unit)) if host.on_page else None
    if overview := mistakes.overview(units, predicted, opener):
        yield Pane(overview, 5)
        yield Pane(mistakes.worst_rows(units, predicted, opener), 7)
    else:
        yield mistakes.first_rows(units, predicted, unseen, opener)


def _predictions(state: TrainState, host: Host) -> Panes:
    if not (history := _finished(host)):
        yield paragraph("When a run has finished, its predictions and its worst cases appear here.")
        return
    save = c.button("Every prediction as CSV", c.call(save_predictions))
    yield c.row(_picker(state, history), save, paragraph(summary.subject(history)))
    history, model = _trained(state, host)
    yield paragraph(summary.about_predictions(history, model))
    yield from _cases(*history.predictions(model), host, open_case)
    if len(history.overviews[0].targets) > 1 or "larger" in history.overviews[0].sizes:
        yield results.per_target(history)


def _files(state: TrainState, host: Host) -> Panes:
    training = race.seat_of(host).training
    if training and training.history.done:
        yield c.button("Download the metrics as CSV", c.call(save_metrics))
    if not (history := _finished(host)):
        yield paragraph(
            "The trained models come when a run has finished. Predict loads a saved one."
        )
        return
    yield _picker(state, history)
    history, model = _trained(state, host)
    epoch = history.outcomes(model)[0].best_epoch
    yield paragraph(
        f"The weights of epoch {epoch} of its first finished run, the best by validation."
    )
    if not isinstance(history.plan.models[model], ModelSpec):
        about = "To see these weights in Explore, give the file to gnnviz serve --weights."
        yield c.row(c.button("Save it", c.call(save_model)), paragraph(about, "faint"))
        return
    about = "Their features must be of the kind that it was trained on."
    openers = (
        c.primary("Open it in Explore on test graphs", c.call(open_on_tests)),
        c.button("Open it on my graphs", c.call(open_trained), about),
    )
    yield c.row(*(openers if host.on_page else ()), c.button("Save it", c.call(save_model)))


def _predictor(state: TrainState, host: Host) -> bytes:
    """The file of the model that predicts: the loaded one, or else one of the race's."""
    if state.saved_model:
        return host.visitor.uploads.use(state.saved_model).data
    if not _finished(host):
        raise InputError("Load a saved model, or finish a race.")
    history, model = _trained(state, host)
    return history.outcomes(model)[0].saved


def _apply(model: bytes, collection: Collection, cancelled: Cancelled) -> inference.Applied:
    return inference.apply(model, collection, "cpu")


def _applied(state: TrainState, host: Host) -> inference.Applied:
    model, collection = _predictor(state, host), _predicted_for(state, host)
    return host.jobs.result((model, collection), _apply, model, collection, patience=0.5, long=True)


def _predicted_for(state: TrainState, host: Host) -> Collection:
    return host.visitor.data_sets.use(state.predicted_for or "").collection


def _predict(state: TrainState, host: Host) -> Panes:
    load = c.upload_button("Load a saved model", {"data_field": "saved_model"})
    history = _finished(host)
    if state.saved_model:
        yield c.row(load, c.button("Put it away", c.assign("saved_model", None)))
        card = saved.card_of(_predictor(state, host))
        if isinstance(card, ModuleCard):
            yield paragraph(f"The module {card.name}, trained on {card.task}.")
        else:
            about = f"{card.spec.title}, {counted(card.depth, 'layer')}, trained on {card.task}."
            opener = c.button("Open the loaded model in Explore", c.call(open_loaded))
            yield c.row(paragraph(about), opener if host.on_page else "")
    else:
        yield c.row(_picker(state, history) if history else "", load)
    choose = c.load_button(predict_for, "Load the molecules or graphs to predict for")
    loaded = host.visitor.data_sets.get(state.predicted_for or "")
    yield c.row(choose, paragraph(loaded.collection.title if loaded else ""))
    if state.predicted_for:
        done = _applied(state, host)
        yield c.row(c.primary("Every prediction as CSV", c.call(save_applied))) + paragraph(
            " ".join(done.notes)
        )
        yield from _cases(done.units, done.predicted, host, open_applied, done.unseen)


def _method(state: TrainState, host: Host) -> Panes:
    held_out = c.segments(
        "Dotted curves show", c.named(["test", "validation"]), c.bind(state, "held_out")
    )
    yield Pane(prose.paragraphs(_METHOD, {}) + c.captioned("Dotted curves show", held_out), 6)
    training = race.seat_of(host).training
    task = training.history.plan.task if training else state.task
    entries = published.for_task(task if isinstance(task, str) else task.title)
    yield Pane(results.published(entries) if entries else paragraph(_PUBLISHED, "faint"), 6)


def show_model(state: TrainState, host: Host, model: int) -> TrainState:
    history = _finished(host)
    return state.but(shown_model=history and (history.plan.id, model))


def predict_for(state: TrainState, host: Host, key: str) -> TrainState:
    return state.but(predicted_for=key)


def save_predictions(state: TrainState, host: Host) -> File:
    history, model = _trained(state, host)
    return File("predictions.csv", tables.predictions_csv(*history.predictions(model)))


def save_applied(state: TrainState, host: Host) -> File:
    done = _applied(state, host)
    return File("predictions.csv", tables.predictions_csv(done.units, done.predicted, done.unseen))


def save_metrics(state: TrainState, host: Host) -> File:
    if not (training := race.seat_of(host).training) or not training.history.epochs:
        raise InputError("There is no race to save.")
    return File("metrics.csv", tables.metrics_csv(training.history.snapshot()))


def save_model(state: TrainState, host: Host) -> File:
    history, model = _trained(state, host)
    name = f"{file_stems(history.plan.models)[model]}.safetensors"
    return File(name, history.outcomes(model)[0].saved)


def _opened(
    host: Host, graph: Graph, model: bytes, units: Units, predicted: Predicted, unit: int
) -> Open:
    node = None if units.nodes is None else int(units.nodes[unit])
    said = mistakes.statement(units, predicted, unit)
    if isinstance(saved.card_of(model), ModuleCard):  # whose weights only the server can be given
        return Open(handovers.EXPLORE, host.workspace.with_graphs(graph, EMPTY), said)
    return handovers.examples(host, [graph], saved.load(model), node, said)


def _check(unit: int, units: Units) -> None:
    if unit not in range(len(units.names)):
        raise InputError("There is no such prediction.")


def open_case(state: TrainState, host: Host, unit: int) -> Open:
    """Open one prediction's graph in Explore, with the weights that made the prediction."""
    history, model = _trained(state, host)
    outcomes, (units, predicted) = history.outcomes(model), history.predictions(model)
    _check(unit, units)
    run = next((run for run in outcomes if run.predicted.parts[unit] == TEST), outcomes[0])
    return _opened(
        host, graph_of(history.plan, units.graphs[unit]), run.saved, units, predicted, unit
    )


def open_applied(state: TrainState, host: Host, unit: int) -> Open:
    done = _applied(state, host)
    _check(unit, done.units)
    graph = _predicted_for(state, host).pick(done.units.graphs[unit])
    return _opened(host, graph, _predictor(state, host), done.units, done.predicted, unit)


def open_on_tests(state: TrainState, host: Host) -> Open:
    history, model = _trained(state, host)
    run, (units, predicted) = history.outcomes(model)[0], history.predictions(model)
    node = None if units.nodes is None else int(units.nodes[scored(units, predicted)[0]])
    graphs = run.examples or [graph_of(history.plan, 0)]
    return handovers.examples(host, graphs, saved.load(run.saved), node)


def open_trained(state: TrainState, host: Host) -> Open:
    history, model = _trained(state, host)
    return handovers.trained_model(host, saved.load(history.outcomes(model)[0].saved))


def open_loaded(state: TrainState, host: Host) -> Open:
    return handovers.trained_model(host, saved.load(_predictor(state, host)))


TABS = {
    "audit": Panel("Audit the data", audits.findings),
    "errors": Panel("Predictions", _predictions),
    "files": Panel("Trained models", _files),
    "predict": Panel("Predict", _predict),
    "method": Panel("Method and published figures", _method),
}
ACTIONS = (
    *(show_model, predict_for, save_predictions, save_applied, save_metrics, save_model),
    *(open_case, open_applied, open_on_tests, open_trained, open_loaded, audits.open_pair),
)
