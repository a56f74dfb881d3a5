"""Apply one aggregator to one number a node, again and again, over a whole graph."""

from dataclasses import dataclass

import numpy as np
import torch

from gnnviz.analysis.classes import CANCELLATION, group_rows
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.nn.groups import Groups
from gnnviz.nn.scalers import mean_log_degree, scale
from gnnviz.refinement.ranks import class_count, first_members


@dataclass(frozen=True, eq=False)
class Spread:
    values: Floats
    classes: int


def spread(
    graph: Graph, start: Floats, aggregator: str, scaler: str, steps: int, own: bool
) -> Spread:
    """x(v) ← S(d)·aggregate of x over v's neighbours, who with `own` include v itself."""
    loops = np.arange(len(graph) * own).repeat(2).reshape(-1, 2)
    source, target = np.concatenate([graph.edges, graph.edges[:, ::-1], loops]).T
    groups = Groups(
        torch.from_numpy(target), torch.from_numpy(np.bincount(target, minlength=len(graph)))
    )
    factors = scale(scaler, groups.degree.double(), mean_log_degree(groups.degree))[:, None]
    x, classes = start[:, None], group_rows(start[:, None])
    for _ in range(steps):
        result = (groups.aggregate(aggregator, torch.from_numpy(x[source])) * factors).numpy()
        # Rounding noise is in proportion to the inputs, and is removed as it is in a network.
        sizes = groups.max(torch.from_numpy(np.abs(x[source]))).numpy()
        classes = group_rows(result, np.maximum(np.abs(result), CANCELLATION * sizes)[:, 0])
        x = result[first_members(classes)][classes]
    return Spread(x[:, 0], class_count(classes))
