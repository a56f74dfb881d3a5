"""Four rounds of WL on a large graph, beside NetworkX and PyG; and `gnnviz wl` on a small one."""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import networkx as nx
import numpy as np
import torch
from torch_geometric.nn import WLConv

import gnnviz
from benchmarks.common import random_edges, size, timed
from gnnviz.graphs.convert import from_networkx

ROUNDS = 4


def partition(labels):
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return first[inverse]


def refinement(_):
    """Each starts from its own kind of graph, already built, and is the median of five turns."""
    nodes = size(100_000, 100)
    edges, theirs = random_edges(nodes, 5 * nodes), nx.empty_graph(nodes)
    theirs.add_edges_from(edges.tolist())
    nx.set_node_attributes(theirs, "a", "start")  # or it would start from degrees, a round ahead
    ours, edge_index = from_networkx(theirs), torch.from_numpy(np.vstack([edges, edges[:, ::-1]]).T)

    def by_gnnviz():
        return [own[0] for own in gnnviz.wl(ours, features="uniform", layers=ROUNDS).colours[1:]]

    def by_networkx():
        hashes = nx.weisfeiler_lehman_subgraph_hashes(theirs, node_attr="start", iterations=ROUNDS)
        return zip(*hashes.values(), strict=True)

    def by_pyg():
        rounds = [torch.zeros(nodes, dtype=torch.long)]
        for _ in range(ROUNDS):
            rounds.append(WLConv()(rounds[-1], edge_index))
        return rounds[1:]

    ways = {"gnnviz": by_gnnviz, "NetworkX": by_networkx, "PyG": by_pyg}
    turns = [{name: timed(way) for name, way in ways.items()} for _ in range(5)]
    seconds = {name: median(turn[name][0] for turn in turns) for name in ways}
    found = turns[0]["gnnviz"][1]
    print(f"gnnviz: {seconds['gnnviz']:.3f} s, with {[int(c.max()) + 1 for c in found]} classes")
    for name in ("NetworkX", "PyG"):
        for k, labels in enumerate(turns[0][name][1]):
            assert (partition(labels) == partition(found[min(k, len(found) - 1)])).all()
        ratio = seconds[name] / seconds["gnnviz"]
        print(f"{name}: {seconds[name]:.2f} s, {ratio:.1f} times as long; the same partitions")


def command(_):
    with tempfile.TemporaryDirectory() as folder:
        nx.write_edgelist(nx.karate_club_graph(), file := Path(folder, "club.txt"), data=False)
        words = [sys.executable, "-m", "gnnviz", "wl", file]
        runs = [timed(lambda: subprocess.check_output(words))[0] for _ in range(size(7, 1))]
    print(f"gnnviz wl on a small edge list: {median(runs):.2f} s")


PARTS = (refinement, command)
