"""A data set as one immutable value: its files, and how to read them."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gnnviz.formats import datasets
from gnnviz.formats.files import FileReader
from gnnviz.formats.reading import Reading
from gnnviz.graphs.graph import Collection


class NamedFile(NamedTuple):
    name: str
    data: bytes


@dataclass(frozen=True, eq=False)
class DataSet:
    """A file or a download, and how to read it.

    Attributes:
        source: A file's content, a path on this machine, or a name in the TU collection.
        nodes: A node table, which `node_reading` is about.
        features: The columns that were chosen as it was loaded.
    """

    title: str
    source: bytes | Path | str
    reading: Reading = field(default_factory=Reading)
    nodes: NamedFile | None = None
    node_reading: Reading = field(default_factory=Reading)
    features: tuple[str, ...] = ()

    @cached_property
    def key(self) -> str:
        """A hash of all that it holds."""
        content = self.source if isinstance(self.source, bytes) else repr(self.source).encode()
        choices = repr((self.title, self.reading, self.node_reading, self.features))
        parts = (content, self.nodes.data if self.nodes else b"", choices.encode(errors="replace"))
        digests = b"".join(hashlib.sha256(part).digest() for part in parts)
        return hashlib.sha256(digests).hexdigest()[:16]

    @property
    def size(self) -> float:
        """The bytes that there are to read. A download's are not known in advance."""
        if isinstance(self.source, Path):
            return sum(file.stat().st_size for file in (self.source, *self.source.rglob("*.*")))
        return float("inf") if isinstance(self.source, str) else self.weight

    @property
    def weight(self) -> int:
        """The bytes that it holds in memory."""
        held = (self.source, self.nodes and self.nodes.data)
        return sum(len(part) for part in held if isinstance(part, bytes))

    def reader(self, most: int | None = None) -> FileReader:
        """A reader with this data set's choices. For a preview, it stops after `most` molecules."""
        return FileReader(self.reading, self.nodes and self.nodes.data, self.node_reading, most)

    def read(self, reader: FileReader | None = None) -> Collection:
        if isinstance(self.source, str):
            return datasets.download(self.source)
        return (reader or self.reader()).read(self.source, self.title)
