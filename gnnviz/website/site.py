"""Work out every page of the site, and write them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from gnnviz.gallery import DEFAULT
from gnnviz.jobs.progress import Listener, current_listener, listening
from gnnviz.lessons import claims
from gnnviz.lessons.state import LessonsState
from gnnviz.pages import VIEWS
from gnnviz.views.explore.constants import constants
from gnnviz.views.explore.recorded import page
from gnnviz.views.present.state import PresentState
from gnnviz.views.shell import assets
from gnnviz.views.shell.handovers import EXPLORE
from gnnviz.views.shell.host import Server
from gnnviz.views.shell.packing import as_json
from gnnviz.views.shell.visitor import Visitor
from gnnviz.views.workspace import from_example
from gnnviz.views.workspace.sent import for_browser
from gnnviz.website import bundle, pages
from gnnviz.website import course as courses
from gnnviz.website.bundle import Bundle
from gnnviz.website.cache import digest, remembered
from gnnviz.website.course import TOOLS, Course, Run, example_file, tool_file
from gnnviz.website.engine import lessons
from gnnviz.website.folder import earlier_files, replace_site
from gnnviz.website.recordings import Mounted, Recorder
from gnnviz.website.runtime import UnavailableError

_STYLES = ("views/shell/static/base.css", assets.THEME, assets.DIALOG, "website/static/site.css")
_ONLY_RECORDED = (
    "This site is only a recording, on which nothing can be drawn or typed, since its engine could "
    "not be built."
)


class Page(NamedTuple):
    file: str
    title: str
    body: Callable[[], str]


def write(folder: Path, data: Path | None, only: bool = False) -> tuple[str, ...]:
    """Returns notes. Nothing is written until every page is ready."""
    course, engine, notes = courses.read(data, only), None, []
    earlier_files(folder, [pages.INDEX])  # a folder that cannot be used is named before any work
    try:
        engine = bundle.build(lessons.to_json(course.entries))
    except UnavailableError as error:
        notes.append(f"{_ONLY_RECORDED} {error}")
    tools = list(TOOLS) if engine and not only else []
    site = _Site(course, Server(VIEWS, data_folder=data, static=True), engine, tools, notes)
    planned, files = list(site.pages()), site.shared_files()
    earlier = earlier_files(folder, [*(file for file, _, _ in planned), *files])
    version, tell = digest(files[pages.SCRIPT], files[pages.STYLES]), current_listener()
    for i, (file, title, body) in enumerate(planned):
        tell(i / len(planned), file)
        with listening(_within(tell, i, len(planned), file)):
            files[file] = pages.whole(title, body(), version).encode(errors="replace")
    replace_site(folder, files, earlier)
    return tuple(site.notes)


def _within(tell: Listener, done: int, count: int, file: str) -> Listener:
    """Gives the progress of one page's work as part of the whole."""
    return lambda share, doing: tell(done / count, f"{file}: {doing.lower()}")


