"""Exact aggregates and ties, the searches, and the lemmas."""

import json
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

import networkx as nx
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from gnnviz import InputError, load, preset
from gnnviz.cli import main
from gnnviz.graphs.batch import join
from gnnviz.models.aggregation import arithmetic, codes, search, ties, typed
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.aggregation.presets import PRESETS
from gnnviz.models.aggregation.scalers import SCALERS, scale
from gnnviz.models.aggregation.segments import Segments
from gnnviz.models.architectures.nn.layer import make_layer
from gnnviz.studies.aggregators import one_layer
from gnnviz.studies.aggregators.whole_graph import spread
from gnnviz.studies.scalers import blocks, signal
from gnnviz.views.aggregators import neighbourhoods
from gnnviz.views.scalers import figures as scalers

PNA = preset("pna")
FIVE = ("sum", "mean", "max", "min", "std")


def cells(aggregator, *texts, scaler="identity", delta=1.0, kind="numbers"):
    encoded = typed.columns([typed.parse(text, kind) for text in texts])
    return ties.row(encoded, aggregator, [scaler], delta)[scaler]


def tied(names, *texts, **options):
    return {name for name in names if cells(name, *texts, **options)[0].tied_with}


def value(*arguments, **options):
    return float(cells(*arguments, **options)[0].values[0])


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("2, 2", "0, 4", "mean sum"),
        ("0, 2", "2, 4", "std"),
        ("0, 3, 3", "1, 1, 4", "mean std sum"),
        ("0, 1, 1, 4", "0, 3, 3, 4", "min max std"),
        ("0, 2, 2, 4", "0, 0, 4, 4", "mean min max sum"),
        ("1, 3", "1, 1, 3, 3", "mean min max std"),
        ("0, 0, 3, 3, 4", "0, 1, 1, 4, 4", "mean min max std sum"),
        ("0.1, 0.2", "0.3", "sum"),
    ],
)
def test_worked_pairs(a, b, expected):
    assert tied(FIVE, a, b) == set(expected.split())
    assert (a, b) in {preset.texts for preset in PRESETS.values()}


def test_worked_values():
    central = {name for name in AGGREGATORS if name.startswith(("std", "var", "moment"))}
    assert tied(AGGREGATORS, "0, 2", "2, 4") == central
    stds = [value("std", text) for text in ("0 1 1 4", "0 2 2 4", "0 0 4 4", "10000 10001")]
    assert stds == [1.5, 2**0.5, 2, 0.5]
    hard = ("0, 0, 3, 3, 4", "0, 1, 1, 4, 4")
    assert [value("moment3", text) for text in hard] == pytest.approx([-1.063, 1.063], abs=5e-4)
    for scaler in SCALERS[1:]:
        assert tied(FIVE, *hard, scaler=scaler) == set(FIVE)
        assert tied(FIVE, "1, 3", "1, 1, 3, 3", scaler=scaler) == set()


def test_worked_scalers():
    delta = ties.delta_of([(3, 1), (1, 3)])
    assert delta == pytest.approx(0.866434, abs=1e-6)
    for scaler, expected in {
        "identity": [2, 1, 3, 0.8165],
        "amplification": [3.2, 1.6, 4.8, 1.3064],
        "attenuation": [1.25, 0.625, 1.875, 0.5103],
    }.items():
        found = [
            value(n, "1 2 3", scaler=scaler, delta=delta) for n in ("mean", "min", "max", "std")
        ]
        assert found == pytest.approx(expected, abs=5e-5)
    club = ties.delta_of(list(enumerate(nx.degree_histogram(nx.karate_club_graph()))))
    factors = [ties.factor("amplification", degree, club) for degree in (1, 17)]
    assert [club, *factors] == pytest.approx([1.5591, 0.445, 1.854], abs=5e-4)


@pytest.mark.parametrize(
    ("case", "expected"), [("3a", "mean max"), ("3b", "max"), ("3c", "mean max")]
)
def test_figure_3(case, expected):
    texts = PRESETS[f"GIN paper, Figure {case}"].texts
    assert tied(("sum", "mean", "max"), *texts, kind="labels") == set(expected.split())


