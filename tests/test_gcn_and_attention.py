"""The exact ideals of GCN and attention, and all that must allow for GCN being a round ahead."""

import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric.nn import GCN

import gnnviz
from gnnviz.cli import main
from gnnviz.graphs.named import labelled
from gnnviz.models.architectures.gcn import ideal as symmetric
from gnnviz.models.refinement.colours import refine
from gnnviz.studies.training import predictions, saved, summary
from gnnviz.studies.training.catalogue import LINE_UPS, TASKS, built_in
from gnnviz.studies.training.splits import split
from gnnviz.views.workspace import from_example
from gnnviz.views.workspace.analysis import analyse
from tests.support.graphs import batch_of, partition, random_graph
from tests.support.training import train

SQUARES = [labelled(gnnviz.load("c4"), word) for word in ("aabb", "abab")]


@pytest.mark.parametrize(
    ("pair", "wl", "gcn", "attention"),
    [
        (("p4", "claw"), 1, 1, None),
        (("moved-leaf@0", "moved-leaf@1"), 2, 1, None),
        (("p6", "p3+c3"), 2, 1, None),
        (("p20+p20", "p19+p21"), 10, 9, None),
        (("c6", "k3,3"), 1, None, None),
        (("c4", "k4"), 1, None, None),
        (SQUARES, 1, None, 1),
    ],
)
def test_the_first_layer_that_separates(pair, wl, gcn, attention):
    expected = {"gcn": None, "gcn-sym": gcn, "gat": attention, "gatv2": attention}
    for model, layer in (expected | {"sage-mean": attention}).items():
        result = gnnviz.compare(*pair, model)
        assert (result.wl, result.ideal) == (wl, layer)
        assert (result.verdict == "architecture-limit") == (layer is None)
        assert "noise" not in result.message


def test_pairs_left_among_all_small_graphs():
    gcn = gnnviz.census("atlas", "ideal:gcn-sym", layers=5)
    assert gcn.by_layer == (557159, 852, 641, 635)
    gat = gnnviz.census("atlas", "ideal:gat", features="degree", layers=5)
    assert gat.by_layer == (3375, 110, 30, 26)


@pytest.mark.parametrize("roomy", [2**44, 0], ids=["64 bits", "any size"])
def test_the_symmetric_ideal_equals_the_normalised_adjacency_on_one_hot_classes(roomy, monkeypatch):
    monkeypatch.setattr(symmetric, "_ROOMY", roomy)
    graphs = [*(random_graph(seed, 16) for seed in range(40)), nx.star_graph(8), nx.star_graph(17)]
    batch = batch_of(*graphs, features="label")
    looped = nx.to_numpy_array(nx.disjoint_union_all(graphs)) + np.eye(len(batch))
    normalised = looped / np.sqrt(np.outer(looped.sum(1), looped.sum(1)))
    ideal = refine(batch, gnnviz.preset("gcn-sym").ideal(False), rounds=3)
    for k in range(3):
        sums = normalised @ np.eye(len(batch))[ideal.at(k)]
        assert partition(map(tuple, sums.round(9))) == partition(ideal.at(k + 1))


def test_being_a_round_ahead_is_said_and_is_not_taken_for_noise():
    result = gnnviz.compare("p6", "p3+c3", "gcn-sym", layers=1)
    assert (result.verdict, result.model, result.wl) == ("separated", 1, 2)
    assert "a round ahead of WL" in result.message
    counted = gnnviz.census("trees", "gcn-sym", layers=1)
    assert counted.ideal <= counted.unseparated < counted.wl
    assert ["WL needs more rounds" in note for note in counted.notes] == [True]
    assert gnnviz.census("trees", "gin", layers=1).notes == ()


def test_a_users_gcn_may_be_ahead_too():
    torch.manual_seed(0)
    model = GCN(1, 16, 1, act="tanh", jk="last")  # without a tanh, the two sums would be equal
    result = gnnviz.compare("p6", "p3+c3", model)
    assert (result.verdict, "beyond WL" in result.message) == ("separated", False)
    counted = gnnviz.census("trees", model, layers=1)
    assert (counted.unseparated < counted.wl, counted.order_dependent) == (True, False)
    assert "WL needs more rounds" in counted.notes[-1]


def test_its_classes_wear_the_numbers_of_the_round_that_it_has_reached():
    workspace = replace(from_example("moved-leaf"), models=(gnnviz.preset("gcn-sym"),))
    analysis = analyse(workspace, "cpu", {})
    first = analysis.numbers(analysis.results[1])[1]
    assert len(set(first.numbers)) > len(set(analysis.wl_numbers[1]))
    assert np.array_equal(first.numbers[~first.merged], analysis.wl_numbers[2][~first.merged])
    alone = analyse(replace(from_example("karate"), models=workspace.models, depth=1), "cpu", {})
    assert "and WL 27 in round 2" in alone.results[1].sentence


def test_its_ceiling_can_pass_wls_and_a_note_says_why(data, capsys):
    words = [
        "train",
        str(data / "tu/MUTAG"),
        "--model",
        "gcn-sym",
        "--layers",
        "1",
        "--epochs",
        "2",
    ]
    assert main([*words, "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert record["model_ceiling"] > record["ceiling"]
    assert "degrees, so it is ahead of WL" in record["notes"][0]


@pytest.mark.slow
def test_gatv2_learns_the_look_up_and_gat_does_not():
    entry, task = TASKS["lookup"], built_in("lookup")
    history = train("lookup", *entry.sized(LINE_UPS[entry.line_up]), epochs=15)
    gat, gatv2 = (summary.of_model(history, m)["test"].mean for m in (0, 1))
    assert gatv2 > 0.95
    assert gat < 0.7
    assert history.overviews[0].sizes["test"] == 6 * len(split(task, 0).test)
    units, predicted = history.predictions(0)
    assert ": query" in units.names[predictions.worst(units, predicted)[0]]
    assert saved.load(history.outcomes(1)[0].saved).spec == gnnviz.preset("gatv2", heads=1)
