"""The board for graphs too large to draw: their summaries, shown on a few of their nodes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gnnviz.comparison.answer import Judged
from gnnviz.comparison.method import Method, Result
from gnnviz.views.explore import columns
from gnnviz.views.explore.excerpt import Excerpt
from gnnviz.views.explore.panels import summaries
from gnnviz.views.explore.summaries import Summary
from gnnviz.views.workspace import Workspace

_CAPTION = (
    "Counts and verdicts are of the whole. Only one neighbourhood is drawn: look up a node, or "
    "click one."
)


def contents(
    workspace: Workspace,
    excerpts: Sequence[Excerpt],
    found: Sequence[Summary | str],
    examined: Sequence[Method] = (),
) -> columns.Contents:
    """The board's columns for the excerpts. Classes are numbered afresh, to fit on the nodes."""
    nodes = np.concatenate([excerpts[0].nodes, excerpts[1].nodes + len(workspace.graphs[0])])
    done = [summary for summary in found if isinstance(summary, Summary)]
    depth = len(done[0].classes) - 1 if done else workspace.depth or 3
    small: dict[int, int] = {}  # WL's come first, so later columns leave its numbers alone

    def column(head: dict[str, Any], summary: Summary | str) -> dict[str, Any]:
        if isinstance(summary, str):
            return {**head, "rounds": []}
        rounds = []
        for k, classes in enumerate(summary.classes[:, nodes].tolist()):
            numbers = np.array([small.setdefault(number, len(small)) for number in classes])
            rounds.append(
                {
                    "numbers": numbers.tolist(),
                    "merged": np.unique(numbers[summary.merged[k, nodes]]).tolist(),
                    "count": summary.counts[k],
                    "apart": summary.apart[k] if k < len(summary.apart) else None,
                }
            )
        return {**head, "rounds": rounds}

    sizes = "; ".join(
        f"{n}: {g.size}" for n, g in zip("AB", workspace.graphs, strict=True) if len(g)
    )
    verdicts: list[Judged] = [
        Result(sentence=one) if isinstance(one, str) else one for one in found
    ]
    heads, said = columns.judged(workspace, verdicts, examined)
    return columns.Contents(
        graphs=[excerpt.graph for excerpt in excerpts],
        columns=list(map(column, heads, found)),
        question=columns.question(workspace, about_nodes=False),
        answer=said,
        depth=depth,
        stable=done[0].stable if done else depth,
        selection=[(g, excerpts[g].nodes.tolist().index(v)) for g, v in workspace.selection],
        notes=list(dict.fromkeys(note for summary in done for note in summary.notes)),
        nodes=[excerpt.nodes.tolist() for excerpt in excerpts],
        degrees=[excerpt.degrees.tolist() for excerpt in excerpts],
        caption=f"{sizes}. {_CAPTION}",
    )


def panel(workspace: Workspace, done: summaries.Titled) -> str:
    offsets = (0, len(workspace.graphs[0]))
    chosen = {
        f"{'AB'[g]}:{workspace.graphs[g].names[v]}": offsets[g] + v for g, v in workspace.selection
    }
    return summaries.table(done, chosen) if done else ""
