"""Node-link JSON, as NetworkX and D3 write it."""

import json
import re
from dataclasses import replace
from typing import Any

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.graphs.build import build, columns_of, value
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.graphs.positions import fit

_ENDS = (("source", "target"), ("from", "to"))
_SHAPE = 'Node-link JSON is an object with a list of "nodes" and a list of "edges" or "links".'


def recognise(text: str) -> bool:
    return bool(
        re.match(r"""(\s*//.*\n)*\s*(\{\s*(["'}]|\w+\s*:|$)|\[\s*[\[{"\]])""", text[:10_000])
    )


def read(text: str, title: str) -> Collection:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        where = f"Line {error.lineno}, column {error.colno}"
        raise InputError(f"{where} is not valid JSON: {error.msg}.") from None
    except (RecursionError, ValueError):
        raise InputError("The JSON is nested too deeply, or holds too long a number.") from None
    if not isinstance(document, dict):
        raise InputError(_SHAPE)
    try:
        return Collection.of(title, _graph(_lower(document), title))
    except RecursionError:
        raise InputError("The JSON is nested too deeply.") from None


def _graph(document: dict[str, Any], title: str) -> Graph:
    nodes = document.get("nodes")
    links = document.get("edges") or document.get("links") or []
    if not isinstance(nodes, list) or not isinstance(links, list):
        raise InputError(_SHAPE)
    if not {"edges", "links"} & document.keys():
        raise InputError(f"{_SHAPE} This one has only: {', '.join(map(quoted, document))[:200]}.")
    limits.check(len(nodes), limits.NODES, "nodes")
    records = [_lower(node) if isinstance(node, dict) else {"id": node} for node in nodes]
    key = next((k for k in ("id", "name") if records and all(k in r for r in records)), None)
    if key != "id" and any("id" in record for record in records):
        lacking = next(i for i, record in enumerate(records) if "id" not in record)
        raise InputError(f'Node {lacking + 1} in the list has no "id".')
    ids = [value(record[key]) for record in records] if key else list(range(len(records)))
    edges = [_link(link, number) for number, link in enumerate(links, 1)]
    ends = [value(end) for pair, _ in edges for end in pair]

    index = {node: i for i, node in enumerate(ids)}
    names: list[Any] = [records[i][key] if key else i for i in range(len(records))]
    # D3's older files give an edge's ends as places in the list of nodes.
    by_place = not all(end in index for end in ends) and all(isinstance(end, int) for end in ends)
    if by_place and not any(isinstance(node, int) for node in ids if key):
        names = names if len(index) == len(ids) else [f"{n} ({i})" for i, n in enumerate(names)]
        index = {i: i for i in range(len(ids))}
    elif len(index) < len(ids):
        twice = next(node for i, node in enumerate(ids) if index[node] != i)
        raise InputError(f"Two nodes have the {key} {quoted(twice)}.")
    for place, end in enumerate(ends):
        if end not in index:
            raise InputError(f'Edge {place // 2 + 1} names {quoted(end)}, which is not in "nodes".')

    graph = build(
        names,
        [index[end] for end in ends],
        node_attributes=columns_of(records, skip=[key or "id"]),
        edge_attributes=columns_of([data for _, data in edges], skip=["key"]),
        directed=document.get("directed") is True,
        title=title,
    )
    return _with_positions(graph)


def _lower(record: dict[str, Any]) -> dict[str, Any]:
    """The format's own keys in lower case. Attributes keep theirs."""
    own = {"nodes", "edges", "links", "directed", "id", "name", *_ENDS[0], *_ENDS[1]}
    return {k.lower() if k.lower() in own - record.keys() else k: v for k, v in record.items()}


def _link(link: Any, number: int) -> tuple[list[Any], dict[str, Any]]:
    if isinstance(link, list) and len(link) == 2:
        return link, {}
    record = _lower(link) if isinstance(link, dict) else {}
    for keys in _ENDS:
        if all(key in record for key in keys):
            ends = [record.pop(key) for key in keys]
            return [end.get("id") if isinstance(end, dict) else end for end in ends], record
    raise InputError(f'Edge {number} needs a "source" and a "target".')


def _with_positions(graph: Graph) -> Graph:
    columns = graph.node_attributes
    points = columns.get("pos") or list(
        zip(columns.get("x", ()), columns.get("y", ()), strict=False)
    )
    try:
        xy = np.array(points, float)
    except ValueError:
        return graph
    usable = xy.shape == (len(graph), 2) and (np.abs(xy) < 1e100).all() and np.ptp(xy, axis=0).any()
    return replace(graph, positions=fit(xy)) if usable else graph
