"""From a file's bytes to text, however it was saved."""

import codecs
import re
from collections.abc import Iterator

from gnnviz import limits
from gnnviz.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(
    rb"""<\?xml[^>]{0,60}encoding=["']((?:iso|win|shift|euc|gb|big|koi)[\w-]*)""", re.I
)
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)  # round what was copied from Markdown
_CONTROLS = [chr(code) for code in (*range(9), *range(14, 26), *range(27, 32))]


def decode(data: bytes) -> str:
    """Text whose lines end in a newline alone, without a byte-order mark."""
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    if not encodings and data[:200].count(0) > len(data[:200]) // 8:  # UTF-16 without a mark
        encodings = ["utf-16-be" if data[:200:2].count(0) > data[1:200:2].count(0) else "utf-16-le"]
    declared = [match[1].decode()] if (match := _DECLARED.match(data)) else []
    for encoding in encodings or ["utf-8", *declared, "cp1252"]:
        try:
            text = data.decode(encoding)
        except (UnicodeDecodeError, LookupError):
            continue
        if found := [text.index(control) for control in _CONTROLS if control in text]:
            raise InputError(
                f"This is not a text file: line {line_of(text, min(found))} holds the control "
                f"character {text[min(found)]!r}."
            )
        text = text.replace("\ufeff", "").rstrip("\x1a")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        limits.check(text.count("\n"), limits.LINES, "lines", "The file")
        return _FENCE.sub("", text) if "```" in text else text
    raise InputError("This is not a text file, or its encoding is unknown. Save it as UTF-8.")


def numbered_lines(text: str, comments: tuple[str, ...] = ()) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor comments, with their numbers from 1."""
    number = start = 0
    while start < len(text):  # a piece at a time, since many callers want only the first lines
        end = text.find("\n", start + 50_000) % (len(text) + 1)
        for line in text[start:end].split("\n"):
            number += 1
            if (bare := line.lstrip()) and not bare.startswith(comments):
                yield number, line
        start = end + 1


def line_of(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1
