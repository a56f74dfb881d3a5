"""The Data set tab: open a collection of graphs, then choose from it."""

from gnnviz.errors import InputError, counted
from gnnviz.figures.markup import paragraph
from gnnviz.formats import datasets
from gnnviz.formats.data_sets import DataSet, NamedFile
from gnnviz.graphs.features import show
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.views.load import attempts, files
from gnnviz.views.load.state import Choices, LoadState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.handovers import EXPLORE
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Chosen, Open, Pane, Panes
from gnnviz.views.shell.visitor import Loaded
from gnnviz.views.workspace import EMPTY
from gnnviz.views.workspace.stored import is_file

_UPLOAD = "upload"
_PAIR = ("Graph A", "Graph B")
_CONTACT = "This contacts the TU collection's server, and keeps the file for next time."


def _sources(state: LoadState, host: Host) -> dict[str, str]:
    """The title of each data set on offer, by its key. The browser never sends a path."""
    kept = dict(reversed(host.visitor.data_sets.items()))
    found = {f"kept/{key}": _title(loaded.data_set) for key, loaded in kept.items()}
    upload = host.visitor.uploads.get(state.file or "")
    if upload and not is_file(upload.data) and state.data_set(host).key not in kept:
        found = {_UPLOAD: f"{upload.name}, just uploaded"} | found
    if folder := host.server.data_folder:
        found |= {
            f"folder/{name}": f"{name}, on this server" for name in datasets.in_folder(folder)
        }
    return found


def _title(data_set: DataSet) -> str:
    target = data_set.reading.target
    return f"{data_set.title}, with the target {target}" if target else data_set.title


def _source(state: LoadState, host: Host) -> str | None:
    """The key of the chosen data set, or else of the visitor's latest."""
    sources = _sources(state, host)
    if state.source in sources or (state.source or "").startswith("download/"):
        return state.source
    return next((source for source in sources if not source.startswith("folder/")), None)


def _loaded(state: LoadState, host: Host) -> Loaded:
    kind, _, name = (_source(state, host) or "").partition("/")
    if kind == "kept":
        return host.visitor.data_sets.use(name)
    if kind == _UPLOAD:
        data_set, opened = files.read_whole(state, host)
        return Loaded(data_set, opened.collection)
    if kind == "folder" and host.server.data_folder:
        data_set = DataSet(name, datasets.in_folder(host.server.data_folder)[name])
    elif kind == "download":
        data_set = DataSet(name, name)
    else:
        raise InputError("Choose a data set first.")
    return Loaded(data_set, attempts.opened(data_set, host).collection)


def data_sets(state: LoadState, host: Host) -> Panes:
    sources, source = _sources(state, host), _source(state, host)
    chosen = c.bind(state, "source")._replace(value=source)
    menu = c.select("Data set", sources, chosen) if sources else ""
    if host.server.static:  # which asks no other host for anything
        yield menu or paragraph("Upload a file of several graphs, and pick among them here.")
    else:
        yield c.row(
            menu,
            c.text("Or a name in the TU collection", c.bind(state, "download")),
            c.button("Download", c.call(download), _CONTACT),
        ) + paragraph(_CONTACT, "faint")
    if not source:
        return
    data_set, collection = _loaded(state, host)
    yield paragraph(
        " ".join([f"{collection.title}: {counted(collection.count, 'graph')}.", *collection.notes])
    )
    again = c.button("Read it in another way", c.call(read_again))
    again = again if isinstance(data_set.source, bytes) else ""
    if state.purpose == "data-set":
        yield c.row(c.primary(files.USE, c.call(use_chosen)), again)
        return
    for side, label in enumerate(_PAIR):
        bound = c.bind(state, f"picked.{side}")._replace(value=_picked(state, collection)[side])
        field = c.number(
            f"{label} (0 to {collection.count - 1:,})", bound, None, None, empty="None"
        )
        yield Pane(field + paragraph(_about(collection, bound.value)), 6)
    yield c.row(c.primary("Show these graphs", c.call(show_pair)), again)


def _picked(state: LoadState, collection: Collection) -> tuple[int | None, int | None]:
    return (0, None) if collection.count == 1 and state.picked == (0, 1) else state.picked


def _about(collection: Collection, index: int | None) -> str:
    if index is None:
        return ""
    if index not in range(collection.count):
        return f"There is no graph {index:,}."
    said = collection.pick(index).size
    if collection.targets:
        said += f", {collection.target or 'class'} {show(collection.targets[index])}"
    return f"{name}: {said}" if (name := collection.found_at(index)) else said


def download(state: LoadState, host: Host) -> LoadState:
    return state.but(source=f"download/{state.download.strip()}")


def read_again(state: LoadState, host: Host) -> LoadState:
    """The state with this data set on the Upload tab, with its node table and every choice."""
    data_set, keep = _loaded(state, host).data_set, host.visitor.keep_upload
    if _source(state, host) == _UPLOAD or not isinstance(data_set.source, bytes):
        return state.but(tab="upload")
    file = keep(NamedFile(data_set.title, data_set.source))
    how = {name: getattr(data_set, name) for name in ("reading", "node_reading", "features")}
    nodes = keep(data_set.nodes) if data_set.nodes else None
    return state.but(
        tab="upload", file=file, nodes=nodes, choices=Choices(file=file, **how), source=None
    )


def use_chosen(state: LoadState, host: Host) -> Chosen:
    return Chosen(host.visitor.keep_data_set(*_loaded(state, host)))


def show_pair(state: LoadState, host: Host) -> Open:
    loaded = _loaded(state, host)
    collection, picked = loaded.collection, _picked(state, loaded.collection)

    def graph(label: str, index: int | None) -> Graph:
        if index is not None and index not in range(collection.count):
            last = collection.count - 1
            raise InputError(
                f"{label}: there is no graph {index:,}. Choose a number from 0 to {last:,}."
            )
        return EMPTY if index is None else collection.pick(index)

    if picked == (None, None):
        raise InputError("Type the number of a graph first.")
    graphs = list(map(graph, _PAIR, picked))
    host.visitor.keep_data_set(*loaded)
    return Open(EXPLORE, host.workspace.with_graphs(*graphs))
