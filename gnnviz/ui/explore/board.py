"""The board: the stepper, the columns and the canvas. This is Python's side of its protocol."""

from dataclasses import replace
from functools import cache
from typing import Any

import streamlit as st
from pydantic import BaseModel

from gnnviz import limits
from gnnviz.architectures import PRESETS, preset
from gnnviz.comparison.methods import BESIDE_WL
from gnnviz.errors import InputError
from gnnviz.figures import palette
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs import positions
from gnnviz.graphs.document import GraphDocument, document
from gnnviz.graphs.features import NO_EDGE_LABELS, UNIFORM
from gnnviz.lessons.glossary import TERMS
from gnnviz.state import Selection, Workspace, from_example
from gnnviz.ui import server, session, widgets
from gnnviz.ui.background import wait_for
from gnnviz.ui.explore import beyond, columns, large
from gnnviz.ui.session import Explore

_WHOLE_RUN = "board-in-whole-run"
_STYLES = ("board.css", "columns.css", "view.css", "presenter.css")
_HINT = "Point at a node to see its class everywhere. Click two nodes to compare them."


class _Edit(BaseModel):
    """The browser's whole state. Any message may be skipped, because the next repeats it."""

    session: str
    epoch: int
    serial: int
    revision: int
    graphs: tuple[GraphDocument, GraphDocument]  # without positions, a request to tidy
    round: int
    selection: Selection
    hidden: bool
    painted: list[str]  # "node", "edge": labels that must now be in use
    whole: bool  # rerun the whole page
    restore: dict[str, str] | None  # its last link, after the server has lost the session


def show(explore: Explore, drawing: bool = False, explained: bool = True) -> None:
    """With `drawing`, it opens with its tools out. `explained` names the nodes that Why? shows."""
    st.session_state[_WHOLE_RUN] = True
    _board(explore, {"drawing": drawing} | ({} if explained else {"explained": ()}))


def contents(explore: Explore) -> columns.Contents:
    if explore.workspace.large:
        return large.contents(explore)
    with server.turn():
        return columns.contents(explore.analysis())


def _key(explore: Explore) -> str:
    return f"board-{explore.step}" if explore.step else "board"


@st.fragment
def _board(explore: Explore, options: dict[str, Any]) -> None:
    """An edit reruns this alone. The browser asks for the rest of the page when it is needed."""
    whole = st.session_state.pop(_WHOLE_RUN, False)
    edit = _receive(explore)
    if edit and edit.whole and not whole:
        st.rerun()
    key = _key(explore)
    widgets.component("board", *_STYLES)(
        data=_data(explore, whole) | options,
        key=key,
        on_edit_change=lambda: None,
        on_action_change=lambda: _act(explore, st.session_state[key]["action"] or {}),
    )
    explore.background.offer_retry()


def _receive(explore: Explore) -> _Edit | None:
    """Take in the browser's latest message, if it is new."""
    raw = (st.session_state.get(_key(explore)) or {}).get("edit")
    if not raw or (raw["session"], raw["epoch"]) != (explore.id, explore.epoch):
        return None
    if raw["serial"] <= explore.serial:
        return None
    edit = _Edit.model_validate(raw)
    explore.serial = edit.serial
    workspace = explore.workspace
    if edit.restore:
        try:
            workspace = session.from_query(edit.restore) or workspace
        except InputError:
            explore.problem = "The server restarted. Your graphs are kept, but not the settings."
    workspace = replace(workspace, round=edit.round, selection=edit.selection, hidden=edit.hidden)
    if workspace.large:
        excerpts = explore.excerpts()
        chosen = tuple((g, int(excerpts[g].nodes[v])) for g, v in edit.selection)
        workspace = replace(workspace, selection=chosen)
    elif edit.revision != explore.revision:
        workspace = replace(
            workspace,
            graphs=(edit.graphs[0].graph(), edit.graphs[1].graph()),
            features=None if "node" in edit.painted else workspace.features,
            edge_labels=None if "edge" in edit.painted else workspace.edge_labels,
        )
    if edit.revision != explore.revision and not edit.restore:
        explore.problem = explore.account = None
    explore.revision = edit.revision
    try:
        explore.workspace = workspace.checked(wait_for)
    except InputError as error:  # the drawing stands, so its features must give way
        explore.problem = f"{error} Features were set to uniform."
        plain = replace(workspace, features=UNIFORM, edge_labels=NO_EDGE_LABELS)
        explore.workspace = plain.checked()
    return edit


