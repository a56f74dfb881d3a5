"""A node table: one row a node, with its id and its attributes."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gnnviz import limits
from gnnviz.errors import InputError, counted, on_lines, quoted
from gnnviz.formats.base import Source
from gnnviz.formats.cells import Numbers, is_total, node_name, number, word
from gnnviz.formats.frame import Frame, column_of, frame_of
from gnnviz.formats.parts import points_in, positions_of
from gnnviz.formats.tables.headings import named_ends
from gnnviz.graphs.build import build
from gnnviz.graphs.graph import Graph, InputRows

_IDS = (r"(node|vertex)?id", r"node|vertex|index|key", r"(node|vertex)?name", r"label")


def attach(graph: Graph, source: Source) -> Graph:
    """The graph with the table's columns, and with the nodes that only the table has."""
    index = {node_name(name): i for i, name in enumerate(graph.names)}
    frame, table = _frame(source, index), source.table
    source.headings, asked = frame.headings, source.asked.names
    key = column_of(asked, frame.headings, "of ids") if asked else _id_column(frame, index)
    source.settle(names=frame.headings[key])
    ids = list(map(node_name, frame.columns[key]))
    if index and index.keys().isdisjoint(ids):
        raise InputError(
            f"No id matches a node of the graph, such as {quoted(next(iter(index)))}. "
            'Head the column of ids "id", or choose it as the names.'
        )
    names, row_of, added, repeated = list(graph.names), dict[int, int](), [], []
    for place, (line, name) in enumerate(zip(frame.lines, ids, strict=True)):
        if not name:
            raise InputError(f"Line {line} has no id.")
        if line == frame.lines[-1] and name not in index and is_total(name):
            table.notes.append(f"Skipped {quoted(name)} on line {line}, as a row of totals.")
            frame = replace(frame, lines=frame.lines[:-1], columns=[c[:-1] for c in frame.columns])
            break
        if (node := index.setdefault(name, len(names))) == len(names):
            names.append(name)
            added.append(line)
        if (first := row_of.setdefault(node, place)) != place:
            if any(column[first] != column[place] for column in frame.columns):
                raise InputError(f"Line {line} repeats the id {quoted(name)}, with other values.")
            repeated.append(line)
    rows = [row_of.get(node, -1) for node in range(len(names))]
    source.node_lines = tuple(frame.lines[row] if row >= 0 else 0 for row in rows)
    source.rows = InputRows(frame.lines, [index[name] for name in ids[: len(frame.lines)]])
    columns: dict[str, Sequence[object]] = {}
    for i, (heading, cells) in enumerate(zip(frame.headings, frame.columns, strict=True)):
        if i != key and (i or heading != "column 1" or not source.found.header):  # or row names
            values = _values(cells, frame.lines, heading, table.numbers)
            columns[heading] = list(map([*values, None].__getitem__, rows))
    if repeated:
        table.notes.append(
            f"Merged {counted(len(repeated), 'repeated row')}, {on_lines(repeated)}."
        )
    said = [*source.notes, *table.all_notes(source.found.header)]
    notes = [f"In the node table: {note}" for note in said]
    if added:
        count = counted(len(added), "node")
        notes.append(f"The node table added {count} without edges, {on_lines(added)}.")
    if missing := [name for name, row in zip(names, rows, strict=True) if row < 0]:
        notes.append(
            f"The node table lacks {counted(len(missing), 'node')}, such as {quoted(missing[0])}."
        )
    positions = positions_of(points_in(columns))
    existing = {
        name: column + (None,) * len(added) for name, column in graph.node_attributes.items()
    }
    nodes = build(names, [], node_attributes=existing | columns, notes=(*graph.notes, *notes))
    return replace(
        graph,
        names=nodes.names,
        node_attributes=nodes.node_attributes,
        features=graph.features if graph.features in nodes.node_attributes else None,
        positions=graph.positions if positions is None and not added else positions,
        notes=nodes.notes,
        molecule="" if added else graph.molecule,
    )


def _frame(source: Source, known: dict[str, int]) -> Frame:
    table = source.table
    if not table.sample:
        raise InputError("There are no rows.")
    if table.lines > limits.NODES + 100:
        limits.check(table.lines, limits.NODES, "nodes")
    width = max(len(cells) for _, cells in table.sample)
    first = next(
        row
        for i, row in enumerate(table.sample)
        if (len(row[1]) > 1 and (2 * len(row[1]) > width or _has_ids(row[1])))
        or width == 1
        or i > 4
        or node_name(row[1][0]) in known
    )
    if source.asked.header is not None:
        header, first = table.sample[0] if source.asked.header else None, table.sample[0]
    elif named_ends(first[1]) in ((0, 1), (1, 2)):
        raise InputError("This is a table of edges. Load it as the graph.")
    elif (above := table.commented()) and _has_ids(above[1][:1]) and not _has_ids(first[1]):
        header = above
    else:
        header = None if node_name(first[1][0]) in known else first
    table.begins(min(first, header or first)[0])
    source.settle(header=header[0] if header else 0)
    frame = frame_of(table, header, first[0])
    return replace(frame, headings=["id", "label"]) if not header and width == 2 else frame


def _has_ids(headings: list[str]) -> bool:
    return any(re.fullmatch("|".join(_IDS), word(heading)) for heading in headings)


def _id_column(frame: Frame, known: dict[str, int]) -> int:
    """Of the columns that could hold ids, the one that names the most of the graph's nodes."""
    words = list(map(word, frame.headings))
    likely = [i for pattern in _IDS for i, w in enumerate(words) if re.fullmatch(pattern, w)]
    return max([*likely, 0], key=lambda i: len(known.keys() & map(node_name, frame.columns[i])))


def _values(cells: Sequence[str], lines: list[int], name: str, reader: Numbers) -> Sequence[object]:
    """A column's values. Cells such as [0.5, 1] are vectors, and words among them missing."""
    vectors: dict[str, object] = {}
    for cell in set(cells):
        listed = cell.count(",") > 1 and not re.fullmatch(r"\d{1,3}(,\d{3})++(\.\d++)?", cell)
        if listed or re.match(r"\[|array\(\[|\(.*[, ]", cell):
            entries = cell.removeprefix("array").strip("[]()").replace(",", " ").split()
            numbers = {entry: number(entry) for entry in set(entries)}
            if entries and None not in numbers.values():
                vectors[cell] = list(map(numbers.__getitem__, entries))
    if not vectors:
        return reader.column(cells, lines, name)
    others = reader.column(["0" if cell in vectors else cell for cell in cells], lines, name)
    return [vectors.get(cell, other) for cell, other in zip(cells, others, strict=True)]
