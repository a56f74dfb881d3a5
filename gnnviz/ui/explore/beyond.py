"""What to offer when WL cannot tell two graphs apart."""

from dataclasses import replace
from typing import Any

from gnnviz.comparison import remedies
from gnnviz.comparison.methods import BESIDE_WL
from gnnviz.errors import InputError
from gnnviz.graphs.features import BUILT_IN
from gnnviz.jobs import placement
from gnnviz.jobs.placement import PENDING, Waiting
from gnnviz.state.analysis import Analysis
from gnnviz.ui.session import Explore


def _found(analysis: Analysis) -> tuple[remedies.Remedy, ...] | Waiting:
    workspace, experiment = analysis.workspace, analysis.experiment
    asked = (workspace.graphs, workspace.features, workspace.edge_labels, experiment.nodes)
    key = ("remedies", analysis.batch.fingerprint, workspace.features, experiment.nodes)
    seconds = 0.1 + 10 * placement.cubic(max(map(len, workspace.graphs)))
    return experiment.defer(key, seconds, remedies.remedies, *asked)


def offer(analysis: Analysis) -> dict[str, Any]:
    """A few words, and for each button its name, text and explanation."""
    try:
        found = _found(analysis)
    except InputError:
        return {"lead": "", "buttons": []}
    if found is PENDING:
        return {"lead": "Looking for what can…", "buttons": []}
    about = {**BUILT_IN, **{name: test.about for name, test in BESIDE_WL.items()}}
    buttons = [[r.name, r.title, f"From round {r.round}: {about[r.name]}"] for r in found]
    lead = "These can:" if found else "No structural feature or stronger test that fits sees more."
    return {"lead": lead, "buttons": buttons}


def take(explore: Explore, name: str) -> None:
    """Add the column, or switch to the features, that a button offered."""
    workspace, found = explore.workspace, _found(explore.analysis())
    offered = {remedy.name: remedy for remedy in found} if isinstance(found, tuple) else {}
    if name not in offered:  # the graphs changed while the click was on its way
        return
    remedy = offered[name]
    if name in BESIDE_WL:
        changed = replace(workspace, tests=(*workspace.tests, name))
    else:
        a, b = remedies.prepared(workspace.graphs, workspace.features, remedy.marks)
        changed = replace(workspace, graphs=(a, b), features=name)
    explore.open(replace(changed, round=remedy.round))
