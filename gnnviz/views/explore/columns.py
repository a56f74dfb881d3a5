"""Every round of every column, with its verdict, as the board's script takes them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gnnviz import limits
from gnnviz.comparison import remedies
from gnnviz.comparison.answer import Judged, answer, badge
from gnnviz.comparison.diagnosis import Diagnosis
from gnnviz.comparison.method import Method, Result
from gnnviz.comparison.methods import BESIDE_WL, WL
from gnnviz.comparison.methods.examined import ExaminedModule
from gnnviz.comparison.sameness import Sameness
from gnnviz.comparison.sentences import spelled
from gnnviz.devices import describe
from gnnviz.errors import InputError, listed
from gnnviz.graphs.features import BUILT_IN
from gnnviz.graphs.graph import Graph
from gnnviz.jobs import placement
from gnnviz.models.aggregation.arithmetic import rounded
from gnnviz.models.architectures import TrainedSpec, distinct_titles
from gnnviz.models.embeddings.forward import ForwardPass
from gnnviz.models.embeddings.projection import project
from gnnviz.models.refinement.ranks import first_members
from gnnviz.studies.training.trained import Trained
from gnnviz.views.workspace import Workspace
from gnnviz.views.workspace.analysis import Analysis, has_two, modules_of

_OF_AN_AGGREGATOR = re.compile(r"Aggregator: (?P<name>.+?)(?P<raw>, raw messages)?")
_IN_THE_ANSWER = ("separated", "isomorphic", "wl-limit")
_MODULE = "A module of your own. Its layers are read as it runs, and its ideal is not known."
_CAUSE_BADGES = {
    "depth": "needs more layers",
    "readout": "lost in the readout",
    "layer": "lost in a layer",
}
_MODULE_BADGES = {  # its verdict is about its output, and its failure may not be for good
    "separated": "told apart",
    "not-separated": "not told apart",
    "order-dependent": "depends on node order",
}


@dataclass(frozen=True)
class Contents:
    """What the board shows. The last three are for graphs of which only excerpts are drawn."""

    graphs: Sequence[Graph]
    columns: list[dict[str, Any]]
    question: str
    answer: str
    depth: int
    stable: int
    selection: Sequence[tuple[int, int]]
    notes: Sequence[str]
    weights: str = ""
    explained: Sequence[int] = ()
    marked: Sequence[int] = ()
    offer: dict[str, Any] | None = None
    nodes: list[list[int]] | None = None
    degrees: list[list[int]] | None = None
    caption: str | None = None


def heads(workspace: Workspace, examined: Sequence[Method] = ()) -> list[dict[str, Any]]:
    """Each column's kind, title and explanation."""
    sights = (model.untrained.ideal(workspace.edge_input).describe() for model in workspace.models)
    models = zip(_titles(workspace), sights, strict=True)
    tests = ((name, BESIDE_WL[name]) for name in workspace.tests)
    examined = modules_of(workspace, examined)
    return [
        {"kind": "wl", "title": WL.title, "about": WL.about},
        *({"kind": "model", "title": t, "about": f"At best it sees {s}."} for t, s in models),
        *(
            {"kind": "model", "title": m.title, "about": _MODULE, "output": _output(m)}
            for m in examined
        ),
        *({"kind": "test", "name": n, "title": t.title, "about": t.about} for n, t in tests),
    ]


def _titles(workspace: Workspace) -> list[str]:
    """Networks that differ only in their aggregator go by its name, which fits a narrow column."""
    titles = distinct_titles(workspace.models)
    found = [_OF_AN_AGGREGATOR.fullmatch(title) for title in titles]
    names = [match["name"] for match in found if match]
    if len(set(names)) < max(len(titles), 2) or len({m["raw"] for m in found if m}) > 1:
        return titles
    return [name.capitalize() if name.isalpha() and name.islower() else name for name in names]


def _output(module: Method) -> str:
    """What its column's colours stand for."""
    if not isinstance(module, ExaminedModule) or module.found.layers.seen:
        return "Its layer"
    return "Output" if module.found.of_nodes else "One output a graph"


