"""What is written comes back, and any input gives a graph or a message."""

import gzip
import io
import json
import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gnnviz import InputError
from gnnviz.formats import FORMATS, WRITERS
from gnnviz.graphs.build import build
from gnnviz.graphs.convert import from_networkx
from gnnviz.graphs.pairs import PairKind
from tests.support.graphs import random_graph, tu_zip
from tests.support.reading import edges, encoded, named, read, read_all
from tests.test_format_collections import GIN, ogb
from tests.test_format_dialects import NAMED, NUMBERED
from tests.test_molecules import sdf

AWKWARD = [
    *("", " ", "0", "1", "01", "1.0", "-1", "1e3", "1,5", "NA", "nan", "source", "target", "id"),
    *("#a", "%", "//", "=1+1", "->", "---", '"', "a,b", "a;b", "a\tb", "a\nb", "\\u0041", "\\e"),
    *("{}", "[1, 2]", "<a>", "&amp;", "```", "CCO", "smiles", "type", "x", "y", "pos", "label"),
    *("東京", "e\u0301", "é", "２", "graph {", "*Vertices", "p edge 1 1", "n0", "n1", "name"),
    *("# a", '#"', "%a", "a # b", "a // b", "[,1]", "sep=", "a;-b", "+1", "→", "undirected", "\\"),
]
TEXT = st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["C"]), max_size=4)
NUMBER = st.integers(-9, 2**53) | st.floats(-1e300, 1e300)
VALUE = st.none() | TEXT | NUMBER


@st.composite
def graphs(draw, value):
    names = draw(st.lists(TEXT, min_size=1, max_size=6, unique=True))
    node = st.integers(0, len(names) - 1)
    pairs = draw(st.lists(st.tuples(node, node), max_size=8))

    def column(item, count):
        return st.lists(item, min_size=count, max_size=count)

    def columns(count):
        return draw(st.dictionaries(TEXT, column(value, count), max_size=2))

    nodes = columns(len(names))
    return build(
        names,
        pairs,
        node_attributes=nodes,
        edge_attributes=columns(len(pairs)),
        features=next(iter(nodes), None),
        pair_kind=draw(st.sampled_from([PairKind.EDGES, PairKind.ARCS])),
        positions=draw(st.none() | column(st.tuples(*[st.integers(0, 700)] * 2), len(names))),
    )


def edge_values(graph):
    """Each edge with its values, as often as it occurs."""
    kind, columns = tuple if graph.directed else frozenset, graph.edge_attributes
    return Counter(
        (kind(graph.names[v] for v in edge), frozenset((k, columns[k][i]) for k in columns))
        for i, edge in enumerate(graph.edges.tolist())
    )


@settings(max_examples=150)
@given(graphs(VALUE | st.lists(NUMBER, min_size=1, max_size=2)))
def test_graphml_keeps_everything(graph):
    back = read(WRITERS["graphml"].write(graph))
    assert (back.names, back.features) == (graph.names, graph.features)
    assert back.node_attributes == graph.node_attributes
    assert edges(back) == edges(graph)
    assert edge_values(back) == edge_values(graph)
    assert np.array_equal(back.positions, graph.positions)


@settings(max_examples=150)
@given(graphs(VALUE))
def test_an_edge_list_keeps_names_and_edge_values(graph):
    back = read(WRITERS["edge-list"].write(graph))
    assert (set(back.names), edges(back)) == (set(graph.names), edges(graph))
    assert edge_values(back) == edge_values(graph)


@pytest.mark.parametrize("seed", range(12))
def test_networkx_reads_what_is_written(seed):
    source = random_graph(seed, 130)
    graph = from_networkx(source)
    written = {key: writer.write(graph) for key, writer in WRITERS.items()}
    assert written["graph6"] == nx.to_graph6_bytes(source)
    for data in written.values():
        assert (len(read(data)), edges(read(data))) == (len(source), named(source))
    other = nx.read_graphml(io.BytesIO(written["graphml"]), node_type=int)
    assert (other.nodes, other.adj) == (source.nodes, source.adj)


def check(content, **options):
    try:
        found = read_all(content, **options)
        graphs = [found.pick(i) for i in range(min(found.count, 3))]
    except InputError:
        return
    for graph in graphs:
        assert ((graph.edges >= 0) & (graph.edges < len(graph))).all()
        assert graph.directed or (graph.edges[:, 0] <= graph.edges[:, 1]).all()
        assert graph.positions is None or np.isfinite(graph.positions).all()


