"""Exact 2-FWL, which is as strong as 3-WL. It colours ordered pairs of nodes:

    c'(u, v) = rank of (c(u, v), {{(c(u, w), c(w, v)) : w a node}})

A pair starts with the features of its nodes, whether they are one node, and the labels of all the
arcs from each to the other. Graphs of different sizes differ in round 0, and all their pairs from
round 1.

A round first groups pairs by a hash, which is a matrix product. Different hashes prove that two
multisets differ. Equal ones prove nothing, so each is confirmed by sorting and comparing the
multisets themselves, and after a collision the round is redone with another hash.
"""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from gnnviz import limits
from gnnviz.errors import InputError
from gnnviz.graphs.batch import Batch
from gnnviz.graphs.graph import Ints
from gnnviz.jobs.cancellation import Cancelled, never, stop_if
from gnnviz.models.refinement.kernel import graph_classes
from gnnviz.models.refinement.ranks import class_count, common_refinement, rank_signatures

_BLOCK = 2**17  # entries of multisets that are sorted at a time, which stay in the CPU's cache
_WEIGHT = 2**22  # so that a sum of FWL_NODES products of two weights is exact in float64
_CELLS = 250_000  # pairs of nodes: more graphs than this are taken a few groups at a time


@dataclass(frozen=True, eq=False)
class FwlResult:
    """2-FWL's classes, from round 0 to the stable round.

    Attributes:
        node_classes: The colour of (v, v) for each node v of the batch, numbered without gaps.
        apart: Whether the round separates the two nodes or graphs. Empty without a question.
    """

    node_classes: list[Ints]
    apart: list[bool]

    @property
    def separated_at(self) -> int | None:
        return self.apart.index(True) if any(self.apart) else None


def column(
    batch: Batch, nodes: tuple[int, int] | None = None, cancelled: Cancelled = never
) -> FwlResult:
    """2-FWL on one graph or two, until stable. Raises `CancelledError` if it is cancelled."""
    sizes = np.diff(batch.offsets)
    check_size(int(sizes.max(initial=0)))
    present = np.flatnonzero(sizes)
    alike = len(set(sizes[present].tolist())) == 1
    stacks = atoms(batch, [present] if alike else [present[[i]] for i in range(len(present))])
    result = FwlResult([], [])
    classes = -1
    while classes < (classes := max(map(class_count, stacks), default=0)):
        diagonals = [stack.diagonal(axis1=1, axis2=2).ravel() for stack in stacks]
        node_classes = _ranked(np.concatenate(diagonals or [np.zeros(0, np.int64)]))
        result.node_classes.append(node_classes)
        if nodes:
            result.apart.append(bool(node_classes[nodes[0]] != node_classes[nodes[1]]))
        elif len(present) == 2:
            result.apart.append(not alike or bool(_histogram_classes(stacks[0]).any()))
        used = 0
        for i, stack in enumerate(stacks):
            stacks[i] = used + step(stack, cancelled)
            used = class_count(stacks[i])
    return result


def graph_rounds(
    batch: Batch,
    groups: Ints,
    rounds: int | None = None,
    cancelled: Cancelled = never,
    progress: Callable[[float], object] = lambda share: None,
) -> list[Ints]:
    """One class a graph in each round, from 0 to the last that splits a class, or to `rounds`.

    Only graphs of one group are compared. A graph is left alone once it has a class to itself,
    or its class is stable, so only graphs that tie in round 0 count against the size limit.
    """
    start = common_refinement([groups, graph_classes(batch, batch.features.codes), _edges(batch)])
    sizes = np.diff(batch.offsets)
    tied = np.flatnonzero((np.bincount(start)[start] > 1) & (sizes > 0) & (rounds != 0))
    check_size(int(sizes[tied].max(initial=0)))
    history: list[Ints] = []  # what each round adds to the one before
    done, work = 0, int((sizes[tied] ** 3).sum())
    for graphs in _lots(tied, start, sizes):
        (stack,) = atoms(batch, [graphs])
        splits = _splits(stack, start[graphs], cancelled)
        for k, (live, classes) in enumerate(itertools.islice(splits, rounds)):
            if k == len(history):
                history.append(np.zeros_like(start))
            history[k][graphs[live]] = classes
        done += int((sizes[graphs] ** 3).sum())
        progress(done / work)
    result = [start]
    for added in history:
        result.append(common_refinement([result[-1], added]))
    while len(result) > 1 and class_count(result[-1]) == class_count(result[-2]):
        result.pop()
    return result


def check_size(nodes: int) -> None:
    if nodes > limits.FWL_NODES:
        raise InputError(
            f"2-FWL takes graphs of up to {limits.FWL_NODES:,} nodes, since its work grows with "
            f"the cube of that number. One of these has {nodes:,}."
        )


def step(colours: Ints, cancelled: Cancelled = never) -> Ints:
    """One round on graphs of one size. The colours have shape (graphs, n, n)."""
    for salt in itertools.count():
        stop_if(cancelled)
        hashes = _hashes(colours, salt).ravel()
        order = np.lexsort((hashes, colours.ravel()))
        repeats = (np.diff(hashes[order]) == 0) & (np.diff(colours.ravel()[order]) == 0)
        refined = np.empty(colours.size, np.int64)
        refined[order] = np.concatenate([[0], np.cumsum(~repeats)])
        if _confirmed(colours, refined, order, cancelled):
            break
    return refined.reshape(colours.shape)


