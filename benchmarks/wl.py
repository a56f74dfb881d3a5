"""Four rounds of WL on a large graph beside NetworkX and PyG, alone and from a file."""

import json
import os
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
        return [
            of_graphs[0]
            for of_graphs in gnnviz.wl(ours, features="uniform", layers=ROUNDS).colours[1:]
        ]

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


BY_NETWORKX = f"""
import sys
import networkx as nx
graph = nx.read_edgelist(sys.argv[1])
nx.set_node_attributes(graph, "a", "start")
hashes = nx.weisfeiler_lehman_subgraph_hashes(graph, node_attr="start", iterations={ROUNDS})
print([len(set(labels)) for labels in zip(*hashes.values())])
"""


def process(*words):
    """A Python process's seconds on the clock, its CPU seconds, and the JSON that it prints."""
    before = os.times()
    seconds, output = timed(subprocess.check_output, [sys.executable, *words])
    after = os.times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return seconds, cpu, json.loads(output)


def from_a_file(_):
    """From an edge list to its classes, as whole processes, imports and reading included."""
    nodes = size(100_000, 100)
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(file := Path(folder, "edges.txt"), random_edges(nodes, 5 * nodes), "%d")
        ways = {
            "gnnviz": ("-m", "gnnviz", "wl", file, "--layers", str(ROUNDS), "--json"),
            "NetworkX": ("-c", BY_NETWORKX, file),
        }
        turns = [{name: process(*words) for name, words in ways.items()} for _ in range(size(5, 1))]
    counts = turns[0]["gnnviz"][2]["classes"]
    assert turns[0]["NetworkX"][2] == [counts[min(k + 1, len(counts) - 1)] for k in range(ROUNDS)]
    for column, measure in enumerate(("on the clock", "of CPU time")):
        ours, theirs = (median(turn[name][column] for turn in turns) for name in ways)
        if ours:  # Windows reports no CPU time for a child
            print(
                f"From a file, {measure}: gnnviz {ours:.2f} s; NetworkX {theirs:.2f} s, "
                f"{theirs / ours:.1f} times as long; the same numbers of classes"
            )


def command(_):
    with tempfile.TemporaryDirectory() as folder:
        nx.write_edgelist(nx.karate_club_graph(), file := Path(folder, "club.txt"), data=False)
        words = [sys.executable, "-m", "gnnviz", "wl", file]
        runs = [timed(lambda: subprocess.check_output(words))[0] for _ in range(size(7, 1))]
    print(f"gnnviz wl on a small edge list: {median(runs):.2f} s")


PARTS = (refinement, from_a_file, command)
