"""The live site: its engine's size, its first result, and an edit beside the app's."""

import gzip
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

import networkx as nx
import numpy as np
import torch

from benchmarks.browsing import TIMER, WINDOW, measure, two_graphs
from benchmarks.common import report, size, small_worlds
from gnnviz.website.bundle import FOLDER
from tests.support.app import launch_options
from tests.support.explore import Explore
from tests.support.pages import settle
from tests.support.recorded import serving
from tests.support.site import write_live_site

_AT_THE_START = ("pyodide", "python", "worker", "libraries", "gnnviz", "lessons")


@contextmanager
def live_site():
    """Its address and its folder."""
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder, serving(folder) as host:
        write_live_site(Path(folder), Path(folder, "site"))
        yield f"{host}/site", Path(folder, "site")


def download(*_):
    with live_site() as (_, folder):
        files = {file.name: file.read_bytes() for file in (folder / FOLDER).iterdir()}
    sizes = {name: min(len(v), len(gzip.compress(v, 6))) / 1e6 for name, v in files.items()}
    first = sum(size for name, size in sizes.items() if name.startswith(_AT_THE_START))
    print(f"The engine, compressed: {sum(sizes.values()):.1f} MB, and {first:.1f} MB to start")


def _first_result(profile, site):
    """The seconds from a change that no recording has, until its result is on screen."""
    board = Explore(page := profile.new_page(), f"{site}/explore.html")
    page.get_by_label("Swap this model").last.select_option(label="GCN")
    start = time.perf_counter()
    page.wait_for_function("document.documentElement.dataset.engine === 'ready'", timeout=0)
    settle(page)
    seconds = time.perf_counter() - start
    assert not board.problem.count()
    page.close()
    return seconds


def first_result(_, chromium):
    """A visit is cold in a new profile on disk, and warm the next time that profile comes."""
    cold, warm = [], []
    with live_site() as (site, _):
        for _ in range(size(5, 1)):
            with tempfile.TemporaryDirectory() as folder:
                launch = partial(chromium.browser_type.launch_persistent_context, folder)
                with launch(viewport=WINDOW, **launch_options()) as profile:
                    cold.append(_first_result(profile, site))
                    warm.append(_first_result(profile, site))
    print(f"The first live result: {median(cold):.1f} s cold, and {median(warm):.1f} s warm")


def _edits(chromium, address):
    page = chromium.new_page(viewport=WINDOW)
    page.goto(f"{address}?{two_graphs(30)}")
    settle(page)
    board = Explore(page)
    board.board.evaluate(TIMER)
    board.press("Draw")
    absent = list(nx.non_edges(nx.Graph(small_worlds(30)[0].edges.tolist())))
    pairs = np.random.default_rng(0).permutation(absent)[: size(40, 2)].tolist()
    times = measure(page, [partial(board.connect, 0, u, v) for u, v in pairs], 300)
    page.close()
    return times


def editing(server, chromium):
    with live_site() as (site, _):
        here, there = (_edits(chromium, at) for at in (f"{site}/explore.html", f"{server.url}/"))
    report("Add an edge to two 30-node graphs, on the site", here)
    report("The same in the app", there)
    print(f"The site takes {median(here) / median(there):.1f} times as long")


PARTS = (download, first_result, editing)
