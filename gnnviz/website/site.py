"""Work out every page of the site, and write them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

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
from gnnviz.website import course as courses
from gnnviz.website import pages
from gnnviz.website.cache import digest, remembered
from gnnviz.website.course import Course, Run, example_file
from gnnviz.website.folder import earlier_files, replace_site
from gnnviz.website.recordings import Mounted, Recorder

_STYLES = ("views/shell/static/base.css", assets.THEME, "website/static/site.css")


class Page(NamedTuple):
    file: str
    title: str
    body: Callable[[], str]


def write(folder: Path, data: Path | None, only: bool = False) -> tuple[str, ...]:
    """Returns notes. Nothing is written until every page is ready."""
    site = _Site(courses.read(data, only), Server(VIEWS, data_folder=data, static=True))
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
    notes: list[str] = field(default_factory=list)

    def shared_files(self) -> dict[str, bytes]:
        settings = {
            "styles": assets.styles(),
            "constants": constants(),
            "plotly": pages.PLOTLY,
            "looks": {name: view.looks for name, view in VIEWS.items()},
        }
        script = page.script("website/static/site.js")
        return {
            pages.SCRIPT: f"globalThis.gnnvizSite = {as_json(settings)};\n{script}".encode(),
            pages.STYLES: assets.text(*_STYLES).encode(),
            pages.PLOTLY: assets.plotly_script().read_bytes(),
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
        yield Page(pages.INDEX, "Contents", partial(pages.contents, course))

    def _holder(self, mounted: Mounted, place: str, talk: PresentState | None = None) -> str:
        """`place` names the page in notes."""
        recorder = Recorder(self.server)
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
        state = for_browser(from_example(name), Visitor().keep_graph)
        mounted = {"view": EXPLORE, "key": EXPLORE, "place": "page", "state": state}
        title = pages.heading(self.course.examples[name].title)
        return _bar(gallery, i, pages.INDEX, title) + self._holder(mounted, f"The example {name}")


def _bar(run: Run, i: int, after: str, *markup: str) -> str:
    """`after` is the page that follows the run's last."""
    before = run.files[i - 1] if i else None
    return pages.bar(*markup, before=before, after=[*run.files, after][i + 1])
