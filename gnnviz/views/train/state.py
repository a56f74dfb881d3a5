"""The state of the Train page."""

from typing import Annotated, Literal, Self

from pydantic import Field

from gnnviz import limits
from gnnviz.comparison.methods.served import StoredRacer
from gnnviz.studies.training.catalogue import LINE_UPS, PAIR, TASKS
from gnnviz.studies.training.plan import Settings
from gnnviz.studies.training.task import Kind as TargetKind
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Key, Query, State, Text, one_of


class TrainState(State):
    """What to train. The race itself belongs to the visitor, and is in no link."""

    task: Annotated[str, one_of(tuple(TASKS), "tasks")] = "hubs"
    models: tuple[StoredRacer, ...] = Field(
        default=LINE_UPS[TASKS["hubs"].line_up], min_length=1, max_length=limits.RACERS
    )
    settings: Settings = TASKS["hubs"].settings
    features: Text | None = None  # None for the task's own
    edge_labels: bool = False
    kind: TargetKind | None = None  # of a data set's target; None for what it looks like
    target: Text | None = None  # of one graph's nodes
    kernel: bool = True  # whether the WL kernel's baseline is fitted after the race
    held_out: Literal["test", "validation"] = "test"
    tab: Literal["audit", "errors", "files", "predict", "method"] = "errors"
    inspected: int = Field(default=0, ge=0)  # the model that is being edited
    data_set: Key | None = None
    split_chosen: bool = False  # by the user; if not, a split that the data give comes first
    shown_model: tuple[Key, int] | None = None  # in the tabs: a race's id, and one of its models
    audit_line: int | None = None  # whose pairs are shown
    first_pair: int = Field(default=0, ge=0)
    saved_model: Key | None = None  # an upload, to predict with
    predicted_for: Key | None = None  # a data set
    raced: bool = False  # so that a server which has lost the race can say so

    @property
    def uses_workspace(self) -> bool:
        return self.task == PAIR

    def query(self) -> dict[str, str]:
        """The link's parts. `race` says that one has begun, and is left out of shared links."""
        return State.query(self.but(raced=False)) | ({"race": "begun"} if self.raced else {})

    @classmethod
    def from_query(cls, query: Query, host: Host) -> Self:
        return super().from_query(query, host).but(raced="race" in query)

    @classmethod
    def of(cls, task: str) -> "TrainState":
        """The state for a task, with that task's own line-up and settings."""
        entry = TASKS[task]
        return cls(task=task, models=entry.sized(LINE_UPS[entry.line_up]), settings=entry.settings)
