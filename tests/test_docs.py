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


def test_the_stated_limits_are_the_real_ones():
    table = (ROOT / "docs/formats.md").read_text("utf-8").split("## Limits")[1].split("##")[0]
    stated = {int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*\d|\d", table)}
    real = {value for name, value in vars(limits).items() if name.isupper()}
    assert stated == real - {limits.SEED, limits.MOMENT}
