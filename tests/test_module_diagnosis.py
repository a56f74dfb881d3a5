"""Why a user's module fails, from its layers; and modules by name, as typed or as served."""

import json
import sys
from dataclasses import replace

import pytest
import torch
from pydantic import TypeAdapter, ValidationError
from torch import nn
from torch_geometric import nn as pyg
from torch_geometric.utils import scatter

import gnnviz
from gnnviz import InputError, limits
from gnnviz.cli import main
from gnnviz.cli.serve import offer_modules
from gnnviz.comparison.methods import WL, served
from gnnviz.comparison.methods.served import ServedModule, StoredRacer
from gnnviz.jobs.pool import Pool
from gnnviz.studies.census import jobs
from gnnviz.studies.census.tally import Options
from gnnviz.studies.training.plan import Plan, Settings
from gnnviz.studies.training.race import run_slice
from gnnviz.views.explore import columns
from gnnviz.views.explore.panels.markup import markup
from gnnviz.views.workspace import Workspace, from_link, to_link
from gnnviz.views.workspace.analysis import analyse

CODE = """
import argparse, torch
from torch_geometric.nn import GIN, GraphSAGE
argparse.ArgumentParser().parse_args()

class Net(torch.nn.Module):
    def __init__(self, in_channels, layers=2, kind="gin"):
        super().__init__()
        self.body = (GIN if kind == "gin" else GraphSAGE)(in_channels, 16, layers)
    def forward(self, x, edge_index):
        return self.body(x, edge_index)

class FromArgs(Net):
    def __init__(self, dataset, args):
        super().__init__(dataset.num_features, args.layers, args["kind"])

def broken():
    raise RuntimeError("no such checkpoint")
"""


@pytest.fixture(autouse=True)
def private(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setenv(served.VARIABLE, "")
    with torch.random.fork_rng():
        torch.manual_seed(0)
        yield


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "mine.py").write_text(CODE)
    return path


class Stack(nn.Module):
    def __init__(self, *layers, pool=pyg.global_add_pool, skip=False):
        super().__init__()
        self.layers, self.pool, self.skip = nn.ModuleList(layers), pool, skip

    def forward(self, x, edge_index, batch):
        for layer in self.layers:
            out = layer(x, edge_index).tanh_()
            x = x + out if self.skip else out
        return self.pool(x, batch)


def gin(width=1):
    return pyg.GINConv(nn.Linear(width, 8), eps=0.5)


def constant():
    layer = gin(8)
    nn.init.zeros_(layer.nn.weight)
    return layer


@pytest.mark.parametrize(
    ("make", "a", "b", "cause", "layer"),
    [
        (lambda: pyg.GIN(1, 16, 1), "p6", "p3+c3", "depth", "convs.0"),
        (lambda: Stack(gin(), gin(8), pool=pyg.global_max_pool), "c3", "c6", "readout", "layers.1"),
        (lambda: pyg.GraphSAGE(1, 16, 3), "p4", "claw", "layer", "convs.0"),
        # WL needs round 2, yet it is the first layer that loses the degrees.
        (lambda: pyg.GraphSAGE(1, 16, 3), "p6", "p3+c3", "layer", "convs.0"),
        (lambda: Stack(gin(), constant()), "p4", "claw", "layer", "layers.1"),
        # One layer that passes messages three times is deep enough.
        (lambda: pyg.GatedGraphConv(4, 3, aggr="mean"), "p6", "p3+c3", "layer", "GatedGraphConv"),
    ],
)
def test_the_cause(make, a, b, cause, layer):
    result = gnnviz.compare(a, b, make())
    assert (result.verdict, result.cause) == ("not-separated", cause)
    assert result.witness["layer"] == layer
    assert (result.layers, len(result.embeddings)) == (1, 2)


def test_the_two_nodes_and_what_they_gathered():
    result = gnnviz.compare("p4", "claw", pyg.GraphSAGE(1, 16, 2))
    counts = [(layer["classes"], layer["wl_classes"]) for layer in result.module_layers]
    assert counts == [(1, 3), (1, 4)]
    first, second = result.witness["nodes"]
    assert (first["name"][0], second["name"][0]) == ("A", "B")
    assert len(first["gathers"]) != len(second["gathers"])
    assert first["aggregate"] == second["aggregate"] == [1]
    assert first["becomes"] == second["becomes"]
    assert first["wl_class"] != second["wl_class"]
    assert "convs.0 (SAGEConv)" in result.message


