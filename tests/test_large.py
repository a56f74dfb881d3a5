"""Graphs too large to draw get the same answers as small ones, by another route."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import gnnviz
from gnnviz.comparison.methods import WL
from gnnviz.graphs.batch import join
from gnnviz.graphs.convert import from_networkx
from gnnviz.jobs.cancellation import never
from gnnviz.models.architectures.nn import adjacency
from gnnviz.models.embeddings import forward
from gnnviz.models.refinement import ranks
from gnnviz.views.explore import summaries
from gnnviz.views.explore.excerpt import around
from gnnviz.views.workspace import EMPTY, from_example


@pytest.mark.parametrize("name", ["moved-leaf", "hexagon-vs-triangles", "edge-labels"])
def test_summaries_agree_with_compare(name):
    workspace = from_example(name)
    subject = summaries.Subject(workspace.graphs, None, None, None)
    wl = summaries.summarise(subject, WL, 0, "cpu", {}, never)
    assert wl.sentence == gnnviz.wl(*workspace.graphs).message
    for spec in (*workspace.models, gnnviz.preset("gcn-sym")):
        summary = summaries.summarise(subject, spec, 0, "cpu", {}, never)
        direct = gnnviz.compare(*workspace.graphs, spec, device="cpu")
        assert (summary.verdict, summary.counts) == (direct.verdict, direct.classes)


def test_refinement_that_was_stopped_gives_no_verdict(monkeypatch):
    monkeypatch.setattr(summaries, "_CELLS", 1)
    subject = summaries.Subject(
        (gnnviz.load("p100+p100"), gnnviz.load("p99+p101")), None, None, None
    )
    for column, words in ((WL, "where it was stopped"), (gnnviz.preset("gin"), "by layer 40")):
        summary = summaries.summarise(subject, column, 0, "cpu", {}, never)
        assert (summary.verdict, words in summary.sentence) == (None, True)


@pytest.mark.parametrize("centres", [[], [700], [3, 700]])
def test_an_excerpt_is_an_induced_subgraph_with_the_true_degrees(centres):
    whole = nx.barabasi_albert_graph(800, 3, seed=0)
    excerpt = around(from_networkx(whole), centres)
    nodes = excerpt.nodes.tolist()
    assert nodes[: len(centres) or 1] == (centres or [max(whole, key=whole.degree)])
    drawn = nx.Graph(excerpt.nodes[excerpt.graph.edges].tolist())
    assert nx.utils.edges_equal(drawn.edges, whole.subgraph(nodes).edges)
    assert excerpt.degrees.tolist() == [whole.degree[v] for v in nodes]
    assert ("neighbours" in excerpt.graph.title) == (not centres)
    assert not len(around(EMPTY, []).graph)


@pytest.mark.parametrize("model", ["gin", "pna", "sage", "max-1", "gcn-sym", "gat", "gatv2"])
def test_a_pass_in_parts_equals_a_whole_one(model, monkeypatch):
    graph = nx.gnm_random_graph(40, 45, seed=3)  # it has nodes without edges
    nx.set_edge_attributes(graph, {edge: sum(edge) % 3 for edge in graph.edges}, "bond")
    batch = join([replace(from_networkx(graph), edge_labels="bond")], "degree")
    whole = forward.run(batch, gnnviz.preset(model), 3, device="cpu")
    monkeypatch.setattr(adjacency, "_PART_ARCS", 7)
    parts = forward.run(batch, gnnviz.preset(model), 3, device="cpu")
    np.testing.assert_allclose(parts.levels[3].embeddings, whole.levels[3].embeddings, atol=1e-13)


@pytest.mark.parametrize(("count", "span"), [(30, 3), (5000, 3), (5000, 300), (5000, 2**40)])
def test_every_way_of_ranking_follows_pythons_order(count, span):
    rng = np.random.default_rng(0)
    values = rng.integers(span, size=4)
    lists = [rng.choice(values, 1 + rng.integers(10)).tolist() for _ in range(count)]
    order = {
        signature: k
        for k, signature in enumerate(sorted({(len(signature), *signature) for signature in lists}))
    }
    heads, lengths = np.array([(signature[0], len(signature) - 1) for signature in lists]).T
    found = ranks.rank_signatures(
        heads, np.array([x for signature in lists for x in signature[1:]]), lengths
    )
    assert found.tolist() == [order[len(signature), *signature] for signature in lists]
