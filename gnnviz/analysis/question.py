"""What is being asked: can two graphs, or two nodes, be told apart? The exact side of it."""

from dataclasses import dataclass, replace
from typing import Literal

from gnnviz.aggregators import View
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Ints
from gnnviz.refinement.colours import Refinement, refine
from gnnviz.refinement.kernel import histograms
from gnnviz.specs import Sight

Blindness = Literal["view", "centre", "edges"]


@dataclass(frozen=True, eq=False)
class Question:
    """About two nodes of the batch, or without them, its two graphs."""

    batch: Batch
    nodes: tuple[int, int] | None = None

    def differs(self, colours: Ints, readout: View = View.MULTISET) -> bool:
        if self.nodes:
            return bool(colours[self.nodes[0]] != colours[self.nodes[1]])
        a, b = histograms(self.batch, colours)
        if readout == View.PROPORTIONS:
            a, b = a * max(b.sum(), 1), b * max(a.sum(), 1)
        return bool(((a > 0) != (b > 0) if readout == View.SET else a != b).any())

    def first_round(self, refinement: Refinement, readout: View = View.MULTISET) -> int | None:
        """The first round that separates them, or None if none does."""
        rounds = enumerate(refinement.rounds)
        return next((k for k, colours in rounds if self.differs(colours, readout)), None)

    def blindness(self, sight: Sight) -> tuple[Blindness, ...]:
        """Why an ideal fails where WL does not: one weakness whose cure is enough, or else all."""
        cures: dict[Blindness, Sight] = {
            "view": replace(sight, view=View.MULTISET, degree=False),
            "centre": replace(sight, centre_apart=True),
            "edges": replace(sight, edge_labels=True),
        }
        weaknesses = tuple(name for name, cured in cures.items() if cured != sight)
        for name in weaknesses if len(weaknesses) > 1 else ():
            if self.differs(refine(self.batch, cures[name], until=self.differs).rounds[-1]):
                return (name,)
        return weaknesses


def default_depth(wl: Refinement) -> int:
    """One past WL's stable round, kept between 3 and 12."""
    return min(max(wl.last + 1, 3), 12)
