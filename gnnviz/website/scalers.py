"""The Scalers page's figures, for a state that is fixed."""

from collections import Counter

from gnnviz.errors import InputError
from gnnviz.figures import prose
from gnnviz.graphs.direction import degrees_of
from gnnviz.models.aggregation import ties, typed
from gnnviz.models.architectures import preset
from gnnviz.studies.scalers import blocks, signal
from gnnviz.views.scalers import curves as scaler_curves
from gnnviz.views.scalers import figures
from gnnviz.views.workspace import Workspace
from gnnviz.views.workspace.pages import ScalersState
from gnnviz.website.panes import Pane, dial, markup, plot, still, words

_ALPHAS = [step / 4 for step in range(-4, 5)]
Histogram = tuple[tuple[int, int], ...]


def _histogram(state: ScalersState, workspace: Workspace) -> Histogram:
    if state.degrees:
        return state.degrees.histogram
    degrees = (degrees_of(g).tolist() for g in workspace.graphs)
    return tuple(sorted(Counter(d for own in degrees for d in own).items())) or ((0, 1),)


def figure(state: ScalersState, panel: str, workspace: Workspace) -> str:
    """`panel` is a tab, or "curves". The degrees are the workspace's, unless the state has some."""
    histogram = _histogram(state, workspace)
    delta = state.delta or ties.delta_of(histogram)

    def curves(alpha: float) -> list[Pane]:
        return [
            markup(scaler_curves.curves(histogram, alpha, delta), 8),
            markup(figures.definition(delta, bool(state.delta)), 4),
            words(scaler_curves.answer(histogram, alpha, delta)),
        ]

    def sums(alpha: float) -> list[Pane]:
        multisets = typed.columns([typed.parse(text, "numbers") for text in state.numbers])
        return [markup(figures.sum_from_mean(multisets, alpha, delta))]

    match panel:
        case "curves" | "sum":
            return dial("α", _ALPHAS, state.alpha, curves if panel == "curves" else sums)
        case "delta":
            return still(markup(figures.delta_working(histogram, state.alpha, state.delta)))
        case "followers":
            chart, sentences = figures.followers(state.followers)
            return still(plot(chart), markup(prose.paragraphs(sentences, {})))
        case "depth":
            return _depth(state, histogram, delta)
    return _blocks(state, workspace, delta)


def _depth(state: ScalersState, histogram: Histogram, delta: float) -> str:
    given = signal.sample_degrees(histogram, state.times)
    sizes = {
        scheme: (
            signal.measure(given, scheme, delta, state.depth),
            signal.measure(state.times * given, scheme, delta, state.depth),
        )
        for scheme in signal.SCHEMES
    }
    if not sizes["sum"][0].signal[1]:
        raise InputError("Almost no node has a neighbour, so no signal passes.")
    charts = (plot(figures.by_depth(sizes, own, state.times), 6) for own in ("signal", "gradient"))
    return still(*charts, markup(figures.growth(sizes, state.times)))


def _blocks(state: ScalersState, workspace: Workspace, delta: float) -> str:
    if not len(batch := workspace.batch):
        raise InputError("It has no graph.")
    chosen = [g * len(workspace.graphs[0]) + v for g, v in workspace.selection]
    nodes = (state.node, *chosen, int(batch.degree.argmax()))
    node = next(v for v in nodes if v is not None and v < len(batch))
    spec = preset("pna", width=state.width, towers=state.towers, edge_features=False)
    found = blocks.blocks_of(batch, spec, node, delta, workspace.seed, "cpu")
    counts = {
        t: blocks.parameter_counts(preset("pna", width=state.width, towers=t)) for t in (1, 2, 4, 8)
    }
    return still(
        plot(figures.block_map(found, state.towers), 8),
        markup(figures.parameters(counts, state.towers), 4),
        words(
            f"Layer {blocks.LAYER} of an untrained PNA, at a node of degree {batch.degree[node]}."
        ),
    )
