"""A user's own torch module in `compare` and `census`."""

import copy
import json
import random
import sys

import networkx as nx
import numpy as np
import pytest
import torch
from torch import nn
from torch_geometric.data import Data
from torch_geometric.nn import GAT, GCN, GIN, GCNConv, GraphSAGE, SAGEConv
from torch_geometric.utils import scatter, to_dense_adj

import gnnviz
from gnnviz import InputError
from gnnviz.cli import main
from tests.support.graphs import relabelled


@pytest.fixture(autouse=True)
def seeded():
    with torch.random.fork_rng():
        torch.manual_seed(0)
        yield


class Plain(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.forward = function


class Chaotic(nn.Module):
    """It stretches every difference, rounding included, and insists on float32."""

    def __init__(self, depth, reduce):
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(16 if k else 1, 16) for k in range(depth))
        self.reduce = reduce

    def forward(self, x, edge_index):
        for layer in self.layers:
            x = x.float()
            gathered = scatter(x[edge_index[0]], edge_index[1], 0, len(x), self.reduce)
            x = torch.sin(6 * layer(1.5 * x + gathered))
        return x


def triangles(x, edge_index):
    a = to_dense_adj(edge_index, max_num_nodes=len(x))[0]
    return (a @ a @ a).diagonal()


@pytest.mark.parametrize(
    ("make", "verdict"),
    [
        (lambda: GIN(1, 32, 3), "separated"),
        (lambda: GIN(8, 32, 3, norm="batch_norm", dropout=0.5), "separated"),
        (lambda: GCN(-1, 16, 2), "separated"),  # its normalisation leaks the degree
        (lambda: GAT(1, 16, 3, heads=2), "not-separated"),
        (lambda: GraphSAGE(1, 16, 3), "not-separated"),
        (lambda: SAGEConv(1, 4, aggr="lstm"), "separated"),
    ],
)
def test_pyg_models(make, verdict):
    model = make()
    assert gnnviz.compare("p4", "claw", model).verdict == verdict
    assert gnnviz.compare("c6", "c3+c3", model).verdict == "wl-limit"
    assert gnnviz.compare("c6", None, model, nodes=(0, 3)).verdict == "isomorphic"


def test_embeddings_are_the_models_own_on_raw_features():
    model, edge_index = GIN(2, 8, 2), torch.tensor([[0, 1, 1, 2], [1, 0, 2, 1]])
    a, b = (Data(100 * torch.randn(3, 2), edge_index) for _ in range(2))
    result = gnnviz.compare(a, b, model)
    assert np.allclose(result.embeddings[-1][1], model(b.x, edge_index).detach(), atol=1e-4)
    assert "GIN: separated" in result._repr_html_()


def test_the_module_and_the_generators_are_left_as_they_were():
    model = GIN(1, 8, 2, norm="batch_norm", dropout=0.5)
    model.convs[0].eval()
    model.kept = model(torch.ones(2, 1), torch.tensor([[0, 1], [1, 0]]))
    lazy, cached = GraphSAGE(-1, 8, 2), GCNConv(1, 4, cached=True)
    cached(torch.ones(2, 1), torch.tensor([[0, 1], [1, 0]]))
    noisy = Plain(lambda x, _: x + torch.rand(len(x), 1) + random.random() + np.random.rand())

    def state():
        generators = torch.get_rng_state().tolist(), random.getstate(), np.random.get_state()[2]
        tensors = {k: (v.dtype, v.device, v.tolist()) for k, v in model.state_dict().items()}
        flags = [(part.training, len(part._forward_hooks)) for part in model.modules()]
        return copy.deepcopy((generators, tensors, flags, torch.get_default_dtype()))

    before = state()
    for module in (model, lazy, cached, noisy):
        gnnviz.census("csl", module)
    assert gnnviz.compare("p4", "claw", cached).verdict == "separated"
    assert state() == before
    assert isinstance(lazy.convs[0].lin_l.weight, nn.UninitializedParameter)
    assert cached._cached_edge_index[0].shape == (2, 4)


