"""Work out the facts that a step claims about its figure, with the same engine as the pages.

A claim's key is a fact and what it is about, such as "verdict gin". Its value is the expected one,
or for a measured number, [low, high].
"""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np

from gnnviz.comparison.method import Result
from gnnviz.comparison.methods import EXACT
from gnnviz.comparison.pipeline import evaluate
from gnnviz.comparison.remedies import remedies
from gnnviz.errors import InputError, quoted
from gnnviz.lessons.challenges import solution_outcome
from gnnviz.lessons.schema import (
    AggregatorsFigure,
    BoardFigure,
    ByHandFigure,
    DepthFigure,
    Figure,
    RaceFigure,
    ScalersFigure,
    Step,
)
from gnnviz.models.aggregation import codes, search, ties, typed
from gnnviz.models.architectures import preset
from gnnviz.models.refinement.kernel import subtree_kernel
from gnnviz.studies.aggregators import one_layer
from gnnviz.studies.by_hand import numerals
from gnnviz.studies.by_hand.solution import solve
from gnnviz.studies.depth.influence import farthest, influence
from gnnviz.studies.depth.smoothing import Convergence, smoothing
from gnnviz.studies.depth.stack import Stack, inputs_of
from gnnviz.studies.scalers import blocks, signal
from gnnviz.studies.training import summary
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.race import Race
from gnnviz.studies.training.records import History
from gnnviz.views.workspace.analysis import analyse

Facts = dict[str, Callable[..., Any]]


def faults(step: Step) -> list[str]:
    """A sentence for each false claim, and for a solution that does not meet its challenge."""
    facts, found = _facts(step.solved), []
    for key, claimed in step.claims.items():
        name, *about = key.split() or [""]
        if name not in facts:
            found.append(f"claim {quoted(key)}: the facts here are {', '.join(facts)}.")
            continue
        try:
            value = facts[name](*about)
        except (InputError, LookupError, TypeError, ValueError):
            found.append(f"claim {quoted(key)}: this figure has no such thing.")
            continue
        if not _agrees("never" if value is None else value, claimed):
            found.append(f"claim {quoted(key)}: it says {claimed}, but the engine finds {value}.")
    if step.challenge and not (outcome := solution_outcome(step)).right:
        found.append(f"the solution is wrong. {outcome.why}")
    return found


def _agrees(value: Any, claimed: Any) -> bool:
    if isinstance(value, float) and isinstance(claimed, list) and len(claimed) == 2:
        return (
            all(isinstance(x, int | float) for x in claimed) and claimed[0] <= value <= claimed[1]
        )
    return bool(value == claimed)


def _facts(figure: Figure) -> Facts:
    match figure:
        case BoardFigure():
            return _of_graphs(figure)
        case AggregatorsFigure():
            return _of_neighbourhoods(figure)
        case ScalersFigure():
            return _of_scaling(figure)
        case RaceFigure():
            return _of_race(figure)
        case ByHandFigure():
            return _of_exercise(figure)
        case DepthFigure():
            return _of_depth(figure)


def _of_exercise(figure: ByHandFigure) -> Facts:
    """Rows are claimed as the figure writes them, with spaces between the numbers."""

    def row(part: str, node: str, steps: int | str = figure.steps) -> str:
        last = solve(replace(figure.state.exercise(), steps=int(steps))).steps[-1]
        return " ".join(map(numerals.brief, getattr(last, part)[int(node)]))

    return {
        "shares": partial(row, "matrix"),
        "aggregate": partial(row, "aggregated"),
        "result": partial(row, "after"),
    }


def _of_depth(figure: DepthFigure) -> Facts:
    state = figure.state
    chosen, graph = state.graphs()
    x = inputs_of(graph, state.start, state.seed)

    def stack(place: str, residual: bool = state.residual) -> Stack:
        return Stack(state.models[int(place) - 1], state.weights, residual, state.seed)

    def smoothed(place: str, *residual: str) -> Convergence:
        return smoothing(graph, x, stack(place, state.residual or residual == ("residual",)))

    def far_share(place: str, layer: str, *edges: str) -> float:
        edits = tuple(tuple(map(int, edge.split("-"))) for edge in edges)
        edited = state.model_copy(update={"edits": state.edits + edits}).graphs()[1]
        shares = influence(edited, x, stack(place), state.node, [int(layer)])[int(layer)]
        return float(shares[farthest(chosen, state.node)[0]].sum())

    return {
        "energy": lambda place, layer, *residual: smoothed(place, *residual).energy[int(layer)],
        "limit": lambda place: smoothed(place).limit_energy,
        "float32": lambda place: (merge := smoothed(place).merge) and float(merge.layer),
        "farthest": far_share,
    }


