"""What a cell's text stands for: a number in any locale, a missing value, or a node's name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from gnnviz.errors import counted, on_lines, quoted
from gnnviz.formats.reading import AmbiguousError

SPREADSHEET_ERROR = r"#(N/A|N/D|NV|¡?[A-Z/0]++[!?])"
_NUMBER = re.compile(r"[+-]?(\d++[.,]?\d*+|[.,]\d++)([eE][+-]?\d++)?", re.ASCII)
_GROUPED = re.compile(r"[+-]?\d{1,3}([., '’])\d{2,3}(\1\d{3})*+(?!\1)[.,]\d++", re.ASCII)
_WHOLE = re.compile(r"[+-]?[1-9]\d{0,2}([., '’])\d{3}(\1\d{3}){0,1}", re.ASCII)  # 1 250 000
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}", re.ASCII)  # 1,250
_MISSING = re.compile(
    rf"{SPREADSHEET_ERROR}|#++|Err:\d++|[-–—?.]++|(?i:n[./]?[ad]\.?|nan|<na>|null|none|missing)"
)
_CENSORED = re.compile(r"[<>≤≥~≈]=? *+[+-]?[\d.,]++([eE][+-]?\d++)?")
_DEBIT = re.compile(r"\A(?:\((\d[\d.,]*+)\)|(\d[\d.,]*+)-)\Z")  # as accountants write −1.5
_UNIT = re.compile(
    r"([$€£¥]) ?([-+]?\d[\d., ]*+)|([-+]?\d[\d., ]*?) ?([$€£¥%]|(?<= )[^\d\s]{1,10})"
)
_FEW = 10  # different whole numbers
_NAMES = {".": "point", ",": "comma"}


def _plain(cell: str) -> str:
    return cell if cell.isascii() else unicodedata.normalize("NFKC", cell).replace("−", "-")


def number(cell: str) -> float | None:
    """The cell as a number, if it is one. A lone comma is a decimal one."""
    if not _NUMBER.fullmatch(cell := _plain(cell)):
        grouped = _GROUPED.fullmatch(cell)  # 1.250,5 or 1,250.5
        return number(cell.replace(grouped[1], "")) if grouped else None
    whole = len(cell) < 100 and cell.lstrip("+-").isdigit()
    return int(cell) if whole else float(cell.replace(",", "."))


def entry(cell: str) -> object:
    """The cell as a number, or else as text, or None if it is empty."""
    parsed = number(cell)
    return cell or None if parsed is None else parsed


def marks_in(cells: Iterable[str]) -> set[str]:
    """The decimal marks that these cells leave no doubt of, as 0,5 does and 1,250 does not."""
    marks = set()
    for cell in (_plain(cell) for cell in cells if "." in cell or "," in cell):
        if whole := _WHOLE.fullmatch(cell):
            marks |= {".", ","} - {whole[1]} if whole[2] and whole[1] in ".," else set()
        elif _NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell):
            marks.add(max(".,", key=cell.rfind))
    return marks


@dataclass
class Numbers:
    """Reads a table's columns. `decimal` is the user's choice, and `usual` what the table suggests.

    Notes on what was missing or read with thousands are added to `notes`.
    """

    decimal: str | None = None
    usual: str | None = None
    notes: list[str] = field(default_factory=list)
    unsure: bool = False  # nothing but the separator speaks for `usual`
    mixed: bool = False  # words among numbers are meant
    _noted: int = 0

    def column(self, cells: Sequence[str], lines: Sequence[int], name: str) -> Sequence[object]:
        """A column's values. Among numbers, n/a, #DIV/0! and stray words become None."""
        distinct = dict.fromkeys(cells)
        if len(distinct) > 200 and (quick := self._points(cells, distinct)) is not None:
            return quick
        values = self.values(distinct, cells, lines, name)
        kinds = Counter(type(value) for value in values.values())
        words = {cell for cell, value in values.items() if isinstance(value, str)}
        if not (numbers := kinds[int] + kinds[float]):
            if len(words) < 100 and (pair := spelled_alike(sorted(words))):
                self._note(f"{pair} under {quoted(name)} are spelled alike, but are two values.")
            return list(map(values.__getitem__, cells))
        unmarked = [cell.strip() for cell in words if not _MISSING.fullmatch(cell.strip())]
        stray = [cell for cell in unmarked if not _CENSORED.fullmatch(cell)]
        # Whole numbers beside a few words may be labels all the same, as 1 to 22, X and Y are.
        whole = [value for value in values.values() if type(value) is int]
        amounts = kinds[float] or (numbers > _FEW and max(whole) > numbers)
        measured = not stray or (amounts and len(stray) < numbers)
        if not unmarked or (measured and not self.mixed):
            values |= dict.fromkeys(words)
        if None in values.values():
            found = [(n, c) for n, c in zip(lines, cells, strict=True) if values[c] is None]
            example = next((f", such as {quoted(cell)}," for _, cell in found if cell.strip()), "")
            state = "no number and so missing" if example else "missing"
            self._note(
                f"{counted(len(found), 'value')} under {quoted(name)}{example} "
                f"{'are' if found[1:] else 'is'} {state}, "
                f"{on_lines([line for line, _ in found])}."
            )
        return list(map(values.__getitem__, cells))

    def values(
        self, distinct: Iterable[str], cells: Sequence[str], lines: Sequence[int], name: str
    ) -> dict[str, object]:
        """For each distinct cell, its number or else its text."""
        bare = {cell: _plain(cell.strip()) for cell in distinct}
        if not self.mixed:
            bare = self._without_unit(bare, name)
        if not self.mixed and any(map(_is_number, bare.values())):
            bare = {cell: _DEBIT.sub(r"-\1\2", text) for cell, text in bare.items()}
        shown = {self.decimal} if self.decimal else marks_in(bare.values())
        marks: set[str | None] = {*shown} or {self.usual}
        values: dict[str, object] = {}
        said, unsure = False, self.unsure and not shown
        for cell, text in bare.items():
            values[cell] = number(text)
            if (whole := _WHOLE.fullmatch(text)) and not self.mixed:
                thousands = int(text.replace(whole[1], ""))
                if not _EITHER.fullmatch(text):
                    values[cell] = thousands
                elif len(marks) > 1 or (marks == {None} and whole[1] == ","):
                    other = "," if whole[1] == "." else "."
                    raise AmbiguousError(
                        f"Line {lines[cells.index(cell)]} has {quoted(cell)} under {quoted(name)}.",
                        {_NAMES[other]: str(thousands), _NAMES[whole[1]]: str(values[cell])},
                        "decimal",
                    )
                else:
                    values[cell] = thousands if marks - {None, whole[1]} else values[cell]
                    if not said and (values[cell] == thousands or unsure):
                        said = True
                        mark, line = _NAMES[str(*marks)], lines[cells.index(cell)]
                        self._note(
                            f"A {mark} is {'taken for ' if unsure else ''}the decimal mark under "
                            f"{quoted(name)}, so {quoted(cell)} on line {line} is {values[cell]}."
                        )
            elif self.decimal and marks_in([text]) - marks:
                values[cell] = None
            if values[cell] is None:
                values[cell] = cell.strip() or None
        return values

    def _without_unit(self, cells: dict[str, str], name: str) -> dict[str, str]:
        """The cells without their unit, as in $5 or 1.5 mM, if the whole column has one unit."""
        found = {cell: match for cell, text in cells.items() if (match := _UNIT.fullmatch(text))}
        units = {match[1] or match[4] for match in found.values()}
        amounts = {cell: match[2] or match[3] for cell, match in found.items()}
        # "2 A" and "3 D" may be names, so a word for a unit needs a fraction beside it.
        measured = units <= set("$€£¥%") or any(re.search("[.,]", x) for x in amounts.values())
        if len(units) != 1 or not measured or not all(map(_is_number, amounts.values())):
            return cells
        self._note(f"Read {quoted(name)} as numbers, without the unit {quoted(units.pop())}.")
        return cells | amounts

    def _points(self, cells: Sequence[str], distinct: Iterable[str]) -> list[object] | None:
        """The cells as numbers, parsed by NumPy, or None unless all are plain decimals."""
        if "," in (self.decimal, self.usual):
            return None
        if "".join(distinct).encode().translate(None, b"0123456789.-e"):
            return None
        try:
            numbers = np.array(cells, float)
        except ValueError:
            return None
        return list(numbers.tolist()) if np.abs(numbers).max() < 2**53 else None

    def _note(self, note: str) -> None:
        self._noted += 1
        if self._noted <= 6:
            self.notes.append(note if self._noted < 6 else "Further columns have such cells too.")


