"""A tensor that wraps a NumPy array. It has no gradients, and is always on the CPU."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

Array = Any
_REDUCTIONS: dict[str, np.ufunc] = {"amax": np.maximum, "amin": np.minimum, "prod": np.multiply}


@dataclass(frozen=True)
class device:
    type: str

    def __str__(self) -> str:
        return self.type


def plain(value: Any) -> Any:
    """An argument as NumPy takes it."""
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    return value.array if isinstance(value, Tensor) else value


def shape_of(sizes: Sequence[Any]) -> tuple[int, ...]:
    """torch takes a shape as separate arguments, or as one."""
    return tuple(sizes[0] if sizes and isinstance(sizes[0], Sequence) else sizes)


def _unary(function: Callable[[Array], Array]) -> Callable[["Tensor"], "Tensor"]:
    return lambda self: Tensor(function(self.array))


def _binary(function: np.ufunc, swapped: bool = False) -> Callable[["Tensor", Any], Any]:
    if swapped:
        return lambda self, other: Tensor(function(plain(other), self.array))
    return lambda self, other: Tensor(function(self.array, plain(other)))


def mul(a: "Tensor", b: Any) -> Any:
    """By hand's exact numbers take part through torch's protocol for other types."""
    if hasattr(b, "__torch_function__"):
        return b.__torch_function__(mul, (), (a, b))
    return Tensor(a.array * plain(b))


class Tensor:
    is_cpu, requires_grad, device = True, False, device("cpu")
    __array_priority__ = 1000  # so that a NumPy scalar leaves its operators to this class

    def __init__(self, array: Any) -> None:
        self.array: Array = np.asarray(array)

    # As Python's and NumPy's values

    def __len__(self) -> int:
        return len(self.array)

    def __iter__(self) -> Iterator["Tensor"]:
        return map(Tensor, self.array)

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __format__(self, style: str) -> str:
        return format(self.item(), style)

    def item(self) -> Any:
        return self.array.item()

    def tolist(self) -> Any:
        return self.array.tolist()

    def numpy(self) -> Array:
        return self.array

    # Types

    @property
    def dtype(self) -> Any:
        return self.array.dtype

    def element_size(self) -> Any:
        return self.array.itemsize

    def to(self, *targets: Any) -> "Tensor":
        """Each target is a type or a device."""
        kind = next((target for target in targets if isinstance(target, np.dtype)), self.dtype)
        return Tensor(self.array.astype(kind, copy=False))

    def detach(self) -> Self:
        return self

    cpu = contiguous = detach
    double = _unary(lambda x: x.astype(np.float64))
    long = _unary(lambda x: x.astype(np.int64))

    def new_tensor(self, values: Any) -> "Tensor":
        return Tensor(np.array(values, self.dtype))

    def new_full(self, shape: Sequence[int], value: float) -> "Tensor":
        return Tensor(np.full(shape, value, self.dtype))

    def new_zeros(self, *shape: Any) -> "Tensor":
        return self.new_full(shape_of(shape), 0)

    def new_ones(self, *shape: Any) -> "Tensor":
        return self.new_full(shape_of(shape), 1)

    # Shapes

    @property
    def shape(self) -> Any:
        return self.array.shape

    def size(self, dim: int) -> Any:
        return self.shape[dim]

    def numel(self) -> Any:
        return self.array.size

    def dim(self) -> int:
        return len(self.shape)

    def view(self, *shape: Any) -> "Tensor":
        return Tensor(self.array.reshape(shape_of(shape)))

    def unsqueeze(self, dim: int) -> "Tensor":
        return Tensor(np.expand_dims(self.array, dim))

    def flatten(self, start: int) -> "Tensor":
        return self.view(*self.shape[:start], int(np.prod(self.shape[start:])))

    def expand(self, *shape: int) -> "Tensor":
        sizes = [self.shape[i - len(shape)] if size < 0 else size for i, size in enumerate(shape)]
        return Tensor(np.broadcast_to(self.array, sizes))

    def expand_as(self, other: "Tensor") -> "Tensor":
        return self.expand(*other.shape)

    def split(self, sizes: Sequence[int], dim: int) -> list["Tensor"]:
        return list(map(Tensor, np.split(self.array, np.cumsum(sizes)[:-1], dim)))

    def chunk(self, count: int, dim: int) -> list["Tensor"]:
        return list(map(Tensor, np.split(self.array, count, dim)))

    ravel, t = _unary(np.ravel), _unary(np.transpose)

    # Element by element

    __add__, __radd__ = _binary(np.add), _binary(np.add, swapped=True)
    __sub__, __rsub__ = _binary(np.subtract), _binary(np.subtract, swapped=True)
    __truediv__, __rtruediv__ = _binary(np.divide), _binary(np.divide, swapped=True)
    __mul__ = __rmul__ = mul
    __pow__ = pow = _binary(np.power)
    __floordiv__, maximum = _binary(np.floor_divide), _binary(np.maximum)
    __and__, __or__ = _binary(np.bitwise_and), _binary(np.bitwise_or)
    __lt__, __le__ = _binary(np.less), _binary(np.less_equal)
    __gt__, __ge__ = _binary(np.greater), _binary(np.greater_equal)
    __eq__, __ne__ = _binary(np.equal), _binary(np.not_equal)
    __hash__ = object.__hash__
    __neg__, __invert__ = _unary(np.negative), _unary(np.invert)
    abs, sign, square, sqrt = map(_unary, (np.abs, np.sign, np.square, np.sqrt))
    exp, log, log1p, sin, tanh = map(_unary, (np.exp, np.log, np.log1p, np.sin, np.tanh))
    isfinite, isnan = _unary(np.isfinite), _unary(np.isnan)
    rsqrt = _unary(lambda x: 1 / np.sqrt(x))
    relu = _unary(lambda x: np.maximum(x, 0))
    sigmoid = _unary(lambda x: 1 / (1 + np.exp(-x)))

    def clamp(self, min: float | None = None, max: float | None = None) -> "Tensor":
        return Tensor(np.clip(self.array, min, max))

    def nan_to_num(self, posinf: float) -> "Tensor":
        return Tensor(np.nan_to_num(self.array, posinf=posinf))

    def where(self, condition: "Tensor", other: Any) -> "Tensor":
        return Tensor(np.where(condition.array, self.array, plain(other)))

    def masked_fill(self, mask: "Tensor", value: float) -> "Tensor":
        return self.where(~mask, value)

    def addcmul(self, a: "Tensor", b: "Tensor") -> "Tensor":
        return Tensor(self.array + a.array * b.array)

    # Along a dimension

    def sum(self, dim: int | None = None) -> "Tensor":
        return Tensor(self.array.sum(dim))

    def any(self, dim: int | None = None) -> "Tensor":
        return Tensor(self.array.any(dim))

    def cumsum(self, dim: int) -> "Tensor":
        return Tensor(self.array.cumsum(dim))

    def argsort(self, dim: int, stable: bool = False) -> "Tensor":
        return Tensor(self.array.argsort(dim, stable=True)).long()

    max, mean = _unary(np.max), _unary(np.mean)
    std = _unary(lambda x: x.std(ddof=1))
    nonzero = _unary(lambda x: np.argwhere(x).astype(np.int64))

    # Picking and scattering

    def __getitem__(self, index: Any) -> "Tensor":
        return Tensor(self.array[plain(index)])

    def index_select(self, dim: int, index: "Tensor") -> "Tensor":
        return Tensor(self.array[(*[slice(None)] * dim, index.array)])

    def gather(self, dim: int, index: "Tensor") -> "Tensor":
        return Tensor(np.take_along_axis(self.array, index.array, dim))

    def index_copy_(self, dim: int, index: "Tensor", values: Any) -> Self:
        self.array[(*[slice(None)] * dim, index.array)] = plain(values)
        return self

    def index_fill(self, dim: int, index: "Tensor", value: float) -> "Tensor":
        return Tensor(self.array.copy()).index_copy_(dim, index, value)

    def _scatter(self, function: np.ufunc, dim: int, index: "Tensor", values: "Tensor") -> Self:
        """NumPy scatters several times faster into a flat array."""
        places = list(np.indices(index.shape, sparse=True))
        places[dim] = index.array.astype(np.intp)
        flat = self.array.ravel()
        function.at(flat, np.ravel_multi_index(places, self.shape).ravel(), values.array.ravel())
        self.array = flat.reshape(self.shape)
        return self

    def scatter_add_(self, dim: int, index: "Tensor", values: "Tensor") -> Self:
        return self._scatter(np.add, dim, index, values)

    def scatter_reduce_(self, dim: int, index: "Tensor", values: "Tensor", reduce: str) -> Self:
        return self._scatter(_REDUCTIONS[reduce], dim, index, values)

    def scatter_reduce(self, dim: int, index: "Tensor", values: "Tensor", reduce: str) -> "Tensor":
        return Tensor(self.array.copy()).scatter_reduce_(dim, index, values, reduce)

    # These come last, since they hide the types of the same names.
    int = _unary(lambda x: x.astype(np.int32))
    float = _unary(lambda x: x.astype(np.float32))
    half = bfloat16 = _unary(lambda x: x.astype(np.float16))
