"""Missing numbers as zeros, which is how links, workspaces and models up to version 2 read them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gnnviz.errors import InputError
from gnnviz.graphs.features import columns_in, holds_numbers
from gnnviz.graphs.graph import Graph, Value


def zero_filled(graphs: Sequence[Graph], names: Sequence[str | None], owner: str) -> list[Graph]:
    """The graphs with 0 written for each number that is in use and missing.

    `names` has the "node" or "edge" attribute, or the several, that each graph uses.
    """
    filled, choice = list(graphs), next(filter(None, names), "")
    tables = [getattr(graph, f"{owner}_attributes") for graph in graphs]
    try:
        several = columns_in(choice, {key: None for table in tables for key in table}, owner)
    except InputError:  # which is said when the graphs are joined
        return filled
    each: list[Sequence[str | None]] = [[key] * len(graphs) for key in several]
    for keys in each or [names]:
        columns = [
            table.get(key, (None,) * (len(graph) if owner == "node" else len(graph.edges)))
            for graph, table, key in zip(graphs, tables, keys, strict=True)
        ]
        values: list[Value] = [value for column in columns for value in column]
        words = any(isinstance(value, str) for value in values)
        if words or not (several or holds_numbers(choice, values, owner)):
            continue
        zero = next(((0.0,) * len(value) for value in values if isinstance(value, tuple)), 0)
        for side, (key, column) in enumerate(zip(keys, columns, strict=True)):
            if None not in column:
                continue
            changes: dict[str, Any] = {}
            if key is None:  # it uses no attribute, so it gets one of zeros
                key = f"{choice} (zeros)" if choice in tables[side] else choice
                changes["features" if owner == "node" else "edge_labels"] = key
            written = {key: tuple(zero if value is None else value for value in column)}
            changes[f"{owner}_attributes"] = getattr(filled[side], f"{owner}_attributes") | written
            filled[side] = replace(filled[side], **changes)
    return filled
