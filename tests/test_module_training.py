"""Training a user's module beside the presets."""

import copy
import json
import sys

import numpy as np
import pytest
import safetensors.torch
import torch
from torch import nn
from torch_geometric import nn as pyg
from torch_geometric.data import Data

import gnnviz
from gnnviz import InputError
from gnnviz.cli import main
from gnnviz.comparison.methods import UsersModule
from gnnviz.studies.training.plan import Plan, Settings
from gnnviz.studies.training.race import Race

CODE = """
import torch
from torch_geometric.nn import GIN, global_add_pool

class Net(torch.nn.Module):
    def __init__(self, num_features, num_classes, hidden=16):
        super().__init__()
        self.body = GIN(num_features, hidden, 2, dropout=0.1, norm="batch_norm")
        self.head = torch.nn.Linear(hidden, num_classes)
    def forward(self, data):
        print("called")
        return self.head(global_add_pool(self.body(data.x, data.edge_index), data.batch))
"""
Net = (lambda names: exec(CODE, names) or names["Net"])({})


def stars(count=60):
    """Stars with labelled leaves. The target is their number, and the class whether it is large."""
    rng, graphs = np.random.default_rng(0), []
    for _ in range(count):
        leaves = torch.arange(1, int(rng.integers(3, 10)))
        ends = torch.stack([0 * leaves, leaves])
        x = torch.from_numpy(rng.integers(0, 3, len(leaves) + 1))
        y = torch.tensor([len(leaves) + 0.5])
        graphs.append(Data(x, torch.cat([ends, ends.flip(0)], 1), y=y))
    return graphs


def test_a_class_learns_and_changes_no_presets_curve():
    state = torch.get_rng_state()
    done = gnnviz.train("hubs", {"": "gin", "Mine": Net}, epochs=3, kernel=False)
    alone = gnnviz.train("hubs", "gin", epochs=3, kernel=False)
    assert torch.equal(state, torch.get_rng_state())
    assert done.results[0]["test_accuracy"] == alone.test_accuracy
    assert done.predictions(1).splits == alone.predictions().splits
    assert (done.model, done.failure, done.model_ceiling) == ("Mine", None, 1)
    assert done.test_accuracy > 0.75


def test_a_module_is_left_unchanged_and_stays_under_the_ceiling():
    torch.manual_seed(0)
    module = pyg.GIN(1, 8, 2, norm="batch_norm")
    before = copy.deepcopy(module.state_dict())
    done = gnnviz.train("csl", module, epochs=2, kernel=False)
    assert (done.train_accuracy, done.model_ceiling) == (0.1, 0.1)
    assert module.training
    assert all(torch.equal(before[name], w) for name, w in module.state_dict().items())
    assert all(weight.grad is None for weight in module.parameters())


def test_a_race_does_not_depend_on_where_it_was_paused():
    plan = Plan("hubs", (UsersModule(Net),), Settings(epochs=2), device="cpu")
    race = Race(plan)
    race.step(), race.step()
    resumed = Race(plan)
    resumed.restore(race.checkpoint())
    assert resumed.step().scores == race.step().scores


class Embedded(nn.Module):
    """Whole numbers in, a lazy layer, and one row for all that it is given."""

    def __init__(self):
        super().__init__()
        self.table, self.conv = nn.Embedding(5, 8), pyg.GraphConv(-1, 8)

    def forward(self, x, edge_index):
        return self.conv(self.table(x), edge_index).relu().sum(dim=0)


@pytest.mark.parametrize("make", [Net, Embedded, lambda: pyg.GCN(7, 8, 2, cached=True)])
def test_saved_weights_predict_what_training_did(make, tmp_path):
    graphs = stars()
    done = gnnviz.train(graphs, make, epochs=12, learning_rate=0.08, batch_size=8, kernel=False)
    assert done.test_rmse < done.baseline_rmse
    done.save(file := tmp_path / "mine.safetensors")
    for again in (gnnviz.predict(file, graphs[5:7], model=make), gnnviz.predict(done, graphs[5:7])):
        assert again.predictions == pytest.approx(done.predictions().predictions[5:7])
    with pytest.raises(InputError, match="Give the module too"):
        gnnviz.predict(file, graphs)
    with pytest.raises(InputError, match="do not fit"):
        gnnviz.predict(file, graphs, model=pyg.GAT(3, 4, 1))


def test_nodes():
    done = gnnviz.train("karate", lambda in_channels: pyg.GCN(in_channels, 16, 2), epochs=30)
    assert done.test_accuracy > done.baseline_accuracy
    assert set(done.predictions().similarity) == {None}
    with pytest.raises(InputError, match="one row a graph, and the targets are on the nodes"):
        gnnviz.train("karate", Net, epochs=1)


def test_a_module_that_fails_in_training_drops_out():
    class Fussy(Net):
        def forward(self, data):
            if self.training:
                raise RuntimeError("only for inference")
            return super().forward(data)

    done = gnnviz.train(stars(), [Fussy, "gin"], epochs=1, kernel=False)
    failed, finished = done.results
    assert failed["failure"] == "Fussy: RuntimeError: only for inference."
    assert (failed["test_rmse"], finished["failure"]) == (None, None)
    assert "Fussy failed in epoch 1, so that run is left out." in done.notes
    assert "Fussy" in done._repr_html_()


def test_from_file_to_race_to_weights(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (code := tmp_path / "mine.py").write_text(CODE)
    model, file = ["--model", f"{code}:Net(hidden=8)"], str(tmp_path / "w.safetensors")

    def run(*words):
        assert main([*words, *model, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    assert run("train", "hubs", "--epochs", "1", "--save", file)["model"] == "Net(hidden=8)"
    Net(1, 2, 8).load_state_dict(safetensors.torch.load_file(file))
    assert run("predict", file, "karate")["predictions"][0] in ("random", "hubs")
    assert run("compare", "p4", "claw", "--weights", file)["verdict"] == "separated"
