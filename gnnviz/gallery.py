"""Worked examples. Each carries its graphs, models, depth and selection."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from gnnviz.graphs.build import build
from gnnviz.graphs.graph import Graph
from gnnviz.graphs.named import NAMED, labelled, shorthand, skip_links, star, with_leaf
from gnnviz.graphs.pairs import PairKind
from gnnviz.graphs.positions import fit
from gnnviz.models.architectures import ModelSpec, preset, presets


@dataclass(frozen=True)
class Example:
    title: str
    look_for: str
    graphs: Callable[[], tuple[Graph, ...]]
    round: int
    models: tuple[ModelSpec, ...] = presets("gin", "pna", "gcn")
    depth: int | None = None
    selection: tuple[tuple[int, int], ...] = ()  # (graph, node)
    inspected: int = 0  # the model that Why? opens on


def _named(*names: str) -> Callable[[], tuple[Graph, ...]]:
    return lambda: tuple(NAMED[name]() if name in NAMED else shorthand(name) for name in names)


_FIRST_NODES = ((0, 0), (1, 0))


def _figure_3(case: str, left: str, right: str, look_for: str) -> Example:
    """One case of the GIN paper's Figure 3. Labels a, b and c get its blue, red and green."""
    return Example(
        f"GIN paper, Figure 3{case}",
        look_for,
        lambda: tuple(
            replace(
                labelled(star(len(leaves)), "a" + leaves),
                title=f"Centre a, leaves {', '.join(leaves)}",
            )
            for leaves in (left, right)
        ),
        round=1,
        models=(
            preset("gin"),
            ModelSpec(family="pna", aggregators=("mean",)),
            ModelSpec(family="pna", aggregators=("max",)),
        ),
        depth=1,
        selection=_FIRST_NODES,
    )


def _moved_leaf() -> tuple[Graph, Graph]:
    a, b = with_leaf(6, 2), with_leaf(6, 1)
    return replace(a, title="A leaf on the third node"), replace(b, title="A leaf on the second")


def _bonds(labels: str) -> Graph:
    ring = shorthand("c6")
    along = [labels[5 if v - u > 1 else u] for u, v in ring.edges.tolist()]
    title = f"C6 with edges {', '.join(labels)}"
    return replace(ring, edge_attributes={"label": tuple(along)}, edge_labels="label", title=title)


def _arcs(title: str, arcs: str, points: Sequence[tuple[float, float]]) -> Graph:
    """A directed graph from arcs such as "01 21", between nodes of one digit."""
    pairs = [tuple(map(int, arc)) for arc in arcs.split()]
    return build(
        range(len(points)), pairs, pair_kind=PairKind.ARCS, positions=fit(points), title=title
    )


def _with_edge(graph: Graph, edge: tuple[int, int], title: str) -> Graph:
    return build(graph.names, [*graph.edges.tolist(), edge], positions=graph.positions, title=title)


def _weighted(weights: Sequence[int]) -> Graph:
    title = f"P4 with weights {', '.join(map(str, weights))}"
    columns = {"weight": tuple(weights)}
    return replace(shorthand("p4"), edge_attributes=columns, edge_labels="weight", title=title)


_VEE = ((0, 0), (1, 0.8), (2, 0))
_TRIANGLE = ((1, 0), (0, 1.5), (2, 1.5))


def _marked(name: str) -> Graph:
    ring = shorthand(name)
    marks = {"label": ("a", *[None] * (len(ring) - 1))}
    return replace(ring, node_attributes=marks, features="label", title=f"{ring.title}, one marked")


