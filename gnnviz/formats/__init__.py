"""Read graphs, recognising the format from the content."""

import re
from dataclasses import replace
from pathlib import Path

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.formats import edgelist, graph6, nodelink, tu
from gnnviz.formats.base import AmbiguousError, Format, Source
from gnnviz.formats.text import decode
from gnnviz.graphs.graph import Collection

# Tried in order. What none of them recognises is read as an edge list.
_READERS = (nodelink, graph6)

# Nearly any text passes for an edge list, so other formats are refused by name, not misread.
_OTHER_FORMATS = {
    "XML (GraphML or GEXF)": r"\A\s*<[?!a-z]",
    "Matrix Market": r"\A\s*%+MatrixMarket",
    "GML": r"^\s*graph\s*\[",
    "Pajek": r"^\s*\*vertices\b",
    "DOT": r"^\s*(strict\s+)?(di)?graph\b[^{\n]*\s*\{",
    "DIMACS": r"^p\s+\w+\s+\d+\s+\d+",
    "sparse6": r"\A\s*(>>sparse6<<|:[?-~]+$)",
}


FORMATS = {
    key: Format(
        key,
        title,
        lambda s, m=m: m is edgelist or m.recognise(s.text),
        lambda s, m=m: m.read(s.text, s.title),
    )
    for key, title, m in [
        ("json", "Node-link JSON", nodelink),
        ("graph6", "graph6", graph6),
        ("edge-list", "Edge list", edgelist),
    ]
}
__all__ = ["FORMATS", "AmbiguousError", "contents", "read_bytes", "read_path"]


def read_bytes(
    data: bytes,
    title: str,
    *,
    format: str | None = None,
    nodes: bytes | None = None,
    target: str | None = None,
) -> Collection:
    limits.check(len(data), limits.FILE_BYTES, "bytes", "The file")
    if tu.is_zip(data):
        return tu.read_zip(data)
    text = decode(data)
    if not text.strip():
        raise InputError("There is no graph here: the input is empty.")
    for name, pattern in _OTHER_FORMATS.items():
        if re.search(pattern, text[:5000], re.MULTILINE | re.IGNORECASE):
            raise InputError(
                f"This looks like {name}. Give an edge list, graph6 or node-link JSON."
            )
    source = Source(text, title, target, format is not None)
    reader = FORMATS[format] if format else next(f for f in FORMATS.values() if f.recognise(source))
    return replace(reader.read(source), format=reader.title)


def read_path(
    path: Path, *, format: str | None = None, nodes: bytes | None = None, target: str | None = None
) -> Collection:
    """A file, or the folder of a TU data set."""
    if path.is_dir():
        return tu.read_folder(path)
    return read_bytes(contents(path), path.stem, format=format, nodes=nodes, target=target)


def contents(path: Path) -> bytes:
    try:
        limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes", "The file")
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from None
