"""`table`: several methods over several collections."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

from gnnviz.api.census import Census, censuses, method_of, scene_of
from gnnviz.api.inputs import Path, collection_of, titled
from gnnviz.api.scene import ADDRESS, Scene
from gnnviz.errors import InputError, listed, quoted
from gnnviz.graphs.graph import Direction
from gnnviz.outputs import write
from gnnviz.studies.census.table import Cell, Grid, grid
from gnnviz.studies.census.tally import Options, check

_PAIRS = ":pairs"
_LINK = 4_000  # characters, so that a table of large graphs leaves a notebook small


@dataclass(frozen=True, eq=False)
class Table:
    """What `table` found.

    Attributes:
        separated: For each column, how many pairs each method separates. WL and each preset's
            ideal are among the methods.
        unseparated: The same for the pairs that are left together.
        notes: The seeds, tolerances and versions that it takes to repeat it.
        failures: A message for each module or formula that failed, and so has no count.
        results: The `Census` of each collection under each method that was asked for, in order.
    """

    separated: Mapping[str, Mapping[str, int]]
    unseparated: Mapping[str, Mapping[str, int]]
    notes: tuple[str, ...]
    failures: tuple[str, ...]
    results: tuple[Census, ...] = field(repr=False)
    _grid: Grid = field(repr=False)

    def confused(self, column: str, method: str) -> Iterator[tuple[int, int]]:
        """The pairs that a cell leaves together, by the graphs' numbers in their collection."""
        return (pair for pair, _ in self._cell(column, method).confused())

    def link(self, column: str, method: str, address: str = ADDRESS) -> str:
        """The address at which the app opens the first pair that a cell leaves together."""
        return _first(self._cell(column, method)).link(address)

    def save(self, path: Path) -> None:
        """Write the table as .csv, .md or .tex, or the figure as .svg."""
        write(path, kind_of(path).write(self._grid))

    def _cell(self, column: str, method: str) -> Cell:
        cells = next((c.cells for c in self._grid.columns if c.title == column), None)
        if cells is None or method not in cells:
            wrong, known = (column, self.separated) if cells is None else (method, cells)
            raise InputError(f"There is no {quoted(wrong)} in it, but {listed(list(known))}.")
        return cells[method]

    def _repr_html_(self) -> str:
        from gnnviz.figures import grids, notebook

        def opener(c: int, r: int, count: str) -> str:
            link = _first(self._grid.columns[c].cells[self._grid.methods[r]]).link_if_it_fits()
            if not link or len(link) > _LINK:
                return count
            return f'<a href="{escape(link)}" target="_blank" title="Open a pair">{count}</a>'

        lead = grids.table(self._grid, opener) + grids.figure(self._grid)
        return notebook.whole(lead, [], self.notes, None)


def kind_of(path: Path) -> Any:
    from gnnviz.exports.grids import KINDS

    if (suffix := os.path.splitext(path)[1].lower()) not in KINDS:
        raise InputError(f"A table is written as {', '.join(KINDS)}, and not as {quoted(suffix)}.")
    return KINDS[suffix]


def _first(cell: Cell) -> Scene:
    for pair, _ in cell.confused():
        return scene_of(cell.collection, cell.tally, cell.row.method, pair)
    raise InputError("No pair is confused there.")


def table(
    collections: Sequence[Any] | Mapping[str, Any],
    methods: Sequence[Any] | Mapping[str, Any] = ("wl",),
    *,
    pairs: bool = False,
    features: str | None = None,
    edge_labels: str | None = None,
    direction: Direction | None = None,
    simple: bool = False,
    layers: int | None = None,
    seed: int = 0,
    device: str = "auto",
    **reading: Any,
) -> Table:
    """Run `census` for each method on each collection, and set the counts side by side.

    A dictionary gives the collections, or your modules, their titles. A path or a title that ends
    in ":pairs" is compared as listed pairs, as all are with `pairs`. A folder of pair files gets a
    column for each file. A method may be a pair of your module and the path of its weights. A
    module that fails is left out, and named in `failures`.

    >>> table(["csl", "strongly-regular:pairs"], ["2-fwl"]).unseparated["Circular skip links"]
    {'WL': 45, '2-FWL': 0}
    """
    if isinstance(collections, str | os.PathLike) or isinstance(methods, str):
        raise InputError("The collections and the methods are lists, even of one.")
    if not collections or not methods:
        raise InputError("A table needs at least one collection and one method.")
    if isinstance(methods, Mapping):
        methods = [titled(method, title) for title, method in methods.items()]
    chosen = [method_of(*m) if isinstance(m, tuple) else method_of(m) for m in methods]
    options = Options(bool(pairs), features, edge_labels, layers, seed, str(device))
    check(chosen, options)
    named = (
        collections.items() if isinstance(collections, Mapping) else (("", c) for c in collections)
    )
    opened = []
    for title, given in named:  # all are read first, so that a mistake shows at once
        marked = isinstance(given, str) and given.endswith(_PAIRS) and not os.path.exists(given)
        collection = collection_of(
            given.removesuffix(_PAIRS) if marked else given, direction, simple, **reading
        )
        settings = replace(options, pairs=options.pairs or marked or title.endswith(_PAIRS))
        title = title.removesuffix(_PAIRS)
        opened.append((replace(collection, title=title or collection.title), settings))
    done = [(collection, *censuses(collection, chosen, how)) for collection, how in opened]
    failures = tuple(dict.fromkeys(text for _, tally, _ in done for text in tally.failures))
    if not any(each for *_, each in done):
        raise InputError("\n".join(failures))
    found = grid([(collection, tally) for collection, tally, _ in done])
    left = {c.title: {m: cell.unseparated for m, cell in c.cells.items()} for c in found.columns}
    return Table(
        {c.title: {m: c.pairs - n for m, n in left[c.title].items()} for c in found.columns},
        left,
        found.notes,
        failures,
        tuple(census for *_, each in done for census in each),
        found,
    )
