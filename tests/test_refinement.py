"""WL, the ideals, subtrees and the kernel."""

from collections import Counter
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric.nn import WLConv

import gnnviz
from gnnviz import InputError, limits
from gnnviz.comparison.numbering import number_model, number_wl
from gnnviz.models.aggregation.aggregators import Capture
from gnnviz.models.refinement.colours import refine
from gnnviz.models.refinement.ideals import Ideal
from gnnviz.models.refinement.kernel import graph_classes
from gnnviz.models.refinement.ranks import rank_signatures
from gnnviz.models.refinement.subtrees import first_difference, subtree
from tests.support.graphs import batch_of, pairs_together, partition, random_graph, relabelled


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize(
    ("features", "edge_labels"), [(None, None), ("label", None), ("label", "bond")]
)
def test_partitions_equal_networkx(seed, features, edge_labels):
    graphs = [random_graph(seed, 30), random_graph(seed + 100, 30)]
    wl = refine(batch_of(*graphs, features=features, edge_labels=edge_labels))
    union = nx.disjoint_union_all(graphs)
    nx.set_node_attributes(union, "x", "constant")
    hashes = nx.weisfeiler_lehman_subgraph_hashes(
        union, edge_labels, features or "constant", wl.last + 2, include_initial_labels=True
    )
    for k in range(wl.last + 3):
        assert partition(wl.at(k)) == partition(hashes[v][k] for v in union)


def test_partitions_equal_pyg_on_many_classes():
    """Enough classes that a colour takes more than one byte."""
    batch = batch_of(nx.gnm_random_graph(2000, 3000, seed=1))
    edge_index = torch.from_numpy(np.stack([batch.arcs.source, batch.arcs.target]))
    colours, wl = torch.zeros(2000, dtype=torch.long), refine(batch)
    for k in range(1, 5):
        colours = WLConv()(colours, edge_index)
        assert partition(wl.at(k)) == partition(colours.tolist())


def plain_step(graph, colours, sight):
    def signature(v):
        seen = Counter((colours[u], sight.edge_labels and graph[v][u]["bond"]) for u in graph[v])
        if sight.loops:
            seen[colours[v], False] += 1
        keep = {
            Capture.MULTISET: lambda count: count,
            Capture.PROPORTIONS: lambda count: Fraction(count, seen.total()),
            Capture.SET: bool,
        }[sight.captures]
        items = frozenset((item, keep(count)) for item, count in seen.items())
        return sight.centre and colours[v], sight.degree and graph.degree[v], items

    return partition(map(signature, graph))


SIGHTS = [
    *(
        Ideal(captures=c, centre=apart, loops=not apart, edge_labels=False)
        for c in Capture
        for apart in (True, False)
    ),
    Ideal(captures=Capture.PROPORTIONS, loops=True, edge_labels=False),
    *(Ideal(captures=c) for c in Capture),
    Ideal(captures=Capture.SET, degree=True),
]


@pytest.mark.parametrize("sight", SIGHTS, ids=str)
def test_ideals_equal_their_definition_also_past_the_last_new_partition(sight):
    for seed in range(30):
        graph = random_graph(seed)
        labels = "bond" if graph.edges else None
        ideal = refine(batch_of(graph, features="label", edge_labels=labels), sight)
        colours = partition(label for _, label in graph.nodes("label"))
        for k in range(ideal.last + 6):
            assert partition(ideal.at(k)) == colours
            colours = plain_step(graph, colours, sight)


@pytest.mark.parametrize(("nodes", "graphs", "pairs"), [(5, 34, 0), (6, 156, 4), (7, 1044, 22)])
def test_pairs_left_together_among_all_small_graphs(nodes, graphs, pairs):
    batch = batch_of(*(graph for graph in nx.graph_atlas_g() if len(graph) == nodes))
    assert batch.graph_count == graphs
    assert pairs_together(graph_classes(batch, refine(batch).rounds[-1])) == pairs


def test_kernel_does_not_depend_on_the_other_graphs():
    expected = [[19, 12, 18], [12, 27, 12], [18, 12, 36]]
    assert gnnviz.kernel(["p3", "c3", "claw"], 2).tolist() == expected
    assert gnnviz.kernel(["p3", "c3", "claw", "karate"], 2)[:3, :3].tolist() == expected


def test_too_many_rounds_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "ROUNDS", 18)
    with pytest.raises(InputError, match="not stable after 18 rounds"):
        gnnviz.wl("p40")
    assert gnnviz.wl("p40", layers=3).classes == (1, 2, 3, 4)


