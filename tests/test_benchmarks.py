"""Each benchmark that needs no browser still runs. No time is asserted."""

import os
import re
import sys
from types import ModuleType

import pytest

from benchmarks.common import PLAIN, TINY, parts
from tests.support.app import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("name", PLAIN)
def test_at_a_tiny_size(name, data, monkeypatch, capsys):
    if name == "large" and os.name == "nt":
        pytest.skip("it reads peak memory in a way that Windows lacks")
    monkeypatch.setenv(TINY, "1")
    monkeypatch.chdir(ROOT)
    # A spawned process runs the main module again, and an earlier test may have left a page there.
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))
    for part in parts(name):
        part("cpu")
        assert re.search(r"\d m?s\b", capsys.readouterr().out), part
