"""2-FWL against its definition, and the remedies that go beyond WL."""

from collections import Counter
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest

from gnnviz import InputError, limits, load, wl
from gnnviz.comparison.remedies import prepared, remedies
from gnnviz.graphs.batch import join
from gnnviz.graphs.convert import from_networkx
from gnnviz.graphs.features import marked
from gnnviz.graphs.named import labelled
from gnnviz.jobs.cancellation import CancelledError
from gnnviz.models.refinement import fwl
from tests.support.graphs import batch_of, partition, random_graph, relabelled


def by_definition(graphs):
    """Each round's colours of (graph, u, v), until stable."""
    colours = {
        (i, u, v): (u == v, g.nodes[u]["label"], g.nodes[v]["label"], str(g.get_edge_data(u, v)))
        for i, g in enumerate(graphs)
        for u, v in product(g, g)
    }
    rounds = []
    while not rounds or len(set(colours.values())) > len(set(rounds[-1].values())):
        rounds.append(c := dict(zip(colours, partition(colours.values()), strict=True)))
        colours = {
            (i, u, v): (c[i, u, v], *sorted((c[i, u, w], c[i, w, v]) for w in graphs[i]))
            for i, u, v in c
        }
    return rounds


def histogram(colours, graph):
    return frozenset(Counter(c for (i, _, _), c in colours.items() if i == graph).items())


def plain(graph):
    nx.set_node_attributes(graph, "a", "label")
    nx.set_edge_attributes(graph, "x", "bond")
    return graph


@pytest.mark.parametrize("colliding", [False, True])
def test_every_round_matches_the_definition(colliding, monkeypatch):
    if colliding:
        honest = fwl._hashes
        monkeypatch.setattr(fwl, "_hashes", lambda c, salt: honest(c, salt) % (1, 3, 2**62)[salt])
        monkeypatch.setattr(fwl, "_BLOCK", 200)
    for seed in range(24):
        a = random_graph(seed, 9) if seed % 2 else plain(nx.random_regular_graph(3, 10, seed))
        b = (relabelled(a, 0), random_graph(99, 9), plain(nx.petersen_graph()))[seed % 3]
        labels = "bond" if a.size() + b.size() else None
        found = fwl.column(batch_of(a, b, features="label", edge_labels=labels))
        rounds = by_definition([a, b])
        assert found.apart == [histogram(c, 0) != histogram(c, 1) for c in rounds]
        for of_round, c in zip(found.node_classes, rounds, strict=True):
            assert partition(of_round) == partition(
                c[i, v, v] for i, g in enumerate((a, b)) for v in g
            )
            assert set(of_round) == set(range(of_round.max() + 1))


def test_a_collection_matches_the_definition(monkeypatch):
    monkeypatch.setattr(fwl, "_CELLS", 300)
    graphs = [plain(nx.random_regular_graph(2, 9 + seed % 2, seed)) for seed in range(12)]
    graphs += [plain(nx.random_labeled_tree(7, seed=seed)) for seed in range(12)]
    graphs += [plain(nx.disjoint_union(nx.path_graph(k), nx.path_graph(16 - k))) for k in (4, 7, 8)]
    graphs += [nx.Graph(), nx.Graph(), random_graph(5), relabelled(random_graph(5), 1)]
    batch = batch_of(*graphs, features="label", edge_labels="bond")
    found = fwl.graph_rounds(batch, np.zeros(len(graphs), np.int64))
    assert len(found) > 2
    for k, colours in enumerate(by_definition(graphs)):
        expected = partition(histogram(colours, i) for i in range(len(graphs)))
        assert partition(found[min(k, len(found) - 1)]) == expected


def test_questions_limits_and_cancelling():
    alone = join([load("frucht"), from_networkx(nx.Graph())])
    assert (fwl.column(alone).apart, fwl.column(alone).separated_at) == ([], None)
    assert len(set(fwl.column(alone).node_classes[-1])) == 12
    assert fwl.column(alone, (0, 1)).separated_at is not None
    assert fwl.column(batch_of(nx.Graph(), nx.Graph())).node_classes[0].size == 0
    with pytest.raises(CancelledError):
        fwl.column(alone, None, lambda: True)
    with pytest.raises(InputError, match=f"up to {limits.FWL_NODES} nodes"):
        fwl.column(join([load(f"p{limits.FWL_NODES + 1}")]))


@pytest.mark.parametrize(
    ("a", "b", "names"),
    [
        ("c6", "c3+c3", "triangles cycles walks distance 2-fwl"),
        ("decalin", "bicyclopentyl", "cycles walks distance 2-fwl"),
        ("rook", "shrikhande", "4-cliques"),
        ("c300", "c150+c150", "distance"),
        ("petersen", "petersen", ""),
    ],
)
def test_remedies_work_when_applied(a, b, names):
    graphs = [load(a), load(b)]
    found = remedies(graphs)
    assert [remedy.name for remedy in found] == names.split()
    for remedy in found:
        if remedy.name != "2-fwl":
            ready = prepared(graphs, None, remedy.marks)
            assert wl(*ready, features=remedy.name).separated_at == remedy.round


def test_no_remedy_separates_what_is_isomorphic():
    frucht = nx.frucht_graph()
    assert remedies([from_networkx(frucht), from_networkx(relabelled(frucht, 3))]) == ()
    assert remedies([marked(load("p5"), [0]), marked(load("p5"), [2])]) == ()
    assert remedies([labelled(load("c4"), "aabb"), labelled(load("c4"), "abab")], "uniform") == ()
    # A pinwheel turns but does not mirror, so marking two of its corners would tell them apart.
    pinwheel = nx.cycle_graph(9)
    pinwheel.add_edges_from([(0, 9), (3, 10), (6, 11), (1, 12), (4, 13), (7, 14)])
    pinwheel.add_edges_from([(12, 15), (13, 16), (14, 17)])
    for nodes in combinations((0, 3, 6), 2):
        assert remedies([from_networkx(pinwheel)], nodes=nodes) == ()


def test_marks_for_two_nodes():
    found = {r.name: r for r in remedies([load("c10"), load("c11")], nodes=(0, 10))}
    assert list(found) == ["distance", "2-fwl"]
    assert found["distance"].marks == (0, 10)
