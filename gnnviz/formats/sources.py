"""What a GRAPH on the command line stands for: a file, "-" or a gallery name, then maybe @N."""

import difflib
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats.archives import contents
from gnnviz.formats.files import FileReader, within
from gnnviz.formats.reading import Reading
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs import named
from gnnviz.graphs.direction import all_following
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.graphs.positions import placed

NodeTable = str | os.PathLike[str] | None


def open_source(source: str, *, nodes: NodeTable = None, **how: Any) -> tuple[Collection, Graph]:
    """The whole collection, and the graph picked from it.

    `nodes` is a node table's path, and `how` the fields of `Reading`. A gallery name ignores
    all but `direction` and `simple`.
    """
    name, index = _name_and_index(source)
    collection = _collection(name, nodes, Reading(**how))
    return collection, _pick(collection, index)


def open_graphs(sources: Sequence[str], *, nodes: NodeTable = None, **how: Any) -> list[Graph]:
    """The graph that each source picks. A file is read once, and only as far as they need.

    The molecules above a picked one are parsed too, since unreadable rows have no number.
    """
    picks, reading = list(map(_name_and_index, sources)), Reading(**how)
    collections = {}
    for name in dict(picks):
        indices = [index for picked, index in picks if picked == name]
        # A second graph shows that the file holds several, and an error counts them all.
        most = max(*indices, 1) + 1 if min(indices) >= 0 and nodes is None else None
        collections[name] = _collection(name, nodes, reading, most)
    return [_pick(collections[name], index) for name, index in picks]


def _name_and_index(source: str) -> tuple[str, int]:
    if not os.path.exists(source) and (match := re.fullmatch(r"(.+)@(-?\d{1,18})", source)):
        return match[1], int(match[2])
    return source, 0


def _pick(collection: Collection, index: int) -> Graph:
    graph = collection.pick(index)
    if collection.lines and collection.notes:  # rows may have been left out, which shifts the rest
        note = f"Graph {index:,} is on line {collection.lines[index]} of the file."
        graph = replace(graph, notes=(note, *graph.notes))
    return placed(graph) if graph.molecule and len(graph) <= limits.PAGE_NODES else graph


def _collection(
    name: str, nodes: NodeTable, reading: Reading, most: int | None = None
) -> Collection:
    if name != "-" and not os.path.exists(name):
        return all_following(_from_gallery(name), reading.direction, bool(reading.simple))
    with within(str(nodes)):
        reader = FileReader(reading, None if nodes is None else contents(Path(nodes)), most=most)
    with within(shown := "standard input" if name == "-" else name):
        given = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if name == "-" else Path(name)
        return reader.read(given, shown)


def _from_gallery(name: str) -> Collection:
    key = name.lower()
    if key in EXAMPLES:
        return Collection.of(key, *EXAMPLES[key].graphs())
    if (graph := named.find(key)) is not None:
        return Collection.of(key, graph)
    close = difflib.get_close_matches(key, [*named.NAMED, *EXAMPLES], 1)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise InputError(f"{quoted(name, 200)} is not a file or a gallery name.{hint}")
