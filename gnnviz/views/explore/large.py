"""Graphs too large to draw: summaries from the workers, shown on the nodes that are looked up."""

from gnnviz.comparison.method import Method
from gnnviz.comparison.methods import BESIDE_WL, WL
from gnnviz.devices import is_gpu
from gnnviz.errors import InputError
from gnnviz.jobs.placement import PENDING, passes, place
from gnnviz.models.architectures import ModelSpec, TrainedSpec
from gnnviz.views.explore import columns, excerpts
from gnnviz.views.explore.excerpt import around
from gnnviz.views.explore.summaries import Subject, Summary, summarise
from gnnviz.views.shell.host import Host
from gnnviz.views.workspace.analysis import modules_of


def summaries(host: Host) -> list[tuple[str, Summary | str]]:
    """Each column's title, with its summary or what to say in its place."""
    w, device = host.workspace, host.device
    subject = Subject(w.graphs, w.features, w.edge_labels, w.depth, w.delta)
    size = sum(len(graph) + 2 * len(graph.edges) for graph in w.graphs)
    long = place(passes(size, 40)) == "long"

    def ask(column: Method | ModelSpec | TrainedSpec) -> Summary | str:
        exact = isinstance(column, Method) and column.kind != "module"
        key = (subject, column, *((0, "cpu") if exact else (w.seed, device)))
        files = {} if isinstance(column, Method) else host.visitor.model_files([column])
        gpu = not exact and is_gpu(device)
        try:
            found = host.jobs.poll(key, summarise, *key, files, long=long, gpu=gpu)
        except InputError as error:
            return str(error)
        return "Working…" if found is PENDING else found

    wl = ask(WL)
    others = [*w.models, *modules_of(w), *map(BESIDE_WL.__getitem__, w.tests)]
    found = [wl, *(ask(column) if isinstance(wl, Summary) else "After WL." for column in others)]
    return [(head["title"], one) for head, one in zip(columns.heads(w), found, strict=True)]


def ready(host: Host) -> list[tuple[str, Summary]]:
    return [(title, found) for title, found in summaries(host) if isinstance(found, Summary)]


def contents(host: Host) -> columns.Contents:
    graphs, selection = key = host.workspace.graphs, host.workspace.selection
    if host.cache.get("excerpts", [None])[0] != key:
        centres = [[node for side, node in selection if side == g] for g in (0, 1)]
        host.cache["excerpts"] = key, list(map(around, graphs, centres))
    found = [summary for _, summary in summaries(host)]
    return excerpts.contents(host.workspace, host.cache["excerpts"][1], found)
