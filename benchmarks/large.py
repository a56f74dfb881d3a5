"""Time and peak memory for loading, WL and 4-layer networks, at 10,000 and 100,000 nodes."""

import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

import gnnviz
from benchmarks.common import random_edges, size, timed
from gnnviz.graphs.batch import join


def write(file):
    np.savetxt(file, random_edges(int(file.stem), 10 * int(file.stem)), "%d")


def prepared(what, file, device):
    if what == "Loading":
        return partial(gnnviz.load, file)
    if what == "WL":
        return partial(gnnviz.wl, gnnviz.load(file), layers=4)
    import torch

    from gnnviz.models.embeddings import forward

    torch.set_num_threads(1)  # as in the app's workers
    spec = gnnviz.preset(what.lower())
    forward.run(join([gnnviz.load("c6")]), spec, 4, device=device)  # PyG compiles on first use
    return partial(forward.run, join([gnnviz.load(file)]), spec, 4, device=device)


def peak(what, file, device):
    """The MB of this process, which does only this."""
    import resource  # which Windows lacks

    prepared(what, file, device)()
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def seconds(what, files, device):
    """The median of five for each size. They take turns, since a machine's speed drifts."""
    works = [prepared(what, file, device) for file in files]
    turns = [[timed(work)[0] for work in works] for _ in range(5)]
    return [median(seconds_taken) for seconds_taken in zip(*turns, strict=True)]


def scaling(device):
    sizes = size((10_000, 100_000), (100, 200))
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, fresh:
        files = [Path(folder, f"{nodes}.txt") for nodes in sizes]
        for file in files:
            fresh.submit(write, file).result()  # a child would inherit this process's peak
        for what in size(("Loading", "WL", "GIN", "PNA"), ["WL"]):
            small, large = (fresh.submit(peak, what, file, device).result() for file in files)
            a, b = fresh.submit(seconds, what, files, device).result()
            print(
                f"{what}: {a:.3f} s and {small:.0f} MB at {sizes[0]:,} nodes; {b:.2f} s and "
                f"{large:.0f} MB at {sizes[1]:,}; {b / a:.1f} times as long"
            )


PARTS = (scaling,)
