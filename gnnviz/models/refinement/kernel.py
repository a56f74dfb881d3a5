"""Colour histograms, and the WL subtree kernel.

k(G, H) = Σ over rounds 0..K of histogram(G) · histogram(H)
"""

import numpy as np

from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Ints
from gnnviz.models.aggregation.aggregators import Capture
from gnnviz.models.refinement.colours import Refinement
from gnnviz.models.refinement.ranks import class_count, rank_signatures, reduced


def histograms(batch: Batch, colours: Ints) -> Ints:
    """Shape (graphs, classes): how many nodes of each class each graph has. For a few graphs."""
    classes = class_count(colours)
    flat = np.bincount(batch.graph_of * classes + colours, minlength=batch.graph_count * classes)
    return flat.reshape(batch.graph_count, classes)


def graph_classes(batch: Batch, colours: Ints, captures: Capture = Capture.MULTISET) -> Ints:
    """One class a graph: equal where such a readout could not tell two graphs apart."""
    graphs, items = reduced(batch.graph_of, colours, captures)
    lengths = np.bincount(graphs, minlength=batch.graph_count)
    return rank_signatures(np.zeros_like(lengths), items, lengths)


def subtree_kernel(batch: Batch, wl: Refinement, rounds: int) -> Ints:
    """The WL subtree kernel over rounds 0 to `rounds`, of shape (graphs, graphs)."""
    from scipy.sparse import csr_array

    kernel = np.zeros((batch.graph_count, batch.graph_count), np.int64)
    for k in range(rounds + 1):
        colours = wl.at(k)
        shape = (batch.graph_count, class_count(colours))
        counts = csr_array((np.ones_like(colours), (batch.graph_of, colours)), shape=shape)
        kernel += (counts @ counts.T).toarray()
    return kernel
