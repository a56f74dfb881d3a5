"""A formula is data, and all its forms agree."""

import pickle
import random
from fractions import Fraction

import pytest
import torch
from latex2mathml.converter import convert
from torch_geometric.nn import aggr

import gnnviz
from gnnviz import InputError
from gnnviz.errors import FormulaError, UndefinedError
from gnnviz.models.aggregation import arithmetic, pyg, reals, search, ties, typed
from gnnviz.models.aggregation.aggregators import AGGREGATORS, Capture, aggregator
from gnnviz.models.aggregation.scalers import scale, scaler
from gnnviz.models.aggregation.segments import Segments
from tests.support.formulas import random_formula

NEW = ("vpa", "logsumexp", "product", "softmax", "powermean", "var", "median")
TOKENS = [*NEW, *"xd()()+-*/^,=. 1209e", "sum(x)", "max(", "t=", "learn=True", "1e300", "root("]
TOKENS += ["if", "lambda", "not", "None", "__", "'", "[", "\n", "\0", "²", "δ", "１", "#", "\\"]


def cells(text, *multisets, under="identity"):
    encoded = typed.columns([typed.parse(multiset, "numbers") for multiset in multisets])
    return ties.row(encoded, text, [under], 1.0)[under]


def in_torch(text, values, dtype=torch.float64):
    segments = Segments(torch.zeros(len(values), dtype=torch.long), torch.tensor([len(values)]))
    x = torch.tensor(list(map(float, values)), dtype=dtype).view(-1, 1)
    return aggregator(text).tensor(x, segments).item()


def garbled(seed):
    """Random tokens, or a good formula with a few changed."""
    rng = random.Random(seed)
    pieces = list(random_formula(seed)) if seed % 2 else rng.choices(TOKENS, k=rng.randint(0, 9))
    for _ in range(rng.randint(0, 2)):
        place = rng.randint(0, len(pieces))
        pieces[place : place + rng.randint(0, 2)] = [rng.choice(TOKENS)]
    return "".join(pieces)


def check_any_text(text):
    """It is refused with a message, or else every form of it works or says why not."""
    for read in (scaler, aggregator):
        try:
            found = read(text)
        except InputError:
            continue
        assert read(found.text) == found
        assert convert(found.tex)
        try:
            if read is scaler:
                cells("mean", "1 2", "3", under=text)
                scale(text, torch.tensor([0.0, 3]), 0.5)
            else:
                in_torch(text, [0.5, -2], torch.float32)
                arithmetic.steps(text, [1, 2, 2])
                cells(text, "1 2 2", "1e300 -1/3 0", "", under="attenuation")
        except UndefinedError as error:
            assert found.text in str(error) or "mean" in str(error)  # noqa: PT017


@pytest.mark.parametrize(
    ("multiset", "expected"),
    [
        ([1, 3], [2.828427, 3.126928, 3, 2.761594, 2.236068, 1, 1]),
        ([2, 2], [2.828427, 2.693147, 4, 2, 2, 0, 2]),
        ([1, 1, 3, 3], [4, 3.820075, 9, 2.761594, 2.236068, 1, 1]),
        ([1, 1, 3], [2.886751, 3.239545, 3, 2.573972, 1.914854, 0.888889, 1]),
    ],
)
def test_worked_values(multiset, expected):
    exact = [values[0] for values in gnnviz.aggregate([multiset], NEW).values.values()]
    assert exact == pytest.approx(expected, abs=5e-7)
    assert [in_torch(name, multiset) for name in NEW] == pytest.approx(expected, abs=5e-7)


@pytest.mark.parametrize(
    "theirs",
    [
        *(aggr.SumAggregation(), aggr.MeanAggregation(), aggr.MaxAggregation()),
        *(aggr.MinAggregation(), aggr.MulAggregation(), aggr.VarAggregation()),
        *(aggr.MedianAggregation(), aggr.VariancePreservingAggregation()),
        *(aggr.SoftmaxAggregation(t=-2.5), aggr.SoftmaxAggregation(t=0.5, learn=True)),
        *(aggr.PowerMeanAggregation(p=3), aggr.PowerMeanAggregation(p=1.5, learn=True)),
    ],
    ids=pyg.formula_of,
)
def test_values_and_gradients_equal_pygs(theirs):
    generator, degree = torch.Generator().manual_seed(0), torch.tensor([1, 4, 2, 7, 3])
    index = torch.arange(5).repeat_interleave(degree)[torch.randperm(17, generator=generator)]
    x = (0.2 + torch.rand(17, 3, generator=generator, dtype=torch.float64)).requires_grad_()
    weights, parameters = torch.rand(5, 3, generator=generator), [*theirs.double().parameters()]
    ours = aggregator(pyg.formula_of(theirs)).tensor(x, Segments(index, degree), parameters)
    outputs = ours, theirs(x, index, dim_size=5)
    torch.testing.assert_close(*outputs)
    torch.testing.assert_close(
        *(torch.autograd.grad((out * weights).sum(), [x, *parameters]) for out in outputs)
    )


