"""The chance that a random walk is back at its start after 1 to 8 steps, as exact fractions.

A step takes one of the d arcs out of a node. With L the least common multiple of those degrees and
S the diagonal matrix of L / d,

    return after k steps = (S·A)ᵏ(v, v) / Lᵏ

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


def returns(n: int, arcs: Ints) -> list[Ratios]:
    """Each node's chances of return. A walk ends at a node that has no way out."""
    check_work(len(arcs) * n * (STEPS // 2), "walks")
    result: list[Ratios] = [((0, 1),) * STEPS] * n
    nodes, degree = np.unique(arcs[:, 0], return_counts=True)
    if not len(nodes):
        return result
    place = np.full(n, len(nodes))  # the row after the last stays 0, for the nodes with no way out
    place[nodes] = np.arange(len(nodes))
    targets, starts = place[arcs[np.argsort(arcs[:, 0]), 1]], np.cumsum(degree) - degree
    common = math.lcm(*degree.tolist())
    powers = [common**k for k in range(1, STEPS + 1)]
    kind = np.int64 if powers[-1] < 2**63 else object  # Python's integers cannot overflow
    share = np.array([common // d for d in degree.tolist()], kind)[:, None]
    size = max(_BLOCK // len(targets), 1)
    for first in range(0, len(nodes), size):
        block = nodes[first : first + size]
        walks = np.eye(len(nodes) + 1, len(block), -first, np.int64).astype(kind)
        numerators = []
        for _ in range(STEPS):
            walks[:-1] = share * np.add.reduceat(walks[targets], starts)
            numerators.append(walks.diagonal(-first).tolist())
        for node, *row in zip(block.tolist(), *numerators, strict=True):
            result[node] = tuple(map(_lowest, row, powers))
    return result


def _lowest(numerator: int, denominator: int) -> tuple[int, int]:
    divisor = math.gcd(numerator, denominator)
    return numerator // divisor, denominator // divisor
