"""The modules that a server offers, by name.

Only `serve --model` adds one. A workspace, a link, a census or a race holds just the name. The list
is kept in the environment, which worker processes inherit, and each loads a file when it needs it.
"""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, TypeAdapter

from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.method import Result
from gnnviz.comparison.methods.user_modules import UsersModule, result_of
from gnnviz.errors import InputError, ModuleError, listed, quoted
from gnnviz.graphs.batch import Batch
from gnnviz.jobs import placement
from gnnviz.jobs.cancellation import Cancelled
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.architectures.stored import StoredSpec
from gnnviz.models.embeddings.module_files import Reference
from gnnviz.models.embeddings.module_records import Examined, Recipe

VARIABLE = "_GNNVIZ_MODULES"
NAME_LENGTH = 200


def offer(modules: Sequence[UsersModule]) -> None:
    """Make these the server's modules. Each must come from a file. Call it before workers start."""
    entries = {}
    for module in modules:
        reference = module.module
        if module.title in entries or len(module.title) > NAME_LENGTH:
            raise InputError(
                f"{quoted(module.title)} is taken or too long. Name it as LABEL=FILE.py:NAME."
            )
        weights = module.weights and str(Path(module.weights).resolve())
        entries[module.title] = (f"{Path(reference.file).resolve()}:{reference.call}", weights)
    os.environ[VARIABLE] = json.dumps(entries)


def _entries() -> dict[str, list[Any]]:
    entries: dict[str, list[Any]] = json.loads(os.environ.get(VARIABLE) or "{}")
    return entries


def names() -> list[str]:
    """The names of the server's modules, in the order in which they were given."""
    return list(_entries())


def about_missing(name: str) -> str:
    """A sentence that says that the server lacks this module, or nothing if it has it."""
    if name in (offered := names()):
        return ""
    others = f" It has {listed([quoted(other) for other in offered])}." if offered else ""
    return (
        f"This server has no module {quoted(name)}.{others} Whoever starts it can add one, with "
        "gnnviz serve --model FILE.py:NAME."
    )


@dataclass(frozen=True)
class ServedModule(UsersModule):
    """One of the server's modules: `ServedModule(name)`. Two of one name are equal."""

    module: Any = field(default=None, init=False)
    weights: str | None = field(default=None, init=False)
    name: str = ""

    def recipe(self, seed: int) -> Recipe:
        if missing := about_missing(self.name):
            raise ModuleError(missing)
        reference, weights = _entries()[self.name]
        return Reference.parse(reference).recipe(weights, seed)

    def compare(self, experiment: Experiment) -> Result:
        """A worker runs it, since its code may be slow and draws from the global generators."""
        if missing := about_missing(self.name):
            raise ModuleError(missing)
        if self not in experiment.cache:
            batch, settings = experiment.batch, (experiment.seed, experiment.device)
            labels = batch.edge_labels and batch.edge_labels.values
            key = (self, batch.fingerprint, labels, *settings)
            found = experiment.defer(key, placement.SHORT, _examine, self, batch, *settings)
            if found is placement.PENDING:
                return Result(sentence="Running…")
            experiment.cache[self] = found
        return result_of(self.title, experiment.cache[self], experiment)


def _examine(
    module: ServedModule, batch: Batch, seed: int, device: str, cancelled: Cancelled
) -> Examined:
    return module.examine(batch, seed, device, with_layers=True)


_SPEC: TypeAdapter[ModelSpec] = TypeAdapter(StoredSpec)


def _racer(stored: object) -> ModelSpec | ServedModule:
    if isinstance(stored, ServedModule):
        return stored
    if not isinstance(stored, dict) or "module" not in stored:
        return _SPEC.validate_python(stored)
    name = stored["module"]
    if len(stored) > 1 or not isinstance(name, str) or not 0 < len(name) <= NAME_LENGTH:
        raise ValueError("a module is given by its name alone")
    return ServedModule(name)


def _stored(racer: ModelSpec | ServedModule) -> dict[str, Any]:
    return {"module": racer.name} if isinstance(racer, ServedModule) else dict(vars(racer))


# For a page's state: a spec as `StoredSpec` holds it, or {"module": name}.
StoredRacer = Annotated[ModelSpec | ServedModule, PlainValidator(_racer), PlainSerializer(_stored)]
