"""What GCN could see with perfect weights, exactly.

    c'(v) = rank of (for each class, Σ 1/√(d̂ᵤ·d̂ᵥ) over its members u among v and its neighbours)

The graph's own loops give way to exactly one a node, and d̂ counts the arcs into a node. Write it as
a²·s with s square-free, and let g = gcd(sᵤ, sᵥ). Then 1/√(d̂ᵤ·d̂ᵥ) = 1 / (aᵤ·aᵥ·g·√t), where
t = sᵤ·sᵥ / g² is square-free too. Roots of different square-free numbers are independent over the
rationals. So two sums are equal exactly when, for each t, the fractions before 1/√t are.

With edge weights each term is w/√(d̂ᵤ·d̂ᵥ), and d̂ adds up weights. Those are floats, so their sums
are compared to 12 digits. All terms are positive, so none cancels.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from gnnviz.graphs.batch import Arcs
from gnnviz.graphs.graph import Ints
from gnnviz.models.architectures.gcn.spec import Spec
from gnnviz.models.architectures.spec import Weakness
from gnnviz.models.architectures.weaknesses import ONE_LOOP, mixes_centre
from gnnviz.models.refinement.ideals import Ideal
from gnnviz.models.refinement.ranks import common_refinement, rank_signatures

_DIGITS = 1e-12  # relative: far above a sum's rounding, and below what a network is judged by
_ROOMY = 2**44  # a common denominator below this leaves room in 64 bits for any node's sum


@dataclass(frozen=True, kw_only=True)
class SymmetricIdeal(Ideal):
    lead = 1  # it reads the neighbours' degrees, which WL takes a round to pass on

    def describe(self) -> str:
        return "how much of each class is around a node, each counted as 1/√(d̂ᵤ·d̂ᵥ)"

    def gather(self, colours: Ints, arcs: Arcs) -> Ints:
        n = len(colours)
        if not n:
            return colours
        arcs = arcs.without_loops()
        v, items = self.messages(colours, arcs)
        u = np.concatenate([arcs.source, np.arange(n)])
        a, s = _square_and_rest(np.bincount(arcs.target, minlength=n) + 1)
        g = np.gcd(s[u], s[v])
        t = s[u] * s[v] // g**2

        # One term for each node, class and t. Those fix sᵤ and so g, and only aᵤ varies within it.
        order = np.lexsort((t, items, v))
        u, v, items, g, t = (column[order] for column in (u, v, items, g, t))
        starts = np.flatnonzero(np.diff([v, items, t], prepend=-1).any(axis=0))
        common = math.lcm(*np.unique(a).tolist())
        kind = np.int64 if common < _ROOMY else object
        numerators = np.add.reduceat((common // a.astype(kind))[u], starts)
        denominators = (a[v] * g)[starts].astype(kind)
        divisors = np.gcd(numerators, denominators)
        fractions = (
            np.unique(x // divisors, return_inverse=True)[1] for x in (numerators, denominators)
        )

        terms = common_refinement([items[starts], t[starts], *fractions])
        heads = colours if self.centre else np.zeros(n, np.int64)
        return rank_signatures(heads, terms, np.bincount(v[starts], minlength=n))


@dataclass(frozen=True, kw_only=True)
class WeightedIdeal(SymmetricIdeal):
    def describe(self) -> str:
        return "how much of each class is around a node, each counted as w/√(d̂ᵤ·d̂ᵥ)"

    def gather(self, colours: Ints, arcs: Arcs) -> Ints:
        assert arcs.weights is not None
        n, nodes, looped = len(colours), np.arange(len(colours)), arcs.source == arcs.target
        loops = np.zeros(n)
        np.maximum.at(loops, arcs.source[looped], arcs.weights[looped])
        u, v = (np.append(ends[~looped], nodes) for ends in (arcs.source, arcs.target))
        w = np.append(arcs.weights[~looped], np.where(loops > 0, loops, 1))
        root = np.sqrt(np.bincount(v, w))
        keys, term_of = np.unique(v * n + colours[u], return_inverse=True)
        sums = np.bincount(term_of, w / root[u] / root[v])
        order, amounts = np.argsort(sums), np.zeros(len(sums), np.int64)
        amounts[order[1:]] = np.cumsum(np.diff(sums[order]) > _DIGITS * sums[order[1:]])
        heads = colours if self.centre else np.zeros(n, np.int64)
        terms = common_refinement([keys % n, amounts])
        return rank_signatures(heads, terms, np.bincount(keys // n, minlength=n))


def _square_and_rest(numbers: Ints) -> tuple[Ints, Ints]:
    """a and s, with each number equal to a²·s and s square-free."""
    roots = np.ones(numbers.max() + 1, np.int64)
    for root in range(2, math.isqrt(numbers.max()) + 1):
        roots[:: root * root] = root
    return roots[numbers], numbers // roots[numbers] ** 2


def ideal(spec: Spec, reads_edges: bool) -> Ideal:
    kind = WeightedIdeal if reads_edges else SymmetricIdeal
    return kind(centre=False, loops=True, drops_loops=True)


def weaknesses(spec: Spec, ideal: Ideal) -> list[Weakness]:
    plain_sum = Ideal(centre=False, loops=True, edge_labels=ideal.edge_labels, drops_loops=True)
    return [
        Weakness("dividing by the degrees cancels the counts that differ", plain_sum),
        Weakness(mixes_centre(ideal).words, replace(ideal, centre=True)),
        Weakness(ONE_LOOP, replace(plain_sum, drops_loops=False), needs_loops=True),
    ]
