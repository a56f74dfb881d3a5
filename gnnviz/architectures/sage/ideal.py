"""What GraphSAGE could see with perfect weights."""

from gnnviz.aggregation.aggregators import AGGREGATORS
from gnnviz.architectures.sage.spec import Spec
from gnnviz.architectures.spec import Weakness
from gnnviz.architectures.weaknesses import cannot_count
from gnnviz.refinement.ideals import Ideal


def ideal(spec: Spec, reads_edges: bool) -> Ideal:
    return Ideal(captures=AGGREGATORS[spec.aggregator].captures)


def weaknesses(spec: Spec, ideal: Ideal) -> list[Weakness]:
    return [cannot_count(ideal, spec.aggregators)]
