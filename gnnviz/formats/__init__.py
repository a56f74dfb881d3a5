"""Read graphs, recognising the format from the content, and write them."""

from gnnviz.formats.files import FORMATS, WRITERS, Opening, read_bytes, read_path
from gnnviz.formats.reading import AmbiguousError, Reading

__all__ = [
    "FORMATS",
    "WRITERS",
    "AmbiguousError",
    "Opening",
    "Reading",
    "read_bytes",
    "read_path",
]
