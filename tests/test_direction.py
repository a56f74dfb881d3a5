"""Arcs, loops and parallel edges: how they are read, and what exact methods make of them."""

import json
import random

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric.data import Data
from torch_geometric.nn import WLConv
from torch_geometric.transforms import AddRandomWalkPE

import gnnviz
from gnnviz.cli import main
from gnnviz.formats import WRITERS
from gnnviz.graphs.batch import join
from gnnviz.graphs.convert import from_networkx
from gnnviz.graphs.direction import following, in_use
from gnnviz.models.refinement.colours import refine
from gnnviz.models.refinement.isomorphism import isomorphism
from gnnviz.models.refinement.subtrees import first_difference, subtree
from tests.support.graphs import partition, random_multigraph, relabelled
from tests.support.reading import read


def arcs(text):
    return nx.MultiDiGraph(tuple(map(int, arc)) for arc in text.split())


def multigraph(text):
    return nx.MultiGraph(tuple(map(int, edge)) for edge in text.split())


def written(graph):
    """Such as "a>b b>c" for arcs, or "a-b b-c" for edges."""
    pairs = ([graph.names[v] for v in edge] for edge in graph.edges.tolist())
    return " ".join(sorted(">".join(p) if graph.directed else "-".join(sorted(p)) for p in pairs))


