"""Starting features: one encoding, shared by all the graphs under comparison."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, counted, quoted
from gnnviz.graphs.graph import Columns, Floats, Ints, Value

UNIFORM = "uniform"
DEGREE = "degree"
NO_EDGE_LABELS = "none"


@dataclass(frozen=True, eq=False)
class Encoding:
    """The distinct values of a feature, and which one each node or edge has."""

    name: str
    values: tuple[Value, ...]  # sorted, so that codes do not depend on the order of the nodes
    codes: Ints
    numeric: bool = False  # vectors, not one-hot labels
    notes: tuple[str, ...] = ()

    def check_width(self) -> None:
        """Refuse what would make too wide an input for a model."""
        first = self.values[0] if self.numeric else None
        width = len(first) if isinstance(first, tuple) else len(self.values)
        what = "columns" if self.numeric else "different labels"
        limits.check(width, limits.FEATURES, what, f"The attribute {quoted(self.name)}")

    def rows(self) -> Floats:
        """An untrained model's input, one row for each of `values`."""
        self.check_width()
        if not self.numeric:
            return np.eye(max(len(self.values), 1))
        table = np.array(self.values, dtype=float)
        # Large inputs swamp the tolerance that decides equality. Dividing each column by a power
        # of two brings it into [-1, 1] without rounding, so ties between raw sums survive.
        mantissa, exponent = np.frexp(np.abs(table).max(axis=0))
        scaled: Floats = np.ldexp(table, (mantissa == 0.5) - exponent)
        return scaled

    def label(self, index: int) -> str:
        """The value of one node or edge, as text."""
        return show(self.values[self.codes[index]])


def show(value: Value) -> str:
    if isinstance(value, tuple):
        return ", ".join(f"{x:g}" for x in value[:4]) + ", …" * (len(value) > 4)
    return "" if value is None else str(value)


def uniform(count: int) -> Encoding:
    return Encoding(UNIFORM, (None,), np.zeros(count, np.int64))


def degrees(degree: Ints) -> Encoding:
    values, codes = np.unique(degree, return_inverse=True)
    return Encoding(DEGREE, tuple(values.tolist()), codes)


def attribute(
    names: Sequence[str | None], tables: Sequence[Columns], counts: Sequence[int], owner: str
) -> Encoding:
    """Encode the attribute `names[i]` of each graph i.

    Text and whole numbers are labels. Vectors, and numbers of which any has a fraction, are used
    as they are on nodes. On edges every value is a label.
    """
    name = next(name for name in names if name is not None)
    if not any(own in table for own, table in zip(names, tables, strict=True)):
        known = ", ".join(sorted({quoted(key) for table in tables for key in table})[:12])
        options = f"Attributes found: {known}." if known else f"The {owner}s have no attributes."
        raise InputError(f"No {owner} has an attribute {quoted(name)}. {options}")
    column: list[Value] = []
    for own, table, count in zip(names, tables, counts, strict=True):
        column += table[own] if own is not None and own in table else [None] * count

    kinds = set(map(type, column))
    numeric = owner == "node" and str not in kinds and bool(kinds & {float, tuple})
    notes = []
    if missing := column.count(None):
        effect = "zeros are used" if numeric else "that counts as one more label"
        notes.append(f"No {quoted(name)} on {counted(missing, owner)}: {effect}.")
    if numeric:
        column = _vectors(column, name)
    values = tuple(sorted(set(column), key=_order))
    code = {entry: i for i, entry in enumerate(values)}
    codes = np.array([code[entry] for entry in column], np.int64)
    return Encoding(name, values, codes, numeric, tuple(notes))


def _vectors(column: list[Value], name: str) -> list[Value]:
    rows = [(float(entry),) if isinstance(entry, int | float) else entry for entry in column]
    lengths = sorted({len(row) for row in rows if row is not None})
    if len(lengths) > 1:
        raise InputError(
            f"The attribute {quoted(name)} holds vectors of length {lengths[0]} and "
            f"{lengths[-1]}. Features must all have one length."
        )
    return [row or (0.0,) * lengths[0] for row in rows]


def _order(entry: Value) -> tuple[int, Value]:
    kinds = {type(None): 0, int: 1, float: 1, str: 2, tuple: 3}
    return kinds[type(entry)], entry
