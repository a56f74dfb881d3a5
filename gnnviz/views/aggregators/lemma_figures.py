"""Figures for the papers' results on aggregators."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from gnnviz.comparison.finding import SEEDS
from gnnviz.errors import counted
from gnnviz.figures import maths, palette
from gnnviz.figures.markup import numeral, paragraph, row
from gnnviz.figures.plots import LEGEND, Chart, axis, chart, rule
from gnnviz.models.aggregation import codes
from gnnviz.models.aggregation.arithmetic import brief
from gnnviz.models.aggregation.codes import Neighbourhood
from gnnviz.models.aggregation.search import LETTERS
from gnnviz.models.aggregation.typed import Element, Multiset, alphabet, superscript
from gnnviz.studies.aggregators import one_layer
from gnnviz.views.aggregators.neighbourhoods import token, tokens

_MOST_PAIRS = 6
_SUM = maths.formula(r"\sum f(x)")


def shares(aggregators: Sequence[str], by_size: dict[int, list[float]]) -> Chart:
    """A line for each size n, with a large marker where n aggregators are in use."""
    steps = [f"{k}: {'+ ' if k > 1 else ''}{name}" for k, name in enumerate(aggregators, 1)]
    counts = range(1, len(steps) + 1)
    traces = [
        {
            "x": steps,
            "y": values,
            "name": f"n = {size}",
            "mode": "lines+markers+text",
            "text": [str(size) if k == size else "" for k in counts],
            "textfont": {"color": "white"},
            "marker": {"size": [20 if k == size else 7 for k in counts], "opacity": 1},
            "line": {"color": palette.SERIES[i], "dash": palette.DASHES[i]},
            "hovertemplate": "%{y:.2%}",
        }
        for i, (size, values) in enumerate(by_size.items())
    ]
    share = axis("multisets that tie with no other", tickformat=".0%", range=[-0.04, 1.07])
    return chart(traces, 380, yaxis=share, xaxis=axis("aggregators in use"), **LEGEND)


def _from_counts(elements: Sequence[Element], counts: Sequence[int]) -> list[Element]:
    return [element for element, count in zip(elements, counts, strict=False) for _ in range(count)]


def _digits(digits: Sequence[int], base: int) -> str:
    return f"0.{(' ' if base <= 10 else ':').join(map(str, digits))}<sub>{base}</sub>"


def coded(named: dict[str, Multiset], base: int) -> str:
    """Lemma 5: each multiset's code, and what reading its digits gives back."""
    elements = alphabet(list(named.values()))
    places = ", ".join(f"{token(e)} ↦ {base}{superscript(-z)}" for z, e in enumerate(elements, 1))
    rows = [row(["", "Multiset", _SUM, f"Digits in base {base}", "Decoded", ""], "th")]
    for name, multiset in named.items():
        counts = tuple(map(multiset.count, elements))
        code = codes.encode(counts, base)
        digits = codes.decode(code, base, len(elements))
        terms = " + ".join(f"{n}·{base}{superscript(-z)}" for z, n in enumerate(counts, 1) if n)
        total = f"{terms or 0} = <b>{code if code.denominator < 10**18 else brief(code)}</b>"
        outcome = "recovered" if digits == counts else "<b>lost</b>: a count reached N and carried"
        written = f"{int(code)}{_digits(digits, base)[1:]}"
        rows.append(
            row(
                [
                    name,
                    tokens(multiset),
                    total,
                    written,
                    tokens(_from_counts(elements, digits)),
                    outcome,
                ]
            )
        )
    table = f'<table class="roomy">{"".join(rows)}</table>'
    return f"<p><i>f</i> maps {places or 'nothing yet'}.</p>{table}"


def decoded(code: Fraction, elements: Sequence[Element], base: int) -> str:
    digits = codes.decode(code, base, len(elements))
    if codes.encode(digits, base) != code:
        return (
            f"<p>{brief(code)} is the code of no multiset of these elements: a code lies in "
            f"[0, 1), and is a multiple of {base}{superscript(-len(elements))}.</p>"
        )
    return (
        f"<p>{brief(code)} is {_digits(digits, base)}, the code of "
        f"{tokens(_from_counts(elements, digits))}.</p>"
    )


def collisions_by_epsilon(counts: dict[Fraction, int], now: float) -> Chart:
    bars = {
        "type": "bar",
        "x": list(map(float, counts)),
        "y": list(counts.values()),
        "width": 0.035,
        "marker": {"color": palette.SERIES[1]},
        "hovertemplate": "ε = %{x}: %{y} pairs collide<extra></extra>",
    }
    axes = {"xaxis": axis("ε", dtick=0.5), "yaxis": axis("pairs that collide")}
    return chart([bars], 300, shapes=[rule("x", now, dash="dash")], **axes)


def colliding(
    pairs: list[tuple[Neighbourhood, Neighbourhood]], epsilon: Fraction, one_hot: bool
) -> str:
    def show(neighbourhood: Neighbourhood) -> str:
        centre, counts = neighbourhood
        return f"centre {token(LETTERS[centre])} with {tokens(_from_counts(LETTERS, counts))}"

    total = len(codes.NEIGHBOURHOODS)
    if not pairs:
        return f"<h3>No collision</h3><p>All {total} neighbourhoods get different values.</p>"
    rows = [row(["This", "and this", "both give"], "th")]
    for a, b in pairs[:_MOST_PAIRS]:
        value = ", ".join(map(brief, codes.combined(a, epsilon, one_hot)))
        rows.append(row([show(a), show(b), f"({value})" if one_hot else value]))
    rest = (
        paragraph(f"and {len(pairs) - _MOST_PAIRS} more.", "faint") if pairs[_MOST_PAIRS:] else ""
    )
    heading = f"{counted(len(pairs), 'pair')} among the {total} neighbourhoods collide"
    return f'<h3>{heading}</h3><table class="roomy">{"".join(rows)}</table>{rest}'


def relu_sums(left: Sequence[float], right: Sequence[float], bias: float) -> Chart:
    weights = np.linspace(-2, 2, 201)
    styles = (
        {"color": palette.SERIES[0], "width": 6},
        {"color": palette.SERIES[1], "width": 3, "dash": "dash"},
    )
    traces = [
        {"x": weights, "y": one_layer.curve(values, weights, bias), "name": name, "line": style}
        for name, values, style in zip(("First", "Second"), (left, right), styles, strict=True)
    ]
    return chart(
        traces,
        320,
        xaxis=axis("<i>w</i>"),
        yaxis=axis("Σ ReLU(<i>wx</i> + <i>b</i>)"),
        **LEGEND,
    )


def trials(results: dict[str, one_layer.Trial]) -> str:
    rows = [
        row(
            ["<i>f</i>, with random weights", f"Seeds of {SEEDS} that separate", "Largest gap"],
            "th",
        )
    ]
    for name, trial in results.items():
        count = (
            str(trial.separating_seeds)
            if trial.separating_seeds
            else '<span class="tie-all key">0: a tie</span>'
        )
        rows.append(row([name, count, numeral(trial.largest_gap)]))
    return f'<h3>{_SUM} through real layers</h3><table class="roomy">{"".join(rows)}</table>'
