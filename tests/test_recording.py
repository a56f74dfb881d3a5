"""The board as a file and in a notebook: what it holds is what the engine says."""

import base64
import io
import json
import pickle
import re
from dataclasses import replace
from html import unescape
from itertools import combinations

import networkx as nx
import pytest
import torch
from PIL import Image
from torch_geometric.nn import GAT, GIN, global_add_pool
from torch_geometric.utils import degree

import gnnviz
from gnnviz.cli import main
from gnnviz.models.architectures import PRESETS
from gnnviz.views.explore import columns, results
from gnnviz.views.explore.panels import markup as panels
from gnnviz.views.explore.recorded import page
from gnnviz.views.explore.recorded.source import Source
from gnnviz.views.shell.packing import as_json
from gnnviz.views.workspace import from_example
from gnnviz.views.workspace.analysis import analyse
from gnnviz.views.workspace.stored import from_file, to_file
from tests.support.app import ROOT
from tests.support.recorded import NASTY, unpacked


def exported(folder, *given, **options):
    notes = gnnviz.export(folder / "board.html", *given, **options)
    text = (folder / "board.html").read_text("utf-8")
    return notes, text, *unpacked(text)


def in_notebook(result):
    bundle = result._repr_mimebundle_()
    whole = re.search(r'data-gnnviz-page="([^"]*)"', bundle["text/html"])[1]
    return bundle, unpacked(base64.b64decode(whole).decode())[1]


def words(markup):
    return re.sub(r"<[^>]*>", " ", markup).split()


def test_the_first_example_is_whole_and_small_and_says_what_the_app_would():
    workspace = from_example("moved-leaf")
    text, left_out = page.page(Source(workspace))
    assert (left_out, len(workspace.models)) == ((), 3)
    assert len(text.encode()) < 500_000
    texts, nodes = unpacked(text)[1], [(g, v) for g in (0, 1) for v in range(7)]
    assert sum(key.startswith("results|") for key in texts) == 1 + 14 * 13 // 2
    for pair in [(), *list(combinations(nodes, 2))[::13]]:
        live = analyse(replace(workspace, selection=pair), "cpu", {})
        name = " ".join(f"{'AB'[g]}{v}" for g, v in pair)
        ours = json.loads(texts[f"results|{name}"])
        theirs = json.loads(as_json(results.reply(live.workspace, columns.contents(live))))
        assert ours | {"offer": None} == theirs | {"offer": None}
        assert texts[f"trees|0|2|{name}"] == panels.markup(live, "trees", 2, 0)
        for model in range(3):
            why = re.sub(
                r"<!--(\d) (.*?)-->",
                lambda slot, places=live.selected: texts[f"{slot[2]}|{places[int(slot[1])]}"],
                texts[f"why|{model}|2|{name}"],
            )
            # The scale of the colours differs, each node has its own table of numbers, and no
            # line marks where the two differ.
            assert "strip gap" in why or "The line under" not in why
            shown = [
                re.sub('<span class="strip gap".*?</span>|<p class="colour-bar.*', "", markup)
                for markup in (why, panels.markup(live, "why", 2, model))
            ]
            assert words(shown[0]) == words(shown[1])
            assert re.findall('title=".*?"', shown[0]) == re.findall('title=".*?"', shown[1])
    number = live.numbers(live.results[1])[2].numbers[3]
    vector = json.loads(texts[f"vector|1|2|{number}"])
    assert vector == pytest.approx(live.results[1].embeddings(2)[3], rel=6e-3)
    assert from_file(texts["file"].encode())[0].batch.fingerprint == workspace.batch.fingerprint


@pytest.mark.slow
def test_two_irregular_graphs_stay_under_500_kb_and_say_what_went(tmp_path):
    a, b = (nx.gnm_random_graph(16, 30, seed=seed) for seed in (1, 2))
    notes, text, data, texts = exported(tmp_path, a, b, ["gin", "pna", "gat"])
    assert len(text.encode()) < 500_000
    assert "Subtrees for two nodes side by side" in notes[-1] == data["recorded"]["leftOut"]
    assert ("why|2|1|B15" in texts, "trees|0|1|A0 B1" in texts) == (True, False)


