"""What gnnviz computes for each of the first release's presets, through its public surface alone.

`tests/released/results-1.json` is this module's output under that release.
"""

import contextlib
import io
import json
import sys

import networkx as nx
import numpy as np

import gnnviz
from gnnviz.cli import main

PRESETS = (
    *("gin", "gin-injective", "pna", "pna-no-scalers", "sage", "gin-0"),
    *("sum-1", "mean-mlp", "gcn", "max-mlp", "max-1"),
)
EXAMPLES = (
    *("moved-leaf", "path-vs-star", "why-epsilon", "edge-labels", "lost-in-readout"),
    "decalin-vs-bicyclopentyl",
)
COMMANDS = (
    "compare p20+p20 p19+p21 --layers 4 --model",
    "compare c6 c3+c3 --features cycles --model",
    "census csl --features walks --layers 2 --method",
    "train karate --epochs 3 --seeds 2 --model",
    "train hubs --epochs 1 --features degree --learning-rate 0.001 --model",
    "train neighbour-max --epochs 1 --learning-rate 0.001 --model",
)
WORDING = ("message", "notes", "method")  # which may change


def command(words):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        assert main([*words.split(), "--device", "cpu", "--json"]) == 0
    return {key: value for key, value in json.loads(out.getvalue()).items() if key not in WORDING}


def _numeric(seed):
    """With an isolated node, vectors on the nodes and labels on the edges."""
    graph, rng = nx.gnm_random_graph(9, 11, seed), np.random.default_rng(seed)
    graph.add_node(9)
    nx.set_node_attributes(graph, {v: rng.normal(size=2).tolist() for v in graph}, "x")
    nx.set_edge_attributes(graph, {e: "ab"[sum(e) % 2] for e in graph.edges}, "bond")
    return graph


def _comparison(*arguments, **options):
    found = gnnviz.compare(*arguments, device="cpu", **options)
    names = ("verdict", "wl", "ideal", "model", "gap", "seeds", "isomorphic", "classes", "layers")
    tables = [np.vstack(layer) for layer in found.embeddings]
    # One number a layer, in which every entry has a weight of its own.
    digests = [float(t.ravel() @ np.cos(np.arange(t.size))) for t in tables]
    return {name: getattr(found, name) for name in names} | {"embeddings": digests}


def of_preset(name):
    found = {words: command(f"{words} {name}") for words in COMMANDS}
    for seed in range(3):
        for example in EXAMPLES:
            pair = (f"{example}@0", f"{example}@1")
            found[f"{example} {seed}"] = _comparison(*pair, name, seed=seed, layers=3)
        options = {"features": "x", "edge_labels": "bond", "seed": seed, "nodes": (0, 1)}
        model = gnnviz.preset(name, width=6, readout="mean")
        found[f"numeric {seed}"] = _comparison(_numeric(0), _numeric(1), model, **options)
    for method in (name, f"ideal:{name}"):
        census = gnnviz.census("trees", method, features="degree", layers=3, device="cpu")
        found[f"trees {method}"] = [census.by_layer, census.wl, census.ideal]
    return json.loads(json.dumps(found))


if __name__ == "__main__":
    json.dump({name: of_preset(name) for name in PRESETS}, sys.stdout, separators=(",", ":"))
