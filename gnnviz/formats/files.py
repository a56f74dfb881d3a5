"""From a file, an archive, a workbook or a folder to its graphs."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from itertools import accumulate
from pathlib import Path
from typing import Any

from gnnviz import limits
from gnnviz.errors import InputError, counted, listed, quoted
from gnnviz.formats import archives
from gnnviz.formats.archives import Folder
from gnnviz.formats.base import Format, Source, Writer
from gnnviz.formats.collections import ogb, tu
from gnnviz.formats.frame import column_of
from gnnviz.formats.parts import numbered
from gnnviz.formats.reading import AmbiguousError, Reading
from gnnviz.formats.tables import nodetable, workbook
from gnnviz.formats.text import UNICODE, decode, encoding_of
from gnnviz.graphs.direction import all_following
from gnnviz.graphs.graph import Collection, Graph

# The modules that read or write a format. Readers are tried in this order, from the most marked
# to the least, since nearly any text passes for an edge list.
_NAMES = """
    graph_files.graphml graph_files.gexf graph_files.matrixmarket graph_files.pajek
    graph_files.gml graph_files.dot graph_files.dimacs graph_files.metis graph_files.tgf
    collections.gintext collections.molecules collections.sixbit
    graph_files.cytoscape graph_files.nodelink graph_files.code
    collections.labelled tables.matrix tables.adjacency tables.edgelist
    writers.graphml writers.sixbit writers.edgelist
"""
_MODULES = [vars(import_module(f"{__package__}.{name}")) for name in _NAMES.split()]
FORMATS: dict[str, Format] = {f.key: f for module in _MODULES for f in module.get("FORMATS", ())}
WRITERS: dict[str, Writer] = {w.key: w for module in _MODULES if (w := module.get("WRITER"))}


def read_bytes(data: bytes, title: str, *, nodes: bytes | None = None, **how: Any) -> Collection:
    """The graphs in a file's bytes. `nodes` is a node table, and `how` the fields of `Reading`."""
    return FileReader(Reading(**how), nodes).read(data, title)


def read_path(path: Path, **how: Any) -> Collection:
    """The graphs in a file or a folder. `how` holds the fields of `Reading`."""
    return FileReader(Reading(**how)).read(path, path.name)


@contextmanager
def within(place: str) -> Iterator[None]:
    """Say which file a fault is in."""
    try:
        yield
    except AmbiguousError as error:
        raise error.within(place) from None
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


@dataclass
class FileReader:
    """Reads one file, and keeps its `Source` for a preview even if reading fails.

    Attributes:
        nodes: A node table, in place of any that lies beside the edges.
        node_reading: How to read that. It has the encoding, decimal mark and names of `reading`
            unless it is given.
        most: How many molecules to read, if not all.
        cut: Whether there were more.
    """

    reading: Reading
    nodes: bytes | None = None
    node_reading: Reading | None = None
    most: int | None = None
    source: Source | None = None
    node_source: Source | None = None
    cut: bool = False

    def read(self, given: bytes | Path, title: str) -> Collection:
        asked = self.reading
        if asked.format is not None and asked.format not in FORMATS:
            keys = ", ".join(FORMATS)
            raise InputError(f"There is no format {quoted(asked.format)}. Use one of: {keys}.")
        if isinstance(given, Path) and given.is_dir():
            home = given.resolve()
            if home.name == "raw" and (home.parent / "split").is_dir():  # as OGB keeps them
                home = home.parent
            found = self._folder(archives.on_disk(home), home.name)
        elif isinstance(given, Path):
            found = self._file(archives.contents(given), archives.title_of(given.name))
        else:
            found = self._file(given, title)
        if asked.sheet and not (self.source and self.source.sheets):
            raise InputError(f"There is no sheet {quoted(asked.sheet)}: this is no workbook.")
        if self.nodes is not None or self.node_source is not None:
            found = self._with_nodes(found, title)
        elif asked.names and not found.names:
            raise InputError("Names are chosen, but there are neither molecules nor a node table.")
        found = all_following(found, asked.direction, bool(asked.simple))
        found = replace(found, missing=asked.missing)
        if asked.target is None or found.target is not None:
            return found
        known = list(found.pick(0).node_attributes) if found.count == 1 else []
        if not known:
            raise InputError(
                f"There is no column {quoted(asked.target)} to learn: this was read as "
                f"{found.format}, with no column of SMILES or graph6 and no node table."
            )
        headings = self.node_source.headings if self.node_source else []
        names = known if asked.target in known or not headings else headings
        name = names[column_of(asked.target, names, "to learn")]
        return replace(found, targets=None, target=name)

    def _with_nodes(self, found: Collection, title: str) -> Collection:
        if found.count != 1:
            raise InputError(f"A node table goes with one graph; this has {found.count:,}.")
        with within("In the node table"):
            if self.nodes is not None:
                self.node_source = _source(self.nodes, title, self._for_nodes())
            assert self.node_source
            graph = nodetable.attach(found.pick(0), self.node_source)
        lines, rows = self.node_source.node_lines, self.node_source.rows
        return replace(found, make=(graph,).__getitem__, node_lines=lines, rows=rows)

    def _for_nodes(self) -> Reading:
        asked = self.reading
        shared = Reading(encoding=asked.encoding, decimal=asked.decimal, names=asked.names)
        return self.node_reading or shared

    def _file(self, data: bytes, title: str) -> Collection:
        limits.check(len(data), limits.FILE_BYTES, "bytes", "The file")
        inside = archives.unpack(data)
        if isinstance(inside, bytes):
            return self._text(_decoded(inside, title, self.reading))
        if not workbook.recognise(inside):
            return self._folder(inside, title)
        book = workbook.Workbook(inside, data)
        edges, nodes = archives.edges_and_nodes({n: n for n in book.names}) or (None, None)
        if self.reading.sheet not in (None, edges):
            edges, nodes = self.reading.sheet, None
        if nodes:
            self.node_source = _sheet(book, nodes, title, self._for_nodes(), edges)
        return self._text(_sheet(book, edges, title, self.reading, nodes))

    def _text(self, source: Source) -> Collection:
        self.source, source.most = source, self.most
        if not source.text or source.text.isspace():
            raise InputError("There is no graph here: the input is empty.")
        reader = _reader(source)
        source.settle(format=reader.key)
        found = reader.read(source)
        self.cut |= source.cut
        notes = (
            *source.notes,
            *(source.table.all_notes(source.found.header) if reader.tabular else ()),
            *found.notes,
        )
        found = replace(found, format=reader.title, notes=notes)
        if found.count > 1:
            return found
        # A lone graph carries the file's notes, since callers may keep only the graph.
        graph = replace(graph := found.pick(0), notes=(*notes, *graph.notes))
        return replace(found, make=(graph,).__getitem__, notes=())

    def _folder(self, folder: Folder, title: str) -> Collection:
        if tu.recognise(folder):
            return tu.read(folder)
        if ogb.recognise(folder):
            return ogb.read(folder, title, self.reading.target)
        names, nodes = folder.choose()
        if not names:
            raise InputError("There is no graph here: the folder or archive holds no such file.")
        folder.check(names)
        if nodes and self.nodes is None:
            self.nodes = folder.read(nodes)
        parts, total = [], 0
        for name in names:
            with within(name):
                source = _source(folder.read(name), archives.title_of(name), self.reading)
                if not names[1:]:
                    source.title = title
                    return self._text(source)
                parts.append(self._text(source))
            if FORMATS[str(source.found.format)].tabular and not self.reading.format:
                raise InputError(
                    "A folder or archive holds files of graphs, or an edge table and a node table "
                    f"so named. This one holds {len(names):,}: {', '.join(map(quoted, names[:5]))}"
                    ". If each is a graph, choose their format."
                )
            limits.check(total := total + parts[-1].count, limits.GRAPHS, "graphs", "The folder")
        return _joined(title, dict(zip(names, parts, strict=True)))


