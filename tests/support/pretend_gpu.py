"""A pretend GPU, on torch's spare backend `PrivateUse1`.

It computes on the CPU. Like CUDA, it raises when tensors of two devices meet, and gives NumPy no
access to its own. Importing this changes torch for good, so only a process of its own may do it.
"""

from collections import Counter

import torch
from torch.utils._pytree import tree_leaves, tree_map
from torch.utils.backend_registration import _setup_privateuseone_for_python_backend

from gnnviz import devices

NAME = "pretend"
_setup_privateuseone_for_python_backend(NAME)
DEVICE = torch.device(NAME, 0)
operations = Counter()  # those that have run on it
aten = torch.ops.aten
_TAKE_CPU_INDICES = (aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_)


class OnDevice(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, held):
        layout = {"strides": held.stride(), "storage_offset": held.storage_offset()}
        tensor = cls._make_wrapper_subclass(
            cls, held.shape, dtype=held.dtype, device=DEVICE, **layout
        )
        tensor.held = held
        return tensor

    @classmethod
    def __torch_dispatch__(cls, operation, types, args=(), kwargs=None):
        return _run(operation, *args, **(kwargs or {}))

    @property
    def data(self):
        return self.detach()

    @data.setter
    def data(self, other):
        torch.Tensor.data.__set__(self, other)
        self.held = other.held

    def numpy(self, *, force=False):
        if not force:
            raise TypeError(f"can't convert {DEVICE} device type tensor to numpy")
        return self.detach().cpu().numpy()

    def tolist(self):
        return self.cpu().tolist()


def _run(operation, *args, **kwargs):
    operations[operation.overloadpacket.__name__] += 1
    _refuse_mixed(operation, args, kwargs)
    given = [value for value in tree_leaves((args, kwargs)) if isinstance(value, torch.Tensor)]
    outer = {id(_on_cpu(tensor)): tensor for tensor in given}
    leaves = (kwargs.get("device") or DEVICE).type == "cpu"
    result = operation(*tree_map(_on_cpu, args), **tree_map(_on_cpu, kwargs))

    def placed(value):
        if leaves or not isinstance(value, torch.Tensor):
            return value
        if id(value) in outer:  # an operation in place returns what it was given
            tensor = outer[id(value)]
            if tensor.shape != value.shape:  # as `arange` resizes an empty one
                tensor.data = OnDevice(value)
            return tensor
        # A view of an ordinary tensor is ordinary, even in inference mode.
        with torch.inference_mode(value.is_inference()):
            return OnDevice(value)

    return tree_map(placed, result)


def _refuse_mixed(operation, args, kwargs):
    """CUDA lets the CPU's tensors be copied, and used as single numbers or as indices."""
    if operation.overloadpacket in (aten.copy_, aten._to_copy):
        return
    if operation.overloadpacket in _TAKE_CPU_INDICES:
        args = (args[0], *args[2:])
    for value in tree_leaves((args, kwargs)):
        if isinstance(value, torch.Tensor) and not isinstance(value, OnDevice) and value.dim():
            raise RuntimeError(
                "Expected all tensors to be on the same device, but found at least two devices, "
                f"{DEVICE} and cpu, in {operation}"
            )


def _on_cpu(value):
    if isinstance(value, torch.device):
        return devices.CPU
    return value.held if isinstance(value, OnDevice) else value


def _copy_from(source, target, non_blocking=False):
    _on_cpu(target).copy_(_on_cpu(source))
    return target


class _CpuGenerator(torch.Generator):
    def __new__(cls, device=None):
        return super().__new__(cls)

    def __init__(self, device=None):
        pass


# What has no tensor of ours among its arguments, or bypasses them, reaches the backend itself.
_backend = torch.library.Library("_", "IMPL")
_backend.fallback(_run, "PrivateUse1")
_kernels = torch.library.Library("aten", "IMPL")
_kernels.impl("_copy_from", _copy_from, "PrivateUse1")
# A backend written in Python cannot have a generator, so it draws from one of the CPU's.
torch.Generator = _CpuGenerator
devices.available = lambda: [NAME, "cpu"]
