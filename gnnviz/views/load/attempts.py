"""What a worker makes of a visitor's file."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from gnnviz.errors import InputError, counted, quoted
from gnnviz.formats import Opening
from gnnviz.formats.preview import Preview, preview_of
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.graphs.positions import placed
from gnnviz.jobs.progress import report
from gnnviz.views.workspace.workspace import too_large_to_draw

_SAMPLED = 300  # graphs


@dataclass(frozen=True)
class Opened:
    """`whole` is false for a preview that stopped before the end of the file."""

    collection: Collection
    first: Graph  # laid out, unless it is too large to draw
    whole: bool
    placed_by_file: bool
    sample: tuple[Graph, ...]  # the first, and any that is directed or has loops or parallel edges

    @property
    def account(self) -> str:
        """Of what was read, for Explore."""
        graph, count = self.first, self.collection.count
        own = ", with its own positions" * self.placed_by_file
        said = [f"Read as {self.collection.format}: {graph.description}{own}."]
        if count > 1:
            said.append(f"Pick among the {counted(count - 1, 'other')} in Load, Data set.")
        if unused := [quoted(name, 20) for name in graph.node_attributes if name != graph.features]:
            listed = ", ".join(unused[:4]) + ", …" * (len(unused) > 4)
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


def attempt(opening: Opening, data: bytes, title: str) -> Attempt:
    outcome: Opened | InputError
    try:
        collection = weighed(opening.read, data, title)
        graph = collection.pick(0)
        first = graph if too_large_to_draw(graph) else placed(graph)
        others = map(collection.make, range(1, min(collection.count, _SAMPLED)))
        sample = (first, *islice((other for other in others if not other.is_plain), 20))
        outcome = Opened(collection, first, not opening.cut, graph.positions is not None, sample)
    except InputError as error:
        outcome = error
    return Attempt(outcome, preview_of(opening.source), preview_of(opening.node_source, True))


def weighed(read: Callable[..., Collection], *arguments: object) -> Collection:
    """A collection that knows its weight, which the server would be slow to find."""
    report(0, "Reading")
    collection = read(*arguments)
    _ = collection.weight
    return collection