def test_a_deep_enough_gin_has_the_classes_of_wl_and_no_cause():
    result = gnnviz.compare("p6", "p3+c3", Stack(gin(), gin(8), gin(8)))
    assert [layer["classes"] for layer in result.module_layers] == [2, 4, 6]
    assert [layer["apart"] for layer in result.module_layers] == [False, True, True]
    assert (result.verdict, result.cause, result.witness) == ("separated", None, None)


def test_a_skip_connection_is_not_taken_for_a_merge():
    module = Stack(gin(), constant(), gin(8), skip=True)
    layers = gnnviz.compare("p4", "claw", module).module_layers
    assert [layer["classes"] for layer in layers[:2]] == [3, 3]


def test_layers_side_by_side_are_one_round():
    class Branches(Stack):
        def forward(self, x, edge_index, batch):
            return sum(layer(x, edge_index) for layer in self.layers).tanh()

    result = gnnviz.compare("p6", "p3+c3", Branches(gin(), gin()))
    assert (result.cause, "1 round of messages" in result.message) == ("depth", True)


def test_two_nodes_and_a_shallow_module_that_also_merges():
    result = gnnviz.compare("p7", None, pyg.GIN(1, 16, 1), nodes=(1, 3))
    assert [node["name"] for node in result.witness["nodes"]] == ["A:1", "A:3"]
    assert (result.cause, "may not be enough" in result.message) == ("depth", False)
    assert "may not be enough" in gnnviz.compare("p6", "p3+c3", pyg.SAGEConv(1, 4)).message


def test_layers_that_cannot_be_seen_get_no_cause():
    class ByHand(nn.Module):
        def forward(self, x, edge_index):
            return scatter(x[edge_index[0]], edge_index[1], 0, len(x), "mean")

    class Pooled(nn.Module):
        def __init__(self):
            super().__init__()
            self.first, self.second = gin(), gin(8)

        def forward(self, x, edge_index):
            coarse = self.first(x, edge_index).sum(dim=0, keepdim=True)
            return self.second(coarse, edge_index[:, :0])

    for module, words in ((ByHand(), "Its layers cannot"), (Pooled(), "after first cannot")):
        result = gnnviz.compare("p6", "p3+c3", module)
        assert (result.verdict, result.cause) == ("not-separated", None)
        assert f"{words} be seen" in result.message


