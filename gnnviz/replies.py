"""What the browser can ask of a view, and the answers. No request depends on an earlier one."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, validate_call
from pydantic_core import to_jsonable_python

from gnnviz import links
from gnnviz.comparison.methods import served
from gnnviz.errors import InputError, quoted
from gnnviz.figures.markup import tag
from gnnviz.gallery import DEFAULT
from gnnviz.jobs.background import Background, UnfinishedError
from gnnviz.views.explore import actions
from gnnviz.views.explore import replies as board
from gnnviz.views.shell.handovers import EXPLORE
from gnnviz.views.shell.host import Host, Place, Server
from gnnviz.views.shell.render import progress, render
from gnnviz.views.shell.view import Chosen, File, Open, Outcome, State, View
from gnnviz.views.shell.visitor import Visitor
from gnnviz.views.workspace import Workspace, from_example
from gnnviz.views.workspace.link import link_of, linked
from gnnviz.views.workspace.sent import Sent, for_browser, received

_WAITING = "waiting action"  # in a cache: an action that needs a job, and the state that it was for
_BOARD_PATIENCE, _PROGRESS_SECONDS = 20.0, 0.4  # the first is less than a proxy's
_ACTION: TypeAdapter[actions.Action] = TypeAdapter(actions.Action)
Secret = Annotated[str, Field(min_length=16, max_length=64)]


class Asked(BaseModel):
    """One request. `Host` describes the fields that are not listed here.

    Attributes:
        client: Names the cache of this view in this tab.
        workspace: Explore's.
        state: The view's own. Explore has only the workspace.
        whole: False if a board has its columns already, as after a step.
        query: For "open": the link's.
        action: For "act".
        at: For "vector": a column, and a node of the batch.
    """

    model_config = ConfigDict(extra="forbid")

    client: Secret
    view: str
    workspace: Sent | None = None
    state: dict[str, Any] = {}
    place: Place = "page"
    panel: str | None = None
    hidden: bool = False
    address: str = ""
    whole: bool = True
    query: dict[str, str] = {}
    action: Any = None
    at: tuple[int, int] = (0, 0)


@dataclass
class Client:
    """What the server keeps for one view in one tab. Losing it costs only time."""

    jobs: Background
    cache: dict[Hashable, Any] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


def reply(
    verb: str, asked: Asked, client: Client, visitor: Visitor, server: Server, crowded: bool = False
) -> Any:
    """The answer to a request: JSON's values, or a `File`.

    `crowded` says that the server is at work on another request.
    """
    looking = (asked.place, asked.panel, asked.hidden, asked.address)
    host = Host(Host().workspace, *looking, server, visitor, client.jobs, client.cache)
    with client.lock:
        if verb == "open":
            return _opened(asked, host)
        if verb == "act" and asked.action in (["cancel"], ["retry"]):
            client.cache.pop(_WAITING, None)
            client.jobs.stop() if asked.action == ["cancel"] else client.jobs.retry()
            return {}
        if asked.view == EXPLORE:
            return _of_board(verb, asked, host, crowded)
        if asked.view not in server.views or verb == "vector":
            raise InputError(f"There is no view {quoted(asked.view)} that answers this.")
        view = server.views[asked.view]
        state = links.checked(lambda: view.state.model_validate(asked.state), "That")
        with suppress(InputError):  # Explore shows what is wrong with its own graphs
            host = _with_workspace(asked, host)
        if verb == "act":
            with suppress(UnfinishedError):
                return _as_reply(_acted(view, state, host, asked.action), host)
            return {}
        return _results(view, state, asked, host)


def _with_workspace(asked: Asked, host: Host) -> Host:
    if not asked.workspace:
        raise InputError("The request holds no workspace.")
    built = received(asked.workspace, host.visitor.graphs.use, host.jobs.run, host.cache)
    return replace(host, workspace=built)


def _opened(asked: Asked, host: Host) -> dict[str, Any]:
    """Every view's first state, which of them the link gave, and what is wrong with the link."""
    views = host.server.views
    pages = {name: view for name, view in views.items() if not view.dialog}
    states = {name: view.state() for name, view in pages.items()}
    workspace, problem = None, None
    try:
        workspace = linked(asked.query, host.visitor.unlinked, host.jobs.run)
    except InputError as error:
        problem = str(error)
    try:
        if asked.view in pages:
            states[asked.view] = pages[asked.view].state.from_query(asked.query, host)
    except InputError as error:
        problem = str(error)
    given = [] if problem else [asked.view, EXPLORE] if workspace else [asked.view]
    every = {EXPLORE: workspace or _first_workspace(), **states}
    return {
        "states": {name: _as_json(state, host) for name, state in every.items()},
        "starts": {name: _as_json(views[name].state(), host) for name in views.keys() - pages},
        "looks": {name: view.looks for name, view in views.items()},
        "linked": given,
        "problem": problem,
    }


