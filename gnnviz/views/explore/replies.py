"""What the board can ask for. It draws its columns itself, so it gets JSON and not panes."""

from dataclasses import replace
from typing import Any

from gnnviz.errors import InputError
from gnnviz.jobs.placement import SHORT
from gnnviz.views.explore import actions, columns, excerpts, large, worker_reply
from gnnviz.views.explore.panels import markup as panels
from gnnviz.views.explore.results import reply
from gnnviz.views.shell.host import Host
from gnnviz.views.workspace import Workspace, from_example
from gnnviz.views.workspace.workspace import Choices

_WORKER_SECONDS = 0.2


def contents(host: Host) -> columns.Contents:
    return large.contents(host) if host.workspace.large else columns.contents(host.analysis())


def results(host: Host, with_columns: bool, crowded: bool) -> dict[str, Any]:
    """After a step, the board has its columns already. `crowded` if the server is at other work."""
    found = _in_a_worker(host) if crowded and with_columns else {}
    if not found:
        found = reply(host.workspace, contents(host)) if with_columns else {}
        found["panel"] = _panel(host, host.panel) if host.panel else ""
    if with_columns:
        found["menus"]["device"] = [host.devices, host.device]
    return found


def _in_a_worker(host: Host) -> dict[str, Any]:
    """On another core. Empty if the board does not suit that, or no worker answers soon."""
    if not host.jobs.pool or not worker_reply.suits(host.workspace, host.device):
        return {}
    asked = (worker_reply.results, host.workspace, host.device, host.panel)
    job = host.jobs.pool.submit(*asked, seconds=SHORT, owner=host.jobs.owner)
    job.wait(_WORKER_SECONDS)
    job.cancel()
    return job.result or {}


def _panel(host: Host, name: str) -> str:
    if host.workspace.hidden:
        return panels.HIDDEN
    if host.workspace.large:
        return excerpts.panel(host.workspace, large.ready(host))
    analysis = host.analysis()
    return panels.markup(analysis, name, analysis.round, host.workspace.inspected)


def example(action: actions.OpenExample, before: Choices) -> Workspace:
    """It needs nothing of the earlier graphs, which the server may no longer hold."""
    hidden = before.hidden or action.hidden
    opened = from_example(action.example)
    return replace(
        opened, device=before.device, tab=before.tab, hidden=hidden, modules=before.modules
    )


def vector(host: Host, column: int, node: int) -> list[float]:
    """One node's embedding in the current round, or nothing if its column has none."""
    analysis = host.analysis()
    if column not in range(len(analysis.methods)) or node not in range(len(analysis.batch)):
        raise InputError("There is no such column or node.")
    embeddings = analysis.results[column].embeddings
    return embeddings(analysis.round)[node].tolist() if embeddings else []
