"""Downloads. Each is made when it is asked for."""

import streamlit as st

from gnnviz.ui import background, visitors
from gnnviz.ui.session import Explore
from gnnviz.workspace import Workspace
from gnnviz.workspace.stored import to_file


def show(explore: Explore) -> None:
    workspace_file(explore.workspace)


def workspace_file(workspace: Workspace) -> None:
    files = visitors.current().model_files(workspace.models)
    st.download_button(
        "Workspace file",
        background.deferred(to_file, workspace, files, long=workspace.large),
        "workspace.gnnviz.json",
        "application/json",
        help="Everything on this page, trained weights included. Open it with Load graphs, Upload.",
        on_click="ignore",
    )
