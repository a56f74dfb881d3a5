"""Plan the site, work out its pages, and write them."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path

from anyascii import anyascii

from gnnviz import outputs
from gnnviz.errors import InputError, quoted
from gnnviz.figures.plots import library
from gnnviz.gallery import EXAMPLES
from gnnviz.jobs.progress import listening, report
from gnnviz.lessons import claims
from gnnviz.lessons.files import Entry, catalogue
from gnnviz.lessons.schema import Step
from gnnviz.views.explore.recorded import page
from gnnviz.views.present.sequence import SUFFIX, Sequence, View, sequence_from_file
from gnnviz.views.shell import assets as static
from gnnviz.views.workspace import from_example
from gnnviz.website import pages, shown
from gnnviz.website.pages import Run
from gnnviz.website.panes import still, words

_SHEETS = (
    "base.css",
    "theme.css",
    "figure.css",
    "lesson.css",
    "layers.css",
    "census.css",
    "site.css",
)


def write(folder: Path, data: Path | None) -> tuple[str, ...]:
    """Returns notes. Nothing is written until every page is ready."""
    if data and not data.is_dir():
        raise InputError(f"The data must be a folder, and {quoted(data, 200)} is not one.")
    entries, sequences = catalogue(data), _sequences(data)
    if faults := [entry.fault for entry in entries.values() if entry.fault]:
        raise InputError(" ".join(faults))
    site = _Site(entries)
    site.plan(sequences)
    earlier = _earlier_pages(folder, [*site.makers, *site.assets])
    files = dict(site.assets)
    for i, (name, make) in enumerate(site.makers.items()):
        report(i / len(site.makers), name)
        with listening(lambda share, doing: None):
            files[name] = make().encode(errors="replace")
    # The index goes in first, since it is what marks the scripts and styles as ours to replace.
    outputs.write_all({folder / name: files[name] for name in ("index.html", *files)})
    try:
        for stale in earlier - files.keys():
            (folder / stale).unlink()
    except OSError as error:
        raise InputError(f"{error.filename} cannot be removed: {error.strerror}.") from None
    return tuple(site.notes)


def _sequences(data: Path | None) -> dict[str, Sequence]:
    """By the names of their files."""
    found = {}
    for path in sorted([*data.glob("*.json"), *data.glob("sequences/*.json")]) if data else ():
        if not re.search(r"\.sequence( ?\(\d+\))?\.json$", path.name):  # as a browser names a copy
            continue
        try:
            found[str(path.relative_to(data or ""))] = sequence_from_file(path.read_bytes())
        except OSError as error:
            raise InputError(f"{path.name}: {error.strerror}.") from None
        except InputError as error:
            raise InputError(f"{path.name}: {error}") from None
    return found


def _earlier_pages(folder: Path, names: list[str]) -> set[str]:
    """Those of a site that was written there before. No other file is ever replaced."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        marked = (own for own in folder.glob("*.html") if own.is_file())
        ours = {own.name for own in marked if pages.MARK.encode() in own.read_bytes()[:4000]}
    except OSError as error:
        raise InputError(f"{quoted(folder, 200)} cannot be used: {error.strerror}.") from None
    for name in names:
        is_ours = name in ours or (not name.endswith(".html") and "index.html" in ours)
        if (folder / name).exists() and not is_ours:
            raise InputError(
                f"{folder / name} is not from gnnviz site, and would be replaced. "
                "Choose another folder."
            )
    return ours


