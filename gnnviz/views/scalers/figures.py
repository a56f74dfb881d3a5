"""Figures for degree scalers."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from gnnviz.figures import maths, palette
from gnnviz.figures.markup import row
from gnnviz.figures.plots import LEGEND, Chart, axis, chart, rule, signed_heat_map
from gnnviz.models.aggregation import ties
from gnnviz.models.aggregation.arithmetic import brief, rounded, working
from gnnviz.models.aggregation.scalers import scaler_name
from gnnviz.models.aggregation.typed import Columns
from gnnviz.models.architectures import preset
from gnnviz.studies.scalers.blocks import Blocks
from gnnviz.studies.scalers.signal import Sizes
from gnnviz.views.scalers.curves import Histogram

_MOST_DEGREES = 9


def definition(delta: float, by_hand: bool) -> str:
    formula = maths.formula(r"S(d, α) = \left(\frac{\ln(d + 1)}{δ}\right)^α", tall=True)
    source = "is set by hand" if by_hand else r"is the mean of $\ln(d + 1)$ over these nodes"
    about = maths.sentence(
        f"$δ = {delta:.4f}$ {source}. Whatever $α$ is, the factor is 1 at degree "
        f"$e^δ − 1 = {rounded(math.expm1(delta), 3)}$."
    )
    return f'<p class="formula">{formula}</p><p>{about}</p>'


def delta_working(histogram: Histogram, alpha: float, by_hand: float | None) -> str:
    delta, nodes = by_hand or ties.delta_of(histogram), sum(count for _, count in histogram)
    total = sum(count * math.log1p(degree) for degree, count in histogram)
    headings = ("Degree $d$", "Nodes", r"$\ln(d + 1)$", "Their product", f"$S(d, {alpha:g})$")
    rows = [row(map(maths.sentence, headings), "th")]
    for degree, count in histogram:
        scaled = rounded(ties.factor(scaler_name(alpha), degree, delta), 4) if degree else "unused"
        log = math.log1p(degree)
        rows.append(row([f"{degree:,}", f"{count:,}", f"{log:.4f}", f"{count * log:,.3f}", scaled]))
    if len(histogram) > _MOST_DEGREES:
        rows[_MOST_DEGREES - 1 : -1] = [row(["…"] * 5)]
    rows.append(row(["All", f"{nodes:,}", "", f"{total:,.3f}", ""], kind="total"))
    text = f"δ = {total:,.3f} / {nodes:,} = <b>{total / max(nodes, 1):.4f}</b>"
    if by_hand:
        text += f", but <b>{by_hand:g}</b> is set by hand"
    elif not total:
        text += ". With no edges, 1 stands in"
    return f'<table class="numbers">{"".join(rows)}</table><p>{text}.</p>'


def sum_from_mean(multisets: Sequence[Columns], alpha: float, delta: float) -> str:
    """Theorem 2 on each multiset, then PNA's aggregates of it under the log scalers."""
    names = ("First", "Second")
    rows = [row(["", "Mean", "× <i>d</i>", "Sum"], "th")]
    for name, multiset in zip(names, multisets, strict=True):
        values = multiset.entries[0]
        mean = Fraction(sum(values), len(values) or 1)
        product = f"{brief(mean)} × {multiset.size} = <b>{brief(mean * multiset.size)}</b>"
        rows.append(row([name, working("mean", values), product, working("sum", values)]))
    scalers = list(dict.fromkeys([*preset("pna").scalers, scaler_name(alpha), "linear"]))
    scaled = [
        row(["First and second", *(f"× {s.replace('alpha=', 'α = ')}" for s in scalers)], "th")
    ]
    for aggregator in preset("pna").aggregators:
        cells = []
        for a, b in ties.row(multisets, aggregator, scalers, delta).values():
            text = f"{rounded(a.values[0])} {'=' if a.tied_with else '≠'} {rounded(b.values[0])}"
            cell = f'<span class="{"tie-all " if a.tied_with else ""}key">{text}</span>'
            if (a.in_layer, b.in_layer) != (a.values, b.values):
                cell += (
                    f"<small>with a layer's ε: {rounded(a.in_layer[0], 7)}, "
                    f"{rounded(b.in_layer[0], 7)}</small>"
                )
            cells.append(cell)
        scaled.append(row([aggregator, *cells]))
    return (
        f'<table class="roomy">{"".join(rows)}</table><h3>The same two under each scaler</h3>'
        f'<table class="roomy">{"".join(scaled)}</table><p class="faint">δ = {delta:.4f}, as '
        f"above.</p>"
    )


