"""A formula's tree as a list of steps, which the tensor, exact and exported forms all follow."""

import operator
from collections.abc import Collection
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from gnnviz import limits
from gnnviz.models.aggregation.catalogue import BUILT_IN
from gnnviz.models.aggregation.formula import Node, definition

Level = Literal["constant", "node", "arc"]  # one number, one row a node, or one row an arc
_FOLDED = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "negate": operator.neg,
}


class Step(NamedTuple):
    """One operation on the results of earlier steps.

    Attributes:
        kind: As a `Node`'s, or "learned" for a parameter that training may change.
        arguments: The places of those earlier steps. An aggregator's parameter comes last.
        value: A number's value, or a learned parameter's place among `learned(tree)`.
    """

    kind: str
    level: Level
    arguments: tuple[int, ...] = ()
    value: Fraction | int = 0


Program = tuple[Step, ...]  # the last step gives the result


def learned(tree: Node) -> tuple[Node, ...]:
    """The calls whose parameters are learned. Equal calls share one parameter."""
    return tuple(dict.fromkeys(node for node in tree.parts() if node.learn))


@lru_cache(maxsize=1024)
def program(tree: Node, kept: Collection[str] = (), in_layer: bool = False) -> Program:
    """The steps, each part worked out once. Built-ins are replaced by their definitions, but for
    those `kept`. Only `in_layer` has a layer's ε, and only with any `kept` is a parameter learned.
    """
    steps: dict[Step, int] = {}
    parameters = learned(tree) if kept else ()

    def add(step: Step) -> int:
        return steps.setdefault(step, len(steps))

    def visit(node: Node, bound: dict[str, int]) -> int:
        if node.kind in bound:
            return bound[node.kind]
        if node.kind == "number":
            return add(Step("number", "constant", value=node.value or 0))
        if not node.arguments:
            levels: dict[str, Level] = {"x": "arc", "d": "node"}
            return add(Step(node.kind, levels.get(node.kind, "constant")))
        arguments = tuple(visit(argument, bound) for argument in node.arguments)
        if node.kind not in BUILT_IN:
            return add(_elementwise(node.kind, arguments, list(steps)))
        built_in, names = BUILT_IN[node.kind], ["x"]
        if built_in.parameter:
            step = Step("number", "constant", value=node.value or 0)
            if node in parameters:
                step = Step("learned", "constant", value=parameters.index(node))
            arguments, names = (*arguments, add(step)), ["x", built_in.parameter.name]
        if node.kind in kept or not built_in.definition:
            return add(Step(node.kind, "node", arguments))
        text = (built_in.in_layer if in_layer else None) or built_in.definition
        return visit(definition(text), dict(zip(names, arguments, strict=True)))

    result = visit(tree, {})
    return tuple(steps)[: result + 1]


def _elementwise(kind: str, arguments: tuple[int, ...], earlier: list[Step]) -> Step:
    """Arithmetic on plain numbers is done here, so that the 1/2 of x^(1/2) is one number."""
    given = [earlier[place] for place in arguments]
    numbers = [Fraction(step.value) for step in given if step.kind == "number"]
    if kind in _FOLDED and len(numbers) == len(given) and (kind != "divide" or numbers[1]):
        value = _FOLDED[kind](*numbers)  # type: ignore[operator]
        if abs(value) <= 10**limits.EXPONENT:
            return Step("number", "constant", value=value)
    levels = {step.level for step in given}
    level: Level = "arc" if "arc" in levels else "node" if "node" in levels else "constant"
    return Step(kind, level, arguments)
