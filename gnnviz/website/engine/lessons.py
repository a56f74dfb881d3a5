"""The site's lessons, as the engine gets them. A step is built only when it is asked for."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, cast

from gnnviz.lessons.files import Entry
from gnnviz.lessons.schema import Lesson, Step


def to_json(entries: Mapping[str, Entry]) -> str:
    lessons = {name: entry.lesson for name, entry in entries.items() if entry.lesson}
    steps = {
        name: [step.model_dump(mode="json", exclude_unset=True) for step in lesson.steps]
        for name, lesson in lessons.items()
    }
    return json.dumps([[name, lesson.title, steps[name]] for name, lesson in lessons.items()])


class _Steps:
    """Building a step lays out its graphs, and works its figure."""

    def __init__(self, stored: list[Any]) -> None:
        self._stored, self._built = stored, cache(lambda i: Step.model_validate(stored[i]))

    def __len__(self) -> int:
        return len(self._stored)

    def __getitem__(self, index: int) -> Step:
        return self._built(index)


@cache
def from_json(text: str) -> dict[str, Entry]:
    def lesson(title: str, stored: list[Any]) -> Lesson:
        steps = cast("tuple[Step, ...]", _Steps(stored))
        return Lesson.model_construct(version=2, title=title, steps=steps)

    return {
        name: Entry(Path(name), lesson(title, stored), None)
        for name, title, stored in json.loads(text)
    }
