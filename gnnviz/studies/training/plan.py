"""What to train, and how. Nothing here needs torch."""

import secrets
from dataclasses import dataclass, field

from gnnviz import limits
from gnnviz.comparison.methods import UsersModule
from gnnviz.errors import InputError
from gnnviz.graphs.graph import Collection
from gnnviz.models.architectures import ModelSpec
from gnnviz.studies.training.splits import RANDOM, Split
from gnnviz.studies.training.splits import split as split_task
from gnnviz.studies.training.task import Kind, Task

Racer = ModelSpec | UsersModule  # in the app, a user's module is a `ServedModule`


@dataclass(frozen=True, kw_only=True)
class Settings:
    epochs: int = 100
    learning_rate: float = 0.01
    batch_size: int = 32
    depth: int = 4
    norm: bool = True  # batch norm
    seed: int = 0
    repeats: int = 1  # each with the next seed, for its split and its weights
    folds: bool = False  # the repeats are instead the folds of one split
    dropout: float = 0
    weight_decay: float = 0
    split: str = RANDOM  # or "scaffold", or a column of the file
    log_target: bool = False  # train on the base-10 logarithm of the targets

    def __post_init__(self) -> None:
        limits.check_whole(self.epochs, 1, limits.EPOCHS, "The number of epochs")
        limits.check_whole(self.batch_size, 1, limits.BATCH, "The batch size")
        limits.check_whole(self.depth, 1, limits.LAYERS, "The number of layers")
        limits.check_whole(self.seed, 0, limits.SEED, "The seed")
        what = f"The number of {'folds' if self.folds else 'seeds'}"
        limits.check_whole(self.repeats, 1 + self.folds, limits.REPEATS, what)
        if not 0 < self.learning_rate < float("inf"):
            raise InputError(f"The learning rate must be above 0, not {self.learning_rate}.")
        if not 0 <= self.dropout < 1:
            raise InputError(f"Dropout must be at least 0 and below 1, not {self.dropout}.")
        if not 0 <= self.weight_decay < float("inf"):
            raise InputError(f"Weight decay must be 0 or more, not {self.weight_decay}.")

    def split_of(self, task: Task, repeat: int) -> Split:
        if self.folds:
            return split_task(task, self.seed, self.repeats, repeat)
        return split_task(task, self.seed + repeat, run=repeat)


@dataclass(frozen=True, eq=False)
class Plan:
    task: Task | Collection | str  # the last is a built-in task's name; a worker builds the graphs
    models: tuple[Racer, ...]
    settings: Settings
    features: str | None = None
    edge_labels: str | None = None
    device: str = "auto"
    kind: Kind | None = None  # of a collection's targets, in place of what they look like
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def specs(self) -> tuple[ModelSpec, ...]:
        """The models that are no user's module."""
        return tuple(model for model in self.models if isinstance(model, ModelSpec))

    @property
    def steps(self) -> int:
        """The number of epochs, over all the repeats."""
        return self.settings.epochs * self.settings.repeats
