"""What people paste from code: a list of pairs, an edge_index or an adjacency dict."""

from collections.abc import Hashable
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted, quoted
from gnnviz.formats import literals
from gnnviz.formats.base import Format, Source
from gnnviz.formats.parts import Parts, check_listed, collect
from gnnviz.formats.reading import AmbiguousError
from gnnviz.graphs.build import build, check_pairs, value
from gnnviz.graphs.graph import Collection, Floats, Graph
from gnnviz.graphs.pairs import PairKind

_SHAPES = 'Give "nodes" and "edges", a list of pairs, an edge_index, an adjacency dict or a matrix.'


def numbers_of(data: Any) -> Floats | None:
    """Rows of numbers that all have one length, as an array."""
    if not isinstance(data, list) or not data or not all(isinstance(row, list) for row in data):
        return None
    if not set(map(type, chain.from_iterable(data))) <= {int, float, bool}:
        return None
    try:
        return np.array(data, float)
    except (ValueError, OverflowError):
        return None


def key_of(source: Source) -> str | None:
    """Which format a literal is, from its shape and from the words round it."""
    if not literals.recognise(source):
        return None
    data = _unwrapped(literals.value(source))
    if isinstance(data, dict):
        return "pairs" if _is_many(data) else "adjacency-dict"
    if not isinstance(data, list) or not data:
        raise InputError(f"There is no graph here. {_SHAPES}")
    check_listed(len(data), twice=True)
    words = source.head[:2000].split("[")[0].lower() + source.text[-100:].rpartition("]")[2]
    numbers = numbers_of(data) if len(data) <= 2 or _is_square(data) else None
    if numbers is None:
        lengths = {len(row) if isinstance(row, list) else -1 for row in data}
        ragged = -1 not in lengths and (min(lengths) < 2 or max(lengths) > 3 or len(lengths) > 1)
        flat = ragged and all(type(x) is int and 0 <= x < len(data) for row in data for x in row)
        if flat and len(lengths) == 1 and {x for row in data for x in row} <= {0, 1}:
            raise InputError(f"The matrix has {len(data):,} rows and {len(data[0]):,} columns.")
        return "adjacency-dict" if flat else "pairs"
    size, width = numbers.shape
    tuples = "(" in source.head.partition("[")[2][:3] or _starts_with_pair(source)
    if size != width:
        return "edge-index" if size == 2 and not (tuples and width == 3) else "pairs"
    hollow, bits = not numbers.diagonal().any(), np.isin(numbers, (0, 1)).all()
    fractions = (numbers[:, :2] != np.floor(numbers[:, :2])).any()
    if size > 3 or size == 1 or "adj" in words or "matrix" in words or fractions:
        return "matrix"
    choices = {"matrix": f"a {size}×{size} adjacency matrix", "pairs": counted(size, "edge")}
    if size == 3:
        if bits or (hollow and not tuples and (numbers == numbers.T).all()):
            return "matrix"
        if tuples or "edge" in words or not hollow:
            return "pairs"
        raise AmbiguousError("This is as much a matrix as a list of weighted edges.", choices)
    same = numbers[0, 1] == numbers[1, 0]  # then both readings give the same edges
    if tuples or ".t" in words.lower():
        return "pairs"
    if "edge_index" in words or isinstance(literals.value(source), dict):
        return "edge-index" if "edge_index" in source.head else "pairs"
    if not hollow and not bits:
        del choices["matrix"]
    if not same:
        choices["edge-index"] = "an edge_index, with one edge a column"
    if len(choices) == 1 or "edges" in words:
        return "pairs"
    raise AmbiguousError("Two rows of two numbers can be read in several ways.", choices)


def _starts_with_pair(source: Source) -> bool:
    return source.head.lstrip().startswith("(") or ".add_edge(" in source.head


def _is_square(data: list[Any]) -> bool:
    return all(isinstance(row, list) and len(row) == len(data) for row in data)


def _is_many(data: dict[Any, Any]) -> bool:
    """Whether each key holds a whole graph's pairs, as in SNAP's sets of graphs.

    The pairs could also be one node's neighbours and weights, but a neighbour would not repeat.
    """
    tables = list(map(numbers_of, islice(data.values(), 20)))
    firsts = [table[:, 0] for table in tables if table is not None and table.shape[1] == 2]
    repeats = sum(len(set(column)) < len(column) for column in firsts)
    return len(firsts) == len(tables) and 2 * repeats >= len(tables) > 0


def _unwrapped(data: Any) -> Any:
    """The list inside {"edges": [...]} or {"edge_index": [...]}."""
    for key in ("edge_index", "edges", "links", "matrix", "adjacency_matrix", "adj"):
        inner = data.get(key) if isinstance(data, dict) else None
        if isinstance(inner, list) and inner and isinstance(inner[0], list):
            return inner
    return data


def data_of(source: Source) -> Any:
    return _unwrapped(literals.value(source))


def node_of(raw: Any) -> Hashable:
    """A node's name as text. JSON makes every key text, so 1 and "1" are one node."""
    if raw is None or isinstance(raw, dict):
        raise InputError(f"{quoted(raw)} is not a node's name. {_SHAPES}")
    return (
        str(tuple(raw)) if isinstance(raw, list) else str(raw if type(raw) is int else value(raw))
    )


def _values(raw: Any) -> dict[str, Any]:
    if isinstance(raw, dict):
        return {str(key): entry for key, entry in raw.items()}
    return {"label" if isinstance(raw, str) else "weight": raw}


