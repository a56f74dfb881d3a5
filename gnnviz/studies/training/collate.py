"""A data set as flat arrays, from which a mini-batch is cut with a few index operations."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from gnnviz.graphs.batch import Batch, ranges
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.models.aggregation.segments import Segments
from gnnviz.models.architectures.nn.adjacency import Adjacency, from_arcs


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
        self.batch, self.delta, self.device = batch, delta, device
        self.arcs = batch.arcs.take(np.argsort(batch.arcs.target, kind="stable"))
        self.arc_offsets = np.searchsorted(self.arcs.target, batch.offsets)
        self.rows, self.edge_rows = rows, edge_rows

    def cut(
        self, graphs: Ints, dtype: torch.dtype = torch.float32, device: torch.device | None = None
    ) -> MiniBatch:
        def moved(array: Ints | Floats) -> Tensor:
            return to_tensor(array, dtype, device or self.device)

        starts, arc_starts = self.batch.offsets[graphs], self.arc_offsets[graphs]
        sizes = self.batch.offsets[graphs + 1] - starts
        arc_counts = self.arc_offsets[graphs + 1] - arc_starts
        nodes, arcs = ranges(starts, sizes), self.arcs.take(ranges(arc_starts, arc_counts))
        shift = np.repeat(np.cumsum(sizes) - sizes - starts, arc_counts)
        arcs = replace(arcs, source=arcs.source + shift, target=arcs.target + shift)
        return MiniBatch(
            moved(self.rows[self.batch.features.codes[nodes]]),
            from_arcs(
                arcs,
                len(nodes),
                self.edge_rows,
                self.delta,
                moved,
                symmetric=not self.batch.directed,
                ordered=False,
            ),
            Segments(moved(np.repeat(np.arange(len(graphs)), sizes)), moved(sizes), by_target=True),
            nodes,
        )
