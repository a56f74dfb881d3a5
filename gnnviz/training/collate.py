"""A data set as flat arrays, from which a mini-batch is cut with a few index operations."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from gnnviz.aggregation.segments import Segments
from gnnviz.architectures.nn.adjacency import Adjacency
from gnnviz.graphs.batch import Batch, ranges
from gnnviz.graphs.graph import Floats, Ints


@dataclass(frozen=True)
class MiniBatch:
    x: Tensor
    graph: Adjacency
    pooling: Segments  # of nodes, by graph
    nodes: Ints  # their numbers in the whole data set


def to_tensor(array: Ints | Floats, dtype: torch.dtype, device: torch.device) -> Tensor:
    """`dtype` is for floats; whole numbers stay as they are."""
    tensor = torch.from_numpy(array)
    return (tensor.to(dtype) if tensor.is_floating_point() else tensor).to(device)


class Collator:
    def __init__(
        self,
        batch: Batch,
        rows: Floats,
        edge_rows: Floats | None,
        delta: float,
        device: torch.device,
    ) -> None:
        """`rows` and `edge_rows` hold the input for each distinct feature and edge label."""
        order = np.argsort(batch.arcs.target, kind="stable")
        self.batch, self.delta, self.device = batch, delta, device
        self.arcs = np.stack([batch.arcs.source[order], batch.arcs.target[order]])
        self.arc_offsets = np.searchsorted(self.arcs[1], batch.offsets)
        self.arc_labels = None if batch.arcs.labels is None else batch.arcs.labels[order]
        self.rows, self.edge_rows = rows, edge_rows

    def cut(
        self, graphs: Ints, dtype: torch.dtype = torch.float32, device: torch.device | None = None
    ) -> MiniBatch:
        def moved(array: Ints | Floats) -> Tensor:
            return to_tensor(array, dtype, device or self.device)

        starts, arc_starts = self.batch.offsets[graphs], self.arc_offsets[graphs]
        sizes = self.batch.offsets[graphs + 1] - starts
        arc_counts = self.arc_offsets[graphs + 1] - arc_starts
        nodes, arcs = ranges(starts, sizes), ranges(arc_starts, arc_counts)
        shift = np.repeat(np.cumsum(sizes) - sizes - starts, arc_counts)
        edge_index = moved(self.arcs.take(arcs, axis=1) + shift)
        edge_features = None
        if self.edge_rows is not None and self.arc_labels is not None:
            edge_features = moved(self.edge_rows[self.arc_labels[arcs]])
        segments = Segments(edge_index[1], moved(self.batch.degree[nodes]), by_target=True)
        return MiniBatch(
            moved(self.rows[self.batch.features.codes[nodes]]),
            Adjacency(edge_index, segments, edge_features, self.delta),
            Segments(moved(np.repeat(np.arange(len(graphs)), sizes)), moved(sizes), by_target=True),
            nodes,
        )
