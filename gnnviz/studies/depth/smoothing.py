"""Over-smoothing: how alike neighbours become, layer by layer.

    E(H) = Σ ‖h(u) − h(v)‖² over the edges  /  Σ d(v)·‖h(v)‖² over the nodes

This is the Dirichlet energy divided by the size of H, so scaling H leaves it alone. It runs from 0,
where all neighbours agree, to 2.

GCN leaves every node with one vector times √(degree + 1), and a sum does the like. That factor
comes from the graph alone and hides that the inputs are gone, so it is divided out of H first.
"""

from dataclasses import dataclass

import numpy as np
import torch

from gnnviz.errors import OverflowedError
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.jobs.cancellation import Cancelled, never, stop_if
from gnnviz.models.embeddings.equality import group_rows, row_scales
from gnnviz.models.refinement.ranks import first_members
from gnnviz.studies.depth.stack import Stack, arcs_of

_NOISE = 1e-5  # of a vector's size; where float32 is wrong by more, it has not merely rounded
FADED = 0.01  # of the first energy; below this the nodes count as having faded together
_SQUARINGS = 26  # 67 million layers, which the longest path that is drawn needs


@dataclass(frozen=True)
class Merge:
    """The first layer at which float32 loses the difference between two nodes."""

    layer: int
    nodes: tuple[int, int]
    gap: float  # their largest difference, as a share of their largest entry
    equal: bool  # in float32, bit for bit


@dataclass(frozen=True, eq=False)
class Convergence:
    """How the nodes' vectors converge, layer by layer.

    Attributes:
        energy: From layer 0. None where every node that has an edge holds the zero vector.
        spread: (layers, nodes, 3): where each node lies from the mean, as a share of H's size.
            The limit comes last, if there is one.
        limit: The vectors that it tends to, up to a common factor, where that is known.
        factor: Words for what was divided out of each node's vector, if anything was.
        overflow: The first layer that float32 cannot hold.
    """

    weightless: bool
    energy: tuple[float | None, ...]
    spread: Floats
    limit: Floats | None
    limit_energy: float | None
    limit_words: str
    merge: Merge | None
    overflow: int | None
    factor: str

    @property
    def faded_from(self) -> int | None:
        """The layer from which the energy stays below FADED of its start, if it ends there."""
        start = self.energy[0] or 0
        above = [k for k, value in enumerate(self.energy) if (value or 0) > FADED * start + 1e-16]
        first = max(above, default=-1) + 1
        return first if first < len(self.energy) else None


def energy(h: Floats, graph: Graph) -> float | None:
    edges = graph.edges[graph.edges[:, 0] != graph.edges[:, 1]]
    ends = (h / (np.abs(h).max(initial=0) or 1))[edges]
    size = float(np.square(ends).sum())
    return float(np.square(ends[:, 0] - ends[:, 1]).sum()) / size if size else None


