"""Choose a graph and models, and see what many layers do to them."""

from collections.abc import Iterator

from gnnviz import limits
from gnnviz.figures.markup import paragraph
from gnnviz.models.architectures import PRESETS, ModelSpec
from gnnviz.views.depth import figures
from gnnviz.views.depth.state import MOST_MODELS, DepthState
from gnnviz.views.depth.study import DepthStudy, key_of, study
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Pane, Panel, Panes, View, plot
from gnnviz.views.workspace.typed_graph import FROM_EXPLORE

_QUESTIONS = {
    "smoothing": "Do the nodes fade together as layers pile up?",
    "influence": "How much does each node move the ringed one?",
}
_PANELS = {"smoothing": "Over-smoothing", "influence": "Influence"}
_GRAPHS = {
    "barbell": "Barbell",
    "karate": "Karate club",
    "p12": "Path of 12",
    "petersen": "Petersen",
    **{letter: f"Explore's {letter}" for letter in FROM_EXPLORE},
}
_STARTS = {
    "position": "Their place in the picture",
    "random": "Random numbers",
    "own": "Their features",
}
_HINTS = {
    "smoothing": "Slide through the layers. Drag between two nodes to add or remove an edge.",
    "influence": "Numbers are shares, in percent. Click a node to ring it, and drag between two "
    "to add or remove an edge.",
}
_FEW_EDGES = 200


def _study(state: DepthState, host: Host) -> DepthStudy:
    chosen, graph = state.graphs(host.workspace)
    features = host.workspace.features if state.graph in FROM_EXPLORE else None
    key, long = key_of(state, chosen, graph, features), len(graph.edges) > _FEW_EDGES
    return host.jobs.result(key, study, state, chosen, graph, features, long=long)


def _toolbar(state: DepthState, host: Host) -> Iterator[str]:
    graphs = {name: f"Graph: {_GRAPHS.get(name, name[:30])}" for name in (*_GRAPHS, state.graph)}
    chosen = [spec.title for spec in state.models]
    yield c.segments("Show", _PANELS, c.bind(state, "panel"))
    yield c.menu("Graph", graphs, c.calling(state.graph, choose_graph))
    yield _switches(state)
    yield c.popover(
        "Models",
        c.pills(
            f"Side by side, up to {MOST_MODELS}: the presets, and your models in Explore",
            c.named(_offered(state, host)),
            c.calling(chosen, toggle_model),
        ),
        c.row(
            c.select("The nodes start with", _STARTS, c.bind(state, "start")),
            c.number("Seed", c.bind(state, "seed"), 0, limits.SEED),
        ),
    )
    yield c.share_button()
    yield c.history_buttons()


def _switches(state: DepthState) -> str:
    weights = "Off, a layer only aggregates. On, it is the whole untrained network."
    residual = "Each layer's result is added to its input, in place of replacing it."
    return c.checkbox("Random weights", c.bind(state, "weights"), weights) + c.checkbox(
        "Residual", c.bind(state, "residual"), residual
    )


def _offered(state: DepthState, host: Host) -> dict[str, ModelSpec]:
    explores = (model.untrained for model in host.workspace.models)
    return {spec.title: spec for spec in (*PRESETS.values(), *explores, *state.models)}


def _layers(state: DepthState, host: Host) -> Panes:
    slider = c.slider("Layers", c.bind(state, "layer"), 0, limits.LAYERS)
    yield c.row(slider, "" if host.on_page else _switches(state))
    found = _study(state, host)
    chart, caption = figures.curves(found, state.layer)
    yield Pane(figures.cards(found, state.layer), 8.7 if state.models[1:] else 7)
    yield Pane(plot(chart) + paragraph(caption, "faint"), 3.3)
    if host.place != "slide" and not host.recorded:
        unused = " Edge values are not used." if found.chosen.edge_attributes else ""
        yield paragraph(_HINTS[state.panel] + unused, "faint")


def _givens(state: DepthState, host: Host) -> Panes:
    graph = state.graphs(host.workspace)[1]
    yield figures.start(graph, state.node % len(graph) if state.panel == "influence" else None)


def choose_graph(state: DepthState, host: Host, name: str) -> DepthState:
    return state.but(graph=name, edits=(), node=0)


def toggle_model(state: DepthState, host: Host, title: str) -> DepthState:
    """The state with this model added or removed. One too many replaces the oldest."""
    others = [spec for spec in state.models if spec.title != title]
    if len(others) == len(state.models) and title in (offered := _offered(state, host)):
        others.append(offered[title])
    return state.but(models=others[-MOST_MODELS:])


def drag(state: DepthState, host: Host, start: int, end: int) -> DepthState:
    """A click rings a node, and a drag between two adds or removes their edge."""
    if start == end:
        return state.but(node=start)
    directed = state.graphs(host.workspace)[0].directed
    edge = (start, end) if directed or start < end else (end, start)
    return state.but(edits=sorted({*state.edits} ^ {edge}))


DEPTH = View(
    "depth",
    "Depth",
    DepthState,
    Panel(
        "Depth",
        _layers,
        _givens,
        dials=lambda state: {"residual": (False, True), "layer": range(limits.LAYERS + 1)},
    ),
    question=lambda state: _QUESTIONS[state.panel],
    answer=lambda state, host: figures.answer(_study(state, host), state.layer),
    toolbar=_toolbar,
    actions=(choose_graph, toggle_model, drag),
    looks=("panel", "layer"),
)
