"""Edge lists: two node names a line, then any values of that edge. A name alone is a node.

NetworkX's reader takes a header for an edge, and pandas guesses each column's type by itself.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gnnviz import limits
from gnnviz.errors import InputError, counted, on_lines, quoted
from gnnviz.formats import literals
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import Numbers, node_name, number, spelled_alike, word
from gnnviz.formats.frame import headings_of, without_repeats
from gnnviz.formats.parts import check_listed
from gnnviz.formats.reading import Reading
from gnnviz.formats.table import Row, Table
from gnnviz.formats.tables import headers, lookalikes
from gnnviz.formats.tables.ends import needs_tidying, tidied, two_kinds
from gnnviz.formats.tables.escapes import ESCAPES, LITERAL_ENDS, NO_TARGET, unescape
from gnnviz.formats.tables.headings import ARROWS, DIRECTIONS, named_ends
from gnnviz.formats.tables.layout import Layout
from gnnviz.formats.tables.second_header import skip_second_header
from gnnviz.graphs.build import build, check_pairs, columns_of
from gnnviz.graphs.graph import Collection, Flags, Ints
from gnnviz.graphs.pairs import PairKind

_PAIR = re.compile(r"(\d++)(?: *+([-–]) *+| ++)(\d++)")
_LINKED = re.compile(r"(\w++) *+(<->|->|<-|--|[-–→]) *+(\w++)")
_FORWARD, _BACKWARD = {"->", "→", "=>", "-->"}, {"<-"}


@dataclass(frozen=True)
class _Edges:
    names: list[str]
    pairs: Ints
    lines: Sequence[int]
    columns: Mapping[int, Sequence[Any]]  # of cells, or of whole numbers already


def _read(source: Source) -> Collection:
    table, asked = source.table, source.asked
    if not table.sample:
        raise InputError("There is no graph here: every line is blank or a comment.")
    comments = [comment for _, comment in table.comments()]
    table.numbers.mixed = escaped = ESCAPES in comments
    if literal := escaped or table.text.startswith(LITERAL_ENDS):
        asked = replace(asked, missing=(), lists="whole")
    arrows: list[str] = []
    edges, headed = None, asked.header or asked.ends or asked.format == "edge-list-header"
    if (inline := None if headed else _inline(table)) is not None:
        layout = Layout(1, notes=[f"Read each value, such as {quoted(inline[0])}, as one edge."])
        rows, asked = inline[1], replace(asked, missing=())
        arrows = [cells[1] for _, cells in rows]
    else:
        source.headings = headings_of([], max(len(cells) for _, cells in table.sample))
        if not source.chosen and not named_ends(table.sample[0][1]):
            lookalikes.check_broken_matrix(table)
        layout = headers.find(table, asked)
        if not literal:
            skip_second_header(table, layout, asked)
        rows = [row for row in table.sample if row[0] >= layout.start]
        width = max(max(layout.ends) + 1, *(len(cells) for _, cells in rows[:1] + rows), 0)
        source.headings = headings_of(layout.headings, width)
        joined = tuple(source.headings[end] for end in layout.ends)
        source.settle(header=layout.header[0] if layout.header else 0, ends=joined)
        if layout.header and (wide := [n for n, c in rows if len(c) > len(layout.headings)]):
            layout.notes.append(f"Line {wide[0]} has more values than the header has headings.")
        if not source.chosen:
            lookalikes.check_headings(joined)
        check_listed(table.lines - layout.start, twice=True)  # it may list both directions
        lookalikes.check_widths(_without_arrows(rows), layout.headings, source.chosen)
        edges = None if table.complete else _from_grid(table, layout, rows, asked)
        if edges is None and not table.complete:
            check_listed(table.lines - limits.NODES)
            rows = list(table.rows(layout.start))
    if edges is None:
        rows = without_repeats(rows, layout.header and layout.header[1], layout.notes)
        arrow_on = {line: cells[1] for line, cells in rows if cells[2:]}
        rows = _without_arrows(rows)
        if not escaped:
            lookalikes.check_widths(rows, layout.headings, source.chosen)
            if not _lone_by_intent(table, rows):
                lookalikes.check_names(rows, layout.ends, bool(layout.headings))
        edges = _from_rows(rows, layout, asked)
        arrows = arrows or [arrow_on.get(line, "") for line in edges.lines]

    said = " ".join(comments).lower()
    if re.match(r"% *bip\b", said):
        layout.notes.append("The graph is bipartite, so its two sides were named L and R.")
        edges = _two_mode(edges, "L", "R")  # KONECT numbers each side from 1
    elif source.found.ends and (layout.header or asked.ids):
        shared = (edges.names[node] for node in np.intersect1d(*edges.pairs.T))
        if kinds := two_kinds(source.found.ends, shared, asked):
            layout.notes.append(
                f"{quoted(kinds[0])} and {quoted(kinds[1])} are two kinds of node, so each name "
                "begins with its kind. If they are one kind, set ids to shared."
            )
            edges = _two_mode(edges, *(f"{kind} " for kind in kinds))
    names = _with_declared(edges.names, layout.declared)
    words = [name for name in names if not name.isdecimal() and number(name) is None]
    if words and len(words) <= len(names) // 4:
        layout.notes.append(f"Most nodes are numbers, but one is named {quoted(words[0])}.")
    if pair := spelled_alike(words):
        layout.notes.append(f"{pair} are spelled alike, but are two nodes.")
    columns = _named_columns(edges, layout, table.numbers)
    pair_kind, two_way = _declared(said, arrows, columns, edges.lines, layout.notes)
    pairs = edges.pairs
    if _BACKWARD.intersection(arrows) and len(arrows) == len(pairs):
        pairs = np.where(np.isin(arrows, [*_BACKWARD])[:, None], pairs[:, ::-1], pairs)
    if escaped:
        names = list(map(unescape, names))
        columns = {unescape(k): [unescape(x) for x in v] for k, v in columns.items()}
    graph = build(
        names,
        pairs,
        edge_attributes=columns,
        pair_kind=pair_kind,
        two_way=two_way,
        title=source.title,
        notes=layout.notes,
        lines=edges.lines,
    )
    return Collection.of(source.title, graph)


def _declared(
    comments: str,
    arrows: list[str],
    columns: dict[str, Sequence[object]],
    lines: Sequence[int],
    notes: list[str],
) -> tuple[PairKind, Flags | None]:
    """What the rows are, and which of them are undirected edges among arcs.

    Gephi says so in a column Type, which is taken out of `columns`. People type arrows, and SNAP
    and KONECT have a comment.
    """
    for name in [name for name in columns if name.lower() == "type"]:
        spellings = {cell: word(str(cell or "")) for cell in set(columns[name])}
        kinds = [spellings[cell] for cell in columns[name]]
        if set(kinds) <= {*DIRECTIONS, ""}:
            del columns[name]
            if "directed" in kinds:  # which is also what Gephi takes an empty cell for
                return PairKind.ARCS, np.isin(kinds, ["undirected", "mutual"])
            return PairKind.UNDIRECTED, None
        if DIRECTIONS.intersection(kinds):
            row = next(row for row, kind in enumerate(kinds) if kind not in {*DIRECTIONS, ""})
            notes.append(
                f"{quoted(name)} is read as an attribute, and not as each edge's direction, since "
                f"line {lines[row]} has {quoted(columns[name][row])}."
            )
    if (_FORWARD | _BACKWARD).intersection(arrows):
        return PairKind.ARCS, np.isin(arrows, [*ARROWS - _FORWARD - _BACKWARD])
    if re.match(r"% *asym\b|# *directed graph", comments):
        return PairKind.ARCS, None
    if re.match(r"% *(sym|bip)\b|# *undirected graph", comments):
        return PairKind.UNDIRECTED, None
    return PairKind.BARE, None


def _lone_by_intent(table: Table, rows: list[Row]) -> bool:
    """Whether there are names alone, each marked as the writer marks a node without edges."""
    lone = sum(len(cells) == 1 for _, cells in rows)
    return lone > 0 and lone == len(re.findall(f"(?m),{NO_TARGET},*+$", table.text))


def _inline(table: Table) -> tuple[str, list[Row]] | None:
    """The first cell and all the edges, if each cell is an edge such as "1-2" or "a->b"."""
    cells = [cell for _, row in table.sample for cell in row]
    # Jean-Luc is a name, so hyphens join words only if those recur, or are single letters.
    halves = [m for cell in cells if (match := _LINKED.fullmatch(cell)) for m in match.group(1, 3)]
    lone = all(len(row) == 1 for _, row in table.sample) or len(table.sample) == 1
    worded = len(halves) == 2 * len(cells) and lone
    worded = worded and (len(set(halves)) < len(halves) or max(map(len, halves)) == 1)
    pattern = _PAIR if all(map(_PAIR.fullmatch, cells)) else _LINKED if worded else None
    if pattern is None:
        return None
    check_listed(max(map(table.text.count, "-,;\n")))
    rows = []
    for line, row in table.rows():
        for cell in row:
            if not (match := pattern.fullmatch(cell)):
                raise InputError(f"Line {line}: {quoted(cell)} is not an edge, as the others are.")
            rows.append((line, [match[1], match[2] or "-", match[3]]))
    return cells[0], rows


def _without_arrows(rows: list[Row]) -> list[Row]:
    if not any(len(c) > 2 and c[1] in ARROWS for _, c in rows):
        return rows
    return [(n, [c[0], *c[2:]] if len(c) > 2 and c[1] in ARROWS else c) for n, c in rows]


def _from_grid(table: Table, layout: Layout, sample: list[Row], asked: Reading) -> _Edges | None:
    """The edges of a regular table, parsed by NumPy, or None if it must be read row by row."""
    found = table.grid(layout.start)
    if not found or found[0].shape[1] <= max(layout.ends) or _without_arrows(sample) != sample:
        return None
    grid, lines = found
    cells = grid[:, layout.ends].ravel()
    words = grid.dtype == object
    names, pairs = _number_words(cells.tolist()) if words else _number_integers(cells)
    if (words or asked.missing) and needs_tidying(set(names), asked):
        return None
    if "" in names or (layout.header and layout.headings[layout.ends[0]] in names):
        return None
    check_pairs(pairs, len(names))
    others = [i for i in range(grid.shape[1]) if i not in layout.ends]
    return _Edges(names, pairs, lines.tolist(), {i: grid[:, i].tolist() for i in others})


def _number_integers(ends: NDArray[Any]) -> tuple[list[str], Ints]:
    """The nodes' names in order of appearance, and each edge as two indices into them."""
    if ends.max() < 100 * limits.NODES:
        values, codes = np.arange(ends.max() + 1), ends
    else:
        values, codes = np.unique(ends, return_inverse=True)
    first = np.full(len(values), len(ends))
    np.minimum.at(first, codes, np.arange(len(ends)))
    used = np.flatnonzero(first < len(ends))
    limits.check(len(used), limits.NODES, "nodes")
    used = used[np.argsort(first[used])]
    first[used] = np.arange(len(used))
    return list(map(str, values[used].tolist())), first[codes].reshape(-1, 2)