def smoothing(graph: Graph, x: Floats, stack: Stack, cancelled: Cancelled = never) -> Convergence:
    arcs, h, single = arcs_of(graph), torch.from_numpy(x), torch.from_numpy(x).float()
    levels, merge, overflow = [x], _merge(0, x, single.numpy()), None
    pairs = zip(stack.layers(arcs, h), stack.layers(arcs, single), strict=True)
    for number, (layer, in_single) in enumerate(pairs, 1):
        stop_if(cancelled)
        if not np.isfinite(rows := layer(h).numpy()).all():
            raise OverflowedError(f"{stack.spec.title} overflows at layer {number}.")
        # As in every forward pass here, rounding noise is removed before a layer can magnify it.
        classes = group_rows(rows)
        levels.append(rows[first_members(classes)][classes])
        h = torch.from_numpy(levels[-1])
        if not overflow:
            single = in_single(single)
            overflow = None if single.isfinite().all() else number
        if not merge and not overflow:
            merge = _merge(number, levels[-1], single.numpy())
    known = stack.weightless and not graph.directed
    limit = settled = _limit(graph, x, stack) if known else None
    words, factor = stack.mixer(arcs).limit if known else "", ""
    if (factors := stack.factors(arcs)) is not None and np.ptp(factors / factors[:, :1]) > 1e-9:
        divided = [level / scale for level, scale in zip(levels, factors, strict=True)]
        # Weights and biases blur the factor. Then the nodes may fade together with it or without.
        last = [energy(rows[-1], graph) or 0 for rows in (divided, levels)]
        if stack.weightless or last[0] < last[1]:
            levels, factor = divided, stack.mixer(arcs).factor
            if limit is not None and (scale := _limit(graph, factors[0], stack)) is not None:
                settled = np.divide(limit, scale, out=np.zeros_like(limit), where=scale > 1e-200)
    return Convergence(
        stack.weightless,
        tuple(energy(level, graph) for level in levels),
        _spread(levels if settled is None else [*levels, settled]),
        limit,
        None if settled is None else energy(settled, graph),
        words,
        merge,
        overflow,
        factor,
    )


def _merge(layer: int, double: Floats, single: Floats) -> Merge | None:
    """Two nodes whose gap is far above float64's rounding, but within float32's error in it.

    The first shows that their exact values differ. If float32 has any gap left, it is noise.
    """
    from scipy.spatial.distance import pdist  # which is slow to import

    if not np.isfinite(single).all():
        return None
    classes, (u, v) = group_rows(double), np.triu_indices(len(double), 1)
    gaps, errors = pdist(double, "chebyshev"), pdist(single - double, "chebyshev")
    sizes = np.maximum(row_scales(double)[u], row_scales(double)[v])
    equal = pdist(single, "chebyshev") == 0
    lost = (classes[u] != classes[v]) & (equal | ((errors >= gaps) & (gaps < _NOISE * sizes)))
    if not lost.any():
        return None
    i = int((lost & equal if (lost & equal).any() else lost).argmax())
    return Merge(layer, (int(u[i]), int(v[i])), float(gaps[i] / sizes[i]), bool(equal[i]))


def _limit(graph: Graph, x: Floats, stack: Stack) -> Floats | None:
    """The vectors that the layers tend to, if those are known.

    A linear aggregation M tends to a multiple of its leading eigenvectors, and a max settles.
    """
    mixer = stack.mixer(arcs_of(graph))
    if not mixer.limit:  # none is known
        return None
    if not mixer.linear:
        if stack.residual:
            return None
        h = torch.from_numpy(x)
        while not torch.equal(h, following := mixer.mix(h)):
            h = following
        return h.numpy()
    matrix = mixer.mix(torch.eye(len(x), dtype=torch.float64)).numpy()
    matrix = matrix + stack.residual * np.eye(len(x))
    if (matrix < 0).any() or not matrix.diagonal().all():  # it may then swing for ever
        return None
    for _ in range(_SQUARINGS):
        matrix = matrix @ matrix
        matrix /= matrix.sum(axis=1).max()
    limit: Floats = matrix @ x
    # Inputs that cancel leave only noise here, and tend to another eigenvector.
    return limit if np.abs(limit).max() > 1e-6 * np.abs(x).max() else None


def _spread(levels: list[Floats]) -> Floats:
    """Three principal components, never stretched, and turned to match the layer before."""
    found: list[Floats] = []
    for level in levels:
        h = level / (np.abs(level).max() or 1)
        h = (h - h.mean(axis=0)) / (np.sqrt(np.square(h).sum(axis=1).mean()) or 1)
        left, sizes, _ = np.linalg.svd(h, full_matrices=False)
        points = np.pad(left * sizes, ((0, 0), (0, 3)))[:, :3]
        if found:
            left, _, right = np.linalg.svd(points.T @ found[-1])
            points = points @ left @ right
        found.append(points)
    return np.stack(found)
