"""How many triangles, cycles and 4-cliques pass through each node, in exact integer arithmetic.

All of it is sparse matrix products, so the work follows the number of short walks and never
lists the cycles themselves.
"""

from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array, diags_array

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.graphs.graph import Ints

Matrix: TypeAlias = "csr_array[np.int64, tuple[int, int]]"


def _adjacency(n: int, edges: Ints) -> Matrix:
    one_way = matrix_of(n, edges)
    return (one_way + one_way.T).tocsr()


def triangles(n: int, edges: Ints) -> Ints:
    """Shape (n, 1): the triangles through each node."""
    arcs = _upwards(n, edges)
    apexes = _apexes(matrix_of(n, arcs), arcs, "triangles")
    return (_at_ends(n, arcs, _rows(apexes)) + _rows(apexes.T.tocsr()))[:, None]


def cliques(n: int, edges: Ints) -> Ints:
    """Shape (n, 1): the 4-cliques through each node.

    Each is found as an arc together with an edge between two of that arc's apexes.
    """
    arcs = _upwards(n, edges)
    upwards = matrix_of(n, arcs)
    apexes = _apexes(upwards, arcs, "4-cliques")
    joined = _product(apexes, upwards + upwards.T, "4-cliques") * apexes
    return (_at_ends(n, arcs, _rows(joined) // 2) + _rows(joined.T.tocsr()))[:, None]


def cycles(n: int, edges: Ints) -> Ints:
    """Shape (n, 4): the simple cycles of 3, 4, 5 and 6 nodes.

    A cycle through v is two paths from v to one node u that share no other node. So count the
    pairs of paths, and take away those that meet. P₂ and P₃ count the paths of two and three
    edges between two nodes, and T the triangles on an edge.
    """
    a = _adjacency(n, edges)
    d = _rows(a)
    walks = _product(a, a, "cycles")
    p2, on_edge = walks - _diagonal(d), walks * a
    t = _rows(on_edge)  # twice the triangles
    p3 = _product(a, walks, "cycles") - _diagonal(t) + a - _diagonal(d) @ a - a @ _diagonal(d)
    opposite = p2 * p2 - p2  # twice the 4-cycles with v and u at opposite corners
    c4 = _rows(opposite) // 2

    # v-x-u meets v-a-b-u where x is a, or b.
    c5 = (_rows(p2 * p3) - (a @ t - 2 * t) - (on_edge @ d - 2 * t)) // 2

    # v-a-b-u meets v-c-e-u where a = c or b = e, or crosswise, where a = e or b = c.
    across = _rows(_product(a, on_edge, "cycles") * a)
    same_path = _rows(p3)
    same_first = 2 * (a @ c4) - 2 * _rows(p3 * a) - _rows(opposite * a)
    same_second = opposite @ (d - 2) - _rows(opposite * a)
    swapped = across - t
    crossed = on_edge @ t - 2 * _rows(on_edge * on_edge) - 2 * across + 2 * t
    c6 = (_rows(p3 * p3) - same_path - same_first - same_second - swapped - 2 * crossed) // 2
    return np.column_stack([t // 2, c4, c5, c6])


def check_work(steps: int, feature: str) -> None:
    if steps > limits.FEATURE_STEPS:
        raise InputError(
            f"The graph is too large or dense for the feature '{feature}': it would take "
            f"{steps:,} steps, and the limit is {limits.FEATURE_STEPS:,}."
        )


def _product(left: Matrix, right: Matrix, feature: str) -> Matrix:
    check_work(int(np.diff(right.indptr)[left.indices].sum(dtype=np.int64)), feature)
    return left @ right


def _upwards(n: int, edges: Ints) -> Ints:
    """Each edge towards its end of higher degree, so that few arcs leave even a hub."""
    degree = np.bincount(edges.ravel(), minlength=n)
    return np.where((degree[edges[:, 0]] > degree[edges[:, 1]])[:, None], edges[:, ::-1], edges)


def _apexes(upwards: Matrix, arcs: Ints, feature: str) -> Matrix:
    """Shape (arcs, nodes): 1 where both ends of the arc point to the node."""
    check_work(int(_rows(upwards)[arcs].sum()), feature)
    return upwards[arcs[:, 0]] * upwards[arcs[:, 1]]


def _at_ends(n: int, arcs: Ints, counts: Ints) -> Ints:
    totals = np.zeros(n, np.int64)
    np.add.at(totals, arcs, counts[:, None])
    return totals


def matrix_of(n: int, arcs: Ints) -> Matrix:
    return csr_array((np.ones(len(arcs), np.int64), (arcs[:, 0], arcs[:, 1])), shape=(n, n))


def _diagonal(entries: Ints) -> Matrix:
    return diags_array(entries, format="csr", dtype=np.int64)


def _rows(matrix: Matrix) -> Ints:
    return matrix.sum(axis=1)
