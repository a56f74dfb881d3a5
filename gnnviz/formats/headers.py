"""Where an edge list's edges begin, and which columns hold their ends."""

import re
from dataclasses import dataclass, field
from itertools import combinations, islice, zip_longest

from gnnviz.errors import InputError, counted, quoted
from gnnviz.formats.cells import is_blank, node_name, number, word
from gnnviz.formats.frame import column_of, headings_of, place_of
from gnnviz.formats.reading import AmbiguousError, Reading
from gnnviz.formats.table import Row, Table
from gnnviz.graphs.roles import is_id

_SOURCES = (
    r"source|src|from|start|head|origin|parent|sender|citing|follower|subject|quelle|von|origen"
)
_TARGETS = (
    r"target|tgt|trg|dst|dest|destination|to|end|tail|child|receiver|recipient|cited|followee"
    r"|object|ziel|nach|cible|destino"
)
_SUFFIX = r"(node|vertex)?(id|name)?"
_THINGS = (
    r"node|vertex|id|user|person|character|actor|protein|gene|name|author|city|station|team"
    r"|player|country|entity|item|word|page|paper|airport|hero|drug|interactor|col|column|var"
)
_HEADINGS = (
    (f"(node)?({_SOURCES}){_SUFFIX}", f"(node)?({_TARGETS}){_SUFFIX}"),
    (f"({_THINGS})(id|name)?[1a](id|name)?", f"({_THINGS})(id|name)?[2b](id|name)?"),
)
_SERIAL = re.compile(r"(edge|link|row)?(id|no|nr|number|index)|t|time(stamp)?|date|year|unnamed0")
_GENERIC = re.compile(
    rf"({_THINGS}|{_SOURCES}|{_TARGETS}|friend|neighbou?r|left|right|first|second|movie|film|group"
    r"|member|employee|manager|product|customer|student|course|edge|link|network|graph|list|data"
    r"|my|ego|alter|weight|type|label|relation|value|tag|hashtag|count)s?(id|name)?"
)
_ROLES = re.compile(  # one node's relation to another of its kind
    rf"({_SOURCES}|{_TARGETS}|friend|neighbou?r|manager|boss|supervisor|reportsto|payer|payee"
    r"|followed|follows|following|other|related)"
    rf"({_THINGS}|account)?"
)
_TYPES = re.compile(r"[(\[].*[)\]]|(?i:text|str(ing)?|int(eger)?|char(acter)?|code|units?|no\.?)")
_SIF_RELATIONS = {"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp"}
_TITLE_LINES = 10
DIRECTIONS = {"directed", "undirected", "mutual"}  # in Gephi's column "Type"
ARROWS = {"-", "--", "->", "<->", "–", "→", "<-", "=>", "-->"}


@dataclass
class Layout:
    start: int  # the line of the first edge
    header: Row | None = None
    ends: tuple[int, int] = (0, 1)
    row_names: bool = False  # a first column, which has no heading
    notes: list[str] = field(default_factory=list)
    declared: int = 0  # nodes, where the first line counts them
    guessed: bool = False  # nothing but their place or their contents speaks for the ends

    @property
    def headings(self) -> list[str]:
        return [""] * self.row_names + self.header[1] if self.header else []


def named_ends(cells: list[str]) -> tuple[int, int] | None:
    words = [word(cell) for cell in cells[:100]]
    for patterns in _HEADINGS:
        first, second = ([i for i, w in enumerate(words) if re.fullmatch(p, w)] for p in patterns)
        if first and second:
            return first[0], second[0]
    return None


def _likely_ends(cells: list[str]) -> tuple[int, int] | None:
    """Pairs of headings that could as well be the names of two nodes."""
    words = [word(cell) for cell in cells[:100]]
    for first, second in (
        *(("^source", "target"), ("^src", "dst"), ("^from", "to"), ("^start", "end")),
        *(("^u$", "v"), ("^i$", "j"), (r"(?<=\D{4})1$", "2"), (r"(?<=\D{4})a$", "b")),
    ):
        for place, heading in enumerate(words):
            if (other := re.sub(first, second, heading)) != heading and other in words:
                return place, words.index(other)
    return None


