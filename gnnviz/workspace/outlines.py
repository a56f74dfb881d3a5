"""What is kept of graphs that are too large to draw: each column's classes, and its verdict.

A worker makes one outline at a time, so the page fills in column by column.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gnnviz.analysis import sentences, verdicts
from gnnviz.analysis.numbering import number_model
from gnnviz.analysis.question import Question, default_depth
from gnnviz.graphs.batch import Batch, join, notes_on
from gnnviz.graphs.graph import Graph
from gnnviz.jobs.progress import report
from gnnviz.nn.device import describe
from gnnviz.refinement.colours import WL, Refinement, refine
from gnnviz.refinement.isomorphism import isomorphic
from gnnviz.refinement.ranks import class_count
from gnnviz.specs import ModelSpec, Sight
from gnnviz.training import saved
from gnnviz.workspace.study import run_model

_CELLS = 20_000_000  # rounds times nodes that are tried; a long path would take many more


@dataclass(frozen=True)
class Subject:
    """All that an outline depends on, but its model."""

    graphs: tuple[Graph, Graph]
    features: str | None
    edge_labels: str | None
    depth: int | None

    def batch(self) -> Batch:
        return join(self.graphs, self.features, self.edge_labels)

    def question(self, batch: Batch) -> Question | None:
        return Question(batch) if all(map(len, self.graphs)) else None


@dataclass(frozen=True, eq=False)
class Outline:
    classes: NDArray[np.int32]  # (rounds, nodes)
    merged: NDArray[np.bool_]  # likewise: the node's class holds several WL classes
    counts: tuple[int, ...]
    apart: tuple[bool, ...]
    verdict: str | None
    sentence: str
    notes: tuple[str, ...] = ()
    stable: int = 0
    same: bool | None = False  # the exact check's answer


def _refined(batch: Batch, sight: Sight) -> Refinement:
    return refine(batch, sight, rounds=min(max(_CELLS // len(batch), 40), 2000))


def of_wl(subject: Subject, cancelled: Callable[[], bool]) -> Outline:
    report(0.1, "Refining")
    batch = subject.batch()
    wl, question = _refined(batch, WL), subject.question(batch)
    rounds = [wl.at(k) for k in range((subject.depth or default_depth(wl)) + 1)]
    verdict, same = None, None
    sentence = sentences.about_stability(wl)
    if question:
        separated_at = question.first_round(wl)
        same = separated_at is None and isomorphic(batch, cancelled=cancelled)
        if separated_at is None and not same and wl.repeats_from is None:
            sentence = f"WL has not told them apart by round {wl.last:,}, where it was stopped."
        else:
            verdict = sentences.wl_verdict(separated_at, same)
            sentence = sentences.about_wl(separated_at, same, nodes=False)
    return Outline(
        np.array(rounds, np.int32),
        np.zeros((len(rounds), len(batch)), bool),
        tuple(map(class_count, rounds)),
        tuple(map(question.differs, rounds)) if question else (),
        verdict,
        sentence,
        notes_on([graph for graph in subject.graphs if len(graph)], batch),
        wl.last,
        same,
    )


def of_model(
    subject: Subject,
    spec: ModelSpec,
    seed: int,
    device: str,
    files: Mapping[str, bytes],
    same: bool | None,
    cancelled: Callable[[], bool],
) -> Outline:
    """`files` holds the saved weights of a trained model, and `same` is from WL's outline."""
    report(0, "Refining")
    batch = subject.batch()
    wl, question = _refined(batch, WL), subject.question(batch)
    trained = {key: saved.load(file) for key, file in files.items()}
    run = run_model(batch, spec, subject.depth or default_depth(wl), seed, device, trained)
    sight = verdicts.sight_of(run)
    ideal = wl if sight == WL else _refined(batch, sight)
    verdict: str | None = None
    apart: tuple[bool, ...] = ()
    if question:
        finding = verdicts.find(question, wl, ideal, run)
        verdict, apart = finding.verdict(same), finding.apart
        sentence = sentences.about_model(finding, same, None)
        unsettled = {"wl-limit": wl, "architecture-limit": ideal}.get(verdict)
        if unsettled and unsettled.repeats_from is None:
            verdict = None
            sentence = f"Neither it nor its ideal tells them apart by layer {unsettled.last:,}."
    else:
        sentence = verdicts.about_classes(run, wl, ideal)
    levels = [level.classes for level in run.levels]
    merged = [number_model(own, wl.at(k)).merged for k, own in enumerate(levels)]
    notes = (run.note or f"The networks ran on the {describe(run.device)}.",)
    return Outline(
        np.array(levels, np.int32),
        np.array(merged),
        run.class_counts,
        apart,
        verdict,
        sentence,
        notes,
    )
