"""Rows and columns of cells from delimited text, as people, scripts and spreadsheets write it.

`csv` splits quoted rows and NumPy parses regular tables. pandas would take longer to import than
most files take to read, and it needs to be told the separator, the header and the comments.
"""

import csv
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.formats.text import numbered_lines

Row = tuple[int, list[str]]  # a line's number, and its cells

_SPREADSHEET_ERROR = r"#(N/A|[A-Z/0]++[!?])"
_HASHTAG = r'"[#%](?!\s)(?:[^"\n]|"")*+",[^\s,]'  # in quotes, and with a second cell: a name
_COMMENT = re.compile(
    rf"""\s*+(?!{_SPREADSHEET_ERROR}|{_HASHTAG})("?[#%]|//|(sep=.|[|+: ]*+---[-|+: ]*+)\s*+$)"""
)
_TRAILING_COMMENT = re.compile(r"\s(#(\s|$|[^\W\d]\w*+ )|//\s)")
_QUOTED = re.compile(r'"[^"]*+"')
_WORD = re.compile(r'"([^"]*+)"|(\{.*+)|(\S++)')
_NUMBER = re.compile(r"[+-]?(\d++[.,]?\d*+|[.,]\d++)([eE][+-]?\d++)?", re.ASCII)
_GROUPED = re.compile(r"[+-]?\d{1,3}([., '])\d{3}(\1\d{3})*+(?!\1)[.,]\d++", re.ASCII)
_MISSING = {"", "NA", "N/A", "#N/A", "NaN", "nan", "null", "NULL", "None"}
_SAMPLE = 200  # rows that the layout is judged by
_CELL_LINES = 50  # that one quoted cell may run over


@dataclass(frozen=True)
class Table:
    """Delimited text. Comments are dropped, and empty cells at a row's end."""

    text: str
    separator: str | None  # None for runs of spaces
    margin: int  # empty columns on the left
    sample: list[Row]
    complete: bool  # the sample is all of it

    def count(self) -> int:
        """The rows, counted without splitting them."""
        if self.complete:
            return len(self.sample)
        return len(re.findall(rf"(?m)^(?!{_COMMENT.pattern})[ \t,;|]*+\S", self.text))

    def rows(self, start: int = 1) -> Iterator[Row]:
        """Every row with something in it, from this line on."""
        for line, cells in dropwhile(lambda row: row[0] < start, _rows(self.text, self.separator)):
            if self.margin and any(cells[: self.margin]):
                raise InputError(f"Line {line} has a value to the left of the table.")
            yield line, cells[self.margin :] if self.margin else cells

    def comments(self) -> list[str]:
        """Those above the first row."""
        above = self.text.split("\n", self.sample[0][0] - 1)[:-1] if self.sample else []
        return [line.strip()[:10_000] for line in above[-_SAMPLE:] if line.strip()]

    def grid(self, start: int) -> NDArray[Any] | None:
        """From this line on, parsed in C: whole numbers if all are, or else text, not stripped.

        None unless the rows are regular, when `rows` would give the same.
        """
        body = self.text.split("\n", start - 1)[-1]
        spaced = self.separator is None and "{" in body and body.count("{") != body.count("{}")
        odd = ' "' in body and self.separator is not None
        if self.margin or spaced or odd or body.count('"') % 2:
            return None
        lines = body.split("\n")
        if "#" in body or "%" in body or "//" in body:
            lines = [line for line in lines if not _COMMENT.match(line)]
            body = "\n".join(lines)
            if _TRAILING_COMMENT.search(body):
                return None
        plain = not body.encode().translate(None, b"0123456789 \t\n,;|")
        padded = plain and re.search(r"0(?<!\d0)\d", body)  # 01 is not the node 1
        for dtype in (np.int64, object) if plain and not padded else (object,):
            try:
                with warnings.catch_warnings(action="ignore"):
                    return np.loadtxt(
                        lines, dtype, None, self.separator, ndmin=2, quotechar='"', encoding=None
                    )
            except ValueError:
                continue
        return None