@dataclass
class _Site:
    course: Course
    server: Server
    engine: Bundle | None
    tools: list[str]
    notes: list[str]

    def shared_files(self) -> dict[str, bytes]:
        settings = {
            "styles": assets.styles(),
            "constants": constants(),
            "plotly": pages.PLOTLY,
            "looks": {name: view.looks for name, view in VIEWS.items()},
            "starts": {name: view.state() for name, view in VIEWS.items() if view.dialog},
            "workspace": _board(DEFAULT),
            "engine": self.engine and self.engine.manifest,
            "files": {
                "tools": {name: tool_file(name) for name in self.tools},
                "examples": {name: example_file(name) for name in self.course.examples},
                "lessons": [[run.name, run.files] for run in self.course.lessons],
            },
        }
        script = page.script("website/static/site.js")
        return {
            pages.SCRIPT: f"globalThis.gnnvizSite = {as_json(settings)};\n{script}".encode(),
            pages.STYLES: assets.text(*_STYLES).encode(),
            pages.PLOTLY: assets.plotly_script().read_bytes(),
            **(self.engine.files if self.engine else {}),
        }

    def pages(self) -> Iterator[Page]:
        course = self.course
        following = [*(run.files[0] for run in course.lessons[1:]), pages.INDEX]
        for run, after in zip(course.lessons, following, strict=False):
            lesson = course.entries[run.name].lesson
            for i, step in enumerate(lesson.steps if lesson else ()):
                yield Page(run.files[i], step.title, partial(self._step, run, i, after))
        for run in course.lectures:
            for i, slide in enumerate(course.sequences[run.name].views):
                yield Page(run.files[i], slide.title, partial(self._slide, run, i))
        for file, sequence in course.sequences.items():
            if not sequence.views:
                self.notes.append(f"{file} has no views, so it has no pages.")
        gallery = Run("Examples", "", list(map(example_file, course.examples)))
        for i, (name, example) in enumerate(course.examples.items()):
            yield Page(gallery.files[i], example.title, partial(self._example, name, gallery, i))
        for name in self.tools:
            yield Page(tool_file(name), TOOLS[name], partial(self._tool, name))
        contents = cache(partial(pages.contents, course, bool(self.engine), bool(self.tools)))
        yield Page(pages.INDEX, "Contents", contents)
        if self.tools:  # for the app's links to a lesson
            yield Page(tool_file("lessons"), "Contents", contents)

    def _holder(self, mounted: Mounted, place: str, talk: PresentState | None = None) -> str:
        """`place` names the page in notes."""
        recorder = Recorder(self.server, live=bool(self.engine))
        if talk:
            recorder.talk(mounted, talk)
        else:
            recorder.view(mounted)
        self.notes += [f"{place} {note}" for note in recorder.notes]
        return pages.holder(recorder.packed(mounted))

    def _step(self, run: Run, i: int, after: str) -> str:
        entry = self.course.entries[run.name]
        place = f"{entry.path.name}, step {i + 1}"
        if entry.lesson and not entry.built_in:  # whose claims the tests check
            step = entry.lesson.steps[i]
            faults = remembered(f"claims {step.model_dump_json()}", partial(claims.faults, step))
            self.notes += [f"{place}: {fault}" for fault in faults]
        state = LessonsState(lesson=run.name, step=i + 1).model_dump(mode="json")
        mounted = {"view": "lessons", "key": run.files[i], "place": "page", "panel": "main"}
        bar = _bar(run, i, after, pages.heading(run.title), pages.stops(run, True, i))
        return bar + self._holder(mounted | {"state": state}, place)

    def _slide(self, run: Run, i: int) -> str:
        state = PresentState(linked=self.course.sequences[run.name], at=2 * i, playing=True)
        mounted = {"view": "present", "key": run.files[i], "place": "page", "panel": "main"}
        place = f"{run.name}, view {i + 1}"
        holder = self._holder(mounted | {"state": {"at": state.at}}, place, state)
        return _bar(run, i, pages.INDEX) + holder

    def _example(self, name: str, gallery: Run, i: int) -> str:
        mounted = self._as_page(EXPLORE, _board(name)) | {"example": name}
        title = pages.heading(self.course.examples[name].title)
        bar = _bar(gallery, i, pages.INDEX, pages.tools(EXPLORE) if self.tools else title)
        return bar + self._holder(mounted, f"The example {name}")

    def _tool(self, name: str) -> str:
        state = _board(DEFAULT) if name == EXPLORE else VIEWS[name].state().model_dump(mode="json")
        return pages.bar(pages.tools(name)) + self._holder(self._as_page(name, state), TOOLS[name])

    def _as_page(self, view: str, state: object) -> Mounted:
        linkable = bool(self.engine)
        return {"view": view, "key": view, "place": "page", "state": state, "linkable": linkable}


def _board(example: str) -> dict[str, Any]:
    return for_browser(from_example(example), Visitor().keep_graph)


def _bar(run: Run, i: int, after: str, *markup: str) -> str:
    """`after` is the page that follows the run's last."""
    before = run.files[i - 1] if i else None
    return pages.bar(*markup, before=before, after=[*run.files, after][i + 1])
