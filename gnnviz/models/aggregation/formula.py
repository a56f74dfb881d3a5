"""Formulas such as `sum(x) / sqrt(d)`, parsed into small trees.

Python's `ast` reads the syntax. Only the few kinds of node below are taken from it, and nothing is
ever compiled or run, so a formula is safe in a link and on a shared server.
"""

import ast
import difflib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

from gnnviz import limits
from gnnviz.errors import FormulaError, InputError, quoted
from gnnviz.models.aggregation import typed
from gnnviz.models.aggregation.catalogue import BUILT_IN

FUNCTIONS = ("exp", "log", "sqrt", "abs", "relu", "tanh", "root")
_OPERATORS = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.Pow: "power",
}
_SPELLINGS = {"^": "**", "−": "-", "·": "*", "×": "*", "δ": "delta", "²": "**2", "³": "**3"}
_NUMBER_THEN_LETTER = re.compile(r"(?>((?<![\w.])\d+\.?\d*|\.\d+)(e[+-]?\d+)?)(?=[a-z])", re.I)


@dataclass(frozen=True)
class Node:
    """One part of a formula.

    Attributes:
        kind: "number", a variable's name, an operator ("add", "subtract", "multiply", "divide",
            "power" or "negate"), one of FUNCTIONS, or a built-in aggregator's name.
        value: A number's value, or an aggregator's parameter.
        learn: Whether training may change that parameter.
    """

    kind: str
    arguments: tuple["Node", ...] = ()
    value: Fraction | None = None
    learn: bool = False

    def parts(self) -> Iterator["Node"]:
        """Every node of the tree, each after its arguments."""
        for argument in self.arguments:
            yield from argument.parts()
        yield self

    def rewritten(self, rule: Callable[["Node"], "Node | None"]) -> "Node":
        """The tree with each outermost node for which `rule` gives another replaced by that."""
        return rule(self) or replace(
            self, arguments=tuple(argument.rewritten(rule) for argument in self.arguments)
        )


X = Node("x")


def number(value: typed.Number) -> Node:
    return Node("number", value=Fraction(value))


def parse(text: str, variables: tuple[str, ...] = ("x", "d"), start: int = 0) -> Node:
    """The tree of `text[start:]`. A mistake raises a `FormulaError` that gives its place."""
    limits.check(len(text), limits.FORMULA_CHARACTERS, "characters", "The formula")
    tree = _Parser(text, variables, start).tree()
    limits.check(len(list(tree.parts())), limits.FORMULA_PARTS, "parts", "The formula")
    return tree


def defined(call: Node) -> Node:
    """A built-in's definition, with the parameter of this call filled in."""
    built_in = BUILT_IN[call.kind]
    assert built_in.definition
    tree = definition(built_in.definition)
    if built_in.parameter and call.value is not None:
        name, value = built_in.parameter.name, number(call.value)
        return tree.rewritten(lambda node: value if node.kind == name else None)
    return tree


@cache
def definition(text: str) -> Node:
    """The tree of a formula of the catalogue, in which a parameter is a variable."""
    parameters = [entry.parameter.name for entry in BUILT_IN.values() if entry.parameter]
    return parse(text, ("x", "d", *parameters))


