"""Races on each task: what is learned, honest scores and ceilings."""

import csv
import io
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch

from gnnviz import InputError
from gnnviz.exports.tables import metrics_csv
from gnnviz.formats import read_bytes, read_path
from gnnviz.graphs.batch import join
from gnnviz.models.architectures import PRESETS
from gnnviz.studies.training import bounds, predictions, race, saved, summary
from gnnviz.studies.training.catalogue import LINE_UPS, TASKS, built_in
from gnnviz.studies.training.race import Race
from gnnviz.studies.training.runner import Runner
from gnnviz.studies.training.splits import split
from gnnviz.studies.training.task import from_collection
from tests.support.graphs import tu_zip
from tests.support.marks import slow_but_for
from tests.support.training import pair, plan_of, train


def curve(history, model=0, part="train"):
    return [epoch.scores[model][part].value for epoch in history.epochs]


@pytest.mark.slow
def test_in_the_default_race_only_the_sum_learns():
    history = train("hubs", *LINE_UPS[TASKS["hubs"].line_up])
    assert summary.of_model(history, 0)["test"].mean >= 0.8
    assert {*curve(history, 1, "test"), *curve(history, 2, "test")} == {0.5}
    assert history.overviews[0].ceilings[1:] == (0.5, 0.5)
    history.kernel = bounds.kernel_baseline(history.plan)
    assert summary.of_kernel(history)["test"].mean >= 0.8
    assert len({(len(g), len(g.edges)) for g in built_in("hubs").graphs}) == 1


def test_on_skip_links_every_model_stays_at_a_tenth():
    history = train("csl", "gin", "pna", epochs=2, norm=True, depth=2)
    assert {v for m in (0, 1) for part in ("train", "test") for v in curve(history, m, part)} == {
        0.1
    }
    assert summary.ceiling(history, None) == 0.1


@pytest.mark.parametrize("norm", [False, True])
@pytest.mark.parametrize("seed", slow_but_for(range(3), 0))
def test_no_model_learns_rounding_noise(norm, seed):
    models = ("gin", "gin-injective", "pna", "mean-mlp")
    history = train(pair("decalin", "bicyclopentyl"), *models, epochs=40, norm=norm, seed=seed)
    assert {value for model in range(4) for value in curve(history, model)} == {0.5}
    assert history.overviews[0].wl_ceiling == 0.5


def test_two_graphs_are_told_apart_up_to_each_ceiling():
    history = train(
        pair("moved-leaf@0", "moved-leaf@1"), "gin", "pna", "gcn", **vars(TASKS["pair"].settings)
    )
    assert (
        [curve(history, m)[-1] for m in range(3)] == [*history.overviews[0].ceilings] == [1, 1, 0.5]
    )


def test_on_mutag_no_epoch_passes_its_ceiling(molecules):
    history = train(molecules, "gin", "gcn", "max-1", "pna", epochs=15, depth=1, features="uniform")
    overview = history.overviews[0]
    assert all(
        max(curve(history, m)) <= overview.ceilings[m] <= overview.wl_ceiling for m in range(4)
    )
    assert overview.ceilings[1] < overview.wl_ceiling < 1


@pytest.mark.parametrize(
    ("name", "model", "expected"),
    [
        ("MUTAG", None, [175, 180, 187, 188, 188]),
        ("PROTEINS", None, [1023, 1110, 1110]),
        ("IMDB-BINARY", None, [606, 886, 886]),
        ("MUTAG", "pna-no-scalers", [175, 177, 184, 187, 188]),
        ("MUTAG", "sage", [175, 177, 181, 185, 187]),
        ("MUTAG", "gcn", [175, 177, 184, 187, 188]),
    ],
)
def test_ceilings_match_the_reference(data, name, model, expected):
    task = from_collection(read_path(data / "tu" / name))
    batch, units = join(task.graphs), np.arange(len(task.graphs))
    found = [
        bounds.ceiling(batch, task.labels, units, False, k, PRESETS.get(model))
        for k in range(len(expected))
    ]
    assert found == [count / len(units) for count in expected]


def test_the_karate_club_is_learned():
    history = train("karate", "gin", "gcn")
    assert [curve(history, m)[-1] for m in (0, 1)] == list(history.overviews[0].ceilings)
    assert summary.of_model(history, 0)["test"].mean > summary.of_constant(history)["test"].mean


@pytest.mark.parametrize(("statistic", "winner"), [("sum", 0), ("mean", 1), ("max", 2)])
@pytest.mark.slow
def test_the_fitting_aggregator_carries_over_to_larger_degrees(statistic, winner):
    name = f"neighbour-{statistic}"
    history = train(name, *LINE_UPS[TASKS[name].line_up][:3], epochs=15)
    assert np.argmin([summary.of_model(history, m)["larger"].mean for m in range(3)]) == winner


