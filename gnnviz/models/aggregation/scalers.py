"""Degree scalers (Corso et al., 2020): formulas in the degree `d` and its mean log, `delta`.

S(d, α) = (ln(d + 1) / δ)^α        linear: S(d) = d
"""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.graphs.graph import Ints
from gnnviz.models.aggregation import exact, formula, notation, tensors
from gnnviz.models.aggregation.aggregators import naming
from gnnviz.models.aggregation.formula import Node
from gnnviz.models.aggregation.program import Program, program
from gnnviz.models.aggregation.reals import Real

if TYPE_CHECKING:
    from torch import Tensor

_NAMED_ALPHAS = {"identity": 0.0, "amplification": 1.0, "attenuation": -1.0}
SCALERS = (*_NAMED_ALPHAS, "linear")
_VARIABLES = ("d", "delta")


@dataclass(frozen=True)
class Scaler:
    """A factor for each degree. `alpha` is its α, if it is S(d, α) by name."""

    text: str
    tree: Node
    alpha: Fraction | None = None

    @cached_property
    def reads_degree(self) -> bool:
        return any(node.kind == "d" for node in self.tree.parts())

    @property
    def tex(self) -> str:
        return notation.tex(self.tree)

    @property
    def steps(self) -> Program:
        return program(self.tree)

    @property
    def subject(self) -> str:
        return f"The scaler {self.text}"


@lru_cache(maxsize=256)
def scaler(text: str) -> Scaler:
    """The scaler of a name, of "alpha=0.5", or of a formula such as "1 / sqrt(d)"."""
    limits.check(len(text), limits.FORMULA_CHARACTERS, "characters", "The formula")
    if text == "linear":
        return Scaler(text, Node("d"))
    if text in _NAMED_ALPHAS or text.startswith("alpha="):
        alpha = Fraction(str(_alpha(text)))
        ratio = formula.parse("log(d + 1) / delta", _VARIABLES)
        tree = ratio if alpha == 1 else Node("power", (ratio, formula.number(alpha)))
        return Scaler(text, tree if alpha else formula.number(1), alpha)
    if re.fullmatch(r"[A-Za-z]\w+", text) and text != "delta":
        raise _unknown(text)
    tree = formula.parse(text, _VARIABLES)
    spelling = notation.text(tree)
    # Links and files hold the standard spelling, so that must be within the limits too.
    return Scaler(spelling, formula.parse(spelling, _VARIABLES))


def _alpha(text: str) -> float:
    try:
        alpha = _NAMED_ALPHAS[text] if text in _NAMED_ALPHAS else float(text.removeprefix("alpha="))
    except ValueError:
        alpha = math.nan
    if not -1 <= alpha <= 1:
        raise _unknown(text)
    return alpha


def _unknown(text: str) -> InputError:
    return InputError(
        f"There is no scaler {quoted(text)}. Use {', '.join(SCALERS)}, alpha=A with A from -1 to "
        "1, or a formula in d such as 1 / sqrt(d)."
    )


def scaler_name(alpha: float) -> str:
    """The name of S(d, α)."""
    named = {value: name for name, value in _NAMED_ALPHAS.items()}
    return named.get(alpha, f"alpha={alpha:g}")


def mean_log_degree(degree: Ints) -> float:
    """δ: the mean of ln(d + 1). It is 0 where there are no edges."""
    return float(np.log1p(degree).mean()) if len(degree) else 0.0


@lru_cache(maxsize=4096)
def exact_factor(text: str, degree: float, delta: float) -> Real:
    """S(d), exactly or between bounds. As in `scale`, 1 stands in for a degree or δ of 0."""
    given = {"d": Fraction(str(max(degree, 1))), "delta": Fraction(str(delta or 1))}
    with naming(scaler(text).subject):
        return exact.evaluate(scaler(text).steps, variables={**given})


def scale(text: str, degree: "Tensor", delta: float) -> "Tensor":
    """One factor a degree.

    S may be undefined at d = 0, where the aggregate is 0 anyway, and at δ = 0. Degree 1 and δ = 1
    stand in, so that every factor is finite.
    """
    chosen = scaler(text)
    if text == "linear":
        return degree
    if chosen.alpha is not None:
        return (degree.clamp(min=1).log1p() / (delta or 1.0)).pow(float(chosen.alpha))
    variables = {"d": degree.clamp(min=1), "delta": degree.new_tensor(delta or 1.0)}
    with naming(chosen.subject):
        return tensors.run(chosen.steps, degree, variables).expand_as(degree)
