"""Layers by hand, against worked answers and PyG."""

import json
import shutil
import subprocess

import networkx as nx
import numpy as np
import pytest
import sympy
import torch
from torch_geometric import nn

import gnnviz
from gnnviz.cli import main
from gnnviz.errors import InputError
from gnnviz.studies.by_hand import numerals
from gnnviz.studies.by_hand.exercise import LAYERS
from gnnviz.studies.by_hand.marking import marks
from gnnviz.studies.by_hand.solution import solve
from gnnviz.views.by_hand import figure as by_hand
from gnnviz.views.by_hand.state import ByHandState

X, W = "1 0; 0 1; 2 1; 1 3", "1 -1; 2 -1"


def last(*given, **options):
    return [" ".join(row) for row in gnnviz.layer(*given, **options).exact[-1]]


def test_worked_answers():
    assert last("paw", "gin-0", X) == ["3 2", "3 2", "4 5", "3 4"]
    assert last("paw", "gin-0", X, weights=W, activation="relu") == ["7 0", "7 0", "14 0", "11 0"]
    assert last("paw", "max-1", X) == ["2 1", "2 1", "2 3", "2 3"]
    assert last("paw", "gcn", "0; 0; 0; 12", steps=2) == ["1", "1", "9/4", "9/2"]
    assert np.allclose(gnnviz.layer("paw", "gcn", [0, 0, 0, 12], steps=200).steps[-1], 2)
    assert last("p4", "gcn-sym", [1] * 4)[:2] == ["1/2 + 1/√6", "2/3 + 1/√6"]
    star = gnnviz.layer("claw", "gcn-sym", [1] * 4).steps[1]
    assert np.ravel(star) == pytest.approx([1.3107, 0.8536, 0.8536, 0.8536], abs=5e-5)
    assert last("petersen", "gcn-sym", [1] * 10, steps=3) == ["1"] * 10
    assert [last("c8", "gcn", [1] + [0] * 7, steps=k)[4] for k in (3, 4)] == ["0", "2/81"]
    assert last("claw", "gat", [5] * 4) == ["5"] * 4


def stock(model, w, a):
    def conv(layer, **weights):
        for name, value in weights.items():
            layer.double().get_parameter(name.replace("__", ".")).data = value
        return layer

    if model in ("gin", "gin-0"):
        return lambda x, arcs: nn.GINConv(torch.nn.Identity(), 0.5 * (model == "gin"))(x, arcs) @ w
    if model in ("gcn", "max-1"):
        simple = nn.SimpleConv("mean" if model == "gcn" else "max", combine_root="self_loop")
        return lambda x, arcs: simple(x, arcs) @ w
    if model == "agg:sum":
        return lambda x, arcs: nn.SimpleConv("sum")(x, arcs) @ w
    if model == "gcn-sym":
        return conv(nn.GCNConv(2, 2, bias=False), lin__weight=w.T)
    if model == "sage-mean":
        return conv(nn.SAGEConv(2, 2, bias=False), lin_r__weight=w[:2].T, lin_l__weight=w[2:].T)
    a = torch.tensor(a, dtype=torch.float64).view(2, 1, 1, 2)
    return conv(nn.GATConv(2, 2, bias=False), lin__weight=w.T, att_src=a[0], att_dst=a[1])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("model", LAYERS)
def test_a_fresh_exercise_agrees_with_pyg(model, seed):
    graph = nx.gnm_random_graph(6, 7, seed)
    graph.add_node(6)
    found = gnnviz.layer(graph, model, exercise=seed, activation="relu", steps=2)
    x, w = (
        torch.tensor(matrix_rows, dtype=torch.float64)
        for matrix_rows in (found.steps[0], found.weights)
    )
    assert set(torch.cat([x, w]).ravel().tolist()) <= {-1, 0, 1, 2, 3}
    arcs, layer = torch.tensor(list(graph.to_directed().edges)).T, stock(model, w, found.attention)
    for rows in found.steps[1:]:
        x = layer(x, arcs).relu().detach()
        assert np.allclose(rows, x)
    assert x.any()


