"""The tabs of the Scalers page."""

from functools import lru_cache

from gnnviz.errors import counted
from gnnviz.figures import prose
from gnnviz.figures.markup import paragraph, tag
from gnnviz.figures.thumbnails import thumbnail
from gnnviz.graphs.batch import join
from gnnviz.graphs.named import star
from gnnviz.graphs.positions import placed
from gnnviz.models.aggregation import typed
from gnnviz.models.aggregation.scalers import scaler_name
from gnnviz.models.architectures import ModelSpec, preset
from gnnviz.studies.scalers import blocks, signal
from gnnviz.views.aggregators.neighbourhoods import tokens
from gnnviz.views.scalers import figures
from gnnviz.views.scalers.curves import Histogram
from gnnviz.views.scalers.state import ScalersState
from gnnviz.views.shell import controls as c
from gnnviz.views.shell import givens, handovers
from gnnviz.views.shell.host import Host
from gnnviz.views.shell.view import Open, Pane, Panel, Panes, plot

ALPHAS = {"alpha": [step / 20 for step in range(-20, 21)]}
_TOWERS, _WIDTHS = (1, 2, 4, 8), (8, 16, 32, 64)
_NAMES = ("First multiset", "Second multiset")


def alpha_slider(state: ScalersState) -> str:
    return c.slider("α, from attenuating to amplifying", c.bind(state, "alpha"), -1, 1, 0.05)


def model_of(state: ScalersState) -> ModelSpec:
    return preset("pna", scalers=("identity", scaler_name(state.alpha)))


def _multisets(state: ScalersState) -> list[typed.Multiset]:
    return [typed.parse(text, "numbers") for text in state.numbers]


def _sum_from_mean(state: ScalersState, host: Host) -> Panes:
    fields = (c.text(name, c.bind(state, f"numbers.{i}")) for i, name in enumerate(_NAMES))
    yield c.row(*fields, "" if host.on_page else alpha_slider(state))
    multisets = typed.columns(_multisets(state))
    yield figures.sum_from_mean(multisets, state.alpha, state.delta_in(host.workspace))
    if host.on_page:
        about = "As two stars, with this scaler and δ. Undo there brings your graphs back."
        yield c.button("Open this pair in Explore", c.call(open_pair), about)


def _given_multisets(state: ScalersState, host: Host) -> Panes:
    shown = (tag("p", tokens(multiset)) for multiset in _multisets(state))
    yield givens.cards(*zip(_NAMES, shown, strict=True))


def open_pair(state: ScalersState, host: Host) -> Open:
    return handovers.stars(host, _multisets(state), model_of(state), state.delta_in(host.workspace))


def _delta(state: ScalersState, host: Host) -> Panes:
    yield Pane(c.delta_field(state, "the degrees"), 3)
    histogram = state.degrees_in(host.workspace).histogram
    yield Pane(figures.delta_working(histogram, state.alpha, state.delta), 9)


def given_degrees(state: ScalersState, host: Host) -> Panes:
    formula = r"$S(d, α) = \left(\frac{\ln(d + 1)}{δ}\right)^α$, " + f"with $α = {state.alpha:g}$"
    if state.degrees or host.workspace.large:
        degrees = state.degrees_in(host.workspace)
        counts = (f"{counted(count, 'node')} of degree {d}" for d, count in degrees.histogram[:8])
        shown = [(f"The degrees of {degrees.title}", givens.each(counts))]
    else:
        shown = [
            (f"{graph.title}: larger nodes have more neighbours", thumbnail(graph, plain=True))
            for graph in state.graphs(host.workspace)
        ]
    yield givens.cards(*shown, ("The scaler", givens.words(formula)))


def _followers(state: ScalersState, host: Host) -> Panes:
    yield c.row(
        *(
            c.number(f"Followers of account {i + 1}", c.bind(state, f"followers.{i}"), 0, 10**12)
            for i in range(3)
        )
    )
    chart, sentences = figures.followers(state.followers)
    yield plot(chart) + prose.paragraphs(sentences, {})


def _given_followers(state: ScalersState, host: Host) -> Panes:
    counts = enumerate(state.followers, 1)
    yield givens.cards(*((f"Account {i}", givens.words(counted(n, "follower"))) for i, n in counts))


@lru_cache(maxsize=64)
def _sizes(
    histogram: Histogram, delta: float, depth: int, times: int
) -> dict[str, tuple[signal.Sizes, signal.Sizes]]:
    given = signal.sample_degrees(histogram, times)
    return {
        scheme: (
            signal.measure(given, scheme, delta, depth),
            signal.measure(times * given, scheme, delta, depth),
        )
        for scheme in signal.SCHEMES
    }