def _is_number(text: str) -> bool:
    return number(text) is not None or bool(_WHOLE.fullmatch(text))


def node_name(cell: str) -> str:
    """A node's name in its one standard spelling.

    NumPy and spreadsheets write node 3 as 3.0 or 3.000e+00, and macOS writes é as e and ´.
    """
    cell = cell.strip()
    if cell.isascii() and (cell.isalnum() or not cell[:1].isdigit()):
        return cell
    plain = unicodedata.normalize("NFKC", cell)
    if not re.fullmatch(r"\d{1,15}([.,]0{1,2}|\.0+)?|\d([.,]\d+)?[eE]\+\d\d", plain, re.ASCII):
        return unicodedata.normalize("NFC", cell)
    value = float(plain.replace(",", "."))
    return str(int(value)) if value.is_integer() else cell


def spelled_alike(names: Iterable[str]) -> str | None:
    """Two names that differ only in case, width or a last full stop, quoted for a note."""
    first: dict[str, str] = {}
    for name in names:
        plain = unicodedata.normalize("NFKC", name.strip()).casefold().rstrip(".")
        if (other := first.setdefault(plain, name.strip())) != name.strip():
            return f"{quoted(other)} and {quoted(name.strip())}"
    return None


def is_blank(cell: str) -> bool:
    """Whether a cell is empty, or says in a usual way that it has no exact value."""
    return not cell or bool(_MISSING.fullmatch(cell) or _CENSORED.fullmatch(cell))


def is_total(cell: str) -> bool:
    """Whether a cell heads a row of totals."""
    return bool(
        re.fullmatch("(grand|sub)?totals?|sum(me)?|mean|average|gesamt|合计|合計", word(cell))
    )


def word(cell: str) -> str:
    """A heading in lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell[:100]).lower())
