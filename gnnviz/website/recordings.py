"""The replies that a page's views would get from a server, worked out in advance.

A view is rendered as the app renders it, and so is every view that its markup mounts.
`static/recordings.js` and `static/boards.js` look the replies up.
"""

import html
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from typing import Any

from gnnviz.errors import InputError
from gnnviz.gallery import DEFAULT
from gnnviz.graphs.graph import Graph
from gnnviz.lessons import figures, steps
from gnnviz.lessons.schema import BoardFigure
from gnnviz.lessons.state import LessonsState
from gnnviz.lessons.view import LESSONS
from gnnviz.studies.training.catalogue import DATA_SET, NODES
from gnnviz.views.aggregators.learning import as_training
from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.explore.recorded.recording import record
from gnnviz.views.explore.recorded.source import Source
from gnnviz.views.present.state import PresentState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.handovers import EXPLORE
from gnnviz.views.shell.host import Host, Server
from gnnviz.views.shell.packing import as_json, pack
from gnnviz.views.shell.render import problem, render
from gnnviz.views.shell.view import Pane, Panel, State, View
from gnnviz.views.train.state import TrainState
from gnnviz.views.workspace import Workspace, from_example
from gnnviz.views.workspace.sent import SENT, received
from gnnviz.views.workspace.typed_graph import graph_of
from gnnviz.website import races
from gnnviz.website.cache import remembered
from gnnviz.website.engine.views import runs, view_named

Mounted = dict[str, Any]  # what views/shell/static/mount.js lists
Dials = Mapping[str, Sequence[object]]
_PROBLEM = re.compile(r'<p class="gnnviz-problem"[^>]*>([^<]*)')
_UPLOADED = "It needs a data set that was uploaded, which no saved view holds."
_ATTEMPTS = {action.__name__: action for action in (steps.choose, steps.check, steps.show_solution)}


def _attributes(name: str, markup: str) -> list[Any]:
    """The JSON in each attribute of that name. Text has its angle brackets escaped."""
    found = re.findall(rf'<[^<>]* {name}="([^"]*)"', markup)
    return [json.loads(html.unescape(value)) for value in found]


def _workspace(sent: Mapping[str, Any], host: Host) -> Workspace:
    return received(SENT.validate_python(sent), host.visitor.graphs.use, host.jobs.run, {})


@cache
def _usual_workspace() -> Workspace:
    return from_example(DEFAULT)


def _step_runs(state: LessonsState, host: Host) -> bool:
    """Whether the engine can build the step, which it cannot do from a molecule's SMILES."""
    try:
        step = steps.step_of(state, host)
    except InputError:
        return False
    graphs: list[Graph] = []
    for figure in (step.figure, step.solved):
        if isinstance(figure, BoardFigure):
            graphs += figure.workspace.graphs
        elif text := getattr(figure, "graph", None):
            graphs.append(graph_of(text))
    drawn = runs(figures.page_of(step.figure), getattr(step.figure, "panel", None))
    return drawn and not any(graph.molecule for graph in graphs)


