"""What a view is given beside its state."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import parse_qsl, urlsplit

from pydantic_core.core_schema import CoreSchema, is_instance_schema

from gnnviz import limits
from gnnviz.devices import available
from gnnviz.errors import InputError
from gnnviz.figures.markup import tag
from gnnviz.jobs.background import Background
from gnnviz.studies.training.scheduler import Scheduler
from gnnviz.views.shell import controls
from gnnviz.views.shell.visitor import Visitor
from gnnviz.views.workspace import EMPTY, Workspace
from gnnviz.views.workspace.analysis import Analysis, analyse

Place = Literal["page", "lesson", "slide", "dialog"]


def page_at(address: str) -> str:
    return urlsplit(address).path.rstrip("/").rpartition("/")[2].removesuffix(".html")


@dataclass(frozen=True)
class Server:
    """What all visitors share. The defaults are those of a program that serves nobody.

    Attributes:
        views: Every `View`, by name.
        public_url: With `room_url`, where others can reach the app.
        static: Whether its pages are those of the static site, which has no workers.
        lessons: Each lesson's `Entry` by its name, in place of those that are read from files.
    """

    views: Mapping[str, Any] = field(default_factory=dict)
    scheduler: Scheduler | None = None
    data_folder: Path | None = None
    device: str = "cpu"
    public_url: str | None = None
    room_url: str | None = None
    static: bool = False
    lessons: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Host:
    """All that a view gets beside its state.

    Attributes:
        workspace: Explore's, whose graphs the other views use too.
        panel: In a lesson or on a slide, the tab to show in place of the main figure.
        hidden: Whether the answer is still to be revealed.
        address: The page's, as the browser has it.
        cache: What this view keeps from one request to the next. Losing it costs only time.
        recorded: Whether it is drawn for a page where nothing can be worked out, or so edited.
    """

    workspace: Workspace = field(default_factory=lambda: Workspace((EMPTY, EMPTY), ()))
    place: Place = "page"
    panel: str | None = None
    hidden: bool = False
    address: str = ""
    server: Server = field(default_factory=Server)
    visitor: Visitor = field(default_factory=Visitor)
    jobs: Background = field(default_factory=Background)
    cache: dict[Hashable, Any] = field(default_factory=dict)
    recorded: bool = False

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        """A schema that checks only the type, for when an action's arguments are validated."""
        return is_instance_schema(cls)

    @property
    def on_page(self) -> bool:
        """Whether the view has a page to itself. Only there may a button lead to another page."""
        return self.place == "page"

    @property
    def device(self) -> str:
        """The visitor's choice if this machine has it, and otherwise the server's."""
        chosen = self.workspace.device
        return chosen if chosen and chosen in ("auto", *available()) else self.server.device

    @property
    def devices(self) -> list[str]:
        if self.server.static:
            return [self.device]
        return list(dict.fromkeys(["auto", *available(), self.device]))

    @property
    def link(self) -> tuple[str, dict[str, str]]:
        """The name and the query of the page that a dialog is over."""
        page, query = page_at(self.address), dict(parse_qsl(urlsplit(self.address).query))
        return page if page in self.server.views else "explore", query

    def redraw_in(self, seconds: float) -> None:
        """Ask for a redraw, because the results change by themselves, as a race's do."""
        self.cache["redraw in"] = seconds

    def drawn(self) -> Workspace:
        """The workspace, for a view that needs every node on screen."""
        if self.workspace.large:
            raise InputError(
                f"This needs graphs of up to {limits.PAGE_NODES:,} nodes and "
                f"{limits.PAGE_EDGES:,} edges, and Explore holds a larger one."
            )
        return self.workspace

    def analysis(self) -> Analysis:
        workspace, last = self.drawn(), self.cache.get("analysis")
        if not last or last.workspace is not workspace:
            trained, defer = self.visitor.models, self.jobs.defer
            self.cache["analysis"] = analyse(workspace, self.device, trained, last, defer)
        analysis: Analysis = self.cache["analysis"]
        return analysis

    def mount(self, **view: Any) -> str:
        """Markup for another view inside this one, with a state and a history of its own.

        `static/mount.js` lists what can be said of it.
        """
        return tag("div", class_="mount", data_mount=controls.as_attribute(view))
