"""What to measure a model against: exact ceilings, and baselines."""

from typing import Any

import numpy as np

from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats, Ints
from gnnviz.jobs.cancellation import Cancelled, never, stop_if
from gnnviz.jobs.progress import report
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.embeddings.readout import pooled_layers
from gnnviz.models.refinement.colours import refine
from gnnviz.models.refinement.ideals import WL
from gnnviz.models.refinement.kernel import graph_classes, subtree_kernel
from gnnviz.models.refinement.ranks import common_refinement
from gnnviz.studies.training.plan import Plan
from gnnviz.studies.training.preparation import prepare
from gnnviz.studies.training.records import Overview, Score, Scores, auc

KERNEL_GRAPHS = 5000  # the kernel is a dense matrix
_COSTS = (0.1, 1, 10, 100, 1000)


def ceiling(
    batch: Batch, labels: Ints, units: Ints, on_nodes: bool, depth: int, spec: ModelSpec | None
) -> float:
    """The best accuracy on these units that the architecture allows, or with None that WL does.

    Units that its ideal cannot tell apart must get one answer, and the best is their commonest
    class.
    """
    ideal = refine(batch, spec.ideal(batch.edge_input) if spec else WL, rounds=depth)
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


def has_kernel(overview: Overview) -> bool:
    """Whether `kernel_baseline` applies: to the classes of not too many graphs."""
    few = sum(overview.sizes.values()) <= KERNEL_GRAPHS
    return bool(overview.classes) and not overview.on_nodes and few


def kernel_baseline(plan: Plan, cancelled: Cancelled = never) -> list[Scores]:
    """An SVM on the normalised WL subtree kernel, on each of the plan's splits.

    Validation picks C and the rounds. A split whose training part has one class is left out.
    """
    from sklearn.svm import SVC

    (task, batch), settings = prepare(plan), plan.settings
    assert task.labels is not None
    known = np.flatnonzero(task.labels >= 0)
    batch, labels = batch.take(known), task.labels[known]
    splits = [
        {name: np.searchsorted(known, part) for name, part in vars(own).items() if len(part)}
        for own in (settings.split_of(task, repeat) for repeat in range(settings.repeats))
    ]
    splits = [own for own in splits if len(set(labels[own["train"]])) > 1]
    wl, best = refine(batch, rounds=settings.depth), dict[int, Scores]()
    last = max(min(settings.depth, wl.last), 1)
    for rounds in range(1, last + 1):
        kernel = subtree_kernel(batch, wl, rounds).astype(float)
        norms = np.sqrt(kernel.diagonal().clip(1))
        kernel /= np.outer(norms, norms)
        for repeat, parts in enumerate(splits):
            report((rounds - 1 + repeat / len(splits)) / last, "Fitting the WL kernel's SVM")
            rows = {name: kernel[np.ix_(own, parts["train"])] for name, own in parts.items()}
            truth = {name: labels[own] for name, own in parts.items()}
            for cost in _COSTS:
                stop_if(cancelled)
                svm = SVC(C=cost, kernel="precomputed").fit(rows["train"], truth["train"])
                merit = np.mean(svm.predict(rows["validation"]) == truth["validation"])
                if repeat not in best or merit > best[repeat]["validation"].value:
                    best[repeat] = {name: _score(svm, rows[name], truth[name]) for name in parts}
    return list(best.values())


def _score(svm: Any, rows: Floats, truth: Ints) -> Score:
    ranked = auc(truth, svm.decision_function(rows)) if svm.classes_.tolist() == [0, 1] else None
    return Score(np.nan, float(np.mean(svm.predict(rows) == truth)), auc=ranked)
