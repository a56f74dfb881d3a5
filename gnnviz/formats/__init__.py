"""Read graphs, recognising the format from the content, and write them."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats import archives, nodetable, tu
from gnnviz.formats.base import AmbiguousError, Format, Source, Writer
from gnnviz.formats.text import decode
from gnnviz.graphs.graph import Collection

__all__ = ["FORMATS", "WRITERS", "AmbiguousError", "contents", "read_bytes", "read_path"]

# The modules that read or write a format. Readers are tried in this order, from the most marked
# to the least, since nearly any text passes for an edge list.
_NAMES = """
    graphml graphml_writer gexf matrixmarket pajek gml dot dimacs metis tgf
    smiles sparse6 graph6
    cytoscape nodelink code
    labelled matrix adjacency edgelist edgelist_writer
"""
_MODULES = [vars(import_module(f"{__name__}.{name}")) for name in _NAMES.split()]
FORMATS: dict[str, Format] = {f.key: f for own in _MODULES for f in own.get("FORMATS", ())}
WRITERS: dict[str, Writer] = {w.key: w for own in _MODULES if (w := own.get("WRITER"))}


def read_bytes(
    data: bytes,
    title: str,
    *,
    format: str | None = None,
    nodes: bytes | None = None,
    target: str | None = None,
) -> Collection:
    """The graphs in a file's bytes.

    Args:
        format: A key of FORMATS, in place of recognising the format.
        nodes: A node table, whose columns become the graph's node attributes.
        target: The column of a data set's table that holds what to learn.
    """
    if format is not None and format not in FORMATS:
        raise InputError(f"There is no format {quoted(format)}. Use one of: {', '.join(FORMATS)}.")
    limits.check(len(data), limits.FILE_BYTES, "bytes", "The file")
    found = archives.unpack(data)
    if isinstance(found, Collection):
        return _finish(found, nodes, target)
    source = Source(decode(found.graph), title, target, chosen=format is not None)
    if not source.text or source.text.isspace():
        raise InputError("There is no graph here: the input is empty.")
    reader = FORMATS[format] if format else next(f for f in FORMATS.values() if f.recognise(source))
    collection = replace(reader.read(source), format=reader.title)
    return _finish(collection, found.nodes if nodes is None else nodes, target)


def read_path(
    path: Path, *, format: str | None = None, nodes: bytes | None = None, target: str | None = None
) -> Collection:
    """A file, or the folder of a TU data set."""
    if path.is_dir():
        return _finish(tu.read_folder(path), nodes, target)
    title = Path(path.stem).stem if path.suffix.lower() in archives.SUFFIXES else path.stem
    return read_bytes(contents(path), title, format=format, nodes=nodes, target=target)


def contents(path: Path) -> bytes:
    try:
        limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes", "The file")
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from None


def _finish(collection: Collection, nodes: bytes | None, target: str | None) -> Collection:
    if target is not None and collection.target is None:
        raise InputError(
            f"There is no column {quoted(target)} to learn: this was read as {collection.format}, "
            "not as a table with a SMILES or graph6 column."
        )
    if nodes is None:
        return collection
    if collection.count != 1:
        raise InputError(f"A node table goes with one graph; this has {collection.count:,}.")
    return replace(collection, make=(nodetable.attach(collection.pick(0), nodes),).__getitem__)
