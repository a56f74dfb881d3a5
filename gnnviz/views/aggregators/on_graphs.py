"""The tabs that compare aggregators on graphs, each in a network that is otherwise the same."""

from html import escape

import numpy as np

from gnnviz.comparison.answer import badge
from gnnviz.errors import InputError, OverflowedError, UndefinedError, counted
from gnnviz.figures import palette
from gnnviz.figures.markup import paragraph, row, short, tag
from gnnviz.figures.plots import LEGEND, axis, chart
from gnnviz.figures.thumbnails import thumbnail
from gnnviz.graphs.direction import degrees_of
from gnnviz.models.aggregation.scalers import SCALERS
from gnnviz.models.architectures import AGGREGATOR
from gnnviz.studies.aggregators.line_up import models
from gnnviz.studies.aggregators.whole_graph import spread
from gnnviz.studies.census.catalogue import COLLECTIONS
from gnnviz.studies.training.catalogue import DATA_SET
from gnnviz.views.aggregators import cards, results
from gnnviz.views.aggregators.multiples import small_multiples
from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.census.state import CensusState
from gnnviz.views.census.view import TITLES
from gnnviz.views.shell import controls as c
from gnnviz.views.shell.handovers import EXPLORE
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.render import problem
from gnnviz.views.shell.view import Open, Pane, Panel, Panes, plot

_GROUP = "Graphs"
_NETWORK = (
    "Each aggregator is put into the same network, with the same random weights. It keeps a "
    "node's own state apart from its neighbours'. Each message first passes through a small MLP, "
    "so the network may part two neighbourhoods whose raw numbers tie."
)
_MESSAGES = {"uniform": "Uniform, from 0 to 1", "normal": "Standard normal"}
_STARTS = {
    "degree": "Its degree",
    "one": "1 on the first node, else 0",
    "random": "A random number",
}


def _graphs(state: AggregatorsState, host: Host) -> Panes:
    drawn = (thumbnail(graph, plain=True) for graph in host.drawn().graphs if len(graph))
    yield Pane(tag("div", *drawn, class_="compared"), 3)


def _pair(state: AggregatorsState, host: Host) -> Panes:
    yield from _graphs(state, host)
    verdicts, wl = results.pair(state, host), host.analysis().results[0]
    rows = [row(["WL", tag("b", badge(wl, "round")), escape(wl.sentence)])]
    for place, found in enumerate(verdicts):
        verdict = tag("b", badge(found.result, "layer")) if found.result else "no value"
        why = found.result.sentence if found.result else found.error
        rows.append(row([cards.title(place, found.aggregator), verdict, escape(why)]))
    button = (
        c.button("Open these networks in Explore", c.call(open_networks)) if host.on_page else ""
    )
    yield Pane(tag("table", *rows, class_="line-up") + c.row(button), 9)


def _census(state: AggregatorsState, host: Host) -> Panes:
    load = c.load_button(census_of) if state.collection == DATA_SET and host.on_page else ""
    more = c.button("Open in Census, with the pairs", c.call(open_census)) if host.on_page else ""
    yield c.row(c.menu("Collection", TITLES, c.bind(state, "collection")), load, more)
    counts = results.census(state, host)
    tally = counts[0].tally
    wl, most = tally.rows[0].at(tally.depth), max(tally.pairs, 1)

    def bar(count: int, colour: str) -> str:
        width = f"width:{np.log1p(count) / np.log1p(most):.1%};background:{colour}"
        return tag("i", class_="bar", style=width)

    rows = [row(["", "Its network confuses", "", "With perfect weights, at least"], "th")]
    rows.append(row(["WL", f"{wl:,}", bar(wl, palette.CONTEXT), ""]))
    for place, found in enumerate(counts):
        cells = [escape(found.error), ""]
        if found.network:
            count = found.network.at(tally.depth)
            cells = [f"{count:,}", bar(count, palette.MODELS[place])]
        rows.append(
            row([cards.title(place, found.aggregator), *cells, f"{found.ideal.at(tally.depth):,}"])
        )
    said = f"Of {counted(tally.pairs, 'pair')}, after {counted(tally.depth, 'layer')}."
    said += " The bars are logarithmic."
    yield tag("table", *rows, class_="line-up counts") + paragraph(
        f"{said} {tally.about_duplicates()}", "faint"
    )


