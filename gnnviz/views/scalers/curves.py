"""The scalers' curves over a degree histogram, as SVG.

Places are percentages of the drawing, so it fills any width and its text keeps its size.
"""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from gnnviz.errors import counted
from gnnviz.figures import maths, palette
from gnnviz.models.aggregation import ties
from gnnviz.models.aggregation.arithmetic import rounded
from gnnviz.models.aggregation.scalers import scaler_name

Histogram = Sequence[tuple[int, int]]
Scale = Callable[[float], float]
_CURVES_END, _BARS_START = 72.0, 80.0
_MOST_BARS, _MOST_TICKS, _LABELLED = 60, 8, 13


def answer(histogram: Histogram, alpha: float, delta: float) -> str:
    """The factors of the best and the least connected nodes."""
    if not (degrees := sorted(degree for degree, _ in histogram if degree)):
        return "No node has a neighbour, so there is nothing to scale."
    low, high = degrees[0], degrees[-1]
    least, most = (ties.factor(scaler_name(alpha), d, delta) for d in (low, high))
    start = f"With α = {rounded(alpha)}, a node with {counted(high, 'neighbour')}"
    start += f" has its aggregate multiplied by {rounded(most, 3)}"
    if low == high:
        return f"{start}. No node with neighbours has another degree, so this tells none apart."
    if not alpha:
        return f"{start}, like every other. The degree stays unseen."
    return (
        f"{start}, and a node with {low:,} by {rounded(least, 3)}. That sets them "
        f"{rounded(max(most / least, least / most), 3)} times apart, where a sum would make it "
        f"{rounded(high / low, 3)}."
    )


def curves(histogram: Histogram, alpha: float, delta: float) -> str:
    """The scalers above, on a logarithmic axis, and the degrees that occur below."""
    degrees = sorted(degree for degree, _ in histogram)
    last, chosen = max(12, math.ceil(1.3 * degrees[-1])), scaler_name(alpha)
    own, linear, identity = (palette.SCHEMES[s] for s in ("log-scaled mean", "sum", "mean"))
    lines = [  # its name in the legend, scaler, colour, width and dashes
        (f"$S(d, {rounded(alpha)})$, your scaler", chosen, own, 4.5, "none"),
        ("linear: $d$, as in a sum", "linear", linear, 2, "8 5"),
        ("identity: $α = 0$", "identity", identity, 2, "9 4 2 4"),
        ("$α = 1$ and $α = −1$", "amplification", palette.CONTEXT, 1.5, "2 4"),
        ("", "attenuation", palette.CONTEXT, 1.5, "2 4"),
    ]
    ends = [ties.factor(line[1], d, delta) for line in lines for d in (1, last)]
    low, high = min(ends) / 1.3, max(ends) * 1.15

    def x(degree: float) -> float:
        return 100 * (degree + 0.6) / (last + 0.9)

    def y(factor: float) -> float:
        return _CURVES_END * math.log(high / factor) / math.log(high / low)

    paths, legend = [], []
    for name, scaler, colour, width, dashes in lines:
        pen = f'stroke="{colour}" stroke-width="{width}" stroke-dasharray="{dashes}"'
        steps = np.geomspace(1, last, 80).tolist()
        points = " ".join(f"{x(d):.2f},{y(ties.factor(scaler, d, delta)):.2f}" for d in steps)
        paths.append(f'<polyline points="{points}" {pen}/>')
        sample = f'<svg aria-hidden="true"><path d="M0 5h28" {pen}/></svg>'
        legend.append(f"<span>{sample} {maths.sentence(name)}</span>" * bool(name))
    factors = {d: ties.factor(chosen, d, delta) for d in _spaced(filter(None, degrees), x)}
    marks = "".join(
        f'<circle cx="{x(d):.2f}%" cy="{y(s):.2f}%" r="6" fill="{own}"/>'
        f'<text class="value" x="{x(d):.2f}%" y="{y(s):.2f}%" dy="18">{rounded(s, 3)}</text>'
        for d, s in factors.items()
    )
    return (
        f'<div class="scaler-legend">{"".join(legend)}</div><div class="scaler-curves">'
        f'<svg role="img" aria-label="Each scaler\'s factor by degree, above the number of nodes '
        f'of each degree">{_axes(x, y, last, low, high)}'
        f'<svg viewBox="0 0 100 100" preserveAspectRatio="none">{"".join(reversed(paths))}</svg>'
        f"{marks}{_bars(histogram, x, last, chosen, delta)}</svg></div>"
    )


