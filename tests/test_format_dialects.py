"""Graph files as other programs and collections write them."""

import io
import json

import networkx as nx
import numpy as np
import pandas as pd
import pydot
import pytest
import scipy.io

from tests.support.graphs import random_graph
from tests.support.reading import edges, named, pairs, read, read_all, short

# Each is a triangle of 1, 2 and 3, with 4 joined to 3.
NUMBERED = {
    "snap": "# Directed graph (each unordered pair of nodes is saved once): x.txt\n"
    "# Nodes: 4 Edges: 4\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n3\t1\n3\t4\n",
    "snap signed": "1,2,4,1289241911.72836\n2,3,2,1289241941.5\n3,1,1,1289243140.3\n3,4,-7,12.3\n"
    "2,1,1,1289243141.5\n",
    "snap temporal": "1 2 1082040961\n2 3 1082155839\n3 1 1082414391\n"
    "3 4 1082439619\n1 2 1082439756",
    "snap musae": "id_1,id_2\n1,2\n2,3\n3,1\n3,4\n",
    "snap twitch": "numeric_id_1,numeric_id_2\n1,2\n2,3\n3,1\n3,4\n",
    "snap reddit": "SOURCE_SUBREDDIT\tTARGET_SUBREDDIT\tPOST_ID\tPROPERTIES\n"
    "1\t2\t1u4\t3.0,2.0\n2\t3\t1u5\t1.0,2.0\n3\t1\t1u6\t1.0,0.5\n3\t4\t1u7\t1.0,0.5\n",
    "konect": "% sym unweighted\n% 4 4 4\n1 2 \n2 3 \n3 1 \n3 4 \n",
    "konect timed": "% asym positive\n1\t2 1 100\n2\t3 1 200\n3\t1 2 300\n3\t4 1 400\n2\t1 1 500",
    "konect partly timed": "% sym positive\n1 2 1 100\n2 3 1\n3 1 2 300\n3 4 1 400\n1 2 1 5\n",
    "network repository": "% x\n1,2,1\n2,3,1\n3,1,1\n3,4,1\n2,1,1\n",
    "netzschleuder": "# source, target, weight\n1,2,1\n2,3,1\n3,1,1\n3,4,5\n",
    "sociopatterns": "t\ti\tj\tCi\tCj\n20\t1\t2\tA\tB\n40\t2\t3\tB\tB\n"
    "60\t3\t1\tB\tA\n80\t3\t4\tB\tA\n",
    "gephi": "Source,Target,Type,Id,Label,timeset,Weight\n1,2,Undirected,0,,,1\n"
    "2,3,Undirected,1,,,1\n3,1,Undirected,2,,,1\n3,4,Undirected,3,,,2\n",
    "gephi matrix": ";1;2;3;4\n1;0;1;1;0\n2;1;0;1;0\n3;1;1;0;1\n4;0;0;1;0\n",
    "neo4j": ":START_ID,:END_ID,:TYPE\n1,2,KNOWS\n2,3,KNOWS\n3,1,KNOWS\n3,4,KNOWS\n",
    "id first": "id,u,v\n10,1,2\n11,2,3\n12,3,1\n13,3,4\n",
    "id first, things": "edge_id,source_airport,target_airport\n10,1,2\n11,2,3\n12,3,1\n13,3,4\n",
    "r write.csv": '"","V1","V2"\n"1",1,2\n"2",2,3\n"3",3,1\n"4",3,4\n',
    "r write.table": '"V1" "V2"\n"1" 1 2\n"2" 2 3\n"3" 3 1\n"4" 3 4\n',
    "r printed edges": "     [,1] [,2]\n[1,]    1    2\n[2,]    2    3\n"
    "[3,]    3    1\n[4,]    3    4\n",
    "r matrix": '"","V1","V2","V3","V4"\n"1",0,1,1,0\n"2",1,0,1,0\n"3",1,1,0,1\n"4",0,0,1,0\n',
    "r printed matrix": "     [,1] [,2] [,3] [,4]\n[1,]    0    1    1    0\n"
    "[2,]    1    0    1    0\n"
    "[3,]    1    1    0    1\n[4,]    0    0    1    0\n",
    "short header": "source target\n1 2 0.5\n2 3 1\n3 1 1\n4 3 2\n",
    "pandas": ",0,1\n0,1,2\n1,2,3\n2,3,1\n3,3,4\n",
    "pandas printed": "   source  target\n0       1       2\n1       2       3\n2       3       1\n"
    "3       3       4\n",
    "markdown": "| from | to |\n|---|:--|\n| 1 | 2 |\n| 2 | 3 |\n| 3 | 1 |\n| 3 | 4 |\n",
    "sizes first": "4 4 4\n1 2\n2 3\n3 1\n3 4\n",
    "adjacency list": "1: 2 3\n2: 1 3\n3: 1 2 4\n4: 3\n",
    "matrix market": "%%MatrixMarket matrix coordinate real symmetric\n%----\n% kind: x\n"
    "4 4 5\n1 1 2.5\n2 1 -1e-3\n3 1 .5\n3 2 1\n4 3 1\n",
    "matrix market, one %": "%MatrixMarket matrix coordinate pattern symmetric\n"
    "4 4 4\n2 1\n3 2\n3 1\n4 3",
    "dimacs": "c FILE: x\nc\np edge 4 8\ne 1 2\ne 2 1\ne 2 3\ne 3 2\ne 1 3\ne 3 1\ne 3 4\ne 4 3\n",
    "dimacs col": "c x\np col 4 4\nn 1 5\ne 1 2\ne 2 3\ne 3 1\ne 3 4\n",
    "dimacs roads": "c 9th\np sp 4 4\nc graph\na 1 2 803\na 2 3 15\na 3 1 7\na 3 4 9\n",
    "dimacs flow": "p max 4 4\nn 1 s\nn 4 t\na 1 2 8\na 2 3 1\na 3 1 7\na 3 4 9\n",
    "metis": "% x\n4 4\n2 3\n1 3\n1 2 4\n3\n",
    "metis, weighted": "4 4 011\n9 2 5 3 5\n9 1 5 3 5\n9 1 5 2 5 4 7\n9 3 7\n",
    "pace": "c x\np tw 4 4\n1 2\n2 3\n3 1\n3 4\n",
    "pajek": "*Vertices 4\n*Arcs\n*Edges\n1 2 1\n2 3 1 c Blue\n3 1\n3 4 2\n",
    "pajek matrix": "*Network x\n*Vertices 4\n*Matrix\n0 1 1 0\n1 0 1 0\n1 1 0 1\n0 0 1 0\n",
    "pajek project": "*Network a.net\n*Vertices 4\n*Edgeslist\n1 2 3\n3 2 4\n\n"
    "*Partition a.clu\n*Vertices 4\n1\n1\n2\n2\n",
    "gml": 'Creator "x on Fri"\ngraph\n[\n directed 0\n'
    + "".join(f" node\n [\n id {v}\n ]\n" for v in "1234")
    + "".join(f" edge [ source {u} target {v} ]\n" for u, v in ("12", "23", "31", "34", "21"))
    + "]\n",
    "dot": '/* x */ strict digraph "G 1" { rankdir=LR; node [shape=box]\n'
    '1:n -> 2:s:e -> 3 [label=<<b>x</b>>]; subgraph cluster_0 { label="a"; 3 -> {1; 4} } }',
    "vis.js": "var data = {nodes: [{id: 1}, {id: 2}, {id: 3}, {id: 4}], edges: [{from: 1, to: 2},"
    " {from: 2, to: 3}, {from: 3, to: 1}, {from: 3, to: 4},]};",
    "json lines": "\n".join(
        f'{{"source": {u}, "target": {v}}}' for u, v in ("12", "23", "31", "34")
    ),
    "cytoscape desktop": json.dumps(
        {
            "format_version": "1.0",
            "data": {"name": "x"},
            "elements": {
                "nodes": [{"data": {"id": f"7{v}", "name": v, "SUID": 1}} for v in "1234"],
                "edges": [
                    {"data": {"id": u + v, "source": f"7{u}", "target": f"7{v}"}}
                    for u, v in ("12", "23", "31", "34")
                ],
            },
        }
    ),
}