def _growth(state: AggregatorsState, host: Host) -> Panes:
    yield c.row(c.select("The messages are", _MESSAGES, c.bind(state, "messages")))
    growths = results.growths(state, host)
    traces = [
        {
            "x": found.degrees,
            "y": [size or None for size in found.size],
            "name": f"{place + 1} {short(found.aggregator.title, 24)}",
            "mode": "lines+markers",
            "line": {
                "color": palette.MODELS[place],
                "dash": palette.DASHES[place % len(palette.DASHES)],
            },
        }
        for place, found in enumerate(growths)
    ]
    size = axis("size of the output (root mean square)", type="log", exponentformat="power")
    # A product leaves the plot long before the others have shown their slopes.
    logs = np.log10([value for found in growths for value in found.size if value] or [1])
    size["range"] = [max(logs.min(), -3) - 0.1, min(logs.max(), 4) + 0.1]
    degree = axis(
        "neighbours", type="log", tickvals=max((found.degrees for found in growths), key=len)
    )
    yield plot(chart(traces, 380, xaxis=degree, yaxis=size, **LEGEND))
    yield "".join(problem(found.error) for found in growths)


def _whole_graph(state: AggregatorsState, host: Host) -> Panes:
    graphs = {
        name: graph for name, graph in zip("AB", host.drawn().graphs, strict=True) if len(graph)
    }
    if not graphs:
        raise InputError("Draw or load a graph in Explore first.")
    graph = graphs.get(state.graph) or next(iter(graphs.values()))
    which = c.captioned(
        "Explore's graph", c.segments("Explore's graph", c.named(graphs), c.bind(state, "graph"))
    )
    kinds = c.segments("Panels", c.named(["aggregators", "scalers"]), c.bind(state, "panels"))
    yield c.row(
        which if len(graphs) > 1 else "",
        c.captioned("A panel for each of the", kinds),
        c.select("A node starts with", _STARTS, c.bind(state, "start")),
        c.slider("Steps", c.bind(state, "steps"), 0, 20),
        c.checkbox("A node is its own neighbour", c.bind(state, "self_loops")),
    )
    start = {
        "degree": degrees_of(graph),
        "one": np.arange(len(graph)) == 0,
        "random": np.random.default_rng(0).integers(0, 10, len(graph)),
    }[state.start].astype(float)
    choices = {chosen.title: (chosen.text, "identity") for chosen in state.chosen}
    if state.panels == "scalers":
        choices = {f"mean × {scaler}": ("mean", scaler) for scaler in SCALERS}
    panels, faults = {"At the start": spread(graph, start, "sum", "identity", 0, False)}, []
    for title, (text, scaler) in choices.items():
        try:
            panels[title] = spread(graph, start, text, scaler, state.steps, state.self_loops)
        except (OverflowedError, UndefinedError) as error:
            faults.append(problem(str(error)))
    yield small_multiples(graph, panels) + "".join(faults)


def open_networks(state: AggregatorsState, host: Host) -> Open:
    return Open(EXPLORE, host.workspace.with_models(models(state.chosen)))


def census_of(state: AggregatorsState, host: Host, key: str) -> AggregatorsState:
    return state.but(data_set=key, collection=DATA_SET)


def open_census(state: AggregatorsState, host: Host) -> Open:
    methods = tuple(AGGREGATOR + text for text in state.line_up)
    listed = state.collection in COLLECTIONS and COLLECTIONS[state.collection].pairs
    chosen = {"collection": state.collection, "data_set": state.data_set, "pairs": listed}
    return Open("census", CensusState().but(methods=methods, browsed=methods[0], **chosen))


TABS = {
    "pair": Panel("Explore's pair", _pair, _graphs, _NETWORK, group=_GROUP),
    "census": Panel("A whole collection", _census, None, _NETWORK, group=_GROUP),
    "growth": Panel(
        "Growth with degree",
        _growth,
        intro="A flat line cannot count the neighbours. A steep one makes numbers that are hard "
        "to train on, and that a larger graph takes out of the range seen in training.",
        group=_GROUP,
    ),
    "graph": Panel(
        "Step by step on a graph",
        _whole_graph,
        _graphs,
        "Add steps: the mean smooths the values out, the max floods the graph, and the sum grows. "
        "Colour is on the start's scale until a panel outgrows it. The std has a layer's ε.",
        dials=lambda state: {"steps": range(21)},
        group=_GROUP,
    ),
}
ACTIONS = (open_networks, census_of, open_census)
