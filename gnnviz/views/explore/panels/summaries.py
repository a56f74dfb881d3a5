"""Classes by round, for graphs that are too large to draw."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from gnnviz.figures.markup import row, short

if TYPE_CHECKING:
    from gnnviz.views.explore.summaries import Summary

Titled = Sequence[tuple[str, "Summary"]]


def table(summaries: Titled, nodes: Mapping[str, int]) -> str:
    """The counts, and what becomes of the nodes that were looked up."""
    rows = [row(["Round", *(short(title, 24) for title, _ in summaries)], "th")]
    for k, counts in enumerate(zip(*(summary.counts for _, summary in summaries), strict=True)):
        rows.append(row([str(k), *(f"{count:,}" for count in counts)]))
    for name, node in nodes.items():
        sizes = (
            int((summary.classes[-1] == summary.classes[-1, node]).sum())
            for _, summary in summaries
        )
        label = f"Nodes in the last class of {short(name)}"
        rows.append(row([label, *(f"{size:,}" for size in sizes)], kind="total"))
    if len(nodes) == 2:
        u, v = nodes.values()
        apart = (summary.classes[:, u] != summary.classes[:, v] for _, summary in summaries)
        first = (
            f"round {differ.argmax()}" if differ.any() else "none of these" for differ in apart
        )
        rows.append(row(["The two first differ in", *first], kind="total"))
    return f'<h3>Classes by round</h3><table class="numbers">{"".join(rows)}</table>'
