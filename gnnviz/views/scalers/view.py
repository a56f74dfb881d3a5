"""The scalers' curves over a degree histogram, and the δ that comes from it."""

from collections.abc import Iterator
from contextlib import suppress

from gnnviz.errors import InputError
from gnnviz.figures.markup import paragraph
from gnnviz.graphs.graph import Collection
from gnnviz.jobs.placement import reading
from gnnviz.views.scalers import curves, figures, tabs
from gnnviz.views.scalers.state import Degrees, ScalersState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell import handovers
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Open, Pane, Panel, Panes, View, plot


def _answer(state: ScalersState, host: Host) -> str:
    histogram = state.degrees_in(host.workspace).histogram
    return curves.answer(histogram, state.alpha, state.delta_in(host.workspace))


def _toolbar(state: ScalersState, host: Host) -> Iterator[str]:
    sources = {None: "Degrees: Explore's graphs", "karate": "Degrees: the karate club"}
    chosen = c.calling("a data set" if state.degrees else state.graph, choose_graph)
    title = "a graph that cannot be read"
    with suppress(InputError):  # which the main figure shows
        title = state.degrees_in(host.workspace).title
    yield c.menu("Degrees", sources, chosen, f"Degrees: {title}")
    yield c.load_button(use_data_set)
    about = "PNA's four aggregators, alone and under this scaler, with this δ."
    yield c.button("Open as a model in Explore", c.call(open_model), about)
    yield c.share_button()
    yield c.history_buttons()


def _curves(state: ScalersState, host: Host) -> Panes:
    degrees, delta = state.degrees_in(host.workspace), state.delta_in(host.workspace)
    yield Pane(plot(curves.curves(degrees.histogram, state.alpha, delta)), 8.5)
    beside = (
        tabs.alpha_slider(state),
        paragraph("A scaler multiplies a node's aggregate by a factor that shows its degree."),
        figures.definition(delta, bool(state.delta)),
        paragraph(f"The degrees are those of {degrees.title}."),
    )
    yield Pane("".join(beside), 3.5)


def choose_graph(state: ScalersState, host: Host, graph: str | None) -> ScalersState:
    return state.but(graph=graph, degrees=None, node=None)


def _degrees_of(collection: Collection) -> Degrees:
    return Degrees.of(collection.title, map(collection.pick, range(collection.count)))


def use_data_set(state: ScalersState, host: Host, key: str) -> ScalersState:
    collection = host.visitor.data_sets.use(key).collection
    return state.but(degrees=host.jobs.run(reading(collection.weight), _degrees_of, collection))


def open_model(state: ScalersState, host: Host) -> Open:
    """Open PNA with this scaler in Explore. δ is fixed, unless it is that of Explore's graphs."""
    fixed = state.delta or state.degrees or state.graph
    delta = state.delta_in(host.workspace) if fixed else None
    return handovers.model(host, tabs.model_of(state), delta)


SCALERS = View(
    "scalers",
    "Scalers",
    ScalersState,
    Panel("Curves", _curves, tabs.given_degrees, dials=lambda state: tabs.ALPHAS),
    question=lambda state: "How much does a scaler make a node's degree count?",
    answer=_answer,
    toolbar=_toolbar,
    tabs=tabs.TABS,
    actions=(choose_graph, use_data_set, open_model, tabs.open_pair),
)
