"""Splits, scores and predictions, against scikit-learn and RDKit, from training to a new file."""

import csv
import json
import random
from dataclasses import replace
from unittest.mock import Mock

import networkx as nx
import numpy as np
import pytest
import torch
from rdkit.Chem.Scaffolds.MurckoScaffold import MurckoScaffoldSmiles
from sklearn.metrics import roc_auc_score
from torch_geometric.datasets import KarateClub

import gnnviz
from gnnviz import InputError
from gnnviz.cli import main
from gnnviz.graphs import roles
from gnnviz.graphs.graph import Collection
from gnnviz.models.architectures import TrainedSpec
from gnnviz.studies.training import given_splits, multitask, saved
from gnnviz.studies.training.preparation import prepare
from gnnviz.studies.training.records import auc
from gnnviz.views.explore.columns import contents
from gnnviz.views.workspace import from_example
from gnnviz.views.workspace.analysis import analyse
from tests.support.app import ROOT
from tests.support.training import train

RINGS = ("c1ccccc1", "C1CCCCC1", "C1CCCC1", "c1ccncc1", "C1CC1", "C1CCOC1", "C1CCC1", "c1ccoc1")
SMILES = [f"{'C' * n}{end}{ring}" for ring in RINGS for n in (1, 2, 3) for end in ("", "O")]
PARTS = ["Train"] * 4 + ["val", "TEST"]


@pytest.fixture
def table(tmp_path):
    """Line 3 cannot be read, and the last molecule was not measured."""
    rows = [
        f"m{i},{smiles},{300 + len(smiles) / 2},{'yes' if 'O' in smiles else 'no'},{PARTS[i % 6]}"
        for i, smiles in enumerate(SMILES)
    ]
    rows[1:1] = ["broken,C1CC,1,no,train"]
    (file := tmp_path / "set.csv").write_text(
        "\n".join(["name,smiles,kelvin,oxygen,part", *rows, "=new,CCCCN,,,"])
    )
    return file


def command(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0, capsys.readouterr().err
    return json.loads(capsys.readouterr().out)


def rows_of(file):
    return list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))


def test_a_given_split_its_predictions_and_the_saved_model(table, tmp_path, capsys):
    out, model = tmp_path / "out.csv", tmp_path / "m.safetensors"
    flags = ["--target", "kelvin", "--split", "part", "--predictions", out, "--save", model]
    record = command(capsys, "train", table, "--epochs", 8, "--features", "label", *flags)
    rows = rows_of(out)
    assert ",".join(rows[0]) == "line,name,split,target,prediction,similarity,far,smiles"
    assert list(rows.pop(1).values()) == ["3", "broken", "", "", "", "", "", "C1CC"]
    assert [row["smiles"] for row in rows] == [*SMILES, "CCCCN"]
    assert [(row["line"], row["name"]) for row in rows[:2]] == [("2", "m0"), ("4", "m1")]
    assert [row["split"] for row in rows] == [*["train"] * 4, "validation", "test"] * 8 + [""]
    assert (rows[-1]["name"], rows[-1]["target"]) == ("'=new", "")
    misses = [float(r["prediction"]) - float(r["target"]) for r in rows if r["split"] == "test"]
    assert record["test_rmse"] == pytest.approx(np.sqrt(np.mean(np.square(misses))))

    again = command(capsys, "predict", model, table, "--target", "kelvin")
    assert again["predictions"] == pytest.approx([float(row["prediction"]) for row in rows])
    assert "line 3" in " ".join(again["notes"])
    (new := tmp_path / "new.smi").write_text("CCO ethanol\nCC[Se]C selenide\n")
    done = gnnviz.predict(model, new)
    assert done.names == ("ethanol", "selenide")
    assert all(250 < value < 350 for value in done.predictions)
    assert "never seen 'Se', found in 1 graph, on line 2" in done.notes[-1]
    with pytest.raises(InputError, match="trained on set, with the features 'label'"):
        gnnviz.predict(model, "c6")


def test_explore_shows_a_regressors_prediction(table):
    done = gnnviz.train(table, target="kelvin", features="chemistry", epochs=2)
    trained = saved.load(done._file())
    workspace = replace(
        from_example("moved-leaf").with_graphs(*(gnnviz.load(f"{table}@{g}") for g in (0, 1))),
        models=(TrainedSpec(trained.spec, "key"),),
        features="chemistry",
        depth=4,
    )
    said = contents(analyse(workspace, "cpu", {"key": trained})).columns[1]["detail"]
    a, b = (f"{value:.1f}".removesuffix(".0") for value in done.predictions().predictions[:2])
    assert f"It predicts kelvin: {a} for A and {b} for B." in said


