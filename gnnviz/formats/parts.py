"""Collect the nodes and edges that a reader finds, and make them a graph."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted, quoted
from gnnviz.graphs.build import build, check_pairs, columns_of
from gnnviz.graphs.graph import Collection, Floats, Graph
from gnnviz.graphs.pairs import PairKind
from gnnviz.graphs.positions import fit

Record = dict[str, Any]
_NO_VALUES: Record = {}


@dataclass
class Parts:
    """The nodes and edges that a reader has found so far.

    `pair_kind` is what the source says of its edges. Any edge marked as an arc overrides it.
    """

    pair_kind: PairKind = PairKind.BARE
    y_up: bool = False
    notes: list[str] = field(default_factory=list)
    index: dict[Hashable, int] = field(default_factory=dict)
    nodes: list[Record] = field(default_factory=list)
    points: dict[int, object] = field(default_factory=dict)
    ends: list[int] = field(default_factory=list)
    edges: list[Record] = field(default_factory=list)
    arcs: list[int] = field(default_factory=list)  # places in `edges`
    _declared: set[int] = field(default_factory=set)

    def touch(self, key: Hashable) -> int:
        """A node's place. It is added if it is new."""
        place = self.index.setdefault(key, len(self.nodes))
        if place == len(self.nodes):
            if place == limits.NODES:
                raise InputError(f"The graph has more nodes than the limit of {limits.NODES:,}.")
            self.nodes.append({})
        return place

    def node(self, key: Hashable, record: Record, point: object = None) -> None:
        """Declare a node, which may be done once."""
        place = self.touch(key)
        if place in self._declared:
            raise InputError(f"Two nodes have the id {quoted(key)}.")
        self._declared.add(place)
        self.nodes[place] = record
        if point is not None:
            self.points[place] = point

    def edge(
        self, source: Hashable, target: Hashable, record: Record = _NO_VALUES, *, arc: bool = False
    ) -> None:
        if arc:
            self.arcs.append(len(self.edges))
        self.ends += (self.touch(source), self.touch(target))
        self.edges.append(record)

    def star(self, centre: Hashable, others: Sequence[Hashable]) -> None:
        """Edges without values, from one node to many."""
        ends = [self.touch(centre)] * (2 * len(others))
        ends[1::2] = [self.index.get(key) or self.touch(key) for key in others]
        self.ends += ends
        self.edges += [_NO_VALUES] * len(others)

    def drop_groups(self, keys: set[str]) -> None:
        """Leave out the boxes that a drawing puts round nodes, unless an edge ends at one."""
        boxes = {self.index[key] for key in keys} - set(self.ends) if keys else set()
        if not boxes:
            return
        self.notes.append(f"Left out {counted(len(boxes), 'group')}, and kept the nodes inside.")
        kept = [place for place in range(len(self.nodes)) if place not in boxes]
        new = {old: place for place, old in enumerate(kept)}
        self.index = {key: new[old] for key, old in self.index.items() if old in new}
        self.nodes = [self.nodes[old] for old in kept]
        self.points = {new[old]: point for old, point in self.points.items() if old in new}
        self.ends = [new[old] for old in self.ends]
        self._declared = {new[old] for old in self._declared if old in new}

    def graph(self, title: str, named_by: Sequence[str] = (), fitted: bool = False) -> Graph:
        """Build the graph. The first of `named_by` that is unique names the nodes, or their ids."""
        names: list[Any] = list(self.index)
        notes = list(self.notes)
        if self._declared and (extra := len(names) - len(self._declared)):
            first = next(name for i, name in enumerate(names) if i not in self._declared)
            notes.append(
                f"Added {counted(extra, 'node')} that only edges name, such as {quoted(first)}."
            )
        pairs = np.array(self.ends, np.int64).reshape(-1, 2)
        pair_kind = PairKind.ARCS if self.arcs else self.pair_kind
        check_pairs(pairs, len(names), pair_kind)
        columns = dict(columns_of(self.nodes))
        for key in named_by:
            labels = ["" if label is None else str(label).strip() for label in columns.get(key, ())]
            if labels and all(labels) and len(set(labels)) == len(labels):
                names = labels
                break
        points = [self.points.get(i) for i in range(len(names))] if self.points else None
        return build(
            names,
            pairs,
            node_attributes=columns,
            edge_attributes=columns_of(self.edges) if any(self.edges) else {},
            positions=positions_of(points or points_in(columns), self.y_up, fitted),
            pair_kind=pair_kind,
            two_way=~np.isin(np.arange(len(pairs)), self.arcs) if self.arcs else None,
            title=title,
            notes=notes,
        )


