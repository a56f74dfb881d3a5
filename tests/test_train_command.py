"""`gnnviz train`."""

import json

from gnnviz.cli import main
from gnnviz.training import saved, summary
from tests.support.training import train


def test_the_command(capsys, tmp_path):
    file = tmp_path / "model.safetensors"
    assert (
        main(
            [
                "train",
                "hubs",
                "--epochs",
                "3",
                "--folds",
                "2",
                "--device",
                "cpu",
                "--json",
                "--save",
                str(file),
            ]
        )
        == 0
    )
    record, same = (
        json.loads(capsys.readouterr().out),
        train("hubs", "gin", epochs=3, repeats=2, folds=True),
    )
    assert record["test_accuracy"] == summary.of_model(same, 0)["test"].mean
    assert record["train_accuracy"] <= record["ceiling"] == summary.ceiling(same, None)
    assert saved.load(file.read_bytes()).card.classes == ("random", "hubs")
    assert main(["train", "neighbour-std", "--model", "pna", "--epochs", "3", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert record["test_log10_mse"] < record["baseline_log10_mse"]
    (tmp_path / "a.g6").write_text("Bw")
    for words, message in [
        ([str(tmp_path / "a.g6")], "no graph labels"),
        (["hub"], "nor one of: hubs, csl"),
        (["hubs", "--folds", "1"], "from 2 to 20"),
        (["hubs", "--learning-rate", "1e30"], "diverged in epoch 1"),
    ]:
        assert main(["train", *words]) == 2
        assert message in capsys.readouterr().err
