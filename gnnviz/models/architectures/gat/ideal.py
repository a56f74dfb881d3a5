"""What GAT and GATv2 could see with perfect weights."""

from dataclasses import dataclass, replace

import numpy as np

from gnnviz.graphs.batch import Arcs
from gnnviz.graphs.graph import Ints
from gnnviz.models.aggregation.aggregators import Capture
from gnnviz.models.architectures.gat.spec import Spec
from gnnviz.models.architectures.spec import Weakness
from gnnviz.models.architectures.weaknesses import ONE_LOOP
from gnnviz.models.refinement.ideals import Ideal
from gnnviz.models.refinement.ranks import class_count


@dataclass(frozen=True, kw_only=True)
class LabelledAttention(Ideal):
    """The ideal of attention that reads edge labels.

    Edge labels enter only the attention weights. A node's loop has the mean of its labels.
    """

    def messages(self, colours: Ints, arcs: Arcs) -> tuple[Ints, Ints]:
        assert arcs.labels is not None
        n, mean = len(colours), class_count(arcs.labels)
        lowest, highest = np.full(n, mean), np.full(n, -1)
        np.minimum.at(lowest, arcs.target, arcs.labels)
        np.maximum.at(highest, arcs.target, arcs.labels)
        source, target = (np.append(ends, np.arange(n)) for ends in (arcs.source, arcs.target))
        labels = np.append(arcs.labels, np.where(lowest == highest, lowest, mean))
        # Where all the vectors are equal, it makes no difference how they are weighted.
        varied = np.bincount(target, colours[source] != colours[target], n) > 0
        return target, colours[source] * (mean + 1) + np.where(varied[target], labels, 0)


def ideal(spec: Spec, reads_edges: bool) -> Ideal:
    """What GAT could see with perfect weights.

    Attention weights sum to 1 over a node and its neighbours, and depend on its own vector.
    """
    kind = LabelledAttention if reads_edges else Ideal
    return kind(captures=Capture.PROPORTIONS, loops=True, drops_loops=True)


def weaknesses(spec: Spec, ideal: Ideal) -> list[Weakness]:
    words = "attention takes a weighted average, and an average cannot count"
    counting = Ideal(edge_labels=ideal.edge_labels, drops_loops=True)
    return [
        Weakness(words, counting),
        Weakness(ONE_LOOP, replace(counting, drops_loops=False), needs_loops=True),
    ]
