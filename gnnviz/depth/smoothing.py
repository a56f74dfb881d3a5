"""Over-smoothing: how alike neighbours become, layer by layer.

    E(H) = Σ ‖h(u) − h(v)‖² over the edges  /  Σ d(v)·‖h(v)‖² over the nodes

This is the Dirichlet energy divided by the size of H, so scaling H leaves it alone. It runs from 0,
where all neighbours agree, to 2.
"""

from dataclasses import dataclass

import numpy as np
import torch

from gnnviz.depth.stack import Stack, arcs_of
from gnnviz.embeddings.equality import group_rows
from gnnviz.errors import OverflowedError
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.jobs.cancelling import Cancelled, never, stop_if
from gnnviz.refinement.ranks import first_members

_SQUARINGS = 26  # 67 million layers, which the longest path that is drawn needs


@dataclass(frozen=True)
class Merge:
    """The first layer at which float32 gives one vector to two nodes that differ."""

    layer: int
    nodes: tuple[int, int]
    gap: float  # their largest difference, as a share of their largest entry


@dataclass(frozen=True, eq=False)
class Smoothing:
    """Attributes:
    energy: From layer 0. None where every node that has an edge holds the zero vector.
    spread: (layers, nodes, 3): where each node lies from the mean, as a share of H's size.
    limit: The vectors that it tends to, up to a common factor, where that is known.
    overflow: The first layer that float32 cannot hold.
    """

    weightless: bool
    energy: tuple[float | None, ...]
    spread: Floats
    limit: Floats | None
    limit_energy: float | None
    merge: Merge | None
    overflow: int | None


def energy(h: Floats, graph: Graph) -> float | None:
    ends = (h / (np.abs(h).max(initial=0) or 1))[graph.edges]
    size = float(np.square(ends).sum())
    return float(np.square(ends[:, 0] - ends[:, 1]).sum()) / size if size else None


def smoothing(graph: Graph, x: Floats, stack: Stack, cancelled: Cancelled = never) -> Smoothing:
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
    limit = _limit(graph, x, stack) if stack.weightless else None
    return Smoothing(
        stack.weightless,
        tuple(energy(level, graph) for level in levels),
        _spread(levels),
        limit,
        None if limit is None else energy(limit, graph),
        merge,
        overflow,
    )


def _merge(layer: int, double: Floats, single: Floats) -> Merge | None:
    """A gap in float64 that is far above its rounding shows that the exact values differ."""
    classes = group_rows(double)
    _, first, equal = np.unique(single, axis=0, return_index=True, return_inverse=True)
    partners = first[equal.ravel()]
    if not len(merged := np.flatnonzero(classes != classes[partners])):
        return None
    pair = [int(partners[merged[0]]), int(merged[0])]
    gap = np.ptp(double[pair], axis=0).max() / np.abs(double[pair]).max()
    return Merge(layer, (pair[0], pair[1]), float(gap))


def _limit(graph: Graph, x: Floats, stack: Stack) -> Floats | None:
    """A linear aggregation M tends to a multiple of its leading eigenvectors, and a max settles."""
    mixing = stack.mixing(arcs_of(graph))
    if not mixing.linear:
        if stack.residual:
            return None
        h = torch.from_numpy(x)
        while not torch.equal(h, following := mixing.mix(h)):
            h = following
        return h.numpy()
    matrix = mixing.mix(torch.eye(len(x), dtype=torch.float64)).numpy()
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