@pytest.mark.parametrize("file", ["model-1", "regressor-1"])
def test_released_models_predict(file, tmp_path):
    path = ROOT / f"tests/released/{file}.safetensors"
    (two := tmp_path / "two.smi").write_text("CCO\nc1ccccc1N")
    found = gnnviz.predict(path, two).predictions
    if file == "regressor-1":
        assert found == pytest.approx([28.00434543, 96.09191644])
    else:
        assert (len(found), set(found) <= {"A", "B"}) == (2, True)


@pytest.mark.parametrize("folds", [None, 4])
def test_no_scaffold_is_in_two_parts(table, folds):
    done = gnnviz.train(table, target="oxygen", split="scaffold", epochs=1, folds=folds)
    scaffolds = np.array([MurckoScaffoldSmiles(smiles) for smiles in SMILES])
    tested = []
    for outcome in done._history.outcomes(0):
        parts = outcome.predicted.parts[:-1]
        assert set(parts) == {0, 1, 2}
        assert all(len(set(parts[scaffolds == smiles])) == 1 for smiles in scaffolds)
        tested += np.flatnonzero(parts == 2).tolist()
    plan = done._history.plan
    split = plan.settings.split_of(prepare(plan)[0], 0)
    assert sorted([*split.train, *split.validation, *split.test]) == list(range(len(SMILES)))
    if folds:
        assert sorted(tested) == list(range(len(SMILES)))
        assert set(done.predictions().splits) == {"test", None}
        assert done.test_auc_std is not None


def test_auc_is_scikit_learns(table, tmp_path):
    rng = np.random.default_rng(0)
    labels, margins = rng.integers(2, size=200), rng.integers(9, size=200) / 2
    assert auc(labels, margins) == pytest.approx(roc_auc_score(labels, margins))
    assert auc(labels * 0, margins) is None
    done = gnnviz.train("hubs", epochs=2, kernel=False)
    done.predictions().save(out := tmp_path / "out.csv")
    rows = [row for row in rows_of(out) if row["split"] == "test"]
    chances = [abs((r["prediction"] == "random") - float(r["probability"])) for r in rows]
    expected = roc_auc_score([row["target"] == "hubs" for row in rows], chances)
    assert (done.test_auc, done.kernel_accuracy) == (pytest.approx(expected), None)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"split": "fold"}, "no such column 'fold'. These do: 'part'"),
        ({"split": "part", "folds": 3}, "has no folds"),
        ({"split": "scaffold", "folds": 10}, "8 scaffolds: too few for 10 folds"),
        ({"dropout": 1}, "below 1"),
        ({"weight_decay": -1}, "0 or more"),
        ({"folds": 2, "seeds": 2}, "not both"),
    ],
)
def test_what_cannot_be_done_says_why(table, options, cause):
    with pytest.raises(InputError, match=cause):
        gnnviz.train(table, target="kelvin", **options)


def test_dropout_is_seeded_and_weight_decay_shrinks_the_weights():
    def size(**settings):
        file = train("hubs", "gin", epochs=3, **settings).outcomes(0)[0].saved
        return sum(p.square().sum().item() for p in saved.load(file).network.parameters())

    before = torch.get_rng_state()
    assert size(dropout=0.5) == size(dropout=0.5) != size()
    assert size(weight_decay=0.1) < 0.5 * size()
    assert torch.equal(before, torch.get_rng_state())


@pytest.fixture
def blocks(tmp_path):
    """Three communities whose features say little of them, with some nodes unlabelled."""
    graph, rng = nx.planted_partition_graph(3, 40, 0.25, 0.01, seed=0), np.random.default_rng(0)
    x = np.eye(3).repeat(40, axis=0) + rng.normal(size=(120, 3))
    rows = [
        f"{v},{'abc'[v // 40] if v % 10 else ''},{','.join(map(str, x[v]))}" for v in range(120)
    ]
    (nodes := tmp_path / "nodes.csv").write_text("\n".join(["id,side,w0,w1,w2", *rows[::-1]]))
    nx.write_edgelist(graph, edges := tmp_path / "edges.txt", data=False)
    return graph, edges, nodes


