"""Counts that were worked out elsewhere, on public data."""

import csv
from collections import Counter, defaultdict

import networkx as nx
import pytest

import gnnviz
from gnnviz.formats import read_path
from gnnviz.graphs.batch import join
from gnnviz.graphs.direction import in_use
from gnnviz.models.aggregation.scalers import mean_log_degree
from gnnviz.models.architectures import PRESETS
from gnnviz.models.refinement.colours import refine
from gnnviz.models.refinement.isomorphism import isomorphic
from gnnviz.models.refinement.kernel import graph_classes
from gnnviz.models.refinement.ranks import class_count
from tests.support.graphs import pairs_together, partition


def classes_by_depth(batch, refinement, depth):
    """For each depth, the graphs' classes under a sum readout of every layer so far."""
    layers = [graph_classes(batch, refinement.at(k)).tolist() for k in range(depth + 1)]
    return [partition(zip(*layers[: k + 1], strict=True)) for k in range(depth + 1)]


def ceiling(classes, targets):
    groups = defaultdict(Counter)
    for graph_class, target in zip(classes, targets, strict=True):
        groups[graph_class][target] += 1
    return sum(max(group.values()) for group in groups.values())


@pytest.mark.parametrize(
    ("name", "sizes", "delta"),
    [
        ("MUTAG", (188, 3371, 3721), 1.1354),
        ("PROTEINS", (1113, 43471, 81044), 1.5243),
        ("IMDB-BINARY", (1000, 19773, 96531), 2.2067),
    ],
)
def test_tu_sizes(data, name, sizes, delta):
    batch = join(read_path(data / "tu" / name).graphs())
    assert (batch.graph_count, len(batch), len(batch.arcs.source) // 2) == sizes
    assert mean_log_degree(batch.degree) == pytest.approx(delta, abs=5e-5)


@pytest.mark.parametrize(
    ("name", "model", "classes", "ceilings"),
    [
        ("MUTAG", "gin", [7, 33, 174, 572, 1197], [175, 180, 187, 188, 188]),
        ("PROTEINS", "gin", [3, 297, 20962, 35676, 37940], [1023, 1110, 1110, 1110, 1110]),
        ("IMDB-BINARY", "pna", [1, 65, 2931, 3595, 3595], [606, 886, 886, 886, 886]),
        ("MUTAG", "pna-no-scalers", [7, 26, 120, 385, 809], [175, 177, 184, 187, 188]),
        ("MUTAG", "sage", [7, 20, 84, 273, 582], [175, 177, 181, 185, 187]),
        ("MUTAG", "sage-mean", [7, 26, 120, 385, 809], [175, 177, 184, 187, 188]),
        ("MUTAG", "gat", [7, 28, 128, 403, 820], [175, 177, 184, 187, 188]),
        ("MUTAG", "gatv2", [7, 28, 128, 403, 820], [175, 177, 184, 187, 188]),
        ("MUTAG", "gcn-sym", [7, 80, 376, 1028, 1648], [175, 186, 188, 188, 188]),
        ("MUTAG", "gcn", [7, 22, 125, 402, 820], [175, 177, 184, 187, 188]),
    ],
)
def test_tu_classes_and_ceilings(data, name, model, classes, ceilings):
    collection = read_path(data / "tu" / name)
    batch = join(collection.graphs())
    ideal = refine(batch, PRESETS[model].ideal(False), rounds=4)
    assert [class_count(ideal.at(k)) for k in range(5)] == classes
    assert [ceiling(c, collection.targets) for c in classes_by_depth(batch, ideal, 4)] == ceilings


@pytest.fixture(scope="module")
def graph8c(data):
    return read_path(data / "expressivity/graph8c.g6").graphs()


@pytest.mark.parametrize(
    ("model", "features", "pairs"),
    [
        ("gin", "uniform", [293_364, 3752, 478, 320, 312]),
        ("pna-no-scalers", "uniform", [61_788_286] * 5),
        ("sage", "uniform", [61_788_286] * 5),
        ("pna-no-scalers", "degree", [3752, 478, 320, 312, 312]),
        ("gcn-sym", "uniform", [3882, 594, 436, 428, 428]),
        ("gat", "degree", [3752, 478, 320, 312, 312]),
        ("sage", "degree", [6084, 1331, 1016, 993, 993]),
    ],
)
def test_graph8c(graph8c, model, features, pairs):
    batch = join(graph8c, features)
    ideal = refine(batch, PRESETS[model].ideal(False))
    assert [pairs_together(c) for c in classes_by_depth(batch, ideal, 5)[1:]] == pairs


def test_strongly_regular_graphs_look_alike_and_are_not(data):
    graphs = read_path(data / "expressivity/sr251256.g6").graphs()
    batch = join(graphs)
    assert pairs_together(graph_classes(batch, refine(batch).rounds[-1])) == 105
    assert isomorphic(join(graphs[:2]), seconds=60) is False


def test_wl_separates_no_brec_pair_and_calls_none_isomorphic(data):
    pairs = 0
    for path in sorted((data / "expressivity/brec").glob("*.g6")):
        graphs = read_path(path).graphs()
        batch = join(graphs)
        classes = graph_classes(batch, refine(batch).rounds[-1])
        assert (classes[::2] == classes[1::2]).all()
        assert isomorphic(join(graphs[-2:]), seconds=0.3) is not True
        pairs += len(graphs) // 2
    assert pairs == 400


def test_public_files(data):
    """The table describes each file's simple graph, so two loops on one node count once."""
    with (data / "files/expected.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    found, expected = {}, {}
    for row in rows:
        graph = gnnviz.load(data / "files" / row["file"], direction="none", simple=True)
        edges = len(in_use(graph).edges)
        looped = {u for u, v in graph.edges.tolist() if u == v}
        found[row["file"]] = [len(graph), edges, len(looped), gnnviz.wl(graph).classes[-1]]
        expected[row["file"]] = [
            int(row[k]) for k in ("nodes", "edges", "self_loops", "wl_classes")
        ]
    assert found == expected
    assert len(found) == 30


def read_multigraph(path):
    return nx.read_edgelist(path, create_using=nx.MultiGraph, data=False)


@pytest.mark.parametrize(
    ("file", "reader"),
    [
        ("yed_login.graphml", nx.read_graphml),
        ("networkx_dolphins.graphml", nx.read_graphml),
        ("newman_polbooks.gml", nx.read_gml),
        ("plain_karate.edgelist", read_multigraph),
    ],
)
def test_public_files_keep_direction_loops_and_parallel_edges(data, file, reader):
    graph, expected = gnnviz.load(data / "files" / file), reader(data / "files" / file)
    assert (graph.directed, graph.loops) == (
        expected.is_directed(),
        nx.number_of_selfloops(expected),
    )
    place = {node: index for index, node in enumerate(expected)}
    ends = tuple if graph.directed else sorted
    pairs = sorted(list(ends((place[u], place[v]))) for u, v in expected.edges())
    assert sorted(graph.edges.tolist()) == pairs
