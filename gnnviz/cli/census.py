"""`census`: the pairs of a collection that a method leaves together, with a progress bar."""

from argparse import Namespace
from itertools import islice

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress

from gnnviz import api
from gnnviz.api.inputs import collection_of
from gnnviz.censuses.tally import Options, check
from gnnviz.cli.reports import aligned, emit, joined, reading, record_of, shared
from gnnviz.cli.user_module import is_reference, module_at
from gnnviz.comparison.methods import method_named
from gnnviz.errors import counted
from gnnviz.graphs.graph import Collection
from gnnviz.jobs.progress import listening

_PRINTED, _RECORDED = 5, 1_000  # confused pairs


def run(arguments: Namespace) -> None:
    names, console = arguments.method or ["wl"], Console(stderr=True)
    named = [method_named(name) for name in names if not is_reference(name)]
    check(named, Options(layers=arguments.layers, seed=arguments.seed))
    methods = [module_at(name, arguments.seed) if is_reference(name) else name for name in names]
    options = {name: getattr(arguments, name) for name in ("pairs", "seed", "device")}
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Starting", total=1)
        with listening(
            lambda share, doing: progress.update(bar, completed=share, description=escape(doing))
        ):
            collection = collection_of(arguments.collection, **reading(arguments))
            results = [api.census(collection, m, **options, **shared(arguments)) for m in methods]
    confused = [list(islice(result.confused(), _RECORDED)) for result in results]
    records = [record_of(r) | {"confused": own} for r, own in zip(results, confused, strict=True)]
    devices = " and ".join(sorted({result.device for result in results if result.device}))
    heading = (
        f"{collection.title}: {counted(collection.count, 'graph')}"
        + f", on {devices}" * bool(devices)
    )
    lines = _table(results) if results[1:] else _one_method(results[0], confused[0], collection)
    notes = dict.fromkeys(note for result in results for note in result.notes)
    emit(arguments, joined(records), [heading, *lines], notes)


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
