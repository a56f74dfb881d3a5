"""What people paste from code, and input that can be read in several ways."""

import pickle

import networkx as nx
import numpy as np
import pytest
import torch

from gnnviz import InputError
from gnnviz.formats import AmbiguousError
from tests.support.reading import edges, pairs, read, short

PAW = [(0, 1), (1, 2), (2, 0), (2, 3)]
INDEX = torch.tensor(PAW + [(v, u) for u, v in PAW]).t()
MATRIX = nx.to_numpy_array(nx.Graph(PAW))


@pytest.mark.parametrize(
    "content",
    [
        repr(PAW),
        repr(set(PAW)),
        repr(tuple(PAW)),
        repr(PAW)[1:-1],
        "(0, 1)\n(1, 2)\n(2, 0)\n(2, 3)",
        "{{0, 1}, {1, 2}, {2, 0}, {2, 3}}",
        repr([(np.int64(u), np.int64(v)) for u, v in PAW]),
        repr([(u, v, 0.5) for u, v in PAW]),
        repr([(u, v, {"weight": 2}) for u, v in PAW]),
        repr(nx.Graph(PAW).edges),
        repr(nx.Graph(PAW).edges(data=True)),
        repr(nx.Graph(PAW).adj),
        f"edges = {PAW}  # a paw",
        f"edges: list[tuple[int, int]] = {PAW}",
        f">>> list(G.edges)\n{PAW}",
        f"In [3]: G.edges()\nOut[3]: {PAW}",
        f"import networkx as nx\nG = nx.Graph()\nG.add_edges_from({PAW})",
        "G = nx.Graph()\n" + "\n".join(f"G.add_edge({u}, {v}, weight=2)" for u, v in PAW),
        f"const edges = {[list(pair) for pair in PAW]};",
        repr(np.array(PAW)),
        str(np.array(PAW)),
        repr(INDEX),
        repr(INDEX).replace(")", ", device='cuda:0')"),
        str(INDEX.numpy()),
        f"edge_index = torch.tensor({INDEX.tolist()}, dtype=torch.long)",
        f"torch.tensor({PAW}).t().contiguous()",
        f"Data(edge_index=torch.LongTensor({INDEX.tolist()}), num_nodes=4)",
        "{0: [1, 2], 1: [0, 2], 2: [0, 1, 3], 3: [2]}",
        "graph = {\n  '0': {'1', '2'},\n  '1': {'2'},\n  '2': {'3'},\n  '3': set(),\n}",
        "defaultdict(<class 'list'>, {0: [1, 2], 1: [2], 2: [3]})",
        "{0: [(1, 5), (2, 7)], 1: [(2, 1)], 2: [(3, 2)]}",
        "[[1, 2], [0, 2], [0, 1, 3], [2]]",
        str(MATRIX),
        repr(MATRIX.astype(bool)),
        repr(torch.tensor(MATRIX)),
        f"A = np.array({MATRIX.tolist()})",
        "A = [0 1 1 0; 1 0 1 0; 1 1 0 1; 0 0 1 0];",
        "0110\n1010\n1101\n0010",
    ],
    ids=short,
)
def test_code(content):
    graph = read(content)
    assert (len(graph), edges(graph)) == (4, pairs("0-1 1-2 2-0 2-3"))


def test_an_edge_index_has_the_nodes_that_no_edge_names():
    graph = read("tensor([[0, 3, 3], [3, 0, 1]])")
    assert (graph.names, edges(graph)) == (("0", "1", "2", "3"), pairs("0-3 1-3"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[(0, 1), (1, len('ab'))]", "would have to be run"),
        ("[(i, i) for i in range(3)]", "would have to be run"),
        (str(np.eye(50)), "not printed"),
        ("Data(x=[34, 34], edge_index=[2, 156], y=[34])", "only the shapes"),
        ("[(0, 1), (1, 2)", "expected a value, not the end"),
        ("[[0, 1, -1], [1, 2, 0]]", "whole numbers from 0"),
    ],
    ids=short,
)
def test_code_that_holds_no_graph(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_code_is_never_run(tmp_path):
    with pytest.raises(InputError):
        read(f"[(0, open({str(tmp_path / 'made')!r}, 'w'))]")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("content", "readings"),
    [
        ("0 1\n1 1", {"matrix": "0-1 1-1", "edge-list": "0-1 1-1"}),
        ("0 2\n3 0", {"matrix": "0-1", "edge-list": "0-2 3-0"}),
        ("[[1, 2], [3, 4]]", {"pairs": "1-2 3-4", "edge-index": "1-3 2-4"}),
        ("3 2\n1 2\n1 3", {"edge-list-header": "1-2 1-3", "edge-list": "3-2 1-2 1-3"}),
        ("0 1 2\n1 2\n2 3", {"adjacency-list": "0-1 0-2 1-2 2-3", "edge-list": "0-1 1-2 2-3"}),
        (
            "Wer,Wen\na,b\nb,c",
            {"edge-list-header": "a-b b-c", "edge-list": "Wer-Wen a-b b-c"},
        ),
        ("CC", {"smiles": "0-1", "graph6": "0-3"}),
    ],
    ids=short,
)
def test_doubt_is_put_to_the_user(content, readings):
    with pytest.raises(AmbiguousError) as raised:
        read(content)
    assert pickle.loads(pickle.dumps(raised.value)).choices.keys() == readings.keys()
    for key, expected in readings.items():
        assert edges(read(content, format=key)) == pairs(expected)
