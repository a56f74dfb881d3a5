"""What the board can ask for, and the JSON that it gets."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from gnnviz.app import server, visitors
from gnnviz.app.background import wait_for
from gnnviz.app.devices import device_of
from gnnviz.app.explore import large
from gnnviz.app.explore.sent import Kept, Sent, for_browser, graph_of
from gnnviz.app.session import Explore
from gnnviz.devices import available
from gnnviz.errors import InputError
from gnnviz.graphs.document import GraphDocument
from gnnviz.graphs.graph import Graph
from gnnviz.jobs.placement import SHORT
from gnnviz.views.explore import actions, columns, excerpts, worker_reply
from gnnviz.views.explore.panels import markup as panels
from gnnviz.views.explore.results import reply
from gnnviz.views.workspace import Workspace, from_example
from gnnviz.views.workspace.workspace import Tab

_WORKER_SECONDS = 0.2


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
    """Graphs that came in the last request too are not built again, or their jobs would restart."""
    known = list(zip(*explore.received, strict=True))

    def graph(own: GraphDocument | Kept) -> Graph:
        same = [built for before, built in known if before == own]
        return same[0] if same else graph_of(own)

    graphs = tuple(map(graph, sent.graphs))
    given: dict[str, Any] = vars(sent) | {"graphs": graphs}
    workspace = replace(explore.workspace, **given).checked(wait_for)
    explore.received = sent.graphs, workspace.graphs
    return workspace


def contents(explore: Explore, workspace: Workspace) -> columns.Contents:
    if workspace.large:
        return large.contents(explore, workspace)
    return columns.contents(explore.analysis(workspace))


def results(explore: Explore, asked: Asked, crowded: bool = False) -> dict[str, Any]:
    """`crowded` if the server is at work on another request."""
    workspace, background = _workspace(explore, asked.workspace), explore.background
    if asked.offer == explore.offer:  # or else a newer one is on its way to the browser
        explore.workspace = workspace
    if asked.retry:
        background.forget(*background.lost)
    device = device_of(workspace)
    found = _in_a_worker(workspace, device, asked.panel) if crowded and asked.columns else {}
    if not found:
        found = reply(workspace, contents(explore, workspace)) if asked.columns else {}
        found["panel"] = _panel(explore, workspace, asked.panel) if asked.panel else ""
    if asked.columns:
        found["menus"]["device"] = [list(dict.fromkeys(["auto", *available(), device])), device]
    return found | {
        "query": None if explore.step else explore.query(),
        "pending": background.sweep(cancel=asked.columns),
        "lost": bool(background.lost),
    }


def _in_a_worker(workspace: Workspace, device: str, panel: str | None) -> dict[str, Any]:
    """On another core. Empty if the board does not suit that, or no worker answers soon."""
    if not worker_reply.suits(workspace, device):
        return {}
    job = server.pool().submit(
        worker_reply.results, workspace, device, panel, seconds=SHORT, owner=visitors.token()
    )
    job.wait(_WORKER_SECONDS)
    job.cancel()
    return job.result or {}


def _panel(explore: Explore, workspace: Workspace, name: str) -> str:
    if workspace.hidden:
        return panels.HIDDEN
    if workspace.large:
        return excerpts.panel(workspace, large.ready(explore, workspace))
    analysis = explore.analysis(workspace)
    return panels.markup(analysis, name, analysis.round, workspace.inspected)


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