# The same, with names.
NAMED = {
    "id first": "id,who,whom\n1,Ann,Bob\n2,Bob,Cy\n3,Cy,Ann\n4,Cy,Dee\n",
    "short header": "source target\nAnn Bob 0.5\nBob Cy 1\nCy Ann 1\nDee Cy 2\n",
    "sif": "Ann\tpp\tBob\nBob\tpp\tCy\nCy\tpd\tAnn\nCy\tpp\tDee\n",
    "tgf": "1 Ann\n2 Bob\n3 Cy\n4 Dee\n#\n1 2 knows well\n2 3\n3 1\n3 4\n",
    "string": "#node1\tnode2\tnode1_string_id\tscore\nAnn\tBob\tp1\t0.9\nBob\tCy\tp2\t0.8\n"
    "Cy\tAnn\tp3\t0.7\nCy\tDee\tp3\t0.9\n",
    "string links": "protein1 protein2 combined_score\nAnn Bob 490\nBob Cy 198\n"
    "Cy Ann 1\nCy Dee 6\n",
    "biogrid": "Official Symbol Interactor A\tOfficial Symbol Interactor B\n"
    "Ann\tBob\nBob\tCy\nCy\tAnn\nCy\tDee\n",
    "nodexl": "Vertex 1,Vertex 2,Color\nAnn,Bob,red\nBob,Cy,\nCy,Ann,\nCy,Dee,\n",
    "triples": "head,relation,tail\nAnn,r,Bob\nBob,r,Cy\nCy,s,Ann\nCy,r,Dee\n",
    "arrows": "Ann -> Bob\nBob -> Cy\nCy -> Ann\nCy -> Dee\n",
    "dashes": "Ann -- Bob\nBob -- Cy\nCy -- Ann\nCy -- Dee\n",
    "upper triangle": "name,Ann,Bob,Cy,Dee\nAnn,,1,1,\nBob,,,1,\nCy,,,,1\nDee,,,,\n",
    "names last": "Ann,Bob,Cy,Dee,\n0,1,1,0,Ann\n1,0,1,0,Bob\n1,1,0,1,Cy\n0,0,1,0,Dee\n",
    "remarks": ",Ann,Bob,Cy,Dee,Note\nAnn,0,1,1,0,ok\nBob,1,0,1,0,\nCy,1,1,0,1,ok\nDee,0,0,1,0,\n",
    "shuffled columns": ",Dee,Ann,Bob,Cy\nAnn,0,0,1,1\nBob,0,1,0,1\nCy,1,1,1,0\nDee,0,0,0,1\n",
    "pajek": '*Vertices 4\n1 "Ann" 0.1 0.2 0.5 ic Red\n2 "Bob" 0.3 0.2 0.5\n3 Cy 0.5 0.9 0.5\n'
    '4 "Dee" 0.9 0.9 0.5\n*Arcs :1 "likes"\n1 2\n2 3\n*Arcs :2 "hates"\n3 1\n3 4\n',
    "d3 by place": '{"nodes": [{"name": "Ann"}, {"name": "Bob"}, {"name": "Cy"}, {"name": "Dee"}],'
    '"links": [{"source": 0, "target": 1}, {"source": 1, "target": 2},'
    '{"source": 2, "target": 0}, {"source": 2, "target": 3}]}',
    "json graph format": '{"graph": {"nodes": {"Ann": {}, "Bob": {}, "Cy": {}, "Dee": {}}, "edges":'
    '[{"source": "Ann", "target": "Bob"}, {"source": "Bob", "target": "Cy"},'
    '{"source": "Cy", "target": "Ann"}, {"source": "Cy", "target": "Dee"}]}}',
    "yed groups": '<?xml version="1.0"?><graphml xmlns="http://graphml.graphdrawing.org/xmlns" '
    'xmlns:y="http://www.yworks.com/xml/graphml">'
    '<key for="node" id="d6" yfiles.type="nodegraphics"/>'
    '<graph edgedefault="directed" id="G"><node id="n0" yfiles.foldertype="group"><graph id="n0:">'
    + "".join(
        f'<node id="n0::n{i}"><data key="d6"><y:ShapeNode><y:NodeLabel>{name}</y:NodeLabel>'
        "</y:ShapeNode></data></node>"
        for i, name in enumerate(("Ann", "Bob", "Cy", "Dee"))
    )
    + "</graph></node>"
    + "".join(f'<edge source="n0::n{u}" target="n0::n{v}"/>' for u, v in ("01", "12", "20", "23"))
    + "</graph></graphml>",
}


