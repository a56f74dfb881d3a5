"""What PNA could see with perfect weights."""

from gnnviz.aggregation.aggregators import AGGREGATORS, Capture
from gnnviz.architectures.pna.spec import Spec
from gnnviz.architectures.spec import Weakness
from gnnviz.architectures.weaknesses import cannot_count
from gnnviz.refinement.ideals import Ideal


def ideal(spec: Spec, reads_edges: bool) -> Ideal:
    """A scaler adds the degree, and proportions with the degree are the multiset."""
    captures = max(AGGREGATORS[name].captures for name in spec.aggregators)
    if spec.scales and captures == Capture.PROPORTIONS:
        captures = Capture.MULTISET
    return Ideal(captures=captures, degree=spec.scales and captures == Capture.SET)


def weaknesses(spec: Spec, ideal: Ideal) -> list[Weakness]:
    return [cannot_count(ideal, spec.aggregators)]
