"""Graph vectors: a level's embeddings, pooled over each graph."""

from dataclasses import dataclass

import numpy as np

from gnnviz.graphs.graph import Floats, Ints
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.embeddings.equality import group_rows, row_scales
from gnnviz.models.embeddings.forward import ForwardPass


@dataclass(frozen=True, eq=False)
class Pooled:
    vectors: Floats  # one row a graph
    scales: Floats  # the size of what went into each, which sets its rounding noise

    @property
    def classes(self) -> Ints:
        return group_rows(self.vectors, self.scales)


def pooled_layers(spec: ModelSpec, depth: int) -> range:
    """The layers that the readout looks at."""
    return range(0 if spec.readout_layers == "all" else depth, depth + 1)


def pool(done: ForwardPass, layer: int) -> Pooled:
    """Pool class by class, so that the order of the nodes cannot change the rounding."""
    level, batch = done.levels[layer], done.batch
    span = max(len(level.rows), 1)
    keys, counts = np.unique(batch.graph_of * span + level.classes, return_counts=True)
    graphs, classes = np.divmod(keys, span)
    starts = np.flatnonzero(np.diff(graphs, prepend=-1))
    present = graphs[starts]
    terms = level.rows[classes]
    if done.spec.readout != "max":
        sizes = np.diff(batch.offsets)[graphs] if done.spec.readout == "mean" else 1
        terms = terms * (counts / sizes)[:, None]
    reduce = np.maximum if done.spec.readout == "max" else np.add
    vectors = np.zeros((batch.graph_count, level.rows.shape[1]))
    vectors[present] = reduce.reduceat(terms, starts)
    if level.rows.min(initial=0) >= 0:  # as after ReLU, so nothing has cancelled
        return Pooled(vectors, row_scales(vectors))
    sizes_in = np.zeros_like(vectors)
    sizes_in[present] = reduce.reduceat(np.abs(terms), starts)
    return Pooled(vectors, row_scales(sizes_in))