def one_kind(headings: list[str]) -> bool:
    """Whether two headings say that their columns hold nodes of the same kind."""
    stems = {re.sub(r"\d|id$", "", word(heading)) for heading in headings}
    paired = len(stems) == 1 or named_ends(headings) or _likely_ends(headings)
    return bool(paired) or any(map(_ROLES.fullmatch, stems))


def is_heading(cell: str) -> bool:
    """Whether a cell reads as a column's heading, type or unit, more than as a node's name."""
    return bool(_GENERIC.fullmatch(word(cell)) or _TYPES.fullmatch(cell))


def _is_node_table(cells: list[str]) -> bool:
    words = [word(cell) for cell in cells[:100]]
    return words[0] == "id" and "label" in words and not named_ends(cells)


def find(table: Table, asked: Reading) -> Layout:
    """Doubt about the first line is an error, unless the format or the header was chosen."""
    layout = _layout(table, asked)
    top = layout.header[0] if layout.header else layout.start
    table.begins(table.sample[0][0] if layout.declared else top)
    width = max(len(cells) for line, cells in table.sample if line >= min(top, table.sample[-1][0]))
    headings = headings_of(layout.headings, width)
    if asked.ends:
        # "1,2" are headings if both are, and otherwise numbers.
        numbers = all(map(str.isdecimal, asked.ends)) and not set(asked.ends) <= set(headings)
        names = headings_of([], len(headings)) if numbers else headings
        a, b = (column_of(end, names, "for an edge's end") for end in asked.ends)
        if a == b:
            raise InputError(f"An edge's ends are two columns, not {quoted(headings[a])} twice.")
        layout.ends = a, b
    elif layout.guessed and len(headings) > 2:
        layout.notes.append(f"Edges join {' to '.join(quoted(headings[e]) for e in layout.ends)}.")
    return layout


def _layout(table: Table, asked: Reading) -> Layout:
    rows, ask = table.sample, not asked.format
    headed = asked.format == "edge-list-header"
    if asked.header is not None:
        return _header(rows, 0, named_ends(rows[0][1])) if asked.header else Layout(rows[0][0])
    if (ends := asked.ends) and not any(
        word(end).removeprefix("column").isdecimal() for end in ends
    ):
        for place, (_, cells) in enumerate(rows[:_TITLE_LINES]):
            if all(place_of(end, cells) is not None for end in ends):
                return _header(rows, place, (0, 1))
        above = table.commented()
        return Layout(rows[0][0], above) if above else _header(rows, 0, (0, 1))
    if layout := _named(table):
        return layout
    if ask and not ends and _is_node_table(rows[0][1]):
        raise InputError("This is a node table. Load its edges, and give this as the node table.")
    if layout := _counted(table, ask, headed) or _above_numbers(table):
        return layout
    if headed:
        return _header(rows, 0)
    if (above := table.commented()) and (named := named_ends(above[1])) in ((0, 1), (1, 0)):
        return Layout(rows[0][0], above, named or (0, 1))
    place = _titles(table, ask)
    if _is_upper_header(rows[place:]) and _is_header(table, rows[place + 1 :], ask=False):
        place += 1
    if _is_header(table, rows[place:], ask):
        return _header(rows, place)
    if _is_triples(rows[place:]):
        note = "Read each line as a node, a relation and a node."
        return Layout(rows[place][0], ends=(0, 2), notes=[note])
    return Layout(rows[place][0])


def recurs(table: Table, row: Row, columns: tuple[int, ...] = (0, 1)) -> bool:
    """Whether a name in this row comes up in a later one that is not just a copy of it."""
    line, cells = row
    names = {cells[i] for i in columns if i < len(cells)} - {""}
    if any(names.intersection(c) and c != cells for n, c in table.sample if n > line):
        return True
    if table.complete:
        return False
    *above, rest = table.text.split("\n", line)
    rest = rest.replace(above[-1] + "\n", "")
    escaped = (re.escape(name[:200]) for name in names)
    return any(re.search(rf"{x}(?<!\w{x})(?!\w)", rest) for x in escaped)


