"""Check a learner's own graphs or multisets, and say why a wrong answer is wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.methods import EXACT, WL, IdealOf
from gnnviz.comparison.pipeline import evaluate
from gnnviz.comparison.sameness import Sameness
from gnnviz.comparison.sentences import about_wl
from gnnviz.errors import UndefinedError, counted
from gnnviz.graphs.batch import Batch, join
from gnnviz.graphs.features import BUILT_IN, show
from gnnviz.graphs.graph import Graph
from gnnviz.lessons.schema import YOURS, AggregatorsFigure, BoardFigure, Challenge, Step
from gnnviz.models.aggregation import ties, typed
from gnnviz.models.aggregation.aggregators import aggregator
from gnnviz.models.aggregation.arithmetic import rounded
from gnnviz.models.aggregation.typed import Multiset
from gnnviz.models.architectures import AGGREGATOR, PRESETS, preset
from gnnviz.models.refinement.colours import refine
from gnnviz.models.refinement.kernel import histograms


@dataclass(frozen=True)
class Outcome:
    right: bool
    why: str  # plain text


def first_round(method: str, graphs: Sequence[Graph], features: str | None) -> int | None:
    """The first round in which a method separates the graphs, or None.

    A preset stands for its ideal, and a feature for WL with that feature.
    """
    batch = join(graphs, method if method in BUILT_IN else features)
    chosen = IdealOf(preset(method)) if _is_model(method) else EXACT.get(method, WL)
    return evaluate([chosen], Experiment(batch))[0].separated_at


def _is_model(method: str) -> bool:
    return method in PRESETS or method.startswith(AGGREGATOR)


def _title(method: str) -> str:
    if _is_model(method):
        return f"{preset(method).title}, with perfect weights,"
    return f"WL with the feature {method}" if method in BUILT_IN else EXACT[method].title


def _evidence(batch: Batch, k: int) -> str:
    """A count that differs in WL's round k."""
    colours = refine(batch).at(k)
    a, b = histograms(batch, colours)
    if a.sum() != b.sum():
        return f"A has {counted(int(a.sum()), 'node')} and B has {b.sum()}"
    colour = int(np.abs(a - b).argmax())
    node = int((colours == colour).argmax())
    around = sorted(batch.degree[batch.arcs.source[batch.arcs_into(node)]].tolist())
    if k == 0:
        label = show(batch.features.values[colour])
        kind = f"labelled {label}" if label else "without a label"
    elif k > 2 or len(batch.features.values) > 1 or batch.edge_labels or batch.directed:
        kind = f"in one of round {k}'s classes"
    elif k == 1:
        kind = f"of degree {batch.degree[node]}"
    else:
        kind = f"whose neighbours have the degrees {', '.join(map(str, around))}"
    return f"A has {counted(int(a[colour]), 'node')} {kind}, and B has {b[colour]}"


def check_graphs(goal: Challenge, graphs: Sequence[Graph], features: str | None) -> Outcome:
    if empty := [letter for letter, graph in zip("AB", graphs, strict=True) if not len(graph)]:
        return Outcome(False, f"Graph {empty[0]} is empty. Click in its panel to add nodes.")
    batch, wl = join(graphs, features), first_round("wl", graphs, features)
    experiment = Experiment(batch)
    if wl is None and (same := experiment.isomorphic) is not False:
        if isinstance(found := experiment.sameness, Sameness) and found.differs_in:
            return Outcome(False, about_wl(experiment))
        if same is None:
            return Outcome(False, "It could not be settled whether these differ. Try smaller ones.")
        return Outcome(False, "These are the same graph: renaming A's nodes gives B.")
    if goal.same_size and len(graphs[0]) != len(graphs[1]):
        return Outcome(False, f"They must be of one size, and {_evidence(batch, 0)}.")
    if wl is not None and wl < goal.from_round:
        return Outcome(False, f"WL tells them apart already in round {wl}: {_evidence(batch, wl)}.")
    said = []
    for method in (*goal.fool, *goal.see):
        k = first_round(method, graphs, features)
        if k is None:
            said.append(f"{_title(method)} never tells them apart.")
        else:
            reason = f": {_evidence(batch, k)}" if method == "wl" or k == wl == 0 else ""
            said.append(f"{_title(method)} tells them apart in round {k}{reason}.")
        if (k is None) != (method in goal.fool):
            return Outcome(False, said[-1])
    return Outcome(True, " ".join(["They are different graphs.", *said]))


def check_multisets(
    goal: Challenge, multisets: Sequence[Multiset], scalers: Sequence[str], formula: str = ""
) -> Outcome:
    """Whether the multisets meet the challenge. `formula` is the learner's own aggregator."""
    if YOURS in (*goal.fool, *goal.see) and not formula.strip():
        return Outcome(False, "Type a formula of your own under the cards.")
    a, b = multisets[:2]
    if not a or not b:
        return Outcome(False, "Give each node at least one neighbour.")
    if sorted(a) == sorted(b):
        return Outcome(False, "These are the same multiset: order does not count.")
    if goal.same_size and len(a) != len(b):
        return Outcome(False, f"They must be of one size, and A has {len(a)} where B has {len(b)}.")
    encoded, delta = typed.columns([a, b]), ties.delta_of([(len(a), 1), (len(b), 1)])
    said = []
    for asked in (*goal.fool, *goal.see):
        text = formula if asked == YOURS else asked
        name = f"aggregator {aggregator(text).title}" if asked == YOURS else asked
        try:
            by_scaler = ties.row(encoded, text, scalers, delta)
        except UndefinedError as error:
            return Outcome(False, str(error))
        scaler = next((s for s, cells in by_scaler.items() if not cells[0].tied_with), None)
        cells = by_scaler[scaler or scalers[0]]
        ours, theirs = (", ".join(map(rounded, cell.values)) for cell in cells)
        if scaler:
            title = name if scaler == "identity" else f"{name} × {scaler}"
            said.append(f"The {title} tells them apart: {ours} against {theirs}.")
        else:
            digits = "" if cells[0].digits is None else f" to {cells[0].digits} digits"
            said.append(f"The {name} ties{digits}, at {ours}.")
        if bool(scaler) == (asked in goal.fool):
            return Outcome(False, said[-1] if scaler else f"{said[-1]} It should not.")
    return Outcome(True, " ".join(said))


def solution_outcome(step: Step) -> Outcome:
    figure, goal = step.solved, step.challenge
    assert goal
    if isinstance(figure, BoardFigure):
        return check_graphs(goal, figure.workspace.graphs, figure.features)
    assert isinstance(figure, AggregatorsFigure)
    multisets = [typed.parse(text, figure.kind) for text in figure.multisets]
    return check_multisets(goal, multisets, figure.scalers, goal.formula)
