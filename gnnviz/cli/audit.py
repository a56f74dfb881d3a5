"""`audit`: a data set's duplicates and leaks, and what models cannot fit."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

from gnnviz.api import public as api
from gnnviz.cli import flags
from gnnviz.cli.reports import aligned, emit, progress_bar, record_of
from gnnviz.errors import counted

_PRINTED = 3  # pairs of each finding


def add_to(commands: Any) -> None:
    summary = "find a data set's duplicates, and what models cannot fit"
    command = flags.add_command(commands, "audit", summary, run)
    flags.add_data_set(command)
    about = "a preset (default: gin, pna, gcn-sym and gat). Repeat it for several."
    command.add_argument("--model", action="append", metavar="M", help=about)
    flags.add_reading(command)


def run(arguments: Namespace) -> None:
    given = flags.data_set(arguments)
    given |= {"model": arguments.model} if arguments.model else {}
    with progress_bar():
        done = api.audit(arguments.collection, **given)
    found, table = done._found, [["", "pairs", "graphs", "what it costs", "first"]]
    for line in found.lines:
        pairs = (" and ".join(map(_place(done), pair)) for pair in line.pairs[:_PRINTED])
        title = f"Beyond {line.title}" if line.method else line.title
        table.append(
            [title, f"{line.count:,}", f"{line.graphs:,}", found.cost(line), "; ".join(pairs)]
        )
    lines = [
        f"{found.title}: {counted(done.graphs, 'graph')}",
        *aligned(table),
        f"Beyond a model are pairs whose targets differ, and which no weights can separate with "
        f"{counted(found.depth, 'layer')}. The costs are over the whole set.",
        found.nearness.sentence,
    ]
    emit(arguments, record_of(done), lines, done.notes)


def _place(done: api.Audit) -> Callable[[int], str]:
    """The function that names a graph: by its line in the file, or else by its number."""
    lines = done._found.units.lines
    return lambda graph: f"line {lines[graph]}" if lines[graph] else f"graph {graph}"
