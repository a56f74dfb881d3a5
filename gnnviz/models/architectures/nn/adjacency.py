"""A batch's arcs as tensors, and the gathering that every layer does along them.

The fast paths are here, so that a layer's `forward` can be just its equation.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
import torch
from torch import Tensor

from gnnviz.graphs.batch import Arcs, Batch
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.models.aggregation.aggregators import aggregate
from gnnviz.models.aggregation.scalers import mean_log_degree, scale
from gnnviz.models.aggregation.segments import Segments

_PART_ARCS = 8_000  # their messages fit in a processor's cache
Message = Callable[["Adjacency"], Tensor]  # gives one row for each arc


@dataclass(frozen=True)
class Adjacency:
    """Arcs u → v, sorted by v."""

    edge_index: Tensor  # (2, arcs)
    segments: Segments
    edge_features: Tensor | None  # (arcs, edge width)
    delta: float
    edge_weights: Tensor | None = None  # (arcs, 1), where the edges have weights
    symmetric: bool = False  # every arc has its reverse
    has_loops: bool = False
    backward: "Adjacency | None" = None  # under the direction "both": the arcs, reversed

    def at_u(self, h: Tensor) -> Tensor:
        """For each arc, the row of the node that it comes from."""
        return h.index_select(0, self.edge_index[0])

    def at_v(self, h: Tensor) -> Tensor:
        """For each arc, the row of the node that it goes to."""
        return h.index_select(0, self.edge_index[1])

    def count(self, u: int, v: int) -> int:
        """How many arcs run from u to v."""
        return int(((self.edge_index[0] == u) & (self.edge_index[1] == v)).sum())

    def degree(self, like: Tensor) -> Tensor:
        """The degrees, shaped to multiply one row a node."""
        return self.segments.counts(like)

    def scaler(self, name: str, like: Tensor) -> Tensor:
        """The scaler's factors S(d), shaped to multiply one row a node."""
        make = partial(scale, name, self.degree(like), self.delta)
        return self.segments.kept((name, like.dtype, self.delta), make)

    def sum(self, h: Tensor) -> Tensor:
        """Σ h(u) over each node's neighbours."""
        if self.symmetric and self.segments.in_bags(h):
            return self.segments.sum_over_edges(h, self.edge_index[0])
        return self.aggregate("sum", lambda arcs: arcs.at_u(h))

    def aggregate(self, aggregator: str, message: Message) -> Tensor:
        """One row a node, from the messages on its arcs."""
        return self.aggregate_each([aggregator], message)[0]

    def aggregate_each(
        self, aggregators: Sequence[str], message: Message, learned: Sequence[Sequence[Tensor]] = ()
    ) -> list[Tensor]:
        """One row a node for each aggregator, given any `learned` parameters of each.

        A large graph is taken part by part, so that its messages are never all held.
        """
        parts, tuned = [], list(zip_longest(aggregators, learned, fillvalue=()))
        for arcs in self._parts():
            messages = message(arcs)
            parts.append([aggregate(str(a), messages, arcs.segments, given) for a, given in tuned])
        return [torch.cat(rows) for rows in zip(*parts, strict=True)] if parts[1:] else parts[0]

    @cached_property
    def without_loops(self) -> "Adjacency":
        if not self.has_loops:
            return replace(self)  # a copy, since to keep itself would be a cycle of references
        kept = (self.edge_index[0] != self.edge_index[1]).nonzero().view(-1)
        edge_index = self.edge_index.index_select(1, kept)
        degree = torch.bincount(edge_index[1], minlength=len(self.segments.degree))
        return replace(
            self,
            edge_index=edge_index,
            segments=replace(self.segments, index=edge_index[1], degree=degree),
            edge_features=_rows(self.edge_features, kept),
            edge_weights=_rows(self.edge_weights, kept),
            has_loops=False,
        )

    @cached_property
    def with_loops(self) -> "Adjacency":
        """The adjacency with exactly one arc v → v a node, after the other arcs into v.

        As in PyG, its features are the mean of those others'. Its weight is that of the graph's
        own loop, or of the heaviest of several, and 1 without any.
        """
        rest = self.without_loops
        (source, target), degree = rest.edge_index, rest.segments.degree
        nodes, arcs = (torch.arange(len(x), device=source.device) for x in (degree, source))
        places = torch.cat([arcs + target, degree.cumsum(0) + nodes])
        order = torch.empty_like(places).index_copy_(
            0, places, torch.cat([arcs, len(arcs) + nodes])
        )
        edge_index = torch.cat([rest.edge_index, nodes.expand(2, -1)], 1).index_select(1, order)
        features, weights = rest.edge_features, rest.edge_weights
        if features is not None:
            features = torch.cat([features, rest.segments.mean(features)])
        if weights is not None and self.edge_weights is not None:
            looped = (self.edge_index[0] == self.edge_index[1]).view(-1, 1)
            given = self.segments.max(self.edge_weights * looped.long())
            weights = torch.cat([weights, given.where(given > 0, 1)])
        segments = replace(self.segments, index=edge_index[1], degree=degree + 1)
        features, weights = _rows(features, order), _rows(weights, order)
        return Adjacency(edge_index, segments, features, self.delta, weights, self.symmetric, True)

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
            features, weights = (
                None if values is None else values[start:end]
                for values in (self.edge_features, self.edge_weights)
            )
            yield Adjacency(self.edge_index[:, start:end], segments, features, self.delta, weights)


def _rows(values: Tensor | None, picks: Tensor) -> Tensor | None:
    return None if values is None else values.index_select(0, picks)


def from_arcs(
    arcs: Arcs,
    nodes: int,
    edge_rows: Floats | None,
    delta: float,
    moved: Callable[[Any], Tensor],
    *,
    symmetric: bool,
    ordered: bool,
    kind: type[Segments] = Segments,
) -> Adjacency:
    """The adjacency of arcs that are sorted by target. `moved` turns arrays into tensors.

    `edge_rows` holds the input for each edge label, if they are read. With `ordered`, every sum
    keeps the arcs' order.
    """
    backward = None
    for way in reversed(arcs.ways):
        edge_index = moved(np.stack([way.source, way.target]))
        degree = moved(np.bincount(way.target, minlength=nodes))
        segments = kind(edge_index[1], degree, ordered=ordered, by_target=not ordered)
        features = weights = None
        if edge_rows is not None and way.labels is not None:
            features = moved(edge_rows[way.labels])
            weights = None if way.weights is None else moved(way.weights[:, None])
        backward = Adjacency(
            edge_index, segments, features, delta, weights, symmetric, way.has_loops, backward
        )
    assert backward
    return backward


def adjacency_of(
    batch: Batch,
    order: Ints,
    edge_rows: Floats | None,
    device: torch.device,
    delta: float | None = None,
) -> Adjacency:
    """The batch's arcs on a device, taken in `order`, which must sort them by target.

    δ is the batch's own unless one is given.
    """
    return from_arcs(
        batch.arcs.take(order),
        len(batch),
        edge_rows,
        delta or mean_log_degree(batch.degree_by_way.ravel()),
        lambda array: torch.from_numpy(array).to(device),
        symmetric=not batch.directed,
        ordered=True,
    )
