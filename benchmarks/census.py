"""A census of all connected 8-node graphs, and of BREC. Times include reading the files."""

import gnnviz
from benchmarks.common import reference, size, timed


def all_pairs(device):
    gnnviz.compare("p4", "claw", device=device)  # imports torch
    file = reference(f"expressivity/{size('graph8c', 'sr251256')}.g6")
    for method in ("wl", "gin-injective", "gin", "pna"):
        seconds, done = timed(gnnviz.census, file, method, layers=5, device=device)
        print(f"{file.stem}, {method}: {seconds:.1f} s, {done.unseparated:,} pairs left together")


def brec(_):
    files = sorted(reference("expressivity/brec").glob(size("*.g6", "basic.g6")))
    seconds, parts = zip(
        *(timed(gnnviz.census, f, "2-fwl", pairs=True) for f in files), strict=True
    )
    pairs, left = sum(part.pairs for part in parts), sum(part.unseparated for part in parts)
    print(f"BREC, 2-fwl: {sum(seconds):.1f} s, {pairs - left} of {pairs} pairs separated")


PARTS = (all_pairs, brec)
