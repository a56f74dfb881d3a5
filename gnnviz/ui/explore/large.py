"""Graphs too large to draw: outlines from the workers, shown on the nodes that are looked up."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from gnnviz import limits
from gnnviz.analysis.numbering import number_model, number_wl
from gnnviz.analysis.sentences import PENDING
from gnnviz.errors import quoted
from gnnviz.figures import outlines as figures
from gnnviz.graphs.graph import Ints
from gnnviz.nn.device import is_gpu
from gnnviz.refinement.colours import Refinement
from gnnviz.specs import ModelSpec, distinct_titles
from gnnviz.ui import visitors, widgets
from gnnviz.ui.devices import device_of
from gnnviz.ui.explore import beyond, columns
from gnnviz.ui.session import Explore
from gnnviz.workspace import outlines
from gnnviz.workspace.outlines import Outline, Subject

_QUICK_EDGES = 20_000
_CAPTION = (
    "Counts and verdicts are of the whole. Only one neighbourhood is drawn: look up a node, or "
    "click one."
)


@dataclass(frozen=True)
class Survey:
    """WL's outline and then each model's, or what to say in its place."""

    titles: list[str]
    outlines: list[Outline | str]

    @property
    def ready(self) -> list[tuple[str, Outline]]:
        pairs = zip(self.titles, self.outlines, strict=True)
        return [(title, own) for title, own in pairs if isinstance(own, Outline)]


def survey(explore: Explore) -> Survey:
    workspace, background = explore.workspace, explore.background
    subject = Subject(workspace.graphs, workspace.features, workspace.edge_labels, workspace.depth)
    long = sum(len(graph) + len(graph.edges) for graph in workspace.graphs) > _QUICK_EDGES

    def ask(key: Any, *call: Any, gpu: bool = False) -> Outline | str:
        found = background.ask(key, *call, seconds=limits.JOB_SECONDS, long=long, gpu=gpu)
        if found is PENDING:
            return f"{background.progress(key)[1]}…"
        return found or background.error(key) or ""

    wl = ask(subject, outlines.of_wl, subject)

    def model(spec: ModelSpec) -> Outline | str:
        if not isinstance(wl, Outline):
            return "After WL."
        settings = (subject, spec, workspace.seed, device_of(workspace))
        files = visitors.current().model_files([spec])
        return ask(
            settings, outlines.of_model, *settings, files, wl.same, gpu=is_gpu(device_of(workspace))
        )

    titles = ["WL", *distinct_titles(workspace.models)]
    return Survey(titles, [wl, *map(model, workspace.models)])


def _ranks(classes: Any) -> Ints:
    return np.unique(classes, return_inverse=True)[1]


def contents(explore: Explore) -> columns.Contents:
    """The board's columns for the excerpts. Classes are numbered afresh, to fit on the nodes."""
    workspace, excerpts, found = explore.workspace, explore.excerpts(), survey(explore)
    nodes = np.concatenate([excerpts[0].nodes, excerpts[1].nodes + len(workspace.graphs[0])])
    wl = found.outlines[0]
    depth, numbers = workspace.depth or 3, []
    if isinstance(wl, Outline):
        depth = len(wl.classes) - 1
        numbers = number_wl(Refinement(tuple(map(_ranks, wl.classes[:, nodes])), None), depth)

    def column(head: dict[str, Any], outline: Outline | str) -> dict[str, Any]:
        if isinstance(outline, str):
            return {**head, "verdict": None, "sentence": outline, "rounds": []}
        rounds = []
        for k, classes in enumerate(outline.classes[:, nodes]):
            own = number_model(_ranks(classes), numbers[k]).numbers
            rounds.append(
                {
                    "numbers": own.tolist(),
                    "merged": np.unique(own[outline.merged[k, nodes]]).tolist(),
                    "count": outline.counts[k],
                    "apart": outline.apart[k] if k < len(outline.apart) else None,
                }
            )
        return {**head, "verdict": outline.verdict, "sentence": outline.sentence, "rounds": rounds}

    heads = [columns.WL_HEAD, *columns.heads(workspace.models, False)]
    sizes = "; ".join(
        f"{n}: {g.size}" for n, g in zip("AB", workspace.graphs, strict=True) if len(g)
    )
    limit = f"2-FWL takes graphs of up to {limits.FWL_NODES} nodes."
    stronger = [column(beyond.FWL_HEAD, limit)] * workspace.fwl
    return columns.Contents(
        graphs=[excerpt.graph for excerpt in excerpts],
        columns=[*map(column, heads, found.outlines), *stronger],
        depth=depth,
        stable=wl.stable if isinstance(wl, Outline) else depth,
        selection=[(g, excerpts[g].nodes.tolist().index(v)) for g, v in workspace.selection],
        notes=list(dict.fromkeys(note for _, own in found.ready for note in own.notes)),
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
    workspace, ready = explore.workspace, survey(explore).ready
    if not ready:
        return
    st.markdown("**Classes by round**")
    left, right = st.columns(2, gap="large")
    with left:
        widgets.plot(figures.growth(ready), "growth")
    with right:
        offsets = (0, len(workspace.graphs[0]))
        chosen = {
            f"{'AB'[g]}:{workspace.graphs[g].names[v]}": offsets[g] + v
            for g, v in workspace.selection
        }
        widgets.figure(figures.table(ready, chosen), "class-counts")
