"""FILE.py:NAME on the command line: the user's own torch module. The app never runs such code."""

import contextlib
import importlib.util
import inspect
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gnnviz import limits
from gnnviz.api.inputs import is_module
from gnnviz.comparison.methods import UsersModule
from gnnviz.errors import InputError, counted, quoted


def is_reference(text: str) -> bool:
    return text.endswith(".py") or text.rpartition(":")[0].endswith(".py")


def models_in(names: Sequence[str], weights: Sequence[str] | None, seed: int) -> list[Any]:
    """Each name as it is, or the user's own module with its weights, which come in their order."""
    own, files = sum(map(is_reference, names)), iter(weights or ())
    if weights and len(weights) != own:
        raise InputError(
            f"--weights is given {counted(len(weights), 'time')}, for {counted(own, 'model')} of "
            "your own. Give it once for each FILE.py:NAME, in the same order."
        )
    return [
        UsersModule(_module_at(name, seed), next(files, None)) if is_reference(name) else name
        for name in names
    ]


def _module_at(reference: str, seed: int) -> Any:
    """NAME is a module, or a class or function that makes one."""
    limits.check_whole(seed, 0, limits.SEED, "The seed")
    if reference.endswith(".py"):
        raise InputError(f"Name the model in the file too, as {reference}:NAME.")
    file, _, name = reference.rpartition(":")
    spec = importlib.util.spec_from_file_location("_gnnviz_own_model", file)
    if not Path(file).is_file() or not spec or not spec.loader:
        raise InputError(f"There is no file {quoted(file, 200)}.")
    from gnnviz.models.embeddings.user_module import describe, private_randomness

    code = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(Path(file).resolve().parent))  # as for a script
    try:
        with private_randomness(seed), contextlib.redirect_stdout(sys.stderr):
            spec.loader.exec_module(code)
            found = getattr(code, name)
            if callable(found) and not is_module(found) and _takes_nothing(found):
                found = found()
    except Exception as error:
        raise InputError(f"{reference} could not be loaded: {describe(error)}") from error
    if not callable(found):
        raise InputError(f"{reference} gives a {type(found).__name__}, not a torch module.")
    return found


def _takes_nothing(make: Any) -> bool:
    """Otherwise it is built later, when the size of the features is known."""
    try:
        inspect.signature(make).bind()
    except TypeError:
        return False
    return True
