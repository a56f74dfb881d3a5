"""FILE.py:NAME on the command line: the user's own torch module. The app never runs such code."""

import contextlib
import importlib.util
import sys
from pathlib import Path
from typing import Any

from gnnviz import limits
from gnnviz.api.inputs import is_module
from gnnviz.errors import InputError, quoted


def is_reference(text: str) -> bool:
    return text.endswith(".py") or text.rpartition(":")[0].endswith(".py")


def module_at(reference: str, seed: int) -> Any:
    """NAME is a module, or a class or function that makes one. The seed gives it its weights."""
    limits.check_whole(seed, 0, limits.SEED, "The seed")
    if reference.endswith(".py"):
        raise InputError(f"Name the model in the file too, as {reference}:NAME.")
    file, _, name = reference.rpartition(":")
    spec = importlib.util.spec_from_file_location("_gnnviz_own_model", file)
    if not Path(file).is_file() or not spec or not spec.loader:
        raise InputError(f"There is no file {quoted(file, 200)}.")
    from gnnviz.embeddings.user_module import describe, private_randomness

    code = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(Path(file).resolve().parent))  # as for a script
    try:
        with private_randomness(seed), contextlib.redirect_stdout(sys.stderr):
            spec.loader.exec_module(code)
            found = getattr(code, name)
            found = found() if callable(found) and not is_module(found) else found
    except Exception as error:
        raise InputError(f"{reference} could not be loaded: {describe(error)}") from error
    if not is_module(found):
        raise InputError(f"{reference} gives a {type(found).__name__}, not a torch module.")
    return found
