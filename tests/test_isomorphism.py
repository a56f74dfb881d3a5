import itertools

import networkx as nx
import pytest
from networkx.algorithms.isomorphism import GraphMatcher

from gnnviz.comparison import experiment
from gnnviz.comparison.sentences import about_wl
from gnnviz.models.refinement.isomorphism import isomorphic
from tests.support.graphs import batch_of, random_graph, relabelled


def test_regular_graphs_agree_with_networkx():
    answers = []
    for seed in range(150):
        degree, n = [(2, 9), (3, 8), (4, 8)][seed % 3]
        a, b = (nx.random_regular_graph(degree, n, s) for s in (seed, seed + 1000))
        answers.append(nx.is_isomorphic(a, b))
        assert isomorphic(batch_of(a, b)) is answers[-1]
    assert 20 < sum(answers) < 130


def test_labels_agree_with_networkx():
    answers = []
    for seed in range(80):
        a = nx.cycle_graph(6)
        nx.set_node_attributes(a, {v: v % 3 == 0 for v in a}, "label")
        nx.set_edge_attributes(a, {e: (seed >> i) % 2 for i, e in enumerate(a.edges)}, "bond")
        b = a.copy()
        nx.set_edge_attributes(b, {e: (seed >> (5 - i)) % 2 for i, e in enumerate(b.edges)}, "bond")
        answers.append(nx.is_isomorphic(a, b, dict.__eq__, dict.__eq__))
        batch = batch_of(a, relabelled(b, seed), features="label", edge_labels="bond")
        assert isomorphic(batch) is answers[-1]
    assert set(answers) == {True, False}


@pytest.mark.parametrize("seed", range(12))
def test_nodes_agree_with_networkx_orbits(seed):
    graph = random_graph(seed, 7) if seed % 2 else nx.random_regular_graph(3, 8, seed)
    maps, batch, nodes = (
        list(GraphMatcher(graph, graph).isomorphisms_iter()),
        batch_of(graph),
        list(graph),
    )
    for j, v in enumerate(nodes):
        assert isomorphic(batch, (0, j)) is any(mapping[nodes[0]] == v for mapping in maps)


def test_many_alike_components_and_large_symmetric_graphs_are_decided():
    triangles = [nx.cycle_graph(3)] * 60
    a, b = (
        nx.disjoint_union_all(triangles),
        nx.disjoint_union_all([*triangles[2:], nx.cycle_graph(6)]),
    )
    assert isomorphic(batch_of(a, b), seconds=60) is False
    for graph in (nx.star_graph(5000), nx.balanced_tree(2, 7), nx.hypercube_graph(6)):
        assert isomorphic(batch_of(graph, relabelled(graph, 0)), seconds=60) is True


def test_out_of_time_is_undecided_and_never_called_the_same_or_different(monkeypatch):
    batch = batch_of(nx.circulant_graph(41, [1, 2]), nx.circulant_graph(41, [1, 3]))
    assert isomorphic(batch, seconds=-1) is None
    assert isomorphic(batch, cancelled=lambda: True) is None
    monkeypatch.setattr(experiment, "isomorphism", lambda *_, **__: None)
    assert "undecided" in about_wl(experiment.Experiment(batch))


@pytest.mark.parametrize("make", [nx.path_graph, nx.cycle_graph, nx.ladder_graph])
def test_long_thin_graphs_take_few_rounds(make):
    rounds, graph = itertools.count(), make(5000)
    batch = batch_of(graph, relabelled(graph, 0))
    assert isomorphic(batch, seconds=600, cancelled=lambda: next(rounds) > 150) is True
