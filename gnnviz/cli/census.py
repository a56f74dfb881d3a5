"""`census`: the pairs of collections that methods leave together."""

from argparse import Namespace
from itertools import islice
from typing import Any

from gnnviz.api import public as api
from gnnviz.api.inputs import check_folder
from gnnviz.api.table import kind_of
from gnnviz.cli import flags
from gnnviz.cli.reports import aligned, emit, joined, progress_bar, record_of
from gnnviz.cli.user_module import models_in
from gnnviz.comparison.methods import EXACT, method_named
from gnnviz.errors import counted
from gnnviz.graphs.graph import Collection
from gnnviz.models.embeddings.module_files import is_reference
from gnnviz.studies.census.catalogue import COLLECTIONS
from gnnviz.studies.census.table import Grid
from gnnviz.studies.census.tally import Options, check

_PRINTED, _RECORDED = 5, 1_000  # confused pairs


def add_to(commands: Any) -> None:
    summary = "count the pairs of a collection's graphs that a method cannot tell apart"
    command = flags.add_command(commands, "census", summary, run)
    names = [*COLLECTIONS, *flags.BUILT_IN_TASKS]
    command.add_argument(
        "collection",
        metavar="COLLECTION",
        nargs="+",
        help=f"a file of many graphs, a TU folder or zip, or {', '.join(dict.fromkeys(names))}. "
        "Several make one table, and COLLECTION:pairs is --pairs for that one alone.",
    )
    command.add_argument(
        "-o",
        "--output",
        action="append",
        metavar="FILE",
        help="write the table as .csv, .md or .tex, or its figure as .svg",
    )
    command.add_argument(
        "--method",
        action="append",
        help=f"{', '.join(EXACT)}, a preset M ({flags.ABOUT_PRESETS}), ideal:M, or "
        f"{flags.ABOUT_MODULES} (default: wl). Repeat it for several.",
    )
    command.add_argument(
        "--pairs", action="store_true", help="compare graphs 2i and 2i+1, instead of all pairs"
    )
    command.add_argument(
        "--layers", type=int, help="default: until stable; for a network, as in compare"
    )
    flags.add_weights(command)
    flags.add_seed(command)
    flags.add_device(command)
    flags.add_features(command)
    flags.add_reading(command)


def run(arguments: Namespace) -> None:
    names = arguments.method or ["wl"]
    named = [method_named(name) for name in names if not is_reference(name)]
    check(named, Options(layers=arguments.layers, seed=arguments.seed))
    for file in arguments.output or ():
        kind_of(file)
        check_folder(file)
    methods = models_in(names, arguments.weights)
    options = flags.values(arguments, "pairs", "seed", "device")
    options |= flags.features_and_layers(arguments)
    given = {name: value for name, value in flags.reading(arguments).items() if value is not None}
    with progress_bar():
        table = api.table(arguments.collection, methods, **options, **given)
    for file in arguments.output or ():
        table.save(file)
    results, collection = list(table.results), table.results[0]._collection
    confused = [list(islice(result.confused(), _RECORDED)) for result in results]
    records = [
        record_of(r) | {"confused": pairs, "collection": r._collection.title}
        for r, pairs in zip(results, confused, strict=True)
    ]
    record = joined([fields | {"failures": table.failures} for fields in records], len(names))
    notes = list(dict.fromkeys(n for r in results for n in r.notes))
    if len(table.separated) > 1:
        record |= {"separated": table.separated}
        lines, notes = _grid(table._grid), list(dict.fromkeys([*notes, *table.notes]))
    else:
        devices = " and ".join(sorted({result.device for result in results if result.device}))
        heading = f"{collection.title}: {counted(collection.count, 'graph')}"
        lines = _table(results) if results[1:] else _one_method(results[0], confused[0], collection)
        lines = [f"{heading}, on {devices}" if devices else heading, *lines]
    emit(arguments, record, lines, notes)


def _grid(grid: Grid) -> list[str]:
    """The table on its side, with a line for each collection, since those can be many."""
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
        lines.append(f"Confused graphs: {named}{'; …' if confused[_PRINTED:] else ''}")
    return lines


def _table(results: list[api.Census]) -> list[str]:
    table = [["Method", "Pairs", "Its ideal", "WL", "From depth 0"]]
    for row in results:
        counts = ("" if n is None else f"{n:,}" for n in (row.unseparated, row.ideal, row.wl))
        detail = "depends on the order of the nodes" if row.order_dependent else _by_depth(row)
        table.append([row.method, *counts, detail])
    pairs, copies = results[0].pairs, counted(results[0].duplicates, "isomorphic duplicate")
    if others := results[0].isomorphic - results[0].duplicates:
        copies += f" and {counted(others, 'look-alike')}"
    return [f"Pairs left together, of {pairs:,} with {copies}:", *aligned(table)]
