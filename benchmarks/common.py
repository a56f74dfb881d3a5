"""What the benchmarks share. It needs neither Streamlit nor a browser.

A benchmark is a module with a tuple `PARTS` of functions. A plain one's take a device's name, and
the others' take a server and a browser.
"""

import importlib
import os
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import networkx as nx
import numpy as np

from gnnviz.graphs.convert import from_networkx

PLAIN = (
    "wl",
    "epoch",
    "large",
    "census",
    "molecules",
    "break_it",
    "formulas",
    "training",
    "quality",
    "whole",
    "busy",
)
IN_A_BROWSER = ("explore", "views", "race", "travel", "site", "classroom", "memory")
TINY = "GNNVIZ_TINY_BENCHMARKS"


def size(full, tiny):
    """The tests run each benchmark at a tiny size, to see that it still works."""
    return tiny if TINY in os.environ else full


def parts(name):
    return importlib.import_module(f"benchmarks.{name}").PARTS


def run(name, device, only):
    sys.stdout.reconfigure(line_buffering=True)
    chosen = [part for part in parts(name) if not only or part.__name__ in only]
    if not chosen:
        raise SystemExit(f"Its parts are {', '.join(part.__name__ for part in parts(name))}.")
    with ExitStack() as stack:
        given = [device]
        if name in IN_A_BROWSER:
            from benchmarks.browsing import warm_server
            from tests.support.app import browser

            given = [stack.enter_context(warm_server()), stack.enter_context(browser())]
        for part in chosen:
            part(*given)


def reference(name):
    if "GNNVIZ_TEST_DATA" not in os.environ:
        raise SystemExit(f"This needs {name}: set GNNVIZ_TEST_DATA to the reference data.")
    return Path(os.environ["GNNVIZ_TEST_DATA"]) / name


def timed(work, *arguments, **options):
    """Its seconds, and its result."""
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result


def report(name, milliseconds):
    median, p95 = np.percentile(milliseconds, [50, 95])
    print(f"{name}: median {median:.0f} ms, p95 {p95:.0f} ms ({len(milliseconds)} times)")


def random_edges(nodes, edges):
    """Distinct, and with a ring among them, so that an edge list names every node."""
    rng = np.random.default_rng(0)
    ring = np.column_stack([np.arange(nodes), (np.arange(nodes) + 1) % nodes])
    pairs = np.sort(np.vstack([ring, rng.integers(nodes, size=(2 * edges, 2))]), axis=1)
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    first = np.sort(np.unique(pairs @ [nodes, 1], return_index=True)[1])
    return rng.permutation(pairs[first[:edges]])


def small_worlds(nodes):
    """Two graphs with twice as many edges as nodes."""
    return [from_networkx(nx.connected_watts_strogatz_graph(nodes, 4, 0.2, seed=s)) for s in (0, 1)]
