"""A formula on tensors, with gradients on any device, and the same as a script's source.

Both follow one program and call the same `kernels`. This module does not load torch.
"""

import ast
import inspect
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from gnnviz import limits
from gnnviz.errors import UndefinedError
from gnnviz.models.aggregation import kernels
from gnnviz.models.aggregation.catalogue import BUILT_IN
from gnnviz.models.aggregation.formula import Node
from gnnviz.models.aggregation.program import Program, Step, program

if TYPE_CHECKING:
    from torch import Tensor

    from gnnviz.models.aggregation.segments import Segments


class _Operation(NamedTuple):
    function: Callable[..., Any]
    source: str  # with {} for each argument


def _kernel(name: str, arguments: str) -> _Operation:
    return _Operation(getattr(kernels, name), f"{name}({arguments})")


def _method(name: str) -> _Operation:
    return _Operation(operator.methodcaller(name), f"{{}}.{name}()")


def _of_segments(name: str) -> _Operation:
    return _Operation(lambda x, segments: getattr(segments, name)(x), f"segments.{name}({{}})")


_OPERATIONS = {
    **{name: _kernel(name, "{}, {}") for name in ("add", "subtract", "power", "root")},
    **{name: _kernel(name, "{}") for name in ("sqrt", "log")},
    **{name: _method(name) for name in ("exp", "abs", "relu", "tanh")},
    "multiply": _Operation(operator.mul, "{} * {}"),
    "divide": _Operation(operator.truediv, "{} / {}"),
    "negate": _Operation(operator.neg, "-{}"),
    "sum": _kernel("total", "{}, segments"),
    "mean": _kernel("average", "{}, segments"),
    **{name: _of_segments(name) for name in ("max", "min")},
    **{
        name: _kernel(name, "{}, segments")
        for name in ("product", "median", "var", "std", "logsumexp")
    },
    "softmax": _kernel("softmax", "{}, segments, {}"),
    **{
        f"moment{order}": _Operation(
            partial(kernels.moment, order=order), f"moment({{}}, segments, {order})"
        )
        for order in range(3, limits.MOMENT + 1)
    },
}
_KEPT = tuple(name for name in BUILT_IN if name in _OPERATIONS)
_UNCHECKED = set(_KEPT) - {"product", "var"}  # they do not outgrow the sum of their inputs
_PLAIN_POWER = 64


def steps_of(tree: Node) -> Program:
    return program(tree, _KEPT, in_layer=True)


def _operation(steps: Program, step: Step) -> _Operation:
    if len(steps) == 2 and step.kind in ("sum", "mean"):  # nothing follows to magnify their noise
        return _of_segments(step.kind)
    if step.kind == "power" and (exponent := steps[step.arguments[1]]).kind == "number":
        whole = exponent.value.denominator == 1
        if (whole or exponent.value > 1) and -_PLAIN_POWER <= exponent.value <= _PLAIN_POWER:
            n = int(exponent.value) if whole else float(exponent.value)  # it needs no guard at 0
            return _Operation(lambda base, _: base**n, f"{{}} ** {n}")
        if exponent.value == 0.5:
            return _Operation(lambda base, _: kernels.sqrt(base), "sqrt({})")
    if step.kind == "sqrt" and steps[step.arguments[0]].kind == "d":
        return _method("sqrt")
    return _OPERATIONS[step.kind]


def _is_whole(steps: Program) -> bool:
    """Whether the result has a column for each of x's, and is 0 at degree 0, as it stands."""
    return steps[-1].kind in BUILT_IN


def aggregate(
    steps: Program, x: "Tensor", segments: "Segments", learned: Sequence["Tensor | float"]
) -> "Tensor":
    """One row a node, from one row an arc. `learned` holds the parameters' present values.

    In float64, where verdicts are reached, a step that has no value raises `UndefinedError`.
    """
    if len(steps) == 2 and steps[1].kind in _UNCHECKED and steps[0].kind == "x":
        alone: Tensor = _operation(steps, steps[1]).function(x, segments)
        return alone
    variables = {"x": x, "d": segments.divisors(x)}
    result = run(steps, x, variables, segments, learned)
    if _is_whole(steps):
        return result
    if not any(step.kind in BUILT_IN for step in steps):
        result = result + 0 * segments.sum(x)
    return segments.zero_where_empty(result)


