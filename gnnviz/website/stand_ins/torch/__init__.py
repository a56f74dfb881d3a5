"""What gnnviz's layers and aggregators call in torch, for forward passes on the CPU."""

from collections.abc import Sequence
from contextlib import nullcontext
from types import SimpleNamespace
from typing import Any

import numpy as np

from . import autograd as autograd
from . import nn as nn
from ._tensor import Tensor as Tensor
from ._tensor import device as device
from .random import Generator as Generator
from .random import rand as rand
from .random import randn as randn

float16, float32, float64 = map(np.dtype, ("float16", "float32", "float64"))
long, bfloat16, inf = np.dtype("int64"), "bfloat16", np.inf
dtype, OutOfMemoryError = np.dtype, MemoryError
cuda = SimpleNamespace(is_available=lambda: False)
backends = SimpleNamespace(mps=cuda)
no_grad = inference_mode = nullcontext
from_numpy, relu, sin, sigmoid = Tensor, Tensor.relu, Tensor.sin, Tensor.sigmoid


def tensor(values: Any, dtype: Any = None, device: object = None) -> Tensor:
    """Without a type, whole numbers are int64 and others float32."""
    array = np.array(values, dtype)
    return Tensor(array).to(dtype or {"i": long, "f": float32}.get(array.dtype.kind))


def zeros(size: int, dtype: Any) -> Tensor:
    return Tensor(np.zeros(size, dtype))


def arange(end: int, device: object = None) -> Tensor:
    return Tensor(np.arange(end, dtype=long))


def ones_like(like: Tensor) -> Tensor:
    return like.new_ones(like.shape)


def empty_like(like: Tensor) -> Tensor:
    return like.new_zeros(like.shape)


def cat(parts: Sequence[Any], dim: int = 0) -> Any:
    if hasattr(parts[0], "__torch_function__"):
        return parts[0].__torch_function__(cat, (), (parts,))
    return Tensor(np.concatenate([part.array for part in parts], dim))


def stack(parts: Sequence[Tensor]) -> Tensor:
    return Tensor(np.stack([part.array for part in parts]))


def unflatten(rows: Tensor, dim: int, sizes: Sequence[int]) -> Tensor:
    inner = np.empty(rows.shape[dim]).reshape(sizes).shape  # which works out a size of -1
    return rows.view(*rows.shape[:dim], *inner, *rows.shape[dim + 1 :])


def bincount(values: Tensor, minlength: int) -> Tensor:
    return Tensor(np.bincount(values.array.astype(np.intp), minlength=minlength)).to(long)


def searchsorted(ordered: Tensor, values: Tensor) -> Tensor:
    return Tensor(np.searchsorted(ordered.array, values.array)).to(long)


def segment_reduce(rows: Tensor, reduce: str, lengths: Tensor, unsafe: bool) -> Tensor:
    """Over runs of consecutive rows."""
    counts, function = lengths.array, {"sum": np.add}[reduce]
    starts, filled = (counts.cumsum() - counts).astype(np.intp), counts > 0
    reduced = rows.new_zeros(len(counts), *rows.shape[1:])
    reduced.array[filled] = function.reduceat(rows.array, starts[filled])
    return reduced
