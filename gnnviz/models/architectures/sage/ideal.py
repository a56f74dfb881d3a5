"""What GraphSAGE could see with perfect weights."""

from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.architectures.sage.spec import Spec
from gnnviz.models.architectures.spec import Weakness
from gnnviz.models.architectures.weaknesses import cannot_count
from gnnviz.models.refinement.ideals import Ideal


def ideal(spec: Spec, reads_edges: bool) -> Ideal:
    return Ideal(captures=AGGREGATORS[spec.aggregator].captures)


def weaknesses(spec: Spec, ideal: Ideal) -> list[Weakness]:
    return [cannot_count(ideal, spec.aggregators)]
