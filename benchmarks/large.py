"""Time and peak memory for loading, WL and 4-layer networks, at 10,000 and 100,000 nodes."""

import multiprocessing
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

import gnnviz
from benchmarks.common import device_option, random_edges, timed


def write(file):
    np.savetxt(file, random_edges(int(file.stem), 10 * int(file.stem)), "%d")


def measure(what, file, device):
    """The median seconds of three runs, and the peak MB of this process, which does only this."""
    work = partial(gnnviz.load, file)
    if what == "WL":
        work = partial(gnnviz.wl, work(), layers=4)
    elif what != "Loading":
        import torch

        from gnnviz.analysis import forward
        from gnnviz.graphs.batch import join

        torch.set_num_threads(1)  # as in the app's workers
        spec = gnnviz.preset(what.lower())
        forward.run(join([gnnviz.load("c6")]), spec, 4, device=device)  # PyG compiles on first use
        work = partial(forward.run, join([work()]), spec, 4, device=device)
    seconds = median(timed(work)[0] for _ in range(3))
    unit = 1 if sys.platform == "darwin" else 1024
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def main():
    device = device_option(__doc__)
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with tempfile.TemporaryDirectory() as folder, fresh:
        files = [Path(folder, f"{nodes}.txt") for nodes in (10_000, 100_000)]
        for file in files:
            fresh.submit(write, file).result()  # a child would inherit this process's peak
        for what in ("Loading", "WL", "GIN", "PNA"):
            (a, small), (b, large) = (
                fresh.submit(measure, what, f, device).result() for f in files
            )
            print(
                f"{what}: {a:.3f} s and {small:.0f} MB at 10,000 nodes; {b:.2f} s and "
                f"{large:.0f} MB at 100,000; {b / a:.1f} times as long"
            )


if __name__ == "__main__":
    main()
