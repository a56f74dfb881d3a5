"""GEXF, of any version.

NetworkX refuses what Gephi writes today, and takes a group for a node.
"""

from xml.etree.ElementTree import Element

from gnnviz.errors import InputError
from gnnviz.formats.base import Format, Source
from gnnviz.formats.graph_files import xmltree
from gnnviz.formats.graph_files.xmltree import children, required
from gnnviz.formats.parts import Parts, Record
from gnnviz.graphs.graph import Collection
from gnnviz.graphs.pairs import PairKind

Kinds = dict[str, tuple[str, str]]  # by id, an attribute's name and type


def _declared(graph: Element, owner: str) -> tuple[Kinds, Record]:
    kinds, defaults = {}, {}
    for group in children(graph, "attributes"):
        for attribute in children(group, "attribute") if group.get("class") == owner else ():
            key_id = required(attribute, "id")
            kinds[key_id] = name, kind = (
                attribute.get("title", key_id),
                attribute.get("type", "").lower(),
            )
            for default in children(attribute, "default"):
                defaults[name] = xmltree.typed(default.text or "", kind)
    return kinds, defaults


def _record(element: Element, kinds: Kinds, defaults: Record) -> Record:
    record = dict(defaults)
    for key, kind in (("label", "string"), ("weight", "double"), ("kind", "string")):
        if key in element.attrib:
            record[key] = xmltree.typed(element.attrib[key], kind)
    for entry in children(element, "attvalues", "attvalue"):
        key_id = entry.get("for") or required(entry, "id")
        name, kind = kinds.get(key_id) or (key_id, "string")
        if name != "networkx_key":
            record[name] = xmltree.typed(entry.get("value", ""), kind)
    return record


def _read(source: Source) -> Collection:
    graph = next(children(xmltree.parse(source.text), "graph"), None)
    if graph is None:
        raise InputError("The GEXF has no <graph>.")
    parts = Parts(PairKind.EDGES, y_up=True)
    if graph.get("mode") == "dynamic":
        parts.notes.append("The graph changes over time; all its nodes and edges were kept.")
    declared = _declared(graph, "node")
    # A group holds its nodes, or they name it as their parent.
    groups = {node.get("pid", "") for node in graph.iter("node")}
    groups |= {parent.get("for", "") for parent in graph.iter("parent")}
    for node in graph.iter("node"):
        point = next((position.attrib for position in children(node, "position")), None)
        parts.node(required(node, "id"), _record(node, *declared), point)
        if next(children(node, "nodes", "node"), None) is not None:
            groups.add(required(node, "id"))
    declared, default = _declared(graph, "edge"), graph.get("defaultedgetype", "undirected")
    for edge in graph.iter("edge"):
        ends = required(edge, "source"), required(edge, "target")
        parts.edge(*ends, _record(edge, *declared), arc=edge.get("type", default) == "directed")
    parts.drop_groups(groups & parts.index.keys())
    return Collection.of(source.title, parts.graph(source.title, ["label"]))


FORMATS = (Format("gexf", "GEXF", lambda s: xmltree.root_name(s.head) == "gexf", _read),)
