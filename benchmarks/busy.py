"""Commands alone, and while as many other processes as there are cores never rest."""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from benchmarks.common import size, timed
from tests.support.site import course, go_offline, one_step_course


def seconds_of(words, neighbours):
    """`words` makes the command's arguments, given an empty folder."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        go_offline(patch, folder)
        patch.delenv("OMP_NUM_THREADS", raising=False)  # the command's default is what is measured
        for _ in range(neighbours):
            busy = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(busy.kill)
        command = [sys.executable, "-m", "gnnviz", *words(folder)]
        return timed(subprocess.run, command, check=True, capture_output=True)[0]


def compare(name, words):
    neighbours = size(os.cpu_count(), 0)
    alone, beside = seconds_of(words, 0), seconds_of(words, neighbours)
    print(
        f"{name}: {alone:.1f} s alone, and {beside:.1f} s beside {neighbours} busy processes, "
        f"{beside / alone:.1f} times as long"
    )


def site(_):
    def words(folder):
        lessons = size(course, one_step_course)(folder / "data")
        return ["site", folder / "site", "--data", lessons, "--only"]

    compare("The site of a small course", words)


def census(_):
    method = size("pna", "wl")
    compare("A census", lambda _: ["census", "atlas", "--method", method])


PARTS = (site, census)
