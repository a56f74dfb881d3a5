"""Layers, ideals, training and exports on directed multigraphs with loops and weights."""

import runpy
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric import nn as pyg
from torch_geometric.data import Data

import gnnviz
from gnnviz.comparison.experiment import Experiment
from gnnviz.comparison.verdicts import find, ideal_of
from gnnviz.devices import CPU
from gnnviz.exports.script import script
from gnnviz.graphs.batch import join
from gnnviz.graphs.convert import from_networkx
from gnnviz.graphs.direction import following
from gnnviz.models.architectures import PRESETS, preset
from gnnviz.models.architectures.nn.predictor import Predictor
from gnnviz.models.embeddings import forward
from gnnviz.models.embeddings.trace import trace
from gnnviz.models.refinement.colours import refine
from gnnviz.studies.training import saved
from gnnviz.studies.training.collate import Collator
from tests.support.graphs import partition, random_multigraph, splits


def batch_of(seeds, edge_labels, direction="in"):
    graphs = [following(from_networkx(random_multigraph(seed)), direction) for seed in seeds]
    return join(graphs, "label", edge_labels)


def pyg_twin(layer, spec, inputs, edge_dim):
    """PyG's layer with our weights, and its activation."""
    if spec.family == "gcn":
        conv = pyg.GCNConv(inputs, spec.width)
        conv.lin.weight, conv.bias = layer.linear.weight, layer.linear.bias
        return conv, torch.relu
    if spec.family == "sage":
        conv = pyg.SAGEConv(inputs, spec.width).double()
        conv.lin_r.weight.data, conv.lin_l.weight.data = layer.combine.weight.chunk(2, 1)
        conv.lin_l.bias = layer.combine.bias
        return conv, torch.relu
    if spec.family == "gin":
        conv = (pyg.GINEConv if edge_dim else pyg.GINConv)(torch.nn.Identity(), eps=0.5).double()
        conv.nn, conv.lin = layer.mlp, layer.edge if edge_dim else None
        return conv, lambda h: h
    kind = pyg.GATv2Conv if spec.dynamic else pyg.GATConv
    conv = kind(inputs, spec.width // spec.heads, spec.heads, edge_dim=edge_dim)
    conv.bias = layer.linear.bias
    if spec.dynamic:
        conv.lin_l.weight, conv.lin_l.bias = layer.linear.weight, None
        conv.lin_r.weight, conv.lin_r.bias = layer.query.weight, layer.query.bias
        conv.att.data = layer.a.weight[None]
    else:
        conv.lin.weight = layer.linear.weight
        conv.att_src.data, conv.att_dst.data = layer.a_u.weight[None], layer.a_v.weight[None]
    if edge_dim:
        conv.lin_edge.weight = layer.edge.weight
    if edge_dim and not spec.dynamic:
        conv.att_edge.data = layer.a_edge.weight[None]
    return conv, torch.nn.functional.elu


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", ["gcn-sym", "gat", "gatv2", "sage-mean", "gin"])
def test_layers_are_pygs(name, weighted):
    for seed in range(12):
        graph, spec = random_multigraph(seed), preset(name)
        batch = join([from_networkx(graph)], "label", "weight" if weighted else None)
        done = forward.run(batch, spec, 2)
        layer, h, _ = forward.layer_inputs(batch, done.weights, 2, done.levels[1], CPU)
        *ends, weights = zip(*graph.edges(data="weight"), strict=True)
        weights, reads = torch.tensor(weights).double(), weighted and name != "sage-mean"
        if name != "gcn-sym":  # which alone reads them unscaled
            weights = (
                weights[:, None] / 2.0 ** batch.edge_labels.powers().item() if weighted else None
            )
        conv, activation = pyg_twin(layer, spec, spec.width, 1 if reads else None)
        with torch.no_grad():
            theirs = activation(conv(h, torch.tensor(ends), *([weights] if reads else [])))
        np.testing.assert_allclose(done.levels[2].embeddings, theirs, atol=1e-10)


def test_both_ways_is_pygs_dirgnnconv():
    for seed in range(6):
        batch = batch_of([seed], None, "both")
        done = forward.run(batch, preset("gin"), 2)
        layer, h, _ = forward.layer_inputs(batch, done.weights, 2, done.levels[1], CPU)
        theirs = pyg.DirGNNConv(pyg.GINConv(torch.nn.Identity()), root_weight=False)
        theirs.conv_in, theirs.conv_out = (
            pyg_twin(way, preset("gin"), 32, None)[0] for way in (layer.along, layer.against)
        )
        with torch.no_grad():
            expected = theirs(h, torch.tensor(list(random_multigraph(seed).edges())).T)
        np.testing.assert_allclose(done.levels[2].embeddings, expected, atol=1e-10)
        assert not torch.equal(layer.along.mlp[0].weight, layer.against.mlp[0].weight)


def test_worked_values_by_hand():
    graph = nx.MultiDiGraph()
    graph.add_weighted_edges_from([(0, 1, 1), (0, 1, 1), (1, 2, 3), (2, 2, 2), (2, 0, 0.5)])
    for model, labels, expected in (
        ("gin-0", None, [5, 4, 10]),
        ("gcn-sym", None, [2.5, 1.4832, 2.8165]),
        ("gcn-sym", "weight", [1.3970, 1.6095, 3.1492]),
    ):
        found = gnnviz.layer(graph, model, [1, 2, 4], edge_labels=labels)
        assert np.ravel(found.steps[1]) == pytest.approx(expected, abs=5e-5)
        assert None not in np.ravel(found.exact[1])
        assert "the arcs 0 $\\to$ 1" in found.markdown()
        assert ("of weight 3" in found.latex()) == bool(labels)
    assert gnnviz.layer(graph, "gin-0", [1, 2, 4], direction="both").steps[1] == [[5], [5], [9.5]]


@pytest.mark.parametrize("direction", ["in", "both", "none"])
@pytest.mark.parametrize("labels", [None, "bond", "weight"])
def test_no_network_splits_what_its_ideal_joins(labels, direction):
    batch = batch_of(range(30), labels, direction)
    for spec in PRESETS.values():
        done = forward.run(batch, spec, 3)
        ideal = refine(batch, ideal_of(done), 3)
        assert not any(splits(ideal.at(k), done.levels[k].classes) for k in range(4)), spec.title
        heard = len(trace(done, 1, [1]).inboxes[0].senders)
        assert spec.family in ("gcn", "gat", "mlp") or heard == batch.degree[1]


@pytest.mark.parametrize(
    ("labels", "direction"), [(None, "in"), ("weight", "both"), ("bond", "in")]
)
@pytest.mark.parametrize("name", ["gin", "pna", "gcn-sym", "gat", "gatv2", "sage", "max-1", "mlp"])
def test_the_exported_script_agrees(name, labels, direction, tmp_path):
    for seeds in ((1, 2), (3, 3)):
        batch = batch_of(seeds, labels, direction)
        check_script(batch, forward.run(batch, preset(name), 2), tmp_path)


def check_script(batch, done, folder):
    experiment = Experiment(batch)
    (file := folder / "check.py").write_text(script(batch.graphs, done, None, "unknown"))
    theirs = runpy.run_path(str(file))
    if experiment.question:
        assert theirs["verdict"] == find(experiment, done).verdict(experiment.isomorphic)
    ideal = refine(batch, ideal_of(done))
    for k, level in enumerate(done.levels):
        np.testing.assert_allclose(theirs["embeddings"][k], level.embeddings, atol=1e-8)
        assert partition(theirs["ideal"][k]) == partition(ideal.at(k).tolist())
        assert partition(theirs["wl"][k]) == partition(experiment.wl.at(k).tolist())


def test_a_real_weighted_network_and_its_script(data, tmp_path):
    graph = gnnviz.load(data / "files/matrix_r_migration.csv")
    assert (graph.directed, graph.loops > 0) == (True, True)
    batch = join([graph, replace(graph, edges=graph.edges[:, ::-1].copy())], None, "weight")
    for name in ("gin", "pna", "gcn-sym"):
        check_script(batch, forward.run(batch, preset(name), 2), tmp_path)


@pytest.mark.parametrize("direction", ["in", "both"])
@pytest.mark.parametrize("name", ["gin", "gcn-sym", "gat", "pna", "sage-mean"])
def test_training_takes_the_same_gradients_in_float32_as_in_float64(name, direction):
    """Float32 has a fast path, which holds only where every arc has its reverse."""
    batch = batch_of(range(5), None, direction)
    done = gnnviz.train(flows(), name, direction=direction, epochs=1, layers=2, kernel=False)
    shape = replace(saved.load(done._file()).card.shape, inputs=2, norm=False)
    collator, gradients = Collator(batch, np.eye(2), None, 1.0, CPU), []
    for dtype in (torch.float32, torch.float64):
        mini, network = collator.cut(np.arange(5), dtype), Predictor(shape, 0).to(dtype)
        x = (mini.x + torch.linspace(0, 1, mini.x.numel()).view_as(mini.x)).requires_grad_()
        network(x, mini.graph, mini.pooling)[1].square().sum().backward()
        gradients.append(x.grad)
    np.testing.assert_allclose(*gradients, rtol=2e-3, atol=2e-3)


def flows():
    """Stars whose arcs all run outwards or all inwards, which is their class."""
    stars = (torch.tensor([[0] * n, [*range(1, n + 1)]]) for n in [2, 3, 4, 5] * 5)
    return [
        Data(
            edge_index=index.flip(0) if y else index,
            num_nodes=index.size(1) + 1,
            y=torch.tensor([y]),
        )
        for index in stars
        for y in (0, 1)
    ]


@pytest.mark.parametrize("direction", ["in", "both", "none"])
def test_a_model_learns_direction_and_reads_new_graphs_as_it_was_trained(direction, tmp_path):
    done = gnnviz.train(flows(), direction=direction, epochs=30, learning_rate=0.02, kernel=False)
    assert (done.ceiling == 1, done.test_accuracy == 1) == (direction != "none",) * 2
    done.save(file := tmp_path / "model.safetensors")
    assert gnnviz.predict(file, flows()).predictions == done.predictions().predictions
    trained = saved.load(file.read_bytes())
    batch = join([trained.card.reading(gnnviz.load(f"chain-vs-funnel@{i}")) for i in (0, 1)])
    check_script(batch, trained.run(batch, "cpu"), tmp_path)


@pytest.mark.parametrize("direction", ["in", "both", "none"])
def test_texas_trains(data, direction):
    folder = data / "nodes/texas"
    files = {"nodes": folder / "out1_node_feature_label.txt", "target": "label"}
    done = gnnviz.train(
        folder / "out1_graph_edges.txt", "sage-mean", direction=direction, epochs=30, **files
    )
    assert done.test_accuracy > done.baseline_accuracy


def test_a_model_that_cannot_read_the_edges_says_so_once():
    a, b = (gnnviz.load(f"weights@{i}") for i in (0, 1))
    found = gnnviz.compare(a, b, "sage-mean")
    assert " ".join([found.message, *found.notes]).count("edge ") == 1


def test_a_users_module_is_handed_the_graphs_own_arcs_and_values():
    seen = []

    class Spy(torch.nn.Module):
        def forward(self, x, edge_index, edge_attr, edge_weight):
            seen.append(
                sorted(
                    zip(*edge_index.tolist(), edge_attr.tolist(), edge_weight.tolist(), strict=True)
                )
            )
            return x

    values = {"edge_attr": torch.tensor([[7.0, 8], [9, 10]]), "edge_weight": torch.tensor([0.5, 2])}
    graph = Data(edge_index=torch.tensor([[0, 2], [1, 1]]), num_nodes=3, **values)
    gnnviz.compare(graph, graph, Spy(), direction="both")
    assert seen[0] == [(0, 1, [7, 8], 0.5), (2, 1, [9, 10], 2)]
