"""Rows and columns of cells from delimited text, as people, scripts and spreadsheets write it.

`csv` splits quoted rows and NumPy parses regular tables. pandas would take longer to import than
most files take to read, and it needs to be told the separator, the header and the comments.
"""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import dropwhile, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gnnviz import limits
from gnnviz.errors import InputError, counted, on_lines, quoted
from gnnviz.formats import hashtags
from gnnviz.formats.cells import SPREADSHEET_ERROR, Numbers, marks_in
from gnnviz.formats.reading import Reading
from gnnviz.formats.text import numbered_lines

Row = tuple[int, list[str]]  # a line's number, and its cells

_HASHTAG = (
    r'"[#%](?!\s)(?:[^"\n]|"")*+"[,;:|\t ] *+[^\s,;|]'  # in quotes, and with a second cell: a name
)
_COMMENT = re.compile(
    rf"""\s*+(?!{SPREADSHEET_ERROR}|{_HASHTAG})("?[#%]|//|(sep=.|[|+: ]*+---[-|+: ]*+)\s*+$)"""
)
_TAGGED = re.compile(r"\s*+(#\w++)")
_TRAILING_COMMENT = re.compile(r"\s(#(\s|$|[^\W\d]\w*+ )|//\s)")
_QUOTED = re.compile(r'"[^"]*+"')
_WORD = re.compile(r'"([^"]*+)"|(\{.*+)|(\S++)')
_MARKS = "\t;|,；，、"  # the last three are typed with Chinese and Japanese keyboards
_TWINS = dict(zip(",;，；", "，；,;", strict=True))  # and mixed with the others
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
    decimal: str | None = None  # the user's choice
    notes: list[str] = field(default_factory=list)

    @cached_property
    def lines(self) -> int:
        """Roughly the number of lines that are not blank."""
        return self.text.count("\n") - self.text.count("\n\n")

    @cached_property
    def numbers(self) -> Numbers:
        """The reader of this table's numbers, with the decimal mark that its cells suggest."""
        marks = marks_in({cell for _, cells in self.sample for cell in cells}) - {self.separator}
        if unsure := not marks and self.separator == ";":
            marks = {"," if any("," in c for _, cells in self.sample for c in cells) else "."}
        return Numbers(self.decimal, marks.pop() if len(marks) == 1 else None, self.notes, unsure)

    def begins(self, line: int) -> None:
        """Note any rows above this line, which are taken for a title."""
        if above := [number for number, _ in self.sample if number < line]:
            self.notes.append(f"Skipped the text above the table, {on_lines(above)}.")

    def all_notes(self, header: int | None = None) -> list[str]:
        """The table's notes, and one on the skipped comments that may have been meant as rows.

        Those are the comments among the rows, and any above them that start as #cats,ann does.
        `header` is the header's line, which may be a comment.
        """
        if not any(mark in self.text for mark in ("#", "%", "//")):
            return list(self.notes)
        first, line, place = self.sample[0][0] if self.sample else 0, 1, 0
        above, among, hashtag = list[int](), list[int](), ""
        for match in re.finditer(r'(?m)^[ \t]*+"?([#%]|//).*+', self.text):
            line, place = line + self.text.count("\n", place, match.start()), match.start()
            if line == header or not _COMMENT.match(match[0]):
                continue
            tag = _TAGGED.match(match[0])
            if tag and len(match[0].split(self.separator, 1)) > 1:
                hashtag = hashtag or tag[1]
            elif line < first:
                continue
            (above if line < first else among).append(line)
        notes = [
            f"Skipped {counted(len(lines), 'comment')} {where} the rows, {on_lines(lines)}."
            for where, lines in (("above", above), ("among", among))
            if lines
        ]
        if hashtag:
            notes[-1] += f" If {quoted(hashtag)} is a name, put double quotes round it."
        return [*self.notes, *notes]

    def commented(self) -> Row | None:
        """The last comment above the rows, if it has as many cells: a header, as SNAP writes it."""
        for line, comment in self.comments()[-1:]:
            if '"' not in comment:
                cells = split(_uncommented(comment), self.separator, line)
                return (line, cells) if len(cells) == len(self.sample[0][1]) else None
        return None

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

    def comments(self) -> list[tuple[int, str]]:
        """The comments above the first row, with their line numbers."""
        above = self.text.split("\n", self.sample[0][0] - 1)[:-1] if self.sample else []
        return [
            (n, x.strip()[:10_000]) for n, x in list(enumerate(above, 1))[-_SAMPLE:] if x.strip()
        ]

    def grid(self, start: int) -> tuple[NDArray[Any], NDArray[Any]] | None:
        """The rows from this line on, parsed in C, and their lines.

        The cells are whole numbers if all can be, and otherwise unstripped text. Returns None if
        the rows are irregular, so that the result could differ from that of `rows`.
        """
        body = self.text.split("\n", start - 1)[-1]
        spaced = self.separator is None and "{" in body and body.count("{") != body.count("{}")
        odd = ' "' in body and self.separator is not None
        if self.margin or spaced or odd or body.count('"') % 2:
            return None
        lines = body.rstrip("\n").split("\n")
        if "#" in body or "%" in body or "//" in body:
            lines = ["" if _COMMENT.match(line) else line for line in lines]
            body = "\n".join(lines)
            if _TRAILING_COMMENT.search(body):
                return None
        for dtype in (np.int64, object) if _only_whole_numbers(body) else (object,):
            try:
                with warnings.catch_warnings(action="ignore"):
                    grid = np.loadtxt(
                        lines, dtype, None, self.separator, ndmin=2, quotechar='"', encoding=None
                    )
            except ValueError:
                continue
            if len(grid) == len(lines):
                return grid, start + np.arange(len(lines))
            filled = np.flatnonzero(list(map(bool, map(str.strip, lines))))
            return (grid, start + filled) if len(filled) == len(grid) else None
        return None


