"""Turn raw nodes and edges into a Graph, noting whatever that assumes."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gnnviz import limits
from gnnviz.errors import InputError, counted, on_lines, quoted
from gnnviz.graphs.features import attributes_in
from gnnviz.graphs.graph import Flags, Graph, Ints, Value
from gnnviz.graphs.pairs import PairKind, meaning_of, pair_keys, with_reverses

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
    pair_kind: PairKind = PairKind.EDGES,
    two_way: Flags | None = None,
    title: str = "",
    notes: Iterable[str] = (),
    lines: ArrayLike | None = None,
) -> Graph:
    """Build a graph from node names and pairs of node indices.

    `pair_kind` says what the pairs stand for. Among arcs, `two_way` marks those that are undirected
    edges. `lines` gives each pair's line in the user's file, for the notes.
    """
    node_names = _distinct_names(list(names))
    n = len(node_names)
    limits.check(n, limits.NODES, "nodes")
    listed = np.asarray(pairs, dtype=np.int64).reshape(-1, 2)
    if listed.size and not 0 <= listed.min() <= listed.max() < n:
        stray = listed.min() if listed.min() < 0 else listed.max()
        raise InputError(f"An edge names node {stray}, but the graph has {counted(n, 'node')}.")

    check_pairs(listed, n, pair_kind)

    said = list(notes)
    nodes = _columns(node_attributes or {}, n, "node", [features], said)
    wanted = attributes_in(edge_labels, edge_attributes or {})
    values = _columns(edge_attributes or {}, len(listed), "edge", wanted, said)
    rows, directed, note = meaning_of(pair_kind, listed, n, list(values.values()))
    said += filter(None, [note])
    edges = listed[rows]
    if directed and two_way is not None and two_way.any():
        edges, rows = with_reverses(listed, two_way)
        said.append(f"Read {counted(int(two_way.sum()), 'undirected edge')} as arcs both ways.")
    limits.check(len(edges), limits.EDGES, "edges")
    order = _stable_order(pair_keys(edges, n))
    edges, rows = edges[order], rows[order]
    bare = pair_kind is PairKind.BARE and not directed and len(rows) == len(listed)
    turned = edges[:, 0] > edges[:, 1] if bare else None
    if not directed:
        edges = np.column_stack([np.minimum(*edges.T), np.maximum(*edges.T)])
    if lines is not None:
        said += _about_repeats(edges, n, lines, rows)
    taken = rows.tolist() if values else []
    return Graph(
        names=node_names,
        edges=edges,
        node_attributes=nodes,
        edge_attributes={name: tuple(map(values[name].__getitem__, taken)) for name in values},
        features=features if features in nodes else None,
        edge_labels=edge_labels if wanted and values.keys() >= set(wanted) else None,
        positions=None if positions is None else np.array(positions, float).reshape(n, 2),
        title=text(title),
        notes=tuple(map(text, said)),
        directed=directed,
        turned=turned,
    )


def check_pairs(pairs: Ints, n: int, pair_kind: PairKind = PairKind.BARE) -> None:
    """Refuse too large a graph before any slower work on it."""
    limits.check(n, limits.NODES, "nodes")
    if len(pairs) > limits.EDGES:
        limits.check(len(meaning_of(pair_kind, pairs, n).rows), limits.EDGES, "edges")


def _stable_order(keys: Ints) -> Ints:
    """`np.argsort(keys, kind="stable")`, by a far faster plain sort of each key with its place.

    The limits on nodes and edges keep the product within 64 bits.
    """
    count = max(len(keys), 1)
    order: Ints = np.sort(keys * count + np.arange(len(keys))) % count
    return order


def _about_repeats(edges: Ints, n: int, lines: ArrayLike, rows: Ints) -> list[str]:
    """A note on repeated rows, which may be slips. Edge i is on line `lines[rows[i]]`."""
    keys = edges[:, 0] * n + edges[:, 1]
    order = np.argsort(keys, kind="stable")
    repeats = order[1:][np.diff(keys[order]) == 0]
    if not len(repeats):
        return []
    where = on_lines(np.unique(np.take(lines, rows[repeats])).tolist())
    return [f"Read {counted(len(repeats), 'repeated row')} as parallel edges, {where}."]


def columns_of(records: Sequence[Mapping[str, object]]) -> RawColumns:
    """Turn a mapping for each node or edge into a column for each attribute."""
    keys = dict.fromkeys(key for record in records for key in record)
    limits.check(len(keys), limits.FEATURES, "attributes")
    limits.check(len(keys) * len(records), limits.CELLS, "attribute values")
    return {str(key): [record.get(key) for record in records] for key in keys}


def text(raw: object) -> str:
    """Text that can be encoded: JSON escapes and file names can hold lone surrogates."""
    string = str(raw)
    return string if string.isascii() else string.encode(errors="replace").decode()


def value(raw: object) -> Value:
    """A value in canonical form, so that 1 equals 1.0 and 0.0 equals -0.0. NaN becomes None."""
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
    raw: RawColumns, count: int, owner: str, needed: Sequence[str | None], notes: list[str]
) -> dict[str, tuple[Value, ...]]:
    columns = {}
    for name, entries in raw.items():
        subject = f"The {owner} attribute {quoted(name)}"
        if len(entries) != count:
            raise InputError(f"{subject} has {len(entries):,} values for {counted(count, owner)}.")
        column, finite = _values(entries)
        if not finite:
            if name in needed:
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
        names = tuple(map(spell, raw))
        if not "".join(names).isascii():
            names = tuple(map(text, names))
        if len(set(names)) == len(names):
            return names
    twice = Counter(map(str, raw)).most_common(1)[0][0]
    raise InputError(f"Two nodes have the same name, {quoted(twice)}.")
