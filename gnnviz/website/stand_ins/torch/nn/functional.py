from typing import Any

import numpy as np

from .._tensor import Tensor


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    product = x.array @ weight.array.T
    return Tensor(product if bias is None else product + bias.array)


def leaky_relu(x: Any, negative_slope: float) -> Any:
    if hasattr(x, "__torch_function__"):
        return x.__torch_function__(leaky_relu, (), (x,), {"negative_slope": negative_slope})
    return x.where(x > 0, negative_slope * x)


def elu(x: Tensor) -> Tensor:
    return x.where(x > 0, np.expm1(x.array))


def silu(x: Tensor) -> Tensor:
    return Tensor(x.array / (1 + np.exp(-x.array)))


def softplus(x: Tensor) -> Tensor:
    return Tensor(np.logaddexp(x.array, 0))
