"""What the Census page asks of a worker."""

from collections.abc import Sequence

from gnnviz.comparison.method import Method
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.graphs.positions import placed
from gnnviz.jobs.cancellation import Cancelled, stop_if
from gnnviz.jobs.progress import report
from gnnviz.studies.census.catalogue import built_in
from gnnviz.studies.census.tally import Options, Tally, tally


def run(
    source: Collection | str, methods: Sequence[Method], options: Options, cancelled: Cancelled
) -> tuple[Tally, Collection | None]:
    """Run a census. A built-in collection is given by name, generated here, and returned."""
    if isinstance(source, Collection):
        return tally(source, methods, options, cancelled), None
    report(0, "Generating the graphs")
    return tally(built_in(source), methods, options, cancelled), built_in(source)


def lay_out(
    graphs: Sequence[Graph], wanted: Sequence[bool], cancelled: Cancelled
) -> Sequence[Graph]:
    done = []
    for graph, needs_layout in zip(graphs, wanted, strict=True):
        stop_if(cancelled)
        done.append(placed(graph) if needs_layout else graph)
    return done