def test_numbered_nodes_are_sorted():
    assert last(nx.Graph([(2, 0), (0, 1)]), "gin-0", [1, 10, 100]) == ["111", "11", "101"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": "1; 2"}, "X has 2 rows, and the graph has 4 nodes"),
        ({"x": "1 2; 3; 4; 5"}, "2 numbers in row 1, and 1 in row 2"),
        ({"x": "1; b; 4; 5"}, "X, row 2: 'b' is not a number"),
        ({"x": [1, 2, 3, float("nan")]}, "not a finite number"),
        ({"x": None}, "Give the features"),
        ({"weights": "1 2"}, "W has 1 row, and needs 2"),
        ({"weights": "1; 2", "steps": 2}, "give back X's 2 columns"),
        ({"weights": "1e200 0; 0 1", "steps": 2}, "pass 1e300 in step 2"),
        ({"model": "pna"}, "not worked by hand"),
        ({"model": "gat", "attention": "1 2"}, "two rows of 2 numbers"),
        ({"attention": "1 2; 3 4"}, "no attention vectors"),
        ({"activation": "swish"}, "no activation 'swish'"),
        ({"steps": 10**6}, "from 0 to 200"),
        ({"exercise": 1}, "draws its own"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(InputError, match=message):
        gnnviz.layer("paw", **{"x": X, **options})


def test_answers_are_marked():
    truth = sympy.Rational(1, 2) + 1 / sympy.sqrt(6)
    for mark, answers in {
        "right": ("1/2 + 1/√6", "0.5+sqrt(6)/6", "1/2+2/2√6"),
        "rounded": ("0.91", "≈0.9082"),
        "wrong": ("0.9", "0.90", "1", "−0.91"),
        "unreadable": ("1/0", "2**3", "x", "sqrt(-1)", "0,91"),
        "empty": (" ",),
    }.items():
        assert {numerals.mark(answer, truth) for answer in answers} == {mark}


def test_the_command_checks_and_exports(capsys, tmp_path):
    words = ["layer", "paw", "--model", "gcn", "--x", "0; 0; 0; 12", "--steps", "2"]
    assert main([*words, "--json", "--check", "1; 1; 2.25; 4"]) == 1
    record = json.loads(capsys.readouterr().out)
    assert record["steps"][1:] == [[[0], [0], [3], [6]], [[1], [1], [2.25], [4.5]]]
    assert record["correct"] == [[True], [True], [True], [False]]
    assert main([*words, "--check", "1; 1; 9/4; 9/2"]) == 0
    for flags, solved in (([], True), (["--no-solution"], False)):
        assert main([*words, "--export", str(sheet := tmp_path / "a.md"), *flags]) == 0
        assert (r"\frac{9}{4}" in sheet.read_text("utf-8")) == solved


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("model", ["gat", "gcn-sym", "max-1", "sage-mean"])
def test_the_latex_sheet_compiles(model, tmp_path):
    found = gnnviz.layer(nx.path_graph([r"\end{document}", "a_$%&", "é"]), model, exercise=0)
    (tmp_path / "a.tex").write_text(found.latex(), "utf-8")
    run = subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True)
    assert b"a.pdf (2 pages" in run.stdout


def test_names_stay_text_and_blank_cells_hold_no_answer():
    found = gnnviz.layer(nx.path_graph(["<img x>", "![a](b)"]), x=[40, 37])
    assert "<img" not in found.markdown() + by_hand.figure(found._solution)
    assert "![a]" not in found.markdown()
    assert ">77<" in by_hand.figure(found._solution)
    assert not any(">77<" in by_hand.figure(found._solution, mode) for mode in ("blank", "hidden"))
    assert len(marks(solve(ByHandState().exercise()), {})) == 24


def marked(entries, **fields):
    return marks(solve(ByHandState(**fields).exercise()), entries)


def test_what_follows_from_rounded_entries_is_accepted():
    exercise = {"graph": "p3", "model": "gcn-sym", "x": "1 3; 2 1; 3 1", "weights": "7; 9"}
    rounded = {"z0-0": "1.32", "z0-1": "1.91"}  # of 1.3165 and 1.9082, whose product is 26.39
    assert marked(rounded | {"u0-0": "26.43"}, **exercise)["u0-0"].mark == "rounded"
    assert marked(rounded | {"u0-0": "26.39"}, **exercise)["u0-0"].mark == "rounded"
    assert marked({"u0-0": "26.43"}, **exercise)["u0-0"].mark == "wrong"
    carried = marked({"z0-0": "1", "z0-1": "2", "u0-0": "25"}, **exercise)["u0-0"]
    assert (carried.mark, "follows from an earlier entry" in carried.why) == ("wrong", True)


def test_a_mixed_number_is_read():
    assert [numerals.mark(text, 1.5) for text in ("1 1/2", "-1 1/2")] == ["right", "wrong"]
    assert numerals.mark("-1 1/2", -1.5) == "right"


@pytest.mark.parametrize(
    ("cell", "entry", "model", "why"),
    [
        ("z0-0", "2", "gin-0", "own row is left out"),
        ("z0-0", "3", "gcn", "plain sum"),
        ("z0-0", "-3", "gin-0", "sign"),
        ("o0-1", "-5", "gin-0", "ReLU turns"),
        ("z3-0", "17", "gin-0", "nodes 2 and 3"),
    ],
)
def test_a_wrong_entry_is_told_why(cell, entry, model, why):
    assert why in marked({cell: entry}, model=model)[cell].why
