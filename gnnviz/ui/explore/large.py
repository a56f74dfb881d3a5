"""Graphs too large to draw: summaries from the workers, shown on the nodes that are looked up."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from gnnviz import limits
from gnnviz.architectures import ModelSpec, TrainedSpec
from gnnviz.comparison.method import Method
from gnnviz.comparison.methods import BESIDE_WL, WL
from gnnviz.devices import is_gpu
from gnnviz.errors import quoted
from gnnviz.figures import summaries as figures
from gnnviz.jobs.placement import PENDING, passes, place
from gnnviz.state.summaries import Subject, Summary, summarise
from gnnviz.ui import visitors, widgets
from gnnviz.ui.devices import device_of
from gnnviz.ui.explore import columns
from gnnviz.ui.session import Explore

_CAPTION = (
    "Counts and verdicts are of the whole. Only one neighbourhood is drawn: look up a node, or "
    "click one."
)


def summaries(explore: Explore) -> list[tuple[str, Summary | str]]:
    """Each column's title, with its summary or what to say in its place."""
    workspace, background = explore.workspace, explore.background
    subject = Subject(workspace.graphs, workspace.features, workspace.edge_labels, workspace.depth)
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
            return f"{background.progress(key)[1]}…"
        return found or background.error(key) or ""

    wl = ask(WL)
    others = [*workspace.models, *map(BESIDE_WL.__getitem__, workspace.tests)]
    found = [wl, *(ask(column) if isinstance(wl, Summary) else "After WL." for column in others)]
    return [(head["title"], one) for head, one in zip(columns.heads(workspace), found, strict=True)]


def ready(explore: Explore) -> list[tuple[str, Summary]]:
    return [(title, found) for title, found in summaries(explore) if isinstance(found, Summary)]


def contents(explore: Explore) -> columns.Contents:
    """The board's columns for the excerpts. Classes are numbered afresh, to fit on the nodes."""
    workspace, excerpts = explore.workspace, explore.excerpts()
    found = [summary for _, summary in summaries(explore)]
    nodes = np.concatenate([excerpts[0].nodes, excerpts[1].nodes + len(workspace.graphs[0])])
    done = [summary for summary in found if isinstance(summary, Summary)]
    depth = len(done[0].classes) - 1 if done else workspace.depth or 3
    small: dict[int, int] = {}  # WL's come first, so later columns leave its numbers alone

    def column(head: dict[str, Any], summary: Summary | str) -> dict[str, Any]:
        if isinstance(summary, str):
            return {**head, "verdict": None, "sentence": summary, "rounds": []}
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
        return {**head, "verdict": summary.verdict, "sentence": summary.sentence, "rounds": rounds}

    sizes = "; ".join(
        f"{n}: {g.size}" for n, g in zip("AB", workspace.graphs, strict=True) if len(g)
    )
    return columns.Contents(
        graphs=[excerpt.graph for excerpt in excerpts],
        columns=list(map(column, columns.heads(workspace), found)),
        depth=depth,
        stable=done[0].stable if done else depth,
        selection=[(g, excerpts[g].nodes.tolist().index(v)) for g, v in workspace.selection],
        notes=list(dict.fromkeys(note for summary in done for note in summary.notes)),
        degrees=[excerpt.degrees.tolist() for excerpt in excerpts],
        caption=f"{sizes}. " * (not explore.account) + _CAPTION,
    )


def look_up(explore: Explore) -> None:
    """A field for each graph."""
    workspace = explore.workspace

    def find(g: int, name: str) -> None:
        others = tuple(own for own in explore.workspace.selection if own[0] != g)
        names = explore.workspace.graphs[g].names
        if not (name := name if name in names else name.strip()):
            explore.change(selection=others)
        elif name in names:
            explore.change(selection=(*others, (g, names.index(name))))
        else:
            explore.problem = (
                f"Graph {'AB'[g]} has no node {quoted(name)}. Its first is {quoted(names[0])}."
            )

    for g, graph in enumerate(workspace.graphs):
        if len(graph):
            chosen = [graph.names[v] for own, v in workspace.selection if own == g]
            st.text_input(
                f"Look up a node of {'AB'[g]}",
                placeholder=f"Look up a node of {'AB'[g]}",
                label_visibility="collapsed",
                width=170,
                **widgets.bound(f"look-up-{g}", "".join(chosen[-1:]), partial(find, g)),
            )


def below(explore: Explore) -> None:
    """In place of the tabs."""
    workspace, done = explore.workspace, ready(explore)
    if not done:
        return
    st.markdown("**Classes by round**")
    left, right = st.columns(2, gap="large")
    with left:
        widgets.plot(figures.growth(done), "growth")
    with right:
        offsets = (0, len(workspace.graphs[0]))
        chosen = {
            f"{'AB'[g]}:{workspace.graphs[g].names[v]}": offsets[g] + v
            for g, v in workspace.selection
        }
        widgets.figure(figures.table(done, chosen), "class-counts")
