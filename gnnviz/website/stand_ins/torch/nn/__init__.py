"""Modules that hold parameters and other modules as plain attributes."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

import numpy as np

from .._tensor import Tensor
from . import functional as functional


class Parameter(Tensor):
    def __init__(self, values: Tensor, requires_grad: bool = True) -> None:
        super().__init__(values.array)


class Module:
    forward: Callable[..., Any]

    def __call__(self, *arguments: Any) -> Any:
        return self.forward(*arguments)

    def register_parameter(self, name: str, parameter: Parameter) -> None:
        setattr(self, name, parameter)

    def modules(self) -> Iterator["Module"]:
        yield self
        for value in vars(self).values():
            yield from value.modules() if isinstance(value, Module) else ()

    def named_parameters(self, prefix: str = "") -> Iterator[tuple[str, Parameter]]:
        for name, value in vars(self).items():
            if isinstance(value, Parameter):
                yield prefix + name, value
            elif isinstance(value, Module):
                yield from value.named_parameters(f"{prefix}{name}.")

    def to(self, *targets: Any) -> Self:
        for _, parameter in self.named_parameters():
            parameter.array = parameter.to(*targets).array
        return self

    def double(self) -> Self:
        return self.to(np.dtype("float64"))

    def eval(self) -> Self:
        return self


class ModuleList(Module):
    def __init__(self, modules: Iterable[Module] = ()) -> None:
        self.extend(modules)

    def __iter__(self) -> Iterator[Module]:
        return iter(vars(self).values())

    def extend(self, modules: Iterable[Module]) -> None:
        for module in modules:
            setattr(self, str(len(vars(self))), module)


class Sequential(ModuleList):
    def forward(self, x: Tensor) -> Tensor:
        for module in self:
            x = module(x)
        return x


class Identity(Module):
    def forward(self, x: Tensor) -> Tensor:
        return x


class ReLU(Module):
    def __init__(self, inplace: bool = False) -> None:
        pass

    def forward(self, x: Tensor) -> Tensor:
        return x.relu()


class BatchNorm1d(Module):
    """Only a base class here: just trained networks have batch norm, and none runs in a browser."""
