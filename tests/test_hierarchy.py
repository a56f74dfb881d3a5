"""The network never splits what its ideal joins, nor the ideal what WL joins.

These read the networks' own classes, which no guard has touched.
"""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gnnviz.graphs.batch import join
from gnnviz.graphs.build import build
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.architectures import PRESETS, ModelSpec, preset
from gnnviz.models.embeddings import forward
from gnnviz.models.embeddings.equality import group_rows
from gnnviz.models.embeddings.readout import pool
from gnnviz.models.refinement.colours import refine
from gnnviz.models.refinement.kernel import graph_classes
from tests.support.graphs import batch_of, partition, random_graph, relabelled, splits
from tests.support.marks import slow_but_for

DEPTH = 20
MODELS = {
    **PRESETS,
    "moments": ModelSpec(family="pna", aggregators=("mean", "moment3", "moment4", "moment5")),
    "towers": preset("pna", towers=4, scalers=("linear", "alpha=0.5"), readout="mean"),
    "max-degree": ModelSpec(
        family="pna", aggregators=("max",), scalers=("attenuation",), readout="max"
    ),
}


def check(batch, name, seed=0, depth=DEPTH):
    spec = MODELS[name]
    kind = spec.ideal(batch.edge_labels is not None)
    wl, ideal = refine(batch), refine(batch, kind)
    done = forward.run(batch, spec, depth, seed, "cpu")
    for k, level in enumerate(done.levels):
        assert not splits(wl.at(k + kind.lead), ideal.at(k))
        assert not splits(ideal.at(k), level.classes)
        possible = graph_classes(batch, ideal.at(k), AGGREGATORS[spec.readout].captures)
        assert not splits(possible, pool(done, k).classes)
        if name == "gin-injective" and not batch.features.numeric:
            assert partition(level.classes) == partition(wl.at(k))


def shuffled(graph, rng):
    order = rng.permutation(len(graph))
    return build(
        range(len(graph)),
        np.argsort(order)[graph.edges],
        node_attributes={"label": [graph.node_attributes["label"][v] for v in order]},
        edge_attributes=graph.edge_attributes,
        features="label",
    )


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize(
    ("features", "edge_labels"), [("label", None), ("uniform", None), ("label", "label")]
)
def test_on_mutag_and_its_relabelled_copy(mutag, name, features, edge_labels):
    rng = np.random.default_rng(0)
    check(join([*mutag, *(shuffled(graph, rng) for graph in mutag)], features, edge_labels), name)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize(
    ("features", "edge_labels"),
    [
        ("uniform", None),
        ("label", "bond"),
        *slow_but_for([("degree", None), ("label", None), ("uniform", "bond")]),
    ],
)
def test_on_random_graphs_and_their_relabelled_copies(name, features, edge_labels):
    graphs = [
        *(random_graph(seed, 25) for seed in range(20)),
        nx.karate_club_graph(),
        nx.path_graph(45),
    ]
    graphs += [relabelled(graph, 1) for graph in graphs]
    for seed in range(2):
        check(batch_of(*graphs, features=features, edge_labels=edge_labels), name, seed)


@pytest.mark.parametrize(
    "name", slow_but_for(["gin", "gin-injective", "pna", "gcn", "moments"], "pna")
)
def test_on_features_near_ten_thousand_and_a_huge_hub(name):
    hub = nx.star_graph(20_000)
    nx.set_node_attributes(hub, {v: 10_000.1 + v % 7 for v in hub}, "x")
    check(batch_of(hub, relabelled(hub, 0), features="x"), name, depth=3)


@given(st.integers(0, 10**6), st.integers(1, 6))
def test_rows_group_by_their_own_scale(seed, width):
    rng = np.random.default_rng(seed)
    centres = rng.choice([0, 0.5, 1, 1 + 1e-8, -1], (12, width)) * 10.0 ** rng.integers(
        -30, 30, (12, 1)
    )
    rows = centres[rng.integers(0, 12, 60)]
    noise = rng.uniform(-1e-13, 1e-13, rows.shape) * np.abs(rows).max(axis=1, keepdims=True)
    assert partition(group_rows(rows + noise)) == partition(map(tuple, rows + 0.0))


def test_rows_that_collide_in_the_projection_are_still_told_apart():
    rows = np.array([[np.sqrt(3), 0], [0, np.sqrt(2)], [np.sqrt(3), 1e-14]])
    assert partition(group_rows(rows)) == [0, 1, 0]
