"""The exported script runs by itself, and agrees with gnnviz."""

import ast
import runpy
import subprocess
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch

from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.question import default_depth
from gnnviz.comparison.verdicts import find
from gnnviz.exports.script import script
from gnnviz.gallery import EXAMPLES
from gnnviz.graphs.batch import EdgeInput, join
from gnnviz.graphs.convert import from_networkx
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.architectures import PRESETS, preset
from gnnviz.models.architectures.nn.predictor import Predictor
from gnnviz.models.embeddings import forward
from gnnviz.models.refinement.colours import refine
from gnnviz.studies.training.trained import Card, FeatureMap, Trained
from tests.support.graphs import partition, random_graph, relabelled

LEARNED = "softmax(x, t=2, learn=True) - powermean(x, p=3, learn=True)"
FORMULAS = [
    "東京 MyConv = mean(abs(x - mean(x)))",
    "exp(mean(log(x))) + root(sum(-x), 3)",
    "sum(d) + mean(relu(x - 0.7)^1.5) / tanh(max(x))^(-2)",
    "1 / d",
    LEARNED,
]
SPECS = [
    *PRESETS.values(),
    preset("gin", epsilon=0.1, bias=False, width=4, readout="mean"),
    preset("gin", edge_features=False, readout="max"),
    preset("gin-0", readout_layers="last", width=1),
    preset("max-mlp", update="sine", readout="mean", readout_layers="last"),
    preset("sage", bias=True),
    *(preset(name, bias=False) for name in ("sage-mean", "gcn-sym", "gat", "gatv2")),
    preset("gat", heads=1),
    preset("pna", towers=4, width=8, bias=False),
    preset("pna", aggregators=("sum", "moment3", "moment4"), scalers=("linear", "alpha=0.5")),
    preset("pna", aggregators=("max",), width=2),
    preset("pna", aggregators=("median", LEARNED), scalers=("1 / sqrt(d)", "tanh(d / delta)", "2")),
    preset("agg:max(x) - min(x)", messages="raw"),
]


@pytest.fixture
def agree(tmp_path):
    """Run the script, told a wrong verdict, and hold its results to gnnviz's."""

    def check(graphs, done, nodes=None):
        experiment = Experiment(done.batch, nodes)
        verdict = find(experiment, done).verdict(experiment.isomorphic)
        path = tmp_path / "exported.py"
        path.write_text(script(graphs, done, nodes, "unknown"), "ascii")
        results = runpy.run_path(str(path))
        assert results["verdict"] == verdict
        for level, rows, recorded_rows in zip(
            done.levels, results["embeddings"], results["classes"], strict=True
        ):
            np.testing.assert_allclose(rows, level.embeddings, atol=1e-8 * np.abs(rows).max())
            assert partition(recorded_rows.tolist()) == partition(level.classes.tolist())
        return verdict

    return check


@pytest.mark.parametrize("name", EXAMPLES)
def test_gallery(name, agree):
    example = EXAMPLES[name]
    graphs = example.graphs()
    batch = join(graphs)
    nodes = tuple(int(batch.offsets[g]) + v for g, v in example.selection)
    nodes = nodes if len(nodes) == 2 else None if len(graphs) == 2 else (0, 1)
    depth = example.depth or default_depth(refine(batch))
    for spec in example.models:
        agree(graphs, forward.run(batch, spec, depth, device="cpu"), nodes)


@pytest.mark.parametrize("spec", SPECS, ids=lambda spec: spec.title)
def test_every_model_with_labels_on_nodes_and_edges(spec, agree):
    first = random_graph(5)
    for seed, (other, edge_labels, nodes) in enumerate(
        [
            (random_graph(9), "bond", None),
            (relabelled(first, 1), None, None),
            (first, "bond", (0, 3)),
        ]
    ):
        graphs = [from_networkx(first), from_networkx(other)]
        agree(graphs, forward.run(join(graphs, "label", edge_labels), spec, 3, seed, "cpu"), nodes)


def test_it_reaches_every_verdict(agree):
    triangles, hexagon = nx.disjoint_union(*[nx.cycle_graph(3)] * 2), nx.cycle_graph(6)
    paths = nx.disjoint_union(nx.path_graph(2), nx.path_graph(4))
    cases = {
        "separated": (hexagon, paths, preset("gin"), 2),
        "isomorphic": (hexagon, relabelled(hexagon, 0), preset("pna"), 2),
        "wl-limit": (hexagon, triangles, preset("gin"), 2),
        "architecture-limit": (hexagon, paths, preset("gcn"), 2),
        "readout-limit": (hexagon, nx.cycle_graph(5), preset("gin", readout="mean"), 2),
        "too-shallow": (paths, nx.disjoint_union(*[nx.path_graph(3)] * 2), preset("gin"), 1),
        "weights": (paths, nx.disjoint_union(*[nx.path_graph(3)] * 2), preset("sum-1", width=1), 2),
    }
    for verdict, (*pair, spec, depth) in cases.items():
        graphs = list(map(from_networkx, pair))
        assert agree(graphs, forward.run(join(graphs), spec, depth, device="cpu")) == verdict


