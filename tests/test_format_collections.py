"""The formats of graph learning: GIN's text, TU and OGB folders, graph2vec, folders of files."""

import gzip
import json
import pickle

import networkx as nx
import numpy as np
import pytest

import gnnviz
from gnnviz import InputError, limits
from gnnviz.formats import read_path
from tests.support.graphs import tu_zip
from tests.support.reading import edges, named, notes, pairs, read, read_all, short
from tests.test_format_tables import zipped

GIN = "2\n3 1\n0 1 1 0.5\n1 2 0 2 1.5\n0 1 1 2.5\n2 -1\n4 1 1 0\n4 1 0 0\n"
OGB = {
    "num-node-list": "3\n2\n",
    "num-edge-list": "2\n1\n",
    "edge": "0,1\n1,2\n1,0\n",
    "node-feat": "5,0\n6,0\n5,0\n5,1\n5,1\n",
    "edge-feat": "0.5\n1.5\n2.5\n",
    "graph-label": "1,\n0,1\n",
}


def ogb(**changes):
    parts = OGB | {name.replace("_", "-"): text for name, text in changes.items()}
    files = {f"x/raw/{k}.csv.gz": gzip.compress(v.encode(), mtime=0) for k, v in parts.items() if v}
    return zipped(files | {"x/processed/data.pt": b"\x80\x02"})


@pytest.mark.parametrize(
    ("name", "sizes", "left"),
    [("MUTAG.txt", (188, 3371, 3721), 22), ("ogbg_molfreesolv", (642, 5600, 5385), 2)],
)
def test_the_reference_sets(data, name, sizes, left):
    graphs = (found := read_path(data / "other" / name)).graphs()
    assert (found.count, sum(map(len, graphs)), sum(len(g.edges) for g in graphs)) == sizes
    assert len(found.targets) == found.count
    assert gnnviz.census(found, layers=3).unseparated == left


def test_gins_text():
    found = pickle.loads(pickle.dumps(read_all(GIN)))
    graph = found.pick(0)
    assert (found.targets, found.lines, edges(graph)) == ((1, -1), (2, 6), pairs("0-1 1-2"))
    assert graph.node_attributes == {"label": (0, 1, 0), "attributes": ((0.5,), (1.5,), (2.5,))}
    assert (graph.features, graph.notes) == ("label", ())


def test_an_ogb_folder_and_its_tasks():
    found = read_all(ogb())
    a, b = found.graphs()
    assert (a.node_attributes["label"], edges(b)) == (("5, 0", "6, 0", "5, 0"), pairs("0-1"))
    assert (a.edge_attributes, b.notes) == ({"attributes": ((0.5,), (1.5,))}, ())
    assert (found.targets, "2 tasks" in notes(found)) == ((1, 0), True)
    assert read_all(ogb(), target="task 2").targets == (None, 1)


def test_tu_keeps_every_column(data):
    folder = data / "tu/Cuneiform"
    graph = read_path(folder).pick(0)
    labels = np.loadtxt(folder / "Cuneiform_node_labels.txt", int, delimiter=",")[: len(graph)]
    assert [list(graph.node_attributes[f"label {i}"]) for i in (1, 2)] == labels.T.tolist()
    assert len(set(graph.node_attributes["label"])) == len(np.unique(labels, axis=0))
    arcs = np.loadtxt(folder / "Cuneiform_A.txt", int, delimiter=",") - 1
    vectors = np.loadtxt(folder / "Cuneiform_edge_attributes.txt", delimiter=",")
    given = dict(zip(map(tuple, arcs.tolist()), map(tuple, vectors.tolist()), strict=True))
    for (u, v), kept in zip(graph.edges.tolist(), graph.edge_attributes["attributes"], strict=True):
        assert kept in (given[u, v], given[v, u])


def test_graph2vec_keeps_its_features():
    document = {
        "edges": [[0, 1], [1, 2]],
        "features": {"2": "b", "0": "a", "1": "a", "3": "c"},
        "y": 1,
    }
    graph = read(json.dumps(document))
    assert (graph.node_attributes[graph.features], len(graph.edges)) == (tuple("aabc"), 2)
    assert graph.notes == ("Left out 'y'.",)


def test_digraph6():
    """The example of nauty's manual."""
    for code in ("&DI?AO?", ">>digraph6<<&DI?AO?\n"):
        graph = read(code)
        assert (len(graph), edges(graph)) == (5, pairs("0-2 0-4 3-1 3-4"))
        assert sorted(graph.edges.tolist()) == [[0, 2], [0, 4], [3, 1], [3, 4]]


