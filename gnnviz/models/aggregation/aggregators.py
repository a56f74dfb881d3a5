"""An aggregator is a formula. Its bound, TeX, exact value and tensor form all come from its tree.

Wherever an aggregator is stored or passed, it is text: a name such as "median", a formula such as
"sum(x) / sqrt(d)", or a formula with a name of the user's, as in "range = max(x) - min(x)".
"""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal

from gnnviz import limits
from gnnviz.errors import FormulaError, UndefinedError, quoted
from gnnviz.models.aggregation import exact, formula, notation, tensors
from gnnviz.models.aggregation.catalogue import BUILT_IN, BuiltIn, Capture, Parameter
from gnnviz.models.aggregation.formula import Node, X
from gnnviz.models.aggregation.program import Program, learned, program
from gnnviz.models.aggregation.reals import Real
from gnnviz.models.aggregation.typed import Number

if TYPE_CHECKING:
    from torch import Tensor

    from gnnviz.models.aggregation.segments import Segments

__all__ = ["AGGREGATORS", "Aggregator", "Capture", "aggregate", "aggregator", "naming"]


@contextmanager
def naming(subject: str) -> Iterator[None]:
    """Turn a clause such as "divides by zero" into a sentence about this formula."""
    try:
        yield
    except UndefinedError as error:
        raise UndefinedError(f"{subject} {error} on these inputs.") from None


