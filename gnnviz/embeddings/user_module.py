"""Run a user's own torch module in float64, on a copy, so that theirs is left as it was."""

import copy
import random
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import CellType, FunctionType
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from gnnviz.devices import CPU
from gnnviz.errors import InputError
from gnnviz.graphs.graph import Floats, Ints

JITTER = 4 * float(np.finfo(np.float64).eps)
_COARSE = (torch.float32, torch.float16, torch.bfloat16)
_CASTS = (Tensor.float, Tensor.half, Tensor.bfloat16)


class _InFloat64(TorchFunctionMode):
    """Keeps a module in float64 even where its own code asks for float32."""

    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: object,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        named = {name: _widened(value) for name, value in (kwargs or {}).items()}
        call: Callable[..., Any] = Tensor.double if func in _CASTS else func
        result = call(*map(_widened, args), **named)
        return _widened(result) if isinstance(result, Tensor) else result


def _widened(value: object) -> object:
    if isinstance(value, Tensor) and value.dtype in _COARSE:
        return value.double()
    return torch.float64 if isinstance(value, torch.dtype) and value in _COARSE else value


@contextmanager
def private_randomness(seed: int, device: torch.device = CPU) -> Iterator[None]:
    """Lazy layers and random features draw from the global generators, which are put back."""
    python, numpy = random.getstate(), np.random.get_state()
    used = device.type == "cuda" or torch.cuda.is_initialized()  # type: ignore[no-untyped-call]
    with torch.random.fork_rng(range(torch.cuda.device_count() if used else 0), device_type="cuda"):
        torch.default_generator.manual_seed(seed)
        if used:
            torch.cuda.manual_seed_all(seed)
        try:
            yield
        finally:
            random.setstate(python)
            np.random.set_state(numpy)


@contextmanager
def deterministic(device: torch.device) -> Iterator[None]:
    """CUDA's scatter adds in whatever order its threads finish, unless torch is told otherwise."""
    before = torch.get_deterministic_debug_mode()
    torch.set_deterministic_debug_mode(max(before, device.type != "cpu") * 1)
    try:
        with warnings.catch_warnings():  # about the few operations that have no such form
            warnings.filterwarnings("ignore", ".*deterministic")
            yield
    finally:
        torch.set_deterministic_debug_mode(before)


class UserModule:
    """A private copy in eval mode, called with arrays."""

    def __init__(self, module: nn.Module, device: torch.device) -> None:
        self.name, self.device = type(module).__name__, device
        self._noise: np.random.Generator | None = None
        try:
            self.module = _copy_of(module, device).to(device).double().eval()
        except torch.OutOfMemoryError:
            raise
        except Exception as error:
            raise InputError(f"{self.name} could not be copied: {describe(error)}") from error
        for part in self.module.modules():
            if getattr(part, "cached", None) is True:  # PyG would reuse the first graph it saw
                for name in [name for name in vars(part) if name.startswith("_cached_")]:
                    setattr(part, name, None)
                vars(part)["cached"] = False
            if not isinstance(part, torch.jit.ScriptModule):
                part.register_forward_hook(lambda _part, _inputs, out: self._jittered(out))

    @property
    def widths(self) -> list[int]:
        """The input widths that its layers declare, the likeliest first."""
        parts = self.module.modules()
        found = (
            getattr(part, name, 0) for part in parts for name in ("in_channels", "in_features")
        )
        return list(dict.fromkeys(width for width in found if type(width) is int and width > 0))

    def __call__(self, x: Floats, arcs: Ints, noise: np.random.Generator | None = None) -> Floats:
        """One row a node. With `noise`, the last bits of the input and of every layer change."""
        self._noise = noise
        inputs = torch.tensor(x, device=self.device), torch.tensor(arcs, device=self.device)
        try:
            with torch.no_grad(), _InFloat64():
                out = self.module(self._jittered(inputs[0]), inputs[1])
        except torch.OutOfMemoryError:
            raise
        except Exception as error:
            raise InputError(
                f"{self.name} failed as model(x, edge_index), with x of shape {x.shape}: "
                f"{describe(error)}"
            ) from error
        if not isinstance(out, Tensor) or out.shape[:1] != (len(x),) or not out.numel():
            got = f"shape {tuple(out.shape)}" if isinstance(out, Tensor) else type(out).__name__
            raise InputError(
                f"{self.name} must return a tensor with one row for each of the {len(x):,} nodes, "
                f"not {got}."
            )
        rows: Floats = out.detach().reshape(len(x), -1).double().cpu().numpy()
        if not np.isfinite(rows).all():
            raise InputError(f"{self.name} returned NaN or infinity.")
        return rows

    def _jittered(self, value: Any) -> Any:
        if self._noise is None or not isinstance(value, Tensor) or not value.is_floating_point():
            return value
        # Only ever upwards in size, so that a whole number survives being cut back to one.
        factors = np.asarray(1 + JITTER * self._noise.random(tuple(value.shape)))
        return value * torch.from_numpy(factors).to(value.device)


def _copy_of(module: nn.Module, device: torch.device) -> nn.Module:
    """A deep copy, in which even a stored lambda calls the copy's layers and not the original's."""
    # `to` leaves plain tensors behind, and one kept from a pass cannot be copied as it is.
    kept = [value for part in module.modules() for value in vars(part).values()]
    memo: dict[int, Any] = {
        id(t): t.detach().to(device, copy=True) for t in kept if isinstance(t, Tensor)
    }
    closures = [f for f in kept if isinstance(f, FunctionType) and f.__closure__]
    for old in closures:
        cells = tuple(CellType() for _ in old.__closure__ or ())
        memo[id(old)] = FunctionType(old.__code__, old.__globals__, None, old.__defaults__, cells)
        memo[id(old)].__kwdefaults__ = old.__kwdefaults__
    copied = copy.deepcopy(module, memo)
    for old in closures:
        for cell, new in zip(old.__closure__ or (), memo[id(old)].__closure__, strict=True):
            new.cell_contents = memo.get(id(cell.cell_contents), cell.cell_contents)
    if {*map(id, copied.modules())} & {*map(id, module.modules())}:
        raise TypeError("its copy shares layers with the original")
    return copied


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
