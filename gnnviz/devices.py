"""Choose where models run.

One device has several names, such as "cuda" and "cuda:0". So decisions go by a device's `type`,
and `holds` says whether a tensor is already there.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

import torch

from gnnviz.errors import InputError, quoted

T = TypeVar("T")
CPU = torch.device("cpu")
GPU_SIZE = 10_000  # nodes and arcs; on fewer, starting a GPU's kernels takes longer than the work


@dataclass(frozen=True)
class Placed(Generic[T]):
    """A result, where it was computed, and why if that is not where it was asked for."""

    value: T
    device: torch.device
    note: str | None = None


def available() -> list[str]:
    """The devices that this machine lists, the best first. Listing them opens no CUDA context."""
    cuda = ["cuda"] if torch.cuda.is_available() else []
    if cuda and torch.cuda.device_count() > 1:
        cuda += [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    mps = ["mps"] if torch.backends.mps.is_available() else []
    return [*cuda, *mps, "cpu"]


def resolve(name: str, size: float = math.inf) -> torch.device:
    """The device with this name, untried.

    "auto" is CUDA, else Apple's MPS, for work on at least GPU_SIZE nodes and arcs; else the CPU.
    """
    devices = available()
    if name == "auto":
        return torch.device(devices[0]) if size >= GPU_SIZE else CPU
    if name.removesuffix(":0") not in devices:
        raise InputError(
            f"The device {quoted(name)} is not available. Use one of: auto, {', '.join(devices)}. "
            "The command `gnnviz doctor` says why a GPU is missing."
        )
    return torch.device(name)


def is_gpu(name: str) -> bool:
    """Whether work that is large enough would be sent to a GPU."""
    return not name.startswith("cpu") and available() != ["cpu"]


def choose(name: str, size: float) -> tuple[torch.device, str | None]:
    """The device for work of this size. If it is unusable, the CPU and a note that says why."""
    device = resolve(name, size)
    if device.type != "cpu" and (reason := fault_of(device)):
        return CPU, f"The GPU cannot be used, so this ran on the CPU. {reason}"
    return device, None


def fault_of(device: torch.device) -> str | None:
    """Why a small operation fails there, if it does. A lack of memory is not remembered."""
    try:
        return _lasting_fault(device)
    except RuntimeError:
        return "It is out of memory."


@cache
def _lasting_fault(device: torch.device) -> str | None:
    try:
        ones = torch.ones(2, 2, device=device)
        right = (ones @ ones).relu().sum().item() == 8
    except Exception as error:  # torch raises several kinds, AssertionError among them
        if isinstance(error, RuntimeError) and out_of_memory(error):
            raise
        return too_old(device) or f"torch says: {_first_line(error)}"
    return None if right else "It gets a small sum wrong."


def too_old(device: torch.device) -> str | None:
    """A sentence, if this is an NVIDIA card older than any that torch was built for."""
    if device.type != "cuda" or not torch.version.cuda:
        return None
    try:
        major, minor = torch.cuda.get_device_capability(device)
        built_for = re.findall(r"(?:sm|compute)_(\d+)", " ".join(torch.cuda.get_arch_list()))
        oldest = min(map(int, built_for), default=0)  # 75 stands for 7.5
        if 10 * major + minor >= oldest:
            return None
        return (
            f"The {torch.cuda.get_device_name(device)} is too old for torch {torch.__version__}: "
            f"its compute capability is {major}.{minor}, and this build needs {oldest / 10}."
        )
    except (AssertionError, RuntimeError):  # CUDA does not start, which is another fault
        return None


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:300].rstrip(".") + "."


def holds(device: torch.device, tensor: torch.Tensor) -> bool:
    """Whether the tensor is on this device, under whichever name."""
    return tensor.device == torch.empty(0, device=device).device


def out_of_memory(error: Exception) -> bool:
    """Whether an error is a lack of memory. The CPU and MPS say so only in the message."""
    phrases = ("allocate memory", "out of memory", "not enough memory", "ALLOC_FAILED")
    said = any(words in str(error) for words in phrases)
    return said or isinstance(error, MemoryError | torch.OutOfMemoryError)


def describe(device: torch.device) -> str:
    if device.type == "cuda":
        return f"GPU ({torch.cuda.get_device_name(device)})"
    return {"cpu": "CPU", "mps": "GPU (Apple)"}.get(device.type, f"GPU ({device.type})")


def in_float64(name: str, size: int, work: Callable[[torch.device], T]) -> Placed[T]:
    """Do float64 work on the device for its size, or on the CPU if that device cannot.

    Under "auto" nobody asked for a GPU, so work that fails there is done again on the CPU. A user's
    module often does, by making a tensor without naming a device.
    """
    if resolve(name, size).type == "mps":
        return Placed(work(CPU), CPU, "Apple's GPU has no float64, so this ran on the CPU.")
    device, note = choose(name, size)
    try:
        return Placed(work(device), device, note)
    except (InputError, RuntimeError) as error:
        if device.type == "cpu" or not (name == "auto" or out_of_memory(error)):
            raise
        note = f"It failed on the GPU, so this ran on the CPU. {_first_line(error)}"
        if out_of_memory(error):
            note = "The GPU ran out of memory, so this ran on the CPU."
    torch.cuda.empty_cache()
    return Placed(work(CPU), CPU, note)
