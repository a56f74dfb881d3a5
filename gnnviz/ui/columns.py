"""Every round of every column, with its verdict, as the board's script takes them."""

import base64
from typing import Any

import numpy as np

from gnnviz import limits
from gnnviz.analysis import sentences, verdicts
from gnnviz.analysis.forward import Run
from gnnviz.analysis.sentences import Waiting
from gnnviz.errors import counted
from gnnviz.refinement.isomorphism import isomorphic
from gnnviz.refinement.ranks import class_count
from gnnviz.specs import ModelSpec, TrainedSpec
from gnnviz.training.trained import Trained
from gnnviz.ui.background import Background
from gnnviz.ui.study import Model, Study

_VECTOR_BUDGET = 60_000  # numbers a model; past it, vectors are cut short
_SEED_SECONDS = 30.0
_PATIENCE = 0.03


def columns(study: Study, background: Background) -> list[dict[str, Any]]:
    question = study.question
    separated_at = question.first_round(study.wl) if question else None
    same: bool | Waiting | None = False
    if question and separated_at is None:
        key = (study.batch.fingerprint, question.nodes)
        budget = limits.ISOMORPHISM_SECONDS + 1
        same = background.ask(
            key, isomorphic, study.batch, question.nodes, seconds=budget, patience=_PATIENCE
        )
    models = [_model(study, spec, same, background) for spec in study.workspace.models]
    return [_wl(study, separated_at, same), *models]


def _wl(study: Study, separated_at: int | None, same: bool | Waiting | None) -> dict[str, Any]:
    question, verdict = study.question, None
    if question:
        sentence = sentences.about_wl(separated_at, same, question.nodes is not None)
        if separated_at is not None and study.depth < separated_at <= limits.LAYERS:
            sentence += " Raise the depth in Settings to step that far."
        never = "isomorphic" if same is True else "wl-limit"
        verdict = never if separated_at is None else "separated"
    else:
        classes = counted(study.wl.class_counts[-1], "class", "classes")
        sentence = f"Stable from round {study.wl.last}, with {classes}."
    rounds = [
        {"numbers": numbers.tolist(), "apart": question and question.differs(numbers)}
        for numbers in study.wl_numbers
    ]
    about = "Weisfeiler-Lehman refinement, exact. No message-passing network can do better."
    return {
        "title": "WL",
        "about": about,
        "verdict": verdict,
        "sentence": sentence,
        "rounds": rounds,
    }


def _model(
    study: Study, spec: ModelSpec, same: bool | Waiting | None, background: Background
) -> dict[str, Any]:
    sight = spec.sight(study.batch.edge_labels is not None)
    column = {"title": spec.title, "about": f"At best it sees {sight.describe()}.", "verdict": None}
    model = study.models[spec]
    if isinstance(model, str):
        return {**column, "sentence": model, "rounds": []}
    question, run = study.question, model.run
    if question:
        finding = verdicts.find(question, study.wl, model.ideal, run)
        column["verdict"] = finding.verdict(same is True)
        seeds = None
        if column["verdict"] == "weights" and not isinstance(spec, TrainedSpec):
            key = (study.batch.fingerprint, question.nodes, spec, study.depth)
            seeds = background.ask(
                key, verdicts.count_seeds, question, spec, study.depth, seconds=_SEED_SECONDS
            )
        column["sentence"] = sentences.about_model(finding, same, seeds)
        apart = list(finding.apart)
    else:
        apart = []
        column["sentence"] = (
            f"At layer {study.depth} it has {run.class_counts[-1]:,} of WL's "
            f"{counted(class_count(study.wl.at(study.depth)), 'class', 'classes')}; "
            f"its ideal has {class_count(model.ideal.at(study.depth)):,}."
        ) + sentences.about_noise(verdicts.noise_from(run, model.ideal))
    if isinstance(run.weights, Trained) and run.weights.card.classes:
        column["sentence"] = f"{column['sentence']} {_predictions(study, run.weights, run)}"
    return {**column, "rounds": _layers(model, apart)}


def _predictions(study: Study, trained: Trained, run: Run) -> str:
    """For the graphs, or if it classifies nodes, the selected ones."""
    graphs = {g: "AB"[g] for g, graph in enumerate(study.workspace.graphs) if len(graph)}
    names = {v: study.names[v] for v in study.selected} if trained.card.on_nodes else graphs
    if not names:
        return ""
    best = trained.classify(run)[1].argmax(axis=1)
    said = [f"“{trained.card.classes[best[unit]]}” for {name}" for unit, name in names.items()]
    return f"It predicts {' and '.join(said)}."


def _layers(model: Model, apart: list[bool]) -> list[dict[str, Any]]:
    shown = max(4, _VECTOR_BUDGET // max(sum(model.run.class_counts), 1))
    layers = []
    for k, (level, numbers) in enumerate(zip(model.run.levels, model.numbers, strict=True)):
        rows = level.rows[:, :shown]
        layers.append(
            {
                "numbers": numbers.numbers.tolist(),
                "merged": np.unique(numbers.numbers[numbers.merged]).tolist(),
                "apart": apart[k] if k < len(apart) else None,
                "rows": level.classes.tolist(),
                "vectors": base64.b64encode(
                    rows.clip(-3e38, 3e38).astype("<f4").tobytes()
                ).decode(),
                "shown": rows.shape[1],
                "width": level.rows.shape[1],
            }
        )
    return layers
