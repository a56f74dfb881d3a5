"""Census: how many pairs of a collection each method confuses, and which."""

from collections.abc import Iterator

from gnnviz import limits
from gnnviz.comparison.methods import BESIDE_WL, served
from gnnviz.errors import counted
from gnnviz.figures.markup import paragraph
from gnnviz.graphs.features import BUILT_IN, NO_EDGE_LABELS, UNIFORM, choice_of, together
from gnnviz.graphs.graph import Graph
from gnnviz.models.architectures import AGGREGATOR
from gnnviz.studies.census.catalogue import COLLECTIONS
from gnnviz.studies.training.catalogue import DATA_SET
from gnnviz.views.census import figures, tabs
from gnnviz.views.census.state import CENSUS_METHODS, CensusState
from gnnviz.views.census.study import census, feature_choices, first_graph
from gnnviz.views.shell import controls as c
from gnnviz.views.shell import givens, handovers
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.names import MODULE, method_of, model_name
from gnnviz.views.shell.view import Pane, Panel, Panes, View, plot

TITLES = {name: entry.title for name, entry in COLLECTIONS.items()} | {
    DATA_SET: "Your own collection"
}
_PAIRS = {False: "Compare: all pairs", True: "Compare: 0–1, 2–3, …"}


def _toolbar(state: CensusState, host: Host) -> Iterator[str]:
    first = first_graph(state, host)
    yield c.menu("Collection", TITLES, c.calling(state.collection, choose_collection))
    if state.collection == DATA_SET:
        yield c.load_button(use_data_set)
    offered = feature_choices(state, first)
    default = choice_of(first.features) if first and first.features else UNIFORM
    features = c.bind(state, "features")
    features = features if features.value in offered else features._replace(value=default)
    yield c.menu("Features", {name: f"Features: {name}" for name in offered}, features)
    yield c.menu("Pairs", _PAIRS, c.bind(state, "pairs"))
    methods = {
        name: method_of(name).title
        for name in (*(MODULE + name for name in served.names()), *CENSUS_METHODS, *state.methods)
    }
    label = f"To set against WL, with up to {limits.MODELS} networks"
    typed = c.text(
        "Add a network with this aggregator",
        c.calling("", add_aggregator),
        placeholder="max(x) - min(x)",
    )
    yield c.popover(
        "Methods", c.pills(label, methods, c.calling(state.methods, toggle_method)), typed
    )
    yield c.popover("Settings", *_settings(state, host, first))
    yield c.share_button()
    yield c.history_buttons()


def _settings(state: CensusState, host: Host, first: Graph | None) -> Iterator[str]:
    about = "Leave it empty to run exact methods until stable, and networks one layer past WL."
    yield c.row(
        c.number(
            "Layers", c.bind(state, "layers"), 1, limits.LAYERS, empty="Automatic", help=about
        ),
        c.number("Seed", c.bind(state, "seed"), 0, limits.SEED),
        handovers.device_menu(host),
    )
    if first and first.edge_attributes:
        options = {None: "as the features imply"} | c.named(
            [NO_EDGE_LABELS, *first.edge_attributes]
        )
        yield c.row(c.select("Edge labels", options, c.bind(state, "edge_labels")))


def counts(state: CensusState, host: Host) -> Panes:
    _, collection, tally = census(state, host)
    yield Pane(figures.table(tally), 6.6)
    yield Pane(plot(figures.plot(tally)), 5.4)
    said = [f"{tally.title}: {counted(collection.count, 'graph')}.", tally.about_duplicates()]
    if tally.options.features and tally.options.features in BUILT_IN:
        said.append(f"Features: {BUILT_IN[tally.options.features]}.")
    if tally.device:
        said.append(f"The networks ran on the {tally.device_title}.")
    yield paragraph(" ".join([*said, *tally.notes, *tally.about_leads()]))


def _main(state: CensusState, host: Host) -> Panes:
    if state.collection in COLLECTIONS and host.on_page:
        yield paragraph(COLLECTIONS[state.collection].look_for)
    yield from counts(state, host)


def _givens(state: CensusState, host: Host) -> Panes:
    methods = (method_of(name).title for name in ("wl", *state.methods))
    yield givens.cards(
        ("Graphs", givens.words(TITLES[state.collection])), ("Methods", givens.each(methods))
    )


def choose_collection(state: CensusState, host: Host, name: str) -> CensusState:
    listed = name in COLLECTIONS and COLLECTIONS[name].pairs
    return state.but(collection=name, pairs=listed, features=None, edge_labels=None, first_pair=0)


def use_data_set(state: CensusState, host: Host, key: str) -> CensusState:
    """The state with this data set. The chosen features stay, as long as its graphs have them."""
    features = together(host.visitor.data_sets.use(key).data_set.features) or state.features
    return state.but(collection=DATA_SET, data_set=key, features=features, first_pair=0)


def toggle_method(state: CensusState, host: Host, name: str) -> CensusState:
    """The state with this method added or removed. One network too many replaces the oldest."""
    chosen = [other for other in state.methods if other != name]
    if name not in state.methods:
        chosen.append(name)
    surplus = [other for other in chosen if other not in BESIDE_WL][: -limits.MODELS]
    return state.but(methods=[other for other in chosen if other not in surplus])


def add_aggregator(state: CensusState, host: Host, text: str) -> CensusState:
    name = model_name(AGGREGATOR + text)
    return state if name in state.methods else toggle_method(state, host, name)


CENSUS = View(
    "census",
    "Census",
    CensusState,
    Panel("Census", _main, _givens),
    question=lambda state: "How many pairs of graphs does each method confuse?",
    answer=lambda state, host: census(state, host).tally.answer(),
    toolbar=_toolbar,
    tabs=tabs.TABS,
    actions=(
        choose_collection,
        use_data_set,
        toggle_method,
        add_aggregator,
        handovers.choose_device,
        *tabs.ACTIONS,
    ),
    looks=("tab", "browsed", "cell", "first_pair"),
)
