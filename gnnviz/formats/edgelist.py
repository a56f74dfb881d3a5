"""Edge lists: two node names a line, then any values of that edge. A name alone is a node."""

import ast
import re
import unicodedata
from collections.abc import Mapping

from gnnviz.errors import InputError, counted, quoted
from gnnviz.formats.lookalikes import check_names, check_widths, refuse_matrix
from gnnviz.formats.table import Row, number, rows_of
from gnnviz.graphs.build import build, columns_of
from gnnviz.graphs.graph import Collection

_SOURCES = r"source|src|from|start|head|origin"
_TARGETS = r"target|tgt|dst|dest|destination|to|end|tail"
_SUFFIX = r"(node|vertex)?(id|name)?"
_NUMBERED = r"(node|vertex|id|user|person|character|actor|protein|gene|name)(id)?"
_HEADINGS = (
    (f"({_SOURCES}){_SUFFIX}", f"({_TARGETS}){_SUFFIX}"),
    (f"{_NUMBERED}[1a]", f"{_NUMBERED}[2b]"),
)
_PAIR = re.compile(r"\d+( *[-–] *| +)\d+")
_ARROWS = {"-", "--", "->", "<->", "–", "→"}


def read(text: str, title: str) -> Collection:
    rows = rows_of(text)
    if not rows:
        raise InputError("There is no graph here: every line is blank or a comment.")
    refuse_matrix(rows)
    notes: list[str] = []
    if all(_PAIR.fullmatch(cell) for _, cells in rows for cell in cells):
        notes.append(f"Read each value, such as {quoted(rows[0][1][0])}, as one edge.")
        rows = [(line, re.findall(r"\d+", cell)) for line, cells in rows for cell in cells]
    headings, ends, rows = _split_header(rows, notes)
    index: dict[str, int] = {}
    pairs: list[int] = []
    records: list[Mapping[str, object]] = []
    alone = []
    rows = [(n, [c[0], *c[2:]] if len(c) > 2 and c[1] in _ARROWS else c) for n, c in rows]
    check_widths(rows, headings)
    for line, cells in rows:
        if len(cells) == 1 and 0 in ends:
            alone.append((line, cells[0]))
            index.setdefault(_name(cells[0]), len(index))
            continue
        if len(cells) <= max(ends) or not all(cells[end] for end in ends):
            raise InputError(f"Line {line} lacks one of an edge's two nodes.")
        pairs += [index.setdefault(_name(cells[end]), len(index)) for end in ends]
        records.append(_values(cells, headings, ends, line))
    check_names(rows, ends, alone, bool(pairs))
    if alone:
        notes.append(
            f"Read {counted(len(alone), 'line')} with one name as a node, from line {alone[0][0]}."
        )

    words = [name for name in index if number(name) is None]
    if words and len(words) <= len(index) // 4:
        notes.append(f"Most nodes are numbers, but one is named {quoted(words[0])}.")

    kinds = {str(v).lower() for record in records for k, v in record.items() if k.lower() == "type"}
    gephi = kinds <= {"directed", "undirected"}
    graph = build(
        index,
        pairs,
        edge_attributes=columns_of(
            records, skip=[h for h in headings if gephi and h.lower() == "type"]
        ),
        directed=gephi and "directed" in kinds,
        title=title,
        notes=notes,
    )
    return Collection.of(title, graph)


def _name(cell: str) -> str:
    """NumPy and spreadsheets write node 3 as 3.0 or 3.000e+00."""
    if cell.isascii() and cell.isdigit():
        return cell
    plain = unicodedata.normalize("NFKC", cell)
    if not re.fullmatch(r"\d{1,15}(\.0+)?|\d(\.\d+)?[eE]\+\d\d", plain, re.ASCII):
        return cell
    return str(int(float(plain))) if float(plain).is_integer() else cell


def _split_header(
    rows: list[Row], notes: list[str]
) -> tuple[list[str], tuple[int, int], list[Row]]:
    """The column names, the columns that hold an edge's ends, and the rows below."""
    for place, (line, cells) in enumerate(rows[:10]):
        ends = _named_ends(cells)
        # "node1 node2" is an edge, not a header, if those names come up again.
        if ends and not any(
            cells[e] in c and c != cells for _, c in rows[place + 1 :] for e in ends
        ):
            if place:
                notes.append(f"Skipped the text above the header on line {line}.")
            body = [row for row in rows[place + 1 :] if row[1] != cells]
            if body and all(len(c) == len(cells) + 1 for _, c in body):  # R's row names
                body = [(n, c[1:]) for n, c in body]
            return cells, ends, body

    numeric = [len(c) > 1 and all(number(x) is not None for x in c[:2]) for _, c in rows[:200]]
    start = numeric.index(True) if True in numeric else 0
    above = {cell for _, cells in rows[:start] for cell in cells[:2]}
    wordy = all(number(cell) is None for cell in above)
    if 0 < start <= 5 and wordy and not any(above & set(c[:2]) for _, c in rows[start:]):
        rest = [flag for flag, (_, c) in zip(numeric[start:], rows[start:], strict=False) if c[1:]]
        if all(rest):  # words above nothing but numbers
            notes.append(f"Read the text above line {rows[start][0]} as a header.")
            fits = len(rows[start - 1][1]) == len(rows[start][1])
            return rows[start - 1][1] if fits else [], (0, 1), rows[start:]
    weights = [number(cells[2]) is not None for _, cells in rows[:200] if len(cells) > 2]
    if len(rows[0][1]) > 2 and len(weights) > 1 and not weights[0] and all(weights[1:]):
        notes.append(f"Read line {rows[0][0]} as a header.")
        return rows[0][1], (0, 1), rows[1:]
    return [], (0, 1), rows


def _named_ends(cells: list[str]) -> tuple[int, int] | None:
    words = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
    for patterns in _HEADINGS:
        first, second = ([i for i, w in enumerate(words) if re.fullmatch(p, w)] for p in patterns)
        if first and second:
            return first[0], second[0]
    return None


def _values(
    cells: list[str], headings: list[str], ends: tuple[int, int], line: int
) -> Mapping[str, object]:
    if len(cells) == 3 and cells[2].startswith("{"):  # as NetworkX writes them
        try:
            record = ast.literal_eval(cells[2])
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            record = None
        if not isinstance(record, dict):
            raise InputError(
                f"Line {line}: {quoted(cells[2])} is not a dictionary of plain values."
            )
        return {str(key): entry for key, entry in record.items()}
    record = {}
    for column, cell in enumerate(cells):
        if column not in ends and cell:
            parsed = number(cell)
            name = headings[column] if column < len(headings) else f"column {column + 1}"
            if not headings and column == 2:
                name = "label" if parsed is None else "weight"
            if name:
                record[name] = cell if parsed is None else parsed
    return record
