"""Graphs, collections and models, from whatever the caller has."""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from gnnviz.comparison.methods import UsersModule
from gnnviz.errors import InputError, quoted
from gnnviz.formats.reading import Reading
from gnnviz.formats.sources import open_graphs, open_source
from gnnviz.graphs.convert import (
    from_networkx,
    from_pyg,
    graph_splits,
    graph_targets,
    node_supervision,
)
from gnnviz.graphs.direction import all_following, check_direction, following
from gnnviz.graphs.graph import Collection, Direction, Graph
from gnnviz.models.aggregation import pyg
from gnnviz.models.architectures import AGGREGATOR
from gnnviz.studies.census import catalogue
from gnnviz.studies.training.catalogue import TASKS
from gnnviz.studies.training.catalogue import built_in as built_in_task

Path = str | os.PathLike[str]


def load(
    source: Path,
    *,
    format: str | None = None,
    nodes: Path | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    ends: str | tuple[str, str] | None = None,
    molecules: str | None = None,
    names: str | None = None,
    target: str | None = None,
    missing: str | None = None,
    lists: str | None = None,
    ids: str | None = None,
    direction: Direction | None = None,
    simple: bool = False,
) -> Graph:
    """Read a graph from a file, a folder or the gallery. `SOURCE@N` picks graph N.

    It gives one graph. For a whole data set, pass its path to `census`, `train` or `predict`.

    Whatever is not given is guessed. A column goes by its heading, or by its number from 1.

    Args:
        format: A format's key, such as "edge-list".
        nodes: The path of a table of node attributes.
        encoding: The text's, such as "cp1252".
        sheet: Of a workbook.
        separator: One character. A space stands for any run of them.
        header: The line of the headings, or 0 if there are none.
        decimal: "." or ",".
        ends: The two columns that hold an edge's nodes.
        molecules: The column of SMILES or graph6.
        names: The column that names the molecules, or that holds the node table's ids.
        target: The column that holds each graph's target.
        missing: The cells that stand for no target or no node, as "A,B", or "none".
        lists: "split" if an edge's end such as "bo;cy" names several nodes, or else "whole".
        ids: "separate" if an edge's two columns name two kinds of node, or else "shared".
        direction: Where messages come from in a directed graph: "in" (the arcs into a node),
            "both" (in and out, kept apart) or "none". The first two make a bare edge list directed.
        simple: Whether to leave out loops, and merge parallel edges.
    """
    how = {name: given for name, given in locals().items() if name != "source"}
    if not os.path.exists(name := os.fspath(source)):
        return open_graphs([name], **how)[0]
    collection, graph = open_source(name, **how)
    if collection.count == 1:
        return graph
    note = f"This is the first of {collection.count:,} graphs in the file. Its path gives them all."
    return replace(graph, notes=(note, *graph.notes))


def collection_of(
    given: Any, direction: Direction | None = None, simple: bool = False, **reading: Any
) -> Collection:
    """The graphs of a list, a path or a built-in name. `reading` is for `open_source`."""
    check_direction(direction)
    return all_following(_collection(given, reading), direction, simple)


def _collection(given: Any, reading: dict[str, Any]) -> Collection:
    if isinstance(given, Collection):
        return given
    if isinstance(given, str | os.PathLike):
        name = os.fspath(given)
        if not os.path.exists(name):
            if name in catalogue.COLLECTIONS:
                return catalogue.built_in(name)
            if name in TASKS and TASKS[name].make:
                return Collection.of(TASKS[name].title, *built_in_task(name).graphs)
        return open_source(name, **reading)[0]
    missing = Reading(missing=reading.pop("missing", None)).missing
    if reading := {name: value for name, value in reading.items() if value is not None}:
        raise InputError(f"{next(iter(reading))} says how to read a file, and this is no path.")
    if is_graph(given) or not (isinstance(given, Iterable) or hasattr(given, "__getitem__")):
        raise InputError(
            "A collection is a list of graphs, a PyG data set, a path or a built-in name, "
            f"not a {type(given).__name__}."
        )
    items = list(given)
    graphs = list(map(graph_of, items))
    return replace(
        Collection.of("The collection", *graphs),
        targets=graph_targets(items, graphs),
        splits=graph_splits(items),
        missing=missing,
    )


