"""The docs' examples give the output that they show."""

import doctest
import re
import shlex

import pytest

from gnnviz import limits
from gnnviz.cli import main
from tests.support.app import ROOT


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_examples(page, capsys):
    commands = re.findall(
        r"```console\n\$ gnnviz (.*?)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S
    )
    assert commands
    for command, output in commands:
        assert main(shlex.split(command)) == 0
        assert capsys.readouterr().out == output
    failed, attempted = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


# Words from each row of the table of limits, and the limits that it states, in order.
ROWS = {
    "unpacks to": "FILE_BYTES",
    "Brackets": "NESTING",
    "One graph": "NODES EDGES",
    "many graphs": "GRAPHS COLLECTION_NODES",
    "draws whole": "PAGE_NODES PAGE_EDGES",
    "All visitors": "HELD_BYTES",
    "Rounds of refinement": "ROUNDS ROUND_CELLS",
    "FWL": "FWL_NODES",
    "structural feature": "FEATURE_STEPS",
    "model's input": "LABELS FEATURES",
    "A model ": "LAYERS WIDTH AGGREGATORS SCALERS",
    "side by side": "MODELS",
    "Censuses": "CENSUSES",
    "A race": "RACERS EPOCHS BATCH REPEATS",
    "board sends": "REQUEST_BYTES",
    "A link": "LINK_CHARACTERS LINK_BYTES",
    "by hand": "HAND_COLUMNS HAND_STEPS HAND_WORK HAND_NODES LAYERS HAND_NODES",
    "A sequence": "VIEWS",
    "lesson's file": "LESSON_BYTES",
    "typed neighbourhood": "MULTISET MULTISET_WIDTH",
    "typed number": "DIGITS EXPONENT",
    "A formula": "FORMULA_CHARACTERS FORMULA_PARTS FORMULA_NAME SOFTMAX_T POWERMEAN_P",
    "Exact arithmetic": "FORMULA_WORK",
    "isomorphism": "ISOMORPHISM_SECONDS",
    "background work": "JOB_SECONDS",
    "busy worker": "FROZEN_SECONDS",
    "Lines in a file": "LINES",
    "Cells in a table": "CELLS SHEET_CELLS",
    "folder or archive": "MEMBERS",
    "SMILES": "SMILES",
    "One molecule": "ATOMS RINGS",
    "A figure": "FIGURE TIKZ_MARKS TIKZ_HEIGHT",
    "exported table": "TABLE_BYTES",
}


def test_each_stated_limit_is_the_real_one():
    section = (ROOT / "docs/formats.md").read_text("utf-8").split("## Limits")[1].split("##")[0]
    rows = re.findall(r"^\|( .* )\| (.*) \|$", section, re.M)[1:]
    for (what, stated), (words, names) in zip(rows, ROWS.items(), strict=True):
        assert words in what
        numbers = [int(n.replace(",", "")) for n in re.findall(r"\d[\d,]*\d|\d", stated)]
        assert numbers == [getattr(limits, name) for name in names.split()], what
    unstated = set(filter(str.isupper, vars(limits))) - set(" ".join(ROWS.values()).split())
    assert unstated == {"SEED", "MOMENT"}


def test_the_files_in_the_formats_page_read_as_shown(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs/formats.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    tables = re.findall(r"```csv\n(.*?)```", page, re.S)
    for name, table in zip(("follows", "payments", "people", "solubility"), tables, strict=True):
        (tmp_path / f"{name}.csv").write_text(table, "utf-8")
    shown = re.findall(r"```console\n\$ gnnviz (.*?)\n(.*?)```", page, re.S)
    inline = re.findall(r"`gnnviz (\w+ \w+\.csv.*?)`", page)
    assert shown
    assert inline
    for command, output in shown:
        assert main(shlex.split(command)) == 0
        assert capsys.readouterr().out == output
    for command in inline:
        assert main(shlex.split(command)) == 0
