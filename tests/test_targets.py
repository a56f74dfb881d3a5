"""Targets and features mean what they say, and each result says what it is of."""

import csv
import json

import networkx as nx
import numpy as np
import pytest
import safetensors.torch
import torch
from sklearn.metrics import roc_auc_score
from torch_geometric.data import Data

import gnnviz
from gnnviz import InputError, links
from gnnviz.graphs.batch import join
from gnnviz.graphs.build import build
from gnnviz.graphs.document import document
from gnnviz.studies.training import summary
from gnnviz.views.train import results
from gnnviz.views.workspace.stored import from_link
from tests.support.app import ROOT
from tests.support.training import quick, ring, train

INPUTS = ROOT / "tests/inputs"
CHAINS = ["C" * n + end for n in range(1, 11) for end in ("O", "N", "Cl")]


def table(folder, header, cells):
    rows = (f"{smiles},{cell}" for smiles, cell in zip(CHAINS, cells, strict=True))
    (file := folder / "table.csv").write_text("\n".join([f"smiles,{header}", *rows]))
    return file


@pytest.mark.parametrize(
    ("file", "marker", "count"), [("unknown-class", "unknown", 6), ("sentinel", -999, 3)]
)
def test_a_marker_is_no_target_unless_one_says_so(file, marker, count):
    done = quick(INPUTS / f"{file}.csv")
    targets = done.predictions().targets
    assert (targets.count(None), marker in targets) == (count, False)
    assert f"'{marker}' for no label, in {count} rows" in " ".join(done.notes)
    kept = quick(INPUTS / f"{file}.csv", missing="none").predictions().targets
    assert kept.count(marker) == count


@pytest.mark.parametrize(
    ("y", "targets"),
    [
        (torch.tensor([0, 1, -1]), ("0", "1", None)),
        (torch.tensor([0, 1, -100]), ("0", "1", None)),
        (torch.tensor([1, 4, -1]), ("1", "4", None)),
        (torch.tensor([-1, 1, 1]), ("-1", "1", "1")),
        (torch.tensor([[0], [1], [2]]), ("0", "1", "2")),
        (torch.eye(3).flip(0), ("2", "1", "0")),
        (torch.tensor([[0.5], [torch.nan], [-1.0]]), (0.5, None, -1)),
    ],
)
def test_pygs_targets_on_nodes_and_on_graphs(y, targets):
    y = torch.cat([y] * 10)
    for data in (ring(y=y), [ring(y=row) for row in y], [ring(y=row[None]) for row in y]):
        assert quick(data).predictions().targets == targets * 10


@pytest.mark.parametrize(
    "cells", [(-1, 0, 1), ("none", "mild", "severe"), ("-", "+", "++"), (-99, -80.5, -20.5)]
)
def test_real_targets_are_kept(tmp_path, cells):
    assert None not in quick(table(tmp_path, "y", cells * 10)).predictions().targets


def test_each_task_is_scored_on_the_graphs_that_have_it(tmp_path):
    y = np.random.default_rng(0).choice([0, 1, np.nan], (30, 3))
    cells = [",".join(f"{x:.0f}" for x in row).replace("nan", "") for row in y]
    parts = ["train", "test"] * 15
    file = table(tmp_path, "t1,t2,t3,set", map(",".join, zip(cells, parts, strict=True)))
    graphs = [
        ring(x=torch.full((30, 1), i / 7), y=torch.tensor(row[None]), split=parts[i])
        for i, row in enumerate(y)
    ]
    for done in (quick(graphs), quick(file, target="t*")):
        truth, predicted = y[1::2], np.array(done.predictions().predictions)[1::2]
        known = ~np.isnan(truth)
        aucs = [roc_auc_score(truth[known[:, k], k], predicted[known[:, k], k]) for k in range(3)]
        assert [task["test_auc"] for task in done.tasks] == pytest.approx(aucs)
        assert done.test_auc == pytest.approx(np.mean(aucs))
        rmses = np.sqrt(np.nanmean((predicted - truth) ** 2, axis=0))
        assert [task["test_rmse"] for task in done.tasks] == pytest.approx(rmses)
        assert "nan" not in done._repr_html_() + results.per_target(done._history)
    done.predictions().save(out := tmp_path / "out.csv")
    rows = list(csv.DictReader(out.read_text().splitlines()))
    assert [row["smiles"] for row in rows] == CHAINS
    assert [float(row["prediction t2"]) for row in rows[1::2]] == pytest.approx(predicted[:, 1])


def test_a_task_that_a_part_lacks_is_left_out_of_its_score():
    y = torch.tensor([[i % 2, torch.nan if i else 1] for i in range(30)])
    done = quick(ring(y=y, train_mask=torch.arange(30) > 9))
    assert done.tasks[1]["test_auc"] is None
    json.dumps(done.results, allow_nan=False)


def test_mixed_units_are_refused_and_bounds_left_out(tmp_path):
    with pytest.raises(InputError, match="'Standard Units' holds 'uM' and 'nM'"):
        quick(INPUTS / "units.csv")
    text = (INPUTS / "units.csv").read_text()
    (file := tmp_path / "one-unit.csv").write_text(text.replace("uM", "nM"))
    bounds = [",=," not in line for line in text.splitlines()[1:]]
    assert [target is None for target in quick(file).predictions().targets] == bounds
    cells = [f"{i}.5,{'nu'[i % 2]}M,{i / 7}" for i in range(30)]
    file = table(tmp_path, "IC50,unit,pIC50", cells)
    assert quick(file, target="pIC50").task == "numbers"
    with pytest.raises(InputError, match="'unit' holds"):
        quick(file, target="IC50")
    departments = [f"{i}.5,{('sales', 'research')[i % 2]}" for i in range(30)]
    assert quick(table(tmp_path, "cost,unit", departments)).target == "cost"


