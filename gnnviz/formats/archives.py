"""Compressed files, zips and tars. Nothing is written to disk, or unpacked past the limit."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.formats import tu
from gnnviz.graphs.graph import Collection

SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
_EXTRA = re.compile(
    r"(^|/)(\.[^./]|__macosx|readme|licen[cs]e|meta\.|ent\.)|\.(html?|md|pdf|png|jpe?g)$", re.I
)
_FAULTS = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(RuntimeError, EOFError, ValueError, OSError, OverflowError),
)


class Files(NamedTuple):
    graph: bytes
    nodes: bytes | None = None


def unpack(data: bytes) -> Files | Collection:
    """The graph file inside, with its node table if one lies beside it, or else a TU data set."""
    kind = "compressed file"
    try:
        data = _decompressed(data)
        if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            kind = "zip"
            return _zip(data)
        if data[257:263] in (b"ustar\0", b"ustar ") and 0 in data[:257]:
            kind = "tar"
            return _tar(data)
    except InputError:
        raise
    except _FAULTS as error:
        raise InputError(f"The {kind} cannot be read: {error}.") from None
    return Files(data)


def _decompressed(data: bytes) -> bytes:
    file: io.BufferedIOBase
    if data.startswith(b"\x1f\x8b"):
        file = gzip.GzipFile(fileobj=io.BytesIO(data))
        mark = b"\x1f\x8b\x08"
    elif re.match(rb"BZh\d1AY&SY", data):
        file, mark = bz2.BZ2File(io.BytesIO(data)), b"1AY&SY"
    elif data.startswith(b"\xfd7zXZ\0"):
        file, mark = lzma.LZMAFile(io.BytesIO(data)), b"\xfd7zXZ\0"  # noqa: SIM115
    else:
        return data
    limits.check(data.count(mark), limits.MEMBERS, "parts", "The compressed file")
    with file:
        unpacked = file.read(limits.FILE_BYTES + 1)
    if len(unpacked) > limits.FILE_BYTES:
        raise InputError(f"The file unpacks to more than the limit of {limits.FILE_BYTES:,} bytes.")
    return unpacked


def _zip(data: bytes) -> Files | Collection:
    limits.check(data.count(b"PK\x01\x02"), limits.MEMBERS, "files", "The zip")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        sizes = {m.filename: m.file_size for m in archive.infolist() if not m.is_dir()}
        if "[Content_Types].xml" in sizes or "content.xml" in sizes:
            raise InputError("This is a spreadsheet or a document. Save its table as CSV.")

        def fetch(name: str) -> bytes:
            # A member can lie about its size, and zipfile bounds only what deflate gives out.
            if archive.getinfo(name).compress_type not in (
                zipfile.ZIP_STORED,
                zipfile.ZIP_DEFLATED,
            ):
                raise InputError("The zip uses an unusual compression. Zip it again, or unzip it.")
            with archive.open(name) as member:
                return member.read(sizes[name] + 1)

        return _choose(sizes, fetch)


def _tar(data: bytes) -> Files | Collection:
    limits.check(data.count(b"ustar"), limits.MEMBERS, "files", "The tar")
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        files = {m.name: m for m in archive if m.isreg() and not m.issparse()}
    return _choose(
        {name: member.size for name, member in files.items()},
        lambda name: data[files[name].offset_data :][: files[name].size],
    )


def _choose(sizes: dict[str, int], fetch: Callable[[str], bytes]) -> Files | Collection:
    if tu.recognise(sizes):
        return tu.read(sizes, fetch)
    names = [name for name in sizes if not _EXTRA.search(name)]
    stems = {name: PurePosixPath(name).stem.lower() for name in names}
    edges = [name for name in names if re.search("edge|link", stems[name])]
    nodes = [n for n in names if re.search("node|vertices", stems[n]) and n not in edges]
    if len(names) > 1 and len(edges) == len(nodes) == 1:
        names = edges + nodes
    else:
        # Notes come as .txt beside a graph that has a suffix of its own.
        names = [name for name in names if not name.lower().endswith(".txt")] or names
        # SuiteSparse puts NAME_coord.mtx and the like beside NAME.mtx.
        main = min(names, key=len, default="")
        if all(stems[name].startswith(stems[main] + "_") for name in names if name != main):
            names = names and [main]
        if len(names) != 1:
            listed = f": {', '.join(map(quoted, names[:5]))}" if names else ""
            raise InputError(
                "An archive must hold one graph file, an edge table with a node table, or a TU "
                f"data set. This one holds {len(names):,}{listed}."
            )
    limits.check(sum(sizes[n] for n in names), limits.FILE_BYTES, "bytes", "The unpacked file")
    return Files(_decompressed(fetch(names[0])), *map(fetch, names[1:]))
