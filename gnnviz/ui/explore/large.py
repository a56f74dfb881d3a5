"""Graphs too large to draw: summaries from the workers, shown on the nodes that are looked up."""

from typing import Any

import numpy as np

from gnnviz import limits
from gnnviz.architectures import ModelSpec, TrainedSpec
from gnnviz.comparison.answer import Judged
from gnnviz.comparison.method import Method, Result
from gnnviz.comparison.methods import BESIDE_WL, WL
from gnnviz.devices import is_gpu
from gnnviz.jobs.placement import PENDING, passes, place
from gnnviz.state import Workspace
from gnnviz.state.summaries import Subject, Summary, summarise
from gnnviz.ui import visitors
from gnnviz.ui.devices import device_of
from gnnviz.ui.explore import columns
from gnnviz.ui.session import Explore

_CAPTION = (
    "Counts and verdicts are of the whole. Only one neighbourhood is drawn: look up a node, or "
    "click one."
)


def summaries(explore: Explore, workspace: Workspace) -> list[tuple[str, Summary | str]]:
    """Each column's title, with its summary or what to say in its place."""
    background = explore.background
    subject = Subject(
        workspace.graphs,
        workspace.features,
        workspace.edge_labels,
        workspace.depth,
        workspace.delta,
    )
    size = sum(len(graph) + 2 * len(graph.edges) for graph in workspace.graphs)
    long, device = place(passes(size, 40)) == "long", device_of(workspace)

    def ask(column: Method | ModelSpec | TrainedSpec) -> Summary | str:
        exact = isinstance(column, Method)
        key = (subject, column, *((0, "cpu") if exact else (workspace.seed, device)))
        files = {} if isinstance(column, Method) else visitors.current().model_files([column])
        gpu = not exact and is_gpu(device)
        found = background.ask(
            key, summarise, *key, files, seconds=limits.JOB_SECONDS, long=long, gpu=gpu
        )
        if found is PENDING:
            return "Working…"
        return found or background.error(key) or ""

    wl = ask(WL)
    others = [*workspace.models, *map(BESIDE_WL.__getitem__, workspace.tests)]
    found = [wl, *(ask(column) if isinstance(wl, Summary) else "After WL." for column in others)]
    return [(head["title"], one) for head, one in zip(columns.heads(workspace), found, strict=True)]


def ready(explore: Explore, workspace: Workspace) -> list[tuple[str, Summary]]:
    return [
        (title, found)
        for title, found in summaries(explore, workspace)
        if isinstance(found, Summary)
    ]


def contents(explore: Explore, workspace: Workspace) -> columns.Contents:
    """The board's columns for the excerpts. Classes are numbered afresh, to fit on the nodes."""
    excerpts = explore.excerpts(workspace)
    found = [summary for _, summary in summaries(explore, workspace)]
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
        Result(sentence=own) if isinstance(own, str) else own for own in found
    ]
    heads, said = columns.judged(workspace, verdicts)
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
