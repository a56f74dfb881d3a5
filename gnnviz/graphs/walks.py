"""The chance that a random walk is back at its start after 1 to 8 steps, as exact fractions.

With L the least common multiple of the degrees and S the diagonal matrix of L / d,

    W₁ = A,   Wₖ₊₁ = A·S·Wₖ,   return after i + j steps = S(v)·Σ Wᵢ(u, v)·S(u)·Wⱼ(u, v) / Lⁱ⁺ʲ

is all whole numbers up to the last division. In floats, the order of the sums would tell apart
nodes that are alike.
"""

import math

import numpy as np

from gnnviz.graphs.counts import check_work
from gnnviz.graphs.graph import Ints

STEPS = 8
Ratios = tuple[tuple[int, int], ...]  # numerators and denominators, in lowest terms
_BLOCK = 1_000_000  # numbers at a time


def returns(n: int, edges: Ints) -> list[Ratios]:
    """For each node. A walk from a node without neighbours goes nowhere, and counts as 0."""
    check_work(2 * len(edges) * n * (STEPS // 2), "walks")
    result: list[Ratios] = [((0, 1),) * STEPS] * n
    if not len(edges):
        return result
    nodes, ends, degree = np.unique(edges.ravel(), return_inverse=True, return_counts=True)
    sources = ends[np.argsort(ends, kind="stable") ^ 1]  # grouped by the other end
    starts = np.cumsum(degree) - degree
    common = math.lcm(*degree.tolist())
    powers = [common**k for k in range(2, STEPS + 1)]
    kind = np.int64 if powers[-1] < 2**63 else object  # Python's integers cannot overflow
    share = np.array([common // d for d in degree.tolist()], kind)[:, None]

    size = max(_BLOCK // len(sources), 1)
    for first in range(0, len(nodes), size):
        block = slice(first, first + size)
        weighted = np.eye(len(nodes), len(nodes[block]), -first, np.int64).astype(kind)
        sums = []
        for k in range(STEPS // 2):
            walks = np.add.reduceat(weighted[sources], starts)
            if k:
                sums.append((weighted * walks).sum(axis=0))
            weighted = share * walks
            sums.append((weighted * walks).sum(axis=0))
        numerators = (np.column_stack(sums) * share[block]).tolist()
        for node, row in zip(nodes[block].tolist(), numerators, strict=True):
            result[node] = ((0, 1), *map(_lowest, row, powers))
    return result


def _lowest(numerator: int, denominator: int) -> tuple[int, int]:
    divisor = math.gcd(numerator, denominator)
    return numerator // divisor, denominator // divisor
