"""What to measure a model against: exact ceilings, and baselines."""

from collections.abc import Iterator
from itertools import chain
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
from gnnviz.studies.training.records import (
    Overview,
    Score,
    Scores,
    auc,
    best_accuracy,
    known_mean,
    score_numbers,
)
from gnnviz.studies.training.task import has_target

KERNEL_GRAPHS = 5000  # the kernel is a dense matrix
_COSTS = (0.1, 1, 10, 100, 1000)
_PENALTIES = (1, 0.1, 0.01, 0.001)
Parts = dict[str, Ints]  # the graphs in each part of a split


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
    return best_accuracy(common_refinement([classes[units] for classes in seen]), labels[units])


def has_kernel(overview: Overview) -> bool:
    """Whether `kernel_baseline` applies: to the classes or numbers of not too many graphs."""
    few = sum(overview.sizes.values()) <= KERNEL_GRAPHS
    return few and not overview.on_nodes and not overview.node_targets


def kernel_baseline(plan: Plan, cancelled: Cancelled = never) -> list[Scores]:
    """An SVM, or for numbers ridge regression, on the WL subtree kernel, for each split.

    Validation picks the rounds and the penalty. For numbers it also picks whether the kernel is
    normalised, since a target often grows with the size of the graph. A split whose training part
    has one class is left out.
    """
    (task, batch), settings = prepare(plan), plan.settings
    if task.labels is not None:
        truth: Any = task.labels
        known = np.flatnonzero(truth >= 0)
    else:
        assert task.graph_targets is not None
        truth = task.as_learnt(task.graph_targets)
        known = np.flatnonzero(has_target(truth))
    batch, truth = batch.take(known), truth[known]
    splits = [
        {name: np.searchsorted(known, part) for name, part in vars(split).items() if len(part)}
        for split in (settings.split_of(task, repeat) for repeat in range(settings.repeats))
    ]
    if task.classes:
        splits = [parts for parts in splits if len(set(truth[parts["train"]])) > 1]
    wl, best = refine(batch, rounds=settings.depth), dict[int, Scores]()
    last, sign = max(min(settings.depth, wl.last), 1), 1 if task.classes else -1
    for rounds in range(1, last + 1):
        kernel = subtree_kernel(batch, wl, rounds).astype(float)
        norms = np.sqrt(kernel.diagonal().clip(1))
        for repeat, parts in enumerate(splits):
            report((rounds - 1 + repeat / len(splits)) / last, "Fitting the WL kernel")
            if task.classes:
                fits = _svms(_blocks(kernel, norms, parts), truth, parts)
            else:
                constant = np.full_like(norms, np.sqrt(np.mean(norms[parts["train"]] ** 2)))
                fits = chain.from_iterable(
                    _ridges(_blocks(kernel, scale, parts), truth, parts, task.yes_or_no)
                    for scale in (norms, constant)
                )
            for scores in fits:
                stop_if(cancelled)
                merit = sign * scores["validation"].value
                if repeat not in best or merit > sign * best[repeat]["validation"].value:
                    best[repeat] = scores
    return list(best.values())


def _blocks(kernel: Floats, norms: Floats, parts: Parts) -> dict[str, Floats]:
    """For each part, its kernel with the training graphs, divided by both graphs' norms."""
    train = parts["train"]
    return {
        name: kernel[np.ix_(part, train)] / np.outer(norms[part], norms[train])
        for name, part in parts.items()
    }


def _svms(blocks: dict[str, Floats], labels: Ints, parts: Parts) -> Iterator[Scores]:
    """The scores for each C."""
    from sklearn.svm import SVC

    for cost in _COSTS:
        svm = SVC(C=cost, kernel="precomputed").fit(blocks["train"], labels[parts["train"]])
        yield {name: _score(svm, blocks[name], labels[part]) for name, part in parts.items()}


def _score(svm: Any, rows: Floats, truth: Ints) -> Score:
    ranked = auc(truth, svm.decision_function(rows)) if svm.classes_.tolist() == [0, 1] else None
    return Score(np.nan, float(np.mean(svm.predict(rows) == truth)), auc=ranked)


def _ridges(
    blocks: dict[str, Floats], targets: Floats, parts: Parts, yes_or_no: bool
) -> Iterator[Scores]:
    """The scores for each λ, of the prediction mean + k · (K + λI)⁻¹ (y − mean)."""
    from scipy.linalg import cho_factor, cho_solve

    means = np.nan_to_num(known_mean(targets[parts["train"]]))
    centred = targets[parts["train"]] - means
    # Targets that are known on the same rows share one factorisation.
    patterns, pattern_of = np.unique(~np.isnan(centred), axis=1, return_inverse=True)
    for penalty in _PENALTIES:
        weights = np.zeros_like(centred)
        for number, rows in enumerate(patterns.T):
            if rows.any():
                cells = np.ix_(rows, pattern_of.ravel() == number)
                gram = blocks["train"][np.ix_(rows, rows)]
                gram.flat[:: len(gram) + 1] += penalty
                weights[cells] = cho_solve(cho_factor(gram, overwrite_a=True), centred[cells])
        scores = {}
        for name, part in parts.items():
            predicted = means + blocks[name] @ weights
            aucs = tuple(map(auc, targets[part].T, predicted.T)) if yes_or_no else ()
            scores[name] = score_numbers([predicted - targets[part]], 1.0, aucs)
        yield scores
