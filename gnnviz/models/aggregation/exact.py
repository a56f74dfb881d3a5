"""A formula's exact value on one multiset of rational numbers."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from gnnviz import limits
from gnnviz.errors import UndefinedError
from gnnviz.models.aggregation import reals
from gnnviz.models.aggregation.program import Program
from gnnviz.models.aggregation.reals import Interval, Real, Root
from gnnviz.models.aggregation.typed import Number

_FEWEST_DIGITS = 20  # of a result that is not exact
_SMALL = 2**32
_MOMENT_ORDERS = {"std": 2} | {f"moment{order}": order for order in range(3, limits.MOMENT + 1)}
_ELEMENTWISE: dict[str, Callable[..., Real]] = {
    "add": reals.add,
    "subtract": reals.subtract,
    "multiply": reals.multiply,
    "divide": reals.divide,
    "power": reals.power,
    "negate": reals.negate,
    "exp": reals.exp,
    "log": reals.log,
    "sqrt": reals.sqrt,
    "root": reals.root,
    "abs": reals.absolute,
    "relu": reals.relu,
    "tanh": reals.tanh,
}


@dataclass
class Budget:
    """The arithmetic that one aggregator may still do, in operations on short fractions."""

    left: int = limits.FORMULA_WORK

    def spend(self, result: Real) -> Real:
        if isinstance(result, Interval):
            self.left -= 20
        elif isinstance(result, Root):
            self.left -= 20 + reals.bits(result.power) ** 2 // 2**17
        else:
            self.left -= 1 + reals.bits(result) ** 2 // 2**20
        if self.left < 0:
            raise UndefinedError(
                f"needs more than the limit of {limits.FORMULA_WORK:,} arithmetic steps"
            )
        return result


def evaluate(
    program: Program,
    values: Sequence[Number] = (),
    budget: Budget | None = None,
    variables: dict[str, Number] | None = None,
) -> Real:
    """The result on at least one value, or on the `variables` of a scaler.

    Each different value is worked on once, however often it occurs.
    """
    tally, spend = Counter(values), (budget or Budget()).spend
    given = {"d": len(values)} | (variables or {})
    results: list[list[Real]] = []  # for each step: one number, or one for each different value

    def on_arcs(place: int) -> list[Real]:
        return results[place] if program[place].level == "arc" else results[place] * len(tally)

    for kind, level, arguments, value in program:
        if kind == "x":
            results.append([_plain(x) for x in tally])
        elif not arguments:
            results.append([_plain(given.get(kind, value))])
        elif kind in _ELEMENTWISE:
            function = _ELEMENTWISE[kind]
            columns = map(on_arcs if level == "arc" else results.__getitem__, arguments)
            results.append([spend(function(*row)) for row in zip(*columns, strict=True)])
        else:
            results.append([_reduced(kind, on_arcs(arguments[0]), list(tally.values()), spend)])
    (result,) = results[-1]
    if isinstance(result, Interval) and (reals.shared_digits(result, result) or 0) < _FEWEST_DIGITS:
        raise UndefinedError("cancels too many digits to be worked out")
    return result


def of_small_integers(name: str, values: Sequence[Number]) -> Real | None:
    """A common built-in's value without its program, or None where there is no such shortcut.

    A search asks for hundreds of thousands of these. In a moment, x − μ is written as
    (d·x − Σx) / d, so that whole numbers stay whole.
    """
    if not all(type(x) is int and -_SMALL < x < _SMALL for x in values):
        return None
    if name in ("max", "min"):
        return max(values) if name == "max" else min(values)
    d, total = len(values), sum(values)
    if name in ("sum", "mean"):
        return total if name == "sum" else Fraction(total, d)
    if order := _MOMENT_ORDERS.get(name):
        moment = Fraction(sum((d * x - total) ** order for x in values), d ** (order + 1))
        return reals.simplest_root(moment, order)
    return None


def _plain(value: Number) -> Number:
    """Python's whole numbers are many times as fast as its fractions."""
    return value.numerator if value.denominator == 1 else value


def _reduced(
    kind: str, values: list[Real], counts: list[int], spend: Callable[[Real], Real]
) -> Real:
    if kind in ("max", "min"):
        return reals.ranked(values, -1 if kind == "max" else 0)
    if kind == "median":
        repeated = [x for x, count in zip(values, counts, strict=True) for _ in range(count)]
        return reals.ranked(repeated, (len(repeated) - 1) // 2)
    if kind == "product":
        return reduce(lambda a, b: spend(reals.multiply(a, b)), map(reals.power, values, counts))
    terms = (x if n == 1 else reals.multiply(x, n) for x, n in zip(values, counts, strict=True))
    total = reduce(lambda a, b: spend(reals.add(a, b)), terms)
    return total if kind == "sum" else reals.multiply(total, Fraction(1, sum(counts)))
