"""What lets a score be judged: the kernel baseline, similarity, a log scale and richer features."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
import safetensors.torch
from rdkit import Chem
from sklearn.kernel_ridge import KernelRidge

import gnnviz
from gnnviz import InputError
from gnnviz.api.inputs import collection_of
from gnnviz.cli import main
from gnnviz.graphs.batch import join
from gnnviz.graphs.rich_chemistry import _molecule_of
from gnnviz.studies.training import saved
from gnnviz.views.workspace import EMPTY, Workspace, from_link, to_link

SUCROSE = "OCC1OC(OC2(CO)OC(CO)C(O)C2O)C(O)C(O)C1O"
ENDS = ("", "Cl", "F", "N", "C#N", "=C")
SERIES = [f"c1ccccc1{'C' * length}{end}" for length in range(1, 11) for end in ENDS]


def table(path, codes, targets=None):
    targets = targets if targets is not None else [len(code) / 3 + 0.1 for code in codes]
    rows = (f"m{i},{code},{y}" for i, (code, y) in enumerate(zip(codes, targets, strict=True)))
    path.write_text("\n".join(["name,smiles,y", *rows]))
    return str(path)


@pytest.fixture(scope="module")
def series(tmp_path_factory):
    return table(tmp_path_factory.mktemp("series") / "series.csv", SERIES)


@pytest.fixture(scope="module")
def done(series):
    return gnnviz.train(series, "gin", epochs=1, layers=2)


def parts(done):
    splits = np.array(done.predictions().splits)
    return [np.flatnonzero(splits == name) for name in ("train", "validation", "test")]


def normalised(kernel):
    return np.asarray(kernel / np.sqrt(np.outer(kernel.diagonal(), kernel.diagonal())))


def test_the_kernel_baseline_is_ridge_regression_and_the_headline_says_that_it_wins(series, done):
    (train, validation, test), y = parts(done), np.array(done.predictions().targets)
    errors = []
    for rounds in (1, 2):
        raw = np.asarray(gnnviz.kernel(series, rounds), float)
        for kernel in (normalised(raw), raw / raw.diagonal()[train].mean()):
            for alpha in (1, 0.1, 0.01, 0.001):
                ridge = KernelRidge(alpha=alpha, kernel="precomputed")
                ridge.fit(kernel[np.ix_(train, train)], y[train] - y[train].mean())
                misses = ridge.predict(kernel[:, train]) + y[train].mean() - y
                errors.append([np.sqrt(np.mean(misses[part] ** 2)) for part in (validation, test)])
    assert done.kernel_rmse == pytest.approx(min(errors)[1])
    assert done.kernel_rmse < done.test_rmse
    assert done.message.startswith("The WL kernel baseline wins")
    without = gnnviz.train(series, "gin", epochs=1, layers=2, kernel=False)
    assert (without.kernel_rmse, "kernel" in without.message) == (None, False)


@pytest.mark.parametrize("features", ["chemistry", "rich-chemistry", "degree"])
def test_similarity_is_the_normalised_kernel_with_the_nearest_training_graph(
    series, features, tmp_path
):
    done = gnnviz.train(series, "gin", epochs=1, layers=2, kernel=False, features=features)
    new = [SUCROSE, "c1ccccc1CCCCCCCCCCCCl", SERIES[7]]
    kernel = gnnviz.kernel(table(tmp_path / "all.csv", SERIES + new), 2, features=features)
    nearest = normalised(kernel)[:, parts(done)[0]].max(axis=1)
    assert done.similarity == pytest.approx(nearest[:-3])
    done.save(tmp_path / "model.safetensors")
    found = gnnviz.predict(tmp_path / "model.safetensors", table(tmp_path / "new.csv", new))
    assert found.similarity == pytest.approx(nearest[-3:])


def test_a_graph_far_from_training_is_flagged(done, tmp_path, capsys):
    done.save(model := tmp_path / "model.safetensors")
    new, out = table(tmp_path / "new.csv", [SERIES[7], SUCROSE]), tmp_path / "out.csv"
    assert main(["predict", str(model), new, "--predictions", str(out), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["far"] == [False, True]
    assert any("Far outside" in note and "m1" in note for note in found["notes"])
    assert [row["far"] for row in csv.DictReader(out.read_text().splitlines())] == ["", "yes"]


def test_a_saved_model_without_its_training_graphs_or_with_damaged_ones(done, series, tmp_path):
    file, path = done._file(), tmp_path / "model.safetensors"
    card, weights = saved.load(file).card, safetensors.torch.load(file)
    path.write_bytes(saved.save(card, weights))
    assert set(gnnviz.predict(path, series).similarity) == {None}
    known = saved.training_graphs(file)
    for text in ("AAAA", known.packed()[:200], replace(known, rounds=10**9).packed()):
        metadata = {"format": saved.FORMAT, "version": "3", "card": card.model_dump_json()}
        path.write_bytes(safetensors.torch.save(weights, metadata | {"training_graphs": text}))
        with pytest.raises(InputError, match="damaged"):
            gnnviz.predict(path, series)


def test_the_audit_says_how_near_the_test_is(series, done):
    found, (train, _, test) = gnnviz.audit(series, "gin", layers=2), parts(done)
    kernel = normalised(gnnviz.kernel(series, 2))[np.ix_(test, train)]
    assert found.leaks == 0
    assert found.similarity["values"] == pytest.approx(kernel.max(axis=1))
    assert found.similarity["nearest"] == train[kernel.argmax(axis=1)].tolist()
    assert found.similarity["near"] == (kernel.max(axis=1) >= 0.9).sum() > 0


def test_a_log_target_is_training_on_the_logarithms(done, tmp_path):
    logs = np.array([len(code) / 3 - 3.9 for code in SERIES])
    wide = table(tmp_path / "wide.csv", SERIES, 10**logs)
    options = {"epochs": 2, "layers": 2}
    logged = gnnviz.train(wide, log_target=True, **options)
    by_hand = gnnviz.train(table(tmp_path / "logs.csv", SERIES, logs), **options)
    for field in ("test_rmse", "baseline_rmse", "kernel_rmse"):
        assert getattr(logged, field) == pytest.approx(getattr(by_hand, field), rel=1e-3)
    predicted = logged.predictions()
    assert predicted.targets == pytest.approx(10**logs)
    assert np.log10(predicted.predictions) == pytest.approx(by_hand.predictions().predictions, 1e-2)
    assert gnnviz.predict(logged, wide).predictions == pytest.approx(predicted.predictions)

    def advised(result):
        return any("--log-target" in note for note in result.notes)

    assert list(map(advised, (gnnviz.audit(wide, "gin"), logged, done))) == [True, False, False]
    for data, message in ((str(tmp_path / "logs.csv"), "0 or less in"), ("hubs", "are classes")):
        with pytest.raises(InputError, match=message):
            gnnviz.train(data, log_target=True, epochs=1)


def test_rich_chemistry_sees_rings_that_chemistry_does_not(tmp_path):
    # Decalin and bicyclopentyl: the bond between the two branch atoms is in a ring only in one.
    file = table(tmp_path / "pair.csv", ["C1CCC2CCCCC2C1", "C1CCC(C1)C1CCCC1"])
    a, b = (gnnviz.load(f"{file}@{i}") for i in (0, 1))
    assert gnnviz.wl(a, b, features="chemistry").separated_at is None
    assert gnnviz.wl(a, b, features="rich-chemistry").separated_at == 1
    workspace = Workspace((a, EMPTY), (), features="rich-chemistry").checked()
    assert from_link(to_link(workspace)).batch.fingerprint == workspace.batch.fingerprint
    assert workspace.features == "rich-chemistry"
    with pytest.raises(InputError, match="are for molecules"):
        join([gnnviz.load("c6")], "rich-chemistry")


def test_a_regression_on_rich_chemistry_has_defaults_of_its_own(series, done):
    rich = gnnviz.train(series, features="rich-chemistry", epochs=1, layers=1, kernel=False)
    cards = [saved.load(result._file()).card for result in (rich, done)]
    assert [(c.norm, c.spec.readout_layers) for c in cards] == [(False, "last"), (True, "all")]


def test_a_molecule_rebuilt_from_its_labels_is_perceived_as_rdkit_perceives_its_smiles(tmp_path):
    codes = [SUCROSE, "c1cc[nH]c1C(=O)[O-]", "[13CH3]C#N", "C[N+](C)(C)C=C", "c1cc[se]c1", "O"]
    for graph in collection_of(table(tmp_path / "some.csv", codes)).graphs():
        ours, theirs = _molecule_of(graph), Chem.MolFromSmiles(graph.molecule)
        for a, b in zip(ours.GetAtoms(), theirs.GetAtoms(), strict=True):
            for name in ("GetHybridization", "IsInRing", "GetTotalNumHs", "GetIsAromatic"):
                assert getattr(a, name)() == getattr(b, name)()
        for bond in theirs.GetBonds():
            twin = ours.GetBondBetweenAtoms(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx())
            assert twin.GetIsConjugated() == bond.GetIsConjugated()
