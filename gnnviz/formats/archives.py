"""Folders, compressed files, zips and tars. Nothing goes to disk, or unpacks past the limit."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from gnnviz import limits
from gnnviz.errors import InputError

_SUFFIXES = (".gz", ".bz2", ".xz", ".zip")
_HIDDEN = re.compile(r"(^|/)(\.[^./]|__macosx|~\$)", re.I)
_EXTRA = re.compile(
    r"(^|/)(readme|licen[cs]e|meta\.|ent\.|thumbs\.db|desktop\.ini)|\.(html?|md|pdf|png|jpe?g)$",
    re.I,
)
_FAULTS = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(RuntimeError, EOFError, ValueError, OSError, OverflowError),
)


@dataclass
class Folder:
    """Files by name, on disk or in an archive. All that is read from it shares one limit."""

    sizes: dict[str, int]
    fetch: Callable[[str], bytes]
    unpacked: int = 0

    def __post_init__(self) -> None:
        self.sizes = {name: size for name, size in self.sizes.items() if not _HIDDEN.search(name)}

    def check(self, names: Iterable[str]) -> None:
        total = self.unpacked + sum(self.sizes[name] for name in names)
        limits.check(total, limits.FILE_BYTES, "bytes", "The unpacked data")

    def read(self, name: str) -> bytes:
        self.check([name])
        with as_input_error("file in the archive"):
            data = _decompressed(self.fetch(name))
        self.unpacked += len(data)
        self.check([])
        return data

    def choose(self) -> tuple[list[str], str | None]:
        """The files of graphs, in the order of their names, and any node table beside them."""
        names = [name for name in self.sizes if not _EXTRA.search(name)]
        if tables := edges_and_nodes({name: title_of(name) for name in names}):
            return [tables[0]], tables[1]
        # Notes come as .txt beside a graph that has a suffix of its own.
        names = [name for name in names if not name.lower().endswith(".txt")] or names
        # SuiteSparse puts NAME_coord.mtx and the like beside NAME.mtx.
        main = min(names, key=len, default="")
        beside = (title_of(name).startswith(f"{title_of(main)}_") for name in names if name != main)
        if main.endswith(".mtx") and all(beside):
            return [main], None
        return sorted(names, key=lambda n: re.sub(r"\d+", lambda m: m[0].zfill(20), n)), None


def edges_and_nodes(titles: dict[str, str]) -> tuple[str, str] | None:
    """Of files or sheets, the one that is called a table of edges and the one of nodes."""
    edges = [name for name, title in titles.items() if re.search("(?i)edge|link", title)]
    nodes = [n for n in titles if re.search("(?i)node|vertices", titles[n]) and n not in edges]
    return (edges[0], nodes[0]) if len(edges) == len(nodes) == 1 else None


def title_of(name: str) -> str:
    """A file's name, without its folder or its suffixes."""
    path = PurePosixPath(name)
    return PurePosixPath(path.stem).stem if path.suffix.lower() in _SUFFIXES else path.stem


@contextmanager
def as_input_error(kind: str, *faults: type[Exception]) -> Iterator[None]:
    """Turn the errors that a library raises on a damaged file into an `InputError`."""
    caught: tuple[type[Exception], ...] = (*_FAULTS, *faults)
    try:
        yield
    except InputError:
        raise
    except caught as error:
        cause = getattr(error, "strerror", None) or str(error)[:200].rstrip(".")
        raise InputError(f"The {kind} cannot be read: {cause}.") from None


def contents(path: Path) -> bytes:
    with as_input_error("file"):
        limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes", "The file")
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)


def on_disk(home: Path) -> Folder:
    """A folder's files, down to the depth of a data set's raw/ and split/."""
    sizes: dict[str, int] = {}
    with as_input_error("folder"):
        for top, folders, files in os.walk(home):
            inside = Path(top).relative_to(home)
            deeper = len(inside.parts) < 2 or inside.parts[1:] == ("split",)
            folders[:] = [f for f in folders if not f.startswith(".") and deeper]
            paths = filter(Path.is_file, (Path(top, name) for name in files))
            sizes |= {(inside / path.name).as_posix(): path.stat().st_size for path in paths}
            limits.check(len(sizes), limits.MEMBERS, "files or more", "The folder")
    return Folder(sizes, lambda name: contents(home / name))


def unpack(data: bytes) -> bytes | Folder:
    with as_input_error("compressed file"):
        data = _decompressed(data)
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        with as_input_error("zip"):
            return _zip(data)
    if data[257:263] in (b"ustar\0", b"ustar ") and 0 in data[:257]:
        with as_input_error("tar"):
            return _tar(data)
    return data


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


def _zip(data: bytes) -> Folder:
    limits.check(data.count(b"PK\x01\x02"), limits.MEMBERS, "files", "The zip")
    archive = zipfile.ZipFile(io.BytesIO(data))
    # Old versions of Windows wrote backslashes.
    members = {m.filename.replace("\\", "/"): m for m in archive.infolist() if not m.is_dir()}
    # A member can lie about its size, and zipfile bounds only what deflate gives out.
    if {m.compress_type for m in members.values()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise InputError("The zip uses an unusual compression. Zip it again, or unzip it.")
    sizes = {name: member.file_size for name, member in members.items()}
    return Folder(sizes, lambda name: archive.open(members[name]).read(sizes[name] + 1))


def _tar(data: bytes) -> Folder:
    limits.check(data.count(b"ustar"), limits.MEMBERS, "files", "The tar")
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        files = {m.name: m for m in archive if m.isreg() and not m.issparse()}
    return Folder(
        {name: member.size for name, member in files.items()},
        lambda name: data[files[name].offset_data : files[name].offset_data + files[name].size],
    )
