"""Mark a student's entries for Z, Z·W and the result, and say why a wrong one is wrong.

What follows from entries that were accepted is accepted too, so rounding is never held against it.
"""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from gnnviz.errors import listed
from gnnviz.graphs.graph import Floats
from gnnviz.studies.by_hand import numerals
from gnnviz.studies.by_hand.numerals import PLACES, Mark
from gnnviz.studies.by_hand.solution import Solution

_SAID: Mapping[Mark, str] = {
    "right": "Right",
    "rounded": "Right, rounded",
    "unreadable": "Write a number such as 3, 7/4, 1 1/2, 0.91 or 1/√6.",
}


class Marked(NamedTuple):
    mark: Mark
    why: str


def stages_of(solution: Solution) -> str:
    """The stages that a student fills in.

    z aggregates, u is Z·W, and o its ReLU. Those that would change nothing are left out.
    """
    exercise = solution.exercise
    weighs = exercise.weights or len(solution.weights) != solution.x.shape[1]
    return "z" + ("u" if weighs else "") + ("o" if exercise.activation == "relu" else "")


def marks(solution: Solution, entries: Mapping[str, str]) -> dict[str, Marked]:
    """A mark for each cell of the last step, by its key: "z2-0" is Z's row 2, column 0."""
    step, found = solution.steps[-1], dict[str, Marked]()
    exact = {"z": step.aggregated, "u": step.weighted, "o": step.after}
    # The stage before: with the student's accepted entries, and with all that they wrote.
    accepted = written = before = step.aggregated.astype(float)
    for stage in stages_of(solution):
        truth = exact[stage].astype(float)
        accepted, written = (_apply(solution, stage, rows) for rows in (accepted, written))
        for (v, j), value in np.ndenumerate(truth):
            entry = entries.get(key := f"{stage}{v}-{j}", "")
            mark, given = numerals.mark(entry, value), numerals.value_of(entry)
            if mark == "wrong" and numerals.mark(entry, accepted[v, j]) != "wrong":
                mark = "rounded"
            why = _SAID.get(mark, "")
            if mark == "wrong":
                slips = _slips(solution, stage, v, j, value, float(written[v, j]), before)
                why = _why(entry, value, slips) or _recipe(solution, stage, v)
            found[key] = Marked(mark, why)
            written[v, j] = value if given is None else given
            accepted[v, j] = written[v, j] if mark == "rounded" else accepted[v, j]
            accepted[v, j] = value if mark == "right" else accepted[v, j]
        before = truth
    return found


def _apply(solution: Solution, stage: str, rows: Floats) -> Floats:
    if stage == "u":
        product: Floats = rows @ solution.weights.astype(float)
        return product
    return rows.clip(0) if stage == "o" else rows.copy()


def _slips(
    solution: Solution, stage: str, v: int, j: int, truth: float, carried: float, before: Floats
) -> Iterator[tuple[float, str]]:
    """What each usual slip would give, and its words."""
    step = solution.steps[-1]
    yield carried, "It follows from an earlier entry of yours in this row, which is wrong."
    if stage == "o":
        yield before[v, j], "ReLU turns a negative number into 0."
    elif stage == "u" and solution.weights.shape[0] == solution.weights.shape[1]:
        yield before[v] @ solution.weights[j].astype(float), "That uses a row of W, not a column."
    elif stage == "z" and step.mixer.linear and step.aggregated.shape == step.before.shape:
        without = truth - float(step.matrix[v, v] * step.before[v, j])
        yield without, "The node's own row is left out."
        unweighted = step.before[step.matrix[v] != 0, j].astype(float).sum()
        yield unweighted, "That is the plain sum. Each row is first multiplied by its entry of M."
    yield -truth, "Check the sign."


def _why(entry: str, truth: float, slips: Iterator[tuple[float, str]]) -> str | None:
    given, places = numerals.value_of(entry), numerals.places_in(entry)
    assert given is not None
    for value, words in slips:
        if not math.isclose(value, truth) and numerals.mark(entry, value) != "wrong":
            return words
    if 0 < places < PLACES and numerals.rounds_to(truth, given, places):
        return f"Close. Give it exactly, or to at least {PLACES} places."
    if places and abs(given - truth) < 2 * 10.0**-places:
        return "Close, but the last digit is off. Keep more places on the way."
    return None


def _recipe(solution: Solution, stage: str, v: int) -> str:
    """How the cell comes about, without its value."""
    if stage == "u":
        return "Multiply this node's row of Z by this column of W, entry by entry, and add up."
    if stage == "o":
        return "ReLU keeps a positive number, and turns any other into 0."
    names = solution.exercise.graph.names
    senders = [names[u][:20] for u in np.flatnonzero(solution.steps[-1].matrix[v] != 0)]
    if not senders:
        return "No message reaches this node."
    rows = "rows of nodes" if senders[1:] else "row of node"
    return f"This comes from the {rows} {listed(senders)}."
