"""A matrix whose rows' names are not in the first column, or that has columns of remarks."""

import csv
import io

from gnnviz.errors import quoted
from gnnviz.formats.cells import number
from gnnviz.formats.reading import Reading
from gnnviz.formats.table import Table, table_of


def rearranged(table: Table) -> tuple[Table, list[str]]:
    """The table with the names first and only the nodes' columns after, and notes on the change.

    Any other table comes back as it is.
    """
    header = table.sample[0][1] if table.sample else []
    if len(header) < 4 or table.text.count("\n") > 2 * len(header) + 200:
        return table, []
    first = [cells for _, cells in table.sample[1:]]
    numeric = all(number(cell) is not None for cell in {x for c in first for x in c[1:] if x})
    if numeric and all(header[1:]) and all(len(c) <= len(header) for c in first):
        return table, []  # the usual layout, which need not be read twice
    names = set(header) - {""}
    for key in range(len(header) + 1) if len(first) > 2 else ():
        if all(key < len(cells) and cells[key] in names for cells in first):
            break
    else:
        return table, []
    rows = [cells for _, cells in table.rows()]
    nodes = {cells[key] for cells in rows[1:] if key < len(cells)}
    kept = [i for i, name in enumerate(header) if name in nodes and i != key]
    extra = sorted(set(range(len(header))) - {key, *kept})
    # A column of numbers may belong to a node whose row is missing.
    numbers = any(number(c[i]) is not None for c in first for i in extra if i < len(c))
    ragged = max(map(len, rows)) > max(len(header), key + 1)
    if numbers or ragged or not (key or extra) or not len(kept) == len(nodes) == len(rows) - 1:
        return table, []
    file = io.StringIO()
    writer, above = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL), 0
    for line, cells in table.rows():
        file.write("\n" * (line - above - 1))  # messages keep their line numbers
        writer.writerow(["".join(cells[i : i + 1]) for i in (key, *kept)])
        above = line
    return table_of(file.getvalue(), Reading(decimal=table.decimal)), [
        f"Left out the column {quoted(header[i])}." for i in extra
    ]
