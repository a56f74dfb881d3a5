"""From a file's bytes to text, however it was saved."""

import codecs
import re
from collections.abc import Iterator

from gnnviz import limits
from gnnviz.errors import InputError

UNICODE = ("ascii", "utf")  # the starts of the encodings that leave no doubt
_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)  # round what was copied from Markdown
_CONTROLS = [chr(code) for code in (*range(9), *range(14, 26), *range(27, 32))]
_BINARY = {  # what users of this field bring, by its first bytes
    rb"\x80[\x02-\x05]": "a pickle, which is never opened. In Python, pass the graphs themselves",
    rb"\x93NUMPY": "a NumPy array. Save it with numpy.savetxt",
    rb"\xd0\xcf\x11\xe0": "an old or encrypted workbook. Save it as .xlsx or CSV",
}


def encoding_of(data: bytes) -> str:
    # UTF-16 has zero bytes, and ISO-2022 escapes, though neither needs the eighth bit.
    if data.isascii() and 0 not in data and 0x1B not in data:
        return "ascii"
    import chardet

    if len(data) > 5000 and 0 not in data and not data.isascii():
        # chardet weighs the start most, and only these lines say anything.
        data = b"\n".join(x for i, x in enumerate(data.split(b"\n")) if not (i and x.isascii()))
    found = chardet.detect(
        data.removesuffix(b"\x1a"),  # with which DOS ends a file
        max_bytes=max(len(data), 1),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
    )
    return codecs.lookup(found["encoding"] or "utf-8").name


def decode(data: bytes, encoding: str | None = None) -> str:
    """Text whose lines end in a newline alone, without a byte-order mark."""
    for start, kind in _BINARY.items():
        if re.match(start, data):
            raise InputError(f"This is {kind}.")
    try:
        text = data.decode(encoding := encoding or encoding_of(data))
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"This is not a text file, or its encoding is not {encoding}: line {line} does not "
            "decode. Choose the encoding, or save it as UTF-8."
        ) from None
    text = text.replace("\ufeff", "").rstrip("\x1a")
    if "\r" in text:  # Python's csv module on Windows writes two before a newline
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if found := [text.index(control) for control in _CONTROLS if control in text]:
        raise InputError(
            f"This is not a text file: line {line_of(text, min(found))} holds the control "
            f"character {text[min(found)]!r}."
        )
    limits.check(text.count("\n"), limits.LINES, "lines", "The file")
    return _FENCE.sub("", text) if "```" in text else text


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
