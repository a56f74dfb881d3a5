"""Over-smoothing, influence and float32, against closed forms and torch's own Jacobian."""

import re
from fractions import Fraction

import numpy as np
import pytest
import torch

from gnnviz.graphs.batch import join
from gnnviz.graphs.named import find
from gnnviz.models.architectures import PRESETS, preset, presets
from gnnviz.models.embeddings import forward
from gnnviz.studies.by_hand.exercise import Exercise
from gnnviz.studies.by_hand.solution import solve
from gnnviz.studies.depth.influence import farthest, influence
from gnnviz.studies.depth.smoothing import energy, smoothing
from gnnviz.studies.depth.stack import Stack, arcs_of, inputs_of
from gnnviz.views.depth import figures as depth
from gnnviz.views.depth.state import DepthState
from gnnviz.views.depth.study import study

PAW, SPIKE = find("paw"), np.array([[0.0], [0], [0], [12]])


def stack(model, weights=False, residual=False):
    return Stack(preset(model), weights, residual, 0)


def test_shrinking_does_not_count_as_smoothing():
    assert energy(SPIKE, PAW) == energy(1e-200 * SPIKE, PAW) == 1
    assert (energy(np.ones((4, 2)), PAW), energy(0 * SPIKE, PAW)) == (0, None)
    assert energy(np.array([[1.0], [-1]]), find("p2")) == 2


def test_known_limits():
    def limit(model, graph=PAW, **options):
        return smoothing(graph, SPIKE, stack(model, **options)).limit

    assert np.allclose(limit("gcn"), 2)
    assert np.allclose(limit("gcn", residual=True), 2)
    assert np.allclose(limit("gcn", find("p2+p2")).ravel(), [0, 0, 6, 6])
    assert np.allclose(limit("max-1"), 12)
    assert np.ptp(limit("gcn-sym").ravel() / np.sqrt([3, 3, 4, 2])) < 1e-6
    assert limit("gcn", weights=True) is limit("pna") is None
    summed = smoothing(PAW, SPIKE, stack("gin-0"))
    assert summed.energy[-1] == pytest.approx(summed.limit_energy)


def test_with_weights_it_is_explores_network():
    graph = find("karate")
    levels = forward.run(join([graph]), preset("pna"), 5, device="cpu").levels
    found = smoothing(graph, inputs_of(graph, "own", 0), stack("pna", True)).energy[:6]
    assert found == pytest.approx([energy(level.embeddings, graph) for level in levels])


def test_the_opposite_nodes_share_on_a_cycle():
    shares = influence(find("c8"), np.ones((8, 3)), stack("gcn"), 0, [0, 3, 4])
    assert [shares[k][4] for k in (0, 3, 4)] == pytest.approx([0, 0, 2 / 3**4])
    assert farthest(find("c8+p2"), 0) == ([4], 4)


@pytest.mark.parametrize("model", PRESETS)
def test_influence_is_the_real_jacobians(model):
    layers_stack, x = stack(model, True, True), inputs_of(PAW, "random", 0)

    def run(h):
        for _, layer in zip(range(2), layers_stack.layers(arcs_of(PAW), h), strict=False):
            h = layer(h)
        return h[3]

    sizes = torch.autograd.functional.jacobian(run, torch.from_numpy(x)).abs().sum(dim=(0, 2))
    assert np.allclose(influence(PAW, x, layers_stack, 3, [2])[2], sizes / sizes.sum())


def test_what_float32_loses_does_differ_exactly():
    graph = find("petersen")
    x = inputs_of(graph, "random", 0)
    merge = smoothing(graph, x, stack("gcn")).merge
    rows = tuple(tuple(map(Fraction, row)) for row in x.tolist())
    exact = solve(Exercise(graph, preset("gcn"), rows, steps=merge.layer)).matrices[-1]
    u, v = exact[list(merge.nodes)]
    assert 0 < float(max(abs(u - v))) == pytest.approx(merge.gap * float(max(*u, *v)), rel=1e-4)
    assert merge.gap < 1e-6
    # Twins are equal in any arithmetic, which is no loss.
    assert smoothing(find("k4"), x[:4], stack("gcn")).merge is None
    assert smoothing(find("k40"), np.ones((40, 1)), stack("gin-0")).overflow == 25


@pytest.mark.parametrize("panel", ["smoothing", "influence"])
@pytest.mark.parametrize("graph", ["p1", "p1+p1", "barbell", "k20"])
def test_every_figure_draws(graph, panel):
    state = DepthState(graph=graph, panel=panel, edits=[(0, 1)], models=presets("max-1", "sage"))
    found = study(state, *state.graphs())
    assert depth.cards(found, state.layer).count('class="model"') == 2
    caption = depth.curves(found, state.layer)[1]
    said = depth.cards(found, state.layer) + caption + depth.answer(found, state.layer)
    assert not re.search(r"\bnan\b", said)


def test_gcn_smooths_the_karate_club_away_and_the_answer_says_so():
    state = DepthState(graph="karate", models=presets("gcn-sym"))
    found = study(state, *state.graphs())
    energies = found.smoothing[0].energy
    assert (energies[0], energies[-1]) == pytest.approx((0.20, 1.7e-5), rel=0.03)
    layer = next(k for k, value in enumerate(energies) if value < 0.01 * energies[0])
    assert depth.answer(found, 3).startswith(f"Yes: from layer {layer} under GCN")


def test_the_answer_is_no_where_the_nodes_stay_apart():
    state = DepthState(graph="p60", models=presets("gcn"), start="position")
    assert depth.answer(study(state, *state.graphs()), 3).startswith("No, not within 32 layers")
