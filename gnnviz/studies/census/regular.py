"""Every regular graph on a few nodes, connected or not.

Swapping the ends of two edges keeps all degrees, and such swaps lead from any graph to any other
with those degrees. So start from one, and swap until no new graph turns up. 2-FWL recognises the
old ones: the tests check that it misses none of the known number.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from gnnviz.graphs.batch import join
from gnnviz.graphs.families import complement, plain
from gnnviz.graphs.graph import Graph
from gnnviz.models.refinement import fwl
from gnnviz.models.refinement.ranks import first_members


def regular_graphs(most: int) -> list[Graph]:
    """All regular graphs of up to `most` nodes, ordered by nodes and then by degree."""
    graphs: list[Graph] = []
    for n in range(1, most + 1):
        found: dict[int, list[Graph]] = {}
        for degree in range(0, n, 1 + n % 2):
            opposite = found.get(n - 1 - degree)
            found[degree] = list(map(complement, opposite)) if opposite else _all(n, degree)
            for graph in found[degree]:
                graphs.append(replace(graph, title=f"{degree}-regular #{len(graphs)}"))
    return graphs


def _all(n: int, degree: int) -> list[Graph]:
    steps = list(range(1, degree // 2 + 1))
    if degree % 2:
        steps.append(n // 2)
    start = {tuple(sorted((i, (i + step) % n))) for i in range(n) for step in steps}
    known = new = [plain(n, start)]
    while new:
        tried = [*known, *(other for graph in new for other in _swaps(graph))]
        classes = fwl.graph_rounds(join(tried), np.zeros(len(tried), np.int64))[-1]
        firsts = np.sort(first_members(classes)).tolist()
        known, new = [tried[i] for i in firsts], [tried[i] for i in firsts[len(known) :]]
    return known


def _swaps(graph: Graph) -> Iterator[Graph]:
    edges = graph.edges.tolist()
    near = {(u, v) for edge in edges for u in edge for v in edge}  # joined, or one node
    for (i, (a, b)), (j, other) in combinations(enumerate(edges), 2):
        for c, d in (other, other[::-1]):
            if (a, c) not in near and (b, d) not in near:
                swapped = graph.edges.copy()
                swapped[i], swapped[j] = sorted((a, c)), sorted((b, d))
                yield Graph(graph.names, swapped)