def followers(counts: Sequence[int]) -> tuple[Chart, str]:
    """The accounts on a linear and a logarithmic line, and whom the second is nearer on each."""
    scales = {
        "linear: <i>d</i>": list(map(float, counts)),
        "log: ln(<i>d</i> + 1)": [math.log1p(c) for c in counts],
    }
    traces = [
        {
            "x": [values[i] / (max(values) or 1) for values in scales.values()],
            "y": list(scales),
            "mode": "markers+text",
            "text": str(i + 1),
            "textfont": {"color": "white"},
            "marker": {"size": 26, "color": palette.SERIES[i]},
            "customdata": [values[i] for values in scales.values()],
            "hovertemplate": "%{customdata:,.2f}<extra></extra>",
        }
        for i in range(3)
    ]
    first, second, third = counts
    # On the log scale distances are ratios, which whole numbers can compare exactly.
    ratios = [(max(second, c) + 1, min(second, c) + 1) for c in (first, third)]
    leads = (
        abs(second - first) - abs(second - third),
        ratios[0][0] * ratios[1][1] - ratios[1][0] * ratios[0][1],
    )
    distances = (
        [f"{abs(second - count):,}" for count in (first, third)],
        [rounded(math.log(high / low), 3) for high, low in ratios],
    )
    sentences = []
    for scale, gaps, lead in zip(("linear", "logarithmic"), distances, leads, strict=True):
        nearer = f"nearer account {3 if lead > 0 else 1}" if lead else "equally near both"
        sentences.append(
            f"On a {scale} scale, account 2 is **{nearer}**: {gaps[0]} from 1, and "
            f"{gaps[1]} from 3."
        )
    shares = axis("share of the largest", tickformat=".0%", range=[-0.04, 1.04])
    return chart(traces, 220, xaxis=shares, yaxis={"range": [1.6, -0.6]}), "  \n".join(sentences)


def by_depth(sizes: dict[str, tuple[Sizes, Sizes]], field: str, times: int) -> Chart:
    """A plot of sizes by depth: solid on the given degrees, and dotted on the larger ones."""
    traces = [
        {
            "y": getattr(measured, field),
            "name": f"{scheme}, degrees × {times}" if larger else scheme,
            "mode": "lines+markers",
            "line": {"color": palette.SCHEMES[scheme], "dash": "dot" if larger else "solid"},
            "marker": {"symbol": f"{symbol}-open" if larger else symbol, "size": 7},
            "hovertemplate": "layer %{x}: %{y:.3g}",
        }
        for (scheme, pair), symbol in zip(
            sizes.items(), ("square", "circle", "diamond"), strict=True
        )
        for larger, measured in enumerate(pair)
    ]
    sizes_axis = axis(f"{field} size", type="log", exponentformat="power")
    return chart(traces, 380, xaxis=axis("layer", dtick=1), yaxis=sizes_axis, **LEGEND)


def growth(sizes: dict[str, tuple[Sizes, Sizes]], times: int) -> str:
    def ratio(larger: float, given: float) -> str:
        return f"× {rounded(larger / given, 3)}" if given else "0 on both"

    rows = [row([f"With degrees × {times}", "Last signal", "First gradient"], "th")]
    for scheme, (given, larger) in sizes.items():
        rows.append(
            row(
                [
                    scheme,
                    ratio(larger.signal[-1], given.signal[-1]),
                    ratio(larger.gradient[0], given.gradient[0]),
                ]
            )
        )
    return f'<table class="roomy">{"".join(rows)}</table>'


def block_map(blocks: Blocks, towers: int) -> Chart:
    """U's input above its output, with a line between towers."""
    hover = "%{y}, entry %{x}: %{z:.4g}<extra></extra>"
    trace = signed_heat_map(
        np.vstack([blocks.rows, np.full_like(blocks.output, np.nan), blocks.output]),
        y=[*blocks.names, "↓ U, ReLU" if towers == 1 else "↓ U, mix, ReLU", "output"],
        hovertemplate=hover,
        hoverongaps=False,
        xgap=1,
        ygap=1,
    )
    width = len(blocks.output)
    walls = [
        rule("x", edge - 0.5, width=3) | {"yref": "y", "y0": -0.5, "y1": len(blocks.rows) - 0.5}
        for edge in range(width // towers, width, width // towers)
    ]
    rows = {"autorange": "reversed", "showgrid": False}
    return chart(
        [trace], 420, yaxis=rows, xaxis=axis("entry", dtick=max(1, width // 16)), shapes=walls
    )


def parameters(counts: dict[int, dict[str, int]], chosen: int) -> str:
    rows = [row(["Towers", "M", "U", "Mix", "In all"], "th")]
    for towers, parts in counts.items():
        cells = (f"{n:,}" for n in (towers, *parts.values(), sum(parts.values())))
        rows.append(row(cells, kind=("total" if towers == chosen else "")))
    return f'<h3>Parameters in this layer</h3><table class="numbers">{"".join(rows)}</table>'
