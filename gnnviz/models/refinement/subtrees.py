"""Rooted subtrees: what a round-k colour stands for, and where two of them first differ."""

from collections import Counter, deque
from dataclasses import dataclass, field

from gnnviz.graphs.batch import Batch
from gnnviz.models.refinement.colours import Refinement

Walk = tuple[int, ...]  # the root, and then the arcs down from it: one vertex of the tree


@dataclass
class Subtree:
    """A node with `height` levels of neighbours below it. Its round-`height` colour names it."""

    node: int
    height: int
    arc: int | None = None  # the arc to its parent
    children: list["Subtree"] = field(default_factory=list)
    hidden: int = 0  # children left out for room
    on_path: bool = False  # between the root and the first difference
    differs: bool = False  # has no counterpart in the other tree


@dataclass(frozen=True)
class Difference:
    """Where one node's tree first differs from another's. Empty if it never does."""

    path: Walk = ()  # down to the parent of the difference
    unmatched: frozenset[Walk] = frozenset()


def first_difference(batch: Batch, wl: Refinement, u: int, v: int) -> tuple[Difference, Difference]:
    """The shallowest vertices of each node's tree that have no counterpart in the other's.

    If u and v first differ in round r > 1, some neighbour of each is left over when the two
    multisets of round r - 1 are matched, and two of those still agreed in round r - 2. Following
    such pairs leads to depth r, where a label or a count differs.
    """
    r = next((k for k, colours in enumerate(wl.rounds) if colours[u] != colours[v]), None)
    if r is None:
        return Difference(), Difference()
    left: Walk = (u,)
    right: Walk = (v,)
    if r == 0:
        return Difference((), frozenset([left])), Difference((), frozenset([right]))
    source = batch.arcs.source.tolist()
    while True:
        ours, theirs = _unmatched(batch, wl, u, v, r - 1)
        if r == 1:
            return (
                Difference(left, frozenset((*left, arc) for arc in ours)),
                Difference(right, frozenset((*right, arc) for arc in theirs)),
            )
        earlier = _item(batch, wl, ours[0], r - 2)
        twin = next(arc for arc in theirs if _item(batch, wl, arc, r - 2) == earlier)
        left, right = (*left, ours[0]), (*right, twin)
        u, v, r = source[ours[0]], source[twin], r - 1


def subtree(
    batch: Batch,
    wl: Refinement,
    root: int,
    height: int,
    difference: Difference | None = None,
    leaves: int = 24,
) -> Subtree:
    """Unroll the graph from `root`, level by level, to about `leaves` leaves.

    A difference within this height is flagged, and the way to it is unrolled first.
    """
    if difference is None or len(difference.path) > height:
        difference = Difference()
    marked = difference.unmatched
    path = {difference.path[: end + 1] for end in range(len(difference.path))}
    top = Subtree(root, height, on_path=(root,) in path, differs=(root,) in marked)
    queue: deque[tuple[Subtree, Walk]] = deque([(top, (root,))])
    room, full = leaves - 1, False
    while queue:
        tree, walk = queue.popleft()
        if not tree.height:
            continue
        below = [(arc, (*walk, arc)) for arc in batch.arcs_into(tree.node).tolist()]
        degree = len(below)
        if tree.on_path or tree is top:
            # Every level of the path needs a share of the room.
            below.sort(key=lambda child: child[1] not in path and child[1] not in marked)
            below = below[: max(4, room // tree.height)]
        elif full := full or degree - 1 > room:
            below = []
        tree.hidden = degree - len(below)
        room -= max(len(below) - 1, 0)
        below.sort(key=lambda child: _item(batch, wl, child[0], tree.height - 1))
        for arc, longer in below:
            child = Subtree(int(batch.arcs.source[arc]), tree.height - 1, arc)
            child.on_path, child.differs = longer in path, longer in marked
            tree.children.append(child)
            (queue.appendleft if child.on_path else queue.append)((child, longer))
    return top


def _item(batch: Batch, wl: Refinement, arc: int, k: int) -> tuple[int, int, int]:
    """What an arc adds to its target's multiset, from the colours of round k."""
    label = 0 if batch.arcs.labels is None else int(batch.arcs.labels[arc])
    backward = 0 if batch.arcs.backward is None else int(batch.arcs.backward[arc])
    return backward, int(wl.at(k)[batch.arcs.source[arc]]), label


def _unmatched(batch: Batch, wl: Refinement, u: int, v: int, k: int) -> list[list[int]]:
    """The arcs into u, and those into v, left over once equal items are paired off."""
    sides = [{int(a): _item(batch, wl, a, k) for a in batch.arcs_into(node)} for node in (u, v)]
    left_over = []
    for side, other in (sides, sides[::-1]):
        available = Counter(other.values())
        arcs = []
        for arc, item in side.items():
            available[item] -= 1
            if available[item] < 0:
                arcs.append(arc)
        left_over.append(arcs)
    return left_over
