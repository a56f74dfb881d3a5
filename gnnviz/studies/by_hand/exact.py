"""Stand-ins for a tensor and its segments, so that a layer's own code can run on exact numbers.

A number is a SymPy fraction, or a sum of fractions times square roots. A softmax, and whatever
grows too long to read, becomes a 20-digit decimal.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, cast

import numpy as np
import sympy
import torch
from torch import Tensor

from gnnviz.graphs.batch import Batch
from gnnviz.models.aggregation import reals
from gnnviz.models.aggregation.aggregators import Aggregator, naming
from gnnviz.models.aggregation.exact import Budget
from gnnviz.models.aggregation.segments import Segments
from gnnviz.models.architectures.nn.adjacency import Adjacency, from_arcs

Number = Any  # a SymPy expression
_DIGITS, _MOST_ROOTS, _MOST_BITS = 20, 8, 400
_ROOT_BITS = 64  # SymPy factorises what stands under a root


def _tidy(number: Number) -> Number:
    if not number.is_Number:
        number = sympy.expand_mul(number)
        if number.has(sympy.Float) or len(sympy.Add.make_args(number)) > _MOST_ROOTS:
            return number.evalf(_DIGITS)
    long = any(part.q.bit_length() > _MOST_BITS for part in number.atoms(sympy.Rational))
    return number.evalf(_DIGITS) if long else number


def _size(number: Number) -> Number:
    """The value to compare a number by.

    What to compare it by. Sums of roots that differ at all do so within these digits.
    """
    return number if number.is_Number else number.evalf(10 * _DIGITS)


def _numbers(given: Any) -> Any:
    """The values as SymPy's numbers.

    A float is read as it is written, so that a slope of 0.2 is one fifth.
    """
    if isinstance(given, Exact):
        return given.cells
    plain = np.array(given.tolist() if isinstance(given, Tensor) else given, object)
    return np.frompyfunc(lambda number: sympy.Rational(str(number)), 1, 1)(plain)


class Exact:
    """An array with those of a tensor's methods that the layers' aggregations use."""

    def __init__(self, cells: Any) -> None:
        self.cells = np.asarray(cells, object)

    @classmethod
    def of(cls, rows: Any) -> "Exact":
        return cls(_numbers(rows))

    @property
    def tensor(self) -> Tensor:
        """This array, typed as a tensor."""
        return cast(Tensor, self)

    @classmethod
    def __torch_function__(cls, function: Any, _: Any, given: Any, named: Any = None) -> Any:
        if function.__name__ == "leaky_relu":
            slope = _numbers(named["negative_slope"])
            return given[0].each(lambda x: x if _size(x) > 0 else slope * x)
        if function.__name__ == "mul":
            return given[1] * given[0]
        if function.__name__ == "cat":
            return Exact(np.concatenate([part.cells for part in given[0]]))
        return NotImplemented

    def each(self, function: Callable[..., Number], *others: Any) -> "Exact":
        apply = np.frompyfunc(lambda *x: _tidy(function(*x)), 1 + len(others), 1)
        return Exact(apply(self.cells, *map(_numbers, others)))

    def __add__(self, other: Any) -> "Exact":
        return self.each(operator.add, other)

    def __sub__(self, other: Any) -> "Exact":
        return self.each(operator.sub, other)

    def __mul__(self, other: Any) -> "Exact":
        return self.each(operator.mul, other)

    def __truediv__(self, other: Any) -> "Exact":
        return self.each(operator.truediv, other)

    def __matmul__(self, other: "Exact") -> "Exact":
        return Exact(self.cells @ other.cells).each(lambda x: x)

    def __gt__(self, other: Any) -> Any:
        return np.frompyfunc(lambda x: bool(_size(x) > other), 1, 1)(self.cells).astype(bool)

    def __float__(self) -> float:
        return float(self.cells.item())

    def __getitem__(self, index: Any) -> "Exact":
        return Exact(self.cells[index])

    def clamp(self, min: int) -> "Exact":
        return self.maximum(min)

    def detach(self) -> "Exact":
        return self

    def exp(self) -> "Exact":
        return self.each(lambda x: sympy.S.One if x.is_zero else sympy.exp(x.evalf(_DIGITS)))

    def index_select(self, _dim: int, index: Tensor) -> "Exact":
        return self[index.numpy()]

    def maximum(self, other: Any) -> "Exact":
        return self.each(lambda a, b: max(a, b, key=_size), other)

    def rsqrt(self) -> "Exact":
        return self.each(lambda x: 1 / sympy.sqrt(x))

    def sum(self, dim: int) -> "Exact":
        return Exact(self.cells.sum(axis=dim)).each(lambda x: x)

    def where(self, condition: Any, other: Any) -> "Exact":
        return Exact(np.where(condition, self.cells, _numbers(other)))


def _aggregate(aggregator: Aggregator, budget: Budget, numbers: Any) -> Number:
    """A formula's pure value. A linear one stays exact on roots too; others then give decimals."""
    if not len(numbers):
        return sympy.S.Zero
    if aggregator.linear:
        share = _from_real(aggregator, aggregator.exact([1] * len(numbers))) / len(numbers)
        return _tidy(share * sympy.Add(*numbers))
    rational = [x if x.is_Rational else sympy.Rational(str(x.evalf(_DIGITS))) for x in numbers]
    values = [Fraction(x.p, x.q) for x in rational]
    result = _from_real(aggregator, aggregator.exact(values, budget=budget))
    return (
        _tidy(result)
        if all(x.is_Rational for x in numbers)
        else sympy.Float(result.evalf(_DIGITS), _DIGITS)
    )


