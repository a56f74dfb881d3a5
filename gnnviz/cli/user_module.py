"""FILE.py:NAME on the command line: the user's torch modules, and the titles that they get."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gnnviz.comparison.methods import NAMED, UsersModule
from gnnviz.errors import InputError, counted
from gnnviz.models.embeddings.module_files import Reference, is_reference


def models_in(names: Sequence[str], weights: Sequence[str] | None) -> list[Any]:
    """Each name as it is, or a `UsersModule` with its weights, which come in the same order.

    No file is run yet, so that one that fails can be left out later.
    """
    references = [Reference.parse(name) for name in names if is_reference(name)]
    if weights and len(weights) != len(references):
        raise InputError(
            f"--weights is given {counted(len(weights), 'time')}, for "
            f"{counted(len(references), 'model')} of your own. Give it once for each "
            "FILE.py:NAME, in the same order."
        )
    taken = {NAMED[name].title for name in names if name in NAMED}
    files: Sequence[str | None] = weights or [None] * len(references)
    modules = map(UsersModule, references, files, _titles(references, taken | {"WL"}))
    return [next(modules) if is_reference(name) else name for name in names]


def _titles(references: Sequence[Reference], taken: set[str]) -> list[str]:
    """A module's label, or else NAME with its arguments, and as much of its path as it needs."""
    choices = [(r.call, f"{Path(r.file).name}:{r.call}", f"{r.file}:{r.call}") for r in references]

    def title(ours: tuple[str, ...]) -> str:
        theirs = {text for other in choices if other != ours for text in other}
        return next((text for text in ours if text not in theirs | taken), ours[-1])

    return [r.label or title(ours) for r, ours in zip(references, choices, strict=True)]