def _signal(state: ScalersState, host: Host) -> Panes:
    yield c.row(
        c.slider("Layers", c.bind(state, "depth"), 1, 16),
        c.slider(
            "The test graph's degrees are this many times larger", c.bind(state, "times"), 1, 8
        ),
    )
    histogram, delta = state.degrees_in(host.workspace).histogram, state.delta_in(host.workspace)
    sizes = _sizes(histogram, delta, state.depth, state.times)
    if not sizes["sum"][0].signal[1]:
        yield paragraph(
            "Almost no node has a neighbour, so no signal passes. Choose other degrees."
        )
        return
    for field in ("signal", "gradient"):
        yield Pane(plot(figures.by_depth(sizes, field, state.times)), 4.4)
    method = (
        "One forward and one backward pass through random ReLU layers, on a randomly wired graph "
        "with the chosen degrees, and on one with larger degrees but the same δ. Sizes are root "
        "mean squares. The gradient starts at the last layer and flows left."
    )
    yield Pane(figures.growth(sizes, state.times) + paragraph(method, "faint"), 3.2)


def _given_stars(state: ScalersState, host: Host) -> Panes:
    small, large = (thumbnail(placed(star(3 * times)), plain=True) for times in (1, state.times))
    yield givens.cards(
        ("A node in training", small), (f"With {state.times} times the degree", large)
    )


def _blocks(state: ScalersState, host: Host) -> Panes:
    graphs = state.graphs(host.workspace)
    explores = graphs[0] in host.workspace.graphs
    batch = host.drawn().batch if explores else join(graphs)
    names = host.analysis().names if explores else graphs[0].names
    selected = host.analysis().selected if explores else []
    nodes = (state.node, *selected, int(batch.degree.argmax()))
    node = next(v for v in nodes if v is not None and v < len(batch))
    spec = preset("pna", width=state.width, towers=state.towers, edge_features=False)
    found = blocks.blocks_of(
        batch, spec, node, state.delta_in(host.workspace), host.workspace.seed, "cpu"
    )
    about = (
        f"Layer {blocks.LAYER} of an untrained PNA. U maps the node's own vector and "
        f"{len(found.rows) - 1} blocks, {len(found.rows)}F = {found.rows.size} numbers, "
        f"to F = {state.width}. Each tower's U sees only its own columns."
    )
    yield Pane(plot(figures.block_map(found, state.towers)) + paragraph(about, "faint"), 8)
    options = {v: f"{name}, degree {batch.degree[v]}" for v, name in enumerate(names)}
    counts = {
        t: blocks.parameter_counts(preset("pna", width=state.width, towers=t)) for t in _TOWERS
    }
    sizes = (
        c.captioned(label, c.segments(label, c.named(values), c.bind(state, field)))
        for label, field, values in (("Width F", "width", _WIDTHS), ("Towers", "towers", _TOWERS))
    )
    picker = c.select("Node", options, c.bind(state, "node")._replace(value=node))
    yield Pane(picker + c.row(*sizes) + figures.parameters(counts, state.towers), 4)


def _given_pna(state: ScalersState, host: Host) -> Panes:
    pna = preset("pna")
    yield givens.cards(
        ("Aggregators", givens.each(pna.aggregators)), ("Scalers", givens.each(pna.scalers))
    )


TABS = {
    "sum": Panel(
        "Sum from mean",
        _sum_from_mean,
        _given_multisets,
        "A sum is a mean times the linear scaler, $S(d) = d$. PNA's Theorem 2 widens that: with "
        "the right map of the elements, a mean times any injective function of the degree can be "
        "as discerning as a sum.",
        lambda state: ALPHAS,
    ),
    "delta": Panel(
        "Where δ comes from",
        _delta,
        given_degrees,
        r"$\delta$ is the mean of $\ln(d + 1)$ over the training set's nodes, so a typical node "
        "gets a factor near 1. It stays fixed on later graphs.",
    ),
    "followers": Panel(
        "Why a logarithm?",
        _followers,
        _given_followers,
        "Take three accounts on a social network, and ask which two are alike.",
    ),
    "depth": Panel(
        "Signal by depth", _signal, _given_stars, dials=lambda _: {"times": range(1, 9)}
    ),
    "blocks": Panel("PNA's blocks", _blocks, _given_pna, dials=lambda _: {"towers": _TOWERS}),
}