def _from_real(aggregator: Aggregator, value: reals.Real) -> Number:
    if isinstance(value, int | Fraction):
        return sympy.Rational(value.numerator, value.denominator)
    if isinstance(value, reals.Root) and value.order == 2 and reals.bits(value.power) < _ROOT_BITS:
        return reals.sign(value) * sympy.sqrt(_from_real(aggregator, reals.size_of(value.power)))
    with naming(aggregator.subject):
        return sympy.Float(str(reals.decimal(value)), _DIGITS)


@dataclass(frozen=True)
class _ExactSegments(Segments):
    budget: Budget = field(default_factory=Budget)  # for the whole exercise

    def counts(self, like: Tensor) -> Tensor:
        return Exact.of(self.degree[:, None]).tensor

    def in_bags(self, x: Tensor) -> bool:
        return False

    def sum(self, x: Tensor) -> Tensor:
        return self._reduced(x, lambda numbers: _tidy(sympy.Add(*numbers)))

    def mean(self, x: Tensor) -> Tensor:
        return self.sum(x) / self.counts(x).clamp(min=1)

    def max(self, x: Tensor) -> Tensor:
        return self._reduced(x, lambda numbers: max(numbers, key=_size, default=sympy.S.Zero))

    def aggregate(self, aggregator: Any, x: Tensor, learned: Sequence[Tensor]) -> Tensor:
        if aggregator.formula in ("sum", "mean", "max"):
            return super().aggregate(aggregator, x, learned)
        return self._reduced(x, partial(_aggregate, aggregator, self.budget))

    def _reduced(self, x: Any, reduce: Callable[[Any], Number]) -> Tensor:
        runs = np.split(x.cells, self.degree.cumsum(0)[:-1].tolist())
        return Exact([[reduce(column) for column in run.T] for run in runs]).tensor


def exact_adjacency(batch: Batch, weighted: bool) -> Adjacency:
    """The arcs, with their weights if `weighted`."""

    def moved(array: Any) -> Tensor:
        return Exact.of(array).tensor if array.dtype == float else torch.from_numpy(array)

    arcs = batch.arcs.take(np.lexsort((batch.arcs.source, batch.arcs.target)))
    rows = np.zeros((len(arcs.source), 1)) if weighted else None  # no layer here reads these
    return from_arcs(
        arcs, len(batch), rows, 1.0, moved, kind=_ExactSegments, symmetric=False, ordered=False
    )
