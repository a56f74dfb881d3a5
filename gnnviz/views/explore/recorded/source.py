"""A board to be worked out here and now, outside any server."""

import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from gnnviz.comparison.method import Method
from gnnviz.comparison.methods import BESIDE_WL, WL
from gnnviz.errors import InputError
from gnnviz.jobs.cancellation import never
from gnnviz.jobs.placement import at_once
from gnnviz.models.architectures import ModelSpec, TrainedSpec
from gnnviz.studies.training import saved
from gnnviz.studies.training.trained import Trained
from gnnviz.views.explore import columns, excerpts
from gnnviz.views.explore.excerpt import around
from gnnviz.views.explore.summaries import Subject, Summary, summarise
from gnnviz.views.workspace import Selection, Workspace
from gnnviz.views.workspace.analysis import Analysis, analyse, modules_of

T = TypeVar("T")
_ALLOWANCE = 3.0  # seconds


@dataclass(eq=False)
class _Allowance:
    """Runs the slow checks for other pairs of nodes, until they have had their time between them.

    After that a verdict says that a check did not finish, as it does in the app.
    """

    left: float = _ALLOWANCE

    def __call__(
        self, key: Hashable, seconds: float, function: Callable[..., T], *arguments: object
    ) -> T:
        if self.left <= 0:
            raise InputError("There is no time left for this check.")
        start = time.monotonic()
        found = at_once(key, seconds, function, *arguments)
        self.left -= time.monotonic() - start
        return found


@dataclass(frozen=True, eq=False)
class Source:
    """A workspace, with all else that its results depend on.

    Attributes:
        files: The saved weights of the workspace's trained models.
        examined: The user's own modules, already examined on these graphs.
    """

    workspace: Workspace
    device: str = "cpu"
    files: Mapping[str, bytes] = field(default_factory=dict)
    examined: Sequence[Method] = ()
    _allowance: _Allowance = field(default_factory=_Allowance, init=False)

    @cached_property
    def _trained(self) -> dict[str, Trained]:
        return {key: saved.load(file) for key, file in self.files.items()}

    @cached_property
    def analysis(self) -> Analysis:
        return analyse(self.workspace, self.device, self._trained, examined=self.examined)

    def looking(self, **view: Any) -> "Source":
        """At another round or tab, or with the verdicts hidden, which changes no result."""
        other = replace(self, workspace=replace(self.workspace, **view))
        kept = ("_trained", "analysis", "summaries", "contents")
        vars(other).update({name: vars(self)[name] for name in kept if name in vars(self)})
        return other

    def selecting(self, selection: Selection) -> Analysis:
        """It shares the networks' passes with `analysis`."""
        _ = self.analysis.results
        defer = self._allowance if selection else at_once
        workspace = replace(self.workspace, selection=selection)
        return analyse(workspace, self.device, self._trained, self.analysis, defer, self.examined)

    @cached_property
    def summaries(self) -> list[Summary | str]:
        """For graphs that are too large to draw: each column's, or why it has none."""
        w = self.workspace
        subject = Subject(w.graphs, w.features, w.edge_labels, w.depth, w.delta)

        def summary(column: Method | ModelSpec | TrainedSpec) -> Summary | str:
            try:
                return summarise(subject, column, w.seed, self.device, self.files, never)
            except InputError as error:
                return str(error)

        modules = modules_of(w, self.examined)
        return list(map(summary, (WL, *w.models, *modules, *map(BESIDE_WL.__getitem__, w.tests))))

    @cached_property
    def contents(self) -> columns.Contents:
        if not (workspace := self.workspace).large:
            return columns.contents(self.analysis)
        centres = [[v for side, v in workspace.selection if side == g] for g in (0, 1)]
        drawn = list(map(around, workspace.graphs, centres))
        return excerpts.contents(workspace, drawn, self.summaries, self.examined)
