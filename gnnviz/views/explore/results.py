"""The board's contents, with what its controls need, as its script takes them."""

from functools import cache
from typing import Any

from gnnviz.gallery import EXAMPLES
from gnnviz.graphs.direction import DIRECTIONS
from gnnviz.graphs.document import document
from gnnviz.graphs.features import NO_EDGE_LABELS
from gnnviz.views.explore.columns import Contents
from gnnviz.views.workspace import EMPTY, Workspace

_HINT = "Point at a node to see its class everywhere. Click two nodes to compare them."


def reply(workspace: Workspace, shown: Contents) -> dict[str, Any]:
    example = _shown_example(workspace)
    # An example's words are about its own models, nodes, depth and weights.
    settings = ("models", "selection", "depth")
    apt = example and all(getattr(EXAMPLES[example], n) == getattr(workspace, n) for n in settings)
    apt = apt and not workspace.seed
    hint = EXAMPLES[example].look_for if example and apt else _HINT
    return {
        **vars(shown),
        "graphs": list(map(document, shown.graphs)) if workspace.large else None,
        "example": example,
        "caption": shown.caption or hint,
        "attributes": {owner: _attributes(workspace, owner) for owner in ("node", "edge")},
        "menus": {  # the choices, and the one in force
            "features": [workspace.feature_choices, workspace.feature_choice],
            "edge_labels": [
                workspace.edge_choices,
                next(filter(None, workspace.in_use("edge")), NO_EDGE_LABELS),
            ],
            **_structure_menus(workspace),
        },
    }


def _structure_menus(workspace: Workspace) -> dict[str, Any]:
    """Each has choices only where they would make a difference."""
    graphs = workspace.graphs
    directions = [g.direction for g in graphs if g.directed or g.direction == "both"]
    direction = "both" if "both" in directions else next(iter(directions), "in")
    repeating = [g for g in graphs if g.loops or g.parallel_edges]
    return {
        "direction": [DIRECTIONS if directions else [], direction],
        "simple": [[False, True] if repeating else [], any(g.simple for g in repeating)],
    }


def _shown_example(workspace: Workspace) -> str | None:
    """The example that was opened, for as long as its graphs and features are unchanged."""
    name = None if workspace.large else workspace.example
    return name if name and _fingerprint(name) == workspace.batch.fingerprint else None


@cache
def _fingerprint(example: str) -> str:
    a, b, *_ = (*EXAMPLES[example].graphs(), EMPTY)  # which need no layout for this
    return Workspace((a, b), ()).batch.fingerprint


def _attributes(workspace: Workspace, owner: str) -> dict[str, Any]:
    """For each graph the attribute in use, if any, and the one that painting writes to."""
    used = workspace.in_use(owner)
    encoding = None
    if not workspace.large:
        encoding = workspace.batch.edge_labels if owner == "edge" else workspace.batch.features
    numeric = encoding and (encoding.base or encoding).numeric
    return {"used": used, "paint": "label" if numeric else next(filter(None, used), "label")}