@dataclass(frozen=True)
class Aggregator:
    """A function of a node's messages, taken column by column. It is 0 where there are none."""

    tree: Node
    name: str = ""  # the user's

    @cached_property
    def formula(self) -> str:
        """The formula in its standard spelling. A built-in at its defaults goes by its name."""
        plain = self.built_in and not notation.settings(self.tree)
        return self.tree.kind if plain else notation.text(self.tree)

    @property
    def text(self) -> str:
        """The formula after its name, if it has one. `aggregator` reads this back."""
        return f"{self.name} = {self.formula}" if self.name else self.formula

    @property
    def title(self) -> str:
        return self.name or self.formula

    @cached_property
    def built_in(self) -> BuiltIn | None:
        """The catalogue's entry, if this is one built-in applied to x."""
        return BUILT_IN.get(self.tree.kind) if self.tree.arguments == (X,) else None

    @cached_property
    def unfolded(self) -> Node:
        """The tree to show: a built-in's definition, or else the formula itself."""
        known = self.built_in and self.built_in.definition
        return formula.defined(self.tree) if known else self.tree

    @property
    def tex(self) -> str:
        if self.built_in and self.built_in.definition and self.built_in.parameter:
            value = notation.tex(formula.number(self.tree.value or 0))
            general = notation.tex(formula.definition(self.built_in.definition))
            return rf"{general},\ {self.built_in.parameter.name} = {value}"
        return notation.tex(self.unfolded)

    @cached_property
    def captures(self) -> Capture:
        """An upper bound on what it keeps: the most that any of its parts does."""
        kinds = {node.kind for node in self.tree.parts()}
        if "d" in kinds:
            return Capture.MULTISET
        return max((BUILT_IN[kind].captures for kind in kinds & {*BUILT_IN}), default=Capture.SET)

    @property
    def reaches_bound(self) -> bool:
        """Whether it is known to keep all that it `captures`, under some encoding."""
        return bool(self.built_in and self.built_in.reaches_bound)

    @property
    def injective(self) -> bool:
        """Whether it is known to keep all that it `captures` of any rational numbers."""
        return bool(self.built_in and self.built_in.injective and self.tree.value != 0)

    @property
    def affine_on(self) -> Literal["numbers", "vectors"] | None:
        return self.built_in.affine_on if self.built_in else None

    @cached_property
    def linear(self) -> bool:
        """Whether it is the sum times a function of the degree, as the mean is."""
        kinds: list[str] = []  # of each step: "fixed", "linear" or "other"
        for step in self._pure:
            given = [kinds[place] for place in step.arguments]
            if step.kind != "x" and set(given) <= {"fixed"}:
                kinds.append("fixed")
            else:
                adds = step.kind in ("x", "sum", "mean", "add", "subtract", "negate")
                scales = step.kind == "multiply" and sorted(given) == ["fixed", "linear"]
                scales |= step.kind == "divide" and given == ["linear", "fixed"]
                kinds.append("linear" if scales or (adds and {*given} <= {"linear"}) else "other")
        return kinds[-1] == "linear"

    @property
    def has_epsilon(self) -> bool:
        """Whether a layer computes something slightly different, as it does for std."""
        return self._pure != self._in_layer

    @cached_property
    def learned(self) -> tuple[tuple[str, float], ...]:
        """The name and first value of each parameter that training may change."""
        calls = [(BUILT_IN[call.kind].parameter, call.value) for call in learned(self.tree)]
        return tuple((name.name, float(value or 0)) for name, value in calls if name)

    @property
    def parameter(self) -> Parameter | None:
        """What a slider can set, if the outermost function has a parameter. Its value is
        `tree.value`."""
        return BUILT_IN[self.tree.kind].parameter if self.tree.kind in BUILT_IN else None

    def tuned(self, value: float, learn: bool | None = None) -> "Aggregator":
        """A softmax or power mean with another t or p, as a slider sets it."""
        if not self.parameter or not math.isfinite(value):
            raise FormulaError(f"{quoted(self.title)} has no parameter that can be {value}.")
        learn = self.tree.learn if learn is None else learn
        tree = replace(self.tree, value=Fraction(f"{value:.6g}"), learn=learn)
        return aggregator(Aggregator(tree, self.name).text)

    @property
    def learnable(self) -> "Aggregator":
        """With its t or p, if it has one, left for training to change."""
        return self.tuned(float(self.tree.value or 0), learn=True) if self.parameter else self

    def kept(self, values: Sequence[Hashable]) -> Hashable:
        """What its bound keeps of a multiset. Where two of these are equal, so are its values."""
        counts = Counter(values)
        if self.captures == Capture.SET:
            return frozenset(counts)
        unit = math.gcd(*counts.values()) if self.captures == Capture.PROPORTIONS else 1
        return frozenset((value, count // unit) for value, count in counts.items())

    def exact(
        self, values: Sequence[Number], in_layer: bool = False, budget: exact.Budget | None = None
    ) -> Real:
        """The pure value, or with `in_layer` the one with a layer's ε."""
        if not values:
            return 0
        if self.built_in and not in_layer:
            quick = exact.of_small_integers(self.tree.kind, values)
            if quick is not None:
                return quick
        with naming(self.subject):
            return exact.evaluate(self._in_layer if in_layer else self._pure, values, budget)

    def tensor(
        self, x: "Tensor", segments: "Segments", learned: Sequence["Tensor"] = ()
    ) -> "Tensor":
        """The aggregate (nodes, F) of messages (arcs, F), with any `learned` values of t and p."""
        parameters: Sequence[Tensor | float] = learned
        if not learned:
            parameters = [value for _, value in self.learned]
        with naming(self.subject):
            return tensors.aggregate(self.steps, x, segments, parameters)

    @cached_property
    def subject(self) -> str:
        """The words that begin an error message about this aggregator."""
        return f"The aggregator {self.text}"

    @cached_property
    def steps(self) -> Program:
        """The program that the tensor form follows."""
        return tensors.steps_of(self.tree)

    @cached_property
    def _pure(self) -> Program:
        return program(self.tree)

    @cached_property
    def _in_layer(self) -> Program:
        return program(self.tree, in_layer=True)


@lru_cache(maxsize=1024)
def aggregator(text: str) -> Aggregator:
    """The aggregator that this text describes. A mistake raises an `InputError`.

    >>> aggregator("range = max(x)-min(x)").exact([1, 5, 2])
    4
    """
    limits.check(len(text), limits.FORMULA_CHARACTERS, "characters", "The formula")
    named = re.match(r"([^=()]*)=", text)
    name, start = (" ".join(named[1].split()), named.end()) if named else ("", 0)
    word = text[start:].strip()
    if word in BUILT_IN:
        tree = formula.parse(f"{word}(x)")
    elif re.fullmatch(r"[A-Za-z][\w-]+", word) and not re.match(r"d-", word):
        raise FormulaError(
            f"There is no aggregator {quoted(word)}. Use a formula such as sum(x) / sqrt(d), or "
            f"one of: {', '.join(BUILT_IN)}."
        )
    else:
        tree = formula.parse(text, start=start)
    if named:
        _check_name(name, Aggregator(tree))
    found = Aggregator(tree, "" if name == Aggregator(tree).formula else name)
    # Links and files hold the standard spelling, so that must be within the limits too.
    limits.check(len(found.text), limits.FORMULA_CHARACTERS, "characters", "The formula, spaced,")
    formula.parse(notation.text(tree))
    return found


def _check_name(name: str, unnamed: Aggregator) -> None:
    limits.check(len(name), limits.FORMULA_NAME, "characters", "The aggregator's name")
    if not re.fullmatch(r"[^\W_][\w -]*", name):
        raise FormulaError(
            f"{quoted(name)} cannot be an aggregator's name. Use letters, digits, spaces and "
            "hyphens, as in range = max(x) - min(x)."
        )
    if name in BUILT_IN and name != unnamed.formula:
        raise FormulaError(f"{quoted(name)} is a built-in aggregator. Choose another name.")


AGGREGATORS: dict[str, Aggregator] = {name: aggregator(name) for name in BUILT_IN}


def aggregate(
    text: str, messages: "Tensor", segments: "Segments", learned: Sequence["Tensor"] = ()
) -> "Tensor":
    return segments.aggregate(aggregator(text), messages, learned)
