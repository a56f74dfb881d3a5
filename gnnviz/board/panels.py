"""What is shown beside the columns: one tab, in one round."""

from html import escape

from gnnviz.comparison.method import Exact, Result
from gnnviz.comparison.question import Question
from gnnviz.comparison.verdicts import gap_at
from gnnviz.embeddings.forward import ForwardPass
from gnnviz.embeddings.inputs import input_scaling
from gnnviz.embeddings.readout import pool, pooled_layers
from gnnviz.embeddings.trace import Explain, Trace, explain, trace
from gnnviz.figures import embeddings, kernel, trees, why
from gnnviz.figures import trace as arithmetic
from gnnviz.figures.scene import Scene
from gnnviz.refinement.kernel import histograms
from gnnviz.state.analysis import Analysis

OF_A_MODEL = ("why", "embeddings", "working")
OF_NODES = ("why", "trees", "working")


def note(text: str) -> str:
    return f'<p class="faint">{escape(text)}</p>'


HIDDEN = note("The explanation comes when the answer is revealed.")
_OPAQUE = note("gnnviz sees only this module's output. This is what WL sees of the nodes.")


def markup(analysis: Analysis, name: str, k: int, index: int, steps: Explain = explain) -> str:
    """Tab `name` in round k, about the model of this index. `steps` may keep what it works out."""
    if not len(analysis.batch):
        return note("Draw or load a graph first.")
    scene = Scene(analysis.batch, analysis.experiment.wl, analysis.wl_numbers, analysis.names, k)
    method, model = (
        (analysis.methods[1 + index], analysis.results[1 + index])
        if analysis.model_count
        else (None, None)
    )
    opaque = bool(method and method.kind == "module")
    if name == "kernel":
        rounds = analysis.wl_numbers[: k + 1]
        return kernel.table(scene, [histograms(analysis.batch, numbers) for numbers in rounds])
    if name == "trees" or (name == "why" and (opaque or not model)):
        subtrees = trees.explain(scene, analysis.explained, chosen=bool(analysis.selected))
        return (_OPAQUE * opaque + _tests(analysis)) * (name == "why") + subtrees
    if not method or not model:
        return note("There is no model on this board, so there are no numbers to show.")
    if opaque:
        return _output(analysis, scene, model)
    if not (done := model.forward):
        return note(model.sentence)
    if name == "embeddings":
        return _embeddings(analysis, scene, model, done)
    nodes = analysis.explained
    start = _tests(analysis) + why.features(scene, nodes, input_scaling(done), analysis.marked)
    if k == 0:
        return start + arithmetic.inputs(scene, done, nodes)
    traced = trace(done, k, nodes, steps)
    return start + _layer(analysis, scene, model, method.title, traced, name == "working")


def _tests(analysis: Analysis) -> str:
    """What a stronger test sees, where WL sees nothing."""
    return "".join(
        why.test(method.title, method.explain(analysis.experiment, analysis.names))
        for method, result in zip(analysis.methods, analysis.results, strict=True)
        if isinstance(method, Exact)
        and result.verdict == "separated"
        and analysis.experiment.wl_round is None
    )


def _layer(
    analysis: Analysis, scene: Scene, model: Result, title: str, steps: Trace, numeric: bool
) -> str:
    """With `numeric`, the arithmetic stands in place of the strips."""
    nodes = analysis.explained
    formula, table = why.formula(steps.formula), arithmetic.table(scene, steps, nodes)
    if numeric:
        return formula + table
    return "".join(
        (
            why.conclusion(scene, steps, nodes, title, model.reason),
            why.layer(scene, steps, nodes, analysis.numbers(model)),
            formula,
            f"<details><summary>The numbers</summary>{table}</details>",
        )
    )


def _embeddings(analysis: Analysis, scene: Scene, model: Result, done: ForwardPass) -> str:
    k = scene.round
    gap = gap_at(Question(analysis.batch), done, k) if scene.two_graphs else None
    used = k in pooled_layers(done.spec, done.depth)
    return embeddings.readout(
        scene, pool(done, k).vectors, done.spec.readout, gap.size if gap else None, used
    ) + embeddings.classes(scene, done.levels[k].embeddings, analysis.numbers(model)[k].numbers)


def _output(analysis: Analysis, scene: Scene, model: Result) -> str:
    """A user's module has an input and an output, and no layers that we know of."""
    if not model.classes or not model.embeddings:
        return note(f"It gives no vector for a node. {model.sentence}")
    k = min(scene.round, model.classes.last)
    numbers, heading = analysis.numbers(model)[k].numbers, "Its output" if k else "Its input"
    return embeddings.classes(scene, model.embeddings(k), numbers, heading)
