"""Every round of every column, with its verdict, as the board's script takes them."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gnnviz import limits
from gnnviz.architectures import distinct_titles
from gnnviz.comparison.method import Result
from gnnviz.comparison.methods import BESIDE_WL, WL
from gnnviz.embeddings.forward import ForwardPass
from gnnviz.graphs.graph import Graph
from gnnviz.state import Workspace
from gnnviz.state.analysis import Analysis
from gnnviz.training.trained import Trained
from gnnviz.ui.explore import beyond

_VECTOR_BUDGET = 60_000  # numbers a model; past it, vectors are cut short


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


def heads(workspace: Workspace) -> list[dict[str, Any]]:
    """Each column's kind, title and explanation."""
    labelled = any(workspace.in_use("edge"))
    sights = (model.untrained.ideal(labelled).describe() for model in workspace.models)
    models = zip(distinct_titles(workspace.models), sights, strict=True)
    tests = ((name, BESIDE_WL[name]) for name in workspace.tests)
    return [
        {"kind": "wl", "title": WL.title, "about": WL.about},
        *({"kind": "model", "title": t, "about": f"At best it sees {s}."} for t, s in models),
        *({"kind": "test", "name": n, "title": t.title, "about": t.about} for n, t in tests),
    ]


def contents(analysis: Analysis) -> Contents:
    workspace, experiment = analysis.workspace, analysis.experiment
    columns: list[dict[str, Any]] = [
        head | {"verdict": r.verdict, "sentence": r.sentence, "rounds": _rounds(analysis, r)}
        for head, r in zip(heads(workspace), analysis.results, strict=True)
    ]
    if analysis.depth < (experiment.wl_round or 0) <= limits.LAYERS:
        columns[0]["sentence"] += " Raise the depth in Settings to step that far."
    if columns[0]["verdict"] == "wl-limit":
        columns[0]["offer"] = beyond.offer(analysis)
    for column, result in zip(columns, analysis.results, strict=True):
        if result.forward and isinstance(trained := result.forward.weights, Trained):
            column["sentence"] += _predictions(analysis, trained, result.forward)
    return Contents(
        workspace.graphs,
        columns,
        analysis.depth,
        experiment.wl.last,
        workspace.selection,
        analysis.notes,
        analysis.explained,
    )


def _predictions(analysis: Analysis, trained: Trained, done: ForwardPass) -> str:
    """For the graphs, or if it classifies nodes, the selected ones."""
    graphs = {g: "AB"[g] for g, graph in enumerate(analysis.workspace.graphs) if len(graph)}
    names = {v: analysis.names[v] for v in analysis.selected} if trained.card.on_nodes else graphs
    if not names or not trained.card.classes:
        return ""
    best = trained.classify(done)[1].argmax(axis=1)
    said = [f"“{trained.card.classes[best[unit]]}” for {name}" for unit, name in names.items()]
    return f" It predicts {' and '.join(said)}."


def _rounds(analysis: Analysis, result: Result) -> list[dict[str, Any]]:
    rounds = [
        {
            "numbers": numbers.numbers.tolist(),
            "merged": np.unique(numbers.numbers[numbers.merged]).tolist(),
            "apart": result.apart[k] if k < len(result.apart) else None,
            **({"wl": numbers.wl.tolist()} if result.lead else {}),
        }
        for k, numbers in enumerate(analysis.numbers(result))
    ]
    if done := result.forward:
        shown = max(4, _VECTOR_BUDGET // max(sum(done.class_counts), 1))
        for now, level in zip(rounds, done.levels, strict=True):
            rows = level.rows[:, :shown].clip(-3e38, 3e38).astype("<f4")
            now["rows"], now["vectors"] = (
                level.classes.tolist(),
                base64.b64encode(rows.tobytes()).decode(),
            )
            now["shown"], now["width"] = rows.shape[1], level.rows.shape[1]
    return rounds
