"""The slower results about a line-up. Each comes from a worker, and is kept for all visitors."""

import math
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from gnnviz.devices import is_gpu
from gnnviz.errors import InputError
from gnnviz.graphs.graph import Collection
from gnnviz.jobs.cancellation import Cancelled
from gnnviz.studies.aggregators import growth, learnability, line_up, on_graphs
from gnnviz.studies.aggregators.line_up import LineUp
from gnnviz.studies.census.catalogue import COLLECTIONS, built_in
from gnnviz.studies.census.tally import Options
from gnnviz.studies.training.catalogue import DATA_SET
from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.visitor import Recent

T = TypeVar("T")
_FEW_MULTISETS = 5_000
_results: Recent[Any] = Recent("result", 200)


def shared(host: Host, function: Callable[..., T], *arguments: Hashable, long: bool = False) -> T:
    """The result of `function(*arguments)`, kept for all visitors.

    The result must be small, and depend only on what the arguments' reprs show.
    """
    key = repr((function.__module__, function.__qualname__, arguments))
    if (found := _results.get(key)) is None:
        found = host.jobs.result(key, function, *arguments, patience=0.1, long=long)
    _results.keep(key, found)
    result: T = found
    return result


def is_wide(state: AggregatorsState) -> bool:
    """Whether a search for ties goes through so many multisets that it is a long job."""
    return math.comb(state.values + state.size, state.size) > _FEW_MULTISETS


def smallest_ties(state: AggregatorsState, host: Host) -> tuple[line_up.SmallestTie, ...]:
    return shared(
        host,
        line_up.smallest_ties,
        state.chosen,
        state.domain,
        state.values,
        state.size,
        long=is_wide(state),
    )


def kept(state: AggregatorsState, host: Host) -> tuple[line_up.Kept, ...]:
    return shared(host, line_up.kept, state.chosen)


def pair(state: AggregatorsState, host: Host) -> tuple[on_graphs.PairVerdict, ...]:
    """Each aggregator's verdict on Explore's question, with its features, depth and seed."""
    return on_graphs.pair_verdicts(state.chosen, host.analysis().experiment)


def _census(
    aggregators: LineUp, source: Collection | str, options: Options, cancelled: Cancelled
) -> tuple[on_graphs.CensusCount, ...]:
    collection = built_in(source) if isinstance(source, str) else source
    return on_graphs.census_counts(aggregators, collection, options, cancelled)


def census(state: AggregatorsState, host: Host) -> tuple[on_graphs.CensusCount, ...]:
    source: Collection | str = state.collection
    if state.collection == DATA_SET:
        if not state.data_set:
            raise InputError("Open a collection of your own with Load a data set.")
        source = host.visitor.data_sets.use(state.data_set).collection
    listed = state.collection in COLLECTIONS and COLLECTIONS[state.collection].pairs
    question = (state.chosen, source, Options(pairs=listed, device=host.device))
    if host.cache.get("census", [None])[0] != question:
        found = host.jobs.result(question, _census, *question, long=True, gpu=is_gpu(host.device))
        host.cache["census"] = question, found
    counts: tuple[on_graphs.CensusCount, ...] = host.cache["census"][1]
    return counts


def _growth(
    aggregators: LineUp, messages: growth.Messages, cancelled: Cancelled
) -> tuple[growth.Growth, ...]:
    return growth.growth(aggregators, messages)


def growths(state: AggregatorsState, host: Host) -> tuple[growth.Growth, ...]:
    return shared(host, _growth, state.chosen, state.messages)


def grid_row(state: AggregatorsState, host: Host, place: int) -> learnability.Row:
    return shared(host, learnability.row, state.chosen[place], long=True)
