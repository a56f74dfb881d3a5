"""Node-link JSON, as NetworkX, D3, vis.js, sigma.js and the JSON Graph Format write it.

NetworkX reads only its own dialect: it takes D3's places in the list of nodes for new nodes.
"""

from typing import Any

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats import literals
from gnnviz.formats.base import Format, Source
from gnnviz.formats.cells import number
from gnnviz.formats.parts import Parts, Record, check_listed, collect, declared
from gnnviz.graphs.build import value
from gnnviz.graphs.features import WEIGHTS
from gnnviz.graphs.graph import Collection, Graph, Value
from gnnviz.graphs.pairs import PairKind

_ENDS = (("source", "target"), ("from", "to"), ("src", "dst"), ("u", "v"), ("v", "w"))
_NODES, _EDGES = ("nodes", "vertices"), ("edges", "links", "adjacency")
_FORMAT_KEYS = {*_NODES, *_EDGES, "directed", "id", "name", "graph", *_ENDS[0], *_ENDS[1]}
_SIMULATION = ("index", "vx", "vy", "px", "py", "fx", "fy")  # what D3 adds as it runs
_SHAPE = 'Node-link JSON is an object with a list of "nodes" and a list of "edges" or "links".'


def lower(record: dict[Any, Any]) -> Record:
    """The record with keys such as "Source" in lower case. Attributes keep their case."""
    if all(type(key) is str and key.islower() for key in record):
        return dict(record)
    free = _FORMAT_KEYS - record.keys()
    return {str(k).lower() if str(k).lower() in free else str(k): v for k, v in record.items()}


def _documents(data: Any, depth: int = 0) -> list[Record]:
    """The graphs, which may be wrapped in other objects or listed."""
    if isinstance(data, list) and data and isinstance(data[0], dict) and depth < 3:
        if any(set(keys) <= lower(data[0]).keys() for keys in _ENDS):
            return [{"edges": data}] if not depth else []
        found = [_documents(item, depth + 1) for item in data[: limits.GRAPHS + 1]]
        return [document for some in found for document in some] if all(found) else []
    if not isinstance(data, dict):
        return []
    record = lower(data)
    edges = next((record[key] for key in _EDGES if record.get(key)), None)
    records = isinstance(edges, list) and isinstance(edges[0], dict)
    if records or any(isinstance(record.get(key), list | dict) for key in _NODES):
        return [record]
    inner = (_documents(x, depth + 1) for x in record.values() if depth < 3 and len(record) < 20)
    return [document for some in inner for document in some]


def _flat(record: Record) -> Record:
    for key in ("attributes", "metadata", "data", "properties"):
        if isinstance(record.get(key), dict):
            record = lower(record.pop(key)) | record
    return record


def _graph(document: Record, title: str) -> Graph:
    nodes = next((document[key] for key in _NODES if key in document), None)
    links: Any = next((document[key] for key in _EDGES if document.get(key)), [])
    if isinstance(nodes, dict):
        nodes = [
            {**x, "id": k} if isinstance(x, dict) else {"id": k, "label": x}
            for k, x in nodes.items()
        ]
    links = list(links.values()) if isinstance(links, dict) else links
    if not isinstance(nodes, list | None) or not isinstance(links, list):
        raise InputError(_SHAPE)
    if not document.keys() & _EDGES:
        raise InputError(f"{_SHAPE} This one has only: {', '.join(map(quoted, document))[:200]}.")
    limits.check(len(nodes or ()), limits.NODES, "nodes")
    check_listed(len(links))
    records = [_flat(lower(x)) if isinstance(x, dict) else {"id": x} for x in nodes or ()]
    key = next((k for k in ("id", "key", "name", "v") if all(k in r for r in records)), None)
    if key != "id" and any("id" in record for record in records):
        lacking = next(i for i, record in enumerate(records) if "id" not in record)
        raise InputError(f'Node {lacking + 1} in the list has no "id".')
    names = [record.pop(key) if key else i for i, record in enumerate(records)]
    ids = list(map(_id, names))
    by_node = "adjacency" in document and all(isinstance(row, list) for row in links)
    if by_node:  # NetworkX's adjacency_data
        rows = zip(names, links, strict=False)
        links = [
            {"source": u, "target": x.pop("id", None), **x}
            for u, row in rows
            for x in row
            if isinstance(x, dict)
        ]
    edges = [_link(link, place) for place, link in enumerate(links, 1)]
    ends = [_id(end) for pair, _ in edges for end in pair]
    if nodes is None:
        ids = list(dict.fromkeys(ends))
        names, records = list(ids), [{} for _ in ids]
    places = _places(ids, ends, key)

    options = document.get("options")
    kind = options.get("type") if isinstance(options, dict) else None
    pair_kind = declared(document.get("directed", {"directed": 1, "undirected": 0}.get(str(kind))))
    parts = Parts(PairKind.UNDIRECTED if by_node and pair_kind is PairKind.EDGES else pair_kind)
    unique = len(set(ids)) == len(ids)
    for place, (name, record) in enumerate(zip(names, records, strict=True)):
        for field in _SIMULATION if "vx" in record or record.get("index") == place else ():
            record.pop(field, None)
        shown = name if isinstance(name, str | int | float) else str(name)
        parts.index[shown if unique else f"{name} ({place})"] = place
    parts.nodes, parts.ends, parts.edges = records, places, [record for _, record in edges]
    _read_weights_as_numbers(parts)
    return parts.graph(title)