def run(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_arguments_on_the_command_line(file, capsys):
    def cause(call):
        return run(capsys, "compare", "p6", "p3+c3", "--model", f"{file}:{call}")["cause"]

    calls = ("Net(layers=1)", "Net(1, 3, sage)", "FromArgs(layers=1, kind='gin')")
    assert list(map(cause, calls)) == ["depth", "layer", "depth"]
    for call, message in (
        ("Net(layers=open('x'))", "Cannot read"),
        ("Net(layers=", "Cannot read"),
        ("Net(colour=3)", "unexpected keyword argument 'colour'"),
        ("FromArgs", "needs the setting kind"),
    ):
        assert main(["compare", "p4", "claw", "--model", f"{file}:{call}"]) == 2
        assert message in capsys.readouterr().err


def test_rows_have_the_users_names_and_a_failure_drops_out(file, capsys):
    (other := file.with_name("other.py")).write_text(CODE)
    (bad := file.with_name("bad.py")).write_text("import no_such_package")
    given = [f"{file}:Net", f"{other}:Net", f"{file}:broken", f"{bad}:X", f"deep={file}:Net(1, 4)"]
    methods = [word for reference in given for word in ("--method", reference)]
    found = run(capsys, "census", "csl", *methods)
    assert [row["method"] for row in found["results"]] == ["mine.py:Net", "other.py:Net", "deep"]
    assert "no such checkpoint" in found["failures"][0]
    assert "no_such_package" in found["failures"][1]
    found = run(capsys, "compare", "p4", "claw", "--model", given[2], "--model", "gin")
    assert [row["name"] for row in found["results"]] == ["GIN"]
    assert found["failures"][0].startswith("broken ")
    table = gnnviz.table(["csl"], {"mine": pyg.GIN(1, 8, 1), "odd": dict, "": "2-fwl"})
    assert set(table.unseparated["Circular skip links"]) == {"WL", "mine", "2-FWL"}
    assert table.failures[0].startswith("odd: ")


def test_two_repositories_each_get_their_own_helper_file(tmp_path, capsys):
    for folder, layer in (("one", "GIN"), ("two", "GraphSAGE")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "parts.py").write_text(f"from torch_geometric.nn import {layer} as B")
        (tmp_path / folder / "net.py").write_text("from parts import B\nnet = B(1, 16, 2)")
    models = ["--model", f"{tmp_path}/one/net.py:net", "--model", f"{tmp_path}/two/net.py:net"]
    found = run(capsys, "compare", "p4", "claw", *models)["results"]
    assert [row["verdict"] for row in found] == ["separated", "not-separated"]
    assert found[0]["name"].endswith("one/net.py:net")


def test_a_link_names_a_module_and_only_the_server_supplies_it(file):
    link = gnnviz.compare("p4", "claw", Stack(gin())).link().partition("?w=")[2]
    workspace = from_link(link)
    assert workspace.modules == ("Stack",)
    (_, lacking) = columns.contents(analyse(workspace, "cpu", {})).columns
    assert "This server has no module 'Stack'" in lacking["detail"]

    # A name that looks like a file is still only a name.
    marker = file.with_name("ran")
    file.with_name("other.py").write_text(f"open({str(marker)!r}, 'w')")
    named = replace(workspace, modules=(f"{file.with_name('other.py')}:Net",))
    assert "has no module" in analyse(from_link(to_link(named)), "cpu", {}).results[1].sentence
    assert not marker.exists()

    offer_modules([f"Stack={file}:Net(kind=sage)"], None)
    analysis = analyse(workspace, "cpu", {})
    wl, column = columns.contents(analysis).columns
    assert (column["cause"], column["badge"]) == ("layer", "lost in a layer")
    assert [now["step"] for now in column["rounds"][:3]] == [
        "Input",
        "body.convs.0",
        "body.convs.1",
    ]
    assert [len(set(c["rounds"][1]["numbers"])) for c in (wl, column)] == [3, 1]
    why = markup(analysis, "why", 1, 0)
    assert all(words in why for words in ("merges nodes", "gathers", "aggregate", "SAGEConv"))
    for tab in ("why", "embeddings", "trees", "kernel"):
        assert all(markup(analysis, tab, k, 0) for k in range(analysis.depth + 1))


def test_what_serve_refuses(file):
    for names, message in (
        (["gin"], "takes FILE.py:NAME"),
        ([f"{file}:Other"], "could not be loaded"),
        ([f"{file}:Net", f"{file}:Net"], "is taken"),
    ):
        with pytest.raises(InputError, match=message):
            offer_modules(names, None)
    with pytest.raises(InputError, match="models"):
        Workspace((gnnviz.load("p4"),) * 2, (), modules=("Net",) * (limits.MODELS + 1)).checked()


def test_a_stored_racer_is_a_spec_or_a_name():
    adapter = TypeAdapter(tuple[StoredRacer, ...])
    racers = (gnnviz.preset("gat"), ServedModule("Net"))
    assert adapter.validate_json(adapter.dump_json(racers)) == racers
    with pytest.raises(ValidationError):
        adapter.validate_python([{"module": "Net", "weights": "file"}])


def test_a_worker_runs_the_servers_modules_by_name(file):
    offer_modules([f"{file}:Net"], None)
    modules, pool = (ServedModule("Net"), ServedModule("Gone")), Pool(1)

    def result(*call):
        job = pool.submit(*call, seconds=120, owner=0)
        assert job.wait(120)
        assert job.result, job.error
        return job.result

    try:
        tally, _ = result(jobs.run, "csl", [WL, *modules], Options())
        assert [row.counts[-1] for row in tally.rows] == [45, 45]
        assert "no module 'Gone'" in tally.failures[0]
        plan = Plan("hubs", modules, Settings(epochs=1), device="cpu")
        start = result(run_slice, plan, None, 1)
        (epoch,) = result(run_slice, plan, start.checkpoint, 1).epochs
        assert (bool(epoch.outcomes[0]), epoch.outcomes[1]) == (True, None)
        assert "no module 'Gone'" in epoch.failures[1]
    finally:
        pool.close()
