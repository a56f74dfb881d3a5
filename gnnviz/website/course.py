"""What the site holds: its lessons, lectures and examples, and the name of each one's pages."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from anyascii import anyascii

from gnnviz.errors import InputError, quoted
from gnnviz.gallery import EXAMPLES, Example
from gnnviz.lessons.files import Entry, catalogue
from gnnviz.views.present import sequence as sequences

# The app's pages that a live site has too.
TOOLS = {
    "explore": "Explore",
    "aggregators": "Aggregators",
    "scalers": "Scalers",
    "by-hand": "By hand",
}


@dataclass(frozen=True)
class Run:
    """Pages that follow each other: a lesson's steps, or a lecture's slides.

    Attributes:
        name: A lesson's, which its progress is kept under, or the file of a lecture's sequence.
    """

    title: str
    name: str
    files: Sequence[str]


@dataclass(frozen=True)
class Course:
    """Attributes:
    entries: Every lesson, by name. A lecture may show a step of one that has no pages.
    sequences: By the names of their files.
    examples: By their names in the gallery.
    """

    entries: Mapping[str, Entry]
    sequences: Mapping[str, sequences.Sequence]
    lessons: Sequence[Run]
    lectures: Sequence[Run]
    examples: Mapping[str, Example]


def tool_file(name: str) -> str:
    return f"{name}.html"


def example_file(name: str) -> str:
    return f"example-{name}.html"


def read(data: Path | None, only: bool) -> Course:
    """`only` leaves out the built-in lessons and examples. Raises for a file that is broken."""
    if data and not data.is_dir():
        raise InputError(f"The data must be a folder, and {quoted(data, 200)} is not one.")
    if only and not data:
        raise InputError("To write only your own course, name its folder with --data.")
    entries, saved = catalogue(data), _sequences(data) if data else {}
    if faults := [entry.fault for entry in entries.values() if entry.fault]:
        raise InputError(" ".join(faults))
    stems: set[str] = set()
    chosen = {
        name: entry.lesson
        for name, entry in entries.items()
        if entry.lesson and not (only and entry.built_in)
    }
    lessons = [
        Run(f"Lesson {i}: {lesson.title}", name, _files(f"lesson {name}", len(lesson.steps), stems))
        for i, (name, lesson) in enumerate(chosen.items(), 1)
    ]
    lectures = [
        Run(sequence.title or name, file, _files(f"lecture {name}", len(sequence.views), stems))
        for file, sequence in saved.items()
        for name in [Path(file).name.partition(sequences.SUFFIX.removesuffix(".json"))[0]]
        if sequence.views
    ]
    if only and not (lessons or lectures):
        raise InputError(
            f"{quoted(data, 200)} holds no lesson (.toml) and no sequence with a view."
        )
    return Course(entries, saved, lessons, lectures, {} if only else EXAMPLES)


def _sequences(data: Path) -> dict[str, sequences.Sequence]:
    found = {}
    for path in sorted([*data.glob("*.json"), *data.glob("sequences/*.json")]):
        if not re.search(r"\.sequence( ?\(\d+\))?\.json$", path.name):  # as a browser names a copy
            continue
        try:
            found[str(path.relative_to(data))] = sequences.sequence_from_file(path.read_bytes())
        except OSError as error:
            raise InputError(f"{path.name}: {error.strerror}.") from None
        except InputError as error:
            raise InputError(f"{path.name}: {error}") from None
    return found


def _files(name: str, pages: int, taken: set[str]) -> list[str]:
    """Names that any host accepts, and that differ even where case is ignored."""
    plain = "-".join(re.findall(r"[a-z0-9]+", anyascii(name).lower()))[:80]
    stems = (f"{plain}_{n}" if n > 1 else plain for n in count(1))
    taken.add(stem := next(stem for stem in stems if stem not in taken))
    return [f"{stem}-{n}.html" for n in range(1, pages + 1)]
