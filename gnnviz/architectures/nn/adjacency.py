"""A batch's arcs as tensors, and the gathering that every layer does along them.

The fast paths are here, so that a layer's `forward` can be just its equation.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from gnnviz.aggregation.aggregators import aggregate
from gnnviz.aggregation.scalers import mean_log_degree, scale
from gnnviz.aggregation.segments import Segments
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats, Ints

_PART_ARCS = 8_000  # their messages fit in a processor's cache
Message = Callable[["Adjacency"], Tensor]  # gives one row for each arc


@dataclass(frozen=True)
class Adjacency:
    """Arcs u → v, sorted by v. Every arc has its reverse."""

    edge_index: Tensor  # (2, arcs)
    segments: Segments
    edge_features: Tensor | None  # (arcs, edge width)
    delta: float

    def at_u(self, h: Tensor) -> Tensor:
        """For each arc, the row of the node that it comes from."""
        return h.index_select(0, self.edge_index[0])

    def at_v(self, h: Tensor) -> Tensor:
        """For each arc, the row of the node that it goes to."""
        return h.index_select(0, self.edge_index[1])

    def degree(self, like: Tensor) -> Tensor:
        """Shaped to multiply one row a node."""
        return self.segments.counts(like)

    def scaler(self, name: str, like: Tensor) -> Tensor:
        """S(d), shaped likewise."""
        make = partial(scale, name, self.degree(like), self.delta)
        return self.segments.kept((name, like.dtype, self.delta), make)

    def sum(self, h: Tensor) -> Tensor:
        """Σ h(u) over each node's neighbours."""
        if self.segments.in_bags(h):
            return self.segments.sum_over_edges(h, self.edge_index[0])
        return self.aggregate("sum", lambda arcs: arcs.at_u(h))

    def aggregate(self, aggregator: str, message: Message) -> Tensor:
        """One row a node, from the messages on its arcs."""
        return self.aggregate_each([aggregator], message)[0]

    def aggregate_each(self, aggregators: Sequence[str], message: Message) -> list[Tensor]:
        """A large graph is taken part by part, so that its messages are never all held."""
        parts = []
        for arcs in self._parts():
            messages = message(arcs)
            parts.append([aggregate(name, messages, arcs.segments) for name in aggregators])
        return [torch.cat(rows) for rows in zip(*parts, strict=True)] if parts[1:] else parts[0]

    @cached_property
    def with_loops(self) -> "Adjacency":
        """With an arc v → v after the others into each node v, and without edge features."""
        (source, target), degree = self.edge_index, self.segments.degree
        nodes, arcs = (torch.arange(len(x), device=source.device) for x in (degree, source))
        edge_index = source.new_empty(2, len(nodes) + len(arcs))
        edge_index.index_copy_(1, arcs + target, self.edge_index)
        edge_index.index_copy_(1, degree.cumsum(0) + nodes, nodes.expand(2, -1))
        segments = replace(self.segments, index=edge_index[1], degree=degree + 1)
        return Adjacency(edge_index, segments, None, self.delta)

    def _parts(self) -> Iterator["Adjacency"]:
        """The arcs into one run of nodes after another. A training batch is never cut."""
        index, degree = self.segments.index, self.segments.degree
        if len(index) <= _PART_ARCS or not self.segments.ordered:
            yield self
            return
        nodes = sorted({0, *index[::_PART_ARCS].tolist(), len(degree)})
        arcs = torch.searchsorted(index, index.new_tensor(nodes)).tolist()
        for (low, high), (start, end) in zip(pairwise(nodes), pairwise(arcs), strict=True):
            segments = Segments(index[start:end] - low, degree[low:high], ordered=True)
            features = None if self.edge_features is None else self.edge_features[start:end]
            yield Adjacency(self.edge_index[:, start:end], segments, features, self.delta)


def adjacency_of(
    batch: Batch,
    order: Ints,
    edge_rows: Floats | None,
    device: torch.device,
    delta: float | None = None,
) -> Adjacency:
    """The batch's arcs on a device, taken in `order`, which must sort them by target.

    `edge_rows` holds the input for each edge label. δ is the batch's own unless one is given.
    """
    targets = np.repeat(np.arange(len(batch)), batch.degree)
    edge_index = torch.from_numpy(np.stack([batch.arcs.source[order], targets])).to(device)
    edge_features = None
    if edge_rows is not None and batch.arcs.labels is not None:
        edge_features = torch.from_numpy(edge_rows[batch.arcs.labels[order]]).to(device)
    segments = Segments(edge_index[1], torch.from_numpy(batch.degree).to(device), ordered=True)
    return Adjacency(edge_index, segments, edge_features, delta or mean_log_degree(batch.degree))