GRAPHML = '<graphml><graph edgedefault="{}"><node id="a"/><node id="b"/>{}</graph></graphml>'
AB, BA = '<edge source="a" target="b"/>', '<edge source="b" target="a"/>'
BANNER = "%%MatrixMarket matrix coordinate real "


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a b\nb c\nc d", "a-b b-c c-d"),
        ("a b\nb a\nb c\nc b", "a-b b-c"),
        ("a b\nb a\nb c", "a>b b>a b>c"),
        ("a b\na b\nb c\nc c", "a-b a-b b-c c-c"),
        ("from,to,w\na,b,1\nb,a,2", "a>b b>a"),
        ("a -> b\nc -> b", "a>b c>b"),
        ("0->1, 1<-2, 2-3", "0>1 2>1 2>3 3>2"),
        ("Source,Target,Type\nb,a,Directed\nb,c,Undirected", "b>a b>c c>b"),
        ("# Directed graph\n2 1\n2 3\n3 4", "2>1 2>3 3>4"),
        ("% asym unweighted\n2 1\n2 3\n3 4", "2>1 2>3 3>4"),
        ("# Undirected graph\n1 2\n2 1\n2 3", "1-2 1-2 2-3"),
        ("0 1 0\n0 0 1\n0 0 1", "0>1 1>2 2>2"),
        ("0 1 0\n1 0 1\n0 1 1", "0-1 1-2 2-2"),
        ("edge_index = [[0, 1, 2], [1, 2, 2]]", "0>1 1>2 2>2"),
        ("edge_index = [[0, 1, 0, 1], [1, 0, 1, 0]]", "0-1 0-1"),
        ("G = nx.DiGraph()\nG.add_edge(1, 0)\nG.add_edge(1, 2)", "1>0 1>2"),
        ("digraph { b -> a; b -> a; a -> a }", "a>a b>a b>a"),
        ("graph { b -- a; a -- b }", "a-b a-b"),
        ("strict graph { b -- a; a -- b }", "a-b"),
        (GRAPHML.format("directed", BA), "b>a"),
        (GRAPHML.format("undirected", AB + BA), "a-b a-b"),
        ('<gexf><graph defaultedgetype="directed"><edges>' + BA + "</edges></graph></gexf>", "b>a"),
        ("graph [ directed 1 node [ id 1 ] node [ id 2 ] edge [ source 2 target 1 ] ]", "2>1"),
        ("*Vertices 3\n*Arcs\n2 1\n*Edges\n2 3", "2>1 2>3 3>2"),
        ("p sp 3 2\na 2 1 5\na 2 3 5", "2>1 2>3"),
        ("p edge 2 2\ne 1 2\ne 2 1", "1-2"),
        (BANNER + "general\n3 3 2\n2 1 1\n3 2 1", "2>1 3>2"),
        (BANNER + "symmetric\n3 3 2\n2 1 1\n3 3 1", "1-2 3-3"),
        (json.dumps(nx.node_link_data(arcs("10 10 11"))), "1>0 1>0 1>1"),
        (json.dumps(nx.adjacency_data(multigraph("01 01 11"))), "0-1 0-1 1-1"),
        (nx.to_sparse6_bytes(multigraph("01 01 11")), "0-1 0-1 1-1"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_file_is_read_as_it_was_given(content, expected):
    assert written(read(content)) == expected


@pytest.mark.parametrize(
    ("content", "choices", "expected"),
    [
        ("b a\nb c\nc d", {"direction": "in"}, "b>a b>c c>d"),
        ("b a\nb c\nc d", {"direction": "both"}, "b>a b>c c>d"),
        ("graph { b -- a }", {"direction": "in"}, "a-b"),
        ("digraph { a -> b; b -> a; a -> b; b -> b }", {"direction": "none"}, "a-b a-b b-b"),
        ("digraph { a -> b; b -> a; a -> b; b -> b }", {"simple": True}, "a>b b>a"),
        ("digraph { a -> b; b -> a; b -> b }", {"direction": "none", "simple": True}, "a-b"),
    ],
)
def test_direction_and_simple(content, choices, expected):
    assert written(in_use(read(content, **choices))) == expected
    assert written(in_use(following(read(content), **choices))) == expected


@pytest.mark.parametrize(
    ("a", "b", "rounds"),
    [
        (arcs("01 12"), arcs("01 21"), (1, 1, None)),
        (arcs("01 02 03"), arcs("10 20 30"), (1, 1, None)),
        (arcs("01 10 02"), arcs("01 12 20"), (None, 1, 1)),
        (arcs("01 10 02 13"), arcs("01 10 02 23"), (None, 1, None)),
        (arcs("01 10 23 32"), arcs("01 12 23 30"), (None, None, 1)),
        (multigraph("01 12 00"), multigraph("01 12 11"), (1, 1, 1)),
        (multigraph("01 01 23 23"), nx.cycle_graph(4), (None, None, None)),
    ],
)
def test_worked_pairs_are_never_called_the_same(a, b, rounds):
    for direction, expected in zip(("in", "both", "none"), rounds, strict=True):
        found = gnnviz.wl(a, b, direction=direction)
        assert found.separated_at == expected
        assert "the same graph" not in found.message
        assert found.differs_in == (("direction",) if found.isomorphic else ())
        assert gnnviz.compare(a, b, "gin-injective", direction=direction).model == expected


def test_the_digraphs_on_four_nodes(data):
    file = data / "expressivity/digraphs4.d6"
    found = [gnnviz.census(file, direction=way) for way in ("in", "both", "none")]
    assert [census.unseparated for census in found] == [66, 3, 4702]
    assert [census.duplicates for census in found] == [0, 0, 0]
    assert gnnviz.census(file, "2-fwl").unseparated == 0


def edge_index_of(graph):
    return torch.tensor(list(graph.edges())).T


@pytest.mark.parametrize("seed", range(25))
def test_wl_is_pygs(seed):
    graph = random_multigraph(seed)
    edge_index, start = edge_index_of(graph), torch.zeros(len(graph), dtype=torch.long)
    along = both = start
    ours = [gnnviz.wl(graph, direction=way).colours for way in ("in", "both")]
    for k in range(1, 5):
        along = WLConv()(along, edge_index)
        each_way = (WLConv()(both, index).tolist() for index in (edge_index, edge_index.flip(0)))
        both = torch.tensor(partition(zip(*each_way, strict=True)))
        for colours, theirs in zip(ours, (along, both), strict=True):
            assert partition(colours[min(k, len(colours) - 1)][0]) == partition(theirs.tolist())


@pytest.mark.parametrize("seed", range(40))
def test_the_exact_check_is_networkxs_and_its_mapping_keeps_every_arc(seed):
    a = random_multigraph(seed, 6)
    b = relabelled(a, seed)
    if seed % 2:
        u, v, key = random.Random(seed).choice(list(b.edges))
        b.add_edge(v, u, **b.edges[u, v, key])
        b.remove_edge(u, v, key)
    found = gnnviz.wl(a, b)
    assert found.isomorphic == nx.is_isomorphic(a, b)
    assert (
        isomorphism(join([from_networkx(a), from_networkx(b)])) is not False
    ) == found.isomorphic
    if found.isomorphic:
        assert gnnviz.census([a, b], "2-fwl").unseparated == 1
        mapped = [(int(found.mapping[str(u)]), int(found.mapping[str(v)])) for u, v in a.edges()]
        assert sorted(mapped) == sorted(b.edges())
    if not seed % 2:  # and then it keeps what is not in use, too
        assert "the same graph" in found.message
        assert all(a.nodes[int(u)] == b.nodes[int(v)] for u, v in found.mapping.items())


def test_2_fwl_sees_parallel_edges_and_loops():
    for a, b in (("01 01 23 23", "01 12 23 30"), ("00 11", "01")):
        pair = [multigraph(a), multigraph(b)]
        assert [gnnviz.census(pair, method).unseparated for method in ("wl", "2-fwl")] == [1, 0]


def labelled_path(labels, name="element"):
    graph = nx.path_graph(len(labels))
    nx.set_node_attributes(graph, dict(enumerate(labels)), name)
    return graph


def weighted_path(*weights):
    return nx.Graph((v, v + 1, {"weight": weight}) for v, weight in enumerate(weights))


@pytest.mark.parametrize(
    ("a", "b", "choices", "differs_in"),
    [
        (labelled_path("COC"), labelled_path("OCC"), {}, ("element",)),
        (labelled_path("COC"), labelled_path("OCC"), {"features": "degree"}, ("element",)),
        (weighted_path(1, 2), weighted_path(1, 3), {}, ("weight",)),
        (weighted_path(1, 2), weighted_path(2, 1), {}, ()),
        (multigraph("01 12 00"), multigraph("01 12 11"), {"simple": True}, ("loops",)),
        (multigraph("01 01"), multigraph("01"), {"simple": True}, ("parallel edges",)),
        (
            arcs("01 12"),
            arcs("01 21 11"),
            {"simple": True, "direction": "none"},
            ("direction", "loops"),
        ),
        (labelled_path([(0, 1), (2, 3)], "pos"), labelled_path([(5, 5), (6, 7)], "pos"), {}, ()),
    ],
)
def test_what_is_not_in_use_is_named(a, b, choices, differs_in):
    for found in (gnnviz.wl(a, b, **choices), gnnviz.compare(a, b, **choices)):
        assert (found.isomorphic, found.differs_in) == (True, differs_in)
        assert ("the same graph" in found.message) == (not differs_in)
        assert all(name in found.message for name in differs_in)


def test_attributes_that_differ_only_together_are_both_named():
    a, b = labelled_path("ab", "p"), labelled_path("ab", "p")
    nx.set_node_attributes(a, dict(enumerate("xy")), "q")
    nx.set_node_attributes(b, dict(enumerate("yx")), "q")
    assert gnnviz.wl(a, b).differs_in == ("p", "q")


def test_the_claim_about_all_networks_names_the_ones_that_it_is_true_of():
    a, b = arcs("01 10 02"), arcs("01 12 20")
    assert "no message-passing network that only follows the arcs can" in gnnviz.wl(a, b).message
    # To WL each loop is like the edge between two nodes, but GCN replaces a loop by its own.
    a, b = (multigraph(edges) for edges in ("01 23 00 22", "01 23 02"))
    assert "takes a loop for any other neighbour" in gnnviz.wl(a, b).message
    found = gnnviz.compare(a, b, "gcn-sym")
    assert (found.wl, found.verdict) == (None, "separated")
    assert "beyond WL, since it" in found.message


def test_pygs_edge_inputs_are_inputs():
    def path(**values):
        index = torch.tensor([[0, 1, 1, 2], [1, 0, 2, 1]])
        return Data(
            edge_index=index, num_nodes=3, **{k: torch.tensor(v) for k, v in values.items()}
        )

    same, other = [1.0, 1, 2, 2], [1.0, 1, 3, 3]
    assert gnnviz.wl(path(edge_weight=same), path(edge_weight=other)).separated_at == 1
    for changed in ({"edge_attr": other}, {"edge_weight": other}):
        both = {"edge_attr": same, "edge_weight": same}
        assert gnnviz.wl(path(**both), path(**both | changed)).separated_at == 1
        weighted = gnnviz.compare(path(**both), path(**both | changed), "gcn-sym").verdict
        assert (weighted == "separated") == ("edge_weight" in changed)


@pytest.mark.parametrize("seed", range(8))
def test_walks_and_distances_follow_the_arcs(seed):
    graph = nx.DiGraph(random_multigraph(seed))
    features = join([from_networkx(graph)], "walks").features
    theirs = AddRandomWalkPE(8)(Data(edge_index=edge_index_of(graph), num_nodes=len(graph)))
    assert np.allclose(np.array(features.values)[features.codes], theirs.random_walk_pe, atol=1e-6)
    nx.set_node_attributes(graph, {0: 1}, "marked")
    features = join([from_networkx(graph)], "distance").features
    steps = nx.single_source_shortest_path_length(graph, 0)
    assert [features.values[c][0] for c in features.codes] == [steps.get(v, -1) for v in graph]


def test_triangles_are_those_of_the_underlying_graph_and_a_note_says_so():
    features = join([from_networkx(arcs("01 10 12 02 02 22 23"))], "triangles").features
    assert [features.values[code][0] for code in features.codes] == [1, 1, 1, 0]
    assert "underlying graph" in features.notes[0]


def test_only_one_of_two_parallel_edges_is_marked_as_the_difference():
    batch = join([from_networkx(multigraph("01 01")), from_networkx(multigraph("01"))])
    wl = refine(batch)
    tree = subtree(batch, wl, 0, 1, first_difference(batch, wl, 0, 2)[0])
    assert sorted(child.differs for child in tree.children) == [False, True]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("key", WRITERS)
def test_every_file_that_is_written_reads_back_as_the_same_graph(key, seed):
    given = random_multigraph(seed)
    for graph in map(from_networkx, (given, nx.DiGraph(given), given.to_undirected())):
        if key == "graph6" and graph.directed and graph.parallel_edges:
            assert "parallel arcs" in WRITERS[key].obstacle(graph)
        else:
            assert written(read(WRITERS[key].write(graph))) == written(graph)


def test_networkx_reads_the_arcs_in_our_graphml():
    given = random_multigraph(3)
    theirs = nx.parse_graphml(WRITERS["graphml"].write(from_networkx(given)).decode(), int)
    assert sorted(theirs.edges(data="weight")) == sorted(given.edges(data="weight"))


@pytest.mark.parametrize(
    ("cis", "trans"),
    [
        (
            ("N[Pt@SP1](N)(Cl)Cl", "Cl[Pt@SP1](Cl)(N)N", "N[Pt@SP2](Cl)(N)Cl"),
            ("N[Pt@SP1](Cl)(N)Cl", "N[Pt@SP2](N)(Cl)Cl"),
        ),
        (
            ("Cl[Co@OH1](Cl)(N)(N)(N)N", "N[Co@OH1](N)(N)(Cl)(Cl)N"),
            ("Cl[Co@OH1](N)(N)(N)(N)Cl", "N[Co@OH1](Cl)(N)(Cl)(N)N"),
        ),
    ],
)
def test_cis_and_trans_complexes_differ_however_they_are_written(cis, trans):
    for spellings in (cis, trans):
        first, *others = (read(text, format="smiles") for text in spellings)
        assert all("the same graph" in gnnviz.wl(first, other).message for other in others)
    a, b = (read(spellings[0], format="smiles") for spellings in (cis, trans))
    assert gnnviz.wl(a, b).separated_at == 0


def run(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_commands(tmp_path, capsys):
    (a := tmp_path / "a.txt").write_text("ann bo\nbo cy\ncy cy\ncy di")
    (b := tmp_path / "b.txt").write_text("x w\ny x\ny y\ny z")
    info = run(capsys, "info", a, "--direction", "in")
    assert (info["directed"], info["loops"], info["edges"]) == (True, 1, 4)
    info = run(capsys, "info", a, "--direction", "none", "--simple")
    assert (info["directed"], info["loops"], info["edges"]) == (False, 0, 3)
    assert run(capsys, "wl", a, b)["mapping"] == {"ann": "w", "bo": "x", "cy": "y", "di": "z"}
    assert run(capsys, "wl", a, b, "--direction", "in")["separated_at"] == 1
    assert run(capsys, "compare", a, b, "--pair", "ann,w")["verdict"] == "isomorphic"
    found = run(capsys, "compare", a, "--pair", "ann,di", "--simple")
    assert (found["verdict"], found["differs_in"]) == ("isomorphic", ["loops"])
    assert run(capsys, "export", a, "--pair", "ann,di", "-o", tmp_path / "f.svg")["bytes"]
    assert main(["wl", str(a), str(b)]) == 0
    assert "Mapping: ann → w, bo → x" in capsys.readouterr().out


def test_a_census_does_not_call_graphs_duplicates_that_differ_in_direction():
    graphs = [arcs("01 12"), arcs("01 21"), arcs("21 10")]
    found = gnnviz.census(graphs, direction="none")
    assert (found.isomorphic, found.duplicates) == (3, 1)
    assert gnnviz.kernel(graphs[:2], 1).tolist() == [[14, 11], [11, 14]]


def test_a_choice_of_direction_is_checked():
    with pytest.raises(gnnviz.InputError, match="in, both or none"):
        gnnviz.wl(arcs("01"), direction="out")
