"""Several censuses as one table: a row a method, and a column a collection or a file of pairs."""

import platform
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from itertools import accumulate

from gnnviz.errors import counted
from gnnviz.graphs.graph import Collection
from gnnviz.models.embeddings.equality import MARGIN, RENUMBERINGS, TOLERANCE
from gnnviz.studies.census.pairs import Pair, together
from gnnviz.studies.census.tally import Cause, Row, Tally
from gnnviz.version import __version__


@dataclass(frozen=True, eq=False)
class Cell:
    collection: Collection
    tally: Tally
    row: Row
    graphs: range

    @property
    def unseparated(self) -> int:
        return together(self.row.classes[self.graphs.start : self.graphs.stop])

    def confused(self) -> Iterator[tuple[Pair, Cause]]:
        return (found for found in self.tally.confused(self.row) if found[0][0] in self.graphs)


@dataclass(frozen=True, eq=False)
class Column:
    """One collection's results.

    As in the papers, it counts the separated pairs if pairs are listed, and otherwise the rest.
    """

    title: str
    pairs: int
    listed: bool
    cells: dict[str, Cell] = field(default_factory=dict)  # by the method's title

    @property
    def measure(self) -> str:
        return f"{'separated' if self.listed else 'left together'}, of {self.pairs:,}"

    def count(self, method: str) -> int | None:
        if not (cell := self.cells.get(method)):
            return None
        return self.pairs - cell.unseparated if self.listed else cell.unseparated


@dataclass(frozen=True, eq=False)
class Grid:
    methods: tuple[str, ...]
    columns: tuple[Column, ...]
    notes: tuple[str, ...]  # all that it takes to repeat it


def versions() -> str:
    packages = ", ".join(
        f"{name} {version(name)}" for name in ("torch", "torch-geometric", "numpy")
    )
    return f"gnnviz {__version__}, Python {platform.python_version()}, {packages}"


def grid(censuses: Sequence[tuple[Collection, Tally]]) -> Grid:
    """One table of several censuses. Those of one collection and settings share columns."""
    columns: dict[object, Column] = {}
    notes: list[str] = []
    runs = dict.fromkeys(_run(*census) for census in censuses)
    for collection, tally in censuses:
        run = _run(collection, tally)
        namesakes = [other for other in runs if other[0] == tally.title]
        name = f"{tally.title} ({namesakes.index(run) + 1})" if len(namesakes) > 1 else tally.title
        titles = [row.method.title for row in tally.rows]
        for title, graphs in _parts(collection, tally, name):
            pairs = len(graphs) // 2 if tally.options.pairs else tally.pairs
            column = columns.setdefault((run, title), Column(title, pairs, tally.options.pairs))
            for i, (method, row) in enumerate(zip(titles, tally.rows, strict=True)):
                again = titles[: i + 1].count(method)
                cell = Cell(collection, tally, row, graphs)
                column.cells[f"{method} ({again})" if again > 1 else method] = cell
        notes.append(f"{name}: {_settings(collection, tally)}")
        notes += [f"On {name}: {failure}" for failure in tally.failures]
        for row in tally.rows:
            if said := " ".join(filter(None, [row.fault, *row.notes])):
                notes.append(f"{row.method.title} on {name}: {said}")
    kinds = {row.method.kind for _, tally in censuses for row in tally.rows}
    if kinds & {"network", "module"}:
        notes.append(
            f"Networks run in float64, and vectors are equal within {TOLERANCE:g} of their size."
        )
    if "module" in kinds:
        notes[-1] += (
            f" A module's differences count from {MARGIN} times its noise, as measured on "
            f"{RENUMBERINGS} relabellings."
        )
    methods = dict.fromkeys(method for column in columns.values() for method in column.cells)
    return Grid(tuple(methods), tuple(columns.values()), (*dict.fromkeys(notes), f"{versions()}."))


def _run(collection: Collection, tally: Tally) -> tuple[object, ...]:
    """A key that is equal for censuses of the same graphs under the same settings."""
    return tally.title, tally.content, collection.files, replace(tally.options, device="")


def _parts(collection: Collection, tally: Tally, name: str) -> list[tuple[str, range]]:
    """Each column's title and graphs. A folder of pairs has one for each file, then a total."""
    files = collection.files if tally.options.pairs else ()
    if len(files) < 2 or any(count % 2 for _, count in files):
        return [(name, range(collection.count))]
    ends = accumulate(count for _, count in files)
    each = [
        (f"{name}: {file.rpartition('.')[0] or file}", range(end - count, end))
        for (file, count), end in zip(files, ends, strict=True)
    ]
    return [*each, (name, range(collection.count))]


def _settings(collection: Collection, tally: Tally) -> str:
    options, kinds = tally.options, {row.method.kind for row in tally.rows}
    said = [
        counted(collection.count, "graph"),
        f"features {options.features or 'as in the file, or else uniform'}",
    ]
    if options.edge_labels:
        said.append(f"edge labels {options.edge_labels}")
    if options.layers is None:
        said.append("exact methods until stable")
    else:
        said.append(f"exact methods for {counted(options.layers, 'round')}")
    if "network" in kinds:
        said.append(f"presets of {counted(tally.depth, 'layer')}")
    if tally.device:
        said.append(f"seed {options.seed}, on {tally.device}")
    return f"{'; '.join(said)}."
