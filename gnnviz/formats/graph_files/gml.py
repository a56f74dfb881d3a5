"""GML, parsed by NetworkX.

It is given the file as one attribute of an empty graph, since it would refuse the graphs of
igraph, yEd and Newman that repeat an edge or lack a label, and any file of several.
"""

import re
from typing import Any

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import number
from gnnviz.formats.parts import Parts, Record, check_listed, check_nesting, collect, declared
from gnnviz.graphs.graph import Collection, Graph

_START = re.compile(
    r'(?:\s++|#.*+|(?!graph\b)\w++[ \t]++(?:"[^"]*+"|[^\s\[]++))*+graph\s*+\[', re.I
)
_ENTRY = re.compile(r'#.*+|([^\W\d][^\s\[\]"]*+)(\s*+)("[^"]*+"|[^\s\[\]"]++|\[)')
_FORMAT_KEYS = {"graph", "node", "edge", "id", "label", "source", "target", "directed", "x", "y"}
_DRAWING = {"graphics", "labelgraphics", "isgroup", "gid", "edgeanchor", "key"}


def _strict(entry: re.Match[str]) -> str:
    """An entry as NetworkX takes it: a number or a one-line string, under a key in hexadecimal.

    Programs write keys such as _pos and x.y, which it would refuse.
    """
    key, gap, value = entry.groups("")
    key = key.lower() if key.lower() in _FORMAT_KEYS | _DRAWING else key
    if (parsed := number(value)) is not None:
        value = str(parsed) if isinstance(parsed, int) else f"{parsed:.17e}".upper()
    elif value.upper().lstrip("+-") in ("NAN", "INF"):
        value = "NAN"
    elif value != "[":
        gap, value = gap + "\n" * value.count("\n"), value.strip('"').replace("\n", "&#10;")
        value = f'"{value}"'
    return f"k{key.encode().hex()} {gap}{value}" if key else ""


def _entries(block: object) -> Record:
    pairs = block.items() if isinstance(block, dict) else ()
    return {bytes.fromhex(key[1:]).decode(): entry for key, entry in pairs}


def _all(entry: Any) -> list[Any]:
    """All the values of a key. NetworkX gives a list only if the key came several times."""
    return entry if isinstance(entry, list) else [] if entry is None else [entry]


def _kept(entries: Record) -> Record:
    plain = {k: v for k, v in entries.items() if k not in _DRAWING and not isinstance(v, dict)}
    return {k: next(iter(_all(v)), None) if k in _FORMAT_KEYS else v for k, v in plain.items()}


def _graph(block: object, title: str) -> Graph:
    graph, groups = _entries(block), set()
    parts = Parts(declared(graph.get("directed", 0)))
    for place, node in enumerate(map(_entries, _all(graph.get("node"))), 1):
        record, point = _kept(node), _entries(node.get("graphics"))
        if (key := record.pop("id", record.get("label"))) is None:
            raise InputError(f"Node {place:,} has no id.")
        groups |= {str(key)} if node.get("isgroup") == 1 else set()
        parts.node(str(key), record, point if "x" in point else None)
    for place, record in enumerate(map(_kept, map(_entries, _all(graph.get("edge")))), 1):
        record.pop("id", None)
        if "source" not in record or "target" not in record:
            raise InputError(f"Edge {place:,} needs a source and a target.")
        parts.edge(str(record.pop("source")), str(record.pop("target")), record)
    parts.drop_groups(groups)
    return parts.graph(title, ["label", "name"])


def _read(source: Source) -> Collection:
    import networkx as nx

    check_listed(max(source.text.count("source "), source.text.count("target ")))
    if len(re.findall(r"graph\s*+\[", source.text)) == 1:
        limits.check(len(re.findall(r"node\s*+\[", source.text)), limits.NODES, "nodes")
    check_nesting(source.text)
    try:
        lines = f"graph [ file [ {_ENTRY.sub(_strict, source.text)}\n] ]".split("\n")
        blocks = _all(_entries(nx.parse_gml(lines, "id").graph["file"]).get("graph"))
    except (nx.NetworkXError, ValueError, IndexError, RecursionError) as error:
        at = re.search(r"at \((\d+),", str(error))
        line = min(int(at[1]) if at else limits.LINES, source.text.count("\n") + 1)
        raise InputError(
            f"The GML is broken by line {line}: each key needs a value, "
            "and each bracket and quotation mark must be closed."
        ) from None
    if not blocks:
        raise InputError('GML needs "graph [ ... ]".')
    return collect(source.title, _graph, blocks)


FORMATS = (Format("gml", "GML", lambda s: bool(_START.match(s.head)), _read),)
