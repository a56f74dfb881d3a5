"""The built-in tasks, with the settings and line-ups that suit each."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import permutations, product
from typing import Any

import numpy as np

from gnnviz.graphs import families, named
from gnnviz.graphs.build import build
from gnnviz.graphs.convert import from_networkx
from gnnviz.graphs.features import RICH_CHEMISTRY
from gnnviz.graphs.graph import Graph
from gnnviz.graphs.positions import fit
from gnnviz.models.architectures import ModelSpec, Readout, preset, presets
from gnnviz.studies.training.plan import Settings
from gnnviz.studies.training.task import Kind, Task


def _alone(aggregator: str) -> ModelSpec:
    return ModelSpec(family="pna", aggregators=(aggregator,))


LINE_UPS: dict[str, tuple[ModelSpec, ...]] = {
    "Sum, mean and max": presets("gin", "mean-mlp", "max-mlp"),
    "GIN's ablation, with MLPs": presets("gin", "gin-0", "mean-mlp", "max-mlp"),
    "GIN's ablation, one layer": presets("gin", "sum-1", "gcn", "max-1"),
    "PNA against its parts": (*presets("pna", "pna-no-scalers"), _alone("mean"), preset("gin")),
    "Mean, max, std and PNA": (*map(_alone, ("mean", "max", "std")), preset("pna")),
    "Sum, mean, max and PNA": (*map(_alone, ("sum", "mean", "max")), preset("pna")),
    "GIN, PNA, GCN and GAT": presets("gin", "pna", "gcn-sym", "gat"),
    "GCN, GAT, GATv2 and GraphSAGE": presets("gcn-sym", "gat", "gatv2", "sage-mean"),
    "GIN, PNA, Mean GCN and max": presets("gin", "pna", "gcn", "sage"),
    "GIN against PNA": presets("gin", "pna"),
    "GAT against GATv2": presets("gat", "gatv2"),
    "With edges and without": presets("gcn-sym", "gat", "sage-mean", "mlp"),
}


@dataclass(frozen=True)
class Entry:
    title: str
    look_for: str
    make: Callable[[], Task] | None  # None where the user brings the graphs
    settings: Settings
    line_up: str = "Sum, mean and max"
    width: int = ModelSpec.width
    readout: Readout = "sum"
    options: Mapping[str, object] = field(default_factory=dict)  # for the models that have them

    def sized(self, models: tuple[ModelSpec, ...]) -> tuple[ModelSpec, ...]:
        wanted: dict[str, Any] = {"width": self.width, "readout": self.readout, **self.options}
        return tuple(
            replace(spec, **{name: value for name, value in wanted.items() if hasattr(spec, name)})
            for spec in models
        )


def _hubs() -> Task:
    """Connected graphs of 16 nodes and 28 edges: wired at random, or by preferential attachment."""
    import networkx as nx

    rng = random.Random(0)
    graphs: list[Graph] = []
    while len(graphs) < 400:
        hubs = len(graphs) % 2
        made = nx.barabasi_albert_graph(16, 2, rng) if hubs else nx.gnm_random_graph(16, 28, rng)
        if nx.is_connected(made):
            graphs.append(from_networkx(made, f"Graph {len(graphs)}"))
    return Task("Hubs or no hubs", graphs, ("random", "hubs"), np.arange(400) % 2)


def _skip_links() -> Task:
    copies, rng = 20, np.random.default_rng(0)
    graphs = [
        build(range(41), rng.permutation(41)[ring.edges], title=ring.title)
        for ring in families.skip_links()
        for _ in range(copies)
    ]
    return Task(
        "Circular skip links",
        graphs,
        tuple(f"skip {s}" for s in families.SKIPS),
        np.arange(len(graphs)) // copies,
    )


def karate_club() -> Graph:
    """The karate club, with its two leaders marked."""
    marks = {"leader": ("Hi", *[None] * 32, "Officer")}
    club = named.NAMED["karate"]()
    return replace(club, node_attributes={**club.node_attributes, **marks}, features="leader")


def _karate() -> Task:
    club = karate_club()
    labels = np.array([side == "Officer" for side in club.node_attributes["club"]], np.int64)
    return Task("The karate club", [club], ("Mr. Hi", "Officer"), labels, on_nodes=True, parts=3)


def _statistic(name: str) -> Task:
    """Stars whose leaves hold numbers from [0, 1). Only the centre, which holds 0, has a target."""
    rng = np.random.default_rng(0)
    graphs, targets = [], []
    for degree in [*rng.integers(2, 7, 600).tolist(), *rng.integers(15, 26, 100).tolist()]:
        values = rng.random(degree)
        features = {"x": ((0.0,), *((x,) for x in values.tolist()))}
        graphs.append(replace(named.star(degree), node_attributes=features, features="x"))
        targets += [getattr(np, name)(values), *[np.nan] * degree]
    column = np.array(targets)[:, None]
    return Task(
        f"The neighbours' {name}",
        graphs,
        targets=(name,),
        node_targets=column,
        scaling="none",
        larger=100,
    )


def _look_up() -> Task:
    """Brody, Alon and Yahav's dictionary: each query is joined to every entry, and must give the
    value of the one whose key it holds. Nodes have a one-hot key, and entries a value after it."""
    size, rng = 6, np.random.default_rng(0)
    names = [f"{role} {key}" for role in ("query", "entry") for key in "abcdef"]
    pairs, one_hot = list(product(range(size), range(size, 2 * size))), np.eye(size)
    places = fit([(1.4 * key, 4.0 * row) for row in (0, 1) for key in range(size)])
    # Each of the 720 dictionaries occurs once, so none that is tested was trained on.
    dictionaries = rng.permutation(list(permutations(range(size))))
    graphs, labels = [], []
    for number, values in enumerate(dictionaries):
        x = np.block([[one_hot, 0 * one_hot], [one_hot, one_hot[values]]])
        graph = build(names, pairs, positions=places, title=f"Dictionary {number}")
        graphs.append(
            replace(graph, node_attributes={"x": tuple(map(tuple, x.tolist()))}, features="x")
        )
        labels += [*values, *[-1] * size]
    classes = tuple(f"value {value + 1}" for value in range(size))
    return Task("Dictionary look-up", graphs, classes, np.array(labels), on_nodes=True)


def _multitask(as_published: bool) -> Task:
    from gnnviz.studies.training import multitask

    return multitask.make(as_published)


def pair_task(a: Graph, b: Graph) -> Task:
    return Task("Graph A against graph B", [a, b], ("A", "B"), np.arange(2), held_out=False)


PAIR, DATA_SET, NODES = "pair", "data-set", "nodes"
TASKS: dict[str, Entry] = {
    "hubs": Entry(
        "Hubs or no hubs",
        "Equal sizes and constant features, so only counting neighbours can help.",
        _hubs,
        Settings(epochs=30, depth=2, norm=False),
    ),
    "csl": Entry(
        "Circular skip links",
        "Ten classes that WL cannot tell apart, so the ceiling is chance itself. Choose walks "
        "as the features to lift it.",
        _skip_links,
        Settings(epochs=20, depth=3, norm=False, learning_rate=0.005, batch_size=16),
        "GIN, PNA, GCN and GAT",
    ),
    "karate": Entry(
        "The karate club's two sides",
        "Only the two leaders are marked. The models learn from half the members which side "
        "each took.",
        _karate,
        Settings(epochs=150, depth=2, norm=False, learning_rate=0.005),
        "With edges and without",
    ),
    **{
        f"neighbour-{name}": Entry(
            f"Learn the neighbours' {name}",
            "Trained on degrees 2 to 6, and tested on 15 to 25. The fitting aggregator alone "
            "carries over best: PNA mixes in other blocks, which shift with the degree.",
            partial(_statistic, name),
            Settings(epochs=40, depth=1, norm=False),
            "Mean, max, std and PNA" if name == "std" else "Sum, mean, max and PNA",
        )
        for name in ("sum", "mean", "max", "std")
    },
    "lookup": Entry(
        "Dictionary look-up",
        "Each query must copy the value of the neighbour with its key. A head of GAT ranks "
        "neighbours in one order for every query, which its ceiling leaves out; GATv2's need not.",
        _look_up,
        Settings(epochs=40, depth=1, norm=False),
        "GAT against GATv2",
        options={"heads": 1},  # with a head for each key, GAT could get round its fixed ranking
    ),
    **{
        name: Entry(
            f"PNA's six graph properties{whose}",
            "Three targets a node and three a graph. Trained on 15 to 24 nodes, and also tested on "
            "30 to 40.",
            partial(_multitask, bool(whose)),
            Settings(epochs=50, depth=6, learning_rate=0.005),
            "PNA against its parts",
            width=16,
            readout="mean",  # no target grows with the number of nodes, as a sum does
        )
        for name, whose in (("multitask", ""), ("multitask-paper", ", the authors' graphs"))
    },
    PAIR: Entry(
        "Tell my two graphs apart",
        "Explore's two graphs, with its features, are the whole data. Can training beat the "
        "ceiling?",
        None,
        Settings(epochs=100, depth=4, norm=False, learning_rate=0.003),
        "GIN, PNA, GCN and GAT",
    ),
    DATA_SET: Entry(
        "Your own data set",
        "Training accuracy shows what a model can express, and test accuracy what carries over.",
        None,
        Settings(epochs=100, depth=4, learning_rate=0.003),
        "GIN's ablation, one layer",
    ),
    NODES: Entry(
        "The nodes of your own graph",
        "The MLP sees no edges, so the gap to it is what the edges are worth.",
        None,
        Settings(epochs=100, depth=2, norm=False, dropout=0.7, weight_decay=5e-3),
        "With edges and without",
        options={"readout_layers": "last"},
    ),
}


def data_set_entry(features: str | None, kind: Kind | None) -> Entry:
    """The defaults for a user's data set of graphs, with these features and this kind of target.

    Those for a regression on rich chemistry were picked on ESOL's validation split.
    """
    entry = TASKS[DATA_SET]
    if (features, kind) != (RICH_CHEMISTRY, "numbers"):
        return entry
    settings = replace(entry.settings, norm=False)
    return replace(entry, settings=settings, options={"readout_layers": "last"})


@cache
def built_in(name: str) -> Task:
    make = TASKS[name].make
    assert make
    return make()
