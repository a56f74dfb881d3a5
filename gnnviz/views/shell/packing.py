"""Many texts with much in common, as one short string. `static/recording.js` unpacks it.

Texts are cut where a cell or a shape begins, and a piece that has come before is replaced by its
number. That finds the repeats which lie too far apart for gzip to see.
"""

import base64
import gzip
import re
from collections.abc import Mapping
from typing import Any

from pydantic_core import to_json

VERSION = 1
_CUT = re.compile(
    r'(?=<(?:tr|p |p>|small|g |h3|table|span class="strip")|"(?:kind|numbers|apart|rounds)")'
)


def as_json(value: object) -> str:
    return to_json(value, inf_nan_mode="null").decode()


def pack(data: Mapping[str, Any], texts: Mapping[str, str]) -> str:
    numbers: dict[str, int] = {}
    cut: list[tuple[str, list[str | int]]] = []
    for key in sorted(texts):  # which puts like beside like
        cut.append((key, pieces := []))
        for piece in _CUT.split(texts[key]):
            pieces.append(numbers.get(piece, piece))
            numbers.setdefault(piece, len(numbers))
    whole = as_json({"version": VERSION, "data": data, "texts": cut}).encode()
    return base64.b64encode(gzip.compress(whole, 7, mtime=0)).decode()
