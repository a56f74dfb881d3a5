"""Read graphs, recognising the format from the content, and write them."""

from dataclasses import replace
from pathlib import Path

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats import (
    adjacency,
    archives,
    code,
    cytoscape,
    dimacs,
    dot,
    edgelist,
    edgelist_writer,
    gexf,
    gml,
    graph6,
    graphml,
    graphml_writer,
    labelled,
    matrix,
    matrixmarket,
    metis,
    nodelink,
    nodetable,
    pajek,
    smiles,
    sparse6,
    tgf,
    tu,
)
from gnnviz.formats.base import AmbiguousError, Format, Source, Writer
from gnnviz.formats.text import decode
from gnnviz.graphs.graph import Collection

__all__ = ["FORMATS", "WRITERS", "AmbiguousError", "contents", "read_bytes", "read_path"]

# Tried in order, from the most marked to the least. Nearly any text passes for an edge list.
_MODULES = (
    *(graphml, gexf, matrixmarket, pajek, gml, dot, dimacs, metis, tgf),
    *(smiles, sparse6, graph6),
    *(cytoscape, nodelink, code),
    *(labelled, matrix, adjacency, edgelist),
)
FORMATS: dict[str, Format] = {f.key: f for module in _MODULES for f in module.FORMATS}
WRITERS: dict[str, Writer] = {
    m.WRITER.key: m.WRITER for m in (graphml_writer, graph6, edgelist_writer)
}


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
