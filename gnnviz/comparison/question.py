"""What is being asked: can two graphs, or two nodes, be told apart? The exact side of it."""

from dataclasses import dataclass

from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Ints
from gnnviz.models.aggregation.aggregators import Capture
from gnnviz.models.refinement.colours import Refinement
from gnnviz.models.refinement.kernel import histograms


@dataclass(frozen=True, eq=False)
class Question:
    """What is to be told apart: two nodes of the batch, or else its two graphs."""

    batch: Batch
    nodes: tuple[int, int] | None = None

    def differs(self, colours: Ints, readout: Capture = Capture.MULTISET) -> bool:
        if self.nodes:
            return bool(colours[self.nodes[0]] != colours[self.nodes[1]])
        a, b = histograms(self.batch, colours)
        if readout == Capture.PROPORTIONS:
            a, b = a * max(b.sum(), 1), b * max(a.sum(), 1)
        return bool(((a > 0) != (b > 0) if readout == Capture.SET else a != b).any())

    def first_round(
        self, refinement: Refinement, readout: Capture = Capture.MULTISET, start: int = 0
    ) -> int | None:
        """The first round from `start` that separates them, or None if none does."""
        end = len(refinement.rounds) + (0 if refinement.repeats_from is None else start)
        return next((k for k in range(start, end) if self.differs(refinement.at(k), readout)), None)


DEEPEST_DEFAULT = 12


def default_depth(wl: Refinement) -> int:
    """The default number of layers: one past WL's stable round, kept between 3 and 12."""
    return min(max(wl.last + 1, 3), DEEPEST_DEFAULT)
