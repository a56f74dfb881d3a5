"""Write edge lists as CSV, with escapes for any name that would not come back as it is."""

import csv
import io
import re
from typing import Any

import numpy as np

from gnnviz.formats.base import Writer
from gnnviz.formats.table import node_name, number, typed
from gnnviz.graphs.graph import Graph, Value

ESCAPES = r"# A backslash starts an escape: \u002c is a comma and \e is empty."
_WILD = re.compile(r"[^\w .'()&+:-]|\A\W| \Z")


def _escape(text: str, force: bool = False) -> str:
    """Hide whatever a reader would trim, convert or skip, or a spreadsheet would run."""
    if force or node_name(text) != text or text == "source":
        return _units(text) or r"\e"
    if re.fullmatch(r"-[0-9]+", text):
        return text
    return _WILD.sub(lambda match: _units(match[0]), text) or r"\e"


def _units(text: str) -> str:
    digits = text.encode("utf-16-be").hex()
    return "".join(rf"\u{digits[i : i + 4]}" for i in range(0, len(digits), 4))


def unescape(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    units = re.sub(r"\\u([0-9a-f]{4})|\\e", lambda m: chr(int(m[1], 16)) if m[1] else "", value)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _cell(value: Value) -> str:
    if isinstance(value, tuple):
        return f"({' '.join(map(repr, value))})"
    if isinstance(value, str):
        return _escape(value, typed([value, "0"])[0] != value)
    return "" if value is None else repr(value)


def _write(graph: Graph) -> bytes:
    names = [_escape(name) for name in graph.names]
    columns = [list(map(_cell, column)) for column in graph.edge_attributes.values()]
    rows = [["source", "target", *(_escape(k, k == "target") for k in graph.edge_attributes)]]
    rows += [
        [names[u], names[v], *c] for (u, v), *c in zip(graph.edges.tolist(), *columns, strict=True)
    ]
    alone = np.setdiff1d(np.arange(len(graph)), graph.edges).tolist()
    rows += [[names[node], ""] for node in alone]
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(rows)
    text = file.getvalue()
    unusual = "\\" in text or not len(graph.edges) or any(number(names[v]) is None for v in alone)
    return ((ESCAPES + "\n") * unusual + text).encode()


WRITER = Writer(
    "edge-list",
    "Edge list",
    ".csv",
    "Node attributes, positions and the order of the nodes are left out; vectors become text.",
    _write,
)
