"""What Explore offers to download. Files that take long are made in a worker."""

from dataclasses import replace
from typing import Any

import streamlit as st

from gnnviz.app import downloads, model_editor, visitors, widgets
from gnnviz.app.background import deferred
from gnnviz.app.explore import large, replies
from gnnviz.app.session import Explore
from gnnviz.exports import PICTURES, tables
from gnnviz.exports.picture import Column
from gnnviz.exports.script import script
from gnnviz.formats import WRITERS
from gnnviz.graphs.batch import join
from gnnviz.graphs.graph import Graph
from gnnviz.jobs.placement import SHORT, passes, reading
from gnnviz.models.embeddings import forward
from gnnviz.views.explore import pictures
from gnnviz.views.explore.columns import Contents
from gnnviz.views.explore.exported_graphs import exported
from gnnviz.views.explore.recorded import page
from gnnviz.views.explore.recorded.source import Source
from gnnviz.views.workspace import Workspace
from gnnviz.views.workspace.stored import to_file

PAGE = "board.html"
_ROUNDS = ("This round", "All rounds", "Graphs only")


def show(explore: Explore) -> None:
    workspace = explore.workspace
    if not any(map(len, workspace.graphs)):
        st.write("Draw or load a graph first.")
        return
    with explore.lock:
        _files(explore, workspace, replies.contents(explore, workspace))


def _files(explore: Explore, workspace: Workspace, shown: Contents) -> None:
    columns = pictures.columns(shown)
    with st.container(gap="xsmall"):
        with _row():
            page_file(workspace)
            st.caption("This board as one HTML file, which needs no server.", width="stretch")
        _pictures(workspace, shown)
        st.markdown("**Data**")
        with _row():
            _colours(explore, columns)
            workspace_file(workspace)
        _graphs(workspace)
        if workspace.models and not workspace.large and not workspace.hidden:
            _model(explore, shown)


def _writing(*graphs: Graph) -> float:
    """The seconds that a file of these graphs may take."""
    return reading(50 * sum(len(graph) + len(graph.edges) for graph in graphs))


def _row() -> Any:
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall")


def _pictures(workspace: Workspace, shown: Contents) -> None:
    st.markdown("**Figure**")
    with _row():
        rounds = widgets.remembered("export-rounds", _ROUNDS[0])
        widgets.radio("Rounds", _ROUNDS, horizontal=True, label_visibility="collapsed", **rounds)
        span = rounds["value"]
        names = st.checkbox("Node names", **widgets.remembered("export-names", False))
        bare, about = span == _ROUNDS[2], "Leave them out for homework."
        ticked = widgets.remembered("export-verdicts", not workspace.hidden)
        answers = st.checkbox("Verdicts", help=about, disabled=bare, **ticked)
    every = span != _ROUNDS[0]
    picture = pictures.picture(workspace, shown, every, names, answers)
    if bare:
        start = [replace(column, title="") for column in picture.columns[:1]]
        picture = replace(picture, columns=start, rounds=[0], answers=False)
    with _row():
        for kind in PICTURES.values():
            make, name = deferred(SHORT, kind.write, picture), f"figure{kind.suffix}"
            downloads.button(kind.title, make, name, disabled=not picture.columns)


def _colours(explore: Explore, columns: list[Column]) -> None:
    workspace = explore.workspace
    if workspace.large:
        ready = large.ready(explore, workspace)
        columns = [Column(title, list(own.classes), None, None, "") for title, own in ready]
    make = deferred(_writing(*workspace.graphs), tables.colours_csv, workspace.graphs, columns)
    downloads.button("Classes as CSV", make, "classes.csv", disabled=not columns)


def _graphs(workspace: Workspace) -> None:
    for letter, graph in zip("AB", exported(workspace), strict=True):
        if not len(graph):
            continue
        with _row():
            st.text(f"Graph {letter} as")
            for writer in WRITERS.values():
                obstacle = writer.obstacle(graph)
                make = deferred(_writing(graph), writer.write, graph)
                downloads.button(
                    writer.title,
                    make,
                    f"graph-{letter}{writer.suffix}",
                    help=obstacle or writer.loses,
                    disabled=bool(obstacle),
                )


def _model(explore: Explore, shown: Contents) -> None:
    workspace, analysis = explore.workspace, explore.analysis()
    st.markdown("**Model**")
    index = workspace.inspected
    model_editor.pick(
        workspace.models, index, lambda i: explore.change(inspected=i), "export-model"
    )
    if not (result := analysis.inspected) or not (done := result.forward):
        widgets.problem(result.sentence if result else None)
        return
    nodes = analysis.experiment.nodes
    verdict = shown.columns[index + 1]["verdict"] or ""
    seconds = reading(20 * sum(level.embeddings.size for level in done.levels))

    def standalone() -> str:
        graphs = [graph for graph in workspace.graphs if len(graph)]
        batch = join(graphs, workspace.features, workspace.edge_labels)
        run = forward.run_with(batch, done.weights, analysis.depth, "cpu")
        return script(graphs, run, nodes, verdict)

    with _row():
        downloads.button(
            "Embeddings as CSV",
            deferred(seconds, tables.embeddings_csv, workspace.graphs, done),
            "embeddings.csv",
        )
        about = "It rebuilds these graphs and weights without gnnviz, and works out the verdict."
        downloads.button("PyG script", standalone, "check.py", help=about)


def page_file(workspace: Workspace) -> None:
    source = Source(workspace, files=visitors.current().model_files(workspace.models))
    seconds = max(SHORT, passes(sum(len(g) + 2 * len(g.edges) for g in workspace.graphs), 40))
    about = "It steps, drags and explains as here. Editing needs the app."
    downloads.button("Interactive page", deferred(seconds, page.file, source), PAGE, help=about)


def workspace_file(workspace: Workspace, name: str = "workspace") -> None:
    files = visitors.current().model_files(workspace.models)
    downloads.button(
        "Workspace file",
        deferred(_writing(*workspace.graphs), to_file, workspace, files),
        f"{name}.gnnviz.json",
        help="Everything on this page, trained weights included. Open it with Load, Upload.",
    )
