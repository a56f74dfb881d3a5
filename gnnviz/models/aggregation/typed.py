"""Neighbourhoods as people type them: labels, numbers or vectors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Literal

from gnnviz import limits
from gnnviz.errors import InputError, quoted

Number = int | Fraction
Kind = Literal["labels", "numbers", "vectors"]
Element = str | tuple[Number, ...]  # a number is a vector of length 1
Multiset = tuple[Element, ...]

_NUMBER = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e(?P<exponent>[+-]?\d+))?|\d+/\d+)", re.A | re.I)
_VECTOR = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


@dataclass(frozen=True)
class Columns:
    """A multiset entry by entry, which is how aggregators see it. Labels are one-hot."""

    size: int
    entries: tuple[tuple[Number, ...], ...]


def number(text: str) -> Fraction:
    """A decimal or a fraction, exactly: 0.1 is one tenth."""
    plain = text.replace("−", "-")
    if plain.lower().lstrip("+-") in ("nan", "inf", "infinity", "∞"):
        raise InputError(f"{quoted(text)} is not a finite number.")
    if not (match := _NUMBER.fullmatch(plain)):
        raise InputError(f"{quoted(text)} is not a number. Write numbers like 2, -0.5, 1e6 or 1/3.")
    limits.check(len(plain), limits.DIGITS, "characters", f"The number {quoted(text)}")
    if re.search(r"/0+$", plain):
        raise InputError(f"{quoted(text)} divides by zero.")
    bound = Fraction(10) ** limits.EXPONENT
    # The exponent is checked first, because building 1e999999999 would take minutes.
    if abs(int(match["exponent"] or 0)) <= 2 * limits.EXPONENT:
        value = Fraction(plain)
        if not value or 1 / bound <= abs(value) <= bound:
            return value
    raise InputError(
        f"{quoted(text)} is out of range: sizes run from 1e-{limits.EXPONENT} to "
        f"1e{limits.EXPONENT}."
    )


def parse(text: str, kind: Kind) -> Multiset:
    """The multiset in this text.

    Elements are separated by commas or spaces, and a vector stands in brackets.
    """
    if kind == "vectors":
        if stray := _words(_VECTOR.sub(" ", text)):
            raise InputError(
                f"{quoted(stray[0])} is outside brackets. Write vectors like (1, 0) (2, 3)."
            )
        elements: Multiset = tuple(tuple(map(number, _words(v))) for v in _VECTOR.findall(text))
        if () in elements:
            raise InputError("A vector needs at least one entry.")
    elif kind == "numbers":
        elements = tuple((number(word),) for word in _words(text))
    else:
        elements = tuple(_words(text))
    limits.check(len(elements), limits.MULTISET, "elements", "The neighbourhood")
    return elements


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;{}\[\]]+", text)


def write(multiset: Sequence[Element], kind: Kind) -> str:
    """Text that `parse` reads back."""
    if kind == "vectors":
        return " ".join(f"({spell(element)})" for element in multiset)
    return ", ".join(map(spell, multiset))


def spell(element: Element) -> str:
    return element if isinstance(element, str) else ", ".join(map(exactly, element))


def exactly(value: Number) -> str:
    """A decimal where one is exact, and otherwise a fraction."""
    places = value.denominator.bit_length()  # enough for any product of twos and fives
    if 10**places % value.denominator:
        return str(value)
    with localcontext(prec=places + value.numerator.bit_length() + 1):
        decimal = (Decimal(value.numerator) / value.denominator).normalize()
    return f"{decimal:f}" if -7 < decimal.adjusted() < 16 else f"{decimal:e}".replace("+", "")


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def alphabet(multisets: Sequence[Multiset]) -> list[Element]:
    """The different elements, in order."""
    return sorted({element for multiset in multisets for element in multiset})


def columns(multisets: Sequence[Multiset]) -> list[Columns]:
    """The multisets as columns of numbers, all in one encoding."""
    elements = alphabet(multisets)
    if elements and isinstance(elements[0], str):
        limits.check(len(elements), limits.MULTISET_WIDTH, "different labels", "The comparison")
        return [
            Columns(len(m), tuple(tuple(int(x == e) for x in m) for e in elements))
            for m in multisets
        ]
    lengths = sorted({len(element) for element in elements}) or [1]
    if len(lengths) > 1:
        raise InputError(f"Vectors of length {lengths[0]} and {lengths[-1]} cannot be compared.")
    limits.check(lengths[0], limits.MULTISET_WIDTH, "entries", "A vector")
    vectors = [[x for x in m if not isinstance(x, str)] for m in multisets]
    return [
        Columns(len(m), tuple(tuple(x[i] for x in m) for i in range(lengths[0]))) for m in vectors
    ]