def test_figure_2():
    texts = PRESETS["GIN paper, Figure 2"].texts
    found = [cells(name, *texts, kind="labels")[0].tied_with for name in ("sum", "mean", "max")]
    assert found == [(), (1,), (1, 2)]
    table = neighbourhoods.kept(
        {n: typed.parse(t, "labels") for n, t in zip("ABC", texts, strict=True)}
    )
    assert table.index("all differ") < table.index(">A = B<") < table.index(">A = B = C<")


def in_torch(aggregator, scaler, values, delta=0.7):
    groups = Segments(torch.zeros(len(values), dtype=torch.long), torch.tensor([len(values)]))
    x = torch.tensor(list(map(float, values)), dtype=torch.float64).view(-1, 1)
    return (
        AGGREGATORS[aggregator].tensor(x, groups) * scale(scaler, groups.counts(x), delta)
    ).item()


@pytest.mark.parametrize("name", AGGREGATORS)
@given(
    st.lists(st.fractions(-50, 50, max_denominator=10), max_size=7),
    st.sampled_from([*SCALERS, "alpha=0.35"]),
)
def test_the_torch_form_equals_the_exact_form(name, values, scaler):
    exact = cells(name, " ".join(map(str, values)), scaler=scaler, delta=0.7)[0].in_layer[0]
    assert in_torch(name, scaler, values) == pytest.approx(float(exact), rel=1e-7, abs=1e-9)


def test_ties_under_log_scalers_are_exact():
    assert tied(["mean"], "2", "1 1 1", scaler="amplification")  # 2·ln 2 = ln 4
    assert tied(["mean"], "1 1", "2 2 2 2 2 2 2 2", scaler="attenuation")  # 1 / ln 3 = 2 / ln 9
    assert tied(["max"], "2", "1 " * 15, scaler="alpha=0.5")
    assert not tied(["mean"], "-2", "1 1 1", scaler="amplification")
    assert not tied(
        ["mean"],
        "1.584962500721156181453738943947816508759814407692",
        "1 1",
        scaler="amplification",
    )


def test_a_layers_epsilon_is_shown_and_can_break_a_tie():
    cell = cells("std", "1 1", "1 1 1", scaler="amplification")[0]
    assert (cell.values, cell.tied_with, cell.tied_in_layer) == ((0,), (1,), ())
    table = neighbourhoods.comparison({"A": ((1,), (1,)), "B": ((1,),) * 3}, 1.0)
    assert "<small>0.003162278</small>" in table
    assert "breaks the tie" in table


