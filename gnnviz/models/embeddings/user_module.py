"""Run a user's own torch module in float64, on a copy, so that theirs is left as it was."""

import copy
import random
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import is_dataclass
from types import CellType, FunctionType
from typing import Any

import numpy as np
import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from gnnviz.devices import CPU
from gnnviz.errors import InputError, counted, quoted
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
        random.seed(seed)
        np.random.seed(seed % 2**32)
        if used:
            torch.cuda.manual_seed_all(seed)
        try:
            yield
        finally:
            random.setstate(python)
            np.random.set_state(numpy)


@contextmanager
def prints_to_standard_error() -> Iterator[None]:
    """A module's `print` must not spoil a command's JSON."""
    with redirect_stdout(sys.stderr):
        yield


@contextmanager
def deterministic(device: torch.device) -> Iterator[None]:
    """CUDA's scatter adds in whatever order its threads finish, unless torch is told otherwise."""
    before = torch.get_deterministic_debug_mode()
    if device.type != "cpu" and not before:
        torch.set_deterministic_debug_mode("warn")
    try:
        with warnings.catch_warnings():  # about the few operations that have no such form
            warnings.filterwarnings("ignore", ".*deterministic")
            yield
    finally:
        torch.set_deterministic_debug_mode(before)


def private_copy(module: nn.Module, device: torch.device, weights: str | None = None) -> nn.Module:
    """A copy on the device, with the `weights` of a safetensors file if there is one."""
    try:
        copied = _copy_of(module, device)
    except torch.OutOfMemoryError:
        raise
    except Exception as error:
        name = type(module).__name__
        raise InputError(f"{name} could not be copied: {describe(error)}") from error
    if weights:
        _load(copied, weights)
    for part in copied.modules():
        if getattr(part, "cached", None) is True:  # PyG would reuse the first graph it saw
            for name in [name for name in vars(part) if name.startswith("_cached_")]:
                setattr(part, name, None)
            vars(part)["cached"] = False
    return copied.to(device)


class UserModule:
    """A private copy in eval mode, with the `weights` of a safetensors file if there is one."""

    def __init__(self, module: nn.Module, device: torch.device, weights: str | None = None) -> None:
        self.name, self.device = type(module).__name__, device
        self._noise: np.random.Generator | None = None
        self.module = private_copy(module, device, weights).double().eval()
        self.tables = 0  # how many nn.Embedding it has
        for part in self.module.modules():
            if isinstance(part, nn.Embedding):
                self.tables += 1
                part.register_forward_pre_hook(_check_index)
            if not isinstance(part, torch.jit.ScriptModule):
                part.register_forward_hook(lambda _part, _inputs, out: self._jittered(out))

    @property
    def widths(self) -> list[int]:
        """The input widths that its layers declare, the likeliest first."""
        shapes = (p.shape for p in self.module.parameters() if not nn.parameter.is_lazy(p))
        bare = [size for shape in shapes if len(shape) == 2 for size in shape]
        return self._declared("in_channels", "in_features") or list(dict.fromkeys(bare))

    @property
    def edge_widths(self) -> list[int]:
        return list(dict.fromkeys([*self._declared("edge_dim"), *self.widths]))

    def _declared(self, *names: str) -> list[int]:
        found = (getattr(part, name, 0) for part in self.module.modules() for name in names)
        return list(dict.fromkeys(width for width in found if type(width) is int and width > 0))

    def tensors(
        self, arrays: Mapping[str, Floats | Ints], noise: np.random.Generator | None
    ) -> dict[str, Tensor]:
        """The next call's inputs. With `noise`, their last bits and every layer's change."""
        self._noise = noise
        return {
            name: self._jittered(torch.tensor(array, device=self.device))
            for name, array in arrays.items()
        }

    def __call__(self, *arguments: object, **named: object) -> dict[str, Tensor]:
        """What it returns, by its place in the output, such as "[0]"."""
        try:
            with torch.no_grad(), _InFloat64():
                found = dict(tensors_in(self.module(*arguments, **named)))
        except (torch.OutOfMemoryError, InputError):
            raise
        except Exception as error:
            raise InputError(describe(error)) from error
        # Whole numbers beside vectors are indices, such as `batch` or `edge_index`.
        return {place: out for place, out in found.items() if out.is_floating_point()} or found

    def _jittered(self, value: Any) -> Any:
        if self._noise is None or not isinstance(value, Tensor) or not value.is_floating_point():
            return value
        # Only ever upwards in size, so that a whole number survives being cut back to one.
        factors = np.asarray(1 + JITTER * self._noise.random(tuple(value.shape)))
        return value * torch.from_numpy(factors).to(value.device)


def tensors_in(out: Any, place: str = "") -> Iterator[tuple[str, Tensor]]:
    """The tensors in a module's output, each with its place there, such as "[0]"."""
    if isinstance(out, Tensor):
        if out.numel():
            yield place, out
    elif isinstance(out, tuple | list | Mapping) or hasattr(out, "to_dict") or is_dataclass(out):
        parts = vars(out) if is_dataclass(out) else getattr(out, "to_dict", lambda: out)()
        for key, part in parts.items() if isinstance(parts, Mapping) else enumerate(parts):
            yield from tensors_in(part, f"{place}[{key!r}]")


def _check_index(table: Any, inputs: tuple[Any, ...]) -> None:
    """On CUDA, a number out of range would make the device unusable."""
    for index in inputs[:1]:
        if index.numel() and not 0 <= index.min() <= index.max() < table.num_embeddings:
            raise InputError(
                f"its embedding table has {counted(table.num_embeddings, 'row')}, and the "
                f"features go up to {int(index.max())}."
            )


def _load(module: nn.Module, file: str) -> None:
    try:
        state = safetensors.torch.load_file(file)
    except FileNotFoundError:
        raise InputError(f"There is no file {quoted(file, 200)}.") from None
    except (OSError, SafetensorError):
        raise InputError(
            f"{quoted(file, 200)} is not a safetensors file. Pickles such as .pt are not read: "
            "save the weights with safetensors.torch.save_file(model.state_dict(), FILE)."
        ) from None
    try:
        module.load_state_dict(state)
    except RuntimeError as error:
        raise InputError(f"{quoted(file, 200)} does not fit the model: {describe(error)}") from None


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


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
