"""A line-up compared on graphs, each aggregator in the same network `agg:A`.

Each function gives one result an aggregator, in the line-up's order. An aggregator that has no
value on the graphs gets an `error` in its result, and the others are unaffected.
"""

from dataclasses import dataclass

from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.method import Result
from gnnviz.comparison.methods import WL, IdealOf, Network
from gnnviz.comparison.pipeline import evaluate
from gnnviz.errors import InputError, OverflowedError
from gnnviz.graphs.graph import Collection
from gnnviz.jobs.cancellation import Cancelled, never
from gnnviz.models.aggregation.aggregators import Aggregator
from gnnviz.models.architectures import ModelSpec
from gnnviz.studies.aggregators.line_up import LineUp, models
from gnnviz.studies.census.tally import Options, Row, Tally, tally


@dataclass(frozen=True, eq=False)
class PairVerdict:
    """Whether an aggregator's network tells two graphs, or two nodes, apart.

    `result` is what Explore shows in that network's column, or None if there is an `error`.
    """

    aggregator: Aggregator
    depth: int
    seed: int
    result: Result | None = None
    error: str = ""


def pair_verdicts(aggregators: LineUp, experiment: Experiment) -> tuple[PairVerdict, ...]:
    """Each aggregator's verdict on the experiment's two graphs or two nodes."""
    if not experiment.question:
        raise InputError("It takes two graphs, or two nodes, to compare aggregators on.")

    def judged(chosen: Aggregator, spec: ModelSpec) -> PairVerdict:
        try:
            (result,) = evaluate([Network(spec)], experiment)
        except OverflowedError as error:
            return PairVerdict(chosen, experiment.depth, experiment.seed, error=str(error))
        return PairVerdict(chosen, experiment.depth, experiment.seed, result)

    return tuple(map(judged, aggregators, models(aggregators)))


@dataclass(frozen=True, eq=False)
class CensusCount:
    """The pairs of a collection that an aggregator leaves together.

    Attributes:
        tally: The whole census, which the line-up shares. Its first row is WL's, and
            `tally.confused(network)` lists the pairs.
        ideal: The row of the network's ideal.
        network: The row of the network with random weights, or None if there is an `error`.
    """

    aggregator: Aggregator
    tally: Tally
    ideal: Row
    network: Row | None = None
    error: str = ""


def census_counts(
    aggregators: LineUp, collection: Collection, options: Options, cancelled: Cancelled = never
) -> tuple[CensusCount, ...]:
    """One census of WL, and of each aggregator's network and ideal."""
    specs = models(aggregators)
    census = tally(collection, [WL, *map(IdealOf, specs), *map(Network, specs)], options, cancelled)
    rows = {row.method: row for row in census.rows}
    failures = iter(census.failures)  # one for each network without a row, in their order

    def counted(chosen: Aggregator, spec: ModelSpec) -> CensusCount:
        network = rows.get(Network(spec))
        error = "" if network else next(failures)
        return CensusCount(chosen, census, rows[IdealOf(spec)], network, error)

    return tuple(map(counted, aggregators, specs))
