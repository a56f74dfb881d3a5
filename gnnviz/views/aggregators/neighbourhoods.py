"""Neighbourhoods drawn as stars, and the table that compares them under every aggregator."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from html import escape

from gnnviz.errors import UndefinedError
from gnnviz.figures import maths, palette
from gnnviz.figures.markup import braced, row, short, tag
from gnnviz.models.aggregation import ties
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.aggregation.aggregators import aggregator as parsed
from gnnviz.models.aggregation.arithmetic import rounded, scaler_working, working
from gnnviz.models.aggregation.scalers import SCALERS
from gnnviz.models.aggregation.ties import Cell
from gnnviz.models.aggregation.typed import Columns, Element, Multiset, alphabet, columns, spell
from gnnviz.views.shell.controls import Attributes

_MOST_LEAVES, MOST_ENTRIES = 14, 4
_HEADINGS = {
    "identity": "alone",
    "amplification": "× amplification",
    "attenuation": "× attenuation",
    "linear": "× linear (d)",
}


def _heading(scaler: str) -> str:
    return _HEADINGS.get(scaler) or escape(f"× ({scaler})")


def _pill(element: Element) -> tuple[str, str, str]:
    """An element's text, fill and ink."""
    fill, ink = palette.of_label(element) if isinstance(element, str) else palette.NEUTRAL
    return short(spell(element).replace("-", "−"), 9), fill, ink


def token(element: Element) -> str:
    text, fill, ink = _pill(element)
    return f'<span class="chip" style="background:{fill};color:{ink}">{text}</span>'


def tokens(elements: Sequence[Element]) -> str:
    counts = Counter(sorted(elements))
    shown = (token(e) * n if n <= 6 else f"{token(e)}×{n} " for e, n in list(counts.items())[:20])
    return braced("".join(shown) + ("…" if len(counts) > 20 else ""))


def star(
    name: str,
    multiset: Multiset,
    brushes: Sequence[Element],
    action: Callable[[bool, str], Attributes] | None,
) -> str:
    """A neighbourhood as a star, with a button for each of `brushes`.

    `action` makes a control that adds (True) or removes (False) the element so spelled.
    """
    lines, leaves = [], []
    shown = multiset[:_MOST_LEAVES]
    for i, element in enumerate(shown):
        angle = math.pi * (1 + (2 * i + (len(shown) % 4 == 0)) / len(shown))
        x, y = 92 * math.cos(angle), 40 * math.sin(angle)
        text, fill, ink = _pill(element)
        half = max(11, 3.6 * min(len(spell(element)), 9) + 5)
        lines.append(f'<line x2="{x:.1f}" y2="{y:.1f}"/>')
        pill = tag("rect", x=-half, y=-11, width=2 * half, height=22, rx=11, fill=fill)
        removes = action(False, spell(element)) if action else {}
        hint = tag("title", "Click to remove") if action else ""
        place = f"translate({x:.1f} {y:.1f})"
        leaves.append(
            tag(
                "g",
                hint,
                pill,
                tag("text", text, fill=ink),
                class_="leaf",
                transform=place,
                **removes,
            )
        )
    said = f"<i>d</i> = {len(multiset)}"
    if multiset[_MOST_LEAVES:]:
        said += f", {len(multiset) - len(shown)} not drawn"
    buttons = [
        tag("button", token(e), aria_label=f"Add {spell(e)} to {name}", **action(True, spell(e)))
        for e in brushes
        if action
    ]
    centre = f'<circle r="13"/><text class="name">{name}</text>'
    frame = {"viewBox": "-135 -53 270 106", "role": "img", "aria_label": f"Neighbourhood {name}"}
    caption = tag("span", said, " · add" if buttons else "", class_="faint")
    return tag("svg", *lines, centre, *leaves, class_="star", **frame) + tag(
        "div", caption, *buttons, class_="brushes"
    )


