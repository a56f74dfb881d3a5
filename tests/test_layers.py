"""Layers against PyG's stock ones under shared weights, and aggregators against NumPy."""

from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric import nn as pyg

from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.aggregation.scalers import SCALERS, mean_log_degree, scale
from gnnviz.models.aggregation.segments import Segments
from gnnviz.models.architectures import PRESETS, ModelSpec, preset
from gnnviz.models.architectures.nn.adjacency import adjacency_of
from gnnviz.models.architectures.nn.layer import make_layer
from gnnviz.models.embeddings import forward
from gnnviz.models.embeddings.projection import project
from gnnviz.models.embeddings.readout import pool
from gnnviz.models.embeddings.trace import trace
from tests.support.graphs import batch_of, random_graph
from tests.support.stock import PaperStd, stock_conv

F = 8
CPU = torch.device("cpu")


def wired(batch, edges=False):
    return adjacency_of(
        batch,
        np.argsort(batch.arcs.target, kind="stable"),
        batch.edge_labels.rows() if edges else None,
        CPU,
    )


@pytest.fixture
def batch():
    return batch_of(*map(random_graph, range(6)), features="label", edge_labels="bond")


@pytest.fixture
def x(batch):
    assert batch.degree.min() == 0
    return torch.randn(
        len(batch), F, dtype=torch.float64, generator=torch.Generator().manual_seed(0)
    )


def layer_of(name, edges=0, **changes):
    return make_layer(preset(name, width=F, **changes), F, edges, 0, 1).double()


