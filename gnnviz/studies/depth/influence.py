"""How much each node's input moves one node's embedding, from the network's real Jacobian.

I(u) = Σ |∂h(v)ᵢ / ∂x(u)ⱼ| over i and j,    and u's share is I(u) / Σ I
"""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import torch

from gnnviz.graphs.direction import routes_of
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.jobs.cancellation import Cancelled, never, stop_if
from gnnviz.studies.depth.stack import Stack, arcs_of

_PASS_SIZE = 8_000  # nodes and arcs in one pass, whose every layer is held for the gradient


def influence(
    graph: Graph,
    x: Floats,
    stack: Stack,
    node: int,
    layers: Sequence[int],
    cancelled: Cancelled = never,
) -> dict[int, Floats]:
    """Each node's share of the influence on one node, after each of these numbers of layers.

    All shares are 0 if nothing moves the node.

    Copies of the graph run side by side, and each gives the Jacobian's row for one output.
    """
    n, width = len(graph), x.shape[1] if stack.weightless else stack.spec.width
    at_once = max(_PASS_SIZE // (n + 2 * len(graph.edges)), 1)
    totals = {k: np.zeros(n) for k in layers}
    if 0 in totals:
        totals[0][node] = 1
    for outputs in torch.arange(width).split(at_once):  # type: ignore[no-untyped-call]
        copies = len(outputs)
        h = inputs = torch.from_numpy(np.tile(x, (copies, 1))).requires_grad_()
        stacked = islice(stack.layers(arcs_of(graph, copies), inputs), max(layers))
        for k, layer in enumerate(stacked, 1):
            stop_if(cancelled)
            h = layer(h)
            if k in totals:
                picked = h[n * torch.arange(copies) + node, outputs].sum()
                (rows,) = torch.autograd.grad(picked, inputs, retain_graph=True)
                totals[k] += rows.abs().view(copies, n, -1).sum(dim=(0, 2)).numpy()
    return {k: total / (total.sum() or 1) for k, total in totals.items()}


def farthest(graph: Graph, node: int) -> tuple[list[int], int]:
    """The nodes whose messages take the most steps to reach this one, and how many steps."""
    reached = ring = np.arange(len(graph)) == node
    v, u = routes_of(graph).T
    steps = 0
    while (following := np.isin(np.arange(len(graph)), v[ring[u]]) & ~reached).any():
        reached, ring, steps = reached | following, following, steps + 1
    return np.flatnonzero(ring).tolist(), steps
