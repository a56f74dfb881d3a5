"""Set a network's forward pass against its ideal and WL."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gnnviz.comparison import sentences
from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.finding import SEEDS, Finding, Gap
from gnnviz.comparison.question import Question
from gnnviz.errors import counted
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Floats
from gnnviz.jobs.cancellation import Cancelled, never
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.architectures import ModelSpec
from gnnviz.models.embeddings import forward
from gnnviz.models.embeddings.equality import two_differ
from gnnviz.models.embeddings.forward import ForwardPass
from gnnviz.models.embeddings.readout import pool, pooled_layers
from gnnviz.models.refinement.colours import Refinement, refine
from gnnviz.models.refinement.ideals import Ideal
from gnnviz.models.refinement.ranks import class_count, refines


def ideal_of(done: ForwardPass) -> Ideal:
    return _as_run(done).ideal(done.batch.edge_input)


def _as_run(done: ForwardPass) -> ModelSpec:
    """The spec as it ran: a model that was trained without edge labels cannot read them."""
    blind = done.spec.edge_features and done.weights.edge_rows(done.batch) is None
    return (
        replace(done.spec, edge_features=False) if blind and done.batch.edge_labels else done.spec
    )


def noise_from(done: ForwardPass, ideal: Refinement) -> int | None:
    """The first layer at which the network splits what its ideal joins, which only noise can."""
    levels = enumerate(done.levels)
    return next((k for k, level in levels if not refines(ideal.at(k), level.classes)), None)


def about_classes(experiment: Experiment, done: ForwardPass) -> str:
    """A sentence on one graph's class counts under the network, its ideal and WL."""
    depth, ideal = done.depth, ideal_of(done)
    rounds, lead = experiment.refinement(ideal), ideal.lead if depth else 0
    wl = f"WL {class_count(experiment.wl.at(depth + lead)):,}"
    if lead:
        wl += f" in round {depth + lead}"
    return (
        f"At layer {depth} it has {counted(done.class_counts[-1], 'class', 'classes')}, its ideal "
        f"{class_count(rounds.at(depth)):,}, and {wl}."
    ) + sentences.about_noise(noise_from(done, rounds))


def find(experiment: Experiment, done: ForwardPass) -> Finding:
    """The finding on a forward pass. Weights are blamed only if no tie rules out all weights."""
    question = experiment.question
    assert question
    finding = _against(experiment, done, experiment.refinement(ideal_of(done)))
    if finding.verdict(False) == "architecture-limit":
        return replace(finding, reason=_blindness(experiment, question, _as_run(done)))
    if finding.verdict(False) == "weights":
        tied = _against(experiment, done, _after_ties(experiment, done), tie=True)
        if tied.verdict(False) not in ("weights", "separated"):
            names = done.spec.aggregators if done.depth else (done.spec.readout,)
            return replace(tied, reason=sentences.about_tie(names, tied.numeric))
        if not question.nodes and is_linear(done) and finding.noise_from is None:
            reason = "without a bias it is linear on these numbers, and the two readouts tie"
            return replace(finding, ideal=None, ideal_here=None, tie=True, reason=reason)
    return finding


def is_linear(done: ForwardPass) -> bool:
    """Whether the weights only scale one vector, so that a tie holds under all weights."""
    inputs, reads_edges = done.levels[0].rows, done.weights.edge_rows(done.batch) is not None
    one_number = done.batch.features.numeric and inputs.shape[1] == 1
    alive = all(level.rows.any() for level in done.levels)
    random = isinstance(done.weights, forward.Seeded)  # training may add batch norm
    return (
        one_number
        and any(rows.min() >= 0 or rows.max() <= 0 for rows in _before_weights(done))
        and alive
        and random
        and not done.batch.both_ways  # each way has a vector of its own
        and done.spec.readout != "max"
        and done.spec.keeps_one_direction(reads_edges)
    )


def _before_weights(done: ForwardPass) -> Iterator[Floats]:
    """The inputs, and then what layer 1 makes of them. A mean can cancel the negative ones."""
    yield done.levels[0].rows
    if done.depth and (rows := forward.weight_free(done)) is not None:
        yield rows