def table_of(text: str) -> Table:
    head = text[:1000]
    if ("[,1]" in head or "\n[1,] " in head) and "source,target" not in head:
        text = _from_r_console(text)
    separator = _separator([line[:2000] for _, line in islice(_lines(text), _SAMPLE)])
    sample: list[Row] = []
    size, complete = 0, True
    for line, cells in _rows(text, separator):
        if len(sample) == _SAMPLE or (size > 100_000 and len(sample) > 8):
            complete = False
            break
        sample.append((line, cells))
        size += len(cells)
        limits.check(size, limits.FILE_BYTES // 50, "values on its first lines", "The file")
    margin = min((next(i for i, cell in enumerate(c) if cell) for _, c in sample), default=0)
    return Table(text, separator, margin, [(n, c[margin:]) for n, c in sample], complete)


def _from_r_console(text: str) -> str:
    """R prints [,1] above a column and [1,] beside a row, where its files have V1 and 1."""
    if text.count("[1,]") > 1:
        raise InputError("R printed this matrix in several blocks. Save it with write.csv.")
    return text.replace("[,", "V").replace(",]", "").replace("[", "").replace("]", "")


def number(cell: str) -> float | None:
    """The cell as a number, with a decimal point or comma, if it is one."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    if not _NUMBER.fullmatch(cell):
        grouped = _GROUPED.fullmatch(cell)  # 1.250,5 or 1,250.5
        return number(cell.replace(grouped[1], "")) if grouped else None
    whole = len(cell) < 100 and cell.lstrip("+-").isdigit()
    return int(cell) if whole else float(cell.replace(",", "."))


def entry(cell: str) -> object:
    parsed = number(cell)
    return cell or None if parsed is None else parsed


def typed(cells: Sequence[str]) -> Sequence[object]:
    """A column's numbers as numbers. Among numbers, NA and its like are no value."""
    distinct = dict.fromkeys(cells)
    if len(distinct) > _SAMPLE and not "".join(distinct).encode().translate(None, b"0123456789.-e"):
        try:
            numbers = np.array(cells, float)
            if np.abs(numbers).max() < 2**53:
                return list(numbers.tolist())
        except ValueError:
            pass
    values = {cell: entry(cell.strip()) for cell in distinct}
    words = {value for value in values.values() if isinstance(value, str)}
    if words <= _MISSING and any(isinstance(value, int | float) for value in values.values()):
        values = {cell: None if value in words else value for cell, value in values.items()}
    return list(map(values.__getitem__, cells))


def node_name(cell: str) -> str:
    """NumPy and spreadsheets write node 3 as 3.0 or 3.000e+00, and macOS writes é as e and ´."""
    cell = cell.strip()
    if cell.isascii() and (cell.isalnum() or not cell[:1].isdigit()):
        return cell
    plain = unicodedata.normalize("NFKC", cell)
    if not re.fullmatch(r"\d{1,15}([.,]0{1,2}|\.0+)?|\d([.,]\d+)?[eE]\+\d\d", plain, re.ASCII):
        return unicodedata.normalize("NFC", cell)
    value = float(plain.replace(",", "."))
    return str(int(value)) if value.is_integer() else cell


def word(cell: str) -> str:
    """A heading in lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell[:100]).lower())


def distinct_headings(cells: Sequence[str]) -> list[str]:
    counts = Counter(cells)
    return [f"{c} ({i + 1})" if c and counts[c] > 1 else c for i, c in enumerate(cells)]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return (pair for pair in numbered_lines(text) if not _COMMENT.match(pair[1]))


def _rows(text: str, separator: str | None) -> Iterator[Row]:
    lines = numbered_lines(text)
    for number, line in lines:
        if not line[0].isdigit() and _COMMENT.match(line):
            continue
        if len(line) > limits.EDGES:
            most = max(map(line.count, separator or " \t"))
            limits.check(most, 2 * limits.EDGES, "values", f"Line {number}")
        if '"' not in line:
            if ("#" in line or "//" in line) and (comment := _TRAILING_COMMENT.search(line)):
                line = line[: comment.start()]
        elif separator and line.count('"') % 2 and _opens(line, separator):
            for _, more in islice(lines, _CELL_LINES):
                line += "\n" + more
                if more.count('"') % 2:
                    break
        cells = split(line, separator, number)
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _opens(line: str, separator: str) -> bool:
    """Whether a quotation mark starts a cell, unlike that in 12" single."""
    return line.lstrip().startswith('"') or f'{separator}"' in line or f'{separator} "' in line


def _separator(lines: list[str]) -> str | None:
    """The separator that most lines have, or None for runs of spaces."""
    bare = [re.sub(r"\{.*+", "", _QUOTED.sub("q", line)).strip() for line in lines]
    shares = Counter(mark for line in bare for mark in "\t;|," if mark in line)
    spaced = [line for line in bare if re.match(r"[^\s,;|]++ ++[^\s,;|]", line)]
    for mark in "\t;|,":
        if not shares[mark] or shares[mark] < max(len(spaced) / 2, max(shares.values()) / 2):
            continue
        marked = [line for line in bare if mark in line]
        # KONECT mixes tabs with spaces.
        numbers = all(re.fullmatch(r"[-+\d.eE \t]++", line) for line in marked)
        if mark == "\t" and numbers and any(re.search(r"\d ++[-\d]", line) for line in marked):
            continue
        # In "1 2 0,5" the comma is a decimal one, and in "1 2;" the semicolon ends a row.
        if mark == "," and all(
            re.fullmatch(r"([^\s,]++ ++){2,}+-?\d++,\d++", x)
            or re.fullmatch(r"(-?\d++(,\d++)?+( ++|$)){3,}+", x)
            for x in marked
        ):
            continue
        return mark
    return None


def split(line: str, separator: str | None, number: int) -> list[str]:
    if separator is None or separator not in line:
        if separator is not None and not re.fullmatch(r"\s*+\d++(\s++[\d.]++){1,2}\s*+", line):
            return [line.strip().strip('"')]
        if '"' not in line and "{" not in line:
            return line.split()
        return ["".join(groups).strip() for groups in _WORD.findall(line)]
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    if line.count('"') % 2 and _opens(line, separator):
        raise InputError(f"Line {number} opens a quotation mark and does not close it.")
    try:
        reader = csv.reader(
            [line.strip(" ")], delimiter=separator, skipinitialspace=True, strict="\n" in line
        )
        return [cell.strip() for cell in next(reader)]
    except csv.Error as error:
        raise InputError(f"Line {number} cannot be read: {error}.") from None
