"""`census`: the pairs of collections that methods leave together."""

from argparse import Namespace
from itertools import islice

from gnnviz.api import public as api
from gnnviz.api.inputs import check_folder
from gnnviz.api.table import kind_of
from gnnviz.cli.reports import aligned, emit, joined, progress_bar, reading, record_of, shared
from gnnviz.cli.user_module import is_reference, models_in
from gnnviz.comparison.methods import method_named
from gnnviz.errors import counted
from gnnviz.graphs.graph import Collection
from gnnviz.studies.census.table import Grid
from gnnviz.studies.census.tally import Options, check

_PRINTED, _RECORDED = 5, 1_000  # confused pairs


def run(arguments: Namespace) -> None:
    names = arguments.method or ["wl"]
    named = [method_named(name) for name in names if not is_reference(name)]
    check(named, Options(layers=arguments.layers, seed=arguments.seed))
    for file in arguments.output or ():
        kind_of(file)
        check_folder(file)
    methods = models_in(names, arguments.weights, arguments.seed)
    options = {name: getattr(arguments, name) for name in ("pairs", "seed", "device")}
    given = {name: value for name, value in reading(arguments).items() if value is not None}
    with progress_bar():
        table = api.table(arguments.collection, methods, **options, **shared(arguments), **given)
    for file in arguments.output or ():
        table.save(file)
    results, collection = list(table.results), table.results[0]._collection
    confused = [list(islice(result.confused(), _RECORDED)) for result in results]
    records = [
        record_of(r) | {"confused": own, "collection": r._collection.title}
        for r, own in zip(results, confused, strict=True)
    ]
    record, notes = joined(records), list(dict.fromkeys(n for r in results for n in r.notes))
    if len(table.separated) > 1:
        record |= {"separated": table.separated}
        lines, notes = _grid(table._grid), list(dict.fromkeys([*notes, *table.notes]))
    else:
        devices = " and ".join(sorted({result.device for result in results if result.device}))
        heading = f"{collection.title}: {counted(collection.count, 'graph')}"
        lines = _table(results) if results[1:] else _one_method(results[0], confused[0], collection)
        lines = [heading + f", on {devices}" * bool(devices), *lines]
    emit(arguments, record, lines, notes)


def _grid(grid: Grid) -> list[str]:
    """A line a column, since those can be many."""
    table = [["Collection", "Pairs", *grid.methods]]
    for column in grid.columns:
        counts = ("" if n is None else f"{n:,}" for n in map(column.count, grid.methods))
        table.append([column.title, column.measure, *counts])
    return aligned(table)


def _by_depth(result: api.Census) -> str:
    return "; ".join(f"{count:,}" for count in result.by_layer)


def _one_method(
    result: api.Census, confused: list[tuple[int, int]], collection: Collection
) -> list[str]:
    lines = [result.message]
    if len(result.by_layer) > 1:
        lines.append(f"From depth 0: {_by_depth(result)}")
    if confused:
        named = "; ".join(" and ".join(map(collection.label, pair)) for pair in confused[:_PRINTED])
        lines.append(f"Confused graphs: {named}{'; …' * (len(confused) > _PRINTED)}")
    return lines


def _table(results: list[api.Census]) -> list[str]:
    table = [["Method", "Pairs", "Its ideal", "WL", "From depth 0"]]
    for own in results:
        counts = ("" if n is None else f"{n:,}" for n in (own.unseparated, own.ideal, own.wl))
        detail = "depends on the order of the nodes" if own.order_dependent else _by_depth(own)
        table.append([own.method, *counts, detail])
    pairs, copies = results[0].pairs, counted(results[0].duplicates, "isomorphic duplicate")
    if others := results[0].isomorphic - results[0].duplicates:
        copies += f" and {counted(others, 'look-alike')}"
    return [f"Pairs left together, of {pairs:,} with {copies}:", *aligned(table)]
