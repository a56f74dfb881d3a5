"""A card for each common aggregator: its value on each neighbourhood, and whether they tie."""

from collections.abc import Sequence
from decimal import Decimal

from gnnviz.figures import maths, palette
from gnnviz.models.aggregation import hints, ties
from gnnviz.models.aggregation.aggregators import AGGREGATORS
from gnnviz.models.aggregation.typed import Element, Multiset, alphabet, columns
from gnnviz.views.aggregators.neighbourhoods import MOST_ENTRIES, enough_digits, token, vector


def cards(named: dict[str, Multiset]) -> str:
    names, encoded = list(named), columns(list(named.values()))
    labels = [element for element in alphabet(list(named.values())) if isinstance(element, str)]
    rows = {a: ties.row(encoded, a, ["identity"], 1.0)["identity"] for a in hints.COMMON}
    shown = "".join(_card(a, names, cells, labels) for a, cells in rows.items())
    order = "".join(map(token, labels[:MOST_ENTRIES])) + "…" * (len(labels) > MOST_ENTRIES)
    note = f'<p class="faint">Labels are one-hot vectors, in the order {order}</p>' * bool(labels)
    return f'<div class="gauges">{shown}</div>{note}'


def _card(
    aggregator: str, names: list[str], cells: list[ties.Cell], labels: Sequence[Element]
) -> str:
    groups, digits = hints.tied(names, cells), enough_digits(cells)
    values = [value for cell in cells for value in cell.values[:MOST_ENTRIES]]
    low, high = min(Decimal(0), *values), max(Decimal(0), *values)
    fills = [palette.of_label(str(label))[0] for label in labels] or ["var(--edge)"] * MOST_ENTRIES
    rows = "".join(
        f'<tr><th>{name}</th><td class="bars">{_bars(cell.values, low, high, fills)}</td>'
        f"<td>{vector(cell.values, digits)}</td></tr>"
        for name, cell in zip(names, cells, strict=True)
    )
    verdict = "tie: " + ", ".join(map(" = ".join, groups)) if groups else "✓ tells them apart"
    return (
        f'<div class="gauge {"tied" if groups else "apart"}" data-card="{aggregator}">'
        f'<div class="title"><h2>{aggregator}</h2>'
        f"<span>{maths.formula(AGGREGATORS[aggregator].tex)}</span></div>"
        f'<table>{rows}</table><b class="outcome">{verdict * (len(names) > 1)}</b></div>'
    )


def _bars(values: Sequence[Decimal], low: Decimal, high: Decimal, fills: Sequence[str]) -> str:
    """One an entry, from zero, on a scale from `low` to `high`."""
    span = (high - low) or 1
    bars = (
        f'<i style="margin-left:{(value.min(0) - low) / span:.1%};width:{abs(value) / span:.1%};'
        f'background:{fill}"></i>'
        for value, fill in zip(values[:MOST_ENTRIES], fills, strict=False)
    )
    return f"<div>{''.join(bars)}</div>"
