"""Decide which vectors are equal, from the numbers alone."""

import numpy as np

from gnnviz.graphs.graph import Floats, Ints
from gnnviz.models.refinement.ranks import first_members

TOLERANCE = 1e-10
CANCELLATION = 1e-4  # a row that is smaller than this share of its inputs is judged by them
# For a user's own module: a difference counts from MARGIN times the noise that its runs show.
MARGIN, RENUMBERINGS = 100, 3


def row_scales(rows: Floats) -> Floats:
    scales: Floats = np.abs(rows).max(axis=1, initial=0)
    return scales


def group_rows(rows: Floats, scales: Floats | None = None) -> Ints:
    """One class a row. Rows share a class when rounding alone could explain their difference.

    Each entry stands for an interval, of TOLERANCE times its row's scale (by default its largest
    entry). Classes split at gaps between sorted intervals, so no grid line can fall between two
    close rows, and no n×n matrix is needed.
    """
    if not len(rows):
        return np.zeros(0, np.int64)
    reach = TOLERANCE / 2 * (row_scales(rows) if scales is None else scales)
    # One projection settles almost every row. Its weights sum to 1, so rows that are close in
    # every column stay close in it.
    weights = np.sqrt(np.arange(2, rows.shape[1] + 2))
    classes = _split(np.zeros(len(rows), np.int64), rows @ (weights / weights.sum()), reach)
    while True:
        before = int(classes.max()) + 1
        leader = first_members(classes)[classes]
        led = np.flatnonzero(leader != np.arange(len(rows)))
        far = np.abs(rows[led] - rows[leader[led]]) > (reach + reach[leader])[led, None]
        if not far.any():
            return classes
        loose = np.flatnonzero(np.isin(classes, classes[led[far.any(axis=1)]]))
        parts = classes[loose]
        for column in np.flatnonzero(far.any(axis=0)):
            parts = _split(parts, rows[loose, column], reach[loose])
        classes[loose] = before + parts
        classes = np.unique(classes, return_inverse=True)[1]
        if classes.max() + 1 == before:
            return classes


def two_differ(rows: Floats, scales: Floats) -> bool:
    """What `group_rows` would say of just two rows."""
    return bool(np.abs(rows[0] - rows[1]).max(initial=0) > TOLERANCE / 2 * scales.sum())


def _split(classes: Ints, values: Floats, reach: Floats) -> Ints:
    """Split each class into the runs that its overlapping intervals form."""
    n = len(values)
    # The sort is stable and starts come first, so intervals that only touch still overlap.
    order = np.lexsort((np.concatenate([values - reach, values + reach]), np.tile(classes, 2)))
    opens = order < n
    depth = np.cumsum(np.where(opens, 1, -1))
    result = np.empty(n, np.int64)
    result[order[opens]] = np.cumsum(depth[opens] == 1) - 1
    return result