def _read_weights_as_numbers(parts: Parts) -> None:
    """Convert weights such as "1.5", which is how a table's cells arrive in JSON."""
    for key in WEIGHTS:
        texts = {edge[key] for edge in parts.edges if isinstance(edge.get(key), str)}
        numbers = {text: number(text) for text in texts if "," not in text}
        if texts and len(numbers) == len(texts) and None not in numbers.values():
            parts.notes.append(f"Read the text under {quoted(key)} as numbers.")
            for edge in parts.edges:
                if isinstance(edge.get(key), str):
                    edge[key] = numbers[edge[key]]


def _id(raw: Any) -> Value:
    return raw if type(raw) is int else value(raw)


def _places(ids: list[Value], ends: list[Value], key: str | None) -> list[int]:
    """Where each edge's ends are in the list of nodes."""
    index: dict[Value, int] = {node: i for i, node in enumerate(ids)}
    unknown = set(ends) - index.keys()
    spelled = {str(node): i for i, node in enumerate(ids)}
    # D3's older files give an edge's ends as places in the list of nodes.
    numbers = all(type(end) is int for end in unknown) and not set(ends) & index.keys()
    by_place = bool(unknown) and numbers and all(isinstance(node, str) for node in ids)
    if by_place and (key != "id" or not all(str(end) in spelled for end in unknown)):
        index = {i: i for i in range(len(ids))}
    elif len(index) < len(ids):
        twice = next(node for i, node in enumerate(ids) if index[node] != i)
        raise InputError(f"Two nodes have the {key} {quoted(twice)}.")
    else:  # 1 for "1"
        index |= {end: spelled[str(end)] for end in unknown if str(end) in spelled}
    for place, end in enumerate(ends) if unknown else ():
        if end not in index:
            raise InputError(f'Edge {place // 2 + 1} names {quoted(end)}, which is not in "nodes".')
    return list(map(index.__getitem__, ends))


def _link(link: Any, place: int) -> tuple[list[Any], Record]:
    if isinstance(link, list) and len(link) in (2, 3):
        extra = link[2] if link[2:] else None
        return link[:2], lower(extra) if isinstance(extra, dict) else {"weight": extra}
    record = _flat(lower(link)) if isinstance(link, dict) else {}
    for first, second in _ENDS:
        if record.get(first) is not None and record.get(second) is not None:
            ends = [record.pop(first), record.pop(second)]
            for key in ("key", "id", "index"):
                record.pop(key, None)
            return [x.get("id", x.get("name")) if isinstance(x, dict) else x for x in ends], record
    raise InputError(f'Edge {place} needs a "source" and a "target".')


def _read(source: Source) -> Collection:
    documents = _documents(literals.value(source))
    if not documents:
        raise InputError(_SHAPE)
    return collect(source.title, _graph, documents)


def _recognise(source: Source) -> bool:
    return literals.recognise(source) and bool(_documents(literals.value(source)))


FORMATS = (Format("node-link", "Node-link JSON", _recognise, _read),)