def _header(rows: list[Row], place: int, ends: tuple[int, int] | None = None) -> Layout:
    line, cells = header = rows[place]
    below = [row for row in rows[place + 1 :] if row[1] != cells]
    if not below:
        return Layout(rows[-1][0] + 1, header, ends or (0, 1))
    notes = [] if ends else [f"Read line {line} as a header."]
    shift = _has_row_names([c for _, c in below], len(cells))
    notes += ["Read the first column, which has no heading, as row names."] * shift
    serial = len(cells) > 2 and (not cells[0] or _SERIAL.fullmatch(word(cells[0])))
    usual = (1, 2) if serial else (0, 1)
    likely = _likely_ends(cells) or _id_columns(cells)
    a, b = ends or likely or _shared([c[shift:] for _, c in below], usual)
    return Layout(line + 1, header, (a + shift, b + shift), shift, notes, guessed=not ends)


def _shared(rows: list[list[str]], usual: tuple[int, int]) -> tuple[int, int]:
    """The usual ends, unless they have no name in common and two other columns of words have."""
    columns = [set(column) - {""} for column in islice(zip_longest(*rows, fillvalue=""), 20)]
    wordy = [i for i, own in enumerate(columns) if len(own) > 2 and not any(map(number, own))]
    common = {(a, b): len(columns[a] & columns[b]) for a, b in combinations(wordy, 2)}
    best = max(common, key=common.__getitem__, default=usual)
    apart = usual[1] < len(columns) and not columns[usual[0]] & columns[usual[1]]
    return best if apart and common.get(best, 0) > 1 else usual


def _has_row_names(rows: list[list[str]], headings: int) -> bool:
    """R writes no heading above its row names, and pandas prints none above its index."""
    firsts = [cells[0] for cells in rows]
    if any(len(cells) != headings + 1 for cells in rows) or len(set(firsts)) < len(rows):
        return False
    lasts = [number(cells[-1]) for cells in rows]
    counting = firsts in ([str(i + start) for i in range(len(rows))] for start in (0, 1))
    weights = headings == 2 and any(isinstance(last, float) for last in lasts)
    return (counting and not weights) or all(last is None for last in lasts)


def _named(table: Table) -> Layout | None:
    for place, row in enumerate(table.sample[:_TITLE_LINES]):
        ends = named_ends(row[1])
        certain = ends and not place and [word(row[1][e]) for e in ends] == ["source", "target"]
        # "node1 node2" is an edge, not a header, if those names come up again.
        if ends and (certain or not recurs(table, row, ends)):
            if any(len(r[1]) == len(row[1]) and recurs(table, r) for r in table.sample[:place]):
                return None
            return _header(table.sample, place, ends)
    return None


def _counted(table: Table, ask: bool, headed: bool) -> Layout | None:
    """A first line that counts the nodes, or the nodes and edges, as in programming contests."""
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


def _above_numbers(table: Table) -> Layout | None:
    """Words above nothing but numbers are a title or a header."""
    rows = table.sample
    numeric = [len(c) > 1 and all(number(x) is not None for x in c[:2]) for _, c in rows]
    start = numeric.index(True) if True in numeric else 0
    if not 0 < start <= 5 or any(number(c[0]) is not None for _, c in rows[:start]):
        return None
    # A row of units lies between the header and the numbers.
    top = (
        start - 2 if start > 1 and _are_units(rows[start - 1][1], rows[start - 2][1]) else start - 1
    )
    header = rows[top][1]
    rest = zip(numeric[start:], rows[start:], strict=True)
    if not all(flag for flag, (_, c) in rest if c[1:] and c != header):
        return None
    if any(recurs(table, row) for row in rows[:start] if len(row[1]) == len(rows[start][1])):
        return None
    width = len(rows[start][1])
    # Rows lose the empty cells at their ends, so a header of ids may be wider than they are.
    fits = len(header) == width or len(header) == width - 1 > 1
    fits = fits or (len(header) > width and bool(_id_columns(header)))
    return _header(rows, top) if fits else Layout(rows[start][0])


def _are_units(cells: list[str], above: list[str]) -> bool:
    units = all(is_blank(cell) or _TYPES.fullmatch(cell) for cell in cells[:2])
    return len(above) >= len(cells) and (units or bool(_id_columns(above)))