def _spaced(degrees: Iterable[int], x: Scale) -> list[int]:
    """The lowest and the highest, and those between them that have room for a label."""
    ordered = sorted(degrees)
    kept = ordered[:1]
    for degree in ordered[1:-1]:
        if min(x(degree) - x(kept[-1]), x(ordered[-1]) - x(degree)) >= 100 / _LABELLED:
            kept.append(degree)
    return kept + ordered[1:][-1:]


def _round_numbers(low: float, high: float) -> list[float]:
    """1, 2 and 5 times the powers of ten, thinned out where they are many."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for leads in ((1, 2, 5), (1,)):
        ticks = [t for p in powers for lead in leads if low <= (t := lead * 10.0**p) <= high]
        if len(ticks) <= _MOST_TICKS:
            break
    return ticks


def _axes(x: Scale, y: Scale, last: int, low: float, high: float) -> str:
    parts = [
        f'<line x2="100%" y1="{y(t):.2f}%" y2="{y(t):.2f}%"/>'
        f'<text class="tick" x="-6" y="{y(t):.2f}%">{rounded(t, 2)}</text>'
        for t in _round_numbers(low, high)
    ]
    step = 1 if last <= 12 else int(_round_numbers(last / _MOST_TICKS, last)[0])
    parts += [
        f'<text x="{x(d):.2f}%" y="100%" dy="12">{d:,}</text>' for d in range(0, last + 1, step)
    ]
    for title, middle in (("factor (log scale)", _CURVES_END / 2), ("nodes", 50 + _BARS_START / 2)):
        parts.append(
            f'<svg y="{middle}%"><text transform="translate(-48) rotate(-90)">{title}</text></svg>'
        )
    return (
        f'{"".join(parts)}<line x2="100%" y1="100%" y2="100%"/>'
        '<text x="50%" y="100%" dy="32">degree <tspan font-style="italic">d</tspan>, the number '
        "of neighbours</text>"
    )


def _bars(histogram: Histogram, x: Scale, last: int, scaler: str, delta: float) -> str:
    """Where degrees are too many to see, neighbouring ones share a bar."""
    size = math.ceil(last / _MOST_BARS)
    bins: dict[int, int] = {}
    for degree, count in histogram:
        bins[degree - degree % size] = bins.get(degree - degree % size, 0) + count
    tallest, parts = max(bins.values()), []
    labelled = _spaced(bins, x) if tallest < 1000 else []
    for start, count in bins.items():
        height = max((100 - _BARS_START) * count / tallest, 0.5)
        about = f"{counted(count, 'node')} of degree {start:,}"
        if size > 1:
            about += f" to {start + size - 1:,}"
        elif start:
            about += f", with a factor of {rounded(ties.factor(scaler, start, delta), 4)}"
        left, right = x(start - 0.4), x(start + size - 0.6)
        parts.append(
            f'<rect x="{left:.2f}%" y="{100 - height:.2f}%" width="{right - left:.2f}%" '
            f'height="{height:.2f}%" fill="{palette.CONTEXT}"><title>{about}</title></rect>'
        )
        if count == tallest or start in labelled:
            parts.append(
                f'<text x="{(left + right) / 2:.2f}%" y="{100 - height:.2f}%" dy="-9">'
                f"{count:,}</text>"
            )
    return "".join(parts)
