"""A feature's distinct values, the one that each node or edge has, and a model's input rows."""

from dataclasses import dataclass, replace

import numpy as np

from gnnviz import limits
from gnnviz.errors import quoted
from gnnviz.graphs.graph import Floats, Ints, Value


@dataclass(frozen=True, eq=False)
class Encoding:
    """The distinct values of a feature, and which one each node or edge has."""

    name: str
    values: tuple[Value, ...]  # sorted, so that codes do not depend on the order of the nodes
    codes: Ints
    numeric: bool = False  # vectors, not one-hot labels
    notes: tuple[str, ...] = ()
    # The labels that a structural feature is added to, with one code for each of `values`. Those
    # may then repeat, as they also do where two different fractions round to one float.
    base: "Encoding | None" = None
    # A missing number is 0 beside a flag of 1. The flags end each vector, one for each attribute
    # with gaps, and this is the range of columns that each flag speaks for.
    gaps: tuple[tuple[int, int], ...] = ()

    def check_width(self) -> None:
        """Refuse what would make too wide an input for a model."""
        first = self.values[0] if self.numeric else None
        width = len(first) if isinstance(first, tuple) else len(self.values)
        most = (limits.FEATURES, "columns") if self.numeric else (limits.LABELS, "different labels")
        limits.check(width, *most, f"The attribute {quoted(self.name)}")
        if self.base:
            self.base.check_width()

    def rows(self) -> Floats:
        """An untrained model's input, one row for each of `values`."""
        if not self.numeric:
            return self.unscaled_rows()
        scaled: Floats = np.ldexp(self.unscaled_rows(), -self.powers())
        return scaled

    def unscaled_rows(self) -> Floats:
        """Like `rows`, with the numbers as they were given."""
        self.check_width()
        if not self.numeric:
            return np.eye(max(len(self.values), 1))
        table = np.array(self.values, dtype=float)
        return (
            np.hstack([self.base.unscaled_rows()[self.base.codes], table]) if self.base else table
        )

    def powers(self) -> Ints:
        """For each column of `rows`, the power of two that it was divided by."""
        # Large inputs swamp the tolerance that decides equality. Dividing each column by a power
        # of two brings it into [-1, 1] without rounding, so ties between raw sums survive.
        mantissa, exponent = np.frexp(np.abs(self.unscaled_rows()).max(axis=0))
        powers: Ints = exponent.astype(np.int64) - (mantissa == 0.5)
        return powers

    def take(self, indices: Ints) -> "Encoding":
        """The encoding of just these nodes or edges, with only the values that they have."""
        used, codes = np.unique(self.codes[indices], return_inverse=True)
        values = tuple(self.values[code] for code in used.tolist())
        return replace(self, values=values, codes=codes, base=self.base and self.base.take(used))

    def label(self, index: int) -> str:
        """The value of one node or edge, as text."""
        code = int(self.codes[index])
        prefix = self.base.label(code) if self.base else ""
        value = self.values[code]
        if self.gaps and isinstance(value, tuple):
            flags = zip(self.gaps, value[-len(self.gaps) :], strict=True)
            missing = {column for span, flag in flags if flag for column in range(*span)}
            numbers = value[: -len(self.gaps)]
            shown = ["?" if i in missing else f"{x:g}" for i, x in enumerate(numbers[:4])]
            value = ", ".join([*shown, "…"] if numbers[4:] else shown)
        return f"{prefix}; {show(value)}" if prefix else show(value)


def encoded(name: str, column: list[Value], numeric: bool, notes: list[str]) -> Encoding:
    """The encoding of a column with one value for each node or edge."""
    values = tuple(sorted(set(column), key=_order))
    code = {entry: i for i, entry in enumerate(values)}
    codes = np.fromiter(map(code.__getitem__, column), np.int64, len(column))
    return Encoding(name, values, codes, numeric, tuple(notes))


def show(value: Value) -> str:
    """A value as short text."""
    if isinstance(value, tuple):
        return ", ".join(f"{x:g}" for x in value[:4]) + (", …" if len(value) > 4 else "")
    return "" if value is None else str(value)


def _order(entry: Value) -> tuple[int, Value]:
    kinds = {type(None): 0, int: 1, float: 1, str: 2, tuple: 3}
    return kinds[type(entry)], entry