def _number_words(ends: list[str], alone: Sequence[str] = ()) -> tuple[list[str], Ints]:
    spellings = dict.fromkeys([*ends, *alone], 0)
    if len(spellings) > 4 * limits.NODES:  # a name can come with spaces on either side
        limits.check(len(spellings), limits.NODES, "nodes")
    index: dict[str, int] = {}
    for spelling in spellings:
        spellings[spelling] = index.setdefault(node_name(spelling), len(index))
    pairs = np.fromiter(map(spellings.__getitem__, ends), np.int64, len(ends))
    return list(index), pairs.reshape(-1, 2)


def _from_rows(rows: list[Row], layout: Layout, asked: Reading) -> _Edges:
    full, alone = tidied(rows, layout, asked)
    if alone:
        where = on_lines(list(dict.fromkeys(line for line, _ in alone)))
        layout.notes.append(f"Read {counted(len(alone), 'name')} alone as a node, {where}.")
    named = [cells[end] for _, cells in full for end in layout.ends]
    names, pairs = _number_words(named, [cells[0] for _, cells in alone])
    check_pairs(pairs, len(names))
    width = max((len(cells) for _, cells in full), default=0)
    limits.check(width, limits.FEATURES, "columns", "The table")
    limits.check(width * len(full), limits.CELLS, "cells", "The table")
    others = [i for i in range(width) if i not in layout.ends]
    columns = {i: [c[i] if i < len(c) else "" for _, c in full] for i in others}
    return _Edges(names, pairs, [line for line, _ in full], columns)