@pytest.mark.parametrize(
    "function",
    [
        lambda x, e: scatter(e[0] * e[1] * 1.0, e[1], 0, len(x)),
        lambda x, e: x + 1e-7 * scatter(e[0] * e[1] * 1.0, e[1], 0, len(x))[:, None],
        lambda x, _: torch.randn(len(x), 4),
    ],
)
def test_order_dependence_earns_no_credit(function):
    result = gnnviz.compare("c6", "c3+c3", Plain(function))
    assert (result.verdict, result.model) == ("order-dependent", None)
    counted = gnnviz.census("csl", Plain(function))
    assert (counted.order_dependent, counted.unseparated, counted.wl) == (True, 45, 45)


def test_a_model_that_really_beats_wl_is_credited():
    result = gnnviz.compare("c6", "c3+c3", Plain(triangles))
    assert (result.verdict, result.wl, result.gap) == ("separated", None, 12)
    counted = gnnviz.census(["c9", "c3+c6", "c3+c3+c3", "c4+c5"], Plain(triangles))
    assert (list(counted.confused()), counted.wl, counted.order_dependent) == ([(0, 3)], 6, False)


@pytest.mark.parametrize("depth", [3, 10, 20, 40, 80])
def test_rounding_noise_earns_no_credit(depth):
    club = nx.karate_club_graph()
    summing, averaging = Chaotic(depth, "sum"), Chaotic(depth, "mean")
    for a, b in (("decalin", "bicyclopentyl"), (club, relabelled(club, 0))):
        verdict = gnnviz.compare(a, b, summing).verdict
        assert verdict in ("wl-limit", "isomorphic", *["order-dependent"] * (depth > 10))
    # The mean of three equal numbers rounds unlike that of two, in any order.
    assert gnnviz.compare("p4", "claw", averaging).verdict == "not-separated"
    if depth <= 10:
        assert gnnviz.compare("p4", "claw", summing).verdict == "separated"


def test_a_census_of_a_pyg_model_and_of_one_that_pools_over_its_whole_input():
    result = gnnviz.census("atlas", GIN(1, 32, 4, act="tanh"))
    assert (result.order_dependent, result.wl) == (False, 26)
    assert 26 <= result.unseparated < 200

    def edges_per_node(x, edge_index):
        return x * edge_index.size(1) / len(x)

    graphs = [nx.gnm_random_graph(6, edges, 0) for edges in range(12)]
    assert gnnviz.census(graphs, Plain(edges_per_node)).unseparated == 0


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Plain(lambda x, e: x[e[0]]), "not a row a node or a graph"),
        (Plain(lambda x, e: "none"), "no tensor"),
        (Plain(lambda x, _: x / 0), "NaN or infinity"),
        (Plain(lambda x, e, pos: x), r"(?s)needs an argument 'pos'.*class Wrapped.*def forward"),
        (Plain(lambda x, adj: adj @ x), r"(?s)failed as model\(x, edge_index\).*class Wrapped"),
        (triangles, "needs an argument 'x'. Give a torch module"),
        (3, "or a torch module"),
    ],
)
def test_a_model_that_cannot_be_used(model, message):
    with pytest.raises(InputError, match=message):
        gnnviz.compare("p4", "claw", model)


def test_on_the_command_line(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    code = "from torch_geometric.nn import GIN\nprint('hello')\ndef make(): return GIN(1, 16, 2)"
    (file := tmp_path / "mine.py").write_text(code)
    assert main(["compare", "p4", "claw", "--model", f"{file}:make"]) == 0
    assert "separated: Tells them apart" in capsys.readouterr().out
    assert main(["census", "csl", "--method", f"{file}:make", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["unseparated"] == 45
    for reference, message in ((f"{file}:other", "AttributeError"), ("no.py:x", "no file")):
        assert main(["census", "csl", "--method", reference]) == 2
        assert message in capsys.readouterr().err


def test_a_module_with_dropout_always_on_gets_no_credit_for_beating_wl():
    module = Plain(lambda x, edge_index: nn.functional.dropout(x.expand(-1, 16), 0.5, True))
    found = gnnviz.compare("c6", "c3+c3", module)
    assert found.verdict == "order-dependent"
    counted = gnnviz.census("csl", module)
    assert "degrees can" not in " ".join([found.message, *found.notes, *counted.notes])
