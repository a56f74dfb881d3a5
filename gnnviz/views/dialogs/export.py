"""What Explore offers to download. Files that take long are made in a worker."""

from dataclasses import replace
from typing import Literal

from gnnviz.errors import InputError
from gnnviz.exports import PICTURES, tables
from gnnviz.exports.picture import Column
from gnnviz.exports.script import script
from gnnviz.figures.markup import paragraph
from gnnviz.formats import WRITERS
from gnnviz.graphs.batch import join
from gnnviz.graphs.graph import Graph
from gnnviz.jobs.placement import SHORT, passes, reading
from gnnviz.models.embeddings import forward
from gnnviz.views.dialogs import model_editor
from gnnviz.views.dialogs.models import inspect
from gnnviz.views.explore import large, pictures, replies
from gnnviz.views.explore.exported_graphs import exported
from gnnviz.views.explore.recorded import page
from gnnviz.views.explore.recorded.source import Source
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import File, Panel, Panes, State, View
from gnnviz.views.workspace import Workspace
from gnnviz.views.workspace.stored import to_file

PAGE = "board.html"
PAGE_HELP = "It steps, drags and explains as here, with no server. Editing needs the app."
WORKSPACE_HELP = "Everything on this page, trained weights included. Open it with Load, Upload."
_ROUNDS = {"this": "This round", "all": "All rounds", "none": "Graphs only"}


class ExportState(State):
    rounds: Literal["this", "all", "none"] = "this"
    names: bool = False
    verdicts: bool | None = None  # None shows them unless the board hides them


def _files(state: ExportState, host: Host) -> Panes:
    workspace = host.workspace
    if not any(map(len, workspace.graphs)):
        yield paragraph("Draw or load a graph first.")
        return
    waiting = not pictures.columns(replies.contents(host))
    yield c.row(c.button("Interactive page", c.call(save_page)), paragraph(PAGE_HELP, "faint"))
    verdicts = c.bind(state, "verdicts")._replace(value=_with_verdicts(state, host))
    choices = c.row(
        c.segments("Rounds", _ROUNDS, c.bind(state, "rounds")),
        c.checkbox("Node names", c.bind(state, "names")),
        c.checkbox(
            "Verdicts", verdicts, "Leave them out for homework.", disabled=state.rounds == "none"
        ),
    )
    kinds = (
        c.button(kind.title, c.call(save_figure, key), disabled=waiting)
        for key, kind in PICTURES.items()
        if not (key == "png" and host.server.static)  # Pillow is not built for the browser
    )
    yield f"<h3>Figure</h3>{choices}{c.row(*kinds)}"
    rows = [
        c.row(
            c.button("Classes as CSV", c.call(save_classes), disabled=waiting),
            c.button("Workspace file", c.call(save_workspace), WORKSPACE_HELP),
        )
    ]
    rows += [
        _graph_files(side, graph) for side, graph in enumerate(exported(workspace)) if len(graph)
    ]
    yield "<h3>Data</h3>" + "".join(rows)
    if workspace.models and not workspace.large and not workspace.hidden:
        yield "<h3>Model</h3>" + model_editor.picker(
            workspace.models, c.calling(workspace.inspected, inspect)
        )
        if workspace.inspected >= len(workspace.models):
            yield paragraph("A module of your own has no script. Choose a model here.")
            return
        _forward_pass(host)
        about = "It rebuilds these graphs and weights without gnnviz, and works out the verdict."
        yield c.row(
            c.button("Embeddings as CSV", c.call(save_embeddings)),
            c.button("PyG script", c.call(save_script), about),
        )


def _graph_files(side: int, graph: Graph) -> str:
    buttons = (
        c.button(
            writer.title,
            c.call(save_graph, side, key),
            obstacle or writer.loses,
            disabled=bool(obstacle),
        )
        for key, writer in WRITERS.items()
        for obstacle in [writer.obstacle(graph)]
    )
    return c.row(paragraph(f"Graph {'AB'[side]} as"), *buttons)


