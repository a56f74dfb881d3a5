"""The numbers that classes wear on screen, from 0. A number also picks the class's colour."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gnnviz.graphs.graph import Ints
from gnnviz.refinement.colours import Refinement
from gnnviz.refinement.ranks import class_count, first_members


@dataclass(frozen=True, eq=False)
class Numbers:
    """One entry a node."""

    numbers: Ints
    merged: NDArray[np.bool_]  # its class holds several WL classes


def number_wl(wl: Refinement, depth: int) -> list[Ints]:
    """Rounds 0 to `depth`. When a class splits, its largest part keeps the number."""
    shown = [wl.at(0)]
    for k in range(1, depth + 1):
        colours = wl.at(k)
        inherited = shown[-1][first_members(colours)]
        shown.append(_claim(inherited, np.bincount(colours), class_count(shown[-1]))[colours])
    return shown


def number_model(classes: Ints, wl_numbers: Ints) -> Numbers:
    """A class takes the lowest number of the WL classes in it, which is the oldest."""
    count = class_count(classes)
    lowest, highest = np.full(count, len(classes)), np.zeros(count, np.int64)
    np.minimum.at(lowest, classes, wl_numbers)
    np.maximum.at(highest, classes, wl_numbers)
    # Two classes want the same number only if noise split a WL class. That must stay visible.
    numbers = _claim(lowest, np.bincount(classes), class_count(wl_numbers))
    return Numbers(numbers[classes], (lowest != highest)[classes])


def _claim(wanted: Ints, sizes: Ints, unused: int) -> Ints:
    """The largest class that wants a number gets it; the others get new ones, from `unused`."""
    order = np.lexsort((-sizes, wanted))
    losers = order[1:][np.diff(wanted[order]) == 0]
    numbers = wanted.copy()
    numbers[losers] = unused + np.arange(len(losers))
    return numbers