SAMPLES = [
    *map(encoded, [*NUMBERED.values(), *NAMED.values()]),
    b'<gexf><graph><attributes class="node"><attribute id="0" type="float"/></attributes><nodes>'
    b'<node id="a"><attvalues><attvalue for="0" value="1"/></attvalues><position x="1" y="2"/>'
    b'</node></nodes><edges><edge source="a" target="b" weight="1"/></edges></graph></gexf>',
    WRITERS["graphml"].write(build("ab", [(0, 1)], node_attributes={"h": [[1, 2], "a"]})),
    b"%%MatrixMarket matrix array real symmetric\n2 2\n0\n1\n0\n",
    b"edge_index = torch.tensor([[0, 1, 1], [1, 0, 2]], dtype=torch.long).t()",
    b"{0: [(1, 5)], 1: {2: {'w': 1}}, 2: []}",
    b"[0 1 1; 1 0 1; 1 1 0]",
    b'{"nodes": [{"id": 0}, {"id": 1}], "adjacency": [[{"id": 1}], []]}',
    b"smiles,y\nCCO,1\nc1ccccc1,0\n",
    b"graph6,y\nBg,1\n:Fa@x^,0\n",
    b"CC(=O)O acid\nC1CC1\n",
    b">>graph6<<DQc\n:Fa@x^\n",
    gzip.compress(b"1 2\n2 3", mtime=0),
    tu_zip(),
    ogb(),
    GIN.encode(),
    b"&DI?AO?\n",
    b"3 2 011 2\n3 1 2 5\n1 1 1 5 3 7\n1 1 2 7\n",
    b'{"edges": [[0, 1], [1, 2]], "features": {"0": "a", "1": "b"}}',
    b"name;smiles;y\na;CCO;1,250\nb;C/C=C/[C@H](N)O;>3\n",
    sdf([("C/C=C/O", {"_Name": "a", "y": "1.5"})]).encode(),
]
PIECES = [
    *(bytes([code]) for code in b" \t\n,;:\"'#%*{}[]()<>/=-.01a~\\\xff"),
    *(b"-1", b"1e999", b"nan", b"null", b"[]", b"{}", b"99999", b"9" * 30, b"9" * 400, b"9" * 5000),
    *(piece.encode() for piece in ("²", "٣", "\u2028", "\xa0", "\\ud800")),
]


CHOICES = [
    ("header", [0, 1, 2, 5]),
    ("separator", [" ", ",", ";", "1"]),
    ("decimal", ".,"),
    ("ends", ["1,2", "3,1", "source,target"]),
    ("molecules", ["1", "2", "smiles"]),
    ("names", ["1", "name", ""]),
    ("target", ["2", "y"]),
    ("encoding", ["utf-16", "gbk"]),
]


def mutated(data, rng):
    for _ in range(rng.choice([1, 1, 2, 4])):
        start, other = rng.randrange(len(data) + 1), rng.choice([data, rng.choice(SAMPLES)])
        place = rng.randrange(len(other) + 1)
        piece = rng.choice([b"", rng.choice(PIECES), rng.choice(PIECES), other[place : place + 15]])
        data = data[:start] + piece + data[start + rng.choice([0, 1, 1, 3, 12, 999]) :]
    return data


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_damaged_files(seed):
    rng = random.Random(seed)
    for sample in SAMPLES * 4:
        check(mutated(sample, rng))
        check(mutated(sample, rng), format=rng.choice(list(FORMATS)))
        check(mutated(sample, rng), **{k: rng.choice(v) for k, v in rng.sample(CHOICES, 2)})
    for _ in range(50):
        check("a b\nb c", nodes=mutated(b'id,h,x,y\na,"[1, 2]",0,1\nb,,1,0\nc,,2,2', rng))


KEYS = "id name source target x y pos data nodes edges elements adjacency graph parent directed"
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | st.floats() | st.text("a", max_size=1),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner)
    ),
    max_leaves=8,
)


@pytest.mark.slow
@settings(max_examples=400)
@given(
    st.binary(max_size=30)
    | st.text(' \t\n,;"#{}[]01ab~?-.', max_size=30)
    | JSON.map(json.dumps)
    | st.fixed_dictionaries({"nodes": st.lists(JSON), "edges": st.lists(JSON, max_size=2)}).map(
        json.dumps
    )
)
def test_arbitrary_input(content):
    check(content)