def _read_pairs(source: Source) -> Collection:
    data = data_of(source)
    if isinstance(data, dict) and _is_many(data):
        title = source.title
        return collect(title, lambda key, _: _from_pairs(data[key], f"{title} #{key}"), list(data))
    if (
        isinstance(data, list)
        and len(data) == 2
        and not isinstance(data[0], list)
        and _starts_with_pair(source)
    ):
        data = [data]  # one pair alone
    graph = _from_pairs(data, source.title, literals.value(source), _declared_in(source))
    return Collection.of(source.title, graph)


def _declared_in(source: Source) -> PairKind:
    """What pasted pairs stand for, going by a NetworkX class or the word `edge_index`."""
    if "DiGraph(" in source.head:
        return PairKind.ARCS
    if "MultiGraph(" in source.head:
        return PairKind.EDGES
    return PairKind.MATRIX if "edge_index" in source.head else PairKind.BARE


def _from_pairs(
    data: Any, title: str, document: Any = None, pair_kind: PairKind = PairKind.BARE
) -> Graph:
    if not isinstance(data, list):
        raise InputError(f"This is not a list of pairs. {_SHAPES}")
    parts = Parts(pair_kind)
    numbers = numbers_of(data) if len(data) > limits.EDGES else None
    if numbers is not None and numbers.shape[1] > 1:
        names, pairs = np.unique(numbers[:, :2], return_inverse=True)
        check_pairs(pairs.reshape(-1, 2), len(names))
    for place, item in enumerate(data, 1):
        if not isinstance(item, list) or len(item) not in (2, 3):
            raise InputError(f"Item {place:,}, {quoted(item)}, is not a pair of nodes. {_SHAPES}")
        parts.edge(node_of(item[0]), node_of(item[1]), *map(_values, item[2:]))
    if not isinstance(document, dict):
        return parts.graph(title)
    # graph2vec and Karate Club keep "features" beside the edges, by node.
    others = {str(key): content for key, content in document.items() if content is not data}
    for key in ("features", "labels"):
        if isinstance(column := others.get(key), dict | list):
            for node, entry in column.items() if isinstance(column, dict) else enumerate(column):
                parts.nodes[parts.touch(node_of(node))][key] = entry
            del others[key]
    if others:
        parts.notes.append(f"Left out {', '.join(map(quoted, list(others)[:5]))}.")
    graph = parts.graph(title)
    return replace(graph, features=next(iter(graph.node_attributes), None))


def _read_edge_index(source: Source) -> Collection:
    """Read an edge_index. As in PyG, the nodes run from 0 to the largest number."""
    numbers = numbers_of(data_of(source))
    if numbers is None or len(numbers) != 2:
        raise InputError("An edge_index is two rows of numbers, of one length.")
    if not (np.isfinite(numbers) & (numbers >= 0) & (numbers == np.floor(numbers))).all():
        raise InputError("An edge_index holds whole numbers from 0.")
    n = int(numbers.max(initial=-1)) + 1
    limits.check(n, limits.NODES, "nodes")
    unused = n - len(np.unique(numbers))
    notes = []
    if unused:
        notes.append(f"Nodes run from 0 to {n - 1:,}, and no edge names {unused:,} of them.")
    graph = build(range(n), numbers.T, pair_kind=PairKind.MATRIX, title=source.title, notes=notes)
    return Collection.of(source.title, graph)


def _read_adjacency(source: Source) -> Collection:
    data, parts = data_of(source), Parts(_declared_in(source))
    lists = dict(enumerate(data)) if isinstance(data, list) else data
    while (
        isinstance(lists, dict) and len(lists) == 1 and lists.keys() & {"graph", "adjacency", "adj"}
    ):
        (lists,) = lists.values()
    if not isinstance(lists, dict) or not lists:
        raise InputError(f"There is no graph here. {_SHAPES}")
    for node, neighbours in lists.items():
        if not isinstance(neighbours, list | dict):
            raise InputError(f"{quoted(node)} has no list of neighbours. {_SHAPES}")
        parts.touch(node_of(node))
    check_listed(sum(map(len, lists.values())), twice=True)
    known = set(parts.index)
    for node, neighbours in lists.items():
        if isinstance(neighbours, list) and set(map(type, neighbours)) <= {int, str}:
            parts.star(node_of(node), list(map(str, neighbours)))
            continue
        for item in neighbours.items() if isinstance(neighbours, dict) else neighbours:
            weighted = isinstance(item, tuple) or (
                isinstance(item, list) and len(item) == 2 and node_of(item) not in known
            )
            other, *rest = item if weighted else (item,)
            parts.edge(node_of(node), node_of(other), *map(_values, rest))
    nested = any(isinstance(neighbours, dict) for neighbours in lists.values())
    if (
        nested
        and not source.chosen
        and len(parts.index) > len(known)
        and known.isdisjoint(
            node_of(other) for neighbours in lists.values() for other in neighbours
        )
    ):  # any JSON object of objects would pass otherwise
        raise InputError(f"No key of this object is another's neighbour. {_SHAPES}")
    return Collection.of(source.title, parts.graph(source.title))


FORMATS = (
    Format("pairs", "List of pairs", lambda s: key_of(s) == "pairs", _read_pairs),
    Format("edge-index", "edge_index", lambda s: key_of(s) == "edge-index", _read_edge_index),
    Format(
        "adjacency-dict", "Adjacency dict", lambda s: key_of(s) == "adjacency-dict", _read_adjacency
    ),
)