@pytest.mark.slow
def test_deep_networks_on_small_graphs_stay_under_500_kb_too(tmp_path):
    a, b = (nx.random_labeled_tree(20, seed=seed) for seed in (1, 2))
    notes, text, _, _ = exported(tmp_path, a, b, ["gin", "pna", "gcn-sym"], layers=12)
    assert len(text.encode()) < 500_000
    assert "the distances between classes" in notes[-1]


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_explains_every_selection(name):
    texts = in_notebook(gnnviz.compare("p2", "p1", name, layers=1))[1]
    assert all("becomes" in texts[f"why|0|1|{nodes}"] for nodes in ("", "A1", "A0 B0"))


def test_a_remedy_leads_to_the_board_that_it_would_in_the_app():
    texts = in_notebook(gnnviz.compare("c6", "c3+c3", layers=0))[1]
    buttons = json.loads(texts["results|"])["offer"]["buttons"]
    (number,) = (action["variant"] for title, _, action in buttons if title == "Triangle counts")
    remedied = gnnviz.compare("c6", "c3+c3", layers=0, features="triangles")
    assert json.loads(texts[f"{number}#results|"])["columns"][1]["sentence"] == remedied.message


def test_larger_graphs_say_what_was_left_out(tmp_path):
    notes, _, _, texts = exported(tmp_path, "c30", "c15+c15", layers=1)
    assert "comparisons of two nodes that you pick" in notes[-1]
    assert [key for key in texts if key.startswith("results")] == ["results|"]
    notes, _, _, texts = exported(tmp_path, nx.path_graph(600), nx.cycle_graph(600), layers=2)
    assert "the nodes that are not drawn" in notes[-1]
    assert json.loads(texts["results|"])["answer"] == "GIN can, from layer 1."
    assert len(from_file(texts["file"].encode())[0].graphs[1]) == 600


def test_names_stay_text(tmp_path):
    graph = nx.relabel_nodes(nx.path_graph(3), dict(enumerate(NASTY)))
    nx.set_node_attributes(graph, NASTY[0], NASTY[0])
    graph.name = NASTY[0]
    _, text, data, texts = exported(tmp_path, graph, features=NASTY[0])
    assert data["state"]["graphs"][0]["names"] == list(NASTY)
    assert (text.count("</script"), text.count("<img"), text.count("<!--")) == (1, 0, 0)
    markup = "".join(
        recorded_text
        for key, recorded_text in texts.items()
        if not key.startswith(("results", "file"))
    )
    assert not re.search("<img|</scr|<!--0 cell-", markup)


def test_a_hidden_answer_is_in_no_picture_or_title(tmp_path):
    for hidden in (False, True):
        _, text, data, _ = exported(tmp_path, "p4", "claw", hidden=hidden)
        assert ("told apart in" in text.split("<script>")[0]) is not hidden
        assert (data["state"]["hidden"], data["state"]["round"]) == (hidden, 1 - hidden)


def test_the_command_writes_each_format_by_its_suffix(tmp_path, capsys):
    starts = {"html": b"<!doctype", "SVG": b"<svg", "png": b"\x89PNG", "tex": b"%"}
    for suffix, start in starts.items():
        file = tmp_path / f"out.{suffix}"
        assert main(["export", "p4", "claw", "--model", "gat", "-o", str(file), "--json"]) == 0
        assert file.read_bytes().startswith(start)
        assert json.loads(capsys.readouterr().out)["bytes"] == file.stat().st_size
    assert "tikzpicture" in file.read_text("utf-8")
    assert "never told apart" in (tmp_path / "out.SVG").read_text("utf-8")
    assert main(["export", "p4", "-o", str(file := tmp_path / "all.svg"), "--round", "all"]) == 0
    assert set(re.findall(r"Round (\d)", file.read_text("utf-8"))) == set("0123")