def _name_the_layers(column: dict[str, Any], result: Result, diagnosis: Diagnosis) -> None:
    """Give each round of a module's column its `step`, and the column its `cause`."""
    names = [layer.name for layer in diagnosis.layers]
    if not names:
        column["output"] = "Output" if result.of_nodes else "One output a graph"
        names = [column["output"]]
    for k, now in enumerate(column["rounds"]):
        ended = diagnosis.layers and k > len(names)
        now["step"] = f"{names[-1]}, its last" if ended else ["Input", *names][min(k, len(names))]
    column["cause"] = diagnosis.cause
    column["badge"] = _CAUSE_BADGES.get(diagnosis.cause or "", column["badge"])


def judged(
    workspace: Workspace, found: Sequence[Judged], examined: Sequence[Method] = ()
) -> tuple[list[dict[str, Any]], str]:
    """The columns' heads with their verdicts, and the answer that those add up to.

    A column's `detail` is its sentence, where that says more than the answer does.
    """
    columns, examined = heads(workspace, examined), modules_of(workspace, examined)
    titled = [(column["title"], one) for column, one in zip(columns, found, strict=True)]
    split = 1 + len(workspace.models)
    modules, tests = titled[split : split + len(examined)], titled[split + len(examined) :]
    said = answer(found[0], titled[1:split], tests)
    if theirs := [f"{title}: {one.sentence}" for title, one in modules if one.verdict]:
        # Their sentences say what WL does, and one of them may go beyond it.
        beyond = found[0].verdict != "separated" and any(
            o.verdict == "separated" for _, o in modules
        )
        said = " ".join(([said] if split > 1 and not beyond else []) + theirs)
    for column, one in zip(columns, found, strict=True):
        told = one.verdict in _IN_THE_ANSWER or one.sentence in said
        told |= one.verdict == "architecture-limit" and one.sentence.endswith(said.split(": ")[-1])
        column.update(
            verdict=one.verdict,
            badge=badge(one, "layer" if column["kind"] == "model" else "round"),
            sentence=one.sentence,
            detail="" if told else one.sentence,
        )
        if column.get("output"):
            column["badge"] = _MODULE_BADGES.get(one.verdict or "", column["badge"])
    return columns, said


def question(workspace: Workspace, about_nodes: bool) -> str:
    if about_nodes or has_two(workspace.graphs):
        subject = "nodes" if about_nodes else "graphs"
        return f"Can a graph neural network tell these two {subject} apart?"
    return "Which nodes can a graph neural network tell apart?"


def contents(analysis: Analysis, like: Contents | None = None) -> Contents:
    """`like` is the same board with no selection. With it, only the verdicts are worked out."""
    workspace, experiment = analysis.workspace, analysis.experiment
    columns, said = judged(workspace, analysis.results, analysis.modules)
    if not len(analysis.batch):
        said = "There is no graph yet. Draw one, load one, or open an example."
    elif not experiment.question:
        said = f"At most what WL can. {said} Click two nodes to compare them."
    for i, (column, result) in enumerate(zip(columns, analysis.results, strict=True)):
        rounds = like.columns[i]["rounds"] if like and result.classes else _rounds(analysis, result)
        column["rounds"] = [
            now | {"apart": result.apart[k] if k < len(result.apart) else None}
            for k, now in enumerate(rounds)
        ]
        if result.diagnosis:
            _name_the_layers(column, result, result.diagnosis)
        # Anything after a success's first sentence is a caveat.
        if result.verdict == "separated" and not column.get("output"):
            column["detail"] = result.sentence.partition(". ")[2]
        if result.forward and isinstance(trained := result.forward.weights, Trained):
            column["detail"] += _predictions(analysis, trained, result.forward)
    if analysis.depth < (experiment.wl_round or 0) <= limits.LAYERS:
        columns[0]["detail"] = "Raise the depth, under More, to step that far."
    return Contents(
        workspace.graphs,
        columns,
        question(workspace, experiment.nodes is not None),
        said,
        analysis.depth,
        experiment.wl.last,
        workspace.selection,
        analysis.notes,
        _weights(analysis),
        analysis.explained,
        analysis.marked,
        None if like else _offer(analysis, columns[0]["verdict"]),
    )


