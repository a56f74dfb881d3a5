"""A formula works wherever an aggregator does."""

import json
import subprocess
import sys
from urllib.parse import parse_qs, urlsplit

import networkx as nx
import numpy as np
import pytest
import torch
from torch_geometric.nn import SAGEConv, aggr

import gnnviz
from gnnviz import InputError, preset
from gnnviz.cli import main
from gnnviz.errors import OverflowedError
from gnnviz.graphs.batch import join
from gnnviz.lessons.schema import AggregatorsFigure, BoardFigure
from gnnviz.models.aggregation.aggregators import AGGREGATORS, Capture
from gnnviz.models.architectures.nn.layer import make_layer
from gnnviz.models.embeddings import forward
from gnnviz.models.embeddings.trace import trace
from gnnviz.models.refinement.colours import refine
from gnnviz.studies.depth.influence import influence
from gnnviz.studies.depth.smoothing import smoothing
from gnnviz.studies.depth.stack import Stack, arcs_of
from gnnviz.studies.training import saved
from gnnviz.views.aggregators.state import AggregatorsState
from gnnviz.views.by_hand.state import ByHandState
from gnnviz.views.census.state import CensusState
from gnnviz.views.explore.panels import why
from gnnviz.views.workspace import from_link
from tests.support.formulas import random_formula
from tests.support.graphs import batch_of, random_graph, relabelled, splits

RANGE, BROKEN = "range = max(x) - min(x)", "mean(log(-x))"


def run(capsys, *words):
    assert main([*words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.fixture(scope="module")
def graphs():
    some = [*(random_graph(seed, 12) for seed in range(8)), *map(nx.star_graph, (1, 3, 7))]
    return [*some, *(relabelled(graph, 1) for graph in some)]


def check_bound(batch, spec, seed):
    """The network's own classes, which no guard has touched, against its ideal's."""
    ideal = refine(batch, spec.ideal(batch.edge_input))
    for k, level in enumerate(forward.run(batch, spec, 4, seed, "cpu").levels):
        assert not splits(ideal.at(k), level.classes), spec.title


@pytest.mark.parametrize("bound", Capture)
def test_no_formulas_network_splits_what_its_bound_joins(graphs, bound):
    batches, ran = [batch_of(*graphs, features=name) for name in ("uniform", "degree")], 0
    for seed in range(60):
        text = random_formula(seed, bound)
        spec = (
            preset("pna-no-scalers", aggregators=text) if seed % 3 == 0 else preset(f"agg:{text}")
        )
        try:
            check_bound(batches[seed % 2], spec, seed)
        except OverflowedError:
            continue
        ran += 1
    assert ran > 30


@pytest.mark.parametrize(
    "text", [*AGGREGATORS, "mean(abs(x - mean(x))^0.1)", "sqrt(abs(softmax(x) - mean(x)))"]
)
def test_nor_does_a_built_in_or_a_root_of_rounding_noise(graphs, text):
    for features in ("uniform", "degree"):
        check_bound(batch_of(*graphs, features=features), preset(f"agg:{text}"), 0)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        *((text, "separated") for text in ("sum", "vpa", "logsumexp", "product", "mean(x) * d")),
        *((text, "architecture-limit") for text in ("softmax", "powermean", "median", RANGE)),
    ],
)
def test_the_path_against_the_star(text, verdict):
    assert gnnviz.compare("p4", "claw", f"agg:{text}").verdict == verdict


def test_a_bound_that_is_not_reached_promises_nothing():
    result = gnnviz.compare("p4", "claw", "agg:sum(x) / d")
    assert (result.verdict, result.seeds) == ("weights", 0)
    assert "it may be that no weights do" in result.message
    assert "at least 2" in gnnviz.compare("p6", "p3+c3", "agg:sum(x) / d", layers=1).message


