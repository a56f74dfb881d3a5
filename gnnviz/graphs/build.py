"""Turn raw nodes and edges into a simple undirected Graph, noting whatever that changes."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gnnviz import limits
from gnnviz.errors import InputError, counted, on_lines, quoted
from gnnviz.graphs.graph import Graph, Ints, Value

RawColumns = Mapping[str, Sequence[object]]
_EXACT_IN_FLOAT = 2**53


def build(
    names: Iterable[object],
    pairs: ArrayLike,
    *,
    node_attributes: RawColumns | None = None,
    edge_attributes: RawColumns | None = None,
    features: str | None = None,
    edge_labels: str | None = None,
    positions: ArrayLike | None = None,
    directed: bool = False,
    both_ways: bool = False,
    title: str = "",
    notes: Iterable[str] = (),
    lines: ArrayLike | None = None,
) -> Graph:
    """Build a graph from node names and pairs of node indices.

    `directed` says that the source declares direction. `both_ways` says that it lists each
    undirected edge once in each direction, as an `edge_index` does, which is then no change.
    `lines` gives each pair's line in the user's file, for the notes.
    """
    node_names = _distinct_names(list(names))
    n = len(node_names)
    limits.check(n, limits.NODES, "nodes")
    listed = np.asarray(pairs, dtype=np.int64).reshape(-1, 2)
    if listed.size and not 0 <= listed.min() <= listed.max() < n:
        stray = listed.min() if listed.min() < 0 else listed.max()
        raise InputError(f"An edge names node {stray}, but the graph has {counted(n, 'node')}.")

    proper = np.flatnonzero(listed[:, 0] != listed[:, 1])
    if len(proper) > limits.EDGES:
        check_pairs(listed, n)
    ends = _lower_first(listed[proper])
    _, first, copy_of = np.unique(_keys(ends, n), return_index=True, return_inverse=True)

    def where(pairs: Ints) -> str:
        return "" if lines is None else f", {on_lines(np.unique(np.take(lines, pairs)).tolist())}"

    said, looped = list(notes), np.flatnonzero(listed[:, 0] == listed[:, 1])
    if len(looped):
        loops = counted(_distinct(listed[looped, 0]), "self-loop")
        said.append(f"Removed {loops}{where(looped)}.")
    dropped, merged, repeats = _merges(listed[proper], first, n, directed, both_ways)
    said += ["Edge directions were dropped."] * dropped
    if merged:
        said.append(f"Merged {counted(merged, 'duplicate edge')}{where(proper[repeats])}.")
    nodes = _columns(node_attributes or {}, n, "node", features, said)
    edges = _columns(edge_attributes or {}, len(listed), "edge", edge_labels, said)
    for name, column in edges.items():
        edges[name] = kept = tuple(map(column.__getitem__, proper[first].tolist()))
        copies = zip(proper.tolist(), copy_of.tolist(), strict=True)
        if len(first) < len(proper) and any(column[i] != kept[k] for i, k in copies):
            said.append(f"Merged edges differed in {quoted(name)}; the first value was kept.")

    return Graph(
        names=node_names,
        edges=ends[first],
        node_attributes=nodes,
        edge_attributes=edges,
        features=features if features in nodes else None,
        edge_labels=edge_labels if edge_labels in edges else None,
        positions=None if positions is None else np.array(positions, float).reshape(n, 2),
        title=text(title),
        notes=tuple(map(text, said)),
    )


def check_pairs(pairs: Ints, n: int) -> int:
    """Refuse too large a graph before any slower work on it, or give its number of edges."""
    limits.check(n, limits.NODES, "nodes")
    count = _distinct(_keys(_lower_first(pairs), n)[pairs[:, 0] != pairs[:, 1]])
    limits.check(count, limits.EDGES, "edges")
    return count


def columns_of(records: Sequence[Mapping[str, object]], skip: Iterable[str] = ()) -> RawColumns:
    """Turn one mapping a node or edge into one column an attribute."""
    keys = dict.fromkeys(key for record in records for key in record)
    for key in skip:
        keys.pop(key, None)
    limits.check(len(keys), limits.FEATURES, "attributes")
    limits.check(len(keys) * len(records), limits.CELLS, "attribute values")
    return {str(key): [record.get(key) for record in records] for key in keys}


def text(raw: object) -> str:
    """Text that can be encoded: JSON escapes and file names can hold lone surrogates."""
    string = str(raw)
    return string if string.isascii() else string.encode(errors="replace").decode()


def value(raw: object) -> Value:
    """One canonical form a value, so that 1 equals 1.0 and 0.0 equals -0.0. NaN is no value."""
    if hasattr(raw, "tolist"):
        raw = raw.tolist()
    if raw is None or isinstance(raw, str):
        return raw and text(raw)
    if isinstance(raw, Integral):
        whole = int(raw)
        # The browser holds every number as a float, so what a float would change becomes text.
        if abs(whole) <= _EXACT_IN_FLOAT:
            return whole
        return float(whole) if whole.bit_length() < 1000 and float(whole) == whole else str(whole)
    if isinstance(raw, Real):
        number = float(raw)
        if math.isnan(number):
            return None
        return int(number) if number.is_integer() and abs(number) <= _EXACT_IN_FLOAT else number
    if isinstance(raw, list | tuple) and raw and all(map(_is_real, set(map(type, raw)))):
        return tuple(float(x) + 0.0 if abs(x) < 1e308 else math.inf for x in raw)
    return text(raw)


def _is_real(kind: type) -> bool:
    return issubclass(kind, Real)


def _columns(
    raw: RawColumns, count: int, owner: str, needed: str | None, notes: list[str]
) -> dict[str, tuple[Value, ...]]:
    columns = {}
    for name, entries in raw.items():
        subject = f"The {owner} attribute {quoted(name)}"
        if len(entries) != count:
            raise InputError(f"{subject} has {len(entries):,} values for {counted(count, owner)}.")
        column, finite = _values(entries)
        if not finite:
            if name == needed:
                raise InputError(f"{subject} holds NaN or infinity.")
            notes.append(f"{subject} holds NaN or infinity, and was left out.")
        elif any(entry is not None for entry in column):
            columns[text(name)] = column
    return columns


def _values(entries: Sequence[object]) -> tuple[tuple[Value, ...], bool]:
    """`value` of each entry, and whether all are finite. Long plain columns take a quicker way."""
    kinds = set(map(type, entries))
    plain: Any = entries
    if kinds <= {int, float} and all(abs(x) <= _EXACT_IN_FLOAT for x in set(plain)):
        return tuple(plain if kinds == {int} else [x if x % 1 else int(x) for x in plain]), True
    if kinds <= {str, type(None)} and "".join(filter(None, plain)).isascii():
        return tuple(plain), True
    column = tuple(map(value, entries))
    return column, all(map(_finite, column))


def _finite(entry: Value) -> bool:
    if isinstance(entry, tuple):
        return all(map(math.isfinite, entry))
    return not isinstance(entry, float) or math.isfinite(entry)


def _distinct_names(raw: list[object]) -> tuple[str, ...]:
    for spell in (str, repr):  # repr tells the node 1 from the node "1"
        names = tuple(text(spell(name)) for name in raw)
        if len(set(names)) == len(names):
            return names
    twice = Counter(map(str, raw)).most_common(1)[0][0]
    raise InputError(f"Two nodes have the same name, {quoted(twice)}.")


def _lower_first(pairs: Ints) -> Ints:
    return np.column_stack([np.minimum(*pairs.T), np.maximum(*pairs.T)])


def _distinct(keys: Ints) -> int:
    return int(np.count_nonzero(np.diff(np.sort(keys)))) + bool(len(keys))


def _keys(pairs: Ints, n: int) -> Ints:
    return pairs[:, 0] * n + pairs[:, 1]


def _merges(
    arcs: Ints, first: Ints, n: int, directed: bool, both_ways: bool
) -> tuple[bool, int, Ints]:
    """Whether directions were dropped, how many edges were merged, and the arcs that repeat."""
    kept = len(first)
    if directed or both_ways:
        first = np.unique(_keys(arcs, n), return_index=True)[1]
    repeats, mutual = np.delete(np.arange(len(arcs)), first), len(first) == 2 * kept
    merged = (len(repeats) + 1) // 2 if both_ways and mutual else len(repeats)
    return bool(kept) and (directed or (both_ways and not mutual)), merged, repeats
