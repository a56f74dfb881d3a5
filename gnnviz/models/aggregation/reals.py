"""Real numbers, held exactly where the arithmetic allows, and otherwise between proven bounds.

A number is a fraction, a root of a fraction, or an interval. Fractions and roots have one form
each, so `==` decides whether two are equal. What has no value raises `UndefinedError`, whose
message is a clause such as "divides by zero".
"""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, cmp_to_key
from typing import Any, NamedTuple

from gnnviz.errors import UndefinedError
from gnnviz.models.aggregation.typed import Number

DIGITS = 50  # the most to which two intervals are said to agree
_PRECISION = 240  # bits of an interval's ends, which is 72 digits
_MOST_BITS = 40_000  # a longer fraction becomes an interval
_MOST_ORDER = 64  # and so does a higher root
_LARGEST_EXPONENT = 1_030  # bits before the point, of what `exp` is given


class Root(NamedTuple):
    """The irrational number sign(power) · |power|^(1 / order), with the least possible order."""

    power: Number
    order: int


class Interval(NamedTuple):
    """A number that lies between two of mpmath's binary floats."""

    low: Any
    high: Any


Real = Number | Root | Interval
_RATIONAL = (int, Fraction)


@cache
def _libmp() -> Any:
    """mpmath's low-level module. It is imported on first use, since networks do not need it."""
    from mpmath import libmp

    return libmp


def bits(value: Number) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def size_of(value: Number) -> Number:
    return -value if value < 0 else value


def interval(value: Real, precision: int = _PRECISION) -> Interval:
    if isinstance(value, Interval):
        return value
    if isinstance(value, Root):
        size = interval(size_of(value.power))
        if value.order == 2:
            size = Interval(*_libmp().mpi_sqrt(size, precision))
        else:
            size = interval(exp(divide(log(size), value.order)))
        return size if value.power > 0 else Interval(*_libmp().mpi_neg(size))
    p, q = value.numerator, value.denominator
    return Interval(*(_libmp().from_rational(p, q, precision, way) for way in "fc"))


def sign(value: Real) -> int:
    """−1, 0 or 1. An interval that holds zero counts as 0."""
    if isinstance(value, Interval):
        return int(_libmp().mpf_sign(value.low) > 0) - int(_libmp().mpf_sign(value.high) < 0)
    size = value.power if isinstance(value, Root) else value
    return (size > 0) - (size < 0)


def decimal(value: Real) -> Decimal:
    """The value to 28 digits. One that a float could not hold is an overflow."""
    if not sign(value):
        return Decimal(0)
    if isinstance(value, _RATIONAL) and bits(value) < 1_000:
        return Decimal(value.numerator) / value.denominator
    middle = _libmp().mpi_mid(interval(value), _PRECISION)
    if (magnitude := _magnitude(middle)) > 1_023:
        raise UndefinedError("overflows")
    return Decimal(_libmp().to_str(middle, 28)) if magnitude > -3_000_000 else Decimal(0)


def _magnitude(end: Any) -> int:
    """The bits before the point, of one of mpmath's floats."""
    _, mantissa, exponent, length = end
    return int(exponent + length) if mantissa else -(2**1100)


