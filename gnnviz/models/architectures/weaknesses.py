"""Weaknesses that several architectures share."""

from collections.abc import Sequence
from dataclasses import replace

from gnnviz.models.aggregation.aggregators import AGGREGATORS, Capture, aggregator
from gnnviz.models.architectures.spec import Weakness
from gnnviz.models.refinement.ideals import Ideal

ONE_LOOP = "it gives every node exactly one loop, whatever loops the graph has"


def cannot_count(ideal: Ideal, aggregators: Sequence[str]) -> Weakness:
    subject = "its aggregators see"
    if len(aggregators) == 1:
        title = aggregator(aggregators[0]).title
        subject = f"a {title} sees" if title in AGGREGATORS else f"the aggregator {title} sees"
    kept = "which classes occur" if ideal.captures == Capture.SET else "proportions"
    cured = replace(ideal, captures=Capture.MULTISET, degree=False)
    return Weakness(f"{subject} only {kept}, and cannot count", cured)


def mixes_centre(ideal: Ideal) -> Weakness:
    cured = replace(ideal, centre=True, loops=False)
    return Weakness("it mixes a node's own vector in with its neighbours'", cured)
