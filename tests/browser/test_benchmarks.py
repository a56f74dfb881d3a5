"""Each benchmark of the app still runs. No time is asserted."""

import re

import pytest

from benchmarks.common import IN_A_BROWSER, PLAIN, TINY, parts
from tests.support.app import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("name", IN_A_BROWSER)
def test_at_a_tiny_size(name, data, server, browser, monkeypatch, capsys):
    monkeypatch.setenv(TINY, "1")
    for part in parts(name):
        part(server, browser)
        assert re.search(r"\d", capsys.readouterr().out), part


def test_every_benchmark_is_listed():
    files = (ROOT / "benchmarks").glob("*.py")
    found = {file.stem for file in files if "\nPARTS = " in file.read_text("utf-8")}
    assert found == {*PLAIN, *IN_A_BROWSER}
