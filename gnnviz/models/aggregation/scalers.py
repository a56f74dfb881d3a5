"""Degree scalers (Corso et al., 2020).

S(d, α) = (ln(d + 1) / δ)^α        linear: S(d) = d
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from gnnviz.errors import InputError, quoted
from gnnviz.graphs.graph import Ints

if TYPE_CHECKING:
    from torch import Tensor

_NAMED_ALPHAS = {"identity": 0.0, "amplification": 1.0, "attenuation": -1.0}
SCALERS = (*_NAMED_ALPHAS, "linear")


def scaler_alpha(name: str) -> float | None:
    """The α of the scaler S(d, α) with this name, or None for the linear scaler."""
    if name == "linear":
        return None
    if name in _NAMED_ALPHAS:
        return _NAMED_ALPHAS[name]
    try:
        alpha = float(name.removeprefix("alpha=")) if name.startswith("alpha=") else math.nan
    except ValueError:
        alpha = math.nan
    if not -1 <= alpha <= 1:
        raise InputError(
            f"There is no scaler {quoted(name)}. Use {', '.join(SCALERS)}, "
            "or alpha=A with A from -1 to 1."
        )
    return alpha


def scaler_name(alpha: float) -> str:
    """The name of S(d, α)."""
    named = {value: name for name, value in _NAMED_ALPHAS.items()}
    return named.get(alpha, f"alpha={alpha:g}")


def mean_log_degree(degree: Ints) -> float:
    """δ: the mean of ln(d + 1). It is 0 where there are no edges."""
    return float(np.log1p(degree).mean()) if len(degree) else 0.0


def scale(name: str, degree: "Tensor", delta: float) -> "Tensor":
    """One factor a degree.

    S is undefined at d = 0, where the aggregate is 0 anyway, and at δ = 0. Degree 1 and δ = 1
    stand in, so that every factor is finite.
    """
    alpha = scaler_alpha(name)
    if alpha is None:
        return degree
    return (degree.clamp(min=1).log1p() / (delta or 1.0)).pow(alpha)
