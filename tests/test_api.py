"""The Python API's inputs, and the command line over it."""

import doctest
import io
import json
import socket
import subprocess
import sys
from importlib import import_module

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric.data import Data
from torch_geometric.utils import from_networkx

import gnnviz
from gnnviz import InputError, ModelSpec
from gnnviz.cli import main
from gnnviz.formats import FORMATS


def test_docstring_examples():
    for name in ("wl", "compare", "census"):
        failed, attempted = doctest.testmod(import_module(f"gnnviz.api.{name}"))
        assert (failed, attempted > 0) == (0, True)
    assert import_module("gnnviz.api.public").__all__ == gnnviz.__all__


def test_pyg_data_uses_x_and_edge_attr():
    graph = nx.karate_club_graph()
    data = from_networkx(nx.Graph(graph.edges))
    assert gnnviz.wl(data, graph).isomorphic
    assert gnnviz.wl(data).notes == ()
    edge_index = torch.tensor([[0, 1, 1, 2], [1, 0, 2, 1]])
    path = Data(torch.tensor([[1.0], [1.0], [2.5]]), edge_index, torch.tensor([0, 0, 1, 1]))
    assert gnnviz.wl(path).classes == (2, 3)
    assert gnnviz.wl(path, features="uniform").classes == (1, 3)
    assert gnnviz.wl(path, features="uniform", edge_labels="none").classes == (1, 2)
    assert (
        "Read as directed" in gnnviz.wl(Data(edge_index=edge_index[:, ::2], num_nodes=3)).notes[0]
    )


def test_attributes_are_not_features_until_asked_for():
    club = nx.karate_club_graph()
    assert [gnnviz.wl(club, features=f).classes[0] for f in (None, "club", "degree")] == [1, 2, 11]
    assert gnnviz.wl(club).notes == ("Edge values not used: 'weight'.",)


def test_numpy_integers_are_whole_numbers():
    two = np.int64(2)
    result = gnnviz.compare(
        "p4", "claw", gnnviz.preset("pna", width=4 * two, towers=two), layers=two, seed=two
    )
    assert result.embeddings[2][0].shape == (4, 8)


def test_nodes_are_named_as_in_the_graph():
    graph = nx.path_graph(["x", 1, "1", (2, 3)])
    assert gnnviz.compare(graph, nodes=("x", (2, 3))).verdict == "isomorphic"
    assert gnnviz.compare(graph, nodes=("x", "1")).verdict == "separated"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gnnviz.wl([(0, 1)]), "not a list"),
        (lambda: gnnviz.wl("karate", features="colour"), "Attributes found: 'club'"),
        (lambda: gnnviz.wl(Data(torch.tensor([[float("nan")]]))), "NaN"),
        (lambda: gnnviz.wl(Data(torch.ones(2, 1), torch.tensor([[0], [5]]))), "names node 5"),
        (lambda: gnnviz.wl(Data(torch.ones(2, 1)), Data(torch.ones(2, 3))), "length 1 and 3"),
        (lambda: gnnviz.compare("p3"), "Give two graphs"),
        (lambda: gnnviz.compare("p3", "p4", nodes=(0, 9)), "Graph B has no node '9'"),
        (lambda: gnnviz.preset("pna", towers=3), "does not split into 3 towers"),
        (lambda: gnnviz.preset("pna", scalers=["alpha=2"]), "from -1 to 1"),
        (lambda: gnnviz.preset("gcn", epsilon=1), "does not take the option epsilon"),
        (lambda: gnnviz.preset("gin", depth=3), "no field 'depth'"),
        (lambda: ModelSpec(aggregators=()), "takes one aggregator"),
        (lambda: ModelSpec(family="pna", aggregators=()), "at least one"),
    ],
)
def test_bad_arguments_name_their_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.fixture
def run(capsys):
    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def holds(output, **expected):
    status, out, err = output
    assert (status, err) == (0, "")
    assert {key: json.loads(out)[key] for key in expected} == expected