def _weights(analysis: Analysis) -> str:
    where = sorted({describe(r.forward.device) for r in analysis.results if r.forward})
    trained = {isinstance(model, TrainedSpec) for model in analysis.workspace.models}
    kinds = " and ".join("trained" if is_trained else "random" for is_trained in sorted(trained))
    return f"{kinds.capitalize()} weights, on the {' and '.join(where)}." if where else ""


def _offer(analysis: Analysis, verdict: str | None) -> dict[str, Any] | None:
    """A few words, and buttons, each with its title, its help and its action."""
    if verdict == "wl-limit":
        return _remedies(analysis)
    found = analysis.experiment.sameness
    if not isinstance(found, Sameness) or not found.differs_in:
        return None
    button = f"Use {spelled(found.differs_in)}", "Make it an input", {"turn_on": found.differs_in}
    return {"lead": "", "buttons": [button]}


def _remedies(analysis: Analysis) -> dict[str, Any] | None:
    """What would tell them apart where WL cannot."""
    workspace, experiment = analysis.workspace, analysis.experiment
    asked = (workspace.graphs, workspace.features, workspace.edge_labels, experiment.nodes)
    arcs = tuple(graph.edges.tobytes() for graph in workspace.graphs if graph.directed)
    key = ("remedies", analysis.batch.fingerprint, arcs, workspace.features, experiment.nodes)
    seconds = 0.1 + 10 * placement.cubic(max(map(len, workspace.graphs)))
    try:
        found = experiment.defer(key, seconds, remedies.remedies, *asked)
    except InputError:
        return None
    if found is placement.PENDING:
        return {"lead": "Looking for what can…", "buttons": []}
    about = {**BUILT_IN, **{name: test.about for name, test in BESIDE_WL.items()}}
    about |= {name: words for name, (_, words) in remedies.DIRECTIONS.items()}
    buttons = [
        (remedy.title, f"From round {remedy.round}: {about[remedy.name]}", {"remedy": remedy})
        for remedy in found
        if remedy.name not in workspace.tests
    ]
    lead = "These can:" if found else "No structural feature or stronger test that fits sees more."
    return {"lead": lead, "buttons": buttons} if buttons or not found else None


def _predictions(analysis: Analysis, trained: Trained, done: ForwardPass) -> str:
    """For the graphs, or if it classifies nodes, the selected ones."""
    graphs = {g: "AB"[g] for g, graph in enumerate(analysis.workspace.graphs) if len(graph)}
    card, selected = trained.card, {v: analysis.names[v] for v in analysis.selected}
    if not (names := selected if card.of_nodes else graphs):
        return ""
    outputs, targets = trained.predict(done), card.graph_targets or card.node_targets

    def said(unit: int) -> str:
        if card.classes:
            return f"“{card.classes[outputs[unit].argmax()]}”"
        return ", ".join(rounded(value, 4) for value in outputs[unit].tolist())

    what = f"{listed(targets)}: " if targets else ""
    return f" It predicts {what}{' and '.join(f'{said(u)} for {n}' for u, n in names.items())}."


def _rounds(analysis: Analysis, result: Result) -> list[dict[str, Any]]:
    rounds: list[dict[str, Any]] = [
        {
            "numbers": numbers.numbers.tolist(),
            "merged": sorted(set(numbers.numbers[numbers.merged].tolist())),
            **({"wl": numbers.wl.tolist()} if result.lead else {}),
        }
        for numbers in analysis.numbers(result)
    ]
    if not result.of_nodes:  # so it has only its inputs to show
        return rounds[:1] + [{"numbers": [], "merged": []} for _ in rounds[1:]]
    if result.embeddings and result.classes and len(analysis.batch):
        # Each class is one point, or a picture of nothing but rounding noise would fill the frame.
        classes = [result.classes.at(k) for k in range(len(rounds))]
        pictures = project(
            [result.embeddings(k)[first_members(c)[c]] for k, c in enumerate(classes)]
        )
        for now, (points, share) in zip(rounds, pictures, strict=True):
            now["points"] = np.rint(100 * points).astype(int).ravel().tolist()
            now["share"] = round(share, 2)
    return rounds
