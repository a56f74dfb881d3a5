"""A module that the server was started with, on the pages that offer it."""

import csv
import io
from dataclasses import replace

import pytest

from gnnviz.comparison.methods import served
from gnnviz.comparison.methods.user_modules import UsersModule
from gnnviz.jobs.pool import Pool
from gnnviz.models.embeddings.module_files import Reference
from gnnviz.pages import VIEWS
from gnnviz.studies.training.scheduler import Scheduler
from gnnviz.views.explore.constants import constants
from gnnviz.views.shell.host import Server
from gnnviz.views.train.state import TrainState
from tests.support.tab import Tab, address_of

MODULES = """
import torch
from torch_geometric.nn import SAGEConv, global_add_pool

class Net(torch.nn.Module):
    def __init__(self, in_channels, num_classes):
        super().__init__()
        self.first, self.head = SAGEConv(in_channels, 8), torch.nn.Linear(8, num_classes)

    def forward(self, x, edge_index, batch):
        return self.head(global_add_pool(self.first(x, edge_index).tanh(), batch))

class Deep(Net):
    def __init__(self, in_channels, num_classes):
        super().__init__(in_channels, num_classes)
        self.second = SAGEConv(8, 8)

    def forward(self, x, edge_index, batch):
        x = self.second(self.first(x, edge_index).tanh(), edge_index)
        return self.head(global_add_pool(x.tanh(), batch))

class Broken(Net):
    def forward(self, x, edge_index, batch):
        raise RuntimeError("out of order")
"""
MOLECULES = "smiles,ic50\n" + "".join(f"{'C' * n}O,{10 ** (n / 4):.2f}\n" for n in range(1, 25))


@pytest.fixture
def offered(tmp_path, monkeypatch):
    (file := tmp_path / "mine.py").write_text(MODULES)
    monkeypatch.setenv(served.VARIABLE, "")
    names = ("Net", "Broken")
    served.offer([UsersModule(Reference.parse(f"{file}:{name}"), name=name) for name in names])
    constants.cache_clear()
    yield
    constants.cache_clear()


def test_explore_has_a_column_for_it_with_its_diagnosis(offered):
    assert [name for _, name in constants()["modules"]] == ["Net", "Broken"]
    assert Tab("/").workspace.modules == ("Net", "Broken")
    tab = Tab("/?example=path-vs-star")
    tab.change_board(models=[], modules=["Net", "Broken"], inspected=0, round=1)
    net, broken = tab.board["columns"][1:]
    assert (net["cause"], net["rounds"][1]["step"]) == ("layer", "first")
    assert "out of order" in broken["sentence"]
    for dialog in ("models", "export", "share"):
        tab.open_dialog(dialog)
        assert not tab.problems
        tab.close_dialog()


def test_past_its_last_layer_why_points_at_the_layer_that_fails(offered, tmp_path):
    served.offer([UsersModule(Reference.parse(f"{tmp_path / 'mine.py'}:Deep"), name="Deep")])
    tab = Tab("/?example=path-vs-star")
    tab.change_board(models=[], modules=["Deep"], inspected=0, depth=3, round=3)
    assert "Step back to layer 1," in tab.text


def test_a_link_to_a_module_that_the_server_lacks_says_so(offered, monkeypatch):
    address = Tab("/").address
    monkeypatch.setenv(served.VARIABLE, "")
    assert "This server has no module 'Net'" in Tab(address).board["columns"][4]["sentence"]


def test_census_counts_it_and_names_the_one_that_fails(offered):
    tab = Tab("/census")
    tab.choose("Collection", "All trees of up to 12 nodes")
    tab.press("Broken")
    tab.press("Net")
    assert tab.texts(".census tr:last-child th") == ["Net"]
    assert "So Broken is left out" in tab.text
    tab.choose("Method", "Confused by Net")
    tab.press("Open in Explore", place=0)
    assert (tab.workspace.modules, tab.verdicts[0]) == (("Net",), "separated")
    assert tab.board["columns"][-2]["verdict"] == "not-separated"


def test_it_races_beside_the_presets_on_a_logarithm_and_predicts(offered):
    pool = Pool(2)  # of its own, since a worker gets the server's modules as it starts
    scheduler = Scheduler(pool, 1)
    try:
        state = TrainState.of("data-set")
        state = state.but(settings=replace(state.settings, epochs=2), models=state.models[:1])
        tab = Tab(address_of("train", state), Server(VIEWS, scheduler))
        tab.press("Load a data set")
        tab.give_file("alcohols.csv", MOLECULES)
        tab.press("Use this data set")
        tab.until("Consider learning its logarithm")
        tab.tick("Learn its logarithm")
        tab.choose("Add a model", "Net")
        tab.reload()
        tab.press("Start")
        tab.until("Finished at epoch 2")
        tab.press("Net", place=1)
        assert "log₁₀ of ic50" in tab.text
        assert "Similarity" in tab.texts(".cases th")
        tab.press("Trained models")
        assert "serve --weights" in tab.text
        weights = tab.download("Save it")
        tab.press("Predict")
        tab.upload("Load a saved model", "net.safetensors", weights)
        tab.press("Load the molecules or graphs to predict for")
        tab.press("Data set")
        tab.press("Use this data set")
        rows = list(csv.DictReader(io.StringIO(tab.download("Every prediction as CSV").decode())))
        assert len(rows) == 24
    finally:
        scheduler.close()
        pool.close()


def test_rich_chemistry_brings_the_defaults_that_the_command_has(racing):
    tab = Tab(address_of("train", TrainState.of("data-set")), racing)
    tab.press("Load a data set")
    tab.give_file("alcohols.csv", MOLECULES)
    tab.press("Use this data set")
    for features, norm, layers in (("rich-chemistry", False, "last"), ("label", True, "all")):
        tab.choose("Features", f"Features: {features}")
        assert tab.state.settings.norm == norm
        assert {model.readout_layers for model in tab.state.models} == {layers}
