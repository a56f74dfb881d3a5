"""Degree scalers (Corso et al., 2020).

S(d, α) = (ln(d + 1) / δ)^α        linear: S(d) = d
"""

import torch
from torch import Tensor

from gnnviz.graphs.graph import Ints
from gnnviz.specs import scaler_alpha


def mean_log_degree(degree: Tensor | Ints) -> float:
    """δ: the mean of ln(d + 1). It is 0 where there are no edges."""
    return (
        float(torch.as_tensor(degree, device="cpu").double().log1p().mean()) if len(degree) else 0.0
    )


def scale(name: str, degree: Tensor, delta: float) -> Tensor:
    """One factor a degree.

    S is undefined at d = 0, where the aggregate is 0 anyway, and at δ = 0. Degree 1 and δ = 1
    stand in, so that every factor is finite.
    """
    alpha = scaler_alpha(name)
    if alpha is None:
        return degree
    return torch.pow(degree.clamp(min=1).log1p() / (delta or 1.0), alpha)