def _hashes(colours: Ints, salt: int) -> Ints:
    """Σ over w of f(c(u, w))·g(c(w, v)), for random whole numbers f and g."""
    f, g = np.random.default_rng(salt).integers(_WEIGHT, size=(2, class_count(colours))) * 1.0
    sums: Ints = (f[colours] @ g[colours]).astype(np.int64)
    return sums


def _confirmed(colours: Ints, refined: Ints, order: Ints, cancelled: Cancelled) -> bool:
    """Whether the pairs of each new class, which `order` lists together, have equal multisets."""
    n, span = colours.shape[1], class_count(colours)
    kind = np.uint32 if span <= 2**16 else np.uint64
    firsts = (colours * span).astype(kind).reshape(-1, n)  # row (g, u) holds c(u, w)
    seconds = colours.transpose(0, 2, 1).astype(kind, order="C").reshape(-1, n)
    order = order[np.bincount(refined)[refined[order]] > 1]
    size = max(_BLOCK // n, 1)
    for start in range(0, len(order), size):
        stop_if(cancelled)
        pairs = order[start : start + size + 1]
        multisets = firsts[pairs // n] + seconds[pairs // n**2 * n + pairs % n]
        multisets.sort(axis=1)
        differ = (multisets[1:] != multisets[:-1]).any(axis=1)
        if (differ & (np.diff(refined[pairs]) == 0)).any():
            return False
    return True


def _splits(stack: Ints, classes: Ints, cancelled: Cancelled) -> Iterator[tuple[Ints, Ints]]:
    """From round 1: which graphs of the stack are still being refined, and their classes."""
    live = np.arange(len(stack))
    while len(live):
        # Each class of graphs has colours of its own, so that its count shows when it is stable.
        stack = _ranked(_ranked(classes)[:, None, None] * class_count(stack) + stack)
        before, stack = _colour_counts(stack), step(stack, cancelled)
        classes = _histogram_classes(stack)
        yield live, classes
        together = np.bincount(classes)[classes] > 1
        going = together & (_colour_counts(stack) > before)
        live, stack, classes = live[going], stack[going], classes[going]


def atoms(batch: Batch, stacks: list[Ints]) -> list[Ints]:
    """The pairs' colours in round 0, numbered in common. Each stack holds graphs of one size."""
    (source, target, joined), codes = _joined_pairs(batch), batch.features.codes
    kinds = 2 + class_count(joined)
    result = []
    for graphs in stacks:
        starts = batch.offsets[graphs]
        n = int(batch.offsets[graphs[0] + 1] - starts[0])
        place = np.full(batch.graph_count, -1)
        place[graphs] = np.arange(len(graphs))
        inside = np.flatnonzero(place[batch.graph_of[source]] >= 0)
        g = place[batch.graph_of[source[inside]]]
        relation = np.tile(np.eye(n, dtype=np.int64), (len(graphs), 1, 1))
        relation[g, source[inside] - starts[g], target[inside] - starts[g]] = 2 + joined[inside]
        features = codes[starts[:, None] + np.arange(n)]
        result.append(
            (features[:, :, None] * class_count(codes) + features[:, None, :]) * kinds + relation
        )
    palette = np.unique(np.concatenate([stack.ravel() for stack in result] or [codes]))
    return [np.searchsorted(palette, stack) for stack in result]


def _joined_pairs(batch: Batch) -> tuple[Ints, Ints, Ints]:
    """Each pair (u, v) with an arc either way, and a number for the multiset of those arcs."""
    arcs, n = batch.arcs.ways[0], len(batch)
    labels = 2 * (np.zeros_like(arcs.source) if arcs.labels is None else arcs.labels)
    keys = np.concatenate([arcs.source * n + arcs.target, arcs.target * n + arcs.source])
    items = np.concatenate([labels, labels + 1])  # odd ones run from v to u
    pairs, counts = np.unique(keys, return_counts=True)
    source, target = np.divmod(pairs, max(n, 1))
    loops = (source == target).astype(np.int64)
    return source, target, rank_signatures(loops, items[np.lexsort((items, keys))], counts)


def _edges(batch: Batch) -> Ints:
    """One class a graph, by the multiset of its joined pairs, with their nodes' features."""
    (source, target, joined), codes = _joined_pairs(batch), batch.features.codes
    kinds = common_refinement([codes[source], codes[target], joined])
    graphs = batch.graph_of[source]
    lengths = np.bincount(graphs, minlength=batch.graph_count)
    return rank_signatures(np.zeros_like(lengths), kinds[np.lexsort((kinds, graphs))], lengths)


def _lots(graphs: Ints, classes: Ints, sizes: Ints) -> Iterator[Ints]:
    """The graphs in groups of one size: whole classes, about _CELLS pairs of nodes at a time."""
    for n in np.unique(sizes[graphs]).tolist():
        members = graphs[sizes[graphs] == n]
        members = members[np.argsort(classes[members], kind="stable")]
        lot = np.searchsorted(classes[members], classes[members]) * n * n // _CELLS
        yield from np.split(members, np.flatnonzero(np.diff(lot)) + 1)


def _histogram_classes(stack: Ints) -> Ints:
    rows = np.sort(stack.reshape(len(stack), -1), axis=1)
    zeros = np.zeros(len(rows), np.int64)
    return rank_signatures(zeros, rows.ravel(), zeros + rows.shape[1])


def _colour_counts(stack: Ints) -> Ints:
    rows = np.sort(stack.reshape(len(stack), -1), axis=1)
    counts: Ints = np.count_nonzero(np.diff(rows, axis=1), axis=1) + 1
    return counts


def _ranked(values: Ints) -> Ints:
    return np.unique(values, return_inverse=True)[1].reshape(values.shape)
