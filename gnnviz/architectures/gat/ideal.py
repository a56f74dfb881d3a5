"""What GAT and GATv2 could see with perfect weights."""

from gnnviz.aggregation.aggregators import Capture
from gnnviz.architectures.gat.spec import Spec
from gnnviz.architectures.spec import Weakness
from gnnviz.refinement.ideals import Ideal


def ideal(spec: Spec, reads_edges: bool) -> Ideal:
    """Attention weights sum to 1 over a node and its neighbours, and depend on its own vector."""
    return Ideal(captures=Capture.PROPORTIONS, loops=True)


def weaknesses(spec: Spec, ideal: Ideal) -> list[Weakness]:
    words = "attention takes a weighted average, and an average cannot count"
    return [Weakness(words, Ideal(edge_labels=ideal.edge_labels))]