def _id_columns(cells: list[str]) -> tuple[int, int] | None:
    """The places of headings such as user_id and movie_id, if there are just two."""
    ids = [
        i for i, cell in enumerate(cells) if is_id(cell, ()) and not _SERIAL.fullmatch(word(cell))
    ]
    return (ids[0], ids[1]) if len(ids) == 2 else None


def _titles(table: Table, ask: bool) -> int:
    """How many rows at the top are prose: unlike the rows below, and naming none of their nodes."""
    rows = table.sample
    width = len(rows[-1][1]) if len(rows[-1][1]) > 1 else max(len(c) for _, c in rows[1:] or rows)
    for place, (line, cells) in enumerate(rows[: min(_TITLE_LINES, len(rows) - 1)]):
        prose = " ".join(cells)
        set_off = table.text.split("\n", line + 1)[line].strip(" \t,;") == ""
        set_off = set_off and len(rows) > place + 2 and rows[-1][0] - rows[-2][0] == 1
        unlike = len(cells) != width or set_off or prose.endswith(":")
        wordy = re.search(r"[^\W\d]{4}|[^\x00-\u2fff]{2}", prose)
        if width < 2 or not unlike or not wordy or recurs(table, rows[place]):
            return place
        if 1 < len(cells) < 4 and not (set_off or prose.endswith(":")):
            generic = any(_GENERIC.fullmatch(word(cell)) for cell in cells)
            if table.separator or not generic:
                return place
        if len(cells) == 1 and " " not in prose and not set_off and not prose.endswith(":"):
            if not ask or any(len(c) == 1 for _, c in rows[place + 1 :]):
                return place
            if not _GENERIC.fullmatch(word(prose)):
                raise AmbiguousError(
                    f"Line {line}, {quoted(prose)}, may be a title or a node without edges.",
                    {"edge-list-header": f"line {line} as a title", "edge-list": "a node"},
                )
    return min(_TITLE_LINES, len(rows) - 1)


def _is_upper_header(rows: list[Row]) -> bool:
    """Whether the first row has words with gaps between, as merged cells above a header leave."""
    cells = rows[0][1]
    words = all(number(cell) is None for cell in cells)
    return len(rows) > 2 and len(cells) > 2 and bool(cells[0]) and not cells[1] and words


def _shape(name: str) -> str:
    """Aa for Alice, a0 for n12."""
    kinds = ("0" if c.isdigit() else "A" if c.isupper() else "a" for c in name[:50] if c.isalnum())
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))


def _is_header(table: Table, rows: list[Row], ask: bool) -> bool:
    (line, cells), below = rows[0], [c for _, c in rows[1:] if len(c) > 1 and c != rows[0][1]]
    if below and len(cells) > 2 and not cells[0]:  # above pandas' index
        return True
    if not below or len(cells) < 2 or any(number(cell) is not None for cell in cells):
        return False
    for column in range(2 * (len(cells) < 4), min(len(cells), 100)):
        values = [c[column] for c in below if len(c) > column and c[column]]
        if (
            values
            and all(number(value) is not None for value in values)
            and cells[column].isalpha()
        ):
            return True
    if recurs(table, rows[0]):
        return False
    generic = [bool(_GENERIC.fullmatch(word(cell))) for cell in cells]
    if sum(generic) > 1 and any(generic[:2]):
        return True
    if len(cells) > 2 and generic[0] and all(number(c[0]) is not None for c in below):
        return True
    if (ends := _likely_ends(cells)) and len(stem := word(cells[ends[0]])[:-1]) > 3:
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


def _is_triples(rows: list[Row]) -> bool:
    """As in Cytoscape's SIF: the third column names nodes, and the second never does."""
    if len(rows) < 2 or any(len(cells) not in (1, 3) for _, cells in rows):
        return False
    first, middle, last = ({c[i] for _, c in rows if len(c) == 3} for i in range(3))
    wordy = all(number(cell) is None for cell in middle) and not middle <= ARROWS
    linked = bool(first & last) or middle <= _SIF_RELATIONS
    return wordy and linked and not middle & (first | last)