class _Parser:
    def __init__(self, text: str, variables: tuple[str, ...], start: int) -> None:
        self.text, self.variables = text, variables
        self.source = ""  # in Python's spelling
        self.places: list[int] = []  # where in `text` each character of `source` comes from
        for place, character in enumerate(text[start:], start):
            spelling = " " if character.isspace() else _SPELLINGS.get(character, character)
            if spelling != " " or self.source:
                self.source += spelling
                self.places += [place] * len(spelling)
        self.places.append(len(text))

    def mistake(self, at: int | ast.expr | ast.keyword, reason: str) -> FormulaError:
        offset = at if isinstance(at, int) else at.col_offset
        place = self.places[min(offset, len(self.source))]
        where = "at its end"
        if place < len(self.text):
            where = f"at character {place + 1} ({quoted(self.text[place:], 12)})"
        error = FormulaError(f"The formula {quoted(self.text, 80)}, {where}: {reason}")
        error.place = place
        return error

    def tree(self) -> Node:
        if not self.source:
            raise FormulaError("The formula is empty. Write one such as sum(x) / sqrt(d).")
        if stray := re.search(r"[^A-Za-z0-9 +\-*/().,=]", self.source):
            raise self.mistake(stray.start(), f"{quoted(stray[0])} has no meaning in a formula.")
        if joined := _NUMBER_THEN_LETTER.search(self.source):
            raise self.mistake(joined.end(), "write a product with *, as in 2 * x.")
        try:
            expression = ast.parse(self.source, mode="eval").body
        except SyntaxError as error:
            reason = "a number, a name or an operator is missing or out of place."
            if "never closed" in error.msg or "unmatched" in error.msg:
                reason = "this bracket has no partner."
            raise self.mistake(
                error.offset - 1 if error.offset else len(self.source), reason
            ) from None
        return self.node(expression, reduced=False)

    def node(self, given: ast.expr, reduced: bool) -> Node:
        """The tree of one expression. `reduced` says whether an aggregator encloses it."""
        match given:
            case ast.Constant(value=int() | float()) if not isinstance(given.value, bool):
                return number(self.literal(given))
            case ast.Name("x") if "x" in self.variables and not reduced:
                raise self.mistake(
                    given, "x is one number a neighbour. Aggregate it, as in sum(x)."
                )
            case ast.Name(name) if name in self.variables:
                return Node(name)
            case ast.Name(name) if name in self.callable:
                raise self.mistake(
                    given, f"{name} needs an argument, as in {name}({self.variables[0]})."
                )
            case ast.Name(name):
                known = " and ".join(self.variables)
                raise self.mistake(given, f"there is no variable {quoted(name)}. Use {known}.")
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.node(operand, reduced)
            case ast.UnaryOp(ast.USub(), operand):
                return Node("negate", (self.node(operand, reduced),))
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                sides = self.node(left, reduced), self.node(right, reduced)
                return Node(_OPERATORS[type(operator)], sides)
            case ast.Call(ast.Name(name)):
                return self.call(name, given, reduced)
        raise self.mistake(given, "a formula holds only numbers, names, + - * / ^ and functions.")

    @property
    def callable(self) -> tuple[str, ...]:
        return (*BUILT_IN, *FUNCTIONS) if "x" in self.variables else FUNCTIONS

    def call(self, name: str, given: ast.Call, reduced: bool) -> Node:
        if name not in self.callable:
            close = difflib.get_close_matches(name.lower(), self.callable, 1)
            hint = f"Did you mean {close[0]}?" if close else f"Use {', '.join(self.callable)}."
            raise self.mistake(given, f"there is no function {quoted(name)} here. {hint}")
        parameter = BUILT_IN[name].parameter if name in BUILT_IN else None
        if given.keywords and not parameter:
            raise self.mistake(given.keywords[0], f"{name} has no parameter.")
        if name == "root":
            return self.root(given, reduced)
        if len(given.args) != 1:
            usage = f"{name}({self.variables[0]})"
            if parameter:
                usage = f"{name}(x, {parameter.name}={parameter.default})"
            raise self.mistake(given, f"{name} takes one argument, as in {usage}.")
        call = Node(name, (self.node(given.args[0], reduced or name in BUILT_IN),))
        return self.tuned(call, given.keywords) if parameter else call

    def root(self, given: ast.Call, reduced: bool) -> Node:
        order = self.literal(given.args[1]) if len(given.args) == 2 else None
        if order not in range(2, limits.MOMENT + 1):
            raise self.mistake(given, f"root takes a value and an order from 2 to {limits.MOMENT}.")
        return Node("root", (self.node(given.args[0], reduced), number(order or 0)))

    def tuned(self, call: Node, keywords: list[ast.keyword]) -> Node:
        parameter = BUILT_IN[call.kind].parameter
        assert parameter
        name, largest = parameter.name, parameter.largest
        call = replace(call, value=Fraction(parameter.default))
        for place, keyword in enumerate(keywords):
            if keyword.arg in [earlier.arg for earlier in keywords[:place]]:
                raise self.mistake(keyword, f"{keyword.arg} is given twice.")
            if keyword.arg == name:
                call = replace(call, value=(value := self.literal(keyword.value)))
                if abs(value) > largest:
                    raise self.mistake(
                        keyword.value, f"{name} must be from -{largest} to {largest}."
                    )
                if not value and call.kind == "powermean":
                    raise self.mistake(
                        keyword.value, "p cannot be 0. Its limit is exp(mean(log(x)))."
                    )
            elif keyword.arg == "learn" and self.typed(keyword.value).lower() in ("true", "false"):
                call = replace(call, learn=self.typed(keyword.value).lower() == "true")
            else:
                raise self.mistake(keyword, f"{call.kind} takes {name}=NUMBER and learn=True.")
        # A learned p leaves the whole numbers at once, and a negative number has no such power.
        if call.learn and call.kind == "powermean" and call.arguments[0].kind != "abs":
            return replace(call, arguments=(Node("abs", call.arguments),))
        return call

    def typed(self, given: ast.expr) -> str:
        return self.source[given.col_offset : given.end_col_offset].replace(" ", "")

    def literal(self, given: ast.expr) -> Fraction:
        try:
            return typed.number(self.typed(given))
        except InputError as error:
            raise self.mistake(given, str(error)) from None