def test_the_departures_from_pyg():
    def theirs(module, values):
        x = torch.tensor(values).view(-1, 1)
        return module(x, torch.zeros(len(values), dtype=torch.long), dim_size=1).item()

    assert (in_torch("product", []), theirs(aggr.MulAggregation(), [])) == (0, 1)
    assert in_torch("powermean", [20, 20]) == 20
    assert theirs(aggr.PowerMeanAggregation(p=2), [20.0, 20]) == 10
    assert in_torch("var", [10000, 10001], torch.float32) == 0.25
    assert theirs(aggr.VarAggregation(), [10000.0, 10001]) != 0.25


@pytest.mark.parametrize("text", [*NEW, "sqrt(var(x))", "mean(x)^0.3", "1 / max(x)", "log(sum(x))"])
def test_no_neighbours_give_zero_and_a_finite_gradient(text):
    x = torch.ones(3, 2, requires_grad=True)
    out = aggregator(text).tensor(x, Segments(torch.tensor([1, 1, 3]), torch.tensor([0, 2, 0, 1])))
    out.sum().backward()
    assert not out[[0, 2]].any()
    assert x.grad.isfinite().all()
    assert in_torch(text, []) == 0


def test_the_tensor_form_of_a_random_formula_equals_its_exact_form():
    compared = 0
    for seed in range(400):
        rng, text = random.Random(seed), random_formula(seed)
        values = [Fraction(rng.randint(-3, 30), 10) for _ in range(rng.randint(1, 5))]
        try:
            exact = float(reals.decimal(aggregator(text).exact(values, in_layer=True)))
        except UndefinedError:
            continue
        assert in_torch(text, values) == pytest.approx(exact, rel=1e-7, abs=1e-9), (text, values)
        compared += 1
    assert compared > 250


@pytest.mark.parametrize("bound", [Capture.SET, Capture.PROPORTIONS])
def test_an_exact_value_depends_only_on_what_the_bound_keeps(bound):
    larger = [1, 1, 1, 2, 5, 5] if bound == Capture.SET else [5, 2, 2, 1] * 3
    for seed in range(100):
        chosen = aggregator(random_formula(seed, bound))
        assert chosen.captures <= bound
        try:
            small = chosen.exact([1, 2, 2, 5])
        except UndefinedError:
            continue
        assert (reals.shared_digits(small, chosen.exact(larger)) or 0) >= 20, chosen.text


@pytest.mark.parametrize(
    ("text", "a", "b", "outcome"),
    [
        ("vpa", "2", "1 1 1 1", "exact"),
        ("vpa", "1 2", "1 1 1 1 1 1 0 0", "exact"),  # 3/√2 = 6/√8
        ("softmax", "1 3", "1 1 3 3", "exact"),
        ("powermean", "1 7", "5", "exact"),
        ("powermean(x, p=-1)", "2 6", "3", "exact"),
        ("sum(sqrt(x))", "2 8", "18", "exact"),
        ("softmax(x, t=0)", "1 3", "2", "exact"),
        ("logsumexp", "0", "", "exact"),
        ("exp(mean(log(x)))", "1 4", "2", 50),
        ("sum(log(x))", "2 1/2", "1", 50),
        ("logsumexp", "1000 1", "1000 2", "differ"),  # in the 434th digit
        ("softmax(x, t=1000)", "1 9", "2 9", "differ"),
        ("sum(exp(x))", "1", "1.0000000000000000000000000000000000000001", "differ"),
    ],
)
def test_a_tie_is_exact_or_says_to_how_many_digits(text, a, b, outcome):
    cell = cells(text, a, b)[0]
    assert ((cell.digits or "exact") if cell.tied_with else "differ") == outcome


def test_a_scaler_can_be_a_formula():
    assert cells("sum", "2", "1 1 1 1", under="1 / sqrt(d)")[0].tied_with == (1,)
    typed_out = cells("mean", "2", "1 1 1", under="log(d + 1) / δ")[0]
    assert (typed_out.tied_with, typed_out.digits) == ((1,), 50)
    degree = torch.arange(5.0).double()
    torch.testing.assert_close(*(scale(s, degree, 0.7) for s in ("delta/log(d+1)", "attenuation")))


def test_the_search_takes_formulas_and_passes_over_what_is_undefined():
    numbers = search.elements_of("signed", 7)
    found = search.smallest_tie(["sum(log(x))", "d"], ["identity"], numbers, 3)
    assert found == ()  # the products of up to three of 1, 2 and 3 differ at each size
    found = search.smallest_tie(["sum(log(x))"], ["identity"], numbers, 3)
    assert found == (((1,),), ((1,), (1,)))
    for text, cause in (("sum(x) / 0", "0 divides by zero"), ("exp(999 + d)", r"d\) overflows")):
        with pytest.raises(UndefinedError, match=cause):
            search.smallest_tie([text], ["identity"], numbers, 2)


