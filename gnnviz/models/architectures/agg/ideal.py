"""The most that `agg:A` could see: a node's own class, and what the formula's bound keeps."""

from gnnviz.models.architectures.agg.spec import Spec
from gnnviz.models.architectures.spec import Weakness
from gnnviz.models.architectures.weaknesses import cannot_count
from gnnviz.models.refinement.ideals import Ideal


def ideal(spec: Spec, reads_edges: bool) -> Ideal:
    return Ideal(captures=spec.aggregator.captures)


def weaknesses(spec: Spec, ideal: Ideal) -> list[Weakness]:
    return [cannot_count(ideal, spec.aggregators)]
