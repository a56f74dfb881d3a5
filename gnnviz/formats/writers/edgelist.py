"""Write edge lists as quoted CSV, with escapes only for what would not come back as it is.

`csv` cannot be told to quote a cell because another reader would split or skip it.
"""

import re
from collections.abc import Sequence

import numpy as np

from gnnviz.errors import InputError
from gnnviz.formats.base import Writer
from gnnviz.formats.cells import Numbers, is_total, node_name, word
from gnnviz.formats.tables.ends import is_missing, may_be_list
from gnnviz.formats.tables.escapes import ESCAPES, LITERAL_ENDS, NO_TARGET
from gnnviz.formats.tables.headings import ARROWS, DIRECTIONS, is_heading
from gnnviz.graphs.graph import Graph, Value

_SIGNS = "[-=+@－＝＋＠]"
# The last character of each match is escaped.
_UNSAFE = re.compile(
    r"\A\s|\s\Z|[\x00-\x08\n-\x1f\ufeff]"  # trimmed, or taken for the end of a line
    r"|\A[#%](?!\S)"  # a comment, even in quotes
    rf'|\A{_SIGNS}|(?<=[;\t])[\s"]{{0,100}}+{_SIGNS}'  # a formula, in some spreadsheet's locale
)
_SIGNED = re.compile(r"[-+][0-9]+(\.[0-9]+)?")
_LIKE_AN_ESCAPE = re.compile(r"\\(?=u[0-9a-f]{4}|e)")
_QUOTE = re.compile(r'[,";|\t{#%]|//')


def _escaped(text: str, whole: bool) -> str | None:
    """The text with escapes, or None if it needs none."""
    if whole or not text:
        return _units(text) or r"\e"
    if _SIGNED.fullmatch(text) or not _UNSAFE.search(text):
        return None
    return _UNSAFE.sub(lambda match: _units(match[0]), _literal(text))


def _literal(text: str) -> str:
    """The text with an escape for each backslash that would otherwise start one."""
    return _LIKE_AN_ESCAPE.sub(lambda match: _units(match[0]), text)


def _units(text: str) -> str:
    digits = text.encode("utf-16-be").hex()
    return "".join(rf"\u{digits[i : i + 4]}" for i in range(0, len(digits), 4))


def _in_names(names: Sequence[str]) -> dict[str, str | None]:
    """Each name's escaped form, or None. The reader takes 3.0 for 3, and skips arrows."""
    skipped = ARROWS | ({"source"} if "target" in names else set())
    return {n: _escaped(n, n in skipped or node_name(n) != n.strip()) for n in names}


def _needs_care(name: str) -> bool:
    """Whether the reader may take a name for a missing end, a list, a total or a heading."""
    return is_missing(name) or may_be_list(name) or is_total(name) or is_heading(name)


def _in_headings(graph: Graph) -> dict[str, str | None]:
    def reserved(name: str, column: Sequence[Value]) -> bool:
        if name.lower() == "type":
            kinds = {word(str(value or "")) for value in column} - {""}
            return graph.directed or kinds <= DIRECTIONS
        return name in ("source", "target")

    return {k: _escaped(k, reserved(k, column)) for k, column in graph.edge_attributes.items()}


def _in_column(column: Sequence[Value]) -> dict[str, str | None]:
    """Each text's escaped form, or None if it would not be read as a number or as missing."""
    distinct = set(column)
    beside = ["0"] if any(isinstance(value, int | float) for value in distinct) else []

    def changes(text: str) -> bool:
        cells = [text, *beside]
        return Numbers(mixed=True).column(cells, [0] * len(cells), "")[0] != text.strip()

    return {t: _escaped(t, changes(t)) for t in distinct if isinstance(t, str)}


def _misread(column: Sequence[Value]) -> bool:
    """Whether words would be taken for missing numbers, or for numbers with a unit or groups."""
    texts = [value.strip() for value in set(column) if isinstance(value, str)]
    cells = [*texts, *(_number(value) for value in set(column) if not isinstance(value, str))]
    try:
        return bool(texts) and Numbers().column(cells, [0] * len(cells), "")[: len(texts)] != texts
    except InputError:
        return True


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _QUOTE.search(cell) else cell


def _number(value: Value) -> str:
    if isinstance(value, tuple):
        return f"({' '.join(map(repr, value))})"
    return "" if value is None else repr(value)


def _write(graph: Graph) -> bytes:
    values = list(graph.edge_attributes.values())
    escapes = [_in_names(graph.names), _in_headings(graph), *map(_in_column, values)]
    has_escapes = any(any(spellings.values()) for spellings in escapes) or any(
        map(_misread, values)
    )
    names, headings, *texts = (
        [
            (text, _quoted(new or (_literal(text) if has_escapes else text)))
            for text, new in spellings.items()
        ]
        for spellings in escapes
    )
    ends = [cell for _, cell in names]
    columns = [
        [cells[value] if isinstance(value, str) else _number(value) for value in column]
        for cells, column in zip(map(dict, texts), values, strict=True)
    ]
    literal = not has_escapes and any(map(_needs_care, graph.names))
    rows = [
        [
            *(LITERAL_ENDS if literal else "source,target").split(","),
            *(cell for _, cell in headings),
        ]
    ]
    if graph.directed:  # as Gephi says it
        rows[0].append("Type")
        columns.append(["Directed"] * len(graph.edges))
    rows += [
        [ends[u], ends[v], *c] for (u, v), *c in zip(graph.edges.tolist(), *columns, strict=True)
    ]
    alone = np.setdiff1d(np.arange(len(graph)), graph.edges).tolist()
    rows += [[ends[node], NO_TARGET, *[""] * len(columns)] for node in alone]
    body = "".join(f"{','.join(row)}\n" for row in rows)
    return (f"{ESCAPES}\n{body}" if has_escapes else body).encode()


WRITER = Writer(
    "edge-list",
    "Edge list",
    ".csv",
    "Node attributes, positions and the order of the nodes are left out; vectors become text.",
    _write,
)