def _of_graphs(figure: BoardFigure) -> Facts:
    workspace = figure.workspace
    analysis = analyse(workspace, "cpu", {})
    experiment = replace(analysis.experiment, try_seeds=False)

    def result(name: str) -> Result:
        """Of an exact method, or of one of the figure's models: by preset, or its place from 1."""
        if name in EXACT:
            return evaluate([EXACT[name]], experiment)[0]
        place = int(name) if name.isdigit() else 1 + workspace.models.index(preset(name))
        return evaluate([analysis.methods[place]], experiment)[0]

    def judged(name: str) -> Result:
        if not experiment.question:
            raise InputError("There is nothing to compare.")
        return result(name)

    def classes(name: str) -> list[int]:
        found = result(name).classes
        return list(found.class_counts if found else ())

    def cures() -> list[str]:
        found = remedies(workspace.graphs, workspace.features, None, experiment.nodes)
        return [remedy.name for remedy in found]

    return {
        "verdict": lambda name: judged(name).verdict,
        "round": lambda name: judged(name).separated_at,
        "classes": classes,
        "isomorphic": lambda: judged("wl").verdict == "isomorphic",
        "kernel": lambda k: subtree_kernel(analysis.batch, experiment.wl, int(k)).tolist(),
        "remedies": cures,
    }


def _of_neighbourhoods(figure: AggregatorsFigure) -> Facts:
    state = figure.state
    multisets = [typed.parse(text, figure.kind) for text in figure.multisets]
    delta = state.delta or ties.delta_of([(len(multiset), 1) for multiset in multisets])

    def cells(name: str, scaler: str = "identity") -> list[ties.Cell]:
        return ties.row(typed.columns(multisets), name, [scaler], delta)[scaler]

    def code(letter: str) -> str:
        multiset, base = multisets["ABCD".index(letter)], state.base or max(map(len, multisets)) + 1
        return str(codes.encode([multiset.count(x) for x in typed.alphabet(multisets)], base))

    def collisions(epsilon: str) -> int:
        if epsilon == "irrational":
            return len(codes.collisions(Fraction(-1), state.one_hot, Fraction(1)))
        return len(codes.collisions(Fraction(epsilon), state.one_hot))

    def seeds(*words: str) -> int:
        pair = ([float(typed.number(x)) for x in text.split(", ")] for text in state.lemma)
        return one_layer.try_map(" ".join(words), *pair).separating_seeds

    def needed(size: str) -> int:
        order = search.ORDERS[state.order]
        shares = search.distinct_shares(order, [int(size)], state.grid) or {}
        return shares[int(size)].index(1) + 1

    def smallest() -> list[str]:
        elements = search.elements_of(state.domain, state.values)
        pair = search.smallest_tie(state.aggregators, state.scalers, elements, state.size)
        return [typed.write(multiset, figure.kind) for multiset in pair or ()]

    return {
        "tie": lambda *about: 1 in cells(*about)[0].tied_with,
        "values": lambda *about: [round(float(cell.values[0]), 3) for cell in cells(*about)],
        "code": code,
        "collisions": collisions,
        "seeds": seeds,
        "needed": needed,
        "smallest": smallest,
    }


def _of_scaling(figure: ScalersFigure) -> Facts:
    state, batch = figure.state, figure.workspace.batch
    histogram = [(d, count) for d, count in enumerate(np.bincount(batch.degree).tolist()) if count]
    delta = state.delta or ties.delta_of(histogram)

    def tie(scaler: str) -> bool:
        encoded = typed.columns([typed.parse(text, "numbers") for text in state.numbers])
        return bool(ties.row(encoded, "mean", [scaler], delta)[scaler][0].tied_with)

    def nearer(scaler: str) -> int:
        first, middle, last = (ties.factor(scaler, d, delta) for d in state.followers)
        return 1 if abs(middle - first) < abs(middle - last) else 3

    def growth(*words: str) -> float:
        given = signal.sample_degrees(histogram, state.times)
        before, after = (
            signal.measure(times * given, " ".join(words), delta, state.depth).signal[-1]
            for times in (1, state.times)
        )
        return after / before

    def block_count() -> int:
        spec = preset("pna", width=state.width, towers=state.towers)
        return len(blocks.blocks_of(batch, spec, 0, delta, 0, "cpu").rows)

    def parameters(towers: str) -> int:
        spec = preset("pna", width=state.width, towers=int(towers))
        return sum(blocks.parameter_counts(spec).values())

    return {
        "delta": lambda: delta,
        "factor": lambda scaler, degree: float(ties.factor(scaler, int(degree), delta)),
        "tie": tie,
        "nearer": nearer,
        "growth": growth,
        "blocks": block_count,
        "parameters": parameters,
    }


def _of_race(figure: RaceFigure) -> Facts:
    state = figure.state

    @cache
    def history() -> History:
        plan = Plan(state.task, state.models, state.settings, state.features, device="cpu")
        race, so_far = Race(plan), History(plan)
        while not race.finished:
            so_far.epochs.append(race.step())
        return so_far

    def score(split: str, model: str) -> float:
        return float(summary.of_model(history(), int(model) - 1)[split].mean)

    def best(split: str) -> int:
        scores = [score(split, str(i + 1)) for i in range(len(state.models))]
        return 1 + scores.index((max if history().overviews[0].classes else min)(scores))

    return {
        "score": score,
        "best": best,
        "ceiling": lambda m: summary.ceiling(history(), None if m == "wl" else int(m) - 1),
    }
