"""FILE.py:NAME(ARGUMENTS): a torch module in a user's file.

Loading one runs the file. So a reference only ever comes from a command line, and never from a
visitor, a link or a saved file.
"""

import ast
import importlib.util
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from gnnviz.errors import InputError, quoted
from gnnviz.models.embeddings.module_records import Recipe

_REFERENCE = re.compile(r"(.+?\.py):([^/\\(]*(?:\(.*)?)", re.S)
_neighbours: dict[str, Path] = {}  # modules that a user's file imported, with its folder


def is_reference(text: str) -> bool:
    return text.endswith(".py") or bool(_REFERENCE.fullmatch(text))


@dataclass(frozen=True, eq=False)
class Reference:
    """A parsed [LABEL=]FILE.py:NAME[(ARGUMENTS)]. `call` is NAME and its arguments, as typed."""

    label: str
    file: str
    call: str
    name: str
    positional: tuple[Any, ...]
    named: Mapping[str, Any]

    @classmethod
    def parse(cls, text: str) -> "Reference":
        """Nothing is run. The arguments are literals, and a bare word is a string."""
        if not (parts := _REFERENCE.fullmatch(text)):
            raise InputError(f"Name the model in the file too, as {text}:NAME.")
        label, file, call = "", parts[1], parts[2].strip()
        if "=" in file and not Path(file).is_file():
            label, _, file = file.partition("=")
        if not Path(file).is_file():
            raise InputError(f"There is no file {quoted(file, 200)}.")
        try:
            tree = ast.parse(call, mode="eval").body
            if not isinstance(tree, ast.Call):
                tree = ast.Call(tree, [], [])
            if not isinstance(tree.func, ast.Name) or not all(k.arg for k in tree.keywords):
                raise ValueError(call)
            positional = tuple(map(_literal, tree.args))
            named = {str(keyword.arg): _literal(keyword.value) for keyword in tree.keywords}
        except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
            raise InputError(
                f"Cannot read {quoted(call, 200)}. Write a name with plain values as its "
                "arguments, such as Net(hidden=64, aggr='max')."
            ) from None
        return cls(label.strip(), file, call, tree.func.id, positional, named)

    def recipe(self, weights: str | None, seed: int) -> Recipe:
        """Runs the file, once for each seed, since it may build a module as it runs."""
        from gnnviz.models.embeddings.user_module import describe

        try:
            maker = getattr(_run(Path(self.file).resolve(), seed), self.name)
        except (Exception, SystemExit) as error:
            raise InputError(
                f"{self.file}:{self.name} could not be loaded: {describe(error)}"
            ) from error
        if not callable(maker):
            kind = type(maker).__name__
            raise InputError(f"{self.file}:{self.name} gives a {kind}, not a torch module.")
        return Recipe(maker, self.positional, self.named, weights)


def _literal(node: ast.expr) -> Any:
    return node.id if isinstance(node, ast.Name) else ast.literal_eval(node)


def _run(file: Path, seed: int) -> ModuleType:
    status = file.stat()
    return _run_version(file, (status.st_mtime_ns, status.st_size), seed)


@cache
def _run_version(file: Path, version: tuple[int, int], seed: int) -> ModuleType:
    """Run it as a script would be, except that its `__name__` is not "__main__"."""
    from gnnviz.models.embeddings.user_module import prints_to_standard_error, private_randomness

    spec = importlib.util.spec_from_file_location("_gnnviz_user_model", file)
    assert spec and spec.loader  # noqa: PT018
    folder = file.parent
    # Two repositories often both have a `layers.py`, and each must get its own.
    for name in [name for name, origin in _neighbours.items() if origin != folder]:
        sys.modules.pop(name, None)
        del _neighbours[name]
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    if str(Path.cwd()) not in sys.path:  # for `from models.layers import …`, run from the root
        sys.path.append(str(Path.cwd()))
    code = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    known, arguments = set(sys.modules), sys.argv
    sys.argv = [str(file)]  # a file that parses its command line must not read ours
    try:
        with private_randomness(seed), prints_to_standard_error():
            spec.loader.exec_module(code)
    finally:
        sys.argv = arguments
        for name in set(sys.modules) - known:
            top = folder / name.partition(".")[0]
            origin = Path(getattr(sys.modules[name], "__dict__", {}).get("__file__") or "")
            if top.name != "gnnviz" and (origin == top.with_suffix(".py") or top in origin.parents):
                _neighbours[name] = folder
    return code
