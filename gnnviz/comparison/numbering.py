"""The numbers that classes wear on screen, from 0. A number also picks the class's colour."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gnnviz.graphs.graph import Ints
from gnnviz.models.refinement.colours import Refinement
from gnnviz.models.refinement.ranks import class_count, first_members, refines


@dataclass(frozen=True, eq=False)
class Numbers:
    """The numbers that a round's classes are shown with, one entry a node."""

    numbers: Ints
    merged: NDArray[np.bool_]  # its class holds several WL classes
    wl: Ints  # the numbers of those


def number_wl(wl: Refinement, depth: int) -> list[Ints]:
    """The numbers of WL's classes in rounds 0 to `depth`.

    When a class splits, its largest part keeps the number.
    """
    shown = [wl.at(0)]
    for k in range(1, depth + 1):
        colours = wl.at(k)
        inherited = shown[-1][first_members(colours)]
        shown.append(_claim(inherited, np.bincount(colours), class_count(shown[-1]))[colours])
    return shown


def number_rounds(classes: Refinement, numbers: Sequence[Ints], lead: int) -> list[Numbers]:
    """The numbers of another method's classes, taken from WL's `numbers`.

    Those go on for `lead` more rounds.
    """
    depth = len(numbers) - 1 - lead
    return [number_ahead(classes.at(k), numbers[k : k + lead + 1]) for k in range(depth + 1)]


def number_ahead(classes: Ints, wl_numbers: Sequence[Ints]) -> Numbers:
    """The numbers of a method that can be ahead of WL, from the first round that catches up."""
    caught_up = (numbers for numbers in wl_numbers if refines(numbers, classes))
    return number_model(
        classes, next(caught_up, wl_numbers[0]) if wl_numbers[1:] else wl_numbers[0]
    )


def number_model(classes: Ints, wl_numbers: Ints) -> Numbers:
    """The numbers of a model's classes. Each takes the lowest of the WL classes in it."""
    count = class_count(classes)
    lowest, highest = np.full(count, len(classes)), np.zeros(count, np.int64)
    np.minimum.at(lowest, classes, wl_numbers)
    np.maximum.at(highest, classes, wl_numbers)
    numbers = lowest
    # Two classes want the same number only if noise split a WL class. That must stay visible.
    if len(set(lowest.tolist())) < count:
        numbers = _claim(lowest, np.bincount(classes), class_count(wl_numbers))
    return Numbers(numbers[classes], (lowest != highest)[classes], wl_numbers)


def _claim(wanted: Ints, sizes: Ints, unused: int) -> Ints:
    """Give each class the number that it wants.

    The largest class that wants a number gets it; the others get new ones, from `unused`.
    """
    order = np.lexsort((-sizes, wanted))
    losers = order[1:][np.diff(wanted[order]) == 0]
    numbers = wanted.copy()
    numbers[losers] = unused + np.arange(len(losers))
    return numbers
