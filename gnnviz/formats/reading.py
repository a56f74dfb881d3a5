"""How to read a file: the choices that the Load dialog, the flags and the arguments all set."""

import codecs
from dataclasses import dataclass

from gnnviz import limits
from gnnviz.errors import InputError, quoted
from gnnviz.graphs.direction import check_direction
from gnnviz.graphs.graph import Direction

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class Reading:
    """Whatever is None is guessed. A column goes by its heading, or by its number from 1.

    Attributes:
        format: A key of FORMATS.
        encoding: Any that Python knows.
        sheet: Of a workbook.
        separator: One character, or a key of SEPARATORS. A space stands for any run of them.
        header: The line of the headings, or 0 if there are none.
        decimal: The decimal mark, or a key of MARKS.
        ends: The two columns that hold an edge's nodes, or "FROM,TO".
        molecules: The column of SMILES or graph6.
        names: The column that names the molecules, or that holds a node table's ids.
        target: The column to learn.
        missing: The cells that stand for no target, or for no node at an edge's end, as "A,B".
            "none" says that there are no such cells.
        lists: "split" if an edge's end such as "bo;cy" names several nodes, or else "whole".
        ids: "separate" if an edge's two columns name two kinds of node, or else "shared".
        direction: Where messages come from. "in" and "both" make a bare edge list directed.
        simple: Whether to leave out loops, and merge parallel edges.
    """

    format: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None
    header: int | None = None
    decimal: str | None = None
    ends: tuple[str, ...] | None = None
    molecules: str | None = None
    names: str | None = None
    target: str | None = None
    missing: tuple[str, ...] | None = None
    lists: str | None = None
    ids: str | None = None
    direction: Direction | None = None
    simple: bool | None = None

    def __post_init__(self) -> None:
        given = vars(self)  # spelled in one way from here on
        check_direction(self.direction)
        if self.separator is not None:
            given["separator"] = (SEPARATORS | {r"\t": "\t"}).get(self.separator, self.separator)
            if len(given["separator"]) != 1 or given["separator"] in '"\r\n':
                raise InputError(f"A separator is one character, or: {', '.join(SEPARATORS)}.")
        if self.decimal is not None:
            given["decimal"] = MARKS.get(self.decimal, self.decimal)
            if given["decimal"] not in MARKS.values():
                raise InputError(f"The decimal mark is point or comma, not {quoted(self.decimal)}.")
        if isinstance(given["header"], str) and given["header"].isdecimal():  # a question's answer
            given["header"] = int(given["header"])
        if self.header is not None:
            limits.check_whole(self.header, 0, limits.LINES, "The header's line")
        if self.ends is not None:
            ends = given["ends"].split(",") if isinstance(given["ends"], str) else self.ends
            given["ends"] = tuple(map(str, ends))
            if len(ends) != 2:
                raise InputError("An edge's ends are two columns, such as payer,payee.")
        if self.missing is not None:
            cells = given["missing"]
            cells = cells if isinstance(cells, list | tuple) else str(cells).split(",")
            given["missing"] = tuple(str(cell).strip() for cell in cells if cell != "none")
        for option, ways in (("lists", ("split", "whole")), ("ids", ("shared", "separate"))):
            if given[option] not in (None, *ways):
                raise InputError(f"{option} is {' or '.join(ways)}, not {quoted(given[option])}.")
        try:
            codecs.lookup(self.encoding or "utf-8")
            "".encode(self.encoding or "utf-8")  # hex and zip are codecs too, but not of text
        except (LookupError, ValueError):
            raise InputError(
                f"There is no encoding {quoted(self.encoding)}. Try utf-8, cp1252, gbk or cp932."
            ) from None


class AmbiguousError(InputError):
    """Input that can be read in several ways. `choices` says what each value of `option` gives."""

    def __init__(self, reason: str, choices: dict[str, str], option: str = "format") -> None:
        super().__init__(reason, choices, option)
        self.reason, self.choices, self.option = reason, choices, option

    def __str__(self) -> str:
        ways = ", or ".join(f"{key} for {meaning}" for key, meaning in self.choices.items())
        return f"{self.reason} It is ambiguous, so choose the {self.option}: {ways}."

    def within(self, place: str) -> "AmbiguousError":
        return AmbiguousError(f"{place}: {self.reason}", self.choices, self.option)
