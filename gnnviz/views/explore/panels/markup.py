"""What is shown beside the columns: one tab, in one round."""

from html import escape

from gnnviz.comparison.method import Exact, Result
from gnnviz.comparison.question import Question
from gnnviz.comparison.sameness import Sameness
from gnnviz.comparison.verdicts import gap_at
from gnnviz.models.embeddings.forward import ForwardPass
from gnnviz.models.embeddings.inputs import InputScale, input_scaling
from gnnviz.models.embeddings.readout import pool, pooled_layers
from gnnviz.models.embeddings.trace import Trace, trace
from gnnviz.models.refinement.kernel import histograms
from gnnviz.views.explore.panels import embeddings, kernel, trees, why
from gnnviz.views.explore.panels import trace as arithmetic
from gnnviz.views.explore.panels.scene import Scene
from gnnviz.views.workspace.analysis import Analysis

OF_A_MODEL = ("why", "embeddings", "working")
OF_NODES = ("why", "trees", "working")


def note(text: str) -> str:
    return f'<p class="faint">{escape(text)}</p>'


HIDDEN = note("The explanation comes when the answer is revealed.")
_OPAQUE = note("gnnviz sees only this module's output. This is what WL sees of the nodes.")


def scene_of(analysis: Analysis, k: int) -> Scene:
    return Scene(analysis.batch, analysis.experiment.wl, analysis.wl_numbers, analysis.names, k)


def markup(analysis: Analysis, name: str, k: int, index: int) -> str:
    """Tab `name` in round k, about the model of this index."""
    if not len(analysis.batch):
        return note("Draw or load a graph first.")
    scene = scene_of(analysis, k)
    method, model = (
        (analysis.methods[1 + index], analysis.results[1 + index])
        if analysis.model_count
        else (None, None)
    )
    opaque = bool(method and method.kind == "module")
    if name == "kernel":
        rounds = analysis.wl_numbers[: k + 1]
        return kernel.table(scene, [histograms(analysis.batch, numbers) for numbers in rounds])
    if name == "why" and model and model.diagnosis and model.diagnosis.layers:
        classes = analysis.numbers(model)
        return _tests(analysis) + why.module(scene, model.diagnosis, analysis.explained, classes)
    if name == "trees" or (name == "why" and (opaque or not model)):
        subtrees = trees.explain(scene, analysis.explained, chosen=bool(analysis.selected))
        return ((_OPAQUE if opaque else "") + _tests(analysis) if name == "why" else "") + subtrees
    if not method or not model:
        return note("There is no model on this board, so there are no numbers to show.")
    if opaque:
        return _output(analysis, scene, model)
    if not (done := model.forward):
        return note(model.sentence)
    if name == "embeddings":
        return _embeddings(analysis, scene, model, done)
    nodes = analysis.explained
    start = opening(analysis, scene, input_scaling(done))
    if k == 0:
        return start + arithmetic.inputs(scene, done, nodes)
    steps = trace(done, k, nodes)
    numbers = arithmetic.table(scene, steps, nodes)
    if name == "working":  # the arithmetic stands in place of the strips
        return start + why.formula(steps.formula) + numbers
    strips = why.layer(scene, steps, nodes, analysis.numbers(model))
    return start + explanation(analysis, scene, index, steps, strips, numbers)


def opening(analysis: Analysis, scene: Scene, scaling: InputScale) -> str:
    nodes, of_graphs = analysis.explained, scene.two_graphs and len(analysis.selected) < 2
    return _tests(analysis) + why.features(scene, nodes, scaling, analysis.marked, of_graphs)


def explanation(
    analysis: Analysis, scene: Scene, index: int, steps: Trace, strips: str, numbers: str
) -> str:
    title, reason = analysis.methods[1 + index].title, analysis.results[1 + index].reason
    return (
        f"{why.conclusion(scene, steps, analysis.explained, title, reason)}{strips}"
        f"{why.formula(steps.formula)}<details><summary>The numbers</summary>{numbers}</details>"
    )


def _tests(analysis: Analysis) -> str:
    """Where WL sees nothing: the isomorphism, or what a stronger test sees."""
    if isinstance(same := analysis.experiment.sameness, Sameness) and not analysis.experiment.nodes:
        return why.mapping(scene_of(analysis, 0), same)
    return "".join(
        why.test(method.title, method.explain(analysis.experiment, analysis.names))
        for method, result in zip(analysis.methods, analysis.results, strict=True)
        if isinstance(method, Exact)
        and result.verdict == "separated"
        and analysis.experiment.wl_round is None
    )


def _embeddings(analysis: Analysis, scene: Scene, model: Result, done: ForwardPass) -> str:
    k = scene.round
    gap = gap_at(Question(analysis.batch), done, k) if scene.two_graphs else None
    used = k in pooled_layers(done.spec, done.depth)
    return embeddings.readout(
        scene, pool(done, k).vectors, done.spec.readout, gap.size if gap else None, used
    ) + embeddings.classes(scene, done.levels[k].embeddings, analysis.numbers(model)[k].numbers)


def _output(analysis: Analysis, scene: Scene, model: Result) -> str:
    """The vectors of a user's module: its input, and then its layers or else its output."""
    if not model.classes or not model.embeddings:
        return note(f"It gives no vector for a node. {model.sentence}")
    k = scene.round
    if k and not model.of_nodes:
        return note(f"It gives one vector a graph, and none for a node. {model.sentence}")
    numbers, heading = analysis.numbers(model)[k].numbers, "Its output" if k else "Its input"
    if k and model.diagnosis and model.diagnosis.layers:
        heading = f"After its layer {min(k, len(model.diagnosis.layers))}"
    return embeddings.classes(scene, model.embeddings(k), numbers, heading)