def test_json(run, tmp_path):
    (file := tmp_path / "two.g6").write_text("Bw\nDQc\n")
    holds(run("info", f"{file}@1", "--json"), graphs=2, nodes=5, edges=4, notes=[])
    holds(run("wl", "karate", "--json"), classes=[1, 11, 27])
    holds(run("wl", "c6", "c3+c3", "--json"), classes=[1], separated_at=None, isomorphic=False)
    holds(run("wl", file, "c3", "--json"), isomorphic=True)
    holds(
        run("compare", "moved-leaf@0", "moved-leaf@1", "--model", "gcn", "--layers", 2, "--json"),
        verdict="architecture-limit",
        wl=2,
        ideal=None,
        model=None,
        classes=[1, 1, 1],
    )
    holds(run("compare", "p4", "claw", "--model", "gcn", "--features", "degree", "--json"), model=0)


def test_the_readers_options(run, tmp_path):
    (edges := tmp_path / "edges.csv").write_text("source,target\na,b\nb,c\n")
    (nodes := tmp_path / "nodes.csv").write_text("id,side\na,x\nb,x\nc,y\n")
    title = FORMATS["edge-list"].title
    holds(run("info", edges, "--nodes", nodes, "--json"), node_attributes=["side"], format=title)
    holds(run("wl", edges, "--nodes", nodes, "--features", "side", "--json"), classes=[2, 3])
    assert gnnviz.load(edges, nodes=nodes).node_attributes == {"side": ("x", "x", "y")}
    assert run("info", edges, "--format", "graph6")[0] == 2
    (table := tmp_path / "set.csv").write_text("graph6,a,b\nBw,0,1\nBg,1,0\n")
    holds(run("census", table, "--target", "b", "--json"), graphs=2, unseparated=0)
    assert "'c'" in run("train", table, "--target", "c")[2]


def test_standard_input_serves_both_graphs(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Bw\nBg\n")))
    holds(run("wl", "-", "-@1", "--json"), separated_at=1)


def test_a_round_limit_does_not_claim_never(run):
    assert "has not told them apart by round 1" in run("wl", "p6", "p3+c3", "--layers", 1)[1]


def test_two_mutag_molecules(run, data):
    folder = data / "tu/MUTAG"
    holds(run("info", folder, "--json"), graphs=188, nodes=17, edges=19)
    status, out, _ = run("compare", f"{folder}@0", f"{folder}@1", "--edge-labels", "label")
    assert status == 0
    assert "separated: Tells them apart from layer 0" in out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["info", "karat"], "Did you mean karate?"),
        (["info", "c6@3"], "no graph 3"),
        (["info", "k99999"], "the limit is 1,000,000"),
        (["wl", "c6", "--layers", "-1"], "from 0 to"),
        (["wl", "c6", "--edge-labels", "bond"], "No edge has an attribute 'bond'"),
        (["compare", "c6", "c5", "--model", "gta"], "no model 'gta'"),
        (["compare", "c6", "c5", "--layers", "99"], "from 0 to 32"),
        (["compare", "c6", "c5", "--device", "tpu"], "'tpu' is not available"),
        (["compare", "c6"], "Give two graphs"),
        (["--data", "no-such-folder"], "needs a folder"),
    ],
)
def test_bad_input_exits_2_with_one_line(run, words, message):
    status, out, err = run(*words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_name_that_the_terminal_cannot_show(tmp_path, monkeypatch):
    (file := tmp_path / "a.csv").write_text("source,target,größe\x7f\n1,2,3", "utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    assert main(["info", str(file)]) == 0
    assert rb"gr\xf6\xdfe\x7f" in sys.stdout.buffer.getvalue()


def test_a_busy_port(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = run("serve", "--port", taken.getsockname()[1])
    assert status == 2
    assert "Cannot listen" in err


def test_a_command_without_a_model_loads_neither_torch_nor_the_ui():
    code = (
        "import sys; from gnnviz.cli import main; main(['wl', 'c6', 'c3+c3']);"
        "main(['info', 'karate']);"
        "sys.exit(bool({'torch', 'streamlit', 'plotly'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
