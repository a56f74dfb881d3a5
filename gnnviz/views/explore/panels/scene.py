"""What every figure of the Explore page needs to know."""

from dataclasses import dataclass

import numpy as np

from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Ints
from gnnviz.models.refinement.colours import Refinement


@dataclass(frozen=True, eq=False)
class Scene:
    batch: Batch
    wl: Refinement
    wl_numbers: list[Ints]  # one a round
    names: list[str]  # the user's text: escape it
    round: int

    @property
    def present(self) -> list[int]:
        """The graphs that have nodes."""
        return [int(g) for g in np.flatnonzero(np.diff(self.batch.offsets))]

    @property
    def two_graphs(self) -> bool:
        return len(self.present) == 2
