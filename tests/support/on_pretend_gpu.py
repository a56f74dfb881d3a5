"""Tests on the pretend GPU. `tests/test_device.py` runs this file in a process of its own."""

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric.nn import GCNConv

import gnnviz
from gnnviz import InputError, devices
from gnnviz.models.architectures import PRESETS
from gnnviz.studies.training.race import Race
from tests.support.pretend_gpu import NAME, operations
from tests.support.training import plan_of, train

BOTH = ("cpu", NAME)
FORMULA = "agg:median(x) + product(x) * var(x) - logsumexp(x) / sqrt(d) + powermean(x, learn=True)"


@pytest.fixture(autouse=True)
def _count_afresh():
    assert devices.fault_of(torch.device(NAME)) is None
    operations.clear()


class Careless(torch.nn.Module):
    """It makes a tensor without naming a device."""

    def __init__(self):
        super().__init__()
        self.conv = GCNConv(1, 4)

    def forward(self, x, edge_index):
        return self.conv(x, edge_index) + torch.ones(4)


def test_the_device_is_as_strict_as_a_real_one():
    there = torch.ones(2, device=NAME)
    assert (there + torch.tensor(1.0)).cpu().tolist() == [2, 2]
    with pytest.raises(RuntimeError, match="same device"):
        there + torch.ones(2)
    with pytest.raises(RuntimeError, match="same device"):
        torch.ones(2)[there.long()]
    with pytest.raises(TypeError, match="numpy"):
        np.asarray(there)


@pytest.mark.parametrize("model", [*PRESETS, FORMULA, GCNConv(1, 4)], ids=str)
def test_comparison(model):
    graphs = [nx.path_graph(6), nx.star_graph(5)]
    for graph in graphs:
        nx.set_edge_attributes(graph, {edge: "ab"[edge[1] % 2] for edge in graph.edges}, "bond")
    here, there = (gnnviz.compare(*graphs, model, edge_labels="bond", device=d) for d in BOTH)
    assert (there.device, there.verdict, bool(operations)) == (NAME, here.verdict, True)
    np.testing.assert_allclose(np.vstack(there.embeddings[-1]), np.vstack(here.embeddings[-1]))


@pytest.mark.parametrize("model", ["pna", GCNConv(1, 4)], ids=str)
def test_census(model):
    graphs = list(nx.nonisomorphic_trees(8))
    here, there = (gnnviz.census(graphs, model, layers=2, device=d) for d in BOTH)
    assert (there.device, there.by_layer, bool(operations)) == (NAME, here.by_layer, True)


@pytest.mark.parametrize(
    ("task", "models"),
    [
        ("hubs", ["gin", "pna", FORMULA, "agg:softmax(x, learn=True)"]),
        ("neighbour-max", ["gin", "pna"]),
        ("karate", ["gcn", "gat", "sage", "mlp"]),
    ],
)
def test_training(task, models):
    settings = {"epochs": 2, "depth": 2, "batch_size": 256, "dropout": 0.2, "learning_rate": 1e-3}
    here, there = (train(task, *models, device=d, **settings) for d in BOTH)
    assert there.overviews[0].device == f"GPU ({NAME})"
    assert operations["_fused_adam_"]
    assert there.epochs[-1].scores != there.epochs[0].scores
    for ours, theirs in zip(here.epochs[-1].scores, there.epochs[-1].scores, strict=True):
        assert theirs["train"].loss == pytest.approx(ours["train"].loss, rel=1e-3)


def test_a_race_goes_on_from_its_checkpoint():
    first, second = (Race(plan_of("karate", "gin", epochs=3, device=NAME)) for _ in range(2))
    first.step(), first.step()
    second.restore(first.checkpoint())
    assert second.step().scores == first.step().scores


def test_prediction():
    trained = gnnviz.train("hubs", epochs=1, layers=2, kernel=False, device=NAME)
    graphs = [nx.star_graph(n) for n in range(3, 9)]
    here = gnnviz.predict(trained, graphs, device="cpu")
    operations.clear()
    assert gnnviz.predict(trained, graphs, device=NAME).predictions == here.predictions
    assert operations


def test_under_auto_a_module_that_fails_there_moves_to_the_cpu():
    large = [nx.path_graph(devices.GPU_SIZE // 3), nx.path_graph(4)]
    assert gnnviz.compare(*large, GCNConv(1, 4)).device == NAME
    moved = gnnviz.compare(*large, Careless())
    assert (moved.device, moved.verdict) == ("cpu", "separated")
    assert any("failed on the GPU" in note and "same device" in note for note in moved.notes)
    with pytest.raises(InputError, match="same device"):
        gnnviz.compare("p3", "c3", Careless(), device=NAME)


def test_under_auto_training_goes_by_the_size_of_a_mini_batch():
    small, large = (Race(plan_of("hubs", "gin", device="auto", batch_size=n)) for n in (8, 4096))
    assert (small.device.type, large.device.type) == ("cpu", NAME)