def test_a_class_that_shows_only_on_the_edges():
    graphs = [
        ring(y=torch.tensor([i % 2]), edge_attr=torch.full((60, 1), i % 2)) for i in range(30)
    ]
    gin, sage = quick(graphs, ["gin", "sage"]).results
    assert (gin["ceiling"], gin["inputs"]) == (1, ["x", "edge_attr"])
    assert (sage["inputs"], sage["unused"]) == (["x"], ["edge_attr"])


def path(sizes, weights=(1.5, 2.5)):
    columns = {"node_attributes": {"size": sizes}, "edge_attributes": {"weight": weights}}
    return build("abc", [(0, 1), (1, 2)], features="size", edge_labels="weight", **columns)


def test_a_missing_number_is_not_zero_except_in_an_old_link():
    gap, zero = path([0.5, None, 1]), path([0.5, 0, 1])
    assert gnnviz.wl(gap, zero).separated_at == 0
    assert [join([gap]).features.label(node) for node in range(3)] == ["0.5", "?", "1"]
    bare = build("abc", [(0, 1), (1, 2)])
    for a, b in (
        (gap, zero),
        (path([0.5, 0, 1], (1.5, None)), path([0.5, 0, 1], (1.5, 0))),
        (bare, gap),
    ):
        old = from_link(links.pack(2, {"graphs": [document(a), document(b)], "models": []}))
        batch = join(old.graphs)
        assert batch.features.values == ((0,), (0.5,), (1,))
        assert (1,) not in batch.edge_labels.values
        assert not batch.edge_labels.gaps


def test_what_a_saved_model_reads_for_a_missing_number(tmp_path):
    def trained(sizes):
        graphs = [path(sizes) for _ in range(30)]
        for i, graph in enumerate(graphs):
            vars(graph)["y"] = i / 7
        return quick(graphs)

    def same(model, a, b):
        first, second = gnnviz.predict(model, [a, b]).predictions
        return first == pytest.approx(second, rel=1e-9)

    gap, zero, mean = (path([0.5, middle, 1]) for middle in (None, 0, 1))
    assert not same(trained([0.5, None, 1]), gap, zero)
    model = trained([0.5, 1.5, 1])
    assert (same(model, gap, mean), same(model, gap, zero)) == (True, False)

    card = json.loads(model._file()[8 : 8 + int.from_bytes(model._file()[:8], "little")])
    card = json.loads(card["__metadata__"]["card"])
    for name in ("features", "edge_labels"):
        del card[name]["gaps"], card[name]["means"]
    metadata = {"format": "gnnviz-model", "version": "2", "card": json.dumps(card)}
    old = tmp_path / "old.safetensors"
    safetensors.torch.save_file(safetensors.torch.load(model._file()), old, metadata)
    assert same(old, gap, zero)
    no_weight, *weighed = (path([0.5, 1, 1], (1.5, weight)) for weight in (None, 0, 1))
    assert [same(old, no_weight, other) for other in weighed] == [True, False]
    assert [same(model, no_weight, other) for other in weighed] == [False, True]


def test_an_auc_says_how_many_folds_it_covers_and_the_test_how_many_rows():
    file = INPUTS / "rare.csv"
    done, rows = quick(file, folds=5), file.read_text().split()[1:]
    actives = sum(row.endswith("1") for row in rows)
    assert done.auc_runs == actives < 5
    assert f"The AUC covers {actives} of 5 folds" in " ".join(done.notes)
    assert done.scored["test"] == len(rows)
    assert f"Test ({len(rows)} in 5 folds)" in done._repr_html_()


def test_a_class_that_the_model_never_saw_counts_as_wrong(tmp_path):
    model = quick(table(tmp_path, "kind", ["a", "b"] * 15))
    done = gnnviz.predict(model, table(tmp_path, "kind", ["a", "b", "c", "c", "unknown"] * 6))
    assert done.targets == ("a", "b", "c", "c", None) * 6
    right = sum(map(str.__eq__, done.predictions, map(str, done.targets)))
    assert f"{right / 24:.1%} right, of 24 graphs" in done._repr_html_()
    assert done.scored["test"] == 24
    assert "never learnt the class 'c'" in " ".join(done.notes)


def test_every_result_carries_the_readers_notes_and_its_inputs():
    arcs = torch.tensor([[0, 1], [1, 2]])
    graphs = [
        Data(x=torch.ones(3, 1), edge_index=arcs, age=torch.arange(3), y=torch.tensor([i % 2]))
        for i in range(30)
    ]
    done = quick(graphs)
    for result in (
        done,
        gnnviz.audit(graphs),
        gnnviz.kernel(graphs, 1),
        gnnviz.predict(done, graphs),
    ):
        assert "In 30 graphs: Read as directed" in " ".join(result.notes)
        assert (list(result.inputs), list(result.unused)) == (["x"], ["age"])
        assert list(result.scored) == ["train", "validation", "test"]
    assert gnnviz.audit(graphs).scored == done.scored == done.predictions().scored
    assert type(gnnviz.kernel([nx.path_graph(3)], 1).sum()) is np.int64


def test_predictions_open_on_the_winner_and_say_which_weights_made_them():
    history = train("hubs", "mean-mlp", "gin", epochs=4, repeats=2)
    assert summary.leader(history) == 1
    units, predicted = history.predictions(1)
    right = np.mean((predicted.values == units.truth)[predicted.parts == 0])
    said = summary.about_predictions(history, 1)
    assert f"training accuracy is {right:.1%}" in said
    assert "first run, and the table gives the mean of 2" in said
