"""Whether an edge list's first rows are titles, a header or the graph's size, and not edges."""

import re

from gnnviz.errors import counted, quoted
from gnnviz.formats.cells import node_name, number, word
from gnnviz.formats.reading import AmbiguousError
from gnnviz.formats.table import Row, Table
from gnnviz.formats.tables.headings import (
    GENERIC,
    likely_ends,
)
from gnnviz.formats.tables.layout import Layout, recurs

TITLE_LINES = 10


def under_size_line(table: Table, ask: bool, headed: bool) -> Layout | None:
    """The layout, if the first line gives the graph's size, as in programming contests."""
    (line, cells), *rows = table.sample
    if not rows or len(cells) > 3 or not all(c.isdecimal() and len(c) < 10 for c in cells):
        return None
    sizes = list(map(int, cells))
    if len(sizes) == 1 and len(rows) > 1 and len(rows[0][1]) == 1 and rows[0][1][0].isdecimal():
        sizes.append(int(rows.pop(0)[1][0][:10]))
    ends = [number(cell) for _, c in rows for cell in c[:2]]
    if not all(isinstance(end, int) and 0 <= end <= sizes[0] for end in ends):
        return None
    listed = len(rows) if table.complete else table.text.rstrip().count("\n") + 2 - rows[0][0]
    if any(len(c) < 2 for _, c in rows) or (sizes[1:] and sizes[-1] != listed):
        return None
    if len(sizes) == 3 and sizes[0] != sizes[1]:
        return None
    if not headed and (len(cells) == 1 or len(cells) == len(rows[0][1])):
        if not ask or listed < 2 or sizes == [max(e for e in ends if e is not None)]:
            return None
        raise AmbiguousError(
            f"Line {line} may give the graph's size.",
            {
                "edge-list-header": f"{counted(sizes[0], 'node')}, with edges below line {line}",
                "edge-list": f"line {line} as {'an edge' if cells[1:] else 'a node'}",
            },
        )
    return Layout(rows[0][0], notes=[f"Read line {line} as the graph's size."], declared=sizes[0])


def count_titles(table: Table, ask: bool) -> int:
    """How many rows at the top are prose: unlike the rows below, and naming none of their nodes."""
    rows = table.sample
    width = len(rows[-1][1]) if len(rows[-1][1]) > 1 else max(len(c) for _, c in rows[1:] or rows)
    for place, (line, cells) in enumerate(rows[: min(TITLE_LINES, len(rows) - 1)]):
        prose = " ".join(cells)
        set_off = table.text.split("\n", line + 1)[line].strip(" \t,;") == ""
        set_off = set_off and len(rows) > place + 2 and rows[-1][0] - rows[-2][0] == 1
        unlike = len(cells) != width or set_off or prose.endswith(":")
        wordy = re.search(r"[^\W\d]{4}|[^\x00-\u2fff]{2}", prose)
        if width < 2 or not unlike or not wordy or recurs(table, rows[place]):
            return place
        if 1 < len(cells) < 4 and not (set_off or prose.endswith(":")):
            generic = any(GENERIC.fullmatch(word(cell)) for cell in cells)
            if table.separator or not generic:
                return place
        if len(cells) == 1 and " " not in prose and not set_off and not prose.endswith(":"):
            if not ask or any(len(c) == 1 for _, c in rows[place + 1 :]):
                return place
            if not GENERIC.fullmatch(word(prose)):
                raise AmbiguousError(
                    f"Line {line}, {quoted(prose)}, may be a title or a node without edges.",
                    {"edge-list-header": f"line {line} as a title", "edge-list": "a node"},
                )
    return min(TITLE_LINES, len(rows) - 1)


def is_upper_header(rows: list[Row]) -> bool:
    """Whether the first row has words with gaps between, as merged cells above a header leave."""
    cells = rows[0][1]
    words = all(number(cell) is None for cell in cells)
    return len(rows) > 2 and len(cells) > 2 and bool(cells[0]) and not cells[1] and words


def is_header(table: Table, rows: list[Row], ask: bool) -> bool:
    """Whether the first of these rows is a header. With `ask`, doubt raises `AmbiguousError`."""
    (line, cells), below = rows[0], [c for _, c in rows[1:] if len(c) > 1 and c != rows[0][1]]
    if below and len(cells) > 2 and not cells[0]:  # above pandas' index
        return True
    if not below or len(cells) < 2 or any(number(cell) is not None for cell in cells):
        return False
    for column in range(2 if len(cells) < 4 else 0, min(len(cells), 100)):
        values = [c[column] for c in below if len(c) > column and c[column]]
        if (
            values
            and all(number(value) is not None for value in values)
            and cells[column].isalpha()
        ):
            return True
    if recurs(table, rows[0]):
        return False
    generic = [bool(GENERIC.fullmatch(word(cell))) for cell in cells]
    if sum(generic) > 1 and any(generic[:2]):
        return True
    if len(cells) > 2 and generic[0] and all(number(c[0]) is not None for c in below):
        return True
    if (ends := likely_ends(cells)) and len(stem := word(cells[ends[0]])[:-1]) > 3:
        return not any(word(cell).startswith(stem) for c in below for cell in c)
    shapes = {_shape(cell) for c in below for cell in c[:2]}
    lengths = {len(cell) for c in below for cell in c[:2]}
    names = [node_name(cell) for c in below for cell in c[:2]]
    wordy = all(len(word(cell)) > 2 or not cell.isascii() for cell in cells[:2])
    unlike = not shapes.intersection(map(_shape, cells[:2])) or max(lengths) < 3
    # An edge apart from all the others is rare, unless such edges are all that there is.
    linked = len(set(names)) < len(names)
    doubt = linked and ((wordy and (unlike or len(below) > 2)) or any(generic))
    if ask and (
        doubt or (linked and {word(cell) for cell in cells[:2]} in ({"u", "v"}, {"i", "j"}))
    ):
        raise AmbiguousError(
            f"Line {line} may be a header, since {quoted(cells[0])} and {quoted(cells[1])} "
            "appear nowhere else.",
            {
                "edge-list-header": f"line {line} as a header",
                "edge-list": f"line {line} as an edge",
            },
        )
    return False


def _shape(name: str) -> str:
    """A name's pattern of capitals, letters and digits: Aa for Alice, a0 for n12."""
    kinds = ("0" if c.isdigit() else "A" if c.isupper() else "a" for c in name[:50] if c.isalnum())
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))