def test_vectors_and_graphs_without_edges(agree):
    a, b = nx.path_graph(3), nx.empty_graph(3)
    for graph in (a, b):
        nx.set_node_attributes(graph, {0: [0.5, 1e4], 1: [-3.0, 0.1], 2: [0.5, 1e4]}, "x")
    for pair in ((a, b), (b, b)):
        graphs = list(map(from_networkx, pair))
        for name in ("gin", "pna", "sage", "gcn"):
            agree(graphs, forward.run(join(graphs, "x"), preset(name), 2, device="cpu"))


@pytest.mark.parametrize(
    "name",
    [
        *("gin", "gin-injective", "pna", "sage", "gcn", "sage-mean", "gcn-sym", "gat", "gatv2"),
        f"agg:{LEARNED}",
    ],
)
@pytest.mark.parametrize("norm", [False, True])
def test_trained_weights_are_embedded(name, norm, agree):
    graphs = [from_networkx(random_graph(seed)) for seed in (5, 9)]
    spec = preset(name, width=8)
    card = Card(
        spec=spec,
        depth=2,
        norm=norm,
        delta=0.7,
        features=FeatureMap(name="label", labels=("c", "b", "a")),
        edge_labels=FeatureMap(name="bond", labels=("x", "y"))
        if spec.reads(EdgeInput.VALUES)
        else None,
        task="test",
        classes=("0", "1"),
        on_nodes=False,
        node_targets=(),
        graph_targets=(),
        target_scale=(),
    )
    network, generator = Predictor(card.shape, 3).double().eval(), torch.Generator().manual_seed(0)
    for tensor in network.state_dict().values():
        if tensor.is_floating_point():
            tensor += torch.rand(tensor.shape, generator=generator) / 10
    agree(graphs, Trained(card, network).run(join(graphs, "label", "bond"), "cpu"))


def test_a_tie_on_raw_numbers(agree):
    stars = [nx.star_graph(2), nx.star_graph(2)]
    for graph, values in zip(stars, ((0.5, 2, 2), (0.5, 0, 4)), strict=True):
        nx.set_node_attributes(graph, dict(enumerate(values)), "x")
    graphs = list(map(from_networkx, stars))
    for depth, nodes in ((1, (0, 3)), (0, None)):
        done = forward.run(join(graphs, "x"), preset("gin"), depth, device="cpu")
        assert agree(graphs, done, nodes) == "too-shallow"


@pytest.mark.parametrize("text", [*list(AGGREGATORS)[-7:], *FORMULAS])
def test_any_aggregator_is_exported(agree, text):
    graphs = [from_networkx(random_graph(seed)) for seed in (5, 9)]
    agree(graphs, forward.run(join(graphs, "label"), preset(f"agg:{text}"), 2, device="cpu"))


def test_one_graph_alone_has_its_classes_counted(tmp_path, capsys):
    graphs = [from_networkx(nx.path_graph(5))]
    done = forward.run(join(graphs), preset("gin-injective"), 3, device="cpu")
    (tmp_path / "one.py").write_text(script(graphs, done, None, ""))
    runpy.run_path(str(tmp_path / "one.py"))
    assert capsys.readouterr().out.endswith("Network classes by round: [1, 2, 3, 3]\n")


@pytest.mark.slow
def test_it_runs_alone_and_titles_stay_text(tmp_path):
    title = '"""\nraise SystemExit(7) # $seed \\ 東京'
    graphs = [replace(from_networkx(nx.cycle_graph(n)), title=title) for n in (5, 6)]
    code = script(
        graphs, forward.run(join(graphs), preset("gin"), 2, device="cpu"), None, "separated"
    )
    imports = [n for n in ast.walk(ast.parse(code)) if isinstance(n, ast.Import | ast.ImportFrom)]
    packages = {getattr(n, "module", n.names[0].name).split(".")[0] for n in imports}
    assert packages - sys.stdlib_module_names == {"networkx", "numpy", "torch", "torch_geometric"}
    (tmp_path / "exported.py").write_text(code)
    done = subprocess.run(
        [sys.executable, "-I", "exported.py"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.endswith("Verdict: separated\n")
