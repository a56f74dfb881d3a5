"""Every round of every column, with its verdict, as the board's script takes them."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gnnviz import limits
from gnnviz.analysis import sentences, verdicts
from gnnviz.analysis.forward import Run
from gnnviz.analysis.question import Question
from gnnviz.analysis.sentences import Waiting
from gnnviz.graphs.graph import Graph
from gnnviz.refinement.isomorphism import isomorphic
from gnnviz.specs import ModelSpec, TrainedSpec, distinct_titles
from gnnviz.training.trained import Trained
from gnnviz.ui.background import Background
from gnnviz.ui.explore import beyond
from gnnviz.workspace.study import Model, Study

_VECTOR_BUDGET = 60_000  # numbers a model; past it, vectors are cut short
_SEED_SECONDS, _QUICK_NODES = 30.0, 150
_MOMENT = 0.01  # seconds
WL_HEAD = {
    "kind": "wl",
    "title": "WL",
    "about": "Weisfeiler-Lehman refinement, exact. No message-passing network can do better.",
}


@dataclass(frozen=True)
class Contents:
    """What the board shows."""

    graphs: Sequence[Graph]
    columns: list[dict[str, Any]]
    depth: int
    stable: int
    selection: Sequence[tuple[int, int]]
    notes: Sequence[str]
    explained: Sequence[int] = ()
    degrees: list[list[int]] | None = None  # given where the graphs are only excerpts
    caption: str | None = None


def heads(specs: Sequence[ModelSpec], has_edge_labels: bool) -> list[dict[str, Any]]:
    sights = (spec.sight(has_edge_labels).describe() for spec in specs)
    return [
        {"kind": "model", "title": title, "about": f"At best it sees {sight}."}
        for title, sight in zip(distinct_titles(specs), sights, strict=True)
    ]


def contents(study: Study, background: Background) -> Contents:
    question, workspace = study.question, study.workspace
    separated_at = question.first_round(study.wl) if question else None
    same = _same(question, background) if question and separated_at is None else False
    titled = zip(
        heads(workspace.models, bool(study.batch.edge_labels)), workspace.models, strict=True
    )
    models = [head | _model(study, spec, same, background) for head, spec in titled]
    wl = _wl(study, separated_at, same)
    if wl["verdict"] == "wl-limit":
        wl["offer"] = beyond.offer(study, background)
    stronger = [beyond.fwl_column(study, same, background)] if workspace.fwl else []
    return Contents(
        workspace.graphs,
        [wl, *models, *stronger],
        study.depth,
        study.wl.last,
        workspace.selection,
        study.notes,
        study.explained,
    )


def _same(question: Question, background: Background) -> bool | Waiting | None:
    """Most drawings are settled in a moment, which needs no worker."""
    batch, nodes = question.batch, question.nodes
    key = (batch.fingerprint, nodes)
    if not background.knows(key) and (quick := isomorphic(batch, nodes, _MOMENT)) is not None:
        return quick
    return background.ask(key, isomorphic, batch, nodes, seconds=limits.ISOMORPHISM_SECONDS + 1)


def _wl(study: Study, separated_at: int | None, same: bool | Waiting | None) -> dict[str, Any]:
    question, verdict = study.question, None
    if question:
        sentence = sentences.about_wl(separated_at, same, question.nodes is not None)
        if separated_at is not None and study.depth < separated_at <= limits.LAYERS:
            sentence += " Raise the depth in Settings to step that far."
        verdict = sentences.wl_verdict(separated_at, same)
    else:
        sentence = sentences.about_stability(study.wl)
    rounds = [
        {"numbers": numbers.tolist(), "apart": question and question.differs(numbers)}
        for numbers in study.wl_numbers
    ]
    return {**WL_HEAD, "verdict": verdict, "sentence": sentence, "rounds": rounds}


def _model(
    study: Study, spec: ModelSpec, same: bool | Waiting | None, background: Background
) -> dict[str, Any]:
    column: dict[str, Any] = {"verdict": None}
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
                key,
                verdicts.count_seeds,
                question,
                spec,
                study.depth,
                seconds=_SEED_SECONDS,
                long=len(study.batch) > _QUICK_NODES,
            )
        column["sentence"] = sentences.about_model(finding, same, seeds)
        apart = list(finding.apart)
    else:
        apart = []
        column["sentence"] = verdicts.about_classes(run, study.wl, model.ideal)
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