@pytest.mark.parametrize("name", NUMBERED)
def test_numbered_nodes(name):
    graph, loop = read(NUMBERED[name]), " 1-1" if name == "matrix market" else ""
    assert (len(graph), edges(graph)) == (4, pairs("1-2 2-3 3-1 3-4" + loop))


@pytest.mark.parametrize("name", NAMED)
def test_named_nodes(name):
    graph = read(NAMED[name])
    assert (len(graph), edges(graph)) == (4, pairs("Ann-Bob Bob-Cy Cy-Ann Cy-Dee"))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("% bip unweighted\n1 1\n1 2\n2 1\n", "L1-R1 L1-R2 L2-R1"),
        (",x,y,z\na,1,0,1\nb,0,1,1\n", "a-x a-z b-y b-z"),
        ("A pp B\nA pp C\nA pd D", "A-B A-C A-D"),
        ("*Vertices 3 1\n*Matrix\n1 1\n", "1-2 1-3"),
    ],
    ids=short,
)
def test_two_modes(content, expected):
    assert edges(read(content)) == pairs(expected)


def _written(write):
    def text(graph):
        write(graph, file := io.BytesIO())
        return file.getvalue()

    return text


LIBRARIES = {
    "graphml": _written(nx.write_graphml),
    "gexf": _written(nx.write_gexf),
    "gml": _written(nx.write_gml),
    "pajek": _written(nx.write_pajek),
    "adjlist": _written(nx.write_adjlist),
    "sparse6": nx.to_sparse6_bytes,
    "dot": lambda g: nx.nx_pydot.to_pydot(g).to_string(),
    "cytoscape": lambda g: json.dumps(nx.cytoscape_data(g)),
    "adjacency_data": lambda g: json.dumps(nx.adjacency_data(g)),
    "dict of lists": lambda g: repr(nx.to_dict_of_lists(g)),
    "dict of dicts": lambda g: repr(nx.to_dict_of_dicts(g)),
    "pandas matrix": lambda g: nx.to_pandas_adjacency(g).to_csv(),
    "printed pandas matrix": lambda g: nx.to_pandas_adjacency(g).to_string(),
    "savetxt": _written(lambda g, file: np.savetxt(file, nx.to_numpy_array(g))),
    "printed array": lambda g: str(nx.to_numpy_array(g)),
    "array repr": lambda g: repr(nx.to_numpy_array(g, dtype=np.int8)),
}


