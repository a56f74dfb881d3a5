"""`info`, `wl` and `compare`: a report for people, or one JSON object."""

import json
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from itertools import islice
from typing import Any

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress
from rich.status import Status

from gnnviz import limits
from gnnviz.api import public as api
from gnnviz.cli.user_module import models_in
from gnnviz.errors import InputError, OverflowedError, counted
from gnnviz.formats import Reading
from gnnviz.formats.sources import open_graphs, open_source
from gnnviz.graphs.direction import in_use
from gnnviz.graphs.graph import Graph
from gnnviz.jobs.progress import listening
from gnnviz.models.architectures import ModelSpec, preset
from gnnviz.studies.training.task import about_target, kind_of

_MOST_ROUNDS, _MOST_MAPPED = 40, 60  # rounds and nodes that are listed for people


def info(arguments: Namespace) -> None:
    collection, graph = open_source(arguments.graph, **reading(arguments))
    graph = in_use(graph)
    record = {
        "graphs": collection.count,
        "format": collection.format or None,
        "nodes": len(graph),
        "edges": len(graph.edges),
        "directed": graph.directed,
        "loops": graph.loops,
        "node_attributes": list(graph.node_attributes),
        "edge_attributes": list(graph.edge_attributes),
        "target": collection.target,
        "task": (kind := kind_of(collection, arguments.task)),
        "notes": (notes := (*collection.notes, *graph.notes)),
    }
    lines = [
        f"{collection.title} holds {counted(collection.count, 'graph')}."
        + f" Format: {collection.format}." * bool(collection.format),
        f"{graph.title}: {graph.description}",
        f"Node attributes: {', '.join(graph.node_attributes) or 'none'}",
        f"Edge attributes: {', '.join(graph.edge_attributes) or 'none'}",
        *([about_target(collection, kind)] if kind else []),
    ]
    emit(arguments, record, lines, notes)


def wl(arguments: Namespace) -> None:
    with spinner("Refining"):
        graphs = graphs_in(arguments)
        result = api.wl(*graphs, **shared(arguments))
    record = record_of(result)
    if len(graphs) == 1:
        del record["separated_at"], record["isomorphic"], record["differs_in"], record["mapping"]
    counts = list(map(str, result.classes))
    if len(counts) > _MOST_ROUNDS:
        counts[_MOST_ROUNDS - 1 :] = ["…", f"{counts[-1]} in round {len(counts) - 1}"]
    classes = f"Classes from round 0: {', '.join(counts)}"
    emit(
        arguments,
        record,
        [*_headings(graphs), classes, result.message, *_mapping(result)],
        result.notes,
    )


def compare(arguments: Namespace) -> None:
    if arguments.other is None and arguments.pair is None:
        raise InputError("Give two graphs, or one graph and two of its nodes, as --pair U,V.")
    limits.check_network(arguments.layers, arguments.seed)  # before a model's file takes its time
    named = models_in(arguments.model or ["gin"], arguments.weights, arguments.seed)
    models = [preset(own) if isinstance(own, str) else own for own in named]
    options = {"seed": arguments.seed, "device": arguments.device, **shared(arguments)}
    with spinner("Comparing"):
        graphs = graphs_in(arguments)
        a, b = [*graphs, None][:2]
        titles, results, failures = [], [], []
        for model in models:
            try:
                results.append(api.compare(a, b, model, nodes=arguments.pair, **options))
                titles.append(model.title)
            except OverflowedError as error:  # which drops that model alone
                failures.append(str(error))
    if not results:
        raise OverflowedError(" ".join(dict.fromkeys(failures)))
    results = [replace(result, notes=(*result.notes, *failures)) for result in results]
    if len(models) > 1:
        table = [["Model", "WL", "Ideal", "Network", "Verdict"]]
        for title, own in zip(titles, results, strict=True):
            rounds = ("–" if k is None else str(k) for k in (own.wl, own.ideal, own.model))
            table.append([title, *rounds, f"{own.verdict}: {own.message}"])
        devices = " and ".join(sorted({result.device for result in results}))
        lines = [f"The first round or layer that separates them, on {devices}:", *aligned(table)]
    else:
        lines = _one_verdict(
            titles[0], results[0], arguments.seed, isinstance(models[0], ModelSpec)
        )
    notes = dict.fromkeys(note for result in results for note in result.notes)
    emit(
        arguments,
        joined(list(map(record_of, results))),
        [*_headings(graphs), *lines, *_mapping(results[0])],
        notes,
    )


def _one_verdict(title: str, result: api.Comparison, seed: int, is_preset: bool) -> list[str]:
    def first(round_: int | None, unit: str, otherwise: str = "never") -> str:
        return otherwise if round_ is None else f"{unit} {round_}"

    by_wl, verdict = first(result.wl, "round"), f"{result.verdict}: {result.message}"
    if not is_preset:  # its depth and its ideal are not known
        return [f"{title}: on {result.device}", f"Separated by WL: {by_wl}", verdict]
    return [
        f"{title}: {counted(result.layers, 'layer')}, seed {seed}, on {result.device}",
        f"Classes from layer 0: {', '.join(map(str, result.classes))}",
        f"Separated by WL: {by_wl}; by the ideal: {first(result.ideal, 'layer')}; "
        f"by this network: {first(result.model, 'layer', 'no')}",
        verdict,
    ]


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


def graphs_in(arguments: Namespace) -> list[Graph]:
    sources = [source for source in (arguments.graph, arguments.other) if source is not None]
    return open_graphs(sources, **reading(arguments))


def reading(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("nodes", *vars(Reading()))}


def shared(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("features", "edge_labels", "layers")}


def _headings(graphs: list[Graph]) -> list[str]:
    return [
        f"{letter}: {g.title} ({in_use(g).size})" for letter, g in zip("AB", graphs, strict=False)
    ]


def _mapping(result: api.WLResult | api.Comparison) -> list[str]:
    if not result.mapping:
        return []
    pairs = [f"{u} → {v}" for u, v in islice(result.mapping.items(), _MOST_MAPPED)]
    more = ", … (--json has them all)" if len(result.mapping) > _MOST_MAPPED else ""
    under = " under the inputs in use" if result.differs_in else ""
    return [f"Mapping{under}: {', '.join(pairs)}{more}"]


def record_of(result: Any) -> dict[str, object]:
    """Without the bulky fields, which a result's repr leaves out too."""
    return {field.name: getattr(result, field.name) for field in fields(result) if field.repr}


def joined(records: list[dict[str, Any]]) -> dict[str, Any]:
    """Several models' records as `results`. The last one's fields also stay at the top, where
    programs that repeat a flag to override it look for them."""
    return records[-1] | ({"results": records} if len(records) > 1 else {})


def aligned(table: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in table]


def emit(
    arguments: Namespace, record: Mapping[str, object], lines: list[str], notes: Iterable[str]
) -> None:
    if arguments.json:
        print(json.dumps(record))
        return
    for line in [*lines, *(f"Note: {note}" for note in notes)]:
        # Names come from files, and must not steer the terminal.
        print("".join(c if c.isprintable() else repr(c)[1:-1] for c in line))