@pytest.mark.parametrize(
    ("text", "values", "cause"),
    [
        ("mean(log(x))", [1, -1], "takes the log of a negative number"),
        ("log(min(x))", [0, 1], "takes the log of zero"),
        ("1 / sum(x)", ["0.1", "0.2", "-0.3"], "divides by zero"),
        ("sum(x^-1)", [0], "divides by zero"),
        ("powermean(x, p=0.5)", [-4], "takes a root, or a fractional power, of a negative number"),
        ("sum(exp(x))", [1000], "overflows"),
        ("product", ["1e200", "1e200"], "overflows"),
        ("max(x)^9^9^9^9", [2], "overflows"),
    ],
)
def test_what_has_no_value_names_the_formula_and_the_cause(text, values, cause):
    message = f"The aggregator {aggregator(text).text} {cause} on these inputs."
    result = gnnviz.aggregate([values], [text, "max"])
    assert (result.errors, list(result.values)) == ({text: message}, ["max"])
    with pytest.raises(UndefinedError) as raised:
        in_torch(text, values)
    assert str(raised.value) == message


def test_an_overflow_at_one_node_of_many():
    segments = Segments(torch.tensor([0, 0, 1]), torch.tensor([2, 1]))
    with pytest.raises(UndefinedError, match="product overflows"):
        AGGREGATORS["product"].tensor(torch.full((3, 2), 1e200, dtype=torch.float64), segments)


def test_large_numbers_do_not_overflow_on_the_way():
    for name in ("logsumexp", "softmax"):
        assert in_torch(name, [1e300, 0]) == float(cells(name, "1e300 0")[0].values[0]) == 1e300


@pytest.mark.parametrize(
    ("text", "place", "reason"),
    [
        ("sum(x", 3, "no partner"),
        ("sum(x)^2 +", 10, "at its end"),
        ("  sum(x^2) +* 2", 12, "out of place"),
        ("sum(2x)", 5, "2 * x"),
        ("d.5if", 3, "2 * x"),  # Python's parser would print a warning
        ("mine = x^2 - mean(x)", 7, "Aggregate it"),
        ("1 + men(x)", 4, "Did you mean mean?"),
        ("sum(y)", 4, "no variable 'y'"),
        ("sum(x, t=1)", 7, "no parameter"),
        ("softmax(x, t=1e9)", 13, "from -1000 to 1000"),
        ("powermean(x, p=0)", 15, "cannot be 0"),
        ("sum(x) * 1e999999999", 9, "out of range"),
        ("__import__('os')", 0, "no meaning"),
        ("sum(x).real", 0, "holds only"),
        ("sum(x for x in d)", 3, "holds only"),
    ],
)
def test_a_mistake_points_at_its_place(text, place, reason):
    with pytest.raises(FormulaError) as raised:
        aggregator(text)
    assert reason in str(raised.value)
    assert pickle.loads(pickle.dumps(raised.value)).place == place


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("(" * 10**6, "the limit is 200"),
        ("+".join("d" * 40), "79 parts; the limit is 60"),
        ("<b> = sum(x)", "cannot be an aggregator's name"),
        ("mean = sum(x)", "is a built-in"),
        ("summ", "no aggregator 'summ'"),
        ("", "is empty"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_refused_whole(text, reason):
    with pytest.raises(InputError, match=reason):
        aggregator(text)


@pytest.mark.parametrize("name", AGGREGATORS)
def test_the_shortcut_for_whole_numbers_equals_the_formula(name):
    rng, chosen = random.Random(0), AGGREGATORS[name]
    for _ in range(100):
        values = [rng.randint(-4, 6) for _ in range(rng.randint(1, 7))]
        assert chosen.exact(values) == chosen.exact(list(map(Fraction, values)))


def test_exact_work_is_bounded():
    long = [f"1/{10**50 + k}" for k in range(1000)]
    result = gnnviz.aggregate([long], ["mean((x^30 - max(x)^29)^3) + sum(x^111 * x^110)", "max"])
    assert "1,000,000 arithmetic steps" in next(iter(result.errors.values()))


def test_any_text_is_a_formula_or_gets_a_message():
    for seed in range(1500):
        check_any_text(garbled(seed))


def test_spelling_names_and_sliders():
    assert aggregator("softmax( x,t=1.0 )") == AGGREGATORS["softmax"]
    assert aggregator("my  range=max(x)−min(x)").text == "my range = max(x) - min(x)"
    assert aggregator("sum(x)/sqrt(d)").tex == AGGREGATORS["vpa"].tex == r"\frac{\sum x}{\sqrt{d}}"
    assert aggregator("sum(x)^2 * sum(x + 1)").tex == (
        r"{\left(\sum x\right)}^{2} \cdot \sum (x + 1)"
    )
    assert aggregator("warm = softmax").tuned(0.1 + 0.2).text == "warm = softmax(x, t=0.3)"
    assert AGGREGATORS["powermean"].tuned(3, True).text == "powermean(abs(x), p=3, learn=True)"
    linear = ["vpa", "sum(2 * x) / d - mean(x)", "max", "sum(x) + 1", "sum(x * x)", "1 / sum(x)"]
    assert [aggregator(text).linear for text in linear] == [True] * 2 + [False] * 4