def shared_digits(a: Real, b: Real) -> int | None:
    """To how many digits two numbers are proven to agree, or None if they are proven to differ.

    The digits are significant ones, but near zero they are those after the point.
    """
    a, b = interval(a), interval(b)
    if _libmp().mpf_lt(a.high, b.low) or _libmp().mpf_lt(b.high, a.low):
        return None
    both = Interval(_sorted([a.low, b.low])[0], _sorted([a.high, b.high])[1])
    width = _libmp().mpf_sub(both.high, both.low, _PRECISION, "c")
    size = min(map(_magnitude, both)) - 1 if sign(both) else 0
    return max(min((size - _magnitude(width)) * 3 // 10, DIGITS), 0)


def _sorted(ends: Sequence[Any]) -> list[Any]:
    return sorted(ends, key=cmp_to_key(_libmp().mpf_cmp))


def _bounded(value: Number) -> Real:
    return value if bits(value) <= _MOST_BITS else interval(value)


def negate(a: Real) -> Real:
    if isinstance(a, Interval):
        return Interval(*_libmp().mpi_neg(a))
    return Root(-a.power, a.order) if isinstance(a, Root) else -a


def add(a: Real, b: Real) -> Real:
    if isinstance(a, _RATIONAL) and isinstance(b, _RATIONAL):
        return _bounded(a + b)
    if a == 0 or b == 0:
        return b if a == 0 else a
    if isinstance(a, Root) and isinstance(b, Root) and isinstance(ratio := divide(a, b), _RATIONAL):
        return multiply(ratio + 1, b)
    return Interval(*_libmp().mpi_add(interval(a), interval(b), _PRECISION))


def subtract(a: Real, b: Real) -> Real:
    return add(a, negate(b))


def multiply(a: Real, b: Real) -> Real:
    if isinstance(a, _RATIONAL) and isinstance(b, _RATIONAL):
        return _bounded(a * b)
    if a == 0 or b == 0:
        return 0
    if a == 1 or b == 1:
        return b if a == 1 else a
    if not isinstance(a, Interval) and not isinstance(b, Interval):
        (p, m), (q, n) = (x if isinstance(x, Root) else (x, 1) for x in (a, b))
        order = math.lcm(m, n)
        if order <= _MOST_ORDER and bits(p) * order // m + bits(q) * order // n <= _MOST_BITS:
            size = size_of(p) ** (order // m) * size_of(q) ** (order // n)
            return simplest_root(sign(a) * sign(b) * size, order)
    return Interval(*_libmp().mpi_mul(interval(a), interval(b), _PRECISION))


def divide(a: Real, b: Real) -> Real:
    if not sign(b):
        near = "a number that cannot be told from " if isinstance(b, Interval) else ""
        raise UndefinedError(f"divides by {near}zero")
    if isinstance(b, Interval):
        return 0 if a == 0 else Interval(*_libmp().mpi_div(interval(a), b, _PRECISION))
    if isinstance(b, Root):
        return multiply(a, Root(1 / Fraction(b.power), b.order))
    return multiply(a, Fraction(b.denominator, b.numerator))


def power(base: Real, exponent: Real) -> Real:
    whole = isinstance(exponent, _RATIONAL) and exponent.denominator == 1
    if exponent == 0:
        return 1
    if sign(exponent) < 0:
        return power(divide(1, base), negate(exponent))
    if sign(base) < 0:
        if not isinstance(exponent, _RATIONAL) or not whole:
            raise UndefinedError("takes a root, or a fractional power, of a negative number")
        size = power(negate(base), exponent)
        return negate(size) if exponent.numerator % 2 else size
    if base == 1 or (base == 0 and sign(exponent)):
        return base
    if isinstance(exponent, _RATIONAL) and not isinstance(base, Interval):
        size, order = base if isinstance(base, Root) else (base, 1)
        order *= exponent.denominator
        if order <= _MOST_ORDER and bits(size) * exponent.numerator <= _MOST_BITS:
            return simplest_root(size**exponent.numerator, order)
    if not sign(base):  # it may be zero, so only its size is bounded
        if not sign(exponent):
            raise UndefinedError("takes a power that cannot be told from 0^0")
        largest = interval(absolute(base)).high
        if largest == _libmp().fzero:
            return 0
        high = interval(power(Interval(largest, largest), exponent)).high
        return Interval(_libmp().mpf_neg(high) if whole else _libmp().fzero, high)
    return exp(multiply(exponent, log(base)))


def sqrt(a: Real) -> Real:
    return power(a, Fraction(1, 2))


def root(a: Real, order: Real) -> Real:
    """The root that keeps the sign."""
    size = power(absolute(a), divide(1, order))
    if isinstance(size, Interval) and not sign(a):
        return Interval(_libmp().mpf_neg(size.high), size.high)
    return negate(size) if sign(a) < 0 else size


def simplest_root(value: Number, order: int) -> Real:
    """The root of a fraction, keeping its sign: a fraction, or a `Root` of the least order."""
    size, factor = size_of(value), 2
    while factor <= order:
        top = None if order % factor else _whole_root(size.numerator, factor)
        bottom = None if top is None else _whole_root(size.denominator, factor)
        if top is None or bottom is None:
            factor += 1
        else:
            size, order = Fraction(top, bottom), order // factor
    signed = -size if value < 0 else size
    return signed if order == 1 else Root(signed, order)


def _whole_root(n: int, order: int) -> int | None:
    """The whole number whose power is n, if there is one. This is Newton's method, from above."""
    guess = math.isqrt(n) if order == 2 else 1 << -(-n.bit_length() // order)
    while guess**order > n:
        guess = ((order - 1) * guess + n // guess ** (order - 1)) // order
    return guess if guess**order == n else None


def exp(a: Real) -> Real:
    if a == 0:
        return 1
    magnitude = max(0, *map(_magnitude, interval(a)))
    if magnitude > _LARGEST_EXPONENT:
        raise UndefinedError("overflows")
    # The digits before the point only place the result, so they come on top of the precision.
    return Interval(*_libmp().mpi_exp(interval(a, _PRECISION + magnitude), _PRECISION))


def log(a: Real) -> Real:
    if sign(a) <= 0:
        raise UndefinedError(f"takes the log of {'a negative number' if sign(a) else 'zero'}")
    return 0 if a == 1 else Interval(*_libmp().mpi_log(interval(a), _PRECISION))


def tanh(a: Real) -> Real:
    return subtract(1, divide(2, add(exp(multiply(2, a)), 1)))


def absolute(a: Real) -> Real:
    if isinstance(a, Interval):
        return Interval(*_libmp().mpi_abs(a, _PRECISION))
    return negate(a) if sign(a) < 0 else a


def relu(a: Real) -> Real:
    return ranked([0, a], 1)


def ranked(values: Sequence[Real], place: int) -> Real:
    """The value at this place in rising order."""
    if len(rationals := [x for x in values if isinstance(x, _RATIONAL)]) == len(values):
        return sorted(rationals)[place]
    bounds = {value: interval(value) for value in values}
    low, high = (_sorted([bounds[value][end] for value in values])[place] for end in (0, 1))
    candidates = [
        value
        for value, ends in bounds.items()
        if _libmp().mpf_le(ends.low, high) and _libmp().mpf_le(low, ends.high)
    ]
    return candidates[0] if len(candidates) == 1 else Interval(low, high)
