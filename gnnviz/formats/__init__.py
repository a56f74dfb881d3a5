"""Read graphs, recognising the format from the content, and write them."""

from gnnviz.formats.files import FORMATS, WRITERS, FileReader, read_bytes, read_path
from gnnviz.formats.reading import AmbiguousError, Reading

__all__ = [
    "FORMATS",
    "WRITERS",
    "AmbiguousError",
    "FileReader",
    "Reading",
    "read_bytes",
    "read_path",
]
