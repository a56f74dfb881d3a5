import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import networkx as nx
import pytest

from gnnviz import InputError
from gnnviz.formats import datasets, read_bytes, read_path
from gnnviz.graphs.direction import in_use
from tests.support.app import free_port
from tests.support.graphs import random_graph, tu_zip
from tests.support.reading import edges, named, read, short


@pytest.mark.parametrize(
    "content",
    [
        "1 2\n2 3\n",
        "1\t2\r\n\r\n2\t3",
        "1 2\r2 3",
        "# a comment, with a comma\n% another\n1   2 # and here\n2 3",
        "\ufeffSource,Target\n1,2\n2,3\n,\n",
        "1;2;0,5\n2;3;1,5\n",
        "1 2 0,5\n2 3 1,5\n",
        "weight,to,from\n7,2,1\n8,3,2",
        "My network\n\nsource;target\n1;2\n2;3",
        "left right\n1 2\n2 3",
        '"","from","to"\n"1",1,2\n"2",2,3',
        '"from" "to"\n"1" 1 2\n"2" 2 3',
        "sep=;\n1;2\n2;3",
        "```text\n1 2\n2 3\n```",
        "1.000000e+00 2.0\n２ 3",
        "1-2, 2-3",
        "1 2, 2 3",
        "1-2\n2-3",
        "1 -- 2\n2 -- 3",
        "1 2 {}\n2 3 {'weight': 2, 'kind': 'a b'}",
        "1, 2\n2, 3".encode("utf-16"),
        "1, 2\n2, 3".encode("utf-16-be"),
        '{"nodes": [1, 2, 3], "edges": [[1, 2], [2, 3]]}',
        '{"nodes": [{"name": "1"}, {"name": "2"}, {"name": "3"}],'
        ' "links": [{"source": 0, "target": 1}, {"source": 1, "target": 2}]}',
    ],
)
def test_a_path_however_it_was_saved(content):
    graph = read(content)
    assert (len(graph), edges(graph)) == (3, {frozenset("12"), frozenset("23")})


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("Zoë,José\n".encode("cp1252"), ("Zoë", "José")),
        ('New York,"Paris, TX"\n', ("New York", "Paris, TX")),
        ('"New York" 東京', ("New York", "東京")),
        ("node1 node2\nnode2 node3", ("node1", "node2", "node3")),
        ("a b\nc", ("a", "b", "c")),
        ("01 1\nNa Nan", ("01", "1", "Na", "Nan")),
    ],
)
def test_names_are_kept(content, names):
    assert read(content).names == names


def test_changes_are_noted():
    assert read("1 1\n1 2\n\n1 2\n").notes == ("Read 1 repeated row as parallel edges, on line 4.",)
    assert "some pairs are listed both ways" in read("a b\nb a\nb c").notes[0]
    assert "one is named 'x'" in read("1,2\n2,3\nx,4").notes[0]
    assert "'Ann' and 'ANN' are spelled alike" in read("Ann,Bob\nBob,ANN").notes[0]
    assert "first value was kept" in " ".join(in_use(read("1 2 a\n2 1 b", direction="none")).notes)


def test_numbers_in_any_locale():
    graph = read("a;b;1.250,5\nb;c;1,250.5\nc;d;1\xa0250,5\nd;e;1250,5\nd;a;1.2505e3")
    assert graph.edge_attributes == {"weight": (1250.5,) * 5}


@pytest.mark.parametrize("seed", range(20))
def test_what_networkx_writes(seed):
    graph = random_graph(seed, 90)
    assert edges(read(nx.to_graph6_bytes(graph, header=bool(seed % 2)))) == named(graph)
    linked = read(json.dumps(nx.node_link_data(graph, edges=["links", "edges"][seed % 2])))
    assert edges(linked) == named(graph)
    assert linked.node_attributes["label"] == tuple(label for _, label in graph.nodes("label"))
    assert linked.features is None
    if graph.edges:
        listed = read("\n".join(nx.generate_edgelist(graph)))
        assert edges(listed) == named(graph)
        assert sorted(listed.edge_attributes["bond"]) == sorted(
            b for *_, b in graph.edges(data="bond")
        )


