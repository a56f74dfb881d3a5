"""A split that comes with the data is the one that is used, or else an error."""

import gzip

import numpy as np
import pytest
import torch
from torch_geometric.data import Data

import gnnviz
from gnnviz import InputError
from gnnviz.graphs.molecules import scaffold
from tests.support.app import ROOT
from tests.support.training import quick, ring

INPUTS = ROOT / "tests/inputs"
PART = torch.arange(30) % 3
TRAIN, VALID, TEST = (part == PART for part in range(3))
EXPECTED = ("train", "validation", "test") * 10


def indices(mask):
    return mask.nonzero().ravel()


@pytest.mark.parametrize(
    "masks",
    [
        {"train_mask": TRAIN, "valid_mask": VALID, "test_mask": TEST},
        {"train_mask": indices(TRAIN), "val_mask": indices(VALID), "test_mask": indices(TEST)},
        {
            "idx_train": indices(TRAIN).tolist(),
            "idx_val": indices(VALID).numpy(),
            "test_mask": TEST,
        },
        {"train_mask": TRAIN[:, None].float(), "val_mask": VALID[None], "test_mask": TEST.byte()},
        {"split_idx": {"train": indices(TRAIN), "valid": indices(VALID), "test": indices(TEST)}},
        {"train_mask": TRAIN, "val_mask": VALID},
        {"split": ["Training set", "dev", "Test set"] * 10},
    ],
)
def test_masks_in_any_usual_form(masks):
    done = quick(ring(**masks))
    assert done.predictions().splits == EXPECTED
    assert (done.inputs, done.unused) == (["x"], [])


def test_without_a_validation_mask_training_nodes_validate():
    splits = np.array(quick(ring(train_mask=~TEST, test_mask=TEST)).predictions().splits)
    assert (splits == "test").tolist() == TEST.tolist()
    assert set(splits[~TEST.numpy()]) == {"train", "validation"}


def test_a_training_mask_alone_is_trained_on_whole():
    done = quick(ring(train_mask=TRAIN))
    assert [part == "train" for part in done.predictions().splits] == TRAIN.tolist()
    assert done.scored == {"train": 10, "validation": 5, "test": 15}


def test_k_columns_are_k_runs():
    train, valid = torch.stack([TRAIN, VALID], 1), torch.stack([VALID, TRAIN], 1)
    done = quick(ring(train_mask=train, val_mask=valid, test_mask=TEST))
    trained = [(outcome.predicted.parts == 0).tolist() for outcome in done._history.outcomes(0)]
    assert trained == train.T.tolist()


@pytest.mark.parametrize(
    ("masks", "cause"),
    [
        ({"train_mask": ~VALID, "test_mask": TEST}, "10 rows in two parts"),
        ({"train_mask": TRAIN[:9], "test_mask": TEST}, "neither a flag for each of 30 nodes"),
        ({"train_mask": torch.tensor([0, 30])}, "nor the indices"),
        ({"split": PART}, "gives a split, but '0' is not train"),
        ({"split": ["train", "tset", "test"] * 10}, "'tset' is not train"),
    ],
)
def test_a_split_that_is_not_understood_is_refused(masks, cause):
    with pytest.raises(InputError, match=cause):
        quick(ring(**masks))


def test_graphs_in_a_list_bring_their_split():
    graphs = [ring(y=torch.tensor([i % 2]), split=part) for i, part in enumerate(EXPECTED)]
    assert quick(graphs).predictions().splits == EXPECTED


@pytest.mark.parametrize("split", [None, "set"])
def test_split_words(split):
    file = INPUTS / "split-words.csv"
    done = quick(file, split=split)
    tested = [line.endswith("testing") for line in file.read_text().split()[1:]]
    assert [part == "test" for part in done.predictions().splits] == tested
    assert done.scored["test"] == 6


def test_another_split_can_be_asked_for():
    for options in ({"split": "random"}, {"folds": 2}):
        assert "'set' is not used" in " ".join(quick(INPUTS / "split-words.csv", **options).notes)


def test_mask_columns_split_and_neither_they_nor_ids_are_features():
    done = quick(INPUTS / "club-edges.csv", nodes=INPUTS / "club-nodes.csv", target="group")
    assert done.scored == {"train": 10, "validation": 10, "test": 40}
    assert (done.inputs, done.unused) == (["age"], ["member_id"])


def test_columns_that_only_sound_like_a_split_are_none():
    done = quick(ring(is_valid=TRAIN, test=TEST, travel=["train", "bus", "car"] * 10))
    assert done.unused == ["is_valid", "test", "travel"]
    assert done.scored["test"] == 3


@pytest.mark.parametrize(("inside", "split"), [("", None), ("raw", None), ("", "scaffold")])
def test_an_open_graph_benchmark_folder_brings_its_split(tmp_path, inside, split):
    files = {
        "raw/num-node-list": [2] * 30,
        "raw/num-edge-list": [1] * 30,
        "raw/edge": ["0,1"] * 30,
        "raw/graph-label": [0, 1] * 15,
        **{
            f"split/scaffold/{n}": range(i, 30, 3) for i, n in enumerate(("train", "valid", "test"))
        },
    }
    for name, rows in files.items():
        (file := tmp_path / f"{name}.csv.gz").parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(gzip.compress("".join(f"{row}\n" for row in rows).encode()))
    assert quick(tmp_path / inside, split=split).predictions().splits == EXPECTED


@pytest.mark.parametrize(
    ("salt", "parent"),
    [
        ("C[NH+]1CCCCC1.[Cl-]", "CN1CCCCC1"),
        ("CN1CCCCC1.Cc1ccc(cc1)S(=O)(=O)O", "CN1CCCCC1"),
        ("[Na+].[O-]C(=O)c1ccccc1", "OC(=O)c1ccccc1"),
        ("Cc1cc[nH+]cc1.[Br-]", "Cc1ccncc1"),
    ],
)
def test_a_salt_has_its_parents_scaffold(salt, parent):
    assert scaffold(salt) == scaffold(parent) != ""


@pytest.mark.filterwarnings("ignore:Unable to accurately infer")
def test_arrays_and_lists_work_as_tensors_do():
    tensors = ring()
    for convert in (torch.Tensor.numpy, torch.Tensor.tolist):
        plain = Data(**{key: convert(tensor) for key, tensor in tensors})
        assert quick(plain).results == quick(tensors).results
        assert gnnviz.wl(plain, tensors).isomorphic
        bare = Data(edge_index=convert(tensors.edge_index))
        assert gnnviz.wl(bare, "c30").isomorphic
