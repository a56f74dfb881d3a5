"""What a file's targets mean: which are no label, which are only bounds, and which are one-hot."""

import math
import re
from collections.abc import Sequence, Set
from typing import Literal, NamedTuple

import numpy as np

from gnnviz.errors import InputError, counted, listed, quoted
from gnnviz.graphs import roles
from gnnviz.graphs.features import show
from gnnviz.graphs.graph import Collection, Value

Kind = Literal["classes", "numbers"]
# "None" is not here, since it is a class beside "mild" and "severe".
_NO_LABEL = re.compile(
    r"unknown|unk|un(labell?ed|tested|determined|specified|assigned)|inconclusive|missing|no.label"
    r"|not.(known|tested|determined|measured|available|labell?ed)|#?n[./]?[ad]\.?|<na>|nan|null|\?+"
)
_DASHES = {"-", "–", "—", "--"}
_SENTINEL = re.compile(r"-?9{3,}(\.9+)?|-99(\.9+)?")
_IGNORED_CLASS = -100  # torch's `ignore_index`
_MOST_CLASSES = 100


class Targets(NamedTuple):
    """One value a graph or node: None for no label. In a vector, NaN marks a task without one."""

    values: Sequence[Value]
    notes: tuple[str, ...] = ()


def given_targets(collection: Collection) -> Sequence[Value]:
    """The file's targets: one a graph, or one a node if the target is a node attribute."""
    if collection.targets is None and collection.target is not None:
        return collection.pick(0).node_attributes.get(collection.target, ())
    return collection.targets or ()


def targets_of(collection: Collection, asked: Kind | None = None) -> Targets:
    """The targets to learn, with a note on each kind of value that is left out."""
    values, notes = _without_bounds(collection)
    values = [_number(v[0]) if isinstance(v, tuple) and len(v) == 1 else v for v in values]
    entries = {x for v in set(values) for x in (v if isinstance(v, tuple) else [v])}
    distinct = {_number(x) if isinstance(x, float) else x for x in entries} - {None}
    if markers := _markers(distinct, collection, asked):
        kept = [_without(markers, value) for value in values]
        count = sum(before is not after for before, after in zip(values, kept, strict=True))
        named = listed(sorted(quoted(marker) for marker in markers))
        notes.append(
            f"Took {named} for no label, in {counted(count, 'row')}. If that is a real target, "
            "set missing to none."
        )
        values = kept
    elif distinct == {-1, 0, 1} and collection.missing is None and asked != "numbers":
        notes.append("−1 is a class beside 0 and 1. If it means no label, set missing to -1.")
    values = [None if isinstance(v, tuple) and all(map(math.isnan, v)) else v for v in values]
    if asked != "numbers" and not collection.tasks and _are_one_hot(values):
        values = [v.index(1) if isinstance(v, tuple) else v for v in values]
        notes.append("The targets are one-hot rows, so each is read as its class, from 0.")
    return Targets(values, tuple(notes))


def means_no_label(value: Value) -> bool:
    """Whether it is a word such as "unknown" or "n/a"."""
    return isinstance(value, str) and bool(_NO_LABEL.fullmatch(value.strip().lower()))


def _number(number: float) -> Value:
    return None if math.isnan(number) else int(number) if number.is_integer() else number


def _without(markers: Set[Value], value: Value) -> Value:
    if isinstance(value, tuple) and not markers.isdisjoint(value):
        return tuple(math.nan if entry in markers else entry for entry in value)
    return None if value in markers else value


def _markers(distinct: Set[Value], collection: Collection, asked: Kind | None) -> set[Value]:
    """The values that stand for no label: those that the user names, or else the usual ones."""
    if collection.missing is not None:
        return {value for value in distinct if show(value) in collection.missing}
    markers: set[Value] = set(filter(means_no_label, distinct))
    if not any("+" in str(value) for value in distinct if isinstance(value, str)):
        markers |= distinct & _DASHES
    numbers = {value for value in distinct if isinstance(value, int | float)}
    sentinels = {number for number in numbers if _SENTINEL.fullmatch(str(number))}
    if len(others := numbers - sentinels) > 1:
        low, high = min(others), max(others)
        markers |= {s for s in sentinels if s < 0 <= low or s < low - (high - low)}
        markers |= {s for s in sentinels if s > high + 5 * (high - low)}
    if asked != "numbers":
        markers |= _negative_marks(others, collection)
    return markers


def _negative_marks(numbers: Set[float], collection: Collection) -> Set[float]:
    """−1 and −100, where the other numbers are classes."""
    classes = numbers - {-1, _IGNORED_CLASS}
    if len(classes) < 2 or not classes <= set(range(_MOST_CLASSES)):
        return set()
    if collection.format:
        # A TU data set declares every label a class, and a file's −1, 0 and 1 are a scale.
        real = collection.target is None or (numbers == {-1, 0, 1} and not collection.tasks)
        if real or min(classes) > 1 or max(classes) - min(classes) >= len(classes):
            return set()
    return numbers - classes


def _are_one_hot(values: Sequence[Value]) -> bool:
    rows = set(values) - {None}
    if not rows or not all(isinstance(row, tuple) for row in rows):
        return False
    if len({len(row) for row in rows if isinstance(row, tuple)}) > 1:
        return False
    table = np.array(list(rows))
    return bool(np.isin(table, (0, 1)).all() and (table.sum(axis=1) == 1).all())


def _without_bounds(collection: Collection) -> tuple[Sequence[Value], list[str]]:
    """A number beside ">" is no measurement, and numbers in several units are not one target."""
    values, name = given_targets(collection), collection.target or ""
    if collection.targets is None and values:
        columns = collection.pick(0).node_attributes
        found = roles.units_of(name, columns), roles.relations_of(name, columns)
        units, relations = ({key: columns[key]} if key else {} for key in found)
    else:
        units, relations = dict(collection.units), dict(collection.relations)
    notes: list[str] = []
    if any(isinstance(value, str) for value in values):
        return values, notes
    for heading, cells in relations.items():
        bounds = [bool(re.search("[<>≤≥]", str(cell))) for cell in cells]
        count = sum(bound and v is not None for bound, v in zip(bounds, values, strict=True))
        values = [None if bound else v for bound, v in zip(bounds, values, strict=True)]
        if count:
            notes.append(
                f"Left out {counted(count, 'target')} that {quoted(heading)} marks as a bound."
            )
    for heading, cells in units.items():
        used = (cell for cell, v in zip(cells, values, strict=True) if cell and v is not None)
        if len(spelled := {re.sub("[µμ]", "u", str(cell)): cell for cell in used}) > 1:
            raise InputError(
                f"The target {quoted(name)} is in several units: {quoted(heading)} holds "
                f"{listed(list(map(quoted, spelled.values()))[:5])}. Convert them to one."
            )
    return values, notes
