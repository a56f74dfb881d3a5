"""Worked problems, and mistakes that other tools have shipped, through the public API."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from gnnviz import ModelSpec, compare, load, preset, wl
from gnnviz.comparison import verdicts
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs.batch import join
from gnnviz.graphs.named import labelled, skip_links
from gnnviz.models.architectures import PRESETS
from gnnviz.models.embeddings import forward
from gnnviz.models.refinement.colours import refine


def pair(example):
    return load(f"{example}@0"), load(f"{example}@1")


def star(*labels):
    graph = nx.star_graph(len(labels))
    nx.set_node_attributes(graph, dict(enumerate([0, *labels])), "x")
    return graph


@pytest.mark.parametrize(
    ("example", "classes", "separated_at"),
    [
        ("moved-leaf", (1, 3, 8, 12, 13), 2),
        ("path-vs-path-and-triangle", (1, 2, 4, 6), 2),
        ("decalin-vs-bicyclopentyl", (1, 2, 3), None),
        ("hexagon-vs-triangles", (1,), None),
        ("k33-vs-prism", (1,), None),
        ("rook-vs-shrikhande", (1,), None),
        ("skip-links", (1,), None),
        ("why-epsilon", (2, 4), 1),
    ],
)
def test_wl_on_pairs(example, classes, separated_at):
    result = wl(*pair(example))
    assert (result.classes, result.separated_at, result.isomorphic) == (
        classes,
        separated_at,
        False,
    )
    if separated_at is None:
        assert {compare(*pair(example), model).verdict for model in PRESETS} == {"wl-limit"}


def test_wl_on_single_graphs():
    assert wl(nx.karate_club_graph()).classes == (1, 11, 27)
    assert wl("p40").classes == tuple(range(1, 21))
    assert wl(nx.Graph([(1, 2), (2, 3), (3, 4), (3, 5)])).classes == (1, 3, 4)
    assert wl(labelled(load("p2"), "ab"), layers=5).classes == (2,)
    assert wl(nx.Graph(), nx.Graph()).isomorphic is True


def test_the_drawn_graphs_are_the_ones_named():
    def cliques(name, size):
        graph = nx.Graph(load(name).edges.tolist())
        return sum(len(clique) == size for clique in nx.enumerate_all_cliques(graph))

    assert [cliques(name, size) for size in (3, 4) for name in ("rook", "shrikhande")] == [
        32,
        32,
        8,
        0,
    ]
    assert wl("prism", nx.circular_ladder_graph(3)).isomorphic
    assert wl("k3,3", nx.complete_bipartite_graph(3, 3)).isomorphic
    for name, rings in (("decalin", [6, 6]), ("bicyclopentyl", [5, 5])):
        assert [
            len(c) for c in nx.minimum_cycle_basis(nx.Graph(load(name).edges.tolist()))
        ] == rings


def test_skip_links_are_ten_graphs_of_one_colour():
    graphs = [skip_links(41, skip) for skip in (2, 3, 4, 5, 6, 9, 11, 12, 13, 16)]
    assert refine(join(graphs)).class_counts == (1,)
    assert not any(wl(a, b).isomorphic for i, a in enumerate(graphs) for b in graphs[:i])


S, A, W = "separated", "architecture-limit", "wl-limit"
GALLERY = {
    "moved-leaf": [(S, 2), (S, 2), (A, None)],
    "path-vs-star": [(S, 1), (A, None), (A, None)],
    "path-vs-path-and-triangle": [(S, 2), (S, 2), (A, None)],
    "a-round-ahead": [(S, 2), (S, 1), (A, None)],
    "gcn-on-regular-graphs": [(S, 1), (A, None), (A, None)],
    "figure-3a": [(S, 1), (A, None), (A, None)],
    "figure-3b": [(S, 1), (S, 1), (A, None)],
    "figure-3c": [(S, 1), (A, None), (A, None)],
    "why-epsilon": [(S, 1), (A, None), (A, None)],
    "lost-in-readout": [(S, 0), ("readout-limit", 0), (S, 0)],
    "long-paths": [("weights", 10), (S, 10), ("weights", 10)],
    "too-shallow": [("too-shallow", 4)] * 3,
    "c10-vs-c11": [(W, None)] * 3,
    "marked-cycles": [(S, 10)] * 3,
    "edge-labels": [(S, 1), (S, 1), (A, None)],
    "frucht": [(W, None)] * 3,
}


@pytest.mark.parametrize("name", GALLERY)
def test_gallery_examples_show_what_they_say(name):
    example = EXAMPLES[name]
    a, b, *_ = *example.graphs(), None
    nodes = tuple(node for _, node in example.selection) or None
    results = [compare(a, b, spec, nodes=nodes, layers=example.depth) for spec in example.models]
    assert [(result.verdict, result.ideal) for result in results] == GALLERY[name]
    assert all(r.model == (r.ideal if r.verdict == S else None) for r in results)


def test_figure_3_is_about_the_centres():
    assert compare(*pair("figure-3c"), "gcn", nodes=(0, 0)).model == 1  # its mean has the centre
    assert compare(*pair("figure-3a"), "gcn", nodes=(0, 0)).verdict == A
    assert compare(*pair("figure-3a"), "gcn").model == 0  # the stars differ in size


def test_a_narrow_gin_often_misses_and_the_seeds_are_counted():
    narrow = preset("gin", width=2)
    results = [compare(*pair("moved-leaf"), narrow, seed=seed, layers=2) for seed in range(20)]
    hits = sum(result.verdict == S for result in results)
    assert 0 < hits < 20
    assert {(r.verdict, r.seeds) for r in results} == {(S, None), ("weights", hits)}


def test_differences_that_cancel_in_the_readout_are_named():
    result = compare("p6+p6", "p5+p7", layers=3)
    assert (result.verdict, result.classes[3]) == ("weights", wl("p6+p6", "p5+p7").classes[3])
    assert "cancel in the sum readout" in result.message


def test_separation_by_the_inputs_is_not_credited_to_the_layers():
    assert compare("p3", "p300", "gcn").message.endswith(
        "(gap 297): just by pooling the inputs, before any message."
    )


def test_depth_changes_the_verdict_and_leaves_earlier_layers():
    shallow, deep = (compare(*pair("too-shallow"), nodes=(0, 0), layers=k) for k in (3, 4))
    assert (shallow.verdict, deep.verdict, deep.model) == ("too-shallow", S, 4)
    assert np.array_equal(shallow.embeddings[3][1], deep.embeddings[3][1])
    assert [compare(name, name).layers for name in ("c6", "p10", "p40")] == [3, 5, 12]


def test_readouts():
    verdict = {
        r: compare("c3", "c6", preset("gin", readout=r)).verdict for r in ("sum", "mean", "max")
    }
    assert verdict == {"sum": S, "mean": "readout-limit", "max": "readout-limit"}
    assert compare("p4", "p6", preset("gin", readout="mean")).model == 1
    assert compare("p4", "p6", preset("gin", readout="max")).model == 2


def test_depth_is_not_offered_as_a_cure_if_the_readout_would_drop_the_difference():
    graphs = ("p4+p4+p4+p2+c3+c3", "p4+p2+p2+p2+c3+c3+c4")
    assert compare(*graphs, preset("gin", readout="max"), layers=0).verdict == "readout-limit"
    assert compare(*graphs, preset("gin", readout="sum"), layers=0).verdict == "too-shallow"


def test_isomorphic_graphs_and_nodes():
    assert compare("c6", nx.cycle_graph("abcdef")).verdict == "isomorphic"
    assert compare("p5", nodes=(0, 4)).verdict == "isomorphic"
    assert compare("c6+c3", nodes=(0, 7)).verdict == W
    assert all(compare("frucht", nodes=(0, v), layers=0).isomorphic is False for v in range(1, 12))


@pytest.mark.parametrize(
    ("example", "model", "reason"),
    [
        ("moved-leaf", "gcn", "a mean sees only proportions, and cannot count."),
        ("moved-leaf", "sage", "a max sees only which classes occur, and cannot count."),
        ("why-epsilon", "gcn", "it mixes a node's own vector in with its neighbours'."),
        ("edge-labels", "gcn", "it does not read edge labels."),
        ("edge-labels", "gcn-sym", "it does not read edge labels."),
        ("edge-labels", "gat", "attention takes a weighted average, and an average cannot count."),
        ("why-epsilon", "gcn-sym", "it mixes a node's own vector in with its neighbours'."),
        (
            "gcn-on-regular-graphs",
            "gcn-sym",
            "dividing by the degrees cancels the counts that differ.",
        ),
        ("moved-leaf", "gatv2", "attention takes a weighted average, and an average cannot count."),
        ("moved-leaf", "sage-mean", "a mean sees only proportions, and cannot count."),
    ],
)
def test_the_reason_given_is_the_one_that_matters(example, model, reason):
    assert compare(*pair(example), model).message.endswith(f"depth: {reason}")


def test_a_degree_scaler_adds_the_degree():
    def verdict(left, right, aggregator, scaler):
        spec = ModelSpec(family="pna", aggregators=[aggregator], scalers=[scaler])
        return compare(
            star(*left), star(*right), spec, nodes=(0, 0), features="x", layers=1
        ).verdict

    assert verdict([1, 2], [1, 1, 2, 2], "mean", "alpha=0") == A
    assert verdict([1, 2], [1, 1, 2, 2], "mean", "alpha=-0.3") == S
    assert verdict([1, 2], [1, 1, 2, 2], "max", "linear") == S
    assert verdict([1, 1, 2], [1, 2, 2], "max", "linear") == A


def test_with_edge_labels_gin_0_keeps_the_centre_apart():
    a, b = (
        replace(g, edge_attributes={"bond": ("x",) * 4}, edge_labels="bond")
        for g in pair("why-epsilon")
    )
    assert compare(a, b, "gin-0").verdict == S
    assert compare(a, b, "gin-0", edge_labels="none").verdict == A


def test_counts_matter_and_equal_numbers_are_equal():
    assert compare(star(1, 1, 3, 5), star(1, 3, 5), nodes=(0, 0), features="x").wl == 1
    assert wl(star(0.0, 1, 0.5), star(-0.0, 1.0, 0.5), features="x").isomorphic
    assert wl(star([0.0, 1]), star([-0.0, 1.0]), features="uniform").isomorphic
    assert wl(star("1"), star(1), features="x").separated_at == 0


def numbers(*values):
    return star(*(float(value) + 0.5 for value in values))


@pytest.mark.parametrize(
    ("model", "left", "right", "tie"),
    [
        ("gin", (2, 2), (0, 4), "its sum ties"),
        ("gin-0", (2, 2), (0, 4), "its sum ties"),
        ("gcn", (2, 2), (0, 4), "its mean ties"),
        ("gcn-sym", (2, 2), (0, 4), "its sum ties"),
        ("sage-mean", (1, 1, 4), (0, 4), "its mean ties"),
        ("max-mlp", (1, 4), (2, 4), "its max ties"),
        ("sage", (0, 1, 4), (0, 3, 4), "its max ties"),
        ("pna", (0, 0, 3, 3, 4), (0, 1, 1, 4, 4), "its aggregators all tie"),
    ],
)
def test_a_tie_on_raw_numbers_is_not_blamed_on_the_weights(model, left, right, tie):
    options = {"nodes": (0, 0), "features": "x", "layers": 1}
    results = [compare(numbers(*left), numbers(*right), model, seed=s, **options) for s in range(3)]
    assert {(r.verdict, r.seeds) for r in results} == {("too-shallow", None)}
    assert f"{tie} on these numbers. Encoding them first" in results[0].message
    assert "seed" not in results[0].message
    assert compare(star(*left), star(*right), model, **options).verdict == S  # as labels


def test_numbers_that_some_weights_could_separate_are_no_tie():
    narrow, options = preset("pna", width=1), {"nodes": (0, 0), "features": "x", "layers": 1}
    found = {
        compare(numbers(2, 2), numbers(0, 4), narrow, seed=s, **options).verdict for s in range(9)
    }
    assert found == {S, "weights"}


def test_a_tie_that_no_depth_can_break():
    a, b = nx.path_graph(2), nx.path_graph(2)
    nx.set_node_attributes(a, {0: 2.5, 1: 2.5}, "x")
    nx.set_node_attributes(b, {0: 0.5, 1: 4.5}, "x")
    result = compare(a, b, preset("gin-0"), features="x")
    assert (result.verdict, result.ideal) == (A, None)
    assert "its sum ties on these numbers" in result.message


def test_cancelling_features_do_not_separate_by_rounding():
    a, b = star(0.1, 0.2, -0.3), star(0.3, 0.4, -0.7)
    assert "its sum ties" in compare(a, b, features="x", layers=0).message
    assert "its mean ties" in compare(a, b, "gcn", nodes=(0, 0), features="x", layers=1).message


def test_a_double_edge_differs_from_a_single_one():
    result = compare(nx.MultiGraph([(0, 1), (0, 1)]), nx.path_graph(2))
    assert (result.verdict, result.wl) == ("separated", 1)


def test_a_tiny_gap_is_said_to_be_lost_in_float32():
    results = [compare(*pair("marked-cycles"), m, nodes=(0, 0)) for m in ("pna", "gin-injective")]
    assert ["float32" in result.message for result in results] == [True, False]


def test_noise_is_reported_and_never_called_separation(monkeypatch):
    monkeypatch.setattr(forward, "group_rows", lambda rows, _: np.arange(len(rows)))
    monkeypatch.setattr(
        verdicts, "gap_at", lambda _q, _r, k: verdicts.Gap(k, 1e-9, 1e-9) if k else None
    )
    result = compare(*pair("hexagon-vs-triangles"))
    assert (result.verdict, result.model, result.classes[1]) == (W, None, 12)
    assert "From layer 1, rounding noise" in result.message
