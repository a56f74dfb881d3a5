"""A node table: one row a node, with its id and its attributes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gnnviz import limits
from gnnviz.errors import InputError, counted, quoted
from gnnviz.formats import archives
from gnnviz.formats.headers import named_ends
from gnnviz.formats.parts import points_in, positions_of
from gnnviz.formats.table import Row, distinct_headings, node_name, split, table_of, typed, word
from gnnviz.formats.text import decode
from gnnviz.graphs.build import build
from gnnviz.graphs.graph import Graph

_IDS = (r"(node|vertex)?id", r"node|vertex|index|key", r"(node|vertex)?name", r"label")


def attach(graph: Graph, data: bytes) -> Graph:
    """The graph with the table's columns, and with the nodes that only the table has."""
    try:
        return _attach(graph, data)
    except InputError as error:
        raise InputError(f"In the node table: {error}") from None


def _attach(graph: Graph, data: bytes) -> Graph:
    index = {node_name(name): i for i, name in enumerate(graph.names)}
    headings, rows = _table(data, index)
    cells = [[c[i] if i < len(c) else "" for _, c in rows] for i in range(len(headings))]
    key = _id_column(headings, cells, index)
    names, row_of = list(graph.names), dict[int, int]()
    for place, ((line, _), cell) in enumerate(zip(rows, cells[key], strict=True)):
        if not cell:
            raise InputError(f"Line {line} has no id.")
        node = index.setdefault(node_name(cell), len(names))
        names += [node_name(cell)] * (node == len(names))
        if rows[row_of.setdefault(node, place)][1] != rows[place][1]:
            raise InputError(f"Line {line} repeats the id {quoted(cell)}, with other values.")
    added = len(names) - len(graph)
    columns: dict[str, Sequence[object]] = {}
    for i, heading in enumerate(headings):
        if i != key and heading:
            values = [_vector(entry) for entry in typed(cells[i])]
            columns[heading] = [
                values[row_of[v]] if v in row_of else None for v in range(len(names))
            ]
    notes = [f"The node table added {counted(added, 'node')} without edges."] * bool(added)
    if missing := [name for node, name in enumerate(names) if node not in row_of]:
        notes.append(
            f"The node table lacks {counted(len(missing), 'node')}, such as {quoted(missing[0])}."
        )
    positions = positions_of(points_in(columns))
    nodes = build(
        names,
        [],
        node_attributes={k: v + (None,) * added for k, v in graph.node_attributes.items()}
        | columns,
        notes=(*graph.notes, *notes),
    )
    return replace(
        graph,
        names=nodes.names,
        node_attributes=nodes.node_attributes,
        features=graph.features if graph.features in nodes.node_attributes else None,
        positions=graph.positions if positions is None and not added else positions,
        notes=nodes.notes,
    )


def _table(data: bytes, known: dict[str, int]) -> tuple[list[str], list[Row]]:
    limits.check(len(data), limits.FILE_BYTES, "bytes", "The file")
    found = archives.unpack(data)
    table = table_of(decode(found.graph) if isinstance(found, archives.Files) else "")
    if not table.sample:
        raise InputError("There are no rows.")
    if (lines := table.text.count("\n") - table.text.count("\n\n")) > limits.NODES + 100:
        limits.check(lines, limits.NODES, "nodes")
    width = max(len(cells) for _, cells in table.sample)
    titles = next(i for i, (_, c) in enumerate(table.sample) if len(c) > 1 or width == 1 or i > 4)
    line, header = table.sample[titles]
    if named_ends(header) in ((0, 1), (1, 2)):
        raise InputError("This is a table of edges. Load it as the graph.")
    comment = split("".join(table.comments()[-1:]).lstrip("#% "), table.separator, 1)
    if len(comment) == width and _heads_ids(comment[0]) and not any(map(_heads_ids, header)):
        header, line = comment, line - 1
    elif node_name(header[0]) in known:  # the first row is a node already
        others = ["label"] if width == 2 else [f"column {i}" for i in range(2, width + 1)]
        header, line = ["id", *others], line - 1
    rows = [row for row in table.rows(line + 1) if row[1] != header]
    if rows and all(len(cells) == len(header) + 1 for _, cells in rows):  # R's row names
        header = ["", *header]
    for line, cells in rows:
        if len(cells) > len(header):
            raise InputError(f"Line {line} has {len(cells):,} values, for {len(header):,} columns.")
    limits.check(len(header), limits.FEATURES + 1, "columns", "It")
    limits.check(len(header) * len(rows), limits.FILE_BYTES // 2, "cells", "It")
    return distinct_headings(header), rows


def _heads_ids(heading: str) -> bool:
    return bool(re.fullmatch("|".join(_IDS), word(heading)))


def _id_column(headings: list[str], cells: list[list[str]], known: dict[str, int]) -> int:
    """Of the columns that could hold ids, the one that names the most of the graph's nodes."""
    named = [
        i for p in _IDS for i, heading in enumerate(headings) if re.fullmatch(p, word(heading))
    ]
    matches = {i: len(known.keys() & set(map(node_name, cells[i]))) for i in [*named, 0]}
    best = max(matches, key=matches.__getitem__)
    if known and not matches[best]:
        raise InputError(
            f"No id matches a node of the graph, such as {quoted(next(iter(known)))}. "
            'Head the column of ids "id".'
        )
    return best


def _vector(entry: object) -> object:
    """A cell such as [0.5, 1] is a vector."""
    if isinstance(entry, str) and entry.startswith(("[", "(", "array([")):
        numbers = typed(entry.removeprefix("array").strip("[]()").replace(",", " ").split())
        if numbers and all(isinstance(x, int | float) for x in numbers):
            return numbers
    return entry
