"""What PNA could see with perfect weights."""

from gnnviz.models.aggregation.aggregators import Capture, aggregator
from gnnviz.models.architectures.pna.spec import Spec
from gnnviz.models.architectures.spec import Weakness
from gnnviz.models.architectures.weaknesses import cannot_count
from gnnviz.models.refinement.ideals import Ideal


def ideal(spec: Spec, reads_edges: bool) -> Ideal:
    """What PNA could see with perfect weights.

    A scaler adds the degree, and proportions with the degree are the multiset.
    """
    captures = max(aggregator(text).captures for text in spec.aggregators)
    if spec.scales and captures == Capture.PROPORTIONS:
        captures = Capture.MULTISET
    return Ideal(captures=captures, degree=spec.scales and captures == Capture.SET)


def weaknesses(spec: Spec, ideal: Ideal) -> list[Weakness]:
    return [cannot_count(ideal, spec.aggregators)]