def test_empty_negative_and_huge():
    assert {value(name, "", scaler=scaler) for name in AGGREGATORS for scaler in SCALERS} == {0}
    assert (value("max", "-3 −1"), value("std", "1e300 -1e300"), value("moment8", "0 2e-300")) == (
        -1,
        1e300,
        1e-300,
    )
    assert not tied(["sum"], "1e300 1e-300", "1e300")
    extremes = {"A": typed.parse("1e300 1e-300 1/3", "numbers"), "B": ()}
    assert "1e300" in neighbourhoods.comparison(extremes, 0.01)


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ("1, two", "numbers", "'two' is not a number"),
        ("NaN", "numbers", "not a finite number"),
        ("(1, -inf)", "vectors", "not a finite number"),
        ("1e999999999", "numbers", "out of range"),
        ("1/0", "numbers", "divides by zero"),
        ("1 " * 1001, "numbers", "the limit is 1,000"),
        ("(1, 2) 3", "vectors", "outside brackets"),
        ("(1, 2) (3)", "vectors", "length 1 and 2"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_text(text, kind, message):
    with pytest.raises(InputError, match=message):
        cells("sum", text, kind=kind)


@given(
    st.lists(
        st.fractions(-(10**20), 10**20, max_denominator=10**6)
        | st.decimals(places=9, min_value=-9, max_value=9).map(Fraction)
    )
)
def test_numbers_are_written_exactly(values):
    multiset = tuple((x,) for x in values)
    assert typed.parse(typed.write(multiset, "numbers"), "numbers") == multiset


def test_the_arithmetic():
    assert arithmetic.working("mean", [1, -2]) == "(1 + (−2)) / 2 = −0.5"
    assert arithmetic.steps("std", [0, 4]) == (
        "mean(x) = (0 + 4) / 2 = 2",
        "mean((x − mean(x))^2) = ((0 − 2)^2 + (4 − 2)^2) / 2 = 4",
        "sqrt(4) = 2",
    )
    assert arithmetic.steps("max(x)^2 / d", [-3, -2])[-1] == "(−2)^2 / 2 = 2"


def in_numpy(multiset, elements, aggregators, chosen):
    """The scaled aggregates, without any of the project's arithmetic."""
    x = np.array(
        [[e == element for element in elements] if isinstance(e, str) else e for e in multiset],
        float,
    )
    d, log = len(x), np.log(len(x) + 1)
    factors = {"identity": 1, "amplification": log, "attenuation": 1 / log, "linear": d}

    def aggregate(name):
        if not name.startswith("moment"):
            return getattr(np, name)(x, axis=0)
        moment = np.mean((d * x - x.sum(0)) ** int(name[-1]), axis=0)
        return np.sign(moment) * np.abs(moment) ** (1 / int(name[-1])) / d

    return np.concatenate([aggregate(name) * factors[s] for name in aggregators for s in chosen])


@given(
    st.sets(st.sampled_from(list(AGGREGATORS)[:8]), min_size=1, max_size=4).map(sorted),
    st.sets(st.sampled_from(SCALERS), min_size=1).map(sorted),
    st.sampled_from(["positive", "natural", "signed", "labels"]),
    st.integers(2, 5),
    st.integers(1, 5),
)
def test_break_it_finds_a_real_and_smallest_pair_or_there_is_none(
    aggregators, chosen, domain, count, most
):
    elements = search.elements_of(domain, count)
    pair = search.smallest_tie(aggregators, chosen, elements, most)
    if pair:
        assert pair[0] != pair[1]
        assert {*pair[0], *pair[1]} <= set(elements)
        a, b = (in_numpy(multiset, elements, aggregators, chosen) for multiset in pair)
        assert a == pytest.approx(b, abs=1e-9)
    sizes = range(1, max(map(len, pair)) if pair else most + 1)
    smaller = [m for size in sizes for m in combinations_with_replacement(elements, size)]
    outputs = [in_numpy(multiset, elements, aggregators, chosen) for multiset in smaller]
    assert all(np.abs(a - b).max() > 1e-9 for a, b in combinations(outputs, 2))


def test_pna_is_first_fooled_at_size_five():
    elements = search.elements_of("positive", 8)
    assert search.smallest_tie(PNA.aggregators, PNA.scalers, elements, 4) == ()
    assert list(map(len, search.smallest_tie(PNA.aggregators, PNA.scalers, elements, 6))) == [5, 5]
    assert search.smallest_tie(PNA.aggregators, PNA.scalers, elements, 6, lambda: True) is None


def test_n_moments_are_enough_and_fewer_are_not():
    shares = search.distinct_shares(["mean", "std", "moment3", "moment4"], [2, 3, 4], 10)
    assert [share_row.index(1) + 1 for share_row in shares.values()] == [2, 3, 4]
    assert (
        shares[2][0] == 4 / 55
    )  # only {0, 0}, {0, 1}, {8, 9} and {9, 9} have a mean to themselves


@given(st.lists(st.integers(0, 30), min_size=1, max_size=6))
def test_lemma_5_decodes_while_no_count_reaches_n(counts):
    assert codes.decode(
        codes.encode(counts, sum(counts) + 2), sum(counts) + 2, len(counts)
    ) == tuple(counts)


def test_lemma_5_fails_when_a_count_carries():
    assert codes.encode([0, 3], 3) == codes.encode([1, 0], 3) == Fraction(1, 3)


def test_corollary_6():
    assert ((0, (0, 1)), (1, (1, 0))) in codes.collisions(Fraction(0), one_hot=True)
    tenths = [Fraction(k, 10) for k in range(-10, 21)]
    assert [e for e in tenths if codes.collisions(e, one_hot=True)] == [-1, 0, 1, 2]
    assert codes.collisions(Fraction(1, 2), one_hot=False)
    assert not any(
        codes.collisions(Fraction(-1), hot, root_two=Fraction(1)) for hot in (True, False)
    )


def test_lemma_7():
    seeds = [one_layer.try_map(name, [1] * 5, [2, 3]).separating_seeds for name in one_layer.MAPS]
    assert seeds == [0, 20, 0, 20]
    assert one_layer.try_map("One layer, no bias", [1, 1], [3, -1]).separating_seeds == 20


def test_mean_smooths_max_floods_and_sum_grows():
    graph = load("karate")
    club = nx.Graph(graph.edges.tolist())
    start = np.array([club.degree[v] for v in range(34)], float)
    matrix = nx.to_numpy_array(club, range(34)) + np.eye(34)
    total, mean, largest = (spread(graph, start, name, "identity", 8, True) for name in FIVE[:3])
    assert total.values == pytest.approx(np.linalg.matrix_power(matrix, 8) @ start)
    averaging = matrix / matrix.sum(axis=1, keepdims=True)
    assert mean.values == pytest.approx(np.linalg.matrix_power(averaging, 8) @ start)
    assert (set(largest.values), largest.classes, total.classes) == ({17}, 1, 27)
    assert spread(graph, start, "mean", "linear", 8, True).values == pytest.approx(total.values)


def test_larger_degrees_multiply_signal_and_gradient_by_the_scaler_at_every_layer():
    degrees, delta = signal.sample_degrees([(4, 10)], 4), np.log(5)
    for scheme, factor in {"sum": 4, "mean": 1, "log-scaled mean": np.log(17) / delta}.items():
        given_, larger = (signal.measure(times * degrees, scheme, delta, 6) for times in (1, 4))
        assert larger.signal[-1] / given_.signal[-1] == pytest.approx(factor**6, rel=0.1)
        assert larger.gradient[0] / given_.gradient[0] == pytest.approx(factor**6, rel=0.25)


def test_the_13_blocks_are_what_the_update_gets():
    spec = preset("pna", width=8)
    found = blocks.blocks_of(join([load("karate")]), spec, 33, 2.0, 0, "cpu")
    update = make_layer(spec, 8, 0, 0, blocks.LAYER).double().updates[0]
    assert found.rows.shape == (13, 8)
    assert update(torch.from_numpy(found.rows.ravel())).relu().tolist() == pytest.approx(
        found.output
    )
    assert found.rows[5] == pytest.approx(found.rows[1] * np.log(18) / 2)
    counts = blocks.parameter_counts(preset("pna", width=8, towers=2))
    assert counts == {
        "messages": 2 * (8 * 4 + 4),
        "updates": 2 * (13 * 4 * 4 + 4),
        "mix": 8 * 8 + 8,
    }


def test_followers():
    linear, log = scalers.followers((5_000_000, 1_000_000, 100))[1].split("\n")
    assert "nearer account 3" in linear
    assert "4,000,000 from 1, and 999,900 from 3" in linear
    assert "nearer account 1" in log
    assert "1.61 from 1, and 9.2 from 3" in log
    assert "equally near" in scalers.followers((99, 9, 0))[1].split("\n")[1]


def test_the_command(capsys):
    assert main(["aggregate", "1,3", "-2,6", "--delta", "0.5", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["values"]["std"], record["values"]["min"]) == ([1, 4], [1, -2])
    assert record["ties"] == ["sum", "mean", "moment3", "moment5", "moment7", "vpa"]
    assert record["scaled"]["amplification"]["values"]["mean"] == pytest.approx([4 * np.log(3)] * 2)
    assert main(["aggregate", "0.1,0.2", "0.3"]) == 0
    assert capsys.readouterr().out.split("\n")[1].split() == ["sum", "0.3", "0.3", "tie"]
    for words in (["1,x"], ["-inf"], ["1", "--delta", "0"], ["1", "--delta", "nan"]):
        assert main(["aggregate", *words]) == 2
