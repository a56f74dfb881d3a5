"""Beyond WL: the column for 2-FWL, and what to offer when WL cannot tell two graphs apart."""

from dataclasses import replace
from typing import Any

from gnnviz import limits
from gnnviz.analysis import remedies, sentences
from gnnviz.analysis.numbering import number_model
from gnnviz.analysis.sentences import PENDING, Waiting
from gnnviz.graphs.features import BUILT_IN
from gnnviz.lessons.glossary import TERMS
from gnnviz.refinement import fwl
from gnnviz.ui.background import Background
from gnnviz.ui.session import Explore
from gnnviz.workspace.study import Study

FWL_HEAD = {"kind": "fwl", "title": "2-FWL", "about": TERMS["2-FWL"], "verdict": None}
_QUICK_NODES = 100
_SECONDS, _PATIENCE = 60.0, 0.03


def fwl_column(study: Study, same: bool | Waiting | None, background: Background) -> dict[str, Any]:
    batch, nodes = study.batch, study.question.nodes if study.question else None
    key = (remedies.FWL, batch.fingerprint, nodes)
    long = len(batch) > _QUICK_NODES
    found = background.ask(
        key, fwl.column, batch, nodes, seconds=_SECONDS, patience=_PATIENCE, long=long
    )
    if found is PENDING or not found:
        return {**FWL_HEAD, "sentence": background.error(key) or "Refining…", "rounds": []}
    rounds = []
    for k, wl_numbers in enumerate(study.wl_numbers):
        own = min(k, len(found.node_classes) - 1)
        numbers = number_model(found.node_classes[own], wl_numbers).numbers
        rounds.append(
            {"numbers": numbers.tolist(), "apart": found.apart[own] if found.apart else None}
        )
    verdict, sentence = None, f"Stable from round {len(found.node_classes) - 1}."
    if study.question:
        verdict, sentence = sentences.about_fwl(found.separated_at, same, nodes is not None)
    return {**FWL_HEAD, "verdict": verdict, "sentence": sentence, "rounds": rounds}


def _found(study: Study, background: Background) -> tuple[remedies.Remedy, ...] | Waiting | None:
    workspace, nodes = study.workspace, study.question.nodes if study.question else None
    asked = (workspace.graphs, workspace.features, workspace.edge_labels, nodes)
    key = ("remedies", study.batch.fingerprint, workspace.features, nodes)
    long = len(study.batch) > _QUICK_NODES
    return background.ask(key, remedies.remedies, *asked, seconds=_SECONDS, long=long)


def offer(study: Study, background: Background) -> dict[str, Any]:
    """A few words, and for each button its name, text and explanation."""
    found = _found(study, background)
    if found is PENDING or found is None:
        return {"lead": "Looking for what can…" * (found is PENDING), "buttons": []}
    buttons = [
        [own.name, own.title, f"From round {own.round}: {BUILT_IN.get(own.name, TERMS['2-FWL'])}"]
        for own in found
    ]
    tried = " and 2-FWL" * (max(map(len, study.workspace.graphs)) <= limits.FWL_NODES)
    lead = "These can:" if found else f"The structural features{tried} found no difference."
    return {"lead": lead, "buttons": buttons}


def take(explore: Explore, name: str) -> None:
    """Add the column, or switch to the features, that a button offered."""
    workspace, found = explore.workspace, _found(explore.study(), explore.background)
    offered = {own.name: own for own in found} if isinstance(found, tuple) else {}
    if name not in offered:  # the graphs changed while the click was on its way
        return
    remedy = offered[name]
    changed = replace(workspace, round=remedy.round, fwl=workspace.fwl or name == remedies.FWL)
    if name != remedies.FWL:
        a, b = remedies.prepared(workspace.graphs, workspace.features, remedy.marks)
        changed = replace(changed, graphs=(a, b), features=name)
    explore.open(changed)