def _with_verdicts(state: ExportState, host: Host) -> bool:
    return not host.workspace.hidden if state.verdicts is None else state.verdicts


def _seconds_to_write(*graphs: Graph) -> float:
    return reading(50 * sum(len(graph) + len(graph.edges) for graph in graphs))


def _forward_pass(host: Host) -> forward.ForwardPass:
    result = host.analysis().inspected
    if not result or not result.forward:
        raise InputError(result.sentence if result else "There is no model on the board.")
    return result.forward


def page_file(workspace: Workspace, host: Host) -> File:
    source = Source(workspace, files=host.visitor.model_files(workspace.models))
    seconds = max(SHORT, passes(sum(len(g) + 2 * len(g.edges) for g in workspace.graphs), 40))
    return File(PAGE, host.jobs.run(seconds, page.file, source))


def workspace_file(workspace: Workspace, host: Host, name: str) -> File:
    files, seconds = (
        host.visitor.model_files(workspace.models),
        _seconds_to_write(*workspace.graphs),
    )
    return File(f"{name}.gnnviz.json", host.jobs.run(seconds, to_file, workspace, files))


def save_page(state: State, host: Host) -> File:
    return page_file(host.workspace, host)


def save_workspace(state: State, host: Host) -> File:
    return workspace_file(host.workspace, host, "workspace")


def save_figure(state: ExportState, host: Host, kind: Literal["svg", "png", "tikz"]) -> File:
    every, verdicts = state.rounds != "this", _with_verdicts(state, host)
    picture = pictures.picture(host.workspace, replies.contents(host), every, state.names, verdicts)
    if state.rounds == "none":
        start = [replace(column, title="") for column in picture.columns[:1]]
        picture = replace(picture, columns=start, rounds=[0], answers=False)
    return File(
        f"figure{PICTURES[kind].suffix}", host.jobs.run(SHORT, PICTURES[kind].write, picture)
    )


def save_classes(state: State, host: Host) -> File:
    graphs, columns = host.workspace.graphs, pictures.columns(replies.contents(host))
    if host.workspace.large:
        ready = large.ready(host)
        columns = [Column(title, list(done.classes), None, None, "") for title, done in ready]
    seconds = _seconds_to_write(*graphs)
    return File("classes.csv", host.jobs.run(seconds, tables.colours_csv, graphs, columns))


def save_graph(state: State, host: Host, side: Literal[0, 1], kind: str) -> File:
    if kind not in WRITERS:
        raise InputError(f"A graph is written as one of: {', '.join(WRITERS)}.")
    graph, writer = exported(host.workspace)[side], WRITERS[kind]
    written = host.jobs.run(_seconds_to_write(graph), writer.write, graph)
    return File(f"graph-{'AB'[side]}{writer.suffix}", written)


def save_embeddings(state: State, host: Host) -> File:
    done = _forward_pass(host)
    seconds = reading(20 * sum(level.embeddings.size for level in done.levels))
    table = host.jobs.run(seconds, tables.embeddings_csv, host.workspace.graphs, done)
    return File("embeddings.csv", table)


def save_script(state: State, host: Host) -> File:
    workspace, analysis, done = host.workspace, host.analysis(), _forward_pass(host)
    graphs = [graph for graph in workspace.graphs if len(graph)]
    batch = join(graphs, workspace.features, workspace.edge_labels)
    run = forward.run_with(batch, done.weights, analysis.depth, "cpu")
    verdict = replies.contents(host).columns[workspace.inspected + 1]["verdict"] or ""
    return File("check.py", script(graphs, run, analysis.experiment.nodes, verdict))


EXPORT = View(
    "export",
    "Export",
    ExportState,
    Panel("Export", _files),
    question=lambda state: "Export",
    actions=(
        inspect,
        save_page,
        save_workspace,
        save_figure,
        save_classes,
        save_graph,
        save_embeddings,
        save_script,
    ),
    dialog=True,
)
