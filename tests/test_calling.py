"""Models as people write them: each is called rightly, and gives what it gives under PyG."""

import json
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import save_file
from torch import nn
from torch.nn import functional
from torch_geometric import nn as pyg
from torch_geometric.data import Batch, Data

import gnnviz
from gnnviz import InputError
from gnnviz.cli import main

PATH = torch.tensor([[0, 1, 1, 2, 2, 3], [1, 0, 2, 1, 3, 2]])


@pytest.fixture(autouse=True)
def seeded():
    with torch.random.fork_rng():
        torch.manual_seed(0)
        yield


def mlp(inputs, width=8):
    return nn.Sequential(nn.Linear(inputs, width), nn.BatchNorm1d(width), nn.Tanh(), nn.Dropout())


class Base(nn.Module):
    def __init__(self, in_channels=3, hidden_channels=8):
        super().__init__()
        self.first = pyg.GINConv(mlp(in_channels, hidden_channels))
        self.second = pyg.GINConv(mlp(hidden_channels, hidden_channels))

    def embed(self, x, edge_index):
        return self.second(self.first(x, edge_index), edge_index)


class TakesData(Base):
    def forward(self, data):
        return pyg.global_add_pool(self.embed(data.x, data.edge_index), data.batch, data.num_graphs)


class TakesBatch(Base):
    def __init__(self, num_features, hidden_dim):
        super().__init__(num_features, hidden_dim)

    def forward(self, h, edges, batch, return_all=False):
        return pyg.global_mean_pool(self.embed(h, edges), batch)


class PoolsEverything(Base):
    def forward(self, x, edge_index):
        return self.embed(x, edge_index).sum(0)


class GivesOneNumber(Base):
    def forward(self, x, edge_index, batch=None):
        return pyg.global_add_pool(self.embed(x, edge_index), batch).sum(1).squeeze()


class GivesATuple(Base):
    def forward(self, x, edge_index, batch):
        h = self.embed(x, edge_index)
        return h.square().mean(), edge_index, h[edge_index[0]], pyg.global_add_pool(h, batch), h


class GivesADict(Base):
    def forward(self, graph):
        h = self.embed(graph.x, graph.edge_index)
        return {"batch": graph.batch, "nodes": h}


class LooksUp(Base):
    def __init__(self):
        super().__init__(8)
        self.atoms, self.bonds = nn.Embedding(9, 8), nn.Embedding(4, 8)
        self.conv = pyg.GINEConv(mlp(8))

    def forward(self, x, edge_index, edge_attr):
        return self.embed(self.conv(self.atoms(x), edge_index, self.bonds(edge_attr)), edge_index)


class LooksUpColumns(Base):
    """One-hot floats would pass through it too, and it would then see only the first label."""

    def __init__(self):
        super().__init__(8)
        self.atoms, self.chirality = nn.Embedding(9, 8), nn.Embedding(3, 8)

    def forward(self, x, edge_index):
        x = x.long()
        return self.embed(self.atoms(x[:, 0]) + self.chirality(x[:, 1]), edge_index)


class Weighted(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = pyg.GraphConv(1, 4)

    def forward(self, x, edge_index, edge_weight):
        return self.conv(x, edge_index, edge_weight).tanh()


class ReadsEdges(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = pyg.GINEConv(mlp(5), edge_dim=7)

    def forward(self, data):
        return self.conv(data.x, data.edge_index, data.edge_attr)


def sequential():
    layers = [(pyg.GINConv(mlp(3)), "x, edge_index -> x"), (pyg.global_add_pool, "x, batch -> x")]
    return pyg.Sequential("x, edge_index, batch", layers)


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (TakesData, "model(data)"),
        (TakesBatch, "Built as TakesBatch(num_features=1, hidden_dim=32)"),
        (PoolsEverything, "output has one row a graph"),
        (GivesOneNumber, "model(x, edge_index, batch=…)"),
        (GivesATuple, "output[3] has one row a graph, and output[4] one a node"),
        (GivesADict, "output['nodes'], one row a node, is summed"),
        (LooksUp, "edge_attr is whole numbers, all 0"),
        (LooksUpColumns, "x is ones"),
        (Weighted, "edge_weight is all ones"),
        (ReadsEdges, "edge_attr is ones, in 7 columns"),
        (sequential, "model(x, edge_index, batch)"),
    ],
)
def test_each_is_bounded_by_wl_and_says_how_it_was_called(make, said):
    result = gnnviz.compare("p4", "claw", make)
    assert result.verdict == "separated"
    assert said in " ".join(result.notes)
    assert gnnviz.compare("c6", "c3+c3", make).verdict == "wl-limit"
    counted = gnnviz.census("regular", make)
    assert (counted.order_dependent, counted.unseparated >= counted.wl) == (False, True)


