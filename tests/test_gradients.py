"""A training step agrees with stock PyG, float64 and Adam."""

import copy

import networkx as nx
import numpy as np
import pytest
import torch

from gnnviz.graphs.convert import from_networkx
from gnnviz.studies.training.optimiser import FlatAdam
from gnnviz.studies.training.race import Race
from gnnviz.studies.training.task import Task
from tests.support import stock
from tests.support.training import plan_of


def random_task():
    """Some of its graphs have isolated nodes."""
    graphs = [from_networkx(nx.gnm_random_graph(8, 9, seed=seed)) for seed in range(12)]
    return Task("Some", graphs, ("a", "b"), np.arange(12) % 2)


@pytest.mark.parametrize("model", ["gin", "pna", "gcn-sym", "gat", "gatv2"])
def test_outputs_and_gradients_equal_stock_pygs(model):
    running = Race(plan_of(random_task(), model, features="degree"))
    assert max(stock.disagreement(running.problem, running.runners[0])) < 1e-9


@pytest.mark.parametrize(
    "model", ["gin", "gcn", "pna", "sage", "sage-mean", "gcn-sym", "gat", "gatv2"]
)
def test_the_float32_shortcuts_give_float64s_gradients(model):
    race = Race(plan_of(random_task(), model, features="degree", depth=2, norm=False))
    found = []
    for dtype in (torch.float32, torch.float64):
        network = copy.deepcopy(race.runners[0].network).to(dtype)
        given = race.problem.supervised(np.arange(12), dtype)
        assert given.mini.graph.segments.in_bags(given.mini.x) == (dtype == torch.float32)
        race.problem.loss(network, given).backward()
        found.append(torch.cat([p.grad.flatten() for p in network.parameters() if p.requires_grad]))
    assert (found[0] - found[1]).norm() < 1e-3 * found[1].norm()


def test_the_flat_optimiser_takes_adams_steps():
    torch.manual_seed(0)
    x, ours = torch.randn(20, 3), torch.nn.Linear(3, 2)
    theirs = copy.deepcopy(ours)
    flat, plain = FlatAdam(ours), torch.optim.Adam(theirs.parameters(), 0.1)
    for _ in range(10):
        flat.step(ours(x).sin().sum(), 0.1)
        plain.zero_grad()
        theirs(x).sin().sum().backward()
        plain.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())