def test_graph6_of_60_nodes_is_not_taken_for_json():
    assert len(read(nx.to_graph6_bytes(nx.cycle_graph(60), header=False))) == 60


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "empty"),
        ("# only this", "every line is blank or a comment"),
        ("source,target,w\n\nNULL,NULL,3\n,,4", "lacks an edge's two nodes"),
        ("1 2\n2 3\noops", "Line 3 is not an edge"),
        ("1 2\n2 3 4 5 6", "Line 2 has 5 values"),
        ('a,b\n"c,d', "Line 2 opens a quotation mark"),
        ("0, 1\n(1, 2)", "Line 2 looks like code"),
        ("0 1 0\n1 0 1", "adjacency matrix, but it is not square"),
        (",a,b,c\na,0,#REF!,1\nb,1,0,1\nc,1,1,0", "matrix, but '#REF!' on line 2 is not a number"),
        (",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\nSum,2,2,2", "the row 'Sum' on line 5 has no column"),
        (",a,b,c,Sum\na,0,1,1,2\nb,1,0,1,2\nc,1,1,0,2", "the column 'Sum' has no row"),
        ("a,b,c,d,who\n0,1,1,0,a\n1,0,1,0,b\n1,1,0,1,c", "names are in column 5"),
        ("0 1 1 1 1\n" * 4 + "1 ? 1 1 0", "'[?]' on line 5 is not a number"),
        ("  [,1]\n[1,] 0\n  [,2]\n[1,] 1", "several blocks"),
        ("target,weight\na,1\nb,2", "no column of nodes beside 'target'"),
        ("a b\nb \x1b[0m", "line 2 holds the control character"),
        ("source,target", "a header, but no edge"),
        ('// saved\n{"nodes": []}', "This one has only: 'nodes'"),
        ("0 1 2\n1 2\n2 3", "Line 2 has no third value"),
        ("hello world this is not a graph", "Line 1 has 7 values"),
        ("0 1 1 2 2 0", "Line 1 has 6 values"),
        ("a b, b c, c d, d e", "Line 1 has 4 values"),
        ("<graphml/>", "GraphML"),
        ("DQc\nDQ", "Line 2 is neither an edge nor graph6"),
        ("DQc\nD Q", "Line 2 is not graph6"),
        ("~~~~~~~~", "the limit is 100,000"),
        ('{"nodes": [],\n"edges": [}', "Line 2, column 11"),
        ('{"nodes": [{"id": 1}], "edges": [{"source": 1, "target": 0}]}', "Edge 1 names '0'"),
        ('{"nodes": [{"id": 1}, {"id": 1}], "edges": []}', "Two nodes have the id '1'"),
        ('{"nodes": [1], "edges": [{"source": 1}]}', "Edge 1 needs"),
        ('{"nodes": ' + "[" * 100_000, "nested too deeply"),
        (b"\x89PNG\r\n\x1a\n\x00\x01", "not a text file"),
        (tu_zip()[:90], "zip cannot be read"),
        (tu_zip(A=None), "one file NAME_A.txt"),
        (tu_zip(graph_indicator=None), "no TINY_graph_indicator.txt"),
        (tu_zip(A="1, 2\n2, x", edge_labels=None), "TINY_A.txt, line 2"),
        (tu_zip(A="1, 2\n1, 9", edge_labels=None), "line 2: nodes run from 1 to 5"),
        (tu_zip(A="1, 5", edge_labels=None), "line 1: this edge joins two graphs"),
        (tu_zip(node_labels="0"), "1 line for 5 nodes"),
    ],
    ids=short,
)
def test_bad_input_names_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_tu_keeps_the_last_line_and_names_its_labels():
    collection = read_bytes(tu_zip(README="Node labels:\n\n  0  C\n  1  N\n"), "upload")
    a, b = collection.graphs()
    assert (collection.title, collection.targets) == ("TINY", (1, -1))
    assert (a.node_attributes, a.edge_attributes) == ({"label": ("C", "N", "C")}, {"label": (0, 1)})
    assert (b.edges.tolist(), b.features, b.edge_labels, b.notes) == ([[0, 1]], "label", None, ())


def test_a_data_folder_offers_folders_and_zips(tmp_path):
    (tmp_path / "ONE/raw").mkdir(parents=True)
    (tmp_path / "ONE/raw/ONE_A.txt").write_text("1, 2")
    (tmp_path / "ONE/raw/ONE_graph_indicator.txt").write_text("1\n1")
    (tmp_path / "TINY.zip").write_bytes(tu_zip())
    (tmp_path / "other").mkdir()
    found = datasets.in_folder(tmp_path)
    assert {name: read_path(path).count for name, path in found.items()} == {
        "ONE": 1,
        "TINY.zip": 2,
    }


def test_download(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("PYG_HOME", str(tmp_path))
    monkeypatch.setenv("GNNVIZ_TU_URL", mirror)
    assert datasets.download("TINY").count == 2
    for name, message in [
        ("NOPE", "has no NOPE"),
        ("BROKEN", "not a data set's zip"),
        ("../TINY", "not a data set's name"),
    ]:
        with pytest.raises(InputError, match=message):
            datasets.download(name)
    assert [path.name for path in (tmp_path / "gnnviz").iterdir()] == ["TINY.zip"]

    monkeypatch.setenv("GNNVIZ_TU_URL", f"http://127.0.0.1:{free_port()}")
    assert datasets.download("TINY").count == 2
    with pytest.raises(InputError, match="may be offline"):
        datasets.download("MUTAG")


def test_a_download_goes_through_the_proxy(tmp_path, monkeypatch):
    asked = []

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(tu_zip())

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        mirror = f"http://127.0.0.1:{free_port()}"  # where nothing listens
        for name, value in {"PYG_HOME": tmp_path, "GNNVIZ_TU_URL": mirror, "no_proxy": ""}.items():
            monkeypatch.setenv(name, str(value))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.server_port}")
        assert datasets.download("TINY").count == 2
    assert asked == [f"{mirror}/TINY.zip"]