@dataclass
class Recorder:
    """Records one page.

    Attributes:
        live: Whether the site has the engine.
        views: By key: whether it is `live`, and its `frames`. A frame has a `state`, whether it is
            `hidden`, its `dials`, the start of its `text`s' keys, and the replies to its `actions`.
        notes: What the lecturer should know.
    """

    server: Server
    live: bool = False
    views: dict[str, dict[str, Any]] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    _asked: set[str] = field(default_factory=set)

    def packed(self, mounted: Mounted) -> str:
        return pack({"mounted": mounted, "views": self.views}, self.texts)

    def talk(self, mounted: Mounted, state: PresentState) -> None:
        """One slide, before its answer and after. The page's script turns to the others."""
        view, host = self.server.views["present"], self._host(mounted)
        for at in (state.at, state.at + 1):
            markup = render(view, state.but(at=at), host)
            self._add(mounted, {"at": at}, {}, {"": markup})

    def view(self, mounted: Mounted) -> None:
        asked = as_json([mounted.get(name) for name in ("key", "state", "hidden")])
        if asked in self._asked:
            return
        self._asked.add(asked)
        name, host = mounted["view"], self._host(mounted)
        live = self.live and runs(name, host.panel)
        if name == EXPLORE:
            self._board(mounted, host)
        elif name == LESSONS.name:
            state = LessonsState.model_validate(mounted["state"])
            self.live = live = live and _step_runs(state, host)  # which its figure follows
            self._attempts(mounted, state, replace(host, recorded=not live), {})
        else:
            view = view_named(name) if live else self.server.views[name]
            host = replace(host, recorded=not live)
            self._figure(mounted, view, view.state.model_validate(mounted["state"]), host)
        self.views[mounted["key"]]["live"] = live

    def _host(self, mounted: Mounted) -> Host:
        looking = {name: mounted[name] for name in ("place", "panel", "hidden") if name in mounted}
        host = Host(**looking, server=self.server, recorded=True)
        if "workspace" in mounted:
            return replace(host, workspace=_workspace(mounted["workspace"], host))
        return replace(host, workspace=_usual_workspace())

    def _add(
        self, mounted: Mounted, state: object, dials: Dials | None, markups: Mapping[str, str]
    ) -> dict[str, Any]:
        """Returns the new frame. `markups` are by the places of the dials' values."""
        view = self.views.setdefault(mounted["key"], {"frames": []})
        start = f"{mounted['key']}|{len(view['frames'])}|"
        frame = {"state": state, "hidden": mounted.get("hidden", False), "text": start}
        view["frames"].append(frame := frame | {"dials": dials or {}, "actions": {}})
        for places, markup in markups.items():
            self.texts[start + places] = markup
            for message in _PROBLEM.findall(markup):
                self._note(f"has no figure. {html.unescape(message)}")
            for inner in _attributes("data-mount", markup):
                self.view(inner)
        return frame

    def _note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def _board(self, mounted: Mounted, host: Host) -> None:
        """One recording serves a board whether its answer is hidden or not."""
        state, lesson = mounted["state"] | {"hidden": False}, mounted.get("lesson")
        frames = self.views.setdefault(mounted["key"], {"frames": []})["frames"]
        if any(frame["state"] == state for frame in frames):
            return
        source, key = Source(_workspace(state, host)), f"{mounted['key']}|{len(frames)}"
        question = f"board {as_json([state, lesson])}"
        self.texts[key] = remembered(question, lambda: record(source, lesson).packed)
        frames.append({"state": state, "text": key})

    def _attempts(
        self, mounted: Mounted, state: LessonsState, host: Host, seen: dict[str, Any]
    ) -> Any:
        """Every way to try a step, from this state. Returns the state that stands for this one."""
        markup = render(LESSONS, state, host)
        for inner in _attributes("data-mount", markup):  # which reports its state, as in a browser
            state = state.but(figure={"key": inner["key"], "state": inner["state"]})
            markup = render(LESSONS, state, host)
        if markup in seen:
            return seen[markup]
        seen[markup] = state.model_dump(mode="json", exclude={"figure"})
        frame = self._add(mounted, seen[markup], None, {"": markup})
        frame["checks"] = state.attempt.checked  # a figure that may since have changed
        for action in _attributes("data-act", markup):
            name, *arguments = action
            if name in _ATTEMPTS and not state.attempt.solutions:
                attempt: Callable[..., LessonsState] = _ATTEMPTS[name]
                after = self._attempts(mounted, attempt(state, host, *arguments), host, seen)
                frame["actions"][c.as_attribute(action)] = {"state": after}
        return seen[markup]

    def _figure(self, mounted: Mounted, view: View[Any], state: State, host: Host) -> None:
        dials: Dials = {}
        try:
            if training := self._race_in(state, host):
                frames = races.replay(training, host)
                dials = {races.FRAME: range(len(frames))}
                markups = {str(i): _showing(f, view, state, host) for i, f in enumerate(frames)}
            else:
                dials = {} if host.hidden else _dials(view, state, host)
                markups = _turning(dials, view, state, host)
        except InputError as error:
            markups = {"": problem(str(error))}
        uploaded = {DATA_SET, NODES} & {dict(state).get(name) for name in ("task", "collection")}
        if uploaded and any(map(_PROBLEM.search, markups.values())):
            dials, markups = {}, {"": problem(_UPLOADED)}
        listed = {path: list(values) for path, values in dials.items()}
        self._add(mounted, mounted["state"], listed, markups)

    def _race_in(self, state: State, host: Host) -> TrainState | None:
        if host.hidden:
            return None
        if isinstance(state, AggregatorsState) and host.panel == "race":
            return as_training(state, host)
        if isinstance(state, TrainState) and host.place == "slide" and host.panel:
            self._note("shows its race, in place of its tab.")
        return state if isinstance(state, TrainState) else None


def _dials(view: View[Any], state: State, host: Host) -> Dials:
    """Each has the value that the figure opens on, too."""
    if host.on_page:
        return {"tab": list(view.tabs)} if view.tabs else {}
    panel = view.tabs.get(host.panel or "", view.main)
    given = panel.dials(state) if panel and panel.dials else {}
    opening = dict(state)
    return {name: list(dict.fromkeys([*values, opening[name]])) for name, values in given.items()}


def _turning(dials: Dials, view: View[Any], state: State, host: Host) -> dict[str, str]:
    """The markup for every setting of the dials."""
    markups = {}
    for setting in product(*map(enumerate, dials.values())):
        turned = state.but(**{name: v for name, (_, v) in zip(dials, setting, strict=True)})
        markups[",".join(str(place) for place, _ in setting)] = render(view, turned, host)
    return markups


def _showing(panes: list[Pane], view: View[Any], state: State, host: Host) -> str:
    """The view, with these panes as its figure."""
    figure: Panel[Any] = Panel("Replay", lambda state, host: panes)
    return render(replace(view, main=figure, tabs={}, answer=None), state, host)
