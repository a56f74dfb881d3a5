"""What a GRAPH on the command line stands for: a file, "-" or a gallery name, then maybe @N."""

import difflib
import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats.archives import contents
from gnnviz.formats.files import Opening, within
from gnnviz.formats.reading import Reading
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs import named
from gnnviz.graphs.direction import all_following
from gnnviz.graphs.graph import Collection, Graph
from gnnviz.graphs.positions import placed

Opened = dict[str, Collection]


def open_source(
    source: str,
    opened: Opened | None = None,
    *,
    nodes: str | os.PathLike[str] | None = None,
    **how: Any,
) -> tuple[Collection, Graph]:
    """The collection, and the graph picked from it. `opened` saves reading a source twice.

    `nodes` is a node table's path, and `how` the fields of `Reading`. A gallery name ignores
    all but `direction` and `simple`.
    """
    name, index = source, 0
    if not os.path.exists(source) and (match := re.fullmatch(r"(.+)@(-?\d{1,18})", source)):
        name, index = match[1], int(match[2])
    opened = {} if opened is None else opened
    if name not in opened:
        is_file = name == "-" or os.path.exists(name)
        reading = Reading(**how)
        if is_file:
            opened[name] = _file(name, nodes, reading)
        else:
            opened[name] = all_following(
                _from_gallery(name), reading.direction, bool(reading.simple)
            )
    graph = (collection := opened[name]).pick(index)
    if collection.lines and collection.notes:  # rows may have been left out, which shifts the rest
        note = f"Graph {index:,} is on line {collection.lines[index]} of the file."
        graph = replace(graph, notes=(note, *graph.notes))
    drawn = graph.molecule and len(graph) <= limits.PAGE_NODES
    return collection, placed(graph) if drawn else graph


def _file(name: str, nodes: str | os.PathLike[str] | None, reading: Reading) -> Collection:
    with within(str(nodes)):
        opening = Opening(reading, None if nodes is None else contents(Path(nodes)))
    with within(shown := "standard input" if name == "-" else name):
        given = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if name == "-" else Path(name)
        return opening.read(given, shown)


def _from_gallery(name: str) -> Collection:
    key = name.lower()
    if key in EXAMPLES:
        return Collection.of(key, *EXAMPLES[key].graphs())
    if (graph := named.find(key)) is not None:
        return Collection.of(key, graph)
    close = difflib.get_close_matches(key, [*named.NAMED, *EXAMPLES], 1)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise InputError(f"{quoted(name, 200)} is not a file or a gallery name.{hint}")
