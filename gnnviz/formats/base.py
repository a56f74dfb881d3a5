"""What every format is given, and what it provides."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from gnnviz.formats.reading import Reading
from gnnviz.formats.table import Table, table_of
from gnnviz.graphs.graph import Collection, Graph, InputRows

T = TypeVar("T")


@dataclass(eq=False)
class Source:
    """A decoded file, what the user said about it, and what its reader settles on.

    Attributes:
        found: `asked`, with the guesses filled in as they are made.
        headings: The names of its columns, once it is read as a table.
        sheets: Those of its workbook.
        notes: About the whole file.
        most: How many molecules to read, if not all.
        cut: Whether there were more.
        node_lines: Of a node table, the line of each of the graph's nodes, or 0.
        rows: Of a node table, all its rows.
    """

    text: str
    title: str
    asked: Reading
    found: Reading
    headings: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    most: int | None = None
    cut: bool = False
    node_lines: tuple[int, ...] = ()
    rows: InputRows | None = None
    _parsed: dict[object, Any] = field(default_factory=dict)

    @property
    def chosen(self) -> bool:
        """Whether the user has said what this is, so that its reader does not ask again."""
        return bool(self.asked.format or self.asked.ends or self.asked.header is not None)

    @cached_property
    def head(self) -> str:
        """Enough of the start to recognise a format by."""
        return self.text[:100_000]

    @cached_property
    def table(self) -> Table:
        return table_of(self.text, self.asked)

    def settle(self, **guesses: Any) -> None:
        self.found = replace(self.found, **guesses)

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
    tabular: bool = False  # it reads `Source.table`


@dataclass(frozen=True)
class Writer:
    key: str
    title: str
    suffix: str
    loses: str  # a sentence on what the format cannot hold
    write: Callable[[Graph], bytes]
    obstacle: Callable[[Graph], str | None] = lambda _: None  # why it cannot hold this graph