def _only_whole_numbers(body: str) -> bool:
    """Whether every cell is digits without a leading zero, since 01 is not the node 1."""
    data = b"\n" + body.encode()
    if data.translate(None, b"0123456789 \t\n,;|"):
        return False
    codes = np.frombuffer(data, np.uint8)
    digit = (codes >= ord("0")) & (codes <= ord("9"))
    return not (~digit[:-2] & (codes[1:-1] == ord("0")) & digit[2:]).any()


def table_of(text: str, asked: Reading) -> Table:
    """Split text into a table. If `asked` gives the header's line, the table starts there."""
    notes = []
    if asked.header:
        *above, rest = text.split("\n", asked.header - 1)
        if len(above) < asked.header - 1 or not rest.partition("\n")[0].strip():
            raise InputError(f"Line {asked.header} is empty, so it cannot be the header.")
        if skipped := [line for line, _ in _lines("\n".join(above))]:
            notes.append(f"Skipped the text above the table, {on_lines(skipped)}.")
        text = "\n" * len(above) + _uncommented(rest)
    head = text[:1000]
    if ("[,1]" in head or "\n[1,] " in head) and not re.search('source"?,target', head):
        text = _from_r_console(text)
    # If every line starts as a comment does, they may all start with hashtags.
    lines = list(islice(_lines(text), _SAMPLE)) or list(islice(numbered_lines(text), _SAMPLE))
    guess = _separator([line[:2000] for _, line in lines])
    separator = None if asked.separator == " " else asked.separator or guess
    if separator != "#" and "#" in text and re.search(r"(?m)^#\w", text):
        rows = [cells for _, cells in islice(_rows(text, separator), hashtags.ROWS)]
        text = hashtags.quote_hashtags(text, separator, rows)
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
    sample = [(line, cells[margin:]) for line, cells in sample]
    return Table(text, separator, margin, sample, complete, asked.decimal, notes)


def _uncommented(line: str) -> str:
    return re.sub(r"\A *+(?:[#%]++|//) *+", "", line)


def _from_r_console(text: str) -> str:
    """A matrix as R prints it, with [,1] and [1,] respelled V1 and 1, as in its files."""
    if text.count("[1,]") > 1:
        raise InputError("R printed this matrix in several blocks. Save it with write.csv.")
    return text.replace("[,", "V").replace(",]", "").replace("[", "").replace("]", "")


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
    shares = Counter(mark for line in bare for mark in _MARKS if mark in line)
    spaced = [line for line in bare if re.match(r"[^\s,;|]++ ++[^\s,;|]", line)]
    for mark in _MARKS:
        if not shares[mark] or shares[mark] < max(len(spaced) / 2, max(shares.values()) / 2):
            continue
        marked = [line for line in bare if mark in line]
        # In "ann,bo;cy" the semicolons vary from line to line, and so belong to a list.
        commas = {line.count(",") for line in bare}
        varies = len({line.count(mark) for line in bare[1:]}) > 1
        if mark in ";|" and len(commas) == 1 and commas != {0} and mark not in bare[0] and varies:
            continue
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
    if separator and separator not in line and _TWINS.get(separator, separator) in line:
        separator = _TWINS[separator]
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