def test_multitask_targets_equal_networkx():
    task, start = built_in("multitask"), 0
    assert [len(part) for part in vars(split(task, 0)).values()] == [512, 64, 192, 64]
    assert 0.5 < task.graph_targets[:, 0].mean() < 0.95
    for labelled_graph, of_graph in zip(task.graphs[:60], task.graph_targets, strict=False):
        graph, n = nx.Graph(labelled_graph.edges.tolist()), len(labelled_graph)
        flag, x = np.array(labelled_graph.node_attributes["x"]).T
        reach = dict(nx.all_pairs_shortest_path_length(graph))
        eccentricity = [max(reach[v].values()) for v in range(n)]
        distance = [reach[flag.argmax()].get(v, 0) for v in range(n)]
        expected = np.column_stack(
            [distance, eccentricity, nx.laplacian_matrix(graph, range(n)) @ x]
        )
        assert task.node_targets[start : start + n] == pytest.approx(expected)
        radius = nx.adjacency_spectrum(graph).real.max()
        assert of_graph == pytest.approx([float(nx.is_connected(graph)), max(eccentricity), radius])
        assert 15 <= len(graph) == n <= 24
        start += n


def test_folds_test_every_graph_once_and_keep_the_classes_in_proportion(molecules):
    folds = [split(molecules, 0, 10, fold) for fold in range(10)]
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(188))
    for fold in folds:
        assert sorted([*fold.train, *fold.validation, *fold.test]) == list(range(188))
        assert molecules.labels[fold.test].sum() in (12, 13)


def test_nothing_that_is_fitted_or_chosen_depends_on_the_test_split():
    task = replace(built_in("neighbour-sum"), scaling="standard")
    tested = split(task, 0).test
    graphs, targets = (
        list(task.graphs),
        np.split(task.node_targets, join(task.graphs).offsets[1:-1]),
    )
    for g in tested:  # larger degrees, features and targets
        features = tuple((100 * x,) for (x,) in graphs[-1].node_attributes["x"])
        graphs[g], targets[g] = (
            replace(graphs[-1], node_attributes={"x": features}),
            100 * targets[-1],
        )
    changed = replace(task, graphs=graphs, node_targets=np.vstack(targets))
    a, b = (train(version, "pna", epochs=4, depth=1).outcomes(0)[0] for version in (task, changed))
    assert a.best["test"] != b.best["test"]
    assert (a.best_epoch, saved.load(a.saved).card) == (b.best_epoch, saved.load(b.saved).card)
    assert a.best["validation"].loss == pytest.approx(b.best["validation"].loss, rel=1e-12)


def test_results_are_those_of_the_best_validation_epoch():
    history = train("hubs", "gin", epochs=8, repeats=2)
    outcomes = history.outcomes(0)
    for repeat, outcome in enumerate(outcomes):
        scores = [epoch.scores[0] for epoch in history.epochs if epoch.repeat == repeat]
        assert outcome.best == scores[outcome.best_epoch]
        assert outcome.best["validation"].value == max(
            at_epoch["validation"].value for at_epoch in scores
        )
        found = history.overviews[0].units, outcome.predicted
        right = np.trace(predictions.confusion(*found))
        assert right == 40 - len(predictions.worst(*found)) == 40 * outcome.best["test"].value
    tests = [outcome.best["test"].value for outcome in outcomes]
    assert summary.of_model(history, 0)["test"].std == pytest.approx(np.std(tests, ddof=1))
    rows = list(csv.DictReader(io.StringIO(metrics_csv(history).decode())))
    assert [float(row["accuracy"]) for row in rows if row["split"] == "train"] == curve(history)


def test_curves_depend_on_neither_rivals_nor_slices_nor_the_global_generator():
    alone = train("hubs", "pna", epochs=2, repeats=2, norm=True)
    plan, checkpoint, scores = (
        plan_of("hubs", "gin", "pna", epochs=2, repeats=2, norm=True),
        None,
        [],
    )
    while len(scores) < 6:
        torch.rand(3)
        race._races.clear()  # as in another worker
        done = race.run_slice(plan, checkpoint, 1, lambda: False)
        checkpoint, scores = done.checkpoint, scores + [epoch.scores[1] for epoch in done.epochs]
    assert scores == [epoch.scores[0] for epoch in alone.epochs]


def test_a_model_that_diverges_drops_out_alone():
    running = Race(plan_of("hubs", "gin", "gcn", epochs=2))
    running.step()
    running.runners[0].optimiser.vector[-1] = float("inf")
    running.step()
    last = running.step()
    assert (last.scores[0], last.outcomes[0], last.outcomes[1].last) == (None, None, last.scores[1])


def test_running_out_of_memory_ends_the_race_with_a_message(monkeypatch):
    monkeypatch.setattr(Runner, "evaluate", lambda *_: torch.empty(2**60, dtype=torch.uint8))
    assert "out of memory" in race.run_slice(plan_of("hubs", "gin"), None, 1, lambda: False).error


def test_batch_norm_takes_one_node_and_a_set_without_edges_gives_no_nan():
    history = train(pair("p1", "p1+p1"), "gin", "pna", "sage", epochs=2, batch_size=1, norm=True)
    assert all(np.isfinite(scores["train"].loss) for scores in history.epochs[-1].scores)


def test_a_tu_set_with_numeric_targets_is_a_regression():
    files = {
        "graph_indicator": "1\n1\n2\n3\n4",
        "A": "1, 2",
        "edge_labels": None,
        "graph_labels": None,
    }
    task = from_collection(read_bytes(tu_zip(**files, graph_attributes="0.5\n1.5\n2\n3"), "x"))
    assert len(train(task, "gin", epochs=1).outcomes(0)[0].best["test"].errors) == 1
    with pytest.raises(InputError, match="too few for 10 folds"):
        split(task, 0, 10)
