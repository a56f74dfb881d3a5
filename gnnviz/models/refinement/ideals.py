"""One round of refinement, as WL does it or as an architecture could with perfect weights.

    c'(v) = rank of (c(v), {{(c(u), label of uv) : u a neighbour of v}})

is WL. An ideal may keep only the proportions or the set of that multiset, may count v among its
own neighbours, and may not keep c(v) apart. The neighbours are those whose arcs lead to v. Under
the direction "both", the same is done against the arcs, and the two results are kept apart.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gnnviz.graphs.batch import Arcs
from gnnviz.graphs.graph import Ints
from gnnviz.models.aggregation.aggregators import Capture
from gnnviz.models.refinement.ranks import class_count, common_refinement, rank_signatures, reduced


@dataclass(frozen=True, kw_only=True)
class Ideal:
    """What one round may look at. The defaults are WL's."""

    captures: Capture = Capture.MULTISET
    centre: bool = True  # a node's own class is kept apart
    loops: bool = False  # a node is one more of its own neighbours
    degree: bool = False  # seen beside the set; proportions with it would be the multiset
    edge_labels: bool = True
    drops_loops: bool = False  # the graph's own, which `loops` then replaces
    lead: ClassVar[int] = 0  # its round k is bounded by WL's round k + lead

    def describe(self) -> str:
        seen = self.captures.name.lower()
        if not self.centre:
            return f"the {seen} of classes around a node, its own mixed in"
        centre = "a node's own class, its degree" if self.degree else "a node's own class"
        around = "classes around it, its own included" if self.loops else "its neighbours' classes"
        return f"{centre} and the {seen} of {around}"

    def step(self, colours: Ints, arcs: Arcs) -> Ints:
        """The colours after one more round."""
        ways = [self.gather(colours, way) for way in arcs.ways]
        return common_refinement(ways) if ways[1:] else ways[0]

    def gather(self, colours: Ints, arcs: Arcs) -> Ints:
        """The colours after one round, from arcs that are all aggregated together."""
        n = len(colours)
        if self.drops_loops:
            arcs = arcs.without_loops()
        targets, items = self.messages(colours, arcs)
        heads = colours if self.centre else np.zeros(n, np.int64)
        if self.degree:
            heads = heads * (n + 1) + np.bincount(targets, minlength=n)
        if self.captures == Capture.MULTISET:
            bits = class_count(items).bit_length()
            keys = targets << bits
            keys |= items
            keys.sort()
            items = keys & ((1 << bits) - 1)
        else:
            targets, items = reduced(targets, items, self.captures)
        return rank_signatures(heads, items, np.bincount(targets, minlength=n))

    def messages(self, colours: Ints, arcs: Arcs) -> tuple[Ints, Ints]:
        """For each arc and then each loop, the node that it goes to and what it brings."""
        targets, items, centres = arcs.target, colours[arcs.source], colours
        if self.edge_labels and arcs.labels is not None:
            kinds = class_count(arcs.labels) + self.loops  # a loop has a label of its own
            items, centres = items * kinds + arcs.labels, colours * kinds + (kinds - 1)
        if not self.loops:
            return targets, items
        return np.concatenate([targets, np.arange(len(colours))]), np.concatenate([items, centres])


WL = Ideal()