def _reader(source: Source) -> Format:
    asked = source.asked
    if key := asked.format or ("edge-list" if asked.ends else asked.molecules and "data-set"):
        return FORMATS[key]
    table = asked.separator or asked.header is not None
    return next(f for f in FORMATS.values() if (f.tabular or not table) and f.recognise(source))


def _decoded(data: bytes, title: str, asked: Reading) -> Source:
    encoding = asked.encoding or encoding_of(data)
    source = Source(decode(data, encoding), title, asked, replace(asked, encoding=encoding))
    if not asked.encoding and not encoding.startswith(UNICODE):
        source.notes.append(f"Read the text as {encoding}. If it is garbled, choose the encoding.")
    return source


def _sheet(
    book: workbook.Workbook, name: str | None, title: str, asked: Reading, beside: str | None = None
) -> Source:
    name = name or book.main
    source = Source(book.text(name), title, asked, replace(asked, sheet=name), sheets=book.names)
    if not asked.sheet and (others := [quoted(n) for n in book.names if n not in (name, beside)]):
        source.notes.append(f"Read the sheet {quoted(name)}, and not {listed(others[:12])}.")
    return source


def _source(data: bytes, title: str, asked: Reading) -> Source:
    """The text of one file, which may be compressed, a workbook, or alone in an archive."""
    limits.check(len(data), limits.FILE_BYTES, "bytes", "The file")
    inside = archives.unpack(data)
    if isinstance(inside, bytes):
        return _decoded(inside, title, asked)
    if workbook.recognise(inside):
        return _sheet(workbook.Workbook(inside, data), asked.sheet, title, asked)
    if len(names := inside.choose()[0]) != 1:
        raise InputError(f"This archive must hold one file, and it holds {len(names):,}.")
    return _decoded(inside.read(names[0]), title, asked)


def _joined(title: str, parts: dict[str, Collection]) -> Collection:
    """The files' graphs, one file after another."""
    each = list(parts.values())
    starts = [0, *accumulate(part.count for part in each)]
    order = [f"{name} from {start:,}" for name, start in zip(parts, starts[:10], strict=False)]
    more = ", …" if len(parts) > 10 else ""
    notes = [f"Read {counted(len(parts), 'file')}, with the graphs of {', '.join(order)}{more}."]
    notes += [f"{name}: {note}" for name, part in parts.items() for note in part.notes][:10]
    targets = tuple(t for part in each for t in part.targets or [None] * part.count)
    if len(columns := {part.target for part in each if part.targets}) > 1:
        notes.append("The files have different targets, so none is kept.")
    return Collection(
        title,
        starts[-1],
        partial(_from_part, each, starts),
        targets if len(columns) == 1 else None,
        " and ".join(dict.fromkeys(part.format for part in each)),
        next(iter(columns)) if len(columns) == 1 else None,
        tuple(notes),
        names=tuple(
            "".join(part.names[i : i + 1]) or numbered(name, i, part.count)
            for name, part in parts.items()
            for i in range(part.count)
        ),
        files=tuple((name, part.count) for name, part in parts.items()),
    )


def _from_part(parts: list[Collection], starts: list[int], index: int) -> Graph:
    place = bisect_right(starts, index) - 1
    return parts[place].make(index - starts[place])
