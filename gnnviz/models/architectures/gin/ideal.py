"""What GIN and its ablations could see with perfect weights."""

from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.architectures.gin.spec import Spec
from gnnviz.models.architectures.spec import Weakness
from gnnviz.models.architectures.weaknesses import cannot_count, mixes_centre
from gnnviz.models.refinement.ideals import Ideal


def ideal(spec: Spec, reads_edges: bool) -> Ideal:
    """What GIN could see with perfect weights.

    An ε sets the centre apart. So does an edge's label, which only the messages pass through.
    """
    apart = spec.epsilon != 0 or spec.learn_epsilon or reads_edges
    return Ideal(captures=AGGREGATORS[spec.aggregator].captures, centre=apart, loops=not apart)


def weaknesses(spec: Spec, ideal: Ideal) -> list[Weakness]:
    return [cannot_count(ideal, spec.aggregators), mixes_centre(ideal)]
