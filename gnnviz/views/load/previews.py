"""The Load dialog's picture of a file: its first rows, and the graph that they make."""

from collections.abc import Collection, Sequence
from html import escape

import numpy as np

from gnnviz.figures.markup import row, short
from gnnviz.figures.thumbnails import thumbnail
from gnnviz.formats.preview import Preview
from gnnviz.graphs.graph import Graph

_COLUMNS = 12


def table(preview: Preview, features: Collection[str] = ()) -> str:
    """Each row with its line in the file, under each column's heading and what it is taken for."""
    found, headings = preview.found, preview.headings
    roles = dict.fromkeys(features, "feature") | {
        heading: role
        for role, heading in (
            ("names", found.names),
            ("target", found.target),
            ("molecules", found.molecules),
            *zip(("from", "to"), found.ends or (), strict=False),
        )
        if heading
    }
    single = {heading for heading, role in roles.items() if role != "feature"}
    order = sorted(range(len(headings)), key=lambda i: headings[i] not in single)
    shown = order[:_COLUMNS] if len(headings) > 5 else sorted(order)  # where they can be seen
    more = len(headings) - len(shown)

    def heading(name: str) -> str:
        return f"<b>{roles.get(name, '&nbsp;')}</b>{short(name, 22)}"

    rest, dots = ([f"{more:,} more"], ["…"]) if more else ([], [])
    tops = ["line", *(heading(headings[i]) for i in shown), *rest]
    body = [
        row(
            [
                str(line),
                *(short("".join(cells[i : i + 1]), 22) for i in shown),
                *dots,
            ],
            kind="skipped" if line < (found.header or 0) else "",
        )
        for line, cells in preview.rows
        if line != found.header
    ]
    return (
        f'<div class="file-rows" tabindex="0"><table>{row(tops, "th")}{"".join(body)}</table></div>'
    )


def outcome(graph: Graph, summary: str, notes: Sequence[str]) -> str:
    said = "".join(f"<li>{escape(note)}</li>" for note in notes)
    named = 0 < len(graph) <= 16 and not graph.molecule
    drawing = (
        thumbnail(graph, np.full(len(graph), -1), list(graph.names), letters=3)
        if named
        else thumbnail(graph)
    )
    return (
        f'<div class="as-read">{drawing}'
        f'<div role="status"><p>{escape(summary)}</p><ul>{said}</ul></div></div>'
    )
