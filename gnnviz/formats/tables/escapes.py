"""The marks by which an exported edge list tells the reader to take its cells literally."""

import re
from typing import Any

ESCAPES = r"# A backslash starts an escape: \u002c is a comma and \e is empty."
NO_TARGET = '""'  # beside a node without edges; the quotes tell it from a stray line
LITERAL_ENDS = '"source",target'  # these quotes say that an end such as NULL or a;b is one node


def unescape(value: Any) -> Any:
    """A text with its escapes undone. Any other value is returned as it is."""
    if not isinstance(value, str):
        return value
    units = re.sub(r"\\u([0-9a-f]{4})|\\e", lambda m: chr(int(m[1], 16)) if m[1] else "", value)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