@dataclass
class _Site:
    entries: Mapping[str, Entry]
    makers: dict[str, Callable[[], str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    _steps: dict[tuple[str, int], str] = field(default_factory=dict)
    _stems: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        script, styles = page.script("site.js").encode(), static.text(*_SHEETS).encode()
        self.version = hashlib.sha256(script + styles).hexdigest()[:8]
        self.assets = {
            pages.SCRIPT: script,
            pages.STYLES: styles,
            pages.PLOTLY: library().read_bytes(),
        }

    def plan(self, sequences: Mapping[str, Sequence]) -> None:
        courses = {name: own.lesson for name, own in self.entries.items() if own.lesson}
        lessons = [
            Run(f"Lesson {i}: {own.title}", self._files("lesson", name, len(own.steps)), name)
            for i, (name, own) in enumerate(courses.items(), 1)
        ]
        for i, (run, (name, lesson)) in enumerate(zip(lessons, courses.items(), strict=True)):
            after = lessons[i + 1].files[0] if lessons[i + 1 :] else None
            bodies = (
                (s.title, partial(self._step, name, n)) for n, s in enumerate(lesson.steps, 1)
            )
            self._add(run, bodies, after)
        talks = []
        for file, sequence in sequences.items():
            name = Path(file).name.partition(SUFFIX.removesuffix(".json"))[0]
            if not sequence.views:
                self.notes.append(f"{file} has no views, so it has no pages.")
                continue
            talks.append(
                Run(sequence.title or name, self._files("lecture", name, len(sequence.views)))
            )
            views = enumerate(sequence.views, 1)
            self._add(
                talks[-1],
                ((v.title, partial(self._view, v, f"{file}, view {n}")) for n, v in views),
            )
        gallery = {f"example-{name}.html": example for name, example in EXAMPLES.items()}
        for i, (name, example) in enumerate(EXAMPLES.items()):
            run, body = Run(example.title, list(gallery)), partial(_example, name)
            self.makers[run.files[i]] = partial(self._page, example.title, body, run, i, None)
        self.makers["index.html"] = partial(pages.index, lessons, talks, gallery, self.version)

    def _files(self, kind: str, name: str, steps: int) -> list[str]:
        """Names that any host accepts, and that differ even where case is ignored."""
        plain = "-".join([kind, *re.findall(r"[a-z0-9]+", anyascii(name).lower())])[:80]
        stems = (plain + f"_{n}" * (n > 1) for n in count(1))
        self._stems.add(stem := next(own for own in stems if own not in self._stems))
        return [f"{stem}-{n}.html" for n in range(1, steps + 1)]

    def _add(
        self, run: Run, bodies: Iterator[tuple[str, Callable[[], str]]], after: str | None = None
    ) -> None:
        for i, (title, body) in enumerate(bodies):
            self.makers[run.files[i]] = partial(self._page, title, body, run, i, after)

    def _page(
        self, title: str, body: Callable[[], str], run: Run, i: int, after: str | None
    ) -> str:
        return pages.in_run(title, body(), run, i, after, self.version)

    def _find(self, name: str, number: str) -> Step:
        entry = self.entries.get(name)
        steps = entry.lesson.steps if entry and entry.lesson else ()
        if number not in map(str, range(1, len(steps) + 1)):
            raise InputError(f"There is no step {quoted(number)} of a lesson {quoted(name)}.")
        return steps[int(number) - 1]

    def _step(self, name: str, number: int) -> str:
        if (name, number) not in self._steps:
            step, entry = self._find(name, str(number)), self.entries[name]
            place = f"{entry.path.name}, step {number}"
            if not entry.built_in:  # whose claims the tests check
                self.notes += [f"{place}: {fault}" for fault in claims.faults(step)]
            try:
                figure = shown.of_step(step)
            except InputError as error:
                figure = self._missing(place, error)
            self._steps[name, number] = pages.step_body(step, name, number, figure)
        return self._steps[name, number]

    def _view(self, view: View, place: str) -> str:
        try:
            if view.page == "lessons":
                name, number = view.query.get("lesson", ""), view.query.get("step", "1")
                self._find(name, number)
                return self._step(name, int(number))
            figure = shown.of_view(view)
            if view.tab and view.page in ("train", "census"):
                self.notes.append(f"{place} shows its page's main figure, in place of its tab.")
        except InputError as error:
            figure = self._missing(place, error)
        return pages.view_body(view.title, view.answer, figure)

    def _missing(self, place: str, error: InputError) -> shown.Shown:
        self.notes.append(f"{place} has no figure. {error}")
        said = still(words(f"This figure cannot be shown here. {error}"))
        return shown.Shown(said, said)


def _example(name: str) -> str:
    return pages.example_body(shown.board(from_example(name)))
