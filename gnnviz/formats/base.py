"""What every format is given, and what it provides."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from gnnviz.errors import InputError
from gnnviz.graphs.graph import Collection, Graph

T = TypeVar("T")


class AmbiguousError(InputError):
    """Input that can be read in several ways. `choices` says what each format key would give."""

    def __init__(self, reason: str, choices: dict[str, str]) -> None:
        super().__init__(reason, choices)
        self.reason, self.choices = reason, choices

    def __str__(self) -> str:
        ways = ", or ".join(f"{key} for {meaning}" for key, meaning in self.choices.items())
        return f"{self.reason} It is ambiguous, so choose the format: {ways}."


@dataclass(frozen=True, eq=False)
class Source:
    """A decoded file, and what the user said about it."""

    text: str
    title: str
    target: str | None = None
    chosen: bool = False  # the user named the format, so its reader does not ask again
    _parsed: dict[object, Any] = field(default_factory=dict)

    @cached_property
    def head(self) -> str:
        """Enough of the start to recognise a format by."""
        return self.text[:100_000]

    def parsed(self, parse: Callable[[str], T]) -> T:
        """`parse(text)`, worked out once however many formats ask for it."""
        if parse not in self._parsed:
            self._parsed[parse] = parse(self.text)
        result: T = self._parsed[parse]
        return result


@dataclass(frozen=True)
class Format:
    key: str
    title: str
    recognise: Callable[[Source], bool]  # may raise AmbiguousError
    read: Callable[[Source], Collection]


@dataclass(frozen=True)
class Writer:
    key: str
    title: str
    suffix: str
    loses: str  # a sentence on what the format cannot hold
    write: Callable[[Graph], bytes]
    fits: Callable[[Graph], bool] = lambda _: True  # within the limit on a file's size


def only_by_choice(_source: Source) -> bool:
    """The recogniser of a format that is a second reading of what another one recognises."""
    return False
