"""A formula's tree as text that parses back to it, and as TeX."""

import re
from collections.abc import Callable
from fractions import Fraction

from gnnviz.models.aggregation.catalogue import BUILT_IN
from gnnviz.models.aggregation.formula import Node
from gnnviz.models.aggregation.typed import exactly

_SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(5)  # how tightly each binds
_OPERATORS = {
    "add": (" + ", _SUM),
    "subtract": (" - ", _SUM),
    "multiply": (" * ", _PRODUCT),
    "divide": (" / ", _PRODUCT),
    "power": ("^", _POWER),
}


def text(tree: Node, known: Callable[[Node], str | None] = lambda node: None) -> str:
    """The formula, with as few brackets as it needs. `known` may give the text of any part."""

    def operand(node: Node, least: int) -> str:
        written = text(node, known)
        binding = _binding(node) if known(node) is None else _binding_of_number(written)
        # A sign gets brackets anywhere but at the start: 1 + (-2).
        return f"({written})" if binding < least or (binding == _SIGN and least) else written

    if (given := known(tree)) is not None:
        return given
    if tree.kind == "number":
        return exactly(tree.value or 0)
    if tree.kind == "negate":
        return f"-{operand(tree.arguments[0], _POWER)}"
    if tree.kind in _OPERATORS:
        (symbol, binding), (left, right) = _OPERATORS[tree.kind], tree.arguments
        if tree.kind == "power":
            return f"{operand(left, _ATOM)}^{operand(right, _ATOM)}"
        return f"{operand(left, binding)}{symbol}{operand(right, binding + 1)}"
    if not tree.arguments:
        return tree.kind
    arguments = [text(argument, known) for argument in tree.arguments]
    return f"{tree.kind}({', '.join([*arguments, *settings(tree)])})"


def settings(call: Node) -> list[str]:
    """A call's keywords, such as ["t=3", "learn=True"], without a fixed default."""
    parameter = BUILT_IN[call.kind].parameter if call.kind in BUILT_IN else None
    if not parameter or (call.value == parameter.default and not call.learn):
        return []
    value = f"{parameter.name}={exactly(call.value or 0)}"
    return [value, "learn=True"] if call.learn else [value]


def _binding(node: Node) -> int:
    if node.kind in _OPERATORS:
        return _OPERATORS[node.kind][1]
    if node.kind == "number":
        return _binding_of_number(exactly(node.value or 0))
    return _SIGN if node.kind == "negate" else _ATOM


def _binding_of_number(written: str) -> int:
    return _SIGN if written[0] in "-−" or "/" in written else _ATOM


def tex(tree: Node) -> str:
    """The formula typeset. Only numbers and this module's own words appear in it."""
    inner = [tex(argument) for argument in tree.arguments]

    def operand(place: int, least: int) -> str:
        node = tree.arguments[place]
        binding = _binding(node)
        if node.kind == "divide" and least < _ATOM:
            binding = _ATOM
        elif node.kind in ("sum", "product"):  # Σ takes in any factor that follows it
            binding = _SUM if place == 0 or least == _ATOM else _PRODUCT
        elif node.kind == "exp" or (node.kind == "number" and "10^" in inner[place]):
            binding = _POWER
        loose = binding < least or (binding == _SIGN and least)
        return _bracketed(inner[place]) if loose else inner[place]

    match tree.kind:
        case "number":
            return _number(tree.value or Fraction(0))
        case "negate":
            return f"-{operand(0, _PRODUCT)}"
        case "add" | "subtract":
            return f"{inner[0]}{_OPERATORS[tree.kind][0]}{operand(1, _PRODUCT)}"
        case "multiply":
            return rf"{operand(0, _PRODUCT)} \cdot {operand(1, _PRODUCT)}"
        case "divide":
            return rf"\frac{{{inner[0]}}}{{{inner[1]}}}"
        case "power":
            return f"{{{operand(0, _ATOM)}}}^{{{inner[1]}}}"
        case "exp":
            return f"e^{{{inner[0]}}}"
        case "sqrt":
            return rf"\sqrt{{{inner[0]}}}"
        case "root":
            return rf"\sqrt[{inner[1]}]{{{inner[0]}}}"
        case "abs":
            return rf"\left|{inner[0]}\right|"
        case "sum" | "product":
            symbol = r"\sum" if tree.kind == "sum" else r"\prod"
            return f"{symbol} {operand(0, _PRODUCT)}"
        case "delta":
            return r"\delta"
    if not inner:
        return tree.kind
    name = {"log": "ln", "relu": "ReLU"}.get(tree.kind, tree.kind)
    index = "".join(f"_{{{setting}}}" for setting in settings(tree)[:1])
    return rf"\mathrm{{{name}}}{index}{_bracketed(inner[0])}"


def _bracketed(inner: str) -> str:
    """Browsers give a bracket that can stretch the width of its widest form."""
    tall = any(command in inner for command in (r"\frac", r"\sum", r"\prod", r"\sqrt"))
    return rf"\left({inner}\right)" if tall else f"({inner})"


def _number(value: Fraction) -> str:
    return re.sub(r"e(-?\d+)", r" \\cdot 10^{\1}", exactly(value))