def _sample(seed):
    graph = random_graph(seed, 25)
    nx.add_path(graph, range(6), bond="x")
    nx.set_node_attributes(graph, dict(graph.nodes("label", "c")), "kind")
    for _, values in graph.nodes(data=True):
        values.pop("label", None)
    return graph


@pytest.mark.parametrize("name", LIBRARIES)
def test_what_libraries_write(name):
    for graph in map(_sample, range(8)):
        found = read(LIBRARIES[name](graph))
        assert (len(found), edges(found)) == (len(graph), named(graph))
        if name in ("graphml", "gexf", "gml", "dot", "cytoscape", "adjacency_data"):
            assert found.node_attributes["kind"] == tuple(k for _, k in graph.nodes("kind"))


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize("symmetry", ["general", "symmetric"])
def test_what_scipy_writes(dense, symmetry):
    graph = _sample(1)
    matrix = nx.to_scipy_sparse_array(graph, dtype=float)
    scipy.io.mmwrite(file := io.BytesIO(), matrix.toarray() if dense else matrix, symmetry=symmetry)
    assert edges(read(file.getvalue())) == named(nx.relabel_nodes(graph, lambda v: v + 1))


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_long_table_from_pandas(index, separator):
    """Long enough to be parsed as a grid."""
    graph = nx.relabel_nodes(nx.gnm_random_graph(150, 600, 0), lambda v: f"Zoë, #{v}")
    table = pd.DataFrame(graph.edges, columns=["from", "to"]).assign(w=np.arange(600) / 4)
    found = read(table.to_csv(index=index, sep=separator, decimal=",."[separator == ","]))
    assert edges(found) == named(graph)
    assert sorted(found.edge_attributes["w"]) == table.w.tolist()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_dot_is_read_as_pydot_reads_it():
    text = """digraph { // c
        a -> b -> "c d" [color=red, w=2]; "say \\"hi\\"" -> a; 1.5 -> é;
        lone; node [kind=x]; e -> a /* f -> g */ }"""
    (parsed,) = pydot.graph_from_dot_data(text)
    ends = [(e.get_source(), e.get_destination()) for e in parsed.get_edges()]
    bare = [[n[1:-1].replace('\\"', '"') if n[0] == '"' else n for n in pair] for pair in ends]
    assert edges(read(text)) == set(map(frozenset, bare))
    assert "lone" in read(text).names


