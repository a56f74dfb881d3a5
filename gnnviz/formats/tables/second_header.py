"""A row of units, or of more headings, between an edge list's header and its edges."""

from gnnviz.formats.cells import is_blank, number
from gnnviz.formats.reading import AmbiguousError, Reading
from gnnviz.formats.table import Table
from gnnviz.formats.tables.headings import is_heading
from gnnviz.formats.tables.layout import Layout, recurs


def skip_second_header(table: Table, layout: Layout, asked: Reading) -> None:
    """Move the start past a row of units, or a header's second row, if there is one."""
    rows = [row for row in table.sample if row[0] >= layout.start]
    if not layout.header or len(rows) < 2 or rows[0][1] == layout.header[1]:
        return
    (line, cells), below = rows[0], [cells for _, cells in rows[1:]]
    ends = ["".join(cells[end : end + 1]) for end in layout.ends]
    named = tuple(end for end, name in zip(layout.ends, ends, strict=True) if not is_blank(name))
    if len(cells) < 2 or any(number(cell) is not None for cell in cells):
        return
    if named and recurs(table, rows[0], named):
        return

    def above_numbers(column: int) -> bool:
        values = [row[column] for row in below if not is_blank("".join(row[column : column + 1]))]
        return bool(values) and not is_blank(cells[column]) and None not in map(number, values)

    over = {column for column in range(min(len(cells), 100)) if above_numbers(column)}
    plain = all(is_blank(name) or is_heading(name) for name in ends) or set(layout.ends) <= over
    if plain and (over or asked.header is None):
        layout.notes.append(f"Skipped line {line}, as units or a second row of headings.")
        layout.start = line + 1
    elif over and len(below) > 1 and asked.header is None and not asked.format:
        raise AmbiguousError(
            f"Line {line} has only words, where the lines below it have numbers.",
            {str(line): f"line {line} as headings", str(layout.header[0]): "an edge"},
            "header",
        )
