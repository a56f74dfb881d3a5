"""Pick nodes worth explaining, for when the user has picked none."""

import numpy as np

from gnnviz.comparison.question import Question
from gnnviz.graphs.batch import Batch
from gnnviz.models.refinement.colours import Refinement
from gnnviz.models.refinement.kernel import histograms


def nodes_to_explain(batch: Batch, wl: Refinement) -> list[int]:
    """A node of each graph whose split separates the graphs, or else two that never split.

    With one graph, its node of highest degree.
    """
    if not np.diff(batch.offsets).all():
        return [int(batch.degree.argmax())]
    k = Question(batch).first_round(wl)
    colours, in_b = wl.at(wl.last if k is None else k), batch.graph_of == 1
    if k is None:
        first = int(batch.degree[~in_b].argmax())
        return [first, int(np.argmax(in_b & (colours == colours[first])))]
    a, b = histograms(batch, colours)
    surplus = (a - b)[colours]
    # A few neighbours show more of the aggregation than one does, and still fit on the page.
    merit = np.where(surplus > 0, 1 / (1 + np.abs(batch.degree - 3)), 0)
    first = int(np.where(in_b, -np.inf, merit).argmax())
    before = wl.at(k - 1) if k else np.zeros_like(colours)
    # Both graphs had equally many nodes in its class a round earlier, so B has a surplus there too.
    return [first, int(np.where(in_b & (before == before[first]), surplus, np.inf).argmin())]
