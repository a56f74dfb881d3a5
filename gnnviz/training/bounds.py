"""What to measure a model against: exact ceilings, and baselines."""

from collections.abc import Callable

import numpy as np

from gnnviz.aggregation.aggregators import AGGREGATORS
from gnnviz.architectures import ModelSpec
from gnnviz.embeddings.readout import pooled_layers
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Ints
from gnnviz.refinement.colours import refine
from gnnviz.refinement.ideals import WL
from gnnviz.refinement.kernel import graph_classes, subtree_kernel
from gnnviz.refinement.ranks import common_refinement
from gnnviz.training.records import Score, Scores
from gnnviz.training.task import Split

KERNEL_GRAPHS = 5000  # the kernel is a dense matrix
_COSTS = (0.1, 1, 10, 100, 1000)


def ceiling(
    batch: Batch, labels: Ints, units: Ints, on_nodes: bool, depth: int, spec: ModelSpec | None
) -> float:
    """The best accuracy on these units that the architecture allows, or with None that WL does.

    Units that its ideal cannot tell apart must get one answer, and the best is their commonest
    class.
    """
    ideal = refine(batch, spec.ideal(batch.edge_labels is not None) if spec else WL, rounds=depth)
    spec = spec or ModelSpec()
    captures = AGGREGATORS[spec.readout].captures
    seen = [
        ideal.at(k) if on_nodes else graph_classes(batch, ideal.at(k), captures)
        for k in pooled_layers(spec, depth)
    ]
    groups = common_refinement([own[units] for own in seen])
    counts = np.zeros((groups.max() + 1, labels.max() + 1), np.int64)
    np.add.at(counts, (groups, labels[units]), 1)
    return int(counts.max(axis=1).sum()) / len(units)


def kernel_baseline(
    batch: Batch, labels: Ints, split: Split, depth: int, cancelled: Callable[[], bool]
) -> Scores | None:
    """An SVM on the normalised WL subtree kernel. Validation picks C and the rounds."""
    from sklearn.svm import SVC

    if batch.graph_count > KERNEL_GRAPHS or len(set(labels[split.train])) < 2:
        return None
    wl, best = refine(batch, rounds=depth), None
    for rounds in range(1, max(min(depth, wl.last), 1) + 1):
        kernel = subtree_kernel(batch, wl, rounds).astype(float)
        norms = np.sqrt(kernel.diagonal().clip(1))
        kernel = (kernel / np.outer(norms, norms))[:, split.train]
        for cost in _COSTS:
            if cancelled():
                return None
            svm = SVC(C=cost, kernel="precomputed").fit(kernel[split.train], labels[split.train])
            right = svm.predict(kernel) == labels
            scores = {
                n: Score(np.nan, right[units].mean())
                for n, units in vars(split).items()
                if len(units)
            }
            if best is None or scores["validation"].value > best["validation"].value:
                best = scores
    return best
