"""`info`: what a file holds."""

from argparse import Namespace
from typing import Any

from gnnviz.cli import flags
from gnnviz.cli.reports import emit
from gnnviz.errors import counted
from gnnviz.formats.sources import open_source
from gnnviz.graphs.direction import in_use
from gnnviz.studies.training.task import about_target, kind_of


def add_to(commands: Any) -> None:
    command = flags.add_command(commands, "info", "say what a file holds", run, flags.ABOUT_GRAPHS)
    command.add_argument("graph", metavar="GRAPH")
    flags.add_task(command)
    flags.add_reading(command)


def run(arguments: Namespace) -> None:
    collection, graph = open_source(arguments.graph, **flags.reading(arguments))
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
        + (f" Format: {collection.format}." if collection.format else ""),
        f"{graph.title}: {graph.description}",
        f"Node attributes: {', '.join(graph.node_attributes) or 'none'}",
        f"Edge attributes: {', '.join(graph.edge_attributes) or 'none'}",
        *([about_target(collection, kind)] if kind else []),
    ]
    emit(arguments, record, lines, notes)