def test_pooled_rows_are_the_models_own():
    model, graphs = TakesData().eval(), [Data(torch.randn(4, 3), PATH) for _ in range(2)]
    expected = model(Batch.from_data_list(graphs)).detach()
    result = gnnviz.compare(*graphs, model.train())
    assert np.allclose([of_graphs[0] for of_graphs in result.embeddings[-1]], expected, atol=1e-5)
    with pytest.raises(InputError, match="one row a graph, so it cannot compare nodes"):
        gnnviz.compare(*graphs, model, nodes=(0, 0))


def test_the_users_own_whole_numbers_reach_its_tables():
    bonds = torch.tensor([3, 3, 1, 1, 2, 2])
    a, b = (Data(torch.tensor(x), PATH, edge_type=bonds) for x in ([5, 6, 7, 8], [5, 6, 8, 7]))
    model = LooksUp().eval()
    result = gnnviz.compare(a, b, model, edge_labels="edge_type")
    assert np.allclose(result.embeddings[-1][1], model(b.x, PATH, bonds).detach(), atol=1e-5)
    model = LooksUpColumns().eval()
    expected = model(functional.pad(b.x[:, None], (0, 1)), PATH).detach()
    assert np.allclose(gnnviz.compare(a, b, model).embeddings[-1][1], expected, atol=1e-5)
    with pytest.raises(InputError, match="table has 9 rows, and the features go up to 11"):
        gnnviz.compare(a, Data(b.x + 3, PATH), LooksUp())


def test_edge_weights_follow_their_edges():
    weights = torch.tensor([0.5, 0.5, 2, 2, 7, 7])
    model, graph = Weighted(), Data(edge_index=PATH, edge_weight=weights, num_nodes=4)
    result = gnnviz.compare(graph, None, model, nodes=(0, 3), edge_labels="edge_weight")
    expected = model(torch.ones(4, 1), PATH, weights).detach()
    assert np.allclose(result.embeddings[-1][0], expected, atol=1e-6)
    assert not result.verdict.startswith("order")


def test_too_many_features_name_both_widths():
    graph = Data(torch.randn(4, 5), PATH)
    with pytest.raises(InputError, match="have 5 columns, and it declares 3"):
        gnnviz.compare(graph, graph, TakesData())


def test_chance_order_and_real_power_are_told_apart():
    class Any(nn.Module):
        def __init__(self, function):
            super().__init__()
            self.function = function

        def forward(self, x, edge_index):
            a = torch.zeros(len(x), len(x)).index_put(tuple(edge_index), torch.tensor(1.0))
            return self.function(a).sum(0, keepdim=True)

    for function, words in (
        (functional.dropout, "from run to run"),
        (lambda a: a[:, :2] * a[:, 1:3], "when the nodes are renumbered"),
        (lambda a: (a @ a @ a).diagonal()[:, None], "neither noise, chance nor the order"),
    ):
        model = Any(lambda a, function=function: function(a)[:, :2])
        assert words in gnnviz.compare("c6", "c3+c3", model).message


def test_weights_are_loaded_into_a_copy(tmp_path, capsys, monkeypatch):
    trained, fresh = pyg.GIN(1, 8, 2), pyg.GIN(1, 8, 2)
    save_file(trained.state_dict(), file := tmp_path / "w.safetensors")
    before, gap = gnnviz.compare("p4", "claw", fresh).gap, gnnviz.compare("p4", "claw", trained).gap
    assert gnnviz.compare("p4", "claw", fresh, weights=file).gap == gap != before
    assert gnnviz.compare("p4", "claw", fresh).gap == before

    monkeypatch.setattr(sys, "path", sys.path.copy())
    code = "from torch_geometric.nn import GIN\nmake = lambda: GIN(1, 8, 2)"
    (source := tmp_path / "mine.py").write_text(code)
    words = ["compare", "p4", "claw", "--json", "--model"]
    assert main([*words, f"{source}:make", "--weights", str(file)]) == 0
    assert json.loads(capsys.readouterr().out)["gap"] == gap
    for more, cause in (
        ([f"{source}:GIN", "--weights", str(file)], "does not fit the model"),
        ([f"{source}:make", "--weights", str(source)], "not a safetensors file"),
        (["gin", "--weights", str(file)], "once for each FILE.py:NAME"),
    ):
        assert main([*words, *more]) == 2
        assert cause in capsys.readouterr().err
