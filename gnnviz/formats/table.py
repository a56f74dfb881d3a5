"""Rows of cells from delimited text, as people, scripts and spreadsheets write it."""

import csv
import re
from collections import Counter

from gnnviz.errors import InputError
from gnnviz.formats.text import numbered_lines

Row = tuple[int, list[str]]  # a line's number, and its cells

_SPREADSHEET_ERROR = r"#(N/A|[A-Z/0]+[!?])"
_COMMENT = re.compile(rf"""\s*(?!{_SPREADSHEET_ERROR})("?[#%]|//|sep=.\s*$)""")
_TRAILING_COMMENT = re.compile(r"\s+#(\s.*)?$|\s+#\w+\s.*$")
_QUOTED = re.compile(r'"[^"]*"')
_WORD = re.compile(r'"([^"]*)"|(\{.*\})|(\S+)')
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
_SAMPLE = 200


def rows_of(text: str) -> list[Row]:
    """Every row with something in it. Comments are dropped, and empty cells at a row's end."""
    lines = [(n, line) for n, line in numbered_lines(text) if not _COMMENT.match(line)]
    separator = _separator([line for _, line in lines[:_SAMPLE]])
    rows = []
    for number, line in lines:
        bare = line if '"' in line or "#" not in line else _TRAILING_COMMENT.sub("", line)
        cells = _cells(bare, separator, number)
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append((number, cells))
    blank = min((next(i for i, cell in enumerate(cells) if cell) for _, cells in rows), default=0)
    return [(number, cells[blank:]) for number, cells in rows] if blank else rows


def number(cell: str) -> float | None:
    """The cell as a number, with a decimal point or comma, if it is one."""
    if not _NUMBER.fullmatch(cell):
        return None
    return (
        int(cell)
        if len(cell) < 100 and cell.lstrip("+-").isdigit()
        else float(cell.replace(",", "."))
    )


def _separator(lines: list[str]) -> str | None:
    """The separator that most lines have, or None for runs of spaces."""
    bare = [re.sub(r"\{.*\}", "", _QUOTED.sub("q", line)) for line in lines]
    shares = Counter(mark for line in bare for mark in "\t;|," if mark in line.strip())
    spaced = sum(bool(re.match(r"\s*[^\s,;|]+ +[^\s,;|]", line)) for line in bare)
    for mark in "\t;|,":
        if not shares[mark] or shares[mark] < max(spaced / 2, max(shares.values()) / 2):
            continue
        # In "1 2 0,5" the comma is a decimal one.
        if mark == "," and all(
            re.fullmatch(r"(\S+ +){2,}-?\d+,\d+", x.strip()) for x in bare if "," in x
        ):
            continue
        return mark
    return None


def _cells(line: str, separator: str | None, number: int) -> list[str]:
    if separator is None or separator not in line:
        if separator is not None and not re.fullmatch(r"\s*\d+\s+\d+\s*", line):
            return [line.strip().strip('"')]
        return ["".join(groups) for groups in _WORD.findall(line)]
    if '"' not in line:
        return [cell.strip() for cell in line.split(separator)]
    try:
        cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"Line {number} cannot be read: {error}.") from None
    if line.count('"') % 2:
        raise InputError(f"Line {number} opens a quotation mark and does not close it.")
    return [cell.strip() for cell in cells]
