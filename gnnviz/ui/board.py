"""The board: the stepper, the columns and the canvas. This is Python's side of its protocol."""

from dataclasses import replace
from functools import cache
from typing import Any

import streamlit as st
from pydantic import BaseModel

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.figures import palette
from gnnviz.graphs import positions
from gnnviz.graphs.document import GraphDocument, document
from gnnviz.graphs.features import DEGREE, NO_EDGE_LABELS, UNIFORM, Encoding
from gnnviz.graphs.gallery import EXAMPLES
from gnnviz.specs import PRESETS, preset
from gnnviz.ui import session, widgets
from gnnviz.ui.columns import columns
from gnnviz.ui.session import Explore
from gnnviz.ui.study import Study
from gnnviz.workspace import Selection, Workspace, from_example

_KEY = "board"
_WHOLE_RUN = "board-in-whole-run"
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
    painted: list[str]  # "node", "edge": labels that must now be in use
    whole: bool  # rerun the whole page
    restore: dict[str, str] | None  # its last link, after the server has lost the session


def show(explore: Explore) -> None:
    st.session_state[_WHOLE_RUN] = True
    _board(explore)


@st.fragment
def _board(explore: Explore) -> None:
    """An edit reruns this alone. The browser asks for the rest of the page when it has a moment."""
    whole = st.session_state.pop(_WHOLE_RUN, False)
    edit = _receive(explore)
    if edit and edit.whole and not whole:
        st.rerun()
    _mount(explore, explore.study(), whole)


def _receive(explore: Explore) -> _Edit | None:
    """Take in the browser's latest message, if it is new."""
    raw = (st.session_state.get(_KEY) or {}).get("edit")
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
    workspace = replace(workspace, round=edit.round, selection=edit.selection)
    if edit.revision != explore.revision:
        explore.revision = edit.revision
        workspace = replace(
            workspace,
            graphs=(edit.graphs[0].graph(), edit.graphs[1].graph()),
            features=None if "node" in edit.painted else workspace.features,
            edge_labels=None if "edge" in edit.painted else workspace.edge_labels,
        )
        explore.problem = explore.problem if edit.restore else None
    try:
        explore.workspace = workspace.checked()
    except InputError as error:  # the drawing stands, so its features must give way
        explore.problem = f"{error} Features were set to uniform."
        explore.workspace = replace(
            workspace, features=UNIFORM, edge_labels=NO_EDGE_LABELS
        ).checked()
    return edit


def _mount(explore: Explore, study: Study, whole: bool) -> None:
    workspace = explore.workspace
    example = shown_example(workspace)
    data = {
        "session": explore.id,
        "epoch": explore.epoch,
        "revision": explore.revision,
        "serial": explore.serial,
        "whole": whole,
        "query": explore.query(),
        "graphs": [document(graph) for graph in workspace.graphs],
        "round": study.round,
        "selection": workspace.selection,
        "explained": study.explained,
        "depth": study.depth,
        "stable": study.wl.last,
        "columns": columns(study, explore.background),
        "pending": explore.background.sweep(),
        "caption": EXAMPLES[example].look_for if example else _HINT,
        "notes": study.notes,
        "attributes": {
            "node": _attributes(workspace, study.batch.features, "features"),
            "edge": _attributes(workspace, study.batch.edge_labels, "edge_labels"),
        },
        "presets": [[name, spec.title] for name, spec in PRESETS.items()],
        "palette": palette.CLASSES,
        "signs": [palette.NEGATIVE, palette.POSITIVE],
        "box": [positions.WIDTH, positions.HEIGHT],
        "limits": {"nodes": limits.PAGE_NODES, "edges": limits.PAGE_EDGES, "models": limits.MODELS},
    }
    widgets.component("board", "board.css")(
        data=data,
        key=_KEY,
        on_edit_change=lambda: None,
        on_model_change=lambda: _change_model(explore, st.session_state[_KEY]["model"]),
    )


def shown_example(workspace: Workspace) -> str | None:
    """The example that was opened, for as long as its graphs and features are unchanged."""
    name = workspace.example
    return name if name and _fingerprint(name) == workspace.batch.fingerprint else None


@cache
def _fingerprint(example: str) -> str:
    return from_example(example).batch.fingerprint


def _attributes(workspace: Workspace, encoding: Encoding | None, field: str) -> dict[str, Any]:
    """For each graph the attribute in use, if any, and the one that painting writes to."""
    chosen = getattr(workspace, field)
    off = chosen in (UNIFORM, DEGREE, NO_EDGE_LABELS) or not encoding
    used = [None if off else chosen or getattr(graph, field) for graph in workspace.graphs]
    labels = encoding and not encoding.numeric and any(used)
    return {"used": used, "paint": encoding.name if encoding and labels else "label"}


def _change_model(explore: Explore, action: dict[str, Any] | None) -> None:
    """Put a preset at an index, which adds it if that is the end, or drop the model there."""
    if action:
        models, index = list(explore.workspace.models), action["index"]
        models[index : index + 1] = [preset(action["preset"])] if action["preset"] else []
        explore.change(models=tuple(models))
