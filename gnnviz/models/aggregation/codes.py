"""Lemma 5 and Corollary 6 of the GIN paper: sums that identify a multiset.

code(X) = Σ N^(−Z(x))            Z numbers the labels from 1
h(c, X) = (1 + ε)·f(c) + Σ f(x)
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, product

Counts = tuple[int, ...]  # of each label
Neighbourhood = tuple[int, Counts]  # the centre's label, and the neighbours

LABELS, NEIGHBOURS, BASE = 2, 3, 5  # the neighbourhoods that Corollary 6 is tried on
NEIGHBOURHOODS: list[Neighbourhood] = [
    (centre, counts)
    for centre in range(LABELS)
    for counts in product(range(NEIGHBOURS + 1), repeat=LABELS)
    if sum(counts) <= NEIGHBOURS
]


def encode(counts: Sequence[int | Fraction], base: int) -> Fraction:
    return sum((Fraction(count, base**z) for z, count in enumerate(counts, 1)), Fraction(0))


def decode(code: Fraction, base: int, labels: int) -> Counts:
    """The first digits after the point, in this base. They are the counts, unless any carried."""
    return tuple(int(code * base**z) % base for z in range(1, labels + 1))


def combined(
    neighbourhood: Neighbourhood, epsilon: Fraction, one_hot: bool
) -> tuple[Fraction, ...]:
    """h, where f is one-hot or Lemma 5's number."""
    centre, counts = neighbourhood
    weights = tuple(count + (1 + epsilon) * (z == centre) for z, count in enumerate(counts))
    return weights if one_hot else (encode(weights, BASE),)


def collisions(
    epsilon: Fraction, one_hot: bool, root_two: Fraction = Fraction(0)
) -> list[tuple[Neighbourhood, Neighbourhood]]:
    """The pairs that get the same h, for ε = `epsilon` + `root_two`·√2.

    h is linear in ε, so it is p + q·√2 with rational p and q. Two such numbers are equal exactly
    when both parts are.
    """
    groups = defaultdict(list)
    for neighbourhood in NEIGHBOURHOODS:
        p, beyond = (
            combined(neighbourhood, epsilon, one_hot),
            combined(neighbourhood, epsilon + root_two, one_hot),
        )
        groups[p, tuple(b - a for a, b in zip(p, beyond, strict=True))].append(neighbourhood)
    return [pair for group in groups.values() for pair in combinations(group, 2)]
