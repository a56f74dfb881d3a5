"""The tabs under the board. Only the open one is computed."""

from functools import partial

import streamlit as st

from gnnviz.comparison.method import Result
from gnnviz.comparison.question import Question
from gnnviz.comparison.verdicts import gap_at
from gnnviz.embeddings.projection import project
from gnnviz.embeddings.readout import pool, pooled_layers
from gnnviz.embeddings.trace import trace
from gnnviz.figures import embeddings, kernel, trees
from gnnviz.figures import trace as trace_figures
from gnnviz.figures.scene import Scene
from gnnviz.refinement.kernel import histograms
from gnnviz.state.analysis import Analysis
from gnnviz.ui import model_editor, widgets
from gnnviz.ui.explore import large
from gnnviz.ui.session import Explore


def show(explore: Explore) -> None:
    if explore.workspace.hidden:
        st.caption("The explanations come when the answer is revealed.")
    elif explore.workspace.large:
        large.below(explore)
    else:
        labels = {"why": "Why?", "embeddings": "Embeddings", "kernel": "Kernel"}
        contents = {name: (label, partial(panel, explore, name)) for name, label in labels.items()}
        widgets.tabs(contents, explore.workspace.tab, lambda tab: explore.change(tab=tab))


def panel(explore: Explore, name: str) -> None:
    """A tab's content, or one half of Why?."""
    analysis = explore.analysis()
    if not len(analysis.batch):
        st.caption("Draw or load a graph first.")
        return
    scene = Scene(
        analysis.batch, analysis.experiment.wl, analysis.wl_numbers, analysis.names, analysis.round
    )
    panels = {
        "why": _why,
        "trees": _trees,
        "working": _working,
        "embeddings": _embeddings,
        "kernel": _kernel,
    }
    panels[name](explore, analysis, scene)


def _model(explore: Explore, analysis: Analysis, key: str) -> Result | None:
    if analysis.inspected is None:
        st.caption("Add a model, beside the stepper, to see its numbers here.")
        return None
    workspace = explore.workspace
    if len(workspace.models) > 1:
        model_editor.pick(
            workspace.models, workspace.inspected, lambda i: explore.change(inspected=i), key
        )
    if not analysis.inspected.forward:
        widgets.problem(analysis.inspected.sentence)
        return None
    return analysis.inspected


def _why(explore: Explore, analysis: Analysis, scene: Scene) -> None:
    for column, half in zip(st.columns(2, gap="medium"), (_trees, _working), strict=True):
        with column:
            half(explore, analysis, scene)


def _trees(_explore: Explore, analysis: Analysis, scene: Scene) -> None:
    widgets.figure(
        trees.explain(scene, analysis.explained, chosen=bool(analysis.selected)), "trees"
    )


def _working(explore: Explore, analysis: Analysis, scene: Scene) -> None:
    model, nodes = _model(explore, analysis, "why-model"), analysis.explained
    if model and model.forward and analysis.round == 0:
        widgets.figure(trace_figures.inputs(scene, model.forward, nodes), "working")
    elif model and model.forward:
        steps = trace(model.forward, analysis.round, nodes)
        st.latex(steps.formula)
        widgets.figure(trace_figures.table(scene, steps, nodes), "working")


def _embeddings(explore: Explore, analysis: Analysis, scene: Scene) -> None:
    if not (model := _model(explore, analysis, "embeddings-model")) or not model.forward:
        return
    run, k = model.forward, analysis.round
    vectors, numbers = run.levels[k].embeddings, analysis.numbers(model)[k].numbers
    points, share = project([level.embeddings for level in run.levels[: k + 1]])[-1]
    heat, picture, distances = st.columns(3, gap="medium")
    with heat:
        st.markdown(f"**Vectors at layer {k}**")
        widgets.plot(embeddings.heat_map(scene, vectors, numbers), "heat-map")
        st.caption("One row a node, with its class. Equal rows are one class.")
    with picture:
        st.markdown("**In two dimensions**")
        widgets.plot(embeddings.scatter(scene, points, numbers, analysis.selected), "projection")
        st.caption(
            f"Two principal components, with {share:.0%} of the variance, turned to match the "
            "layer before. Circles are in A, diamonds in B."
        )
    with distances:
        st.markdown("**Distances between nodes**")
        chart, shown = embeddings.distances(scene, vectors, numbers, analysis.selected)
        widgets.plot(chart, "distances")
        part = f" {shown} of {len(vectors):,} nodes are shown." if shown < len(vectors) else ""
        st.caption(f"Euclidean. Nodes of one class are at distance 0.{part}")

    st.markdown(f"**Graph vectors: the {run.spec.readout} over each graph's nodes at layer {k}**")
    gap = gap_at(Question(analysis.batch), run, k)
    widgets.plot(embeddings.graph_vectors(scene, pool(run, k).vectors, not gap), "graph-vectors")
    used = k in pooled_layers(run.spec, run.depth)
    words = [f"The readout {'uses' if used else 'leaves out'} this layer."]
    if scene.two_graphs:
        words.append(f"The largest difference is {gap.size:.3g}." if gap else "The two are equal.")
    st.caption(" ".join(words))


def _kernel(_explore: Explore, analysis: Analysis, scene: Scene) -> None:
    counts = [
        histograms(analysis.batch, numbers) for numbers in analysis.wl_numbers[: analysis.round + 1]
    ]
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown(f"**Nodes in each WL class, round {analysis.round}**")
        widgets.plot(kernel.bars(scene, counts[-1]), "histograms")
    with right:
        widgets.figure(kernel.table(scene, counts), "kernel")
