"""Vectors as strips of colour, and the bar that says what the colours mean."""

import numpy as np

from gnnviz.figures import palette
from gnnviz.figures.markup import numeral
from gnnviz.graphs.graph import Floats

_SPELT = 4  # entries; a vector this short shows its numbers
_TITLED = 8


def reach_of(*tables: Floats) -> float:
    """The largest size among them, which takes the full colour."""
    return max(float(np.abs(table).max(initial=0)) for table in tables) or 1.0


def strip(vector: Floats, reach: float) -> str:
    """Colour grows with the root of the size, so that a message shows beside a sum of many."""
    values = vector.tolist()
    alphas = np.rint(255 * np.sqrt(np.abs(vector) / reach)).astype(int).tolist()
    colours = [
        f"{palette.POSITIVE if x > 0 else palette.NEGATIVE}{alpha:02x}"
        for x, alpha in zip(values, alphas, strict=True)
    ]
    if len(values) <= _SPELT:
        cells = (
            f'<i style="--tone:{colour}">{numeral(x)}</i>'
            for x, colour in zip(values, colours, strict=True)
        )
        return f'<span class="strip spelt">{"".join(cells)}</span>'
    stops = ",".join(f"{c} 0 {100 * i / len(values):.3g}%" for i, c in enumerate(colours, 1))
    title = ", ".join(map(numeral, values[:_TITLED])) + ", …" * (len(values) > _TITLED)
    style = f"background:linear-gradient(90deg,{stops})"
    return f'<span class="strip" style="{style}" title="{title}"></span>'


def colour_bar(reach: float, caption: str, signed: bool = True) -> str:
    low = -reach * signed
    scale = strip(np.linspace(low, reach, 33), reach)
    bar = f"{numeral(low)}{scale}{numeral(reach)}"
    return f'<p class="colour-bar faint">{bar}<span>{caption}</span></p>'
