"""Choose where models run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import torch

from gnnviz.errors import InputError, quoted

T = TypeVar("T")
CPU = torch.device("cpu")


@dataclass(frozen=True)
class Placed(Generic[T]):
    """A result, where it was computed, and why if that is not where it was asked for."""

    value: T
    device: torch.device
    note: str | None = None


def available() -> list[str]:
    """The devices of this machine, the best first."""
    cuda = ["cuda"] if torch.cuda.is_available() else []
    if cuda and torch.cuda.device_count() > 1:
        cuda += [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    return [*cuda, *["mps"] * torch.backends.mps.is_available(), "cpu"]


def resolve(name: str) -> torch.device:
    """The device with this name. "auto" is CUDA, else Apple's MPS, else the CPU."""
    devices = available()
    if name == "auto":
        return torch.device(devices[0])
    if name.removesuffix(":0") not in devices:
        choices = ", ".join(["auto", *devices])
        raise InputError(f"The device {quoted(name)} is not available. Use one of: {choices}.")
    return torch.device(name)


def out_of_memory(error: Exception) -> bool:
    """Only CUDA has an exception for it. The CPU and MPS raise a RuntimeError that says so."""
    said = any(words in str(error) for words in ("allocate memory", "out of memory"))
    return said or isinstance(error, MemoryError | torch.OutOfMemoryError)


def describe(device: torch.device) -> str:
    if device.type == "mps":
        return "GPU (Apple)"
    return f"GPU ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else "CPU"


def in_float64(name: str, work: Callable[[torch.device], T]) -> Placed[T]:
    """Do float64 work on the named device, or on the CPU if that device cannot."""
    device = resolve(name)
    if device.type == "mps":
        return Placed(work(CPU), CPU, "Apple's GPU has no float64, so this ran on the CPU.")
    try:
        return Placed(work(device), device)
    except torch.OutOfMemoryError:
        if device == CPU:
            raise
    torch.cuda.empty_cache()
    return Placed(work(CPU), CPU, "The GPU ran out of memory, so this ran on the CPU.")
