"""What is kept of graphs that are too large to draw: each column's classes, and its verdict.

A worker makes one summary at a time, so the page fills in column by column.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.method import Method
from gnnviz.comparison.numbering import number_rounds, number_wl
from gnnviz.comparison.pipeline import evaluate
from gnnviz.devices import describe
from gnnviz.graphs.batch import join, notes_on
from gnnviz.graphs.graph import Graph
from gnnviz.jobs.cancellation import Cancelled
from gnnviz.jobs.progress import report
from gnnviz.models.architectures import ModelSpec, TrainedSpec
from gnnviz.models.refinement.ranks import class_count
from gnnviz.studies.training import saved
from gnnviz.views.workspace.analysis import has_two, network_of

_CELLS = 20_000_000  # rounds times nodes that are tried; a long path would take many more


@dataclass(frozen=True)
class Subject:
    """All that a summary depends on, but its method."""

    graphs: tuple[Graph, Graph]
    features: str | None
    edge_labels: str | None
    depth: int | None
    delta: float | None = None


@dataclass(frozen=True, eq=False)
class Summary:
    classes: NDArray[np.int32]  # (rounds, nodes), by the numbers that they wear
    merged: NDArray[np.bool_]  # (rounds, nodes): the node's class holds several WL classes
    counts: tuple[int, ...]
    apart: tuple[bool, ...]
    verdict: str | None
    sentence: str
    notes: tuple[str, ...]
    stable: int  # WL's round
    separated_at: int | None
    reason: str


def summarise(
    subject: Subject,
    column: Method | ModelSpec | TrainedSpec,
    seed: int,
    device: str,
    files: Mapping[str, bytes],
    cancelled: Cancelled,
) -> Summary:
    """`files` holds the saved weights of a trained model."""
    report(0.1, "Refining")
    batch = join(subject.graphs, subject.features, subject.edge_labels)
    experiment = Experiment(
        batch,
        layers=subject.depth,
        rounds=min(max(_CELLS // len(batch), 40), 2000),
        seed=seed,
        delta=subject.delta,
        device=device,
        two_graphs=has_two(subject.graphs),
        try_seeds=False,
        cancelled=cancelled,
    )
    depth, trained = experiment.depth, {key: saved.load(file) for key, file in files.items()}
    method = column if isinstance(column, Method) else network_of(column, experiment, trained)
    (result,) = evaluate([method], experiment)
    assert result.classes
    by_wl = number_wl(experiment.wl, depth + result.lead)
    numbered = number_rounds(result.classes, by_wl, result.lead)
    notes = notes_on([graph for graph in subject.graphs if len(graph)], batch) + result.notes
    if result.forward and not result.notes:
        notes += (f"The networks ran on the {describe(result.forward.device)}.",)
    return Summary(
        np.array([numbers.numbers for numbers in numbered], np.int32),
        np.array([numbers.merged for numbers in numbered]),
        tuple(class_count(result.classes.at(k)) for k in range(depth + 1)),
        result.apart,
        result.verdict,
        result.sentence,
        notes,
        experiment.wl.last,
        result.separated_at,
        result.reason,
    )
