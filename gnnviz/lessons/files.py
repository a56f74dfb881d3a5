"""Find and read lesson files: the built-in course, then a lecturer's own."""

import re
import threading
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from pydantic import ValidationError

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.formats.text import decode
from gnnviz.lessons.schema import Lesson

COURSE = Path(__file__).parent / "course"
_reading = threading.Lock()  # or a class that arrives together would each read every file


@dataclass(frozen=True)
class Entry:
    path: Path
    lesson: Lesson | None
    fault: str | None

    @property
    def built_in(self) -> bool:
        return self.path.parent == COURSE


def catalogue(folder: Path | None = None) -> dict[str, Entry]:
    """Every lesson, by the name that links use: its file's, less the number that orders it."""
    lecturers = (
        [*sorted(folder.glob("*.toml")), *sorted(folder.glob("lessons/*.toml"))] if folder else []
    )
    entries: dict[str, Entry] = {}
    for path in filter(Path.is_file, (*sorted(COURSE.glob("*.toml")), *lecturers)):
        name = re.sub(r"^\d+-(?=.)", "", path.stem)
        while name in entries:
            name += "-own"
        with _reading:
            entries[name] = _entry(path, path.stat().st_mtime_ns)
    return entries


@lru_cache(maxsize=128)
def _entry(path: Path, _changed: int) -> Entry:
    try:
        limits.check(path.stat().st_size, limits.LESSON_BYTES, "bytes", "It")
        return Entry(
            path,
            read(path.read_text("utf-8") if path.parent == COURSE else decode(path.read_bytes())),
            None,
        )
    except OSError as error:
        return Entry(path, None, f"{path.name}: {error.strerror}.")
    except InputError as error:
        return Entry(path, None, f"{path.name}: {error}")


def read(text: str) -> Lesson:
    try:
        return Lesson.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{error}.") from None
    except RecursionError:
        raise InputError("It is nested too deeply.") from None
    except ValidationError as error:
        # A misspelt key also leaves one missing, and is the more useful to name.
        fault = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        words = [f" {p + 1}" if isinstance(p, int) else f", {p}" for p in fault["loc"]]
        place = re.sub(r"(?<=figure), \w+", "", "".join(words), count=1).lstrip(", ")
        reason = limits.in_words(fault)
        unknown = fault["type"] == "extra_forbidden"
        raise InputError(f"{place}: {'there is no such key' if unknown else reason}.") from None
