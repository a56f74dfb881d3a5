"""A census by WL alone, which can stop refining a graph once no other is in its class."""

import numpy as np

from gnnviz.comparison.question import DEEPEST_DEFAULT, default_depth
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Ints
from gnnviz.models.refinement.colours import refine
from gnnviz.models.refinement.kernel import graph_classes
from gnnviz.models.refinement.ranks import class_count, common_refinement
from gnnviz.studies.census.pairs import in_shared_classes, split_classes

_EARLY_ROUNDS = 2  # these tell most real graphs apart
_SAMPLE = 2_000  # graphs


def graph_rounds(batch: Batch, groups: Ints) -> list[Ints]:
    """The graphs' classes within `groups` in each round, until WL is stable."""
    rounds = [
        common_refinement([groups, graph_classes(batch, colours)])
        for colours in refine(batch, rounds=_EARLY_ROUNDS).rounds
    ]
    if len(tied := in_shared_classes(rounds[-1])):
        part = batch.take(tied)
        for colours in refine(part).rounds[len(rounds) :]:
            rounds.append(split_classes(rounds[-1], tied, graph_classes(part, colours)))
    return rounds


def until_last_split(rounds: list[Ints]) -> tuple[Ints, ...]:
    """The rounds without those at the end that split no class."""
    counts = list(map(class_count, rounds))
    return tuple(rounds[: counts.index(counts[-1]) + 1])


def depth_for(batch: Batch) -> int:
    """The batch's `default_depth`. It is at least any sample's, which often settles it."""
    if batch.graph_count > _SAMPLE:
        sample = batch.take(np.arange(_SAMPLE))
        if default_depth(refine(sample, rounds=DEEPEST_DEFAULT)) == DEEPEST_DEFAULT:
            return DEEPEST_DEFAULT
    return default_depth(refine(batch, rounds=DEEPEST_DEFAULT))
