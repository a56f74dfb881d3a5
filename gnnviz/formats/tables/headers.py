"""Find where an edge list's edges begin, and which columns hold their ends."""

from gnnviz.errors import InputError, quoted
from gnnviz.formats.cells import is_blank, number, word
from gnnviz.formats.frame import column_of, headings_of, place_of
from gnnviz.formats.reading import Reading
from gnnviz.formats.table import Row, Table
from gnnviz.formats.tables.first_rows import (
    TITLE_LINES,
    count_titles,
    is_header,
    is_upper_header,
    under_size_line,
)
from gnnviz.formats.tables.headings import (
    ARROWS,
    TYPES,
    id_columns,
    is_node_table,
    named_ends,
)
from gnnviz.formats.tables.layout import Layout, recurs, under_header

_SIF_RELATIONS = {"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp"}


def find(table: Table, asked: Reading) -> Layout:
    """An edge list's layout. Raises `AmbiguousError` if the first line may be an edge."""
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
        return under_header(rows, 0, named_ends(rows[0][1])) if asked.header else Layout(rows[0][0])
    if (ends := asked.ends) and not any(
        word(end).removeprefix("column").isdecimal() for end in ends
    ):
        for place, (_, cells) in enumerate(rows[:TITLE_LINES]):
            if all(place_of(end, cells) is not None for end in ends):
                return under_header(rows, place, (0, 1))
        above = table.commented()
        return Layout(rows[0][0], above) if above else under_header(rows, 0, (0, 1))
    if layout := _under_named_ends(table):
        return layout
    if ask and not ends and is_node_table(rows[0][1]):
        raise InputError("This is a node table. Load its edges, and give this as the node table.")
    if layout := under_size_line(table, ask, headed) or _under_words(table):
        return layout
    if headed:
        return under_header(rows, 0)
    if (above := table.commented()) and (named := named_ends(above[1])) and max(named) == 1:
        return Layout(rows[0][0], above, named)
    place = count_titles(table, ask)
    if is_upper_header(rows[place:]) and is_header(table, rows[place + 1 :], ask=False):
        place += 1
    if is_header(table, rows[place:], ask):
        return under_header(rows, place)
    if _is_triples(rows[place:]):
        note = "Read each line as a node, a relation and a node."
        return Layout(rows[place][0], ends=(0, 2), notes=[note])
    return Layout(rows[place][0])


def _under_named_ends(table: Table) -> Layout | None:
    """The layout, if one of the first rows has headings such as source and target."""
    for place, row in enumerate(table.sample[:TITLE_LINES]):
        ends = named_ends(row[1])
        certain = ends and not place and [word(row[1][e]) for e in ends] == ["source", "target"]
        # "node1 node2" is an edge, not a header, if those names come up again.
        if ends and (certain or not recurs(table, row, ends)):
            if any(len(r[1]) == len(row[1]) and recurs(table, r) for r in table.sample[:place]):
                return None
            return under_header(table.sample, place, ends)
    return None


def _under_words(table: Table) -> Layout | None:
    """The layout, if the nodes are all numbers and the words above are a title or a header."""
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
    fits = fits or (len(header) > width and bool(id_columns(header)))
    return under_header(rows, top) if fits else Layout(rows[start][0])


def _are_units(cells: list[str], above: list[str]) -> bool:
    units = all(is_blank(cell) or TYPES.fullmatch(cell) for cell in cells[:2])
    return len(above) >= len(cells) and (units or bool(id_columns(above)))


def _is_triples(rows: list[Row]) -> bool:
    """Whether each row is a node, a relation and a node, as in Cytoscape's SIF."""
    if len(rows) < 2 or any(len(cells) not in (1, 3) for _, cells in rows):
        return False
    first, middle, last = ({c[i] for _, c in rows if len(c) == 3} for i in range(3))
    wordy = all(number(cell) is None for cell in middle) and not middle <= ARROWS
    linked = bool(first & last) or middle <= _SIF_RELATIONS
    return wordy and linked and not middle & (first | last)
