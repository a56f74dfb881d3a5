"""A small board's reply from its workspace alone, for a worker to take off a busy server."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from gnnviz.jobs.cancellation import Cancelled, never
from gnnviz.jobs.placement import place
from gnnviz.models.architectures import ModelSpec
from gnnviz.views.explore import columns
from gnnviz.views.explore.panels import markup as panels
from gnnviz.views.explore.results import reply
from gnnviz.views.workspace import Workspace
from gnnviz.views.workspace.analysis import analyse

T = TypeVar("T")
_SMALL = 2_000  # nodes and arcs


class _SlowError(Exception):
    """Such work has a job of its own, which only the server can start and remember."""


def suits(workspace: Workspace, device: str) -> bool:
    untrained = all(isinstance(model, ModelSpec) for model in workspace.models)
    small = not workspace.large and workspace.batch.size <= _SMALL
    return untrained and small and device in ("auto", "cpu")


def results(
    workspace: Workspace, device: str, panel: str | None, cancelled: Cancelled
) -> dict[str, Any]:
    """Empty if any part of it would take more than a moment."""
    analysis = analyse(workspace, device, {}, defer=_only_a_moment)
    try:
        board = reply(workspace, columns.contents(analysis))
        if not panel or workspace.hidden:
            return board | {"panel": panels.HIDDEN if panel else ""}
        return board | {
            "panel": panels.markup(analysis, panel, analysis.round, workspace.inspected)
        }
    except _SlowError:
        return {}


def _only_a_moment(
    key: Hashable, seconds: float, function: Callable[..., T], *arguments: object
) -> T:
    if place(seconds) != "here":
        raise _SlowError
    return function(*arguments, cancelled=never)
