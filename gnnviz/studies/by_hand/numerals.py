"""Exact numbers as text and as TeX, and the check of a student's answer against one."""

import ast
import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal

from gnnviz import limits
from gnnviz.models.aggregation.arithmetic import rounded

Number = Any  # a SymPy number
Mark = Literal["right", "rounded", "wrong", "unreadable", "empty"]
PLACES = 2  # the fewest that a rounded answer may have
_READABLE = 9  # characters in a cell of a matrix
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def decimal(number: Number) -> str:
    value = float(number)
    if 1e-3 <= abs(value) < 1e6:
        return f"{value:.4f}".replace("-", "−")
    return rounded(value, 4)


@lru_cache(maxsize=4096, typed=True)  # a page repeats a few numbers, and SymPy orders terms slowly
def exact(number: Number, tex: bool = False) -> str | None:
    """The number written exactly, such as 9/4, 1/√6 or 1/2 + 2√6/3. None for a decimal."""
    if number.is_Float:
        return None
    terms = [term.as_coeff_Mul() for term in number.as_ordered_terms()]
    text = ""
    for factor, root in sorted(terms, key=lambda term: term[1] ** 2):
        top, bottom, square = str(abs(factor.p)), str(factor.q), int(root**2)
        sign = r"\sqrt{%d}" if tex else "√%d"
        if square > 1 and factor.q % square == 0:
            bottom = sign % (factor.q**2 // square)
        elif square > 1:
            top = ("" if top == "1" else top) + sign % square
        fraction = rf"\frac{{{top}}}{{{bottom}}}" if tex else f"{top}/{bottom}"
        text += (" − " if factor < 0 else " + ") + (top if bottom == "1" else fraction)
    text = text[3:] if text[1] == "+" else f"−{text[3:]}"
    return text.replace("−", "-") if tex else text


def brief(number: Number, tex: bool = False, room: int = 0) -> str:
    """Exact if that fits a cell, or `room` characters, and otherwise marked as rounded."""
    text = exact(number)
    if text and (len(text) <= room or (len(text) <= _READABLE and " " not in text)):
        return exact(number, tex) or text
    return r"{\approx}" + decimal(number).replace("−", "-") if tex else f"≈{decimal(number)}"


def in_full(number: Number) -> str:
    """The number after its relation: "= 9/4", "= 1/2 + 1/√6 ≈ 0.9082" or "≈ 0.7311"."""
    text = exact(number)
    if not text or len(text) > 6 * _READABLE:
        return f"≈ {decimal(number)}"
    plain = number.is_Rational and len(text) <= _READABLE
    return f"= {text}" if plain else f"= {text} ≈ {decimal(number)}"


def value_of(answer: str) -> float | None:
    """The value of a typed answer: a decimal, a fraction, 1 1/2, or roots such as √6."""
    text = answer.replace("≈", "").replace("−", "-").strip()
    text = re.sub(r"^([+-]?)\s*(\d+)\s+(\d+\s*/\s*\d+)$", r"\1(\2+\3)", text)
    return None if re.search(r"[\d.]\s+[\d.]", text) else _value(re.sub(r"\s", "", text))


def places_in(answer: str) -> int:
    """The digits after the point, if it is a plain decimal."""
    match = re.fullmatch(r"[≈\s+−-]*\d*\.(\d+)\s*", answer)
    return len(match[1]) if match else 0


def rounds_to(truth: float, value: float, places: int) -> bool:
    return abs(value - truth) <= 0.5 * 10.0**-places * (1 + 1e-9)


def mark(answer: str, truth: Number) -> Mark:
    if not answer.replace("≈", "").strip():
        return "empty"
    if (value := value_of(answer)) is None:
        return "unreadable"
    if math.isclose(value, float(truth), rel_tol=1e-12):
        return "right"
    places = places_in(answer)
    return "rounded" if places >= PLACES and rounds_to(float(truth), value, places) else "wrong"


def _value(text: str) -> float | None:
    def worth(node: ast.AST) -> float:
        match node:
            case ast.Constant(value=int(number) | float(number)) if not isinstance(number, bool):
                return float(number)
            case ast.BinOp(left, op, right):
                return _OPERATORS[type(op)](worth(left), worth(right))
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](worth(operand))
            case ast.Call(ast.Name("sqrt"), [argument], []):
                return math.sqrt(worth(argument))
        raise ValueError

    if len(text) > limits.DIGITS:
        return None
    text = re.sub(r"√(\d+)", r"sqrt(\1)", text).replace("√", "sqrt").replace("·", "*")
    text = re.sub(r"(\d+)(sqrt\(\d+\))", r"(\1*\2)", text)
    try:
        return worth(ast.parse(text, mode="eval").body)
    except (SyntaxError, ValueError, KeyError, ArithmeticError):
        return None
