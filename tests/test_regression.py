"""Targets that are numbers: what they are taken for, and errors in their own units."""

import csv
import io
import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from gnnviz import InputError, preset
from gnnviz.cli import main
from gnnviz.exports.tables import metrics_csv
from gnnviz.formats import read_bytes
from gnnviz.graphs.batch import join
from gnnviz.models.architectures import file_stems
from gnnviz.studies.training import saved, summary
from gnnviz.studies.training.splits import split
from gnnviz.studies.training.task import from_collection, kind_of
from gnnviz.views.train import results
from tests.support.training import pair, train

BOILING = (-162, -89, -42, -1, 36, 69, 98, 126, 151, 174)


def table(targets, name="y"):
    rows = (f"{'C' * (1 + i % 12)}{'O' * (i % 5 == 0)},{t}" for i, t in enumerate(targets))
    return "\n".join([f"smiles,{name}", *rows]).encode()


@pytest.fixture(scope="module")
def kelvin():
    return from_collection(read_bytes(table([300.5 + 2 * (i % 12) for i in range(60)]), "Heat"))


@pytest.mark.parametrize(
    ("targets", "kind"),
    [
        (BOILING, "numbers"),
        (range(1, 11), "numbers"),
        ([10 * i for i in range(30)] * 5, "numbers"),
        ([0.5, 1.5] * 5, "numbers"),
        ([0, 1, 1], "classes"),
        ([-1, 1] * 5, "classes"),
        ([1, 2, 3, 3, 2], "classes"),
        ([2, 5, 9] * 4, "classes"),
        ([*range(20)] * 4, "classes"),
        ("abc", "classes"),
    ],
)
def test_what_a_target_is_taken_for(targets, kind):
    assert kind_of(read_bytes(table(targets), "Some")) == kind


def test_the_kind_is_named_and_can_be_switched(tmp_path, capsys):
    (file := tmp_path / "boiling.csv").write_bytes(table(BOILING, "bp"))
    for command in (["info"], ["train", "--epochs", "1"]):
        for flags, kind in (([], "numbers"), (["--task", "classes"], "classes")):
            assert main([*command, str(file), *flags, "--json"]) == 0
            record = json.loads(capsys.readouterr().out)
            assert (record["target"], record["task"]) == ("bp", kind)
        assert main([*command, str(file)]) == 0
        assert "'bp'" in capsys.readouterr().out
    assert from_collection(read_bytes(table([0, 1] * 3), "Some"), "numbers").targets == ("y",)
    with pytest.raises(InputError, match="holds text, such as 'a'"):
        kind_of(read_bytes(table("abc"), "Some"), "numbers")
    assert main(["train", "hubs", "--task", "numbers"]) == 2


def test_errors_are_in_the_targets_units_and_equal_scikit_learns(kelvin):
    history = train(kelvin, "gin", epochs=30, depth=2, learning_rate=0.003, batch_size=8)
    outcome, parts = history.outcomes(0)[0], split(kelvin, 0)
    trained, truth = saved.load(outcome.saved), kelvin.graph_targets[parts.test]
    run = trained.run(join([kelvin.graphs[g] for g in parts.test]), "cpu")
    predicted, score = trained.card.in_own_units(trained.classify(run)[1]), outcome.best["test"]
    assert score.rmse == pytest.approx(metrics.root_mean_squared_error(truth, predicted))
    assert score.mae == pytest.approx(metrics.mean_absolute_error(truth, predicted))
    assert score.value == pytest.approx(np.log10(metrics.mean_squared_error(truth, predicted)))
    mean = np.full_like(truth, kelvin.graph_targets[parts.train].mean())
    baseline = history.overviews[0].constant["test"].rmse
    assert baseline == pytest.approx(metrics.root_mean_squared_error(truth, mean))
    assert score.rmse < baseline / 2


def test_other_units_change_only_the_errors_units(kelvin):
    milli = replace(kelvin, graph_targets=1000 * (kelvin.graph_targets - 273))
    a, b = (train(task, "gin", epochs=2).epochs[-1].scores[0]["test"] for task in (kelvin, milli))
    assert (b.loss, b.rmse) == pytest.approx((a.loss, 1000 * a.rmse), rel=1e-3)


def test_a_constant_target_trains(kelvin):
    history = train(replace(kelvin, graph_targets=np.full((60, 1), 0.1)), "gin", epochs=1)
    assert "No model beats always answering the mean" in summary.winner(history)


def test_a_targets_name_stays_text(kelvin):
    history = train(replace(kelvin, targets=("<b>x</b>;=1+1",)), "gin", epochs=1)
    for markup in (results.standings(history), results.per_target(history)):
        assert "&lt;b&gt;x" in markup
        assert "<b>x" not in markup
    assert ";'=1+1" in metrics_csv(history).decode()


def test_two_models_of_one_preset_differ_in_name_and_a_race_names_its_winner():
    models = (preset("gin"), preset("gin"), preset("max-1"))
    history = train(pair("p4", "claw"), *models, depth=1, epochs=100, norm=False)
    rows = csv.DictReader(io.StringIO(metrics_csv(history).decode()))
    assert {row["name"] for row in rows} == {"GIN (1)", "GIN (2)", "Max, one layer"}
    assert len(set(file_stems(models))) == 3
    assert summary.winner(history) == "GIN (1) and GIN (2) tie, with a training accuracy of 100.0%."
