"""The tabs of the Scalers page."""

from functools import lru_cache

import streamlit as st

from gnnviz.app import handover, stage, widgets
from gnnviz.app.scalers.curves import Page, degrees, delta, model
from gnnviz.models.aggregation import typed
from gnnviz.models.architectures import preset
from gnnviz.studies.scalers import blocks as pna_blocks
from gnnviz.studies.scalers import signal
from gnnviz.views.scalers import figures

_TOWERS = (1, 2, 4, 8)


def sum_from_mean(page: Page) -> None:
    page.introduce(
        "A sum is a mean times the linear scaler, $S(d) = d$. PNA's Theorem 2 widens that: with "
        "the right map of the elements, a mean times any injective function of the degree can be "
        "as discerning as a sum."
    )
    with st.container(horizontal=True, gap="medium"):
        for i, name in enumerate(("First multiset", "Second multiset")):
            st.text_input(name, **page.bind_item("numbers", i))
    left, right = (typed.parse(text, "numbers") for text in page.state.numbers)
    multisets = typed.columns([left, right])
    widgets.figure(figures.sum_from_mean(multisets, page.state.alpha, delta(page)), "theorem")
    about = "As two stars, with this scaler and δ. Undo there brings your graphs back."
    if not (page.own or stage.current()) and st.button("Open this pair in Explore", help=about):
        handover.open_stars(left, right, model(page), delta(page))


def delta_source(page: Page) -> None:
    left, right = st.columns([1, 2], gap="large")
    with left:
        st.write(
            r"$\delta$ is the mean of $\ln(d + 1)$ over the training set's nodes, so a typical "
            "node gets a factor near 1. It stays fixed on later graphs."
        )
        widgets.delta_input(page.bind("delta"), "the degrees")
    with right:
        working = figures.delta_working(degrees(page).histogram, page.state.alpha, page.state.delta)
        widgets.figure(working, "delta")


def followers(page: Page) -> None:
    page.introduce(
        "Why a logarithm? Take three accounts on a social network, and ask which two are alike."
    )
    with st.container(horizontal=True, gap="medium"):
        for i in range(3):
            st.number_input(
                f"Followers of account {i + 1}", 0, 10**12, **page.bind_item("followers", i)
            )
    chart, sentences = figures.followers(page.state.followers)
    widgets.plot(chart, "followers")
    st.write(sentences)


@lru_cache(maxsize=32)
def _sizes(
    histogram: tuple[tuple[int, int], ...], delta: float, depth: int, times: int
) -> dict[str, tuple[signal.Sizes, signal.Sizes]]:
    given = signal.sample_degrees(histogram, times)
    return {
        scheme: (
            signal.measure(given, scheme, delta, depth),
            signal.measure(times * given, scheme, delta, depth),
        )
        for scheme in signal.SCHEMES
    }


def depth(page: Page) -> None:
    state = page.state
    with st.container(horizontal=True, gap="large"):
        st.slider("Layers", 1, 16, **page.bind("depth"))
        st.slider("The test graph's degrees are this many times larger", 1, 8, **page.bind("times"))
    sizes = _sizes(degrees(page).histogram, delta(page), state.depth, state.times)
    if not sizes["sum"][0].signal[1]:
        st.write("Almost no node has a neighbour, so no signal passes. Choose other degrees above.")
        return
    first, second, third = st.columns([3, 3, 2], gap="medium")
    for column, field in ((first, "signal"), (second, "gradient")):
        with column:
            widgets.plot(figures.by_depth(sizes, field, state.times), field)
    with third:
        widgets.figure(figures.growth(sizes, state.times), "growth")
        st.caption(
            "One forward and one backward pass through random ReLU layers, on a randomly wired "
            "graph with the chosen degrees, and on one with larger degrees but the same δ. Sizes "
            "are root mean squares. The gradient starts at the last layer and flows left."
        )


def blocks(page: Page) -> None:
    state, analysis = page.state, page.explore.analysis()
    if not len(analysis.batch):
        st.write("Draw or load a graph in Explore first.")
        return
    node = state.node if state.node is not None and state.node < len(analysis.batch) else None
    node = (
        next(iter(analysis.selected), int(analysis.batch.degree.argmax())) if node is None else node
    )
    spec = preset("pna", width=state.width, towers=state.towers, edge_features=False)
    left, right = st.columns([2, 1], gap="large")
    with right:
        widgets.select(
            "Node" if page.own else "Node of Explore's graphs",
            range(len(analysis.batch)),
            format_func=lambda v: f"{analysis.names[v]}, degree {analysis.batch.degree[v]}",
            **widgets.bound("blocks-node", node, lambda v: page.change(node=v)),
        )
        with st.container(horizontal=True):
            widgets.segments("Width F", (8, 16, 32, 64), **page.bind("width"))
            widgets.segments("Towers", _TOWERS, **page.bind("towers"))
        counts = {
            t: pna_blocks.parameter_counts(preset("pna", width=state.width, towers=t))
            for t in _TOWERS
        }
        widgets.figure(figures.parameters(counts, state.towers), "parameters")
    with left:
        found = pna_blocks.blocks_of(
            analysis.batch,
            spec,
            node,
            delta(page),
            analysis.workspace.seed,
            analysis.experiment.device,
        )
        widgets.plot(figures.block_map(found, state.towers), "blocks")
        st.caption(
            f"Layer {pna_blocks.LAYER} of an untrained PNA. U maps the node's own vector and "
            f"{len(found.rows) - 1} blocks, {len(found.rows)}F = {found.rows.size} numbers, "
            f"to F = {state.width}. Each tower's U sees only its own columns."
        )