def test_a_long_metis_file():
    graph = nx.relabel_nodes(nx.gnm_random_graph(5000, 15000, 0), lambda v: v + 1)
    found = read("5000 15000\n" + "\n".join(" ".join(map(str, graph[v])) for v in graph))
    assert (len(found), edges(found)) == (5000, named(graph))


def test_files_of_several_graphs():
    graphs = [nx.path_graph(3), nx.cycle_graph(5)]
    for write in (nx.to_graph6_bytes, nx.to_sparse6_bytes):
        found = read_all(b"".join(write(graph, header=False) for graph in graphs)).graphs()
        assert list(map(edges, found)) == list(map(named, graphs))
    by_key = json.dumps({i: list(graph.edges) for i, graph in enumerate(graphs)})
    assert list(map(edges, read_all(by_key).graphs())) == list(map(named, graphs))


# In each, the first node is at the top left, the second to its right and the third below that.
@pytest.mark.parametrize(
    "content",
    [
        'graph { a [pos="0,9!"]; b [pos="9,9"]; c [pos="9,0"]; a -- b -- c }',
        "*Vertices 3\n1 a 0.1 0.1\n2 b 0.9 0.1\n3 c 0.9 0.9\n*Edges\n1 2",
        "graph [ node [ id 0 graphics [ x 0 y 0 ] ] node [ id 1 graphics [ x 5 y 0 ] ]"
        " node [ id 2 graphics [ x 5 y 5 ] ] ]",
        '{"nodes": [{"id": 1, "x": 0, "y": 0}, {"id": 2, "x": 2, "y": 0},'
        ' {"id": 3, "x": 2, "y": 2}], "links": []}',
        '[{"data": {"id": "a"}, "position": {"x": 0, "y": 0}}, {"data": {"id": "b"}, "position":'
        ' {"x": 7, "y": 0}}, {"data": {"id": "c"}, "position": {"x": 7, "y": 7}}]',
        '<gexf xmlns:viz="v"><graph><nodes>'
        + "".join(
            f'<node id="{x}{y}"><viz:position x="{x}" y="{y}"/></node>'
            for x, y in ("03", "33", "30")
        )
        + "</nodes></graph></gexf>",
        '<graphml xmlns:y="y"><key id="d" for="node" yfiles.type="nodegraphics"/><graph>'
        + "".join(
            f'<node id="{x}{y}"><data key="d"><y:Geometry x="{x}" y="{y}" width="2" height="2"/>'
            "</data></node>"
            for x, y in ("00", "30", "33")
        )
        + "</graph></graphml>",
    ],
    ids=short,
)
def test_positions_are_kept(content):
    a, b, c = read(content).positions
    side = b[0] - a[0]
    assert side > 100
    assert [(b - a).tolist(), (c - b).tolist()] == [[side, 0], [0, side]]
