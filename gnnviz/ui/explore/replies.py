"""What the board can ask for, and the JSON that it gets."""

from dataclasses import replace
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from gnnviz.devices import available
from gnnviz.errors import InputError
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs.document import document
from gnnviz.graphs.features import NO_EDGE_LABELS
from gnnviz.state import Workspace, from_example
from gnnviz.state.workspace import Tab
from gnnviz.ui.background import wait_for
from gnnviz.ui.devices import device_of
from gnnviz.ui.explore import actions, columns, large, panels
from gnnviz.ui.explore.sent import Sent, for_browser, graph_of
from gnnviz.ui.session import Explore

_HINT = "Point at a node to see its class everywhere. Click two nodes to compare them."


class Asked(BaseModel):
    """One request.

    Attributes:
        board: A secret that names its cache, and its place in a Streamlit session if it has one.
        offer: The number of the last workspace that it took from that session.
        panel: What to show beside the columns.
        columns: False if it has them already, as after a step.
        retry: Whether to start again the jobs whose workers failed.
        action: For "change".
        at: For "vector": a column, and a node of the batch.
    """

    model_config = ConfigDict(extra="forbid")

    board: Annotated[str, Field(min_length=16, max_length=64)]
    offer: int = 0
    workspace: Sent
    panel: Tab | Literal["working"] | None = None
    columns: bool = True
    retry: bool = False
    action: actions.Action | None = None
    at: tuple[int, int] = (0, 0)


def _workspace(explore: Explore, sent: Sent) -> Workspace:
    """Graphs that came in the last request too are not built and encoded again."""
    known = list(zip(*explore.received, strict=True))
    graphs = tuple(
        next((graph for before, graph in known if before == own), None) or graph_of(own)
        for own in sent.graphs
    )
    given: dict[str, Any] = vars(sent) | {"graphs": graphs}
    workspace = replace(explore.workspace, **given).checked(wait_for)
    explore.received = sent.graphs, workspace.graphs
    return workspace


def contents(explore: Explore, workspace: Workspace) -> columns.Contents:
    if workspace.large:
        return large.contents(explore, workspace)
    return columns.contents(explore.analysis(workspace))


def results(explore: Explore, asked: Asked) -> dict[str, Any]:
    workspace, background = _workspace(explore, asked.workspace), explore.background
    if asked.offer == explore.offer:  # or else a newer one is on its way to the browser
        explore.workspace = workspace
    if asked.retry:
        background.forget(*background.lost)
    reply = _board(explore, workspace) if asked.columns else {}
    reply["panel"] = panels.markup(explore, workspace, asked.panel) if asked.panel else ""
    return reply | {
        "query": None if explore.step else explore.query(),
        "pending": background.sweep(cancel=asked.columns),
        "lost": bool(background.lost),
    }


def _board(explore: Explore, workspace: Workspace) -> dict[str, Any]:
    shown, example = contents(explore, workspace), _shown_example(workspace)
    # An example's words are about its own models.
    apt = example and EXAMPLES[example].models == workspace.models
    hint = EXAMPLES[example].look_for if example and apt else _HINT
    edge_choices = dict.fromkeys([NO_EDGE_LABELS, *workspace.edge_attributes])
    device = device_of(workspace)
    return {
        **vars(shown),
        "graphs": list(map(document, shown.graphs)) if workspace.large else None,
        "example": example,
        "caption": shown.caption or hint,
        "attributes": {owner: _attributes(workspace, owner) for owner in ("node", "edge")},
        "menus": {  # the choices, and the one in force
            "features": [workspace.feature_choices, workspace.feature_choice],
            "edge_labels": [
                list(edge_choices),
                next(filter(None, workspace.in_use("edge")), NO_EDGE_LABELS),
            ],
            "device": [list(dict.fromkeys(["auto", *available(), device])), device],
        },
    }


def _shown_example(workspace: Workspace) -> str | None:
    """The example that was opened, for as long as its graphs and features are unchanged."""
    name = None if workspace.large else workspace.example
    return name if name and _fingerprint(name) == workspace.batch.fingerprint else None


@cache
def _fingerprint(example: str) -> str:
    return from_example(example).batch.fingerprint


def _attributes(workspace: Workspace, owner: str) -> dict[str, Any]:
    """For each graph the attribute in use, if any, and the one that painting writes to."""
    used = workspace.in_use(owner)
    encoding = None if workspace.large or owner == "edge" else workspace.batch.features
    numeric = encoding and (encoding.own or encoding).numeric
    return {"used": used, "paint": "label" if numeric else next(filter(None, used), "label")}


def change(explore: Explore, asked: Asked) -> dict[str, Any]:
    """The workspace after an action that needs the maths."""
    if not (action := asked.action):
        raise InputError("The request names no action.")
    if isinstance(action, actions.OpenExample):  # which needs nothing of the old graphs
        sent, example = asked.workspace, from_example(action.example)
        hidden = sent.hidden or action.hidden
        return for_browser(replace(example, device=sent.device, tab=sent.tab, hidden=hidden))
    workspace = _workspace(explore, asked.workspace)
    return for_browser(actions.apply(action, workspace).checked(wait_for))


def vector(explore: Explore, asked: Asked) -> list[float]:
    """One node's embedding in the current round, or nothing if its column has none."""
    workspace, (column, node) = _workspace(explore, asked.workspace), asked.at
    analysis = explore.analysis(workspace)
    if column not in range(len(analysis.methods)) or node not in range(len(analysis.batch)):
        raise InputError("There is no such column or node.")
    embeddings = analysis.results[column].embeddings
    return embeddings(analysis.round)[node].tolist() if embeddings else []
