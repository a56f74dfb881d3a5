"""What a GRAPH on the command line stands for: a file, "-" or a gallery name, then maybe @N."""

import difflib
import os
import re
import sys
from pathlib import Path

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats import read_bytes, read_path
from gnnviz.graphs import named
from gnnviz.graphs.gallery import EXAMPLES
from gnnviz.graphs.graph import Collection, Graph

Opened = dict[str, Collection]


def open_source(source: str, opened: Opened | None = None) -> tuple[Collection, Graph]:
    """The collection, and the graph picked from it. `opened` saves reading a source twice."""
    name, index = source, 0
    if not os.path.exists(source) and (match := re.fullmatch(r"(.+)@(-?\d{1,18})", source)):
        name, index = match[1], int(match[2])
    opened = {} if opened is None else opened
    if name not in opened:
        opened[name] = _collection(name)
    return opened[name], opened[name].pick(index)


def _collection(name: str) -> Collection:
    try:
        if name == "-":
            return read_bytes(sys.stdin.buffer.read(limits.FILE_BYTES + 1), "standard input")
        if os.path.exists(name):
            return read_path(Path(name))
    except InputError as error:
        raise InputError(f"{'standard input' if name == '-' else name}: {error}") from None
    key = name.lower()
    if key in EXAMPLES:
        return Collection.of(key, *EXAMPLES[key].graphs())
    if (graph := named.find(key)) is not None:
        return Collection.of(key, graph)
    close = difflib.get_close_matches(key, [*named.NAMED, *EXAMPLES], 1)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise InputError(f"{quoted(name, 200)} is not a file or a gallery name.{hint}")