def _after_ties(experiment: Experiment, done: ForwardPass) -> Refinement:
    """The ideal's refinement, started from the ties that layer 1 has on the inputs as they are.

    The plain ideal assumes that the inputs may be encoded freely.
    """
    ideal, batch = ideal_of(done), done.batch
    if (ties := forward.first_layer_ties(done)) is None:
        return experiment.refinement(ideal)
    later = refine(batch, ideal, experiment.rounds, start=ties)
    repeats = None if later.repeats_from is None else later.repeats_from + 1
    return Refinement((batch.features.codes, *later.rounds), repeats)


def _against(
    experiment: Experiment, done: ForwardPass, ideal: Refinement, tie: bool = False
) -> Finding:
    """The finding of a forward pass against this refinement of its ideal.

    With `tie`, the graphs' pooled inputs count as they are too, since no weight enters them.
    """
    question, readout = experiment.question, AGGREGATORS[done.spec.readout].captures
    assert question
    layers = range(done.depth + 1) if question.nodes else pooled_layers(done.spec, done.depth)
    by_layer = [gap_at(question, done, k) for k in range(done.depth + 1)]
    start = int(tie and not by_layer[0] and question.differs(ideal.at(0), readout))
    possible = [k for k in layers if k >= start and question.differs(ideal.at(k), readout)]
    gaps = [gap for k in layers if (gap := by_layer[k])]
    noisy = [gap.layer for gap in gaps if gap.layer not in possible]
    if (split := noise_from(done, ideal)) is not None:
        noisy.append(split)
    noise = min(noisy, default=None)
    cancelled = (
        k
        for k in possible
        if k and not by_layer[k] and question.differs(done.levels[k].classes, readout)
    )
    return Finding(
        spec=done.spec,
        depth=done.depth,
        about_nodes=question.nodes is not None,
        wl=experiment.wl_round,
        ideal_layers=question.first_round(ideal, start=start),
        ideal=question.first_round(ideal, readout, start),
        ideal_here=min(possible, default=None),
        gaps=tuple(gap for gap in gaps if noise is None or gap.layer < noise),
        apart=tuple(gap is not None for gap in by_layer[:noise]),
        cancelled_at=next(cancelled, None),
        noise_from=noise,
        tie=tie,
        numeric=done.batch.features.numeric,
    )


def _blindness(experiment: Experiment, question: Question, spec: ModelSpec) -> str:
    """Why an ideal fails where WL does not: one weakness whose cure is enough, or else all."""
    batch = experiment.batch
    weaknesses = spec.weaknesses(batch.edge_input)
    weaknesses = [found for found in weaknesses if batch.arcs.has_loops or not found.needs_loops]
    if sentences.ignored_labels(batch) == "bond labels":
        weaknesses = [
            found._replace(words="it ignores the bond labels")
            if found.cured.edge_labels and not spec.reads(batch.edge_input)
            else found
            for found in weaknesses
        ]
    for words, cured, _ in weaknesses if len(weaknesses) > 1 else ():
        if question.differs(refine(batch, cured, experiment.rounds, question.differs).rounds[-1]):
            return words
    return ", and ".join(weakness.words for weakness in weaknesses)


def count_seeds(
    batch: Batch,
    nodes: tuple[int, int] | None,
    spec: ModelSpec,
    depth: int,
    delta: float | None = None,
    cancelled: Cancelled = never,
) -> int:
    """How many of seeds 0 to SEEDS - 1 separate them."""
    experiment, count = Experiment(batch, nodes), 0
    for seed in range(SEEDS):
        done = forward.run_with(batch, forward.Seeded(spec, seed, delta), depth, "cpu", cancelled)
        count += bool(_against(experiment, done, experiment.refinement(ideal_of(done))).gaps)
    return count


def gap_at(question: Question, done: ForwardPass, layer: int) -> Gap | None:
    if question.nodes:
        classes = done.levels[layer].classes[list(question.nodes)]
        vectors, apart = done.levels[layer].rows[classes], classes[0] != classes[1]
    else:
        pooled = pool(done, layer)
        vectors, apart = pooled.vectors, two_differ(pooled.vectors, pooled.scales)
    size = float(np.abs(vectors[0] - vectors[1]).max())
    if not apart or not size:
        return None
    return Gap(layer, size, size / float(np.abs(vectors).max()))
