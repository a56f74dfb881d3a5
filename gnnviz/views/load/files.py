"""The tabs Paste and Upload: a file, what it was read as, and the buttons that load it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from gnnviz import limits
from gnnviz.errors import InputError, counted
from gnnviz.figures.markup import paragraph, tag
from gnnviz.formats import FORMATS, AmbiguousError, Reading
from gnnviz.formats.data_sets import DataSet
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.features import columns_in, together
from gnnviz.graphs.graph import Graph
from gnnviz.jobs.placement import reading
from gnnviz.models.architectures import TrainedSpec
from gnnviz.studies.training import saved
from gnnviz.studies.training.task import about_target, kind_of
from gnnviz.views.load import attempts, previews, reading_controls
from gnnviz.views.load.attempts import Attempt, Opened
from gnnviz.views.load.state import PASTED, LoadState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.handovers import EXPLORE
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.render import problem
from gnnviz.views.shell.view import Chosen, Open, Pane, Panes, Text
from gnnviz.views.workspace import EMPTY
from gnnviz.views.workspace.stored import from_file, is_file

Place = Literal["A", "B", "alone"]
USE = "Use this data set"
_PASTABLE = (
    "An edge list, a matrix, SMILES, cells of a spreadsheet, pairs or an edge_index from your "
    "code, or the text of any graph file"
)
_EXAMPLES = {"explore": "0 1\n1 2\n2 0", "data-set": "smiles,logS\nCCO,1.1\nc1ccccc1,-1.64"}
_UPLOADS = {
    "explore": "A file of graphs or molecules, or a workspace file",
    "data-set": "A table of SMILES or graph6, an SDF file, a data set's zip, or one graph",
}
_LISTED_COLUMNS = 30


def paste(state: LoadState, host: Host) -> Panes:
    yield c.lines(_PASTABLE, c.bind(state, "text"), rows=5, placeholder=_EXAMPLES[state.purpose])
    yield from _contents(state, host)


def upload(state: LoadState, host: Host) -> Panes:
    formats = ", ".join(form.title for form in FORMATS.values())
    about = (
        f"{formats}; .xlsx; a zip of a TU or Open Graph Benchmark folder; any of them compressed. "
        f"A graph has up to {limits.NODES:,} nodes and {limits.EDGES:,} edges."
    )
    yield c.upload(_UPLOADS[state.purpose], c.call(take_file), _name_of(state.file, host), about)
    yield from _contents(state, host)


def _name_of(key: str | None, host: Host) -> str | None:
    return file.name if (file := host.visitor.uploads.get(key or "")) else None


def _contents(state: LoadState, host: Host) -> Panes:
    """The buttons and then the preview, so that the buttons stay put as the preview changes."""
    upload = host.visitor.uploads.get(state.file or "")
    data = state.text.encode(errors="replace") if state.tab == "paste" else upload and upload.data
    if data and state.purpose == "explore" and is_file(data):
        yield c.primary("Open this workspace", c.call(open_workspace))
        return
    buttons = place_buttons(load) if state.purpose == "explore" else c.primary(USE, c.call(use))
    about = "A table with a row a node: its id, then labels or features"
    if state.nodes:
        name = _name_of(state.nodes, host) or "gone from the server"
        nodes = paragraph(f"Node table: {name}") + c.button("Remove it", c.assign("nodes", None))
    else:
        nodes = c.upload_button("Add a node table", {"data_field": "nodes"}, about)
    yield c.row(buttons, nodes)
    if state.given(host)[1].strip():
        yield from _preview(state, host, attempts.previewed(state.data_set(host), host))


def place_buttons(action: c.Action) -> str:
    return (
        c.primary("Load as A", c.call(action, "A"))
        + c.primary("Load as B", c.call(action, "B"))
        + c.button("Load on its own", c.call(action, "alone"))
    )


def _preview(state: LoadState, host: Host, found: Attempt) -> Panes:
    outcome, choices = found.outcome, state.choices_for(host)
    controls: list[str] = []
    if isinstance(outcome, AmbiguousError):
        yield reading_controls.question(outcome)
    elif isinstance(outcome, InputError):
        yield problem(str(outcome))
    if found.table and found.table.rows:
        yield Pane(previews.table(found.table), 7)
    if found.table or isinstance(outcome, InputError):
        controls += reading_controls.of_table("reading", found.table, choices.reading)
    if isinstance(outcome, Opened):
        notes = [*outcome.collection.notes, *outcome.first.notes]
        yield Pane(previews.outcome(outcome.first, _summary(outcome), notes), 5)
        controls += reading_controls.of_structure(outcome.sample, choices.reading)
    if (choices.reading, choices.node_reading) != (Reading(), Reading()):
        controls.append(c.button("Guess again", c.call(reading_controls.guess_again)))
    yield c.row(*controls)
    columns = list(outcome.first.node_attributes) if isinstance(outcome, Opened) else []
    features = _fitting(choices.features, columns)
    if found.nodes:
        marked = columns_in(together(features), columns) or features
        yield tag("h3", "Node table") + previews.table(found.nodes, marked)
        yield c.row(*reading_controls.of_table("node_reading", found.nodes, choices.node_reading))
    if columns and isinstance(outcome, Opened) and not outcome.first.molecule:
        yield c.row(*_feature_controls(columns, features))


def _fitting(features: tuple[str, ...], columns: list[str]) -> list[str]:
    """Those of the chosen columns and patterns that the file still has."""

    def fits(name: str) -> bool:
        try:
            return name in columns or bool(columns_in(name, columns))
        except InputError:
            return False

    return list(filter(fits, features))


def _feature_controls(columns: list[str], features: list[str]) -> Iterator[str]:
    offered = c.named([*columns[:_LISTED_COLUMNS], *features])
    yield c.pills("Features", offered, c.calling(features, toggle_feature))
    if columns[4:]:
        yield c.text("Or a pattern", c.calling("", toggle_feature), placeholder="such as w*")


def _summary(opened: Opened) -> str:
    collection, graph = opened.collection, opened.first
    if collection.count == 1:
        return f"{collection.format}: {in_use(graph).description}."
    count = counted(collection.count, "molecule" if graph.molecule else "graph")
    said = [f"{collection.format}: {count}{'' if opened.whole else ', and more to read'}."]
    said.append(f"The first is {graph.title}, with {graph.size}.")
    try:
        said += [about_target(collection, kind)] if (kind := kind_of(collection)) else []
    except InputError as error:
        said.append(str(error))
    return " ".join(said)


def take_file(state: LoadState, host: Host, key: str) -> LoadState:
    return state.but(file=key, source=None)


def toggle_feature(state: LoadState, host: Host, name: Text) -> LoadState:
    choices = state.choices_for(host)
    features = [other for other in choices.features if other != name]
    if name and name not in choices.features:
        outcome = attempts.previewed(state.data_set(host), host).outcome
        columns = outcome.first.node_attributes if isinstance(outcome, Opened) else {}
        if name not in columns and not columns_in(name, columns):
            raise InputError(f"No column is called {name}. A pattern ends in *.")
        features.append(name)
    return state.but(choices=choices.but(features=features))


def read_whole(state: LoadState, host: Host) -> tuple[DataSet, Opened]:
    data_set = state.data_set(host)
    opened = attempts.opened(data_set, host)
    features = _fitting(data_set.features, list(opened.first.node_attributes))
    return replace(data_set, features=tuple(features)), opened


def placed_in_explore(
    graph: Graph, place: Place, host: Host, account: str | None = None, features: str | None = None
) -> Open:
    pair = {"A": (graph, None), "B": (None, graph), "alone": (graph, EMPTY)}[place]
    workspace = host.workspace.with_graphs(*pair)
    return Open(EXPLORE, replace(workspace, features=features or workspace.features), account)


def load(state: LoadState, host: Host, place: Place) -> Open:
    data_set, opened = read_whole(state, host)
    graph = opened.first
    if opened.collection.count > 1:
        host.visitor.keep_data_set(data_set, opened.collection)
    elif state.tab == "paste" and graph.molecule and graph.title == PASTED:
        graph = replace(
            graph, title=state.text.split()[0] if "\n" not in state.text.strip() else PASTED
        )
    return placed_in_explore(graph, place, host, opened.account, together(data_set.features))


def use(state: LoadState, host: Host) -> Chosen:
    data_set, opened = read_whole(state, host)
    return Chosen(host.visitor.keep_data_set(data_set, opened.collection))


def open_workspace(state: LoadState, host: Host) -> Open:
    """Open a workspace file in Explore.

    Weights get keys from their content, so a file cannot replace the visitor's own.
    """
    data = state.given(host)[1]
    workspace, files = host.jobs.run(reading(len(data)), from_file, data)
    keys = {key: host.visitor.keep_model(saved.load(file)) for key, file in files.items()}
    models = tuple(
        replace(spec, weights=keys.get(spec.weights, spec.weights))
        if isinstance(spec, TrainedSpec)
        else spec
        for spec in workspace.models
    )
    return Open(EXPLORE, replace(workspace, models=models))
