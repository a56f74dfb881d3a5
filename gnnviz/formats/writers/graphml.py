"""Write GraphML. NetworkX's writer refuses vectors, and writes text that XML cannot hold."""

import json
import re
from collections.abc import Sequence
from html import escape

from gnnviz.formats.base import Writer
from gnnviz.formats.graph_files.graphml import EXPORTED_GRAPH, JSON_KEY, POSITION_KEYS
from gnnviz.graphs.graph import Columns, Graph, Value

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _xml(text: str) -> str:
    plain = _NOT_XML.sub(lambda match: f"\\u{ord(match[0]):04x}", escape(text))
    return re.sub("[\t\n\r`\ufeff]", lambda match: f"&#{ord(match[0])};", plain)


def _key(key_id: str, owner: str, name: str, kind: str) -> str:
    return f'  <key id="{key_id}" for="{owner}" attr.name="{_xml(name)}" attr.type="{kind}"/>'


def _cells(key_id: str, texts: Sequence[str | None]) -> list[str]:
    return ["" if text is None else f'<data key="{key_id}">{_xml(text)}</data>' for text in texts]


def _columns(columns: Columns, owner: str, keys: list[str]) -> list[list[str]]:
    written = []
    for place, (name, column) in enumerate(columns.items()):
        present: list[Value] = [value for value in column if value is not None]
        kinds, key_id = set(map(type, present)), f"{owner}{place}"
        kind = "long" if kinds == {int} else "double" if kinds <= {int, float} else "string"
        plain = all(isinstance(v, str) and v.strip() and not _NOT_XML.search(v) for v in present)
        if kind == "string" and not plain:
            key_id = JSON_KEY + key_id
        spell = json.dumps if key_id.startswith(JSON_KEY) else str
        keys.append(_key(key_id, owner, name, kind))
        written.append(
            _cells(key_id, [None if value is None else spell(value) for value in column])
        )
    return written


def _write(graph: Graph) -> bytes:
    keys: list[str] = []
    nodes = _columns(graph.node_attributes, "node", keys)
    edges = _columns(graph.edge_attributes, "edge", keys)
    if graph.positions is not None:
        for key_id, axis in zip(POSITION_KEYS, graph.positions.T.tolist(), strict=True):
            name = key_id if key_id[-1] in graph.node_attributes else key_id[-1]  # x or y, if free
            keys.append(_key(key_id, "node", name, "double"))
            nodes.append(_cells(key_id, list(map(repr, axis))))
    body = []
    choices = {"features": graph.features, "edge_labels": graph.edge_labels}
    for key, choice in (
        choices | {"direction": "both" if graph.direction == "both" else None}
    ).items():
        if choice is not None:
            keys.append(_key(key, "graph", key, "string"))
            body += _cells(key, [choice])
    ids = list(map(_xml, graph.names))
    body += [
        f'<node id="{name}">{"".join(data)}</node>' for name, *data in zip(ids, *nodes, strict=True)
    ]
    body += [
        f'<edge source="{ids[u]}" target="{ids[v]}"'
        + (f">{''.join(data)}</edge>" if any(data) else "/>")
        for (u, v), *data in zip(graph.edges.tolist(), *edges, strict=True)
    ]
    kind = "directed" if graph.directed else "undirected"
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *keys,
        f'  <graph id="{EXPORTED_GRAPH}" edgedefault="{kind}">',
        *(f"    {line}" for line in body),
        "  </graph>",
        "</graphml>\n",
    ]
    return "\n".join(lines).encode()


WRITER = Writer(
    "graphml", "GraphML", ".graphml", "Control characters in names are spelled out.", _write
)