def test_nodes_are_classified_beside_an_mlp(blocks, tmp_path, capsys):
    graph, edges, nodes = blocks
    out, model = tmp_path / "out.csv", tmp_path / "m.safetensors"
    words = ["train", edges, "--nodes", nodes, "--target", "side", "--model", "gcn-sym"]
    record = command(capsys, *words, "--seeds", 2, "--predictions", out, "--save", model)
    assert record["test_accuracy"] > record["mlp_accuracy"] + 0.15
    known = [(u // 40 == v // 40) for u, v in graph.edges if u % 10 and v % 10]
    assert record["homophily"] == pytest.approx(np.mean(known))
    assert "The features are 'w*', in 3 columns." in record["notes"]
    rows = rows_of(out)
    assert all(int(row["line"]) == 121 - int(row["name"]) for row in rows)
    assert [row["split"] == "" for row in rows] == [int(row["name"]) % 10 == 0 for row in rows]
    again = command(capsys, "predict", model, edges, "--nodes", nodes)
    assert [int(row["line"]) for row in rows] == list(range(2, 122))
    rows.sort(key=lambda row: again["names"].index(row["name"]))
    assert again["predictions"] == [row["prediction"] for row in rows]
    assert again["targets"] == [row["target"] or None for row in rows]
    assert command(capsys, "info", *words[1:6])["task"] == "classes"
    assert main([*map(str, words), "--features", "side,w0"]) == 2
    assert "give the answer away" in capsys.readouterr().err


def test_a_number_on_the_nodes_is_regressed(blocks):
    done = gnnviz.train(blocks[1], "sage-mean", nodes=blocks[2], target="w0", epochs=5)
    found = done.predictions()
    rows = zip(found.predictions, found.targets, found.splits, strict=True)
    misses = [value - truth for value, truth, part in rows if part == "test"]
    assert done.test_rmse == pytest.approx(np.sqrt(np.mean(np.square(misses))))
    assert "The features are 'w1,w2', in 2 columns." in done.notes


def test_a_pyg_graph_brings_its_masks_and_results_draw_themselves():
    club = KarateClub()[0]
    club.val_mask = ~club.train_mask & (torch.arange(34) % 3 == 0)
    club.test_mask = ~club.train_mask & ~club.val_mask
    done = gnnviz.train(club, ["gin", "gcn-sym"], epochs=3)
    assert [part == "train" for part in done.predictions().splits] == club.train_mask.tolist()
    assert len(done.results) == 2
    assert "Edgeless MLP" in done._repr_html_()
    assert gnnviz.predict(done, club).predictions == done.predictions().predictions


def test_names_stay_text_in_a_notebook(tmp_path):
    rows = "".join(f"<u>{i},{smiles},{len(smiles) / 3}\n" for i, smiles in enumerate(SMILES))
    (file := tmp_path / "a.csv").write_text(f"name,smiles,<u>y\n{rows}<u>,{SMILES[0]},9")
    done = gnnviz.train(file, epochs=1)
    for result in (done, gnnviz.predict(done, file)):
        assert "&lt;u&gt;" in result._repr_html_()
        assert "<u>" not in result._repr_html_()


def test_a_wide_table_is_searched_for_its_splits_only_once(monkeypatch):
    columns = {"part": ("train", "test"), **{f"w{i}": (0, 1) for i in range(50)}}
    graph = replace(gnnviz.load("p2"), node_attributes=columns)
    monkeypatch.setattr(roles, "is_split", search := Mock(wraps=roles.is_split))
    for _ in range(2):
        assert given_splits.other_columns(Collection.of("Wide", graph)) == list(columns)[1:]
    assert search.call_count == len(columns)


def test_cora_with_its_own_split(data):
    folder = data / "nodes/cora"
    reading = {"nodes": folder / "nodes.csv.gz", "target": "topic"}
    done = gnnviz.train(folder / "edges.csv", "gcn-sym", split="split", epochs=12, **reading)
    assert done._history.overviews[0].sizes == {"train": 140, "validation": 500, "test": 1000}
    assert done.homophily == pytest.approx(0.81, abs=0.005)
    assert done.test_accuracy > done.mlp_accuracy


@pytest.mark.parametrize(("as_published", "share"), [(False, 0.1), (True, 0.02)])
def test_each_generator_toggles_its_share_of_edges(as_published, share):
    rng, pairs = random.Random(0), list(nx.path_graph(20).edges)
    kept = [
        multitask.toggled(pairs, 20, rng, as_published)[tuple(zip(*pairs, strict=True))]
        for _ in range(400)
    ]
    assert 1 - np.mean(kept) == pytest.approx(share, rel=0.2)