def _named_columns(edges: _Edges, layout: Layout, numbers: Numbers) -> dict[str, Sequence[object]]:
    headings = headings_of(layout.headings, max(edges.columns, default=0) + 1)
    columns: dict[str, Sequence[object]] = {}
    for place, (i, values) in enumerate(edges.columns.items()):
        if layout.header and i < len(layout.headings) and not layout.headings[i]:
            continue  # row names
        if isinstance(values[0], str):
            values = numbers.column(values, edges.lines, headings[i])
        first = next((value for value in values if value is not None), None)
        if layout.header:
            columns[headings[i]] = values
        elif isinstance(first, str) and first.startswith("{"):
            records = {cell: _record(cell) for cell in set(values)}
            columns.update(columns_of([records[cell] for cell in values]))
        else:
            columns[headings[i] if place else "label" if isinstance(first, str) else "weight"] = (
                values
            )
    return columns


def _record(cell: object) -> dict[str, object]:
    """An edge's attributes, as NetworkX writes them."""
    try:
        record = literals.parse(str(cell or "{}"))
    except InputError:
        record = None
    if not isinstance(record, dict):
        raise InputError(f"{quoted(cell)} is not a dictionary of plain values.")
    return {str(key): entry for key, entry in record.items()}


def _two_mode(edges: _Edges, first: str, second: str) -> _Edges:
    """The edges with each column's nodes made distinct, by these prefixes to their names."""
    left, right = (np.unique(side, return_inverse=True) for side in edges.pairs.T)
    names = [first + edges.names[i] for i in left[0]] + [second + edges.names[i] for i in right[0]]
    names += [edges.names[i] for i in np.setdiff1d(np.arange(len(edges.names)), edges.pairs)]
    return replace(edges, names=names, pairs=np.column_stack([left[1], right[1] + len(left[0])]))


def _with_declared(names: list[str], count: int) -> list[str]:
    limits.check(count, limits.NODES, "nodes")
    if not count:
        return names
    first, known = int("0" not in names), set(names)
    return names + [name for name in map(str, range(first, first + count)) if name not in known]


FORMATS = (
    Format("edge-list-header", "Edge list with a header", lambda _: False, _read, tabular=True),
    Format("edge-list", "Edge list", lambda _: True, _read, tabular=True),
)