DEFAULT = "moved-leaf"
EXAMPLES: dict[str, Example] = {
    DEFAULT: Example(
        "A leaf in two places",
        "Press Play. The degrees match, so round 1 sees no difference. Then "
        "GIN and PNA split the nodes as WL does, while to GAT they all stay alike.",
        _moved_leaf,
        round=2,
        models=presets("gin", "pna", "gat"),
    ),
    "path-vs-star": Example(
        "Path against star",
        "One layer of sums counts neighbours. A mean or max of equal vectors cannot.",
        _named("p4", "claw"),
        round=1,
        models=presets("gin", "mean-mlp", "max-mlp"),
    ),
    "path-vs-path-and-triangle": Example(
        "P6 against P3 + C3",
        "Equal after round 1. In round 2, one node of B turns out to lie between two ends.",
        _named("p6", "p3+c3"),
        round=2,
    ),
    "a-round-ahead": Example(
        "GCN: a round ahead of WL",
        "GCN weighs each message by the sender's degree, so layer 1 sees what WL sees in round 2. "
        "Attention only averages, so to GAT all nodes stay alike.",
        _moved_leaf,
        round=1,
        inspected=1,
        models=presets("gin", "gcn-sym", "gat"),
    ),
    "gcn-on-regular-graphs": Example(
        "GCN: weaker than WL in the end",
        "Two neighbours each against three. GCN divides by the degrees, so equal vectors stay as "
        "they are on any regular graph.",
        _named("c6", "k3,3"),
        inspected=1,
        round=1,
        models=presets("gin", "gcn-sym", "gat"),
    ),
    "figure-3a": _figure_3(
        "a", "aa", "aaa", "The centres have two and three equal neighbours. Only a sum counts them."
    ),
    "figure-3b": _figure_3(
        "b", "cb", "cbb", "A second red neighbour changes the sum and the mean, but not the max."
    ),
    "figure-3c": _figure_3(
        "c", "cb", "ccbb", "Doubling every neighbour keeps the proportions, so mean and max tie."
    ),
    "hexagon-vs-triangles": Example(
        "Hexagon against two triangles",
        "Every node has two neighbours that look like it, in every round. "
        "Press Draw and change one edge.",
        _named("c6", "c3+c3"),
        round=1,
    ),
    "k33-vs-prism": Example(
        "K3,3 against the prism",
        "Only the prism has triangles, but both are 3-regular, and that is all WL finds.",
        _named("k3,3", "prism"),
        round=1,
    ),
    "decalin-vs-bicyclopentyl": Example(
        "Decalin against bicyclopentyl",
        "Two different molecules. Their classes split in step, and the counts always match.",
        _named("decalin", "bicyclopentyl"),
        round=2,
    ),
    "rook-vs-shrikhande": Example(
        "Rook's graph against Shrikhande",
        "Strongly regular with the same parameters: even their triangle counts agree.",
        _named("rook", "shrikhande"),
        round=1,
    ),
    "skip-links": Example(
        "Circular skip links",
        "Chords of length 2 against length 9. Every node has degree 4, so there is only one class.",
        lambda: (skip_links(41, 2), skip_links(41, 9)),
        round=1,
    ),
    "why-epsilon": Example(
        "Why GIN needs ε",
        "With ε = 0 a node is one more of its own neighbours, and both squares give the same sums.",
        lambda: (labelled(shorthand("c4"), "aabb"), labelled(shorthand("c4"), "abab")),
        round=1,
        models=presets("gin", "gin-0", "gcn"),
        inspected=1,
    ),
    "lost-in-readout": Example(
        "Lost in the readout",
        "A max makes both triangles alike after one layer. Only a readout of layer 0 remembers.",
        lambda: (labelled(shorthand("c3"), "aab"), labelled(shorthand("c3"), "abb")),
        round=0,
        models=(preset("max-mlp"), preset("max-mlp", readout_layers="last"), preset("gin")),
    ),
    "long-paths": Example(
        "Long paths: weights that fall short",
        "WL needs 10 rounds. Random ReLU layers are almost linear, so the difference fades or "
        "cancels in the sum. Sines keep it.",
        _named("p20+p20", "p19+p21"),
        round=10,
        models=presets("gin", "gin-injective", "pna"),
    ),
    "too-shallow": Example(
        "Too far away for 3 layers",
        "The two ends differ only four steps away. Set the depth to 4 under More.",
        lambda: (shorthand("p5"), with_leaf(5, 3)),
        round=3,
        models=presets("gin", "gin-injective", "pna"),
        depth=3,
        selection=_FIRST_NODES,
    ),
    "c10-vs-c11": Example(
        "A node of C10 against one of C11",
        "From inside, every cycle looks like an endless path.",
        _named("c10", "c11"),
        round=1,
        selection=_FIRST_NODES,
    ),
    "marked-cycles": Example(
        "C10 and C11 with a marked node",
        "A mark helps, but only in round 10, when news of it has gone all the way round C10.",
        lambda: (_marked("c10"), _marked("c11")),
        round=10,
        models=presets("gin", "gin-injective", "pna"),
        selection=_FIRST_NODES,
    ),
    "edge-labels": Example(
        "Only the edge labels differ",
        "Alternating bonds against grouped ones. A model must read edge labels to see it.",
        lambda: (_bonds("ababab"), _bonds("aaabbb")),
        round=1,
        models=presets("gin", "pna", "sage"),
    ),
    "chain-vs-funnel": Example(
        "Direction: a chain and a funnel",
        "Messages follow the arrows. In the funnel one node hears two others, and two hear none.",
        lambda: (_arcs("Chain", "01 12", _VEE), _arcs("Funnel", "01 21", _VEE)),
        round=1,
    ),
    "hidden-from-the-arcs": Example(
        "Direction: what the arcs hide",
        "Every node has one arc coming in, so none can notice how many go out.",
        lambda: (
            _arcs("A pair and a listener", "01 10 02", _TRIANGLE),
            _arcs("A directed triangle", "01 12 20", _TRIANGLE),
        ),
        round=1,
    ),
    "loops": Example(
        "A loop in two places",
        "To WL and GIN a loop is one more neighbour. GCN gives every node one loop anyway.",
        lambda: (
            _with_edge(shorthand("p3"), (0, 0), "A loop on an end"),
            _with_edge(shorthand("p3"), (1, 1), "A loop on the middle"),
        ),
        round=1,
        models=presets("gin", "pna", "gcn-sym"),
    ),
    "weights": Example(
        "Only the weights differ",
        "GIN reads an edge's weight, and GCN weighs its message by it. GraphSAGE ignores it.",
        lambda: (_weighted((1, 3, 1)), _weighted((3, 1, 1))),
        round=1,
        models=presets("gin", "gcn-sym", "sage-mean"),
    ),
    "frucht": Example(
        "Frucht graph: classes are not symmetries",
        "All twelve nodes share one class, yet no symmetry maps any node to another.",
        _named("frucht"),
        round=1,
        selection=((0, 0), (0, 1)),
    ),
    "slow-path": Example(
        "P40: one step a round",
        "Press Play. News of the ends travels one node a round, so WL needs 19 rounds.",
        _named("p40"),
        round=0,
        models=presets("gin", "gin-injective"),
        depth=20,
    ),
    "karate": Example(
        "The karate club",
        "A real network: two rounds give almost every member a class of their own.",
        _named("karate"),
        round=2,
        models=presets("gin", "gcn"),
    ),
}
