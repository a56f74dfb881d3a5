"""What a worker makes of a visitor's file."""

from dataclasses import dataclass, replace
from itertools import islice

from gnnviz.errors import InputError, counted, quoted
from gnnviz.formats.data_sets import DataSet
from gnnviz.formats.preview import Preview, preview_of
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.graphs.positions import placed
from gnnviz.jobs.cancellation import Cancelled
from gnnviz.jobs.placement import place, reading
from gnnviz.jobs.progress import report
from gnnviz.views.shell.host import Host
from gnnviz.views.workspace.workspace import too_large_to_draw

_SAMPLED = 300  # graphs
_PREVIEWED = 2_500  # molecules
_PATIENCE = 0.5  # seconds before a progress bar is worth showing
_SLOWER = 20  # RDKit, than a table of as many bytes


@dataclass(frozen=True)
class Opened:
    """A file that was read. `whole` is false for a preview that stopped before its end."""

    collection: Collection
    first: Graph  # laid out, unless it is too large to draw
    whole: bool
    placed_by_file: bool
    sample: tuple[Graph, ...]  # the first, and any that is directed or has loops or parallel edges

    @property
    def account(self) -> str:
        """Sentences for Explore on what was read."""
        graph, count = self.first, self.collection.count
        placing = ", with its own positions" if self.placed_by_file else ""
        said = [f"Read as {self.collection.format}: {graph.description}{placing}."]
        if count > 1:
            said.append(f"Pick among the {counted(count - 1, 'other')} in Load, Data set.")
        if unused := [quoted(name, 20) for name in graph.node_attributes if name != graph.features]:
            listed = ", ".join(unused[:4]) + (", …" if unused[4:] else "")
            said.append(f"Features, under More, now offers {listed}.")
        if unused := [quoted(name, 20) for name in graph.edge_attributes if not graph.molecule]:
            said.append(f"Edge labels, under More, offers {', '.join(unused[:4])}.")
        return " ".join([*said, *self.collection.notes])


@dataclass(frozen=True)
class Attempt:
    """The graphs or the fault, and either way what was seen of the file and of its node table."""

    outcome: Opened | InputError
    table: Preview | None
    nodes: Preview | None


def attempt(data_set: DataSet, most: int | None, cancelled: Cancelled) -> Attempt:
    """The result of reading a data set. With `most`, it stops after so many molecules."""
    outcome: Opened | InputError
    reader = data_set.reader(most)
    report(0, "Reading")
    try:
        collection = data_set.read(reader)
        _ = collection.weight  # which the server would be slow to find
        graph = collection.pick(0)
        first = graph if too_large_to_draw(graph) else placed(graph)
        others = map(collection.make, range(1, min(collection.count, _SAMPLED)))
        sample = (first, *islice((other for other in others if not other.is_plain), 20))
        outcome = Opened(collection, first, not reader.cut, graph.positions is not None, sample)
    except InputError as error:
        outcome = error
    return Attempt(outcome, preview_of(reader.source), preview_of(reader.node_source, True))


def previewed(data_set: DataSet, host: Host) -> Attempt:
    return _attempted(data_set, _PREVIEWED, reading(data_set.size), host)


def opened(data_set: DataSet, host: Host) -> Opened:
    """The whole data set, where a preview may hold only its start. Raises if it is faulty."""
    outcome = previewed(data_set, host).outcome
    if isinstance(outcome, Opened) and not outcome.whole:
        outcome = _attempted(data_set, None, reading(_SLOWER * data_set.size), host).outcome
    if isinstance(outcome, InputError):
        raise InputError(str(outcome))
    return outcome


def _attempted(data_set: DataSet, most: int | None, seconds: float, host: Host) -> Attempt:
    """`attempt`, from a worker. A small file is a short job, which never waits for a race."""
    key, long = (replace(data_set, features=()).key, most), place(seconds) == "long"
    return host.jobs.result(key, attempt, data_set, most, patience=_PATIENCE, long=long)
