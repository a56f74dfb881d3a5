"""What an import gives in the browser, for a library that is not there or not fetched yet."""

import sys
from collections.abc import Mapping
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from gnnviz.errors import NeedsAppError

THE_APP = "needs the app: install gnnviz, and start it with the command gnnviz."
# Libraries that the bundle lacks, and what gnnviz uses each for.
ABSENT = {
    "rdkit": "Reading or drawing a molecule",
    "openpyxl": "Reading a workbook",
    "PIL": "Writing a PNG",
    "safetensors": "A trained model",
    "psutil": "Work in other processes",
    "sklearn": "Training",
    "torch.optim": "Training",
    "torch.overrides": "A module of your own",
    "torch_geometric": "A module of your own",
    "scipy.spatial.distance": "Depth",
}


class UnfetchedError(BaseException):
    """The request is to be made again once this pack is there. No handler in gnnviz catches it."""

    def __init__(self, pack: str) -> None:
        self.pack = pack


class _Absent(type):
    """Anything from an absent library. It can be named, and subclassed, but not called."""

    use: str

    def __getattr__(cls, name: str) -> "_Absent":
        if name.startswith("__"):
            raise AttributeError(name)
        return cls

    def __call__(cls, *arguments: object, **named: object) -> NoReturn:
        raise NeedsAppError(f"{cls.use} {THE_APP}")


class _Finder(MetaPathFinder, Loader):
    """It comes last, so it is asked only for what is not on the disk."""

    def __init__(self, packs: Mapping[str, str]) -> None:
        self.packs = packs

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name in self.packs:
            raise UnfetchedError(self.packs[name])
        for library, use in ABSENT.items():
            if f"{name}.".startswith(f"{library}."):
                return ModuleSpec(name, self, loader_state=use, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        # It is an exception, so that an `except` may name it.
        absent: Any = _Absent("Absent", (Exception,), {"use": module.__spec__.loader_state})
        vars(module)["__getattr__"] = lambda name: _Absent.__getattr__(absent, name)


def install(packs: Mapping[str, str]) -> None:
    """`packs` names the pack of each library that is fetched only when it is first imported."""
    sys.meta_path.append(_Finder(packs))
