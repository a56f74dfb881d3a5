"""What is shown beside the columns, at the current round. Only the open tab is computed."""

from html import escape

from gnnviz.comparison.method import Exact, Result
from gnnviz.comparison.question import Question
from gnnviz.comparison.verdicts import gap_at
from gnnviz.embeddings.forward import ForwardPass
from gnnviz.embeddings.inputs import input_scaling
from gnnviz.embeddings.readout import pool, pooled_layers
from gnnviz.embeddings.trace import trace
from gnnviz.figures import embeddings, kernel, summaries, trees, why
from gnnviz.figures import trace as arithmetic
from gnnviz.figures.scene import Scene
from gnnviz.refinement.kernel import histograms
from gnnviz.state import Workspace
from gnnviz.state.analysis import Analysis
from gnnviz.ui.explore import large
from gnnviz.ui.session import Explore


def markup(explore: Explore, workspace: Workspace, name: str) -> str:
    if workspace.hidden:
        return _note("The explanation comes when the answer is revealed.")
    if workspace.large:
        done, offsets = large.ready(explore, workspace), (0, len(workspace.graphs[0]))
        chosen = {
            f"{'AB'[g]}:{workspace.graphs[g].names[v]}": offsets[g] + v
            for g, v in workspace.selection
        }
        return summaries.table(done, chosen) if done else ""
    analysis = explore.analysis(workspace)
    if not len(analysis.batch):
        return _note("Draw or load a graph first.")
    scene = Scene(
        analysis.batch, analysis.experiment.wl, analysis.wl_numbers, analysis.names, analysis.round
    )
    model = analysis.inspected
    if name == "kernel":
        rounds = analysis.wl_numbers[: analysis.round + 1]
        return kernel.table(scene, [histograms(analysis.batch, numbers) for numbers in rounds])
    if name == "trees" or (name == "why" and not model):
        subtrees = trees.explain(scene, analysis.explained, chosen=bool(analysis.selected))
        return _tests(analysis) * (name == "why") + subtrees
    if not model or not model.forward:
        return _note(model.sentence if model else "Add a model, under More, to see its numbers.")
    if name == "embeddings":
        return _embeddings(analysis, scene, model, model.forward)
    return _tests(analysis) + _why(analysis, scene, model, model.forward, name == "working")


def _note(text: str) -> str:
    return f'<p class="faint">{escape(text)}</p>'


def _tests(analysis: Analysis) -> str:
    """What a stronger test sees, where WL sees nothing."""
    return "".join(
        why.test(method.title, method.explain(analysis.experiment, analysis.names))
        for method, result in zip(analysis.methods, analysis.results, strict=True)
        if isinstance(method, Exact)
        and result.verdict == "separated"
        and analysis.experiment.wl_round is None
    )


def _why(analysis: Analysis, scene: Scene, model: Result, done: ForwardPass, numeric: bool) -> str:
    """With `numeric`, the arithmetic stands in place of the strips."""
    nodes = analysis.explained
    of_graphs = scene.two_graphs and len(analysis.selected) < 2
    features = why.features(scene, nodes, input_scaling(done), analysis.marked, of_graphs)
    if analysis.round == 0:
        return features + arithmetic.inputs(scene, done, nodes)
    steps = trace(done, analysis.round, nodes)
    formula, table = why.formula(steps.formula), arithmetic.table(scene, steps, nodes)
    if numeric:
        return features + formula + table
    title = analysis.methods[1 + analysis.workspace.inspected].title
    return "".join(
        (
            features,
            why.conclusion(scene, steps, nodes, title, model.reason),
            why.layer(scene, steps, nodes, analysis.numbers(model)),
            formula,
            f"<details><summary>The numbers</summary>{table}</details>",
        )
    )


def _embeddings(analysis: Analysis, scene: Scene, model: Result, done: ForwardPass) -> str:
    k = analysis.round
    gap = gap_at(Question(analysis.batch), done, k) if scene.two_graphs else None
    used = k in pooled_layers(done.spec, done.depth)
    return embeddings.readout(
        scene, pool(done, k).vectors, done.spec.readout, gap.size if gap else None, used
    ) + embeddings.classes(scene, done.levels[k].embeddings, analysis.numbers(model)[k].numbers)
