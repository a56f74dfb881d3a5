"""`census`: the pairs of a collection that a method leaves together, with a progress bar."""

from argparse import Namespace
from itertools import islice

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress

from gnnviz import api
from gnnviz.api.inputs import collection_of
from gnnviz.cli.own_model import is_reference, module_at
from gnnviz.cli.reports import emit, reading, record_of, shared
from gnnviz.errors import counted
from gnnviz.jobs.progress import listening

_PRINTED, _RECORDED = 5, 1_000  # confused pairs


def run(arguments: Namespace) -> None:
    method, console = arguments.method, Console(stderr=True)
    if is_reference(method):
        method = module_at(method, arguments.seed)
    collection = collection_of(arguments.collection, **reading(arguments))
    options = {name: getattr(arguments, name) for name in ("pairs", "seed", "device")}
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Starting", total=1)
        with listening(
            lambda share, doing: progress.update(bar, completed=share, description=escape(doing))
        ):
            result = api.census(collection, method, **options, **shared(arguments))
    confused = list(islice(result.confused(), _RECORDED))
    lines = [f"{collection.title}: {counted(result.graphs, 'graph')}", result.message]
    if len(result.by_layer) > 1:
        lines.append(f"From depth 0: {'; '.join(f'{count:,}' for count in result.by_layer)}")
    if confused:
        named = "; ".join(f"{a} and {b}" for a, b in confused[:_PRINTED])
        lines.append(f"Confused graphs: {named}{'; …' * (len(confused) > _PRINTED)}")
    emit(arguments, {**record_of(result), "confused": confused}, lines, result.notes)
