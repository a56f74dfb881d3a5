"""How a command answers: a report for people, or one JSON object."""

import json
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from itertools import islice
from typing import Any

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress
from rich.status import Status

from gnnviz.api import public as api
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.graph import Graph
from gnnviz.jobs.progress import listening

_MOST_MAPPED = 60  # nodes that are listed for people
_WRAPPER = "\nIf it is called in another way"  # starts the code that ends some errors


def spinner(doing: str) -> Status:
    """A spinner on standard error, if that is a terminal."""
    return Console(stderr=True).status(f"{doing}…")


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show what the work reports, on standard error, if that is a terminal."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Starting", total=1)
        with listening(
            lambda share, doing: progress.update(bar, completed=share, description=escape(doing))
        ):
            yield


def graph_lines(graphs: list[Graph]) -> list[str]:
    """A line for each graph, with its letter, title and size."""
    return [
        f"{letter}: {g.title} ({in_use(g).size})" for letter, g in zip("AB", graphs, strict=False)
    ]


def mapping_lines(result: api.WLResult | api.Comparison) -> list[str]:
    """A line with the isomorphism, if there is one."""
    if not result.mapping:
        return []
    pairs = [f"{u} → {v}" for u, v in islice(result.mapping.items(), _MOST_MAPPED)]
    more = ", … (--json has them all)" if len(result.mapping) > _MOST_MAPPED else ""
    under = " under the inputs in use" if result.differs_in else ""
    return [f"Mapping{under}: {', '.join(pairs)}{more}"]


def record_of(result: Any) -> dict[str, object]:
    """A result's JSON fields: all but the bulky ones, which its repr leaves out too."""
    return {field.name: getattr(result, field.name) for field in fields(result) if field.repr}


def joined(records: list[dict[str, Any]], asked: int = 1) -> dict[str, Any]:
    """Several models' records as `results`, of the number that were `asked` for.

    The last one's fields also stay at the top, where programs that repeat a flag look for them.
    """
    return records[-1] | ({"results": records} if max(len(records), asked) > 1 else {})


def aligned(table: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in table]


def emit(
    arguments: Namespace, record: Mapping[str, object], lines: list[str], notes: Iterable[str]
) -> None:
    if arguments.json:
        print(json.dumps(record))
        return
    for line in [*lines, *(f"Note: {note.partition(_WRAPPER)[0]}" for note in notes)]:
        # Names come from files, and must not steer the terminal.
        print("".join(c if c.isprintable() else repr(c)[1:-1] for c in line))
