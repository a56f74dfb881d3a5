"""GraphML, with yEd's labels and positions.

NetworkX drops the nodes of nested graphs, ignores defaults, fails on types that it does not know
and expands entities.
"""

import re
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from gnnviz.errors import InputError, quoted
from gnnviz.formats import literals
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import number
from gnnviz.formats.graph_files import xmltree
from gnnviz.formats.graph_files.xmltree import children, required
from gnnviz.formats.parts import Parts, Record, collect, declared
from gnnviz.graphs.features import attributes_in
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.graphs.pairs import PairKind

EXPORTED_GRAPH = "gnnviz"  # the id of a graph whose names and positions are kept as they are
JSON_KEY = "json."  # starts the id of a key whose values are JSON: vectors, or mixed types
POSITION_KEYS = ("position.x", "position.y")
_GEPHI_DRAWING = ("r", "g", "b", "size", "x", "y", "z")


@dataclass(frozen=True)
class _Keys:
    kinds: dict[str, tuple[str, str]]  # by id, the attribute's name and type
    defaults: dict[str, Record]  # for nodes, and for edges

    @classmethod
    def of(cls, root: Element) -> "_Keys":
        keys = cls({}, {"node": {}, "edge": {}})
        for key in children(root, "key"):
            key_id = required(key, "id")
            name = key_id if key_id in POSITION_KEYS else key.get("attr.name", key_id)
            kind = "json" if key_id.startswith(JSON_KEY) else key.get("attr.type", "string").lower()
            keys.kinds[key_id] = (name, "drawing" if key.get("yfiles.type") else kind)
            for default in children(key, "default"):
                for owner, record in keys.defaults.items():
                    if key.get("for", "all") in (owner, "all") and not len(default):
                        record[name] = xmltree.typed(default.text or "", kind)
        return keys

    def record(self, element: Element) -> Record:
        record = dict(self.defaults[element.tag])
        for data in element:
            if data.tag != "data":
                continue
            key_id = required(data, "key")
            name, kind = self.kinds.get(key_id) or (key_id, "string")
            if kind == "json":
                record[name] = literals.parse(data.text or "null")
            elif len(data):
                labels = (x for x in data.iter() if x.tag in ("nodelabel", "edgelabel", "label"))
                texts = ((x.text or "").strip() or x.get("Text") for x in labels)
                if text := next(filter(None, texts), None):
                    record.setdefault("label", text)
            elif kind != "drawing":
                record[name] = xmltree.typed(data.text or "", kind)
        return record


def _point(node: Element, record: Record) -> object:
    if POSITION_KEYS[0] in record:
        return [record.pop(key, None) for key in POSITION_KEYS]
    if {"r", "g", "b", "size"} <= record.keys():
        drawing = {key: record.pop(key, None) for key in _GEPHI_DRAWING}
        return (drawing["x"], -drawing["y"]) if isinstance(drawing["y"], int | float) else None
    for box in (x for data in children(node, "data") for x in data.iter("geometry")):
        x, y, width, height = (number(box.get(k, "")) or 0 for k in ("x", "y", "width", "height"))
        return x + width / 2, y + height / 2
    return None


def _graph(top: Element, keys: _Keys, title: str) -> Graph:
    parts, groups = Parts(declared(top.get("edgedefault", "").lower() == "directed")), set()
    for node in top.iter("node"):
        record = keys.record(node)
        parts.node(required(node, "id"), record, _point(node, record))
        if any(child.tag == "graph" for child in node):
            groups.add(required(node, "id"))
    for graph in top.iter("graph"):
        default = "true" if graph.get("edgedefault", "").lower() == "directed" else "false"
        for edge in children(graph, "edge"):
            arc = edge.get("directed", default).lower() == "true"
            parts.edge(
                required(edge, "source"), required(edge, "target"), keys.record(edge), arc=arc
            )
    if parts.edges and not parts.arcs:
        parts.pair_kind = PairKind.EDGES
    if next(top.iter("hyperedge"), None) is not None:
        raise InputError("The graph has hyperedges, which join more than two nodes.")
    parts.drop_groups(groups)
    exported = top.get("id") == EXPORTED_GRAPH
    # igraph, graph-tool and yEd make up the ids n0, n1 and so on, and keep the names elsewhere.
    made_up = not exported and all(re.fullmatch(r"n\d+(::n\d+)*", str(key)) for key in parts.index)
    built = parts.graph(title, ("name", "label") if made_up else (), fitted=exported)
    if not exported:
        return built
    chosen = {data.get("key"): data.text or "" for data in children(top, "data")}
    features, labels = chosen.get("features"), chosen.get("edge_labels")
    return replace(
        built,
        features=features if features in built.node_attributes else None,
        edge_labels=labels if attributes_in(labels, built.edge_attributes) else None,
        direction="both" if chosen.get("direction") == "both" else "in",
    )


def _read(source: Source) -> Collection:
    root = xmltree.parse(source.text)
    tops = list(children(root, "graph"))
    if root.tag != "graphml":
        raise InputError(f"This XML is neither GraphML nor GEXF: it holds {quoted(root.tag)}.")
    if not tops:
        raise InputError("The GraphML has no <graph>.")
    keys = _Keys.of(root)
    return collect(source.title, lambda top, title: _graph(top, keys, title), tops)


def _recognise(source: Source) -> bool:
    """Whether this is any XML but GEXF. Other XML then gets an error, and is no edge list."""
    return xmltree.root_name(source.head) not in (None, "gexf") or (
        source.head.lstrip().startswith(("<?xml", "<graphml")) and "<gexf" not in source.head
    )


FORMATS = (Format("graphml", "GraphML", _recognise, _read),)
