"""The dialogs that the board opens. What they change reaches it as one more step to undo."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from gnnviz.app import downloads, model_editor, share, widgets
from gnnviz.app.explore import export, loading
from gnnviz.app.load import reader
from gnnviz.app.session import Explore
from gnnviz.models.architectures import ModelSpec, TrainedSpec
from gnnviz.views.explore.recorded.page import snippet
from gnnviz.views.workspace import to_link

_OPEN = "open-dialog"


def choose(name: str | None = None) -> None:
    st.session_state[_OPEN] = name
    reader.stop()


def show(explore: Explore) -> None:
    """It stays open through reruns, until it is dismissed."""
    contents: dict[str, tuple[str, Callable[[Explore], None]]] = {
        "load": ("Load graphs", lambda own: loading.show(own, choose)),
        "models": ("Edit a model", _models),
        "share": ("Share", _share),
        "export": ("Export", export.show),
    }
    if (name := st.session_state.get(_OPEN)) not in contents:
        return
    (title, content), offer = contents[name], explore.offer

    @st.dialog(title, width="large" if name == "load" else "medium", on_dismiss=choose)
    def dialog() -> None:
        if explore.offer != offer:  # only a whole run reaches the board
            st.rerun()
        content(explore)
        downloads.announce("dialog-downloads")

    dialog()


def _models(explore: Explore) -> None:
    models, index = explore.workspace.models, explore.workspace.inspected
    if not models:
        st.write("There is no model yet. Add one under More.")
        return

    def put(spec: ModelSpec) -> None:
        explore.change(models=(*models[:index], spec, *models[index + 1 :]))

    model_editor.pick(models, index, lambda i: explore.change(inspected=i), "edited-model")
    if isinstance(model := models[index], TrainedSpec):
        st.write("A trained model's architecture is fixed.")
    else:
        model_editor.edit(model, put, explore.workspace.edge_input)


def _share(explore: Explore) -> None:
    about = "Whoever opens the link sees the rounds, but must ask for the verdicts."
    hide = st.checkbox(
        "Hide the answer",
        help=about,
        **widgets.remembered("share-hidden", explore.workspace.hidden),
    )
    workspace = replace(explore.workspace, hidden=hide)
    if "w" in explore.query():
        words = share.link(
            {"w": to_link(workspace)},
            "It holds both graphs, their positions, the settings, the round and the selection, "
            "but no trained weights, data set or undo history.",
        )
    else:
        words = st.container()
        words.write("These graphs are too large for a link. Send them as a file.")
    with words:
        export.workspace_file(workspace, "shared")
    if any(map(len, workspace.graphs)) and st.toggle("Embed a copy that needs no server"):
        st.caption("Put this file beside your course page, and the snippet in that page.")
        export.page_file(workspace)
        st.code(snippet(export.PAGE), language=None, wrap_lines=True)
