"""GML: nested lists of keys and values.

NetworkX refuses files without labels, with a label or an edge twice, or with letters past ASCII.
"""

import html
import re
from typing import Any

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import number
from gnnviz.formats.parts import Parts, Record, check_depth, check_listed, collect, numbered
from gnnviz.formats.text import line_of
from gnnviz.graphs.graph import Collection, Graph

_START = re.compile(
    r'(?:\s++|#.*+|(?!graph\b)\w++[ \t]++(?:"[^"]*+"|[^\s\[]++))*+graph\s*+\[', re.I
)
_TOKEN = re.compile(r'"[^"]*+"?|#.*+|[\[\]]|[^\s\[\]"]++')
_ENTITY = re.compile(r"&(#\d{1,7}|#x[0-9a-f]{1,6}|\w{2,10});", re.I)
_DRAWING = {"graphics", "labelgraphics", "isgroup", "gid", "edgeanchor", "key"}
Block = list[tuple[str, Any]]


def _parse(text: str) -> Block:
    stack: list[Block] = [[]]
    key = None
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token[0] == "#":
            continue
        if key is None and token == "]" and len(stack) > 1:
            stack.pop()
        elif key is None and (token[0].isalpha() or token[0] == "_"):
            key = token
        elif key is None or token == "]":
            expected = "a key" if key is None else f"a value for {quoted(key)}"
            line = line_of(text, match.start())
            raise InputError(f"Line {line}: expected {expected}, not {quoted(token)}.")
        else:
            stack[-1].append((key, [] if token == "[" else _value(token)))
            if token == "[":
                stack.append(stack[-1][-1][1])
                check_depth(len(stack) - 1)
            key = None
    if len(stack) > 1 or key:
        raise InputError("The file ends early: a bracket or a quotation mark is not closed.")
    return stack[0]


def _value(token: str) -> object:
    if token[0] == '"':
        return _ENTITY.sub(lambda match: html.unescape(match[0]), token[1:-1])
    if token.upper().lstrip("+-") in ("NAN", "INF") and token[1:2] not in "+-":
        return float(token)
    parsed = number(token)
    return token if parsed is None else parsed


def _record(block: object, own: tuple[str, ...]) -> Record:
    """A key that comes several times is a list, as NetworkX writes one."""
    lists: dict[str, list[object]] = {}
    for key, entry in block if isinstance(block, list) else []:
        name = key.lower() if key.lower() in own else key
        if key.lower() not in _DRAWING and not isinstance(entry, list):
            lists.setdefault(name, []).append(entry)
    return {key: x[0] if len(x) == 1 or key in own else x for key, x in lists.items()}


def _graph(block: Block, title: str) -> Graph:
    parts = Parts(directed=_record(block, ("directed",)).get("directed") in (1, "1"))
    nodes, edges = ([x for key, x in block if key.lower() == kind] for kind in ("node", "edge"))
    groups = set()
    for place, node in enumerate(nodes, 1):
        record = _record(node, ("id", "label"))
        key = record.pop("id", record.get("label"))
        if key is None:
            raise InputError(f"Node {place:,} has no id.")
        inner = {name.lower(): entry for name, entry in node}
        if inner.get("isgroup") == 1:
            groups.add(str(key))
        point = _record(inner.get("graphics"), ("x", "y"))
        parts.node(str(key), record, point if "x" in point else None)
    for place, edge in enumerate(edges, 1):
        record = _record(edge, ("source", "target", "id"))
        record.pop("id", None)
        if "source" not in record or "target" not in record:
            raise InputError(f"Edge {place:,} needs a source and a target.")
        parts.edge(str(record.pop("source")), str(record.pop("target")), record)
    parts.drop_groups(groups)
    return parts.graph(title, ["label", "name"])


def _read(source: Source) -> Collection:
    check_listed(max(source.text.count("source "), source.text.count("target ")))
    if len(re.findall(r"graph\s*+\[", source.text)) == 1:
        limits.check(len(re.findall(r"node\s*+\[", source.text)), limits.NODES, "nodes")
    blocks = [x for key, x in _parse(source.text) if key.lower() == "graph" and isinstance(x, list)]
    if not blocks:
        raise InputError('GML needs "graph [ ... ]".')
    titled = [(block, numbered(source.title, i, len(blocks))) for i, block in enumerate(blocks)]
    return collect(source.title, [_graph(block, title) for block, title in titled])


FORMATS = (Format("gml", "GML", lambda s: bool(_START.match(s.head)), _read),)