def run(
    steps: Program,
    like: "Tensor",
    variables: Mapping[str, "Tensor"],
    segments: "Segments | None" = None,
    learned: Sequence["Tensor | float"] = (),
) -> "Tensor":
    """The last step's result, in the precision and on the device of `like`."""
    results: list[Tensor] = []

    def argument(step: Step, place: int) -> "Tensor":
        value, level = results[place], steps[place].level
        reduced = step.kind in BUILT_IN and place == step.arguments[0]
        if segments and level == "node" and (reduced or step.level == "arc"):
            value = segments.to_arcs(value)
        return value + 0 * like if reduced and level != "arc" else value

    for step in steps:
        if step.kind in ("number", "learned"):
            value = learned[int(step.value)] if step.kind == "learned" else float(step.value)
            results.append(like.new_tensor(value) if isinstance(value, float) else value)
        elif not step.arguments:
            results.append(variables[step.kind])
        else:
            given = [argument(step, place) for place in step.arguments]
            extra = [segments] if step.kind in BUILT_IN else []
            results.append(_operation(steps, step).function(given[0], *extra, *given[1:]))
            if like.element_size() == 8:
                _check(step, given, results[-1], segments)
    return results[-1]


def _check(
    step: Step, given: list["Tensor"], result: "Tensor", segments: "Segments | None"
) -> None:
    bad = ~result.isfinite()
    if segments and step.level == "node":
        bad = bad & (segments.degree > 0).view(-1, 1)
    if not bad.any():
        return
    if step.kind in BUILT_IN:
        raise UndefinedError("overflows")
    negative, zero = (bad & (given[0] < 0)).any(), (bad & (given[0] == 0)).any()
    if step.kind == "log" and (negative or zero):
        raise UndefinedError(f"takes the log of {'a negative number' if negative else 'zero'}")
    if step.kind in ("sqrt", "power") and (bad & (given[0] < 0) & result.isnan()).any():
        raise UndefinedError("takes a root, or a fractional power, of a negative number")
    if (step.kind == "divide" and (bad & (given[1] == 0)).any()) or (step.kind == "power" and zero):
        raise UndefinedError("divides by zero")
    raise UndefinedError("overflows")


def source(steps: Program) -> list[str]:
    """The lines of a function's body that does as `aggregate` does, given `x`, `segments`, `d`,
    `delta` and `learned`. Nothing that the user typed is in them but the values of numbers."""
    lines: list[str] = []
    names: list[str] = []  # of each step's result

    def argument(step: Step, place: int) -> str:
        name, level = names[place], steps[place].level
        reduced = step.kind in BUILT_IN and place == step.arguments[0]
        if level == "node" and (reduced or step.level == "arc"):
            name = f"segments.to_arcs({name})"
        return f"{name} + 0 * x" if reduced and level != "arc" else name

    for place, step in enumerate(steps):
        if step.kind == "number":
            names.append(f"d.new_tensor({float(step.value)!r})")
        elif step.kind == "learned":
            names.append(f"d.new_tensor(learned[{step.value}])")
        elif not step.arguments:
            names.append(step.kind)
        else:
            given = [argument(step, earlier) for earlier in step.arguments]
            names.append(f"step{place}")
            lines.append(f"step{place} = {_operation(steps, step).source.format(*given)}")
    return [*lines, f"return {names[-1]}"]


def kernel_sources(lines: Iterable[str]) -> list[str]:
    """The definitions of the kernels that these lines of source call, directly or not."""
    functions = dict(inspect.getmembers(kernels, inspect.isfunction))
    found: dict[str, str] = {}
    waiting = [ast.parse(line.removeprefix("return ")) for line in lines]
    while waiting:
        for node in ast.walk(waiting.pop()):
            name = node.func.id if isinstance(node, ast.Call) and hasattr(node.func, "id") else ""
            if name in functions and name not in found:
                (definition,) = ast.parse(inspect.getsource(functions[name])).body
                assert isinstance(definition, ast.FunctionDef)
                definition.returns = None
                for parameter in definition.args.args:
                    parameter.annotation = None
                found[name] = ast.unparse(definition)
                waiting.append(ast.Module([definition], []))
    return [found[name] for name in sorted(found)]
