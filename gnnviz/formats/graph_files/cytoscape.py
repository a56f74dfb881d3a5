"""Cytoscape's JSON. NetworkX reads only its own dialect, and not the flat list of elements."""

from typing import Any

from gnnviz.errors import InputError
from gnnviz.formats import literals
from gnnviz.formats.base import Format, Source
from gnnviz.formats.graph_files.code import node_of
from gnnviz.formats.graph_files.nodelink import lower
from gnnviz.formats.parts import Parts, declared
from gnnviz.graphs.graph import Collection

_BOOKKEEPING = ("SUID", "selected", "shared_name", "shared_interaction", "id_original")


def _elements(data: Any) -> list[Any] | None:
    if isinstance(data, dict):
        data = next((x for key, x in data.items() if str(key).lower() == "elements"), data)
    if isinstance(data, dict):
        groups = [lower(data).get(key, []) for key in ("nodes", "edges")]
        data = groups[0] + groups[1] if all(isinstance(x, list) for x in groups) else None
    if not isinstance(data, list) or not data or not isinstance(data[0], dict):
        return None
    return data if isinstance(_field(data[0], "data"), dict) and "id" not in data[0] else None


def _field(element: Any, name: str) -> Any:
    return element.get(name, element.get(name.title())) if isinstance(element, dict) else None


def _read(source: Source) -> Collection:
    document = literals.value(source)
    elements = _elements(document)
    if elements is None:
        raise InputError('Cytoscape JSON has "elements", each of them with its "data".')
    parts = Parts(declared(_field(document, "directed")))
    edges, parents = [], set()
    for place, element in enumerate(elements, 1):
        if not isinstance(_field(element, "data"), dict):
            raise InputError(f'Element {place:,} has no "data".')
        record = {k: v for k, v in lower(_field(element, "data")).items() if k not in _BOOKKEEPING}
        node_id = record.pop("id", None)
        if "source" in record and "target" in record and element.get("group") != "nodes":
            edges.append(record)
        elif (
            node_id is None
            or element.get("group") == "edges"
            or record.keys() & {"source", "target"} == {"target"}
        ):
            raise InputError(f'Element {place:,} needs an "id", or a "source" and a "target".')
        else:
            if str(record.get("value")) == str(node_id):  # NetworkX's copy of the id
                record.pop("value", None)
            parents.add(str(record.get("parent")))
            parts.node(node_of(node_id), record, element.get("position"))
    for record in edges:
        parts.edge(node_of(record.pop("source")), node_of(record.pop("target")), record)
    parts.drop_groups({key for key in parents if key in parts.index})
    return Collection.of(source.title, parts.graph(source.title, ["name"]))


def _recognise(source: Source) -> bool:
    return literals.recognise(source) and _elements(literals.value(source)) is not None


FORMATS = (Format("cytoscape", "Cytoscape JSON", _recognise, _read),)
