"""What a GRAPH on the command line stands for: a file, "-" or a gallery name, then maybe @N."""

import difflib
import os
import re
import sys
from pathlib import Path

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats import AmbiguousError, contents, read_bytes, read_path
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs import named
from gnnviz.graphs.graph import Collection, Graph

Opened = dict[str, Collection]


def open_source(
    source: str,
    opened: Opened | None = None,
    *,
    format: str | None = None,
    nodes: str | os.PathLike[str] | None = None,
    target: str | None = None,
) -> tuple[Collection, Graph]:
    """The collection, and the graph picked from it. `opened` saves reading a source twice.

    The options are those of `read_bytes`, but `nodes` is a path. A gallery name ignores them.
    """
    name, index = source, 0
    if not os.path.exists(source) and (match := re.fullmatch(r"(.+)@(-?\d{1,18})", source)):
        name, index = match[1], int(match[2])
    opened = {} if opened is None else opened
    if name not in opened:
        is_file = name == "-" or os.path.exists(name)
        opened[name] = _file(name, format, nodes, target) if is_file else _from_gallery(name)
    return opened[name], opened[name].pick(index)


def _file(
    name: str, format: str | None, nodes: str | os.PathLike[str] | None, target: str | None
) -> Collection:
    try:
        table = None if nodes is None else contents(Path(nodes))
    except InputError as error:
        raise InputError(f"{nodes}: {error}") from None
    shown = "standard input" if name == "-" else name
    try:
        if name == "-":
            data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
            return read_bytes(data, shown, format=format, nodes=table, target=target)
        return read_path(Path(name), format=format, nodes=table, target=target)
    except AmbiguousError as error:
        raise AmbiguousError(f"{shown}: {error.reason}", error.choices) from None
    except InputError as error:
        raise InputError(f"{shown}: {error}") from None


def _from_gallery(name: str) -> Collection:
    key = name.lower()
    if key in EXAMPLES:
        return Collection.of(key, *EXAMPLES[key].graphs())
    if (graph := named.find(key)) is not None:
        return Collection.of(key, graph)
    close = difflib.get_close_matches(key, [*named.NAMED, *EXAMPLES], 1)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise InputError(f"{quoted(name, 200)} is not a file or a gallery name.{hint}")
