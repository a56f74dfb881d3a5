"""`info`, `wl` and `compare`: a report for people, or one JSON object."""

import json
from argparse import Namespace
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from rich.console import Console
from rich.status import Status

from gnnviz import api
from gnnviz.cli.own_model import is_reference, module_at
from gnnviz.errors import counted
from gnnviz.formats.sources import Opened, open_source
from gnnviz.graphs.graph import Graph
from gnnviz.specs import ModelSpec, preset


def info(arguments: Namespace) -> None:
    collection, graph = open_source(arguments.graph, **reading(arguments))
    record = {
        "graphs": collection.count,
        "format": collection.format or None,
        "nodes": len(graph),
        "edges": len(graph.edges),
        "node_attributes": list(graph.node_attributes),
        "edge_attributes": list(graph.edge_attributes),
        "notes": (notes := (*collection.notes, *graph.notes)),
    }
    lines = [
        f"{collection.title} holds {counted(collection.count, 'graph')}."
        + f" Format: {collection.format}." * bool(collection.format),
        f"{graph.title}: {graph.size}",
        f"Node attributes: {', '.join(graph.node_attributes) or 'none'}",
        f"Edge attributes: {', '.join(graph.edge_attributes) or 'none'}",
    ]
    emit(arguments, record, lines, notes)


def wl(arguments: Namespace) -> None:
    with _progress("Refining"):
        graphs = _graphs(arguments)
        result = api.wl(*graphs, **shared(arguments))
    record = record_of(result)
    if len(graphs) == 1:
        del record["separated_at"], record["isomorphic"]
    classes = f"Classes from round 0: {', '.join(map(str, result.classes))}"
    emit(arguments, record, [*_headings(graphs), classes, result.message], result.notes)


def compare(arguments: Namespace) -> None:
    own = is_reference(arguments.model)
    model = module_at(arguments.model, arguments.seed) if own else preset(arguments.model)
    title = model.title if isinstance(model, ModelSpec) else type(model).__name__
    with _progress(f"Running {title}"):
        a, b = graphs = _graphs(arguments)
        options = {"seed": arguments.seed, "device": arguments.device, **shared(arguments)}
        result = api.compare(a, b, model, **options)

    def first(round_: int | None, unit: str, otherwise: str = "never") -> str:
        return otherwise if round_ is None else f"{unit} {round_}"

    lines = [
        *_headings(graphs),
        f"{title}: {counted(result.layers, 'layer')}, seed {arguments.seed}, on {result.device}",
        f"Classes from layer 0: {', '.join(map(str, result.classes))}",
        f"Separated by WL: {first(result.wl, 'round')}; "
        f"by the ideal: {first(result.ideal, 'layer')}; "
        f"by this network: {first(result.model, 'layer', 'no')}",
        f"{result.verdict}: {result.message}",
    ]
    if own:  # its depth and its ideal are not known
        lines[2:5] = [
            f"{title}: on {result.device}",
            f"Separated by WL: {first(result.wl, 'round')}",
        ]
    emit(arguments, record_of(result), lines, result.notes)


def _progress(doing: str) -> Status:
    """A spinner on standard error, if that is a terminal."""
    return Console(stderr=True).status(f"{doing}…")


def _graphs(arguments: Namespace) -> list[Graph]:
    opened: Opened = {}
    sources = [source for source in (arguments.graph, arguments.other) if source is not None]
    return [open_source(source, opened, **reading(arguments))[1] for source in sources]


def reading(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("format", "nodes", "target")}


def shared(arguments: Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("features", "edge_labels", "layers")}


def _headings(graphs: list[Graph]) -> list[str]:
    return [f"{letter}: {g.title} ({g.size})" for letter, g in zip("AB", graphs, strict=False)]


def record_of(result: api.WLResult | api.Comparison | api.Census) -> dict[str, object]:
    """Without the bulky fields, which a result's repr leaves out too."""
    return {field.name: getattr(result, field.name) for field in fields(result) if field.repr}


def emit(
    arguments: Namespace, record: Mapping[str, object], lines: list[str], notes: Iterable[str]
) -> None:
    if arguments.json:
        print(json.dumps(record))
        return
    for line in [*lines, *(f"Note: {note}" for note in notes)]:
        # Names come from files, and must not steer the terminal.
        print("".join(c if c.isprintable() else repr(c)[1:-1] for c in line))
