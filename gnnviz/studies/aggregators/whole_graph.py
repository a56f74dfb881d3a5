"""Apply one aggregator to one number a node, again and again, over a whole graph."""

from dataclasses import dataclass

import numpy as np
import torch

from gnnviz.graphs.direction import routes_of
from gnnviz.graphs.graph import Floats, Graph
from gnnviz.models.aggregation.aggregators import aggregate
from gnnviz.models.aggregation.scalers import mean_log_degree, scale
from gnnviz.models.aggregation.segments import Segments
from gnnviz.models.embeddings.equality import CANCELLATION, group_rows
from gnnviz.models.refinement.ranks import class_count, first_members


@dataclass(frozen=True, eq=False)
class Spread:
    values: Floats
    classes: int


def spread(
    graph: Graph, start: Floats, aggregator: str, scaler: str, steps: int, include_self: bool
) -> Spread:
    """Each node's value after `steps` rounds of x(v) ← S(d)·aggregate of x over v's neighbours.

    With `include_self`, v counts as one of its neighbours.
    """
    loops = np.arange(len(graph) if include_self else 0).repeat(2).reshape(-1, 2)
    source, target = np.concatenate([routes_of(graph), loops]).T
    segments = Segments(
        torch.from_numpy(target), torch.from_numpy(np.bincount(target, minlength=len(graph)))
    )
    factors = scale(scaler, segments.degree.double(), mean_log_degree(segments.degree.numpy()))[
        :, None
    ]
    x, classes = start[:, None], group_rows(start[:, None])
    for _ in range(steps):
        result = (aggregate(aggregator, torch.from_numpy(x[source]), segments) * factors).numpy()
        # Rounding noise is in proportion to the inputs, and is removed as it is in a network.
        sizes = segments.max(torch.from_numpy(np.abs(x[source]))).numpy()
        classes = group_rows(result, np.maximum(np.abs(result), CANCELLATION * sizes)[:, 0])
        x = result[first_members(classes)][classes]
    return Spread(x[:, 0], class_count(classes))
