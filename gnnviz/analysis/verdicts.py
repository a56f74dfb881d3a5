"""Set WL, a model's ideal and its real network against each other, and give the verdict."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gnnviz.aggregators import AGGREGATORS
from gnnviz.analysis import forward, sentences
from gnnviz.analysis.classes import two_differ
from gnnviz.analysis.forward import Run
from gnnviz.analysis.question import Blindness, Question
from gnnviz.analysis.readout import pool, pooled_layers
from gnnviz.errors import counted
from gnnviz.refinement.colours import WL, Refinement, refine
from gnnviz.refinement.ranks import class_count, refines
from gnnviz.specs import ModelSpec, Sight

Verdict = Literal[
    "separated",
    "isomorphic",
    "wl-limit",
    "weights",
    "readout-limit",
    "too-shallow",
    "architecture-limit",
]
SEEDS = 20
_FLOAT32_NOISE = 1e-6  # relative: about eight units in float32's last place


@dataclass(frozen=True)
class Gap:
    """The largest difference between the two vectors at one layer."""

    layer: int
    size: float
    relative: float


@dataclass(frozen=True)
class Finding:
    """The three levels' answers to one question. Rounds are the first that separates."""

    spec: ModelSpec
    sight: Sight
    depth: int
    about_nodes: bool
    wl: int | None
    ideal_layers: int | None  # the ideal's layers, at any depth
    ideal: int | None  # the same, seen through this kind of readout
    ideal_here: int | None  # the same, in the layers that this readout pools
    gaps: tuple[Gap, ...]  # where the network separates them
    apart: tuple[bool, ...]  # the same for every layer before any noise, pooled or not
    cancelled_at: int | None  # the network's classes differ there, yet its readout ties
    noise_from: int | None
    blindness: tuple[Blindness, ...]

    @property
    def model(self) -> int | None:
        return self.gaps[0].layer if self.gaps else None

    @property
    def lost_in_float32(self) -> bool:
        return bool(self.gaps) and all(gap.relative < _FLOAT32_NOISE for gap in self.gaps)

    def verdict(self, isomorphic: bool | None) -> Verdict:
        if self.gaps:
            return "separated"
        if self.wl is None:
            return "isomorphic" if isomorphic else "wl-limit"
        if self.ideal_here is not None:
            return "weights"
        if self.ideal_layers is None:
            return "architecture-limit"
        # More depth is no cure if this readout would drop the difference there too.
        if self.ideal_layers <= self.depth or self.ideal is None:
            return "readout-limit"
        return "too-shallow"


def sight_of(done: Run) -> Sight:
    """A model that was trained without edge labels cannot read them, whatever its spec allows."""
    spec = replace(done.spec, edge_features=done.weights.edge_rows(done.batch) is not None)
    return spec.sight(done.batch.edge_labels is not None)


def ideal_of(done: Run, wl: Refinement) -> Refinement:
    sight = sight_of(done)
    return wl if sight == WL else refine(done.batch, sight)


def noise_from(done: Run, ideal: Refinement) -> int | None:
    """The first layer at which the network splits what its ideal joins, which only noise can."""
    levels = enumerate(done.levels)
    return next((k for k, level in levels if not refines(ideal.at(k), level.classes)), None)


def about_classes(done: Run, wl: Refinement, ideal: Refinement) -> str:
    """What there is to say of one graph, in place of a verdict."""
    depth = done.depth
    return (
        f"At layer {depth} it has {done.class_counts[-1]:,} of WL's "
        f"{counted(class_count(wl.at(depth)), 'class', 'classes')}; "
        f"its ideal has {class_count(ideal.at(depth)):,}."
    ) + sentences.about_noise(noise_from(done, ideal))


def find(question: Question, wl: Refinement, ideal: Refinement, done: Run) -> Finding:
    readout = AGGREGATORS[done.spec.readout].view
    layers = range(done.depth + 1) if question.nodes else pooled_layers(done.spec, done.depth)
    possible = [k for k in layers if question.differs(ideal.at(k), readout)]
    by_layer = [gap_at(question, done, k) for k in range(done.depth + 1)]
    gaps = [gap for k in layers if (gap := by_layer[k])]
    noisy = [gap.layer for gap in gaps if gap.layer not in possible]
    if (split := noise_from(done, ideal)) is not None:
        noisy.append(split)
    noise = min(noisy, default=None)
    cancelled = (
        k for k in possible if not by_layer[k] and question.differs(done.levels[k].classes, readout)
    )
    wl_round, ideal_round = question.first_round(wl), question.first_round(ideal)
    sight = sight_of(done)
    blind = wl_round is not None and ideal_round is None
    return Finding(
        spec=done.spec,
        sight=sight,
        depth=done.depth,
        about_nodes=question.nodes is not None,
        wl=wl_round,
        ideal_layers=ideal_round,
        ideal=question.first_round(ideal, readout),
        ideal_here=min(possible, default=None),
        gaps=tuple(gap for gap in gaps if noise is None or gap.layer < noise),
        apart=tuple(gap is not None for gap in by_layer[:noise]),
        cancelled_at=next(cancelled, None),
        noise_from=noise,
        blindness=question.blindness(sight) if blind else (),
    )


def count_seeds(
    question: Question,
    spec: ModelSpec,
    depth: int,
    device: str = "cpu",
    cancelled: Callable[[], bool] = lambda: False,
) -> int | None:
    """How many of seeds 0 to SEEDS - 1 separate them; None if cancelled."""
    wl = refine(question.batch)
    count, ideal = 0, None
    for seed in range(SEEDS):
        if cancelled():
            return None
        done = forward.run(question.batch, spec, depth, seed, device)
        ideal = ideal or ideal_of(done, wl)
        count += bool(find(question, wl, ideal, done).gaps)
    return count


def gap_at(question: Question, done: Run, layer: int) -> Gap | None:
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