def one_graph(given: Any, target: str, **reading: Any) -> Collection:
    """A graph in memory as a collection, whose nodes have the attribute `target` and any masks."""
    direction, simple = reading.pop("direction", None), reading.pop("simple", False)
    graph, missing = graph_of(given, direction, simple), reading.pop("missing", None)
    if reading := {name: value for name, value in reading.items() if value is not None}:
        raise InputError(f"{next(iter(reading))} says how to read a file, and this is no path.")
    if _is(given, "torch_geometric.data.data", "BaseData"):
        columns = node_supervision(given, target, len(graph))
        # Explore cannot hold a target with gaps, so the graph's note says that it was left out.
        notes = tuple(note for note in graph.notes if f"attribute {quoted(target)}" not in note)
        graph = replace(graph, node_attributes={**graph.node_attributes, **columns}, notes=notes)
    found = Collection.of(graph.title or "The graph", graph)
    return replace(found, target=target, missing=Reading(missing=missing).missing)


def named_model(given: Any) -> Any:
    """The name agg:A for a PyG `Aggregation` that has a formula, or else what was given."""
    text = pyg.formula_of(given) if pyg.is_aggregation(given) else None
    return given if text is None else AGGREGATOR + text


def users_module(given: object, weights: Path | None) -> UsersModule | None:
    """A torch module, class or function as a method. None for anything else."""
    if isinstance(given, UsersModule):
        return given
    if not isinstance(weights, str | os.PathLike | None):
        raise InputError(
            f"weights is the path of a safetensors file, not a {type(weights).__name__}. For a "
            "state_dict, call model.load_state_dict first, and pass the model alone."
        )
    if pyg.is_aggregation(given):
        from gnnviz.models.embeddings.pyg_aggregation import network_around

        given = network_around(given)
    if callable(given):
        return UsersModule(given, None if weights is None else os.fspath(weights))
    if weights is not None:
        raise InputError("weights are for a model of your own, and not for a preset.")
    return None


def titled(model: Any, title: object) -> Any:
    """A user's module under this title. A preset keeps the title that it has."""
    model = named_model(model)
    module = users_module(*model) if isinstance(model, tuple) else users_module(model, None)
    return replace(module, name=str(title)) if module else model


def graph_of(given: Any, direction: Direction | None = None, simple: bool = False) -> Graph:
    if isinstance(given, str | os.PathLike):
        return load(given, direction=direction, simple=simple)
    if not is_graph(given):
        raise InputError(
            "A graph is a NetworkX graph, a PyG Data, a path or a gallery name, "
            f"not a {type(given).__name__}."
        )
    if not isinstance(given, Graph):
        given = from_networkx(given) if _is(given, "networkx", "Graph") else from_pyg(given)
    return following(given, direction, simple)


def graphs_of(a: Any, b: Any, direction: Direction | None, simple: bool) -> list[Graph]:
    """The graph `a`, and `b` if there is one."""
    return [graph_of(given, direction, simple) for given in ((a,) if b is None else (a, b))]


def is_graph(given: object) -> bool:
    pyg = _is(given, "torch_geometric.data.data", "BaseData")
    return isinstance(given, Graph) or _is(given, "networkx", "Graph") or pyg


def _is(given: object, library: str, kind: str) -> bool:
    """`isinstance` without an import: whoever holds such an object has imported its library."""
    return library in sys.modules and isinstance(given, getattr(sys.modules[library], kind))


def check_folder(path: Path) -> None:
    """Refuse a file in a folder that is missing, before the work that it is to hold."""
    if not os.path.isdir(folder := os.path.dirname(path) or "."):
        raise InputError(f"There is no folder {quoted(folder, 200)} to write into.")
