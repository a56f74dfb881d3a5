"""An audit as a table."""

from collections.abc import Callable
from html import escape

from gnnviz.errors import counted
from gnnviz.figures.markup import row
from gnnviz.studies.audit import Findings


def table(found: Findings, opener: Callable[[int, str], str]) -> str:
    """`opener` makes the markup for the count of a line that has pairs, given its place."""
    unfit = f"Not separated by {counted(found.depth, 'layer')}, though their targets differ"
    rows = [row(["In the data", "Pairs", "Graphs", "What it costs"], "th")]
    for place, line in enumerate(found.lines):
        if line is found.architectures[0]:
            rows.append(f'<tr><th colspan="4">{unfit}</th></tr>')
        count = opener(place, f"{line.count:,}") if line.count else "0"
        rows.append(row([escape(line.title), count, f"{line.graphs:,}", found.cost(line)]))
    return f'<table class="standings audit">{"".join(rows)}</table>'