def comparison(
    named: dict[str, Multiset],
    delta: float,
    aggregators: Sequence[str] = tuple(AGGREGATORS),
    scalers: Sequence[str] = SCALERS,
) -> str:
    """One row an aggregator, and under each scaler one column a neighbourhood."""
    names, encoded = list(named), columns(list(named.values()))
    elements = alphabet(list(named.values()))
    labels = [short(e) for e in elements if isinstance(e, str)]
    entries = labels or [f"entry {i + 1}" for i in range(len(encoded[0].entries))]
    top = "".join(f'<th class="first" colspan="{len(names)}">{_heading(s)}</th>' for s in scalers)
    letters = "".join(
        f'<th class="{"first" if n == names[0] else ""}">{n}</th>' for _ in scalers for n in names
    )
    rows, notes = [f"<tr><th></th>{top}</tr><tr><th></th>{letters}</tr>"], []
    for place, aggregator in enumerate(aggregators):
        cells, definition = [], parsed(aggregator)
        label = escape(definition.title)
        try:
            groups = ties.row(encoded, aggregator, scalers, delta)
        except UndefinedError as error:
            groups = {}
            cells.append(f'<td colspan="{len(scalers) * len(names)}">{escape(str(error))}</td>')
        for scaler, group in groups.items():
            digits = enough_digits(group)
            for i, cell in enumerate(group):
                keys = (
                    aggregator if aggregator in AGGREGATORS else place,
                    scaler if scaler in SCALERS else scalers.index(scaler),
                )
                target = f"{keys[0]}-{keys[1]}-{names[i]}"
                tie = "all" if len(cell.tied_with) == len(names) - 1 else "some"
                kind = f"{'first' if i == 0 else ''} {f'tie-{tie}' if cell.tied_with else ''}"
                face = _face(cell, names, digits)
                cells.append(
                    f'<td class="{kind}"><button popovertarget="{target}">{face}</button></td>'
                )
                steps = _steps(aggregator, scaler, encoded[i], entries, cell, delta)
                title = f"{label} of {names[i]} {'' if scaler == 'identity' else _heading(scaler)}"
                notes.append(
                    f'<div popover id="{target}"><h3>{title}</h3><p '
                    f'class="faint">{maths.formula(definition.tex)}</p>{steps}</div>'
                )
        rows.append(f'<tr data-aggregator="{label}"><th>{label}</th>{"".join(cells)}</tr>')
    dense = "dense" if len(names) * len(entries) > 6 else ""
    encoding = f" Labels are one-hot, in the order {', '.join(labels)}." if labels else ""
    scaled = f" δ = {delta:.4f}." if len(scalers) > 1 else ""
    small = " Small figures are what a layer gets, with ε = 10⁻⁵ under the std's root."
    legend = (
        '<p class="faint"><span class="tie-all key">= tie</span> marks values that are '
        "equal: exactly, unless it says to how many digits. "
        f"Click a value for its arithmetic.{scaled}{encoding}"
        f"{small if 'std' in aggregators else ''}</p>"
    )
    return f'<table class="ties {dense}">{"".join(rows)}</table>{legend}{"".join(notes)}'


def vector(values: Sequence[Decimal], digits: int) -> str:
    shown = [rounded(value, digits) for value in values[:MOST_ENTRIES]]
    return (
        shown[0]
        if len(values) == 1
        else f"({', '.join(shown)}{', …' if len(values) > len(shown) else ''})"
    )


def enough_digits(group: list[Cell]) -> int:
    """The number of digits at which values that differ no longer look equal."""
    fewest = 5 if len(group[0].values) == 1 else 2
    classes = len({min((i, *cell.tied_with)) for i, cell in enumerate(group)})
    enough = (d for d in range(fewest, 16) if len({vector(c.values, d) for c in group}) >= classes)
    return next(enough, fewest)


def _face(cell: Cell, names: list[str], digits: int) -> str:
    face = vector(cell.values, digits)
    if cell.tied_with:
        face += f" <b>={''.join(names[j] for j in cell.tied_with) if names[2:] else ''}</b>"
    if cell.digits is not None:
        face += f"<small>to {cell.digits} digits</small>"
    if cell.in_layer != cell.values:
        layer = vector(cell.in_layer, digits if cell.values[1:] else digits + 2)
        broken = len(cell.tied_in_layer) < len(cell.tied_with)
        if broken or layer != vector(cell.values, digits):  # the arithmetic has every digit
            face += f"<small>{layer}{' ≠' if broken else ''}</small>"
    return face


def _steps(
    aggregator: str, scaler: str, multiset: Columns, entries: list[str], cell: Cell, delta: float
) -> str:
    lines = [
        f"{f'{entry}: ' if len(entries) > 1 else ''}{working(aggregator, values)}"
        for entry, values in zip(entries[:MOST_ENTRIES], multiset.entries, strict=False)
    ]
    lines += ["…"] if len(entries) > MOST_ENTRIES else []
    if scaler != "identity" and multiset.size:
        lines.append(maths.formula(scaler_working(scaler, multiset.size, delta), tall=True))
        lines.append(f"Their product is {vector(cell.values, 8)}")
    if cell.in_layer != cell.values:
        lines.append(f"A layer adds ε = 10⁻⁵ under the root, and gets {vector(cell.in_layer, 9)}")
    if len(cell.tied_in_layer) < len(cell.tied_with):
        lines.append("That ε, scaled by different degrees, breaks the tie.")
    return "".join(f"<p>{line}</p>" for line in lines)


def kept(named: dict[str, Multiset]) -> str:
    """What sum, mean and max each keep at best, with every different element taken as a label."""

    def proportions(multiset: Multiset) -> list[Element]:
        counts = Counter(multiset)
        divisor = math.gcd(*counts.values())
        return sorted(e for e, count in counts.items() for _ in range(count // divisor))

    rows = [row(["", *named, ""], "th")]
    for name, views in {
        "<b>Sum</b> keeps the multiset": [sorted(m) for m in named.values()],
        "<b>Mean</b> keeps the proportions": [proportions(m) for m in named.values()],
        "<b>Max</b> keeps the set": [sorted(set(m)) for m in named.values()],
    }.items():
        groups = {
            tuple(n for n, v in zip(named, views, strict=True) if v == view) for view in views
        }
        tied = [" = ".join(group) for group in sorted(groups) if len(group) > 1]
        verdict = f'<span class="tie-all key">{", ".join(tied)}</span>' if tied else "all differ"
        rows.append(row([name, *map(tokens, views), verdict]))
    return f'<table class="roomy">{"".join(rows)}</table>'
