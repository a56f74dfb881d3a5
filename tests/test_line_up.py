"""A line-up of aggregators, side by side."""

import math

import pytest

import gnnviz
from gnnviz import InputError
from gnnviz.models.aggregation import typed
from gnnviz.models.aggregation.aggregators import AGGREGATORS, aggregator
from gnnviz.models.aggregation.presets import PRESETS
from gnnviz.studies.aggregators import growth, learnability, line_up
from gnnviz.studies.aggregators.stars import stars

BROKEN = "mean(log(-abs(x)))"


def numbers(*texts):
    return [typed.parse(text, "numbers") for text in texts]


def test_eight_at_most_and_each_title_once():
    assert len(line_up.models(line_up.line_up(list(AGGREGATORS)[:8]))) == 8
    with pytest.raises(InputError, match="9 aggregators; the limit is 8"):
        line_up.line_up(list(AGGREGATORS)[:9])
    with pytest.raises(InputError, match="'max' twice"):
        line_up.line_up(["max", "max(x)"])


def test_values_and_ties():
    chosen = line_up.line_up(["vpa", BROKEN, "median", "exp(mean(log(x)))"])
    found = line_up.values(chosen, numbers("1 4", "2", "1 1 1 1"))
    assert [row.ties for row in found] == [((1, 2),), (), ((0, 2),), ((0, 1),)]
    assert [row.digits for row in found] == [None, None, None, 50]
    assert [BROKEN in row.error for row in found] == [False, True, False, False]


def test_the_smallest_pair_that_fools_each():
    found = line_up.smallest_ties(line_up.line_up(["vpa", "var", "logsumexp", BROKEN]), most=4)
    assert [list(row.pair) for row in found] == [numbers("2 2", "1 3"), numbers("1", "2"), [], []]
    assert [bool(row.error) for row in found] == [False, False, False, True]


def test_what_each_keeps():
    texts = ["softmax", "var", "median", "sum(x) / d", "sum(x^2)", "min", BROKEN]
    *found, broken = line_up.kept(line_up.line_up(texts))
    assert [(row.words, ["".join(labels) for labels in row.lost]) for row in found] == [
        ("the proportions", []),
        ("less than the proportions", ["a", "b"]),
        ("less than the proportions", ["a", "aab"]),
        ("less than the multiset", ["a", "aa"]),
        ("at most the multiset", []),
        ("the set", []),
    ]
    assert BROKEN in broken.error


def test_growth_with_degree():
    chosen = line_up.line_up(["sum", "mean", "vpa", "sum(x) / (d - 4)"])
    total, mean, vpa, failing = growth.growth(chosen, "normal")
    assert [row.spread[-1] for row in (total, mean, vpa)] == pytest.approx([16, 1 / 16, 1], rel=0.1)
    assert (failing.degrees, "divides by zero" in failing.error) == ((1, 2), True)


@pytest.mark.slow
def test_who_learns_what_and_where_t_goes():
    chosen = line_up.line_up(["sum", "max", "softmax", BROKEN])
    total, largest, soft, broken = learnability.grid(chosen)
    by_sum, by_max = ({fit.statistic: fit for fit in row.fits} for row in (total, largest))
    assert [by_sum[name].learned for name in ("sum", "max")] == [True, False]
    assert [by_max[name].extrapolates for name in ("sum", "max", "min")] == [False, True, True]
    paths = {path.statistic: path for path in soft.paths}
    assert {path.values[0] for path in soft.paths} == {1}
    assert abs(paths["mean"].values[-1]) < 0.1
    assert paths["min"].values[-1] < -5 < 5 < paths["max"].values[-1]
    assert min(paths["sum"].error, paths["std"].error) > 1
    assert (broken.fits, BROKEN in broken.error, total.paths) == ((), True, ())


def test_a_learned_parameter_has_a_value_for_each_statistic():
    found = learnability.row(aggregator("powermean(x, learn=True)"), steps=5)
    assert all(math.isfinite(fit.trained) for fit in found.fits)
    assert len({path.values[-1] for path in found.paths}) > 1


def shown(found):
    """Whether each model ties, as Explore would say it."""
    results = [gnnviz.compare(*found.graphs, m, nodes=(0, 0), layers=1) for m in found.models]
    assert all(result.verdict != "weights" for result in results)
    return [result.verdict != "separated" for result in results]


@pytest.mark.parametrize("name", PRESETS)
def test_the_stars_show_each_tie_and_each_difference(name):
    pair = [typed.parse(text, PRESETS[name].kind) for text in PRESETS[name].texts[:2]]
    texts = ["sum", "mean", "max", "std", "softmax", "product", "median", "vpa"]
    chosen = line_up.line_up(texts)
    found, expected = stars(*pair, chosen), [bool(r.ties) for r in line_up.values(chosen, pair)]
    assert shown(found) == list(found.tied) == expected


@pytest.mark.parametrize(
    ("text", "scaler", "a", "b"),
    [
        ("product", "identity", "6", "2 3"),  # a network's halving of the features breaks it
        ("exp(mean(log(x)))", "identity", "1 4", "2"),
        ("mean", "amplification", "2", "1 1 1"),
        ("std", "amplification", "1 1", "1 1 1"),  # a layer's ε breaks it
    ],
)
def test_the_stars_show_a_fragile_tie(text, scaler, a, b):
    assert shown(stars(*numbers(a, b), line_up.line_up([text]), [scaler], 0.8)) == [True]


def test_the_stars_say_what_they_cannot_show():
    found = stars(*numbers("1000 1", "1000 1.000000000000000001"), line_up.line_up(["sum", BROKEN]))
    assert (found.models, len(found.notes)) == ((), 2)
