"""The count that lets 2-FWL tell two graphs, or two nodes, apart."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from gnnviz.graphs.batch import Batch
from gnnviz.jobs.cancellation import Cancelled, never
from gnnviz.models.refinement import fwl
from gnnviz.models.refinement.ranks import class_count


@dataclass(frozen=True)
class Witness:
    """Two pairs of nodes that shared a colour until `round`, and the third nodes that split them.

    Attributes:
        pairs: Nodes of the batch. For two graphs, the first pair's new colour is commoner in A.
        thirds: For each pair (u, v), the nodes w that have one and the same (c(u, w), c(w, v)).
        like_first: How many ordered pairs have the first one's new colour, in A and in B.
    """

    round: int
    pairs: tuple[tuple[int, int], ...]
    thirds: tuple[tuple[int, ...], ...]
    like_first: tuple[int, ...]


def witness(
    batch: Batch, nodes: tuple[int, int] | None, cancelled: Cancelled = never
) -> Witness | None:
    """What lets 2-FWL tell two nodes or graphs apart.

    None if they never differ, or do from the start, or lie in graphs of different sizes.
    """
    present = np.flatnonzero(sizes := np.diff(batch.offsets))
    if nodes:
        present = np.unique(batch.graph_of[list(nodes)])
    if len(set(sizes[present].tolist())) != 1:
        return None
    (now,), n = fwl.atoms(batch, [present]), int(sizes[present[0]])
    before, k = None, 0
    chosen = [
        (present.tolist().index(g := int(batch.graph_of[v])), *[v - int(batch.offsets[g])] * 2)
        for v in nodes or ()
    ]
    while True:
        counts = np.array(
            [np.bincount(colours.ravel(), minlength=class_count(now)) for colours in now]
        )
        if now[chosen[0]] != now[chosen[1]] if nodes else (counts[0] != counts[-1]).any():
            break
        if before is not None and class_count(before) == class_count(now):
            return None
        before, now, k = now, fwl.step(now, cancelled), k + 1
    if before is None:
        return None
    if not nodes:
        surplus = (counts[0] - counts[1])[now]
        # Two different nodes make a clearer example than one node twice.
        u, v = divmod(int((surplus[0] * (n * n - (n * n - 1) * np.eye(n))).argmax()), n)
        # That colour was as common in B a round earlier, so B has more of another that it became.
        other = np.where(before[1] == before[0, u, v], surplus[1], np.inf).argmin()
        chosen = [(0, u, v), (1, *divmod(int(other), n))]
    seen = [
        list(zip(before[g, u].tolist(), before[g, :, v].tolist(), strict=True))
        for g, u, v in chosen
    ]
    tallies = [Counter(thirds) for thirds in seen]
    differing = [item for thirds in seen for item in thirds if tallies[0][item] != tallies[1][item]]
    item = min(differing, key=lambda item: tallies[0][item] + tallies[1][item])
    starts = [int(batch.offsets[present[g]]) for g, _, _ in chosen]
    return Witness(
        k,
        tuple((start + u, start + v) for start, (_, u, v) in zip(starts, chosen, strict=True)),
        tuple(
            tuple(start + w for w in range(n) if thirds[w] == item)
            for start, thirds in zip(starts, seen, strict=True)
        ),
        tuple(counts[:, now[chosen[0]]].tolist()),
    )
