"""Structural features, against NetworkX and PyG."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from torch_geometric.transforms import AddRandomWalkPE
from torch_geometric.utils import from_networkx as to_pyg

import gnnviz
from gnnviz import InputError, limits
from gnnviz.graphs import walks
from gnnviz.graphs.batch import join
from gnnviz.graphs.convert import from_networkx
from gnnviz.graphs.direction import routes_of
from gnnviz.graphs.features import STRUCTURAL, choices, marked
from gnnviz.graphs.named import labelled
from gnnviz.studies.training.trained import FeatureMap
from tests.support.graphs import batch_of, partition, relabelled

GRAPHS = [nx.gnp_random_graph(3 + seed % 8, 0.2 + seed / 40, seed) for seed in range(30)]


def values(batch):
    return [batch.features.values[code] for code in batch.features.codes]


def test_counts_match_networkx():
    cycles, cliques = [], []
    for graph in GRAPHS:
        on = Counter((v, len(cycle)) for cycle in nx.simple_cycles(graph, 6) for v in cycle)
        cycles += [tuple(on[v, length] for length in range(3, 7)) for v in graph]
        fours = Counter(v for c in nx.enumerate_all_cliques(graph) if len(c) == 4 for v in c)
        cliques += [(fours[v],) for v in graph]
    assert values(batch_of(*GRAPHS, features="cycles")) == cycles
    assert values(batch_of(*GRAPHS, features="triangles")) == [row[:1] for row in cycles]
    assert values(batch_of(*GRAPHS, features="4-cliques")) == cliques


def test_walks_match_pyg_and_fractions(monkeypatch):
    monkeypatch.setattr(walks, "_BLOCK", 100)
    for graph in [*GRAPHS[::3], nx.karate_club_graph()]:
        bare = nx.from_numpy_array(
            a := nx.to_numpy_array(graph, weight=None, dtype=int), edge_attr=None
        )
        reference = AddRandomWalkPE(8)(to_pyg(bare)).random_walk_pe.numpy()
        assert np.allclose(values(batch_of(graph, features="walks")), reference, atol=1e-6)
        moves = np.array([[Fraction(x, max(sum(row), 1)) for x in row] for row in a.tolist()])
        exact = np.linalg.matrix_power(moves, 8).diagonal()
        found = walks.returns(len(graph), routes_of(from_networkx(graph)))
        assert [Fraction(*row[-1]) for row in found] == exact.tolist()


@pytest.mark.parametrize("name", STRUCTURAL)
def test_renumbering_changes_no_bit(name):
    graph = nx.les_miserables_graph()
    graph.nodes["Valjean"]["marked"] = 1
    other = relabelled(graph, 1)
    batch = batch_of(graph, other, features=name)
    place = {node: len(graph) + i for i, node in enumerate(other)}
    codes = batch.features.codes
    assert codes[: len(graph)].tolist() == codes[[place[node] for node in graph]].tolist()
    assert len(set(codes)) > 3
    assert gnnviz.compare(graph, other, "gin-injective", features=name).verdict == "isomorphic"


@pytest.mark.parametrize("name", STRUCTURAL)
def test_graphs_without_nodes_or_edges(name):
    assert len(batch_of(nx.Graph(), nx.Graph(), features=name).features.codes) == 0
    batch = batch_of(nx.empty_graph(2), nx.Graph(), features=name)
    assert batch.features.codes.tolist() == [0, 0]
    assert np.isfinite(batch.features.rows()).all()


def test_a_molecule_keeps_its_atoms():
    graphs = [labelled(gnnviz.load("c3+p2"), "CCNCN")]
    batch = join(graphs, "triangles")
    assert partition(batch.features.codes) == [0, 0, 1, 2, 3]
    assert batch.features.label(2) == "N; 1"
    assert len(np.unique(batch.features.rows(), axis=0)) == 4
    assert batch.fingerprint != join([labelled(graphs[0], "CCOCO")], "triangles").fingerprint

    fitted = FeatureMap.fit(batch.features, np.arange(4))
    rows = fitted.rows(batch.features)[batch.features.codes]
    assert (rows[:4, 2].mean(), rows[:4, 2].std()) == pytest.approx((0, 1))
    alone = join([labelled(gnnviz.load("c3"), "NNN")], "triangles")
    assert fitted.rows(alone.features).tolist() == [rows[2].tolist()]
    with pytest.raises(InputError, match="trained on the features 'triangles'"):
        fitted.rows(join(graphs, "4-cliques").features)


def test_an_attribute_with_a_built_in_name_stays_reachable():
    graph = replace(gnnviz.load("c3"), node_attributes={"triangles": ("x", "y", "y")})
    assert choices(graph.node_attributes)[-1] == "attribute:triangles"
    assert gnnviz.wl(graph, features="attribute:triangles").classes == (2,)
    built_in = gnnviz.wl(graph, features="triangles")
    assert built_in.classes == (1,)
    assert "attribute:triangles" in built_in.notes[0]
    assert join([replace(graph, features="triangles")]).features.name == "attribute:triangles"


def test_distance_is_to_marks_that_the_user_chose():
    path = gnnviz.load("p4+p1")
    assert "No node is marked" in gnnviz.wl(path, features="distance").notes[0]
    assert values(join([marked(path, [1])], "distance")) == [(1,), (0,), (1,), (2,), (-1,)]
    assert values(join([gnnviz.load("marked-cycles")], "distance"))[4:7] == [(4,), (5,), (4,)]
    unfair = gnnviz.wl(marked(path, [0]), marked(path, [1]), features="distance")
    assert "can separate isomorphic graphs" in unfair.notes[0]


def test_the_work_limit(monkeypatch):
    hub = from_networkx(nx.star_graph(20_000))
    assert gnnviz.wl(hub, features="triangles").classes == (1, 2)
    for name in ("cycles", "walks"):
        with pytest.raises(InputError, match=f"too large or dense for the feature '{name}'"):
            join([hub], name)
    monkeypatch.setattr(limits, "FEATURE_STEPS", 1000)
    with pytest.raises(InputError, match="the limit is 1,000"):
        join([gnnviz.load("k31")], "4-cliques")
