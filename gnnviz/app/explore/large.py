"""Graphs too large to draw: summaries from the workers, shown on the nodes that are looked up."""

from gnnviz import limits
from gnnviz.app import visitors
from gnnviz.app.devices import device_of
from gnnviz.app.session import Explore
from gnnviz.comparison.method import Method
from gnnviz.comparison.methods import BESIDE_WL, WL
from gnnviz.devices import is_gpu
from gnnviz.jobs.placement import PENDING, passes, place
from gnnviz.models.architectures import ModelSpec, TrainedSpec
from gnnviz.views.explore import columns, excerpts
from gnnviz.views.explore.summaries import Subject, Summary, summarise
from gnnviz.views.workspace import Workspace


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
    found = [summary for _, summary in summaries(explore, workspace)]
    return excerpts.contents(workspace, explore.excerpts(workspace), found)