@pytest.mark.parametrize("seed", range(15))
def test_numbers_survive_splits_and_reordering(seed):
    graph = random_graph(seed, 25)
    copy = relabelled(graph, seed)
    ours, theirs = (number_wl(refine(batch_of(g, features="label")), 5) for g in (graph, copy))
    for k in range(1, 6):
        assert dict(zip(graph, ours[k], strict=True)) == dict(zip(copy, theirs[k], strict=True))
        assert set(ours[k]) == set(range(ours[k].max() + 1))
        for number in set(ours[k - 1]):
            parts = Counter(ours[k][ours[k - 1] == number])
            assert parts[number] == max(parts.values())


def test_a_model_takes_wls_numbers_and_marks_merges_and_shows_splits():
    shown = number_model(np.array([0, 0, 1, 2, 2, 3]), np.array([2, 1, 3, 0, 0, 0]))
    assert shown.numbers.tolist() == [1, 1, 3, 0, 0, 4]
    assert shown.merged.tolist() == [True, True, False, False, False, False]


def vertices(tree, depth=0):
    yield tree, depth
    for child in tree.children:
        yield from vertices(child, depth + 1)


def shape(batch, tree):
    below = sorted((batch.arcs.labels[c.arc], shape(batch, c)) for c in tree.children)
    return batch.features.codes[tree.node], below


@pytest.mark.parametrize("seed", range(8))
def test_colours_stand_for_subtrees_and_the_first_difference_is_at_its_depth(seed):
    graphs = (nx.disjoint_union(random_graph(seed, 7), random_graph(3)), random_graph(seed + 9, 7))
    batch = batch_of(*graphs, features="label", edge_labels="bond")
    wl = refine(batch)
    shapes = [shape(batch, subtree(batch, wl, v, 3, leaves=10**6)) for v in range(len(batch))]
    assert partition(map(str, shapes)) == partition(wl.at(3))
    for u in range(len(batch)):
        for v in range(u):
            first = next((k for k in range(5) if wl.at(k)[u] != wl.at(k)[v]), None)
            sides = zip((u, v), first_difference(batch, wl, u, v), strict=True)
            trees = [
                subtree(batch, wl, node, 4, difference, leaves=8) for node, difference in sides
            ]
            depths = {depth for tree in trees for t, depth in vertices(tree) if t.differs}
            assert depths == (set() if first is None else {first})


def test_a_deep_subtree_of_a_dense_graph_stays_small():
    batch = batch_of(nx.complete_graph(60))
    drawn = list(vertices(subtree(batch, refine(batch), 0, 30)))
    assert len(drawn) < 60
    assert all(len(t.children) + t.hidden == 59 for t, _ in drawn)


def test_a_long_path_is_refused_as_soon_as_that_is_certain(monkeypatch):
    rounds = []
    monkeypatch.setattr(
        Ideal, "step", lambda *given, real=Ideal.step: rounds.append(1) or real(*given)
    )
    with pytest.raises(InputError, match="not stable after 5,000 rounds"):
        refine(batch_of(nx.path_graph(20_000)))
    assert len(rounds) == 16


@pytest.mark.parametrize("seed", range(12))
def test_nothing_within_the_limit_is_refused_early(seed, monkeypatch):
    shapes = (nx.path_graph(90), nx.ladder_graph(70), nx.lollipop_graph(5, 60), nx.cycle_graph(99))
    graph = nx.disjoint_union(shapes[seed % 4], nx.path_graph(40 + 7 * seed))
    graph.add_edge(seed, 3 * seed + 2)
    needed = refine(batch := batch_of(graph)).last
    monkeypatch.setattr(limits, "ROUNDS", needed)
    assert refine(batch).last == needed > 16
    monkeypatch.setattr(limits, "ROUNDS", needed - 1)
    with pytest.raises(InputError):
        refine(batch)


@pytest.mark.parametrize("classes", [3, 500, 20_000])
def test_signatures_are_numbered_in_sorted_order_whether_or_not_their_class_splits(classes):
    rng = np.random.default_rng(classes)
    heads = rng.integers(classes, size=10_000)
    items = np.column_stack([heads % 7, rng.integers(3, size=len(heads)) * (heads % 5 == 0)])
    expected = np.unique(np.column_stack([heads, items]), axis=0, return_inverse=True)[1]
    found = rank_signatures(heads, items.ravel(), np.full(len(heads), 2))
    assert found.tolist() == expected.ravel().tolist()