def agree(ours, theirs):
    assert ours.abs().max() > 0.01
    torch.testing.assert_close(ours, theirs, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("name", ["gin", "gin-injective", "gin-0", "sum-1"])
def test_gin(batch, x, name):
    layer, wiring = layer_of(name), wired(batch)
    stock = pyg.GINConv(torch.nn.Identity(), PRESETS[name].epsilon).double()
    stock.nn = layer.mlp
    agree(layer(x, wiring), stock(x, wiring.edge_index))


def test_gin_with_edge_features(batch, x):
    layer, wiring = layer_of("gin", edges=2), wired(batch, edges=True)
    stock = pyg.GINEConv(torch.nn.Linear(F, F), 0.5, edge_dim=2).double()
    stock.nn = layer.mlp
    stock.lin.load_state_dict(layer.edge.state_dict())
    agree(layer(x, wiring), stock(x, wiring.edge_index, wiring.edge_features))


@pytest.mark.parametrize("name", ["mean-mlp", "gcn", "max-mlp", "max-1"])
def test_mean_and_max_include_the_centre(batch, x, name):
    layer, wiring = layer_of(name), wired(batch)
    stock = pyg.SimpleConv(PRESETS[name].aggregators[0], combine_root="self_loop")
    gathered = stock(x, wiring.edge_index)
    expected = (gathered @ layer.mlp[0].weight.T).relu() if name == "gcn" else layer.mlp(gathered)
    agree(layer(x, wiring), expected)


def test_sage(batch, x):
    layer, wiring = layer_of("sage"), wired(batch)
    stock = pyg.SAGEConv(F, F, "max", project=True, bias=False).double()
    stock.lin.weight.data, stock.lin.bias.data = layer.project.weight, torch.zeros(F).double()
    stock.lin_r.weight.data, stock.lin_l.weight.data = layer.combine.weight.chunk(2, dim=1)
    agree(layer(x, wiring), stock(x, wiring.edge_index).relu())


def test_sage_with_the_mean(batch, x):
    layer, wiring, stock = layer_of("sage-mean"), wired(batch), pyg.SAGEConv(F, F).double()
    stock.lin_r.weight.data, stock.lin_l.weight.data = layer.combine.weight.chunk(2, dim=1)
    stock.lin_l.bias = layer.combine.bias
    agree(layer(x, wiring), stock(x, wiring.edge_index).relu())


def test_gcn(batch, x):
    layer, wiring = layer_of("gcn-sym"), wired(batch)
    agree(layer(x, wiring), stock_conv(layer).double()(x, wiring.edge_index).relu())


@pytest.mark.parametrize("name", ["gat", "gatv2"])
@pytest.mark.parametrize("heads", [1, 4])
def test_attention_and_the_weights_that_are_shown(batch, x, name, heads):
    layer, wiring = layer_of(name, heads=heads), wired(batch)
    out, (arcs, alpha) = stock_conv(layer).double()(
        10 * x, wiring.edge_index, return_attention_weights=True
    )
    agree(layer(10 * x, wiring), torch.nn.functional.elu(out))
    shown = next(layer.explain(10 * x, wiring))
    ours, theirs = (np.lexsort(ends.numpy()) for ends in (shown.arcs.edge_index, arcs))
    assert torch.equal(shown.arcs.edge_index[:, ours], arcs[:, theirs])
    agree(shown.weights[ours], alpha[theirs])


@pytest.mark.parametrize("name", PRESETS)
def test_gradients_reach_the_input_features(name):
    small = batch_of(random_graph(5, 8))
    generator, layer = torch.Generator().manual_seed(1), layer_of(name)
    x = torch.randn(len(small), F, dtype=torch.float64, generator=generator, requires_grad=True)
    assert torch.autograd.gradcheck(lambda h: layer(h, wired(small)), x, fast_mode=True)
    assert torch.autograd.grad(layer(x, wired(small)).sum(), x)[0].abs().max() > 1e-3


def test_one_symmetric_step_on_ones():
    for graph, expected in (
        (nx.path_graph(4), [0.9082, 1.0749, 1.0749, 0.9082]),
        (nx.star_graph(3), [1.3107, 0.8536, 0.8536, 0.8536]),
        (nx.cycle_graph(4), [1] * 4),
    ):
        done = forward.run(batch_of(graph), PRESETS["gcn-sym"], 1, device="cpu")
        found = trace(done, 1, range(4))
        assert found.stops[1].vectors.ravel() == pytest.approx(expected, abs=5e-5)
        assert [box.weights.sum() for box in found.inboxes] == pytest.approx(expected, abs=5e-5)
    assert found.inboxes[0].arithmetic == ("1/√(3·3)",) * 3


@pytest.mark.parametrize("towers", [1, 2])
@pytest.mark.parametrize("edges", [0, 2])
def test_pna(batch, x, towers, edges):
    names = ("mean", "std", "max", "min", "sum")
    layer = layer_of("pna", edges, towers=towers, aggregators=names)
    wiring, share = wired(batch, bool(edges)), F // towers
    stock = pyg.PNAConv(
        F,
        F,
        [PaperStd() if name == "std" else name for name in names],
        list(layer.spec.scalers),
        torch.bincount(wiring.segments.degree),
        edge_dim=edges or None,
        towers=towers,
        divide_input=True,
    ).double()
    assert stock.aggr_module.avg_deg_log.item() == pytest.approx(wiring.delta, rel=1e-6)
    stock.aggr_module.avg_deg_log.fill_(wiring.delta)  # PyG works it out in float32
    identity = {"weight": torch.eye(F), "bias": torch.zeros(F)}
    stock.lin.load_state_dict(layer.mix.state_dict() or identity)
    if edges:
        stock.edge_encoder.load_state_dict(
            {"weight": torch.eye(share, 2), "bias": torch.zeros(share)}
        )
    for t in range(towers):
        state = layer.messages[t].state_dict()
        if edges:
            edge_share = layer.edge.weight[t * share : (t + 1) * share]
            state["weight"] = torch.cat(
                [state["weight"], edge_share @ torch.eye(2, share).double()], 1
            )
        stock.pre_nns[t][0].load_state_dict(state)
        stock.post_nns[t][0].load_state_dict(layer.updates[t].state_dict())
    agree(layer(x, wiring), stock(x, wiring.edge_index, wiring.edge_features).relu())


@pytest.mark.parametrize("readout", ["sum", "mean", "max"])
def test_readouts(batch, readout):
    done = forward.run(batch, preset("gin-injective", readout=readout), 2, device="cpu")
    stock = getattr(pyg, f"global_{readout.replace('sum', 'add')}_pool")
    expected = stock(torch.from_numpy(done.levels[2].embeddings), torch.from_numpy(batch.graph_of))
    agree(torch.from_numpy(pool(done, 2).vectors), expected)


def test_inspection_is_the_plain_forward_pass(batch):
    done = forward.run(batch, PRESETS["pna"], 3, seed=5, device="cpu")
    h = torch.from_numpy(batch.features.rows()[batch.features.codes])
    for number in (1, 2, 3):
        h = make_layer(PRESETS["pna"], h.size(1), 2, 5, number).double()(h, wired(batch, True))
    agree(torch.from_numpy(done.levels[3].embeddings), h)


def test_gin_0_on_a_cubic_graph_of_ones_gives_four():
    layer = make_layer(PRESETS["gin-0"], 1, 0, 0, 1)
    layer.mlp = torch.nn.Identity()
    assert layer(torch.ones(10, 1), wired(batch_of(nx.petersen_graph()))).tolist() == [[4.0]] * 10


def aggregate(name, values, dtype=torch.float64):
    x = torch.tensor(values, dtype=dtype).view(-1, 1)
    groups = Segments(torch.zeros(len(values), dtype=torch.long), torch.tensor([len(values)]))
    return AGGREGATORS[name].tensor(x, groups).item()


@pytest.mark.parametrize("name", AGGREGATORS)
def test_aggregators_follow_their_formulas(name):
    values = np.array([0.5, 0.5, 3, -3, 4, 10])
    if name.startswith("moment"):
        moment = np.mean((values - values.mean()) ** int(name[-1]))
        expected = np.sign(moment) * abs(moment) ** (1 / int(name[-1]))
    else:
        expected = {
            "std": np.sqrt(values.var() + 1e-5),
            "median": 0.5,  # the lower of 0.5 and 3
            "product": values.prod(),
            "vpa": values.sum() / np.sqrt(6),
            "logsumexp": np.log(np.exp(values).sum()),
            "softmax": np.average(values, weights=np.exp(values)),
            "powermean": np.sqrt(np.mean(values**2)),
        }.get(name) or getattr(np, name)(values)
    assert aggregate(name, values) == pytest.approx(expected, rel=1e-12)
    assert aggregate(name, []) == 0


def test_spread_survives_large_values_and_noise_is_not_spread():
    assert aggregate("std", [10000, 10001], torch.float32) == pytest.approx(0.5, abs=1e-4)
    assert aggregate("moment4", [10000, 10001]) == 0.5
    assert aggregate("moment3", [0, 0, 3, 3, 4]) == pytest.approx(-1.063, abs=5e-4)
    assert aggregate("moment3", [0.1, 0.2, 0.3]) == aggregate("moment3", [1000.1] * 3) == 0


def test_scalers():
    delta = mean_log_degree(np.array([3, 1, 1, 1]))
    three = torch.tensor(3.0).double()
    assert delta == pytest.approx(0.866434, abs=1e-6)
    names = (*SCALERS, "alpha=0.5")
    assert [scale(n, three, delta).item() for n in names] == pytest.approx(
        [1, 1.6, 0.625, 3, 1.6**0.5]
    )


@pytest.mark.parametrize(
    "graph", [nx.empty_graph(2), nx.cycle_graph(4)], ids=["edgeless", "regular"]
)
def test_values_and_gradients_are_finite_without_edges_or_spread(graph):
    spec = ModelSpec(family="pna", aggregators=tuple(AGGREGATORS), scalers=(*SCALERS, "alpha=-0.5"))
    x = torch.ones(len(graph), 1, requires_grad=True)
    out = make_layer(spec, 1, 0, 0, 1)(x, wired(batch_of(graph)))
    out.sum().backward()
    assert out.isfinite().all()
    assert x.grad.isfinite().all()


@pytest.mark.parametrize("name", ["max", "min"])
def test_extremes_have_torchs_own_gradient_also_on_ties(name):
    x = torch.tensor([[1.0, 2], [1, -3], [5, 2], [-1, 7]], requires_grad=True)
    index, weights = torch.tensor([0, 0, 0, 2]), torch.arange(1.0, 7).view(3, 2)
    ours = AGGREGATORS[name].tensor(x, Segments(index, torch.tensor([3, 0, 1])))
    theirs = pyg.resolver.aggregation_resolver(name)(x, index, dim_size=3)
    assert torch.equal(ours, theirs)
    assert torch.equal(
        *(torch.autograd.grad((out * weights).sum(), x)[0] for out in (ours, theirs))
    )


def test_only_a_learned_epsilon_gets_a_gradient(batch, x):
    learned, fixed = layer_of("gin"), layer_of("gin", learn_epsilon=False)
    (learned(x, wired(batch)) + fixed(x, wired(batch))).sum().backward()
    assert learned.epsilon.grad != 0
    assert fixed.epsilon.grad is None


def test_a_seed_gives_the_same_weights_in_any_thread_and_leaves_the_global_generator():
    def weights(seed):
        return torch.cat(
            [p.flatten() for p in make_layer(PRESETS["pna"], 3, 0, seed, 1).parameters()]
        )

    state, first = torch.get_rng_state(), weights(7)
    with ThreadPoolExecutor(4) as threads:
        assert all(torch.equal(first, other) for other in threads.map(weights, [7] * 8))
    assert not torch.equal(first, weights(8))
    assert torch.equal(state, torch.get_rng_state())


def test_the_working_adds_up():
    done = forward.run(batch_of(nx.karate_club_graph()), PRESETS["pna"], 2, device="cpu")
    working = trace(done, 2, [11, 33])
    lines = {line.name: line for line in working.stops}
    assert sorted(working.inboxes[1].senders) == sorted(nx.karate_club_graph()[33])
    assert working.delta == pytest.approx(1.5591, abs=1e-4)
    assert lines["max × amplification"].factors == pytest.approx((0.445, 1.854), abs=1e-3)
    factor = working.delta / np.log(18)
    assert lines["mean × attenuation"].vectors[1] == pytest.approx(
        working.inboxes[1].vectors.mean(0) * factor
    )
    assert np.array_equal(lines["output"].vectors, done.levels[2].embeddings[[11, 33]])


def test_the_projection_does_not_flip():
    rng = np.random.default_rng(0)
    cloud = rng.normal(size=(20, 6)) * [5, 3, 1, 1, 1, 1]
    turned = -cloud @ np.linalg.qr(rng.normal(size=(6, 6)))[0]
    pictures = [
        points for points, _ in project([np.ones((20, 1)), cloud, np.ones((20, 6)), turned])
    ]
    assert not pictures[0].any()
    assert pictures[3] == pytest.approx(pictures[1])
