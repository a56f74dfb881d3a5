"""Vectors as strips of colour, and the bar that says what the colours mean."""

from functools import lru_cache

import numpy as np

from gnnviz.figures import palette
from gnnviz.figures.markup import numeral
from gnnviz.graphs.graph import Floats

_SPELT = 4  # entries; a vector this short shows its numbers
_TITLED = 8
_COLOURS = np.array(
    [f"{palette.POSITIVE if a > 0 else palette.NEGATIVE}{abs(a):02x}" for a in range(-255, 256)],
    object,
)
_INKS = np.array([f"color-mix(in srgb,currentcolor {share}%,transparent)" for share in range(101)])


def reach_of(*tables: Floats) -> float:
    """The largest size among them, which takes the full colour."""
    return max(float(np.abs(table).max(initial=0)) for table in tables) or 1.0


def strip(vector: Floats, reach: float) -> str:
    """Colour grows with the root of the size, so that a message shows beside a sum of many."""
    values, shades = vector.tolist(), np.copysign(255 * np.sqrt(np.abs(vector) / reach), vector)
    colours = _COLOURS[np.rint(shades).astype(int) + 255].tolist()
    if len(values) <= _SPELT:
        cells = (
            f'<i style="--tone:{colour}">{numeral(x)}</i>'
            for x, colour in zip(values, colours, strict=True)
        )
        return f'<span class="strip spelt">{"".join(cells)}</span>'
    stops = ",".join(map(str.__add__, colours, _stops(len(values))))
    title = ", ".join(map(numeral, values[:_TITLED])) + (", …" if values[_TITLED:] else "")
    style = f"background:linear-gradient(90deg,{stops})"
    return f'<span class="strip" style="{style}" title="{title}"></span>'


def gap_marks(first: Floats, second: Floats) -> str:
    """A thin strip that is strongest where two vectors differ most, however little that is."""
    if len(gaps := np.abs(first - second)) <= _SPELT or not gaps.any():
        return ""
    inks = _INKS[np.rint(100 * gaps / gaps.max()).astype(int)].tolist()
    stops = ",".join(map(str.__add__, inks, _stops(len(gaps))))
    style = f"background:linear-gradient(90deg,{stops})"
    about = f"They differ by up to {numeral(gaps.max())}, where this is strongest."
    return f'<span class="strip gap" style="{style}" title="{about}"></span>'


@lru_cache(maxsize=16)
def _stops(count: int) -> list[str]:
    return [f" 0 {100 * i / count:.3g}%" for i in range(1, count + 1)]


def colour_bar(reach: float, caption: str, signed: bool = True) -> str:
    low = -reach if signed else 0
    scale = strip(np.linspace(low, reach, 33), reach)
    bar = f"{numeral(low)}{scale}{numeral(reach)}"
    return f'<p class="colour-bar faint">{bar}<span>{caption}</span></p>'