def _data(explore: Explore, whole: bool) -> dict[str, Any]:
    workspace, shown = explore.workspace, contents(explore)
    example = shown_example(workspace)
    hint = EXAMPLES[example].look_for if example and not workspace.hidden else _HINT
    attributes = {"node": _attributes(workspace, "node"), "edge": _attributes(workspace, "edge")}
    surroundings = (
        (example, explore.problem, workspace.hidden, workspace.models, workspace.features),
        repr((attributes, workspace.node_attributes, workspace.edge_attributes)),
        workspace.large and (workspace.selection, *(len(c["rounds"]) for c in shown.columns)),
    )
    if whole:
        explore.surroundings = surroundings
    return {
        "session": explore.id,
        "step": explore.step,
        "epoch": explore.epoch,
        "revision": explore.revision,
        "serial": explore.serial,
        "whole": whole,
        "outdated": surroundings != explore.surroundings,
        "query": explore.query(),
        "graphs": [document(graph) for graph in shown.graphs],
        "degrees": shown.degrees,
        "round": min(workspace.round, shown.depth),
        "selection": shown.selection,
        "hidden": workspace.hidden,
        "explained": () if workspace.hidden else shown.explained,
        "depth": shown.depth,
        "stable": shown.stable,
        "columns": shown.columns,
        "pending": explore.background.sweep(),
        "caption": " ".join(filter(None, (explore.account, shown.caption))) or hint,
        "notes": shown.notes,
        "attributes": attributes,
        **_constants(),
    }


@cache
def _constants() -> dict[str, Any]:
    return {
        "presets": [[name, spec.title] for name, spec in PRESETS.items()],
        "tests": [[name, f"{test.title}, exact"] for name, test in BESIDE_WL.items()],
        "terms": TERMS,
        "palette": palette.CLASSES,
        "signs": [palette.NEGATIVE, palette.POSITIVE],
        "box": [positions.WIDTH, positions.HEIGHT],
        "limits": {"nodes": limits.PAGE_NODES, "edges": limits.PAGE_EDGES, "models": limits.MODELS},
    }


def shown_example(workspace: Workspace) -> str | None:
    """The example that was opened, for as long as its graphs and features are unchanged."""
    name = None if workspace.large else workspace.example
    return name if name and _fingerprint(name) == workspace.batch.fingerprint else None


@cache
def _fingerprint(example: str) -> str:
    return from_example(example).batch.fingerprint


def _attributes(workspace: Workspace, owner: str) -> dict[str, Any]:
    """For each graph the attribute in use, if any, and the one that painting writes to."""
    used = workspace.in_use(owner)
    numeric = owner == "node" and not workspace.large and workspace.batch.features.numeric
    return {"used": used, "paint": "label" if numeric else next(filter(None, used), "label")}


def _act(explore: Explore, action: dict[str, Any]) -> None:
    """Take a remedy, show or drop a test's column, or replace, add or drop one model's."""
    if "remedy" in action and not explore.workspace.large:
        beyond.take(explore, action["remedy"])
    elif "test" in action:
        others = tuple(name for name in explore.workspace.tests if name != action["test"])
        explore.change(tests=(*others, *[action["test"]] * action["shown"]))
    elif "index" in action:
        models, index = list(explore.workspace.models), action["index"]
        models[index : index + 1] = [preset(action["preset"])] if action["preset"] else []
        explore.change(models=tuple(models))