def _first_workspace() -> Workspace:
    """The default example, with a column for each of the server's first two modules."""
    return replace(from_example(DEFAULT), modules=tuple(served.names()[:2]))


def _of_board(verb: str, asked: Asked, host: Host, crowded: bool) -> Any:
    if verb == "act":
        action = links.checked(lambda: _ACTION.validate_python(asked.action), "The action")
        if isinstance(action, actions.OpenExample):
            return _as_reply(board.example(action, asked.workspace or host.workspace), host)
        changed = actions.apply(action, _with_workspace(asked, host).workspace)
        return _as_reply(changed, host)
    host = _with_workspace(asked, host)
    if verb == "vector":
        return board.vector(host, *asked.at)
    return board.results(host, asked.whole, crowded) | {
        "query": _workspace_query(asked, host) if host.on_page else None,
        "pending": _BOARD_PATIENCE if host.jobs.sweep(cancel=asked.whole) else None,
        "lost": host.jobs.lost,
    }


def _results(view: View[Any], state: State, asked: Asked, host: Host) -> dict[str, Any]:
    found, query, busy, acting = {}, None, "", False
    earlier_state, action = host.cache.pop(_WAITING, (None, None))
    try:
        if earlier_state == state:
            outcome = _acted(view, state, host, action)
            if isinstance(outcome, File):  # which only the reply to "act" can carry
                raise InputError("The file is ready. Press its button again to save it.")
            found["outcome"] = _as_reply(outcome, host)
    except UnfinishedError as unfinished:
        busy, acting = progress(unfinished), bool(unfinished.job and not unfinished.job.error)
    except InputError as error:
        found["problem"] = str(error)
    markup = render(view, state, host) + tag("div", busy, class_="waiting-action")
    waiting = host.jobs.sweep() or acting  # the action's job may have ended during the render
    if host.on_page:
        query = state.query()
        if "s" in query and not links.fits(query["s"]):
            query = None
        elif "s" in query:
            query |= _workspace_query(asked, host, len(query["s"]))
    pace = host.cache.pop("redraw in", None)
    pending = _PROGRESS_SECONDS if waiting else pace
    return found | {"markup": markup, "query": query, "pending": pending}


def _workspace_query(asked: Asked, host: Host, spent: int = 0) -> dict[str, str]:
    if link := link_of(host.workspace, spent):
        return {"w": link}
    return {"kept": host.visitor.unlinked.keep(asked.client[:16], host.workspace)}


@cache
def _checking(action: Callable[..., Outcome]) -> Callable[..., Outcome]:
    """The action, checking the arguments that the browser gave against its annotations."""
    return validate_call(action)


def _acted(view: View[Any], state: State, host: Host, action: Any) -> Outcome:
    name, *arguments = action if isinstance(action, list) and action else [None]
    if not (known := [function for function in view.actions if function.__name__ == name]):
        raise InputError(f"{view.title} has no action {quoted(name)}.")
    try:
        outcome = links.checked(lambda: _checking(known[0])(state, host, *arguments), "That")
    except UnfinishedError:
        host.cache[_WAITING] = state, action
        raise
    if isinstance(outcome, Open) and host.place in ("slide", "lesson"):
        raise InputError("A figure that is being presented cannot open another page.")
    return outcome


def _as_reply(outcome: Outcome | Workspace, host: Host) -> Any:
    match outcome:
        case File():
            return outcome
        case Open():
            opened = outcome._replace(state=_as_json(outcome.state, host), leaving=None)
            return {"open": opened._asdict(), "state": _as_json(outcome.leaving, host)}
        case Chosen():
            return {"chosen": outcome.value}
    return {"state": _as_json(outcome, host)} if outcome else {}


def _as_json(state: object, host: Host) -> Any:
    if isinstance(state, Workspace):
        return for_browser(state.checked(host.jobs.run), host.visitor.keep_graph)
    return to_jsonable_python(state)