def test_a_workspace_file_is_exported_as_it_is_with_its_trained_model(tmp_path):
    file = ROOT / "tests/released/workspace-1.gnnviz.json"
    _, _, data, texts = exported(tmp_path, file)
    assert (data["state"]["selection"], data["state"]["hidden"]) == ([[0, 1]], True)
    assert all(column["rounds"] for column in json.loads(texts["results|A1"])["columns"])
    assert texts["file"].encode() == to_file(*from_file(file.read_bytes()))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-o out.pdf", "must end in .html, .svg, .png or .tex"),
        ("-o nowhere/out.html", "There is no folder"),
        ("-o out.html --round 9", "The last round is 3"),
        ("-o out.html --round all", "holds all rounds"),
        ("-o out.html --model nope", "'nope'"),
        ("-o out.html --features nope", "'nope'"),
        ("-o out.html" + " --model gin" * 9, "9 models"),
    ],
)
def test_bad_input_writes_nothing(flags, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["export", "p4", "claw", *flags.split()]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("options", [{}, {"layers": 0}, {"nodes": (0, 1)}, {"features": "degree"}])
def test_a_comparison_displays_its_own_verdict_and_a_picture(options):
    result = gnnviz.compare("p4", "claw", "gcn", **options)
    bundle, texts = in_notebook(result)
    shown = json.loads(texts["results|" + "A0 B1" * ("nodes" in options)])
    assert shown["columns"][1]["sentence"] == result.message
    assert (
        tuple(len(set(now["numbers"])) for now in shown["columns"][1]["rounds"]) == result.classes
    )
    assert Image.open(io.BytesIO(base64.b64decode(bundle["image/png"]))).width == 700
    assert f'<img src="data:image/png;base64,{bundle["image/png"]}"' in bundle["text/html"]
    assert result.message in unescape(bundle["text/html"])


def test_a_users_module_displays_as_it_was_when_it_was_compared():
    torch.manual_seed(0)
    model = GIN(1, 8, 2, act="tanh")
    result = pickle.loads(pickle.dumps(gnnviz.compare("p4", "claw", model)))
    for weights in model.parameters():
        weights.data.zero_()
    texts = in_notebook(result)[1]
    column = json.loads(texts["results|"])["columns"][1]
    assert (column["badge"], column["sentence"]) == ("told apart", result.message)
    number = column["rounds"][-1]["numbers"][0]
    assert json.loads(texts[f"vector|1|3|{number}"]) == pytest.approx(
        result.embeddings[1][0][0], rel=6e-3
    )
    verdicts = (json.loads(texts[f"results|A0 A{v}"])["columns"][1]["verdict"] for v in (1, 3))
    assert list(verdicts) == ["separated", "isomorphic"]


def test_a_module_that_fails_is_not_said_never_to_succeed(tmp_path):
    texts = exported(tmp_path, "p4", "claw", [GAT(1, 4, 2), "gin"])[3]
    shown = json.loads(texts["results|"])
    assert [column_shown["badge"] for column_shown in shown["columns"][1:]] == [
        "told apart in layer 1",
        "lost in a layer",
    ]
    assert shown["answer"].startswith("GIN can, from layer 1. GAT: It does not tell them apart.")


class Pooled(torch.nn.Module):
    def forward(self, x, edge_index, batch):
        return global_add_pool(degree(edge_index[0], len(x), x.dtype)[:, None] ** 2, batch)


def test_a_module_with_one_row_a_graph_has_no_verdict_on_nodes():
    texts = in_notebook(gnnviz.compare("p4", "claw", Pooled()))[1]
    graphs, nodes = (json.loads(texts[key])["columns"][1] for key in ("results|", "results|A0 B1"))
    assert (graphs["badge"], graphs["output"]) == ("told apart", "One output a graph")
    assert (nodes["verdict"], nodes["rounds"]) == (None, [])
    assert "cannot compare nodes" in nodes["detail"]


def test_a_module_with_one_row_a_graph_gives_its_nodes_no_class_and_no_point():
    texts = in_notebook(gnnviz.compare("p4", "claw", Pooled()))[1]
    output = json.loads(texts["results|"])["columns"][1]["rounds"][-1]
    assert (output["numbers"], output.get("points")) == ([], None)


class Rounding(torch.nn.Module):
    """The same for every node of a regular graph, but for rounding."""

    def forward(self, x, edge_index):
        return x + 1e-15 * torch.arange(len(x), dtype=x.dtype)[:, None]


def test_nodes_that_a_module_does_not_tell_apart_are_plotted_as_one_point():
    texts = in_notebook(gnnviz.compare("c6", "c3+c3", Rounding()))[1]
    column = json.loads(texts["results|"])["columns"][1]
    assert (column["badge"], len(set(column["rounds"][-1]["points"]))) == ("never told apart", 1)