def points_in(columns: Mapping[str, Sequence[object]]) -> Sequence[object]:
    """The attributes that place the nodes, if there are any."""
    lower = {name.lower().lstrip("_"): column for name, column in columns.items()}
    for name in ("pos", "position"):
        if name in lower:
            return lower[name]
    x, y = lower.get("x", ()), lower.get("y", ())
    return list(zip(x, y, strict=False))


def positions_of(
    points: Sequence[object], y_up: bool = False, fitted: bool = False
) -> Floats | None:
    """The nodes' positions, or None if any node lacks a point or most nodes share theirs."""
    try:
        xy = np.array([_point(point) for point in points], float).reshape(-1, 2)
    except (ValueError, TypeError, OverflowError):
        return None
    if not len(xy) or not (np.abs(xy) < 1e100).all():
        return None
    if fitted:
        return xy
    if len(np.unique(xy[:, 0] + 1j * xy[:, 1])) <= max(len(xy) / 2, 1):
        return None
    return fit(xy * (1, -1) if y_up else xy)


def _point(point: Any) -> tuple[float, float]:
    if isinstance(point, dict):
        point = point.get("x"), point.get("y")
    if isinstance(point, str):
        inner = point.removeprefix("array").strip('()[]!" ')
        point = inner.replace(",", " ").split()
    x, y, *rest = point
    if len(rest) > 1:
        return math.nan, math.nan
    return _coordinate(x), _coordinate(y)


def _coordinate(raw: Any) -> float:
    return float.fromhex(raw) if isinstance(raw, str) and "0x" in raw else float(raw)


def check_listed(count: int, twice: bool = False) -> None:
    """Refuse a file by its count of edges before they are parsed, which is what takes the time."""
    if count > limits.EDGES * (1 + twice):
        raise InputError(f"The file lists about {count:,} edges; the limit is {limits.EDGES:,}.")


def check_depth(depth: int) -> None:
    if depth > limits.NESTING:
        raise InputError(f"The file is nested too deeply; the limit is {limits.NESTING} levels.")


def check_nesting(text: str) -> None:
    """Refuse too many or too deep brackets, by a count that is far quicker than parsing."""
    bare = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(bare.translate(None, bytes(set(range(256)) - set(b'"[]{}()'))), np.uint8)
    marks = marks[~np.logical_xor.accumulate(marks == ord('"')) & (marks != ord('"'))]
    opens = (marks == ord("[")) | (marks == ord("{")) | (marks == ord("("))
    most = 4 * (limits.EDGES + limits.NODES)
    limits.check(int(opens.sum()), most, "lists and objects", "The file")
    steps = np.where(opens, np.int8(1), np.int8(-1))
    check_depth(int(steps[: 10 * limits.EDGES].cumsum(dtype=np.int32).max(initial=0)))


def collect(title: str, make: Callable[[Any, str], Graph], parsed: Sequence[Any]) -> Collection:
    """A file's graphs, each made from what was parsed of it and its title."""
    limits.check(len(parsed), limits.GRAPHS, "graphs", "The file")
    graphs = [make(block, numbered(title, i, len(parsed))) for i, block in enumerate(parsed)]
    limits.check(sum(map(len, graphs)), limits.COLLECTION_NODES, "nodes", "The file")
    return Collection.of(title, *graphs)


def numbered(title: str, index: int, count: int) -> str:
    """The title of one graph in a file."""
    return f"{title} #{index}" if count > 1 else title


def declared(directed: object) -> PairKind:
    """What a format's field "directed" says of its edges. None is for a file without it."""
    if directed is None:
        return PairKind.BARE
    return PairKind.ARCS if str(directed).lower() in ("true", "1") else PairKind.EDGES