def test_with_raw_messages_it_is_pygs_sage():
    graph, layer = (
        gnnviz.load("karate"),
        make_layer(preset("agg:median", messages="raw"), 3, 0, 0, 1),
    )
    theirs, arcs = SAGEConv(3, 32, aggr="median"), arcs_of(graph)
    theirs.lin_r.weight.data, theirs.lin_l.weight.data = layer.combine.weight.chunk(2, 1)
    theirs.lin_l.bias = layer.combine.bias
    x = torch.randn(34, 3, generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(layer(x, arcs), torch.nn.SiLU()(theirs(x, arcs.edge_index)))


def test_why_shows_the_formula_and_its_name():
    spec = preset("pna", aggregators=[RANGE, "mean"], scalers=["1/d"])
    batch = join([gnnviz.load("paw")], "degree")
    for model, name in (
        (spec, "range × (1 / d)"),
        (preset(f"agg:{RANGE}"), "range of the messages"),
    ):
        steps = trace(forward.run(batch, model, 1, device="cpu"), 1, [0, 2])
        assert name in [stop.name for stop in steps.stops]
        assert r"\mathrm{max}(x) - " in steps.formula
        assert "<code>" not in why.formula(steps.formula)


def test_aggregate_keys_its_values_as_typed(capsys):
    texts = ["softmax(x,t=3)", "exp(mean(log(x)))", BROKEN, "median"]
    record = run(capsys, "aggregate", "1,4", "2", *(f"--aggregator={text}" for text in texts))
    assert list(record["values"]) == [texts[0], texts[1], "median"]
    assert (record["ties"], record["digits"]) == ([texts[1]], {texts[1]: 50})
    assert list(record["errors"]) == [BROKEN]
    assert main(["aggregate", "2", "1,1,1,1", "--aggregator=sum", "--scaler=d^-0.5"]) == 0
    assert capsys.readouterr().out.splitlines()[-1].split()[-3:] == ["2", "2", "tie"]
    for text in (BROKEN, "sum(x"):
        assert main(["aggregate", "1", f"--aggregator={text}"]) == 2
        assert text in capsys.readouterr().err


@pytest.mark.parametrize(
    "command", ["compare p4 claw --model", "census trees --layers=2 --method"], ids=str.split
)
def test_a_formula_without_a_value_is_dropped_alone(capsys, command):
    *words, flag = command.split()
    record = run(capsys, *words, flag, "agg:vpa", flag, f"agg:{BROKEN}", flag, "agg:max")
    assert len(record["results"]) == 2
    assert any(f"{BROKEN} takes the log of a negative" in note for note in record["notes"])
    assert main([*words, flag, f"agg:{BROKEN}"]) == 2
    assert BROKEN in capsys.readouterr().err


@pytest.mark.parametrize(
    "command", ["compare p4 claw --model", "census trees --layers=1 --method"], ids=str.split
)
def test_so_is_one_whose_values_are_too_large_for_the_readout(capsys, command):
    *words, flag = command.split()
    record = run(capsys, *words, flag, "agg:vpa", flag, "agg:8e7 * 1e300 * max(x)", flag, "agg:max")
    assert len(record["results"]) == 2
    assert any("max(x) overflows at layer 1." in note for note in record["notes"])


@pytest.mark.slow
def test_networks_of_formulas_need_neither_sympy_nor_mpmath():
    script = """
import sys
sys.modules["sympy"] = sys.modules["mpmath"] = None
from gnnviz.graphs.batch import join
from gnnviz.graphs.named import star
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.architectures import preset
from gnnviz.models.embeddings import forward
for text in [*AGGREGATORS, "sum(tanh(x)) / sqrt(d)"]:
    forward.run(join([star(3)]), preset("agg:" + text), 2, device="cpu")
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_race_records_each_learned_parameter_in_every_epoch():
    both = "softmax(x, t=2, learn=True) - softmax(x, t=-2, learn=True)"
    texts = ["softmax(x, learn=True)", "softmax", both]
    result = gnnviz.train(
        "karate", [f"agg:{text}" for text in texts], epochs=4, layers=2, device="cpu"
    )
    one, fixed, two = map(result._history.learned, range(3))
    assert (list(one), fixed) == (["t, layer 1", "t, layer 2"], {})
    assert {label: values[0] for label, values in two.items()} == {
        f"{name}, layer {k}": first for k in (1, 2) for name, first in (("t", 2), ("t (2)", -2))
    }
    (outcome,) = result._history.outcomes(0)
    weights = saved.load(outcome.saved).network.state_dict()
    curve = one["t, layer 2"]
    assert (curve[0], len(set(curve))) == (1, 5)
    assert curve[outcome.best_epoch] == weights["layers.1.aggregation.t_0_0"].item()


def test_a_census_of_the_ideals():
    def left(method):
        return gnnviz.census("atlas", method, features="degree", layers=2).unseparated

    assert left("ideal:agg:vpa") == left("agg:vpa") == left("wl") == 30
    assert left(f"ideal:agg:{RANGE}") == left("ideal:sage") == 48


def test_eight_race_a_parameter_is_learned_and_saved_and_a_failure_is_named(tmp_path):
    learned = ["softmax(x, learn=True)", "powermean(x, learn=True)"]
    texts = [*learned, "median", "vpa", "logsumexp", "var", RANGE, BROKEN]
    result = gnnviz.train("karate", [f"agg:{text}" for text in texts], epochs=3, device="cpu")
    assert [r["test_accuracy"] is None for r in result.results] == [False] * 7 + [True]
    assert any(f"{BROKEN} takes the log" in note for note in result.notes)
    for place, (name, first) in enumerate([("t", 1), ("p", 2)]):
        (outcome,) = result._history.outcomes(place)
        trained = saved.load(outcome.saved)
        assert trained.spec.aggregators == preset(f"agg:{texts[place]}").aggregators
        value = trained.network.state_dict()[f"layers.0.aggregation.{name}_0_0"].item()
        assert (value != first) == (outcome.best_epoch > 0)
    with pytest.raises(InputError, match="takes the log"):
        gnnviz.train("hubs", f"agg:{BROKEN}", epochs=1, device="cpu")


@pytest.mark.parametrize("family", ["agg", "pna"])
def test_only_a_learned_parameter_is_a_weight_and_gets_a_gradient(family):
    arcs, x = arcs_of(gnnviz.load("paw")), torch.linspace(-1, 1, 8).view(4, 2)
    text = "softmax(x, t=3) + softmax(x, learn=True) + powermean(x, learn=True)"
    layer = make_layer(gnnviz.ModelSpec(family=family, aggregators=text), 2, 0, 0, 1).float()
    layer(x, arcs).sum().backward()
    gradients = {name: p.grad for name, p in layer.aggregation.named_parameters()}
    assert list(gradients) == ["t_0_0", "p_0_1"]
    assert all(0 < gradient.abs() < np.inf for gradient in gradients.values())


def test_links_pages_and_lessons_hold_formulas():
    result = gnnviz.compare("p4", "claw", "agg:range=max(x)-min(x)")
    workspace = from_link(parse_qs(urlsplit(result.link()).query)["w"][0])
    assert workspace.models == (preset(f"agg:{RANGE}"),)
    assert BoardFigure(
        view="graphs", graphs=("p4",), models=(f"agg:{RANGE}",)
    ).workspace.models == (workspace.models)
    assert CensusState(methods=("agg:max(x)",), weak="ideal:agg:d+1").weak == "ideal:agg:d + 1"
    assert ByHandState(model="agg:median").exercise().spec == preset("agg:median")
    assert AggregatorsState(aggregators=(RANGE,), scalers=("1/d",)).scalers == ("1 / d",)
    with pytest.raises(ValueError, match="no partner"):
        AggregatorsFigure(view="aggregators", rows=("sum(x",))


def test_by_hand_over_the_neighbours_alone():
    def column(text, steps=1):
        result = gnnviz.layer("paw", f"agg:{text}", [1, 2, 4, 8], steps=steps)
        assert r"\end{document}" in result.latex()
        return [row[0] for row in result.exact[-1]]

    assert column("sum") == ["6", "5", "11", "4"]
    assert column("median") == ["2", "1", "2", "4"]
    assert column(RANGE) == ["2", "3", "7", "0"]
    assert column("vpa") == ["3√2", "5/√2", "11/√3", "4"]
    assert column("vpa", 2)[3] == "11/√3"
    assert column("logsumexp") == [None] * 4
    assert gnnviz.layer("p2", "agg:mean(log(x))", exercise=0).steps
    with pytest.raises(InputError, match="takes the log of zero"):
        gnnviz.layer("p2", "agg:mean(log(x))", [0, 1])


def test_depth_aggregates_the_neighbours_alone_and_claims_no_limit():
    graph, x = gnnviz.load("p2"), np.array([[1.0], [2.0]])
    stack = Stack(preset("agg:median"), weights=False, residual=False, seed=0)
    found = smoothing(graph, x, stack)  # the two swap their numbers for ever
    assert (found.limit, len(set(found.energy))) == (None, 1)
    shares = influence(graph, x, stack, 0, [1, 2])
    assert [shares[1].tolist(), shares[2].tolist()] == [[0, 1], [1, 0]]


def test_a_pyg_aggregation_in_the_library():
    warm = aggr.SoftmaxAggregation(t=0.25, learn=True)
    assert preset("pna", aggregators=[warm, aggr.MulAggregation()]).aggregators == (
        "softmax(x, t=0.25, learn=True)",
        "product",
    )
    assert gnnviz.compare("p4", "claw", warm).verdict == "architecture-limit"
    assert gnnviz.aggregate(["1 3"], aggr.MedianAggregation()).values == {"median": [1]}
    both = aggr.MultiAggregation(["sum", "max"])
    assert gnnviz.compare("p4", "claw", both).verdict == "separated"
    assert gnnviz.compare("p4", "claw", aggr.QuantileAggregation(0.25)).verdict == "not-separated"
    with pytest.raises(InputError, match="MultiAggregation has no formula"):
        preset("pna", aggregators=both)
