"""`gnnviz train`."""

import json

from gnnviz.cli import main
from gnnviz.studies.training import saved, summary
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


def test_repeated_models_and_methods_all_run(capsys, tmp_path):
    def record(words):
        assert main([*words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    for command, flag, names in (
        (["compare", "p4", "claw"], "--model", ("gin", "sage")),
        (["census", "csl"], "--method", ("2-fwl", "wl", "gin")),
        (["train", "karate", "--epochs", "2"], "--model", ("gin", "sage")),
    ):
        alone = [record([*command, flag, name]) for name in names]
        together = [*command, *(word for name in names for word in (flag, name))]
        assert record(together) == alone[-1] | {"results": alone}
        assert main(together) == 0
        assert "GIN" in capsys.readouterr().out
    record([*together, "--save", str(tmp_path / "m.safetensors")])
    assert {file.stem for file in tmp_path.iterdir()} == {"m-gin", "m-sage"}
    assert main(["wl", "c6", "--features", "degree", "--features", "uniform"]) == 0
    assert "--features takes one value, so the last is used" in capsys.readouterr().err
