"""A census of all connected 8-node graphs, and of BREC. Times include reading the files."""

import gnnviz
from benchmarks.common import device_option, reference, timed

if __name__ == "__main__":
    device = device_option(__doc__)
    gnnviz.compare("p4", "claw", device=device)  # imports torch

    for method in ("wl", "gin-injective", "gin", "pna"):
        file = reference("expressivity/graph8c.g6")
        seconds, done = timed(gnnviz.census, file, method, layers=5, device=device)
        print(f"graph8c, {method}: {seconds:.1f} s, {done.unseparated:,} pairs left together")

    files = sorted(reference("expressivity/brec").glob("*.g6"))
    seconds, parts = zip(
        *(timed(gnnviz.census, f, "2-fwl", pairs=True) for f in files), strict=True
    )
    pairs, left = sum(part.pairs for part in parts), sum(part.unseparated for part in parts)
    print(f"BREC, 2-fwl: {sum(seconds):.1f} s, {pairs - left} of {pairs} pairs separated")