@pytest.mark.parametrize(
    "nodes",
    [
        '<node id="g"><nodes><node id="a"/><node id="b"/></nodes></node>',
        '<node id="g"/><node id="a" pid="g"/><node id="b" pid="g"/>',
        '<node id="g"/><node id="a"><parents><parent for="g"/></parents></node><node id="b"/>',
    ],
    ids=short,
)
def test_a_gexf_group_is_no_node(nodes):
    links = '<edges><edge source="a" target="b"/></edges>'
    graph = read(f"<gexf><graph><nodes>{nodes}</nodes>{links}</graph></gexf>")
    assert (graph.names, "Left out 1 group" in graph.notes[0]) == (("a", "b"), True)


def test_metis_with_several_weights_a_node():
    graph = read("3 2 010 2\n3 1 2\n1 1 1 3\n1 1 2\n")
    assert (edges(graph), graph.notes) == (pairs("1-2 2-3"), ())
    assert graph.node_attributes == {"weight": ((3, 1), (1, 1), (1, 1))}
    assert read("3 2 101\n9 2 7\n9 1 7 3 8\n9 2 8\n").edge_attributes == {"weight": (7, 8)}


def test_gml_that_networkx_alone_refuses():
    text = 'Graph [ node [ ID a _w 1e-05 x.y "Zoë\n&amp; co" ] edge [ source a target b ] ]\n' * 2
    first, second = read_all(text).graphs()
    assert first.node_attributes == {"_w": (1e-5, None), "x.y": ("Zoë\n& co", None)}
    assert edges(second) == pairs("a-b")
    with pytest.raises(InputError, match="broken by line 3"):
        read("graph [\n node [ id 1 ]\n node [ id ] ]")


def test_a_folder_of_pair_files(tmp_path):
    graphs = {"p2.g6": [nx.path_graph(3)] * 2, "p10.g6": [nx.cycle_graph(4), nx.path_graph(4)]}
    files = {name: b"".join(map(nx.to_graph6_bytes, members)) for name, members in graphs.items()}
    files["p2_more.g6"], graphs["p2_more.g6"] = files["p10.g6"], graphs["p10.g6"]
    for name, content in {**files, "README.md": b"About", ".DS_Store": b"\0"}.items():
        (tmp_path / name).write_bytes(content)
    expected = [named(g) for name in ("p2.g6", "p2_more.g6", "p10.g6") for g in graphs[name]]
    for found in (read_path(tmp_path), read_all(zipped(files))):
        assert list(map(edges, pickle.loads(pickle.dumps(found)).graphs())) == expected
        assert found.label(5) == "5 (p10.g6 #1)"
        assert gnnviz.census(found, pairs=True).unseparated == 1
    for name in ("a.g6", "z.g6"):
        (tmp_path / name).write_bytes(nx.to_graph6_bytes(nx.path_graph(2)))
    with pytest.raises(InputError, match=r"even number of graphs in 'a\.g6'"):
        gnnviz.census(tmp_path, pairs=True)


def test_brec_as_a_folder(data):
    folder = data / "expressivity/brec"
    lines = [line for file in sorted(folder.iterdir()) for line in file.read_bytes().split()]
    found = read_path(folder)
    assert found.count == len(lines) == 800
    assert all(
        edges(found.pick(i)) == named(nx.from_graph6_bytes(lines[i])) for i in range(0, 800, 37)
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GIN.replace("2\n", "3\n", 1), "declares 3 graphs, but holds 2"),
        (GIN.replace("4 1 0 0", "4 1 7 0"), "Line 8: expected a tag"),
        (GIN.removesuffix("4 1 0 0\n"), "ends inside the graph that starts on line 6"),
        (GIN.replace("2\n", "999999999\n", 1), "the limit is 200,000"),
        (ogb(edge="0,1\n1,3\n1,0\n"), r"edge\.csv, line 2"),
        (ogb(edge=None), r"no edge\.csv"),
        (ogb(node_feat="1\n"), "1 line for 5 nodes"),
        (ogb(num_node_list="3\n99999999999\n"), "the limit is 100,000"),
        (tu_zip(A="1, 2\n\n\n1, 9", edge_labels=None), "line 4: nodes run from"),
        ("&~~~~~~~~", "the limit is 100,000"),
        ("&DI?AO", "neither an edge nor digraph6"),
        (pickle.dumps(nx.path_graph(2)), "a pickle, which is never opened"),
        (zipped({"x/data.pkl": b"", "x/version": b""}), "never unpickled"),
        (zipped({"xl/workbook.xml": b"<a"}), "workbook cannot be read"),
        (zipped({"a.g6": "Bw", "b.g6": "Bw\nB"}), r"b\.g6: "),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "bytes",
)
def test_bad_input_names_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_the_files_of_an_archive_share_one_limit(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 20_000)
    with pytest.raises(InputError, match="limit is 20,000"):
        read(zipped({f"{n}.g6.gz": gzip.compress(b"Bw\n" * 3000) for n in range(5)}))
