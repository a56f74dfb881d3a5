"""An aggregate's working, written out."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from gnnviz.errors import UndefinedError
from gnnviz.models.aggregation import notation, reals
from gnnviz.models.aggregation.aggregators import Aggregator, aggregator, naming
from gnnviz.models.aggregation.catalogue import BUILT_IN
from gnnviz.models.aggregation.formula import Node
from gnnviz.models.aggregation.reals import Real
from gnnviz.models.aggregation.scalers import scaler
from gnnviz.models.aggregation.ties import factor
from gnnviz.models.aggregation.typed import Number, exactly

_MOST_TERMS = 8


def rounded(value: Decimal | float, digits: int = 5) -> str:
    """The value to so many significant digits. Below a billion, all whole digits are kept."""
    value = Decimal(value)
    if not value:
        return "0"
    if -5 < value.adjusted() < max(9, digits):
        text = f"{value:.{max(digits - 1 - value.adjusted(), 0)}f}"
        return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}".replace("-", "−")


def brief(value: Real) -> str:
    """The value as text: exact if that is short, and otherwise rounded."""
    if not isinstance(value, int | Fraction):
        return rounded(reals.decimal(value), 6)
    if max(value.numerator.bit_length(), value.denominator.bit_length()) < 60:
        return exactly(value).replace("-", "−")
    return rounded(Decimal(value.numerator) / value.denominator, 12)


def steps(text: str, values: Sequence[Number]) -> tuple[str, ...]:
    """One line for each reduction, the innermost first, and a last one for the whole formula.

    >>> steps("max(x) - min(x)", [1, 3])
    ('max(x) = max(1, 3) = 3', 'min(x) = min(1, 3) = 1', '3 − 1 = 2')
    """
    if not values:
        return ("There are no neighbours, so the aggregate is 0.",)
    chosen = aggregator(text)
    tree, result = chosen.unfolded, chosen.exact(values)
    with naming(chosen.subject):
        shown = rounded(reals.decimal(result), 12 if isinstance(result, int | Fraction) else 6)
    known: dict[Node, str] = {Node("d"): str(len(values))}
    lines = []
    for node in tree.parts():
        if node.kind in BUILT_IN and node != tree and node not in known:
            spelled = _spelled(node, values, known)
            try:
                known[node] = brief(Aggregator(node).exact(values))
            except UndefinedError:  # too large to show, as the sum inside a logsumexp may be
                known[node] = notation.text(node)
                continue
            lines.append(f"{notation.text(node)} = {spelled} = {known[node]}")
    last = (
        _spelled(tree, values, known) if tree.kind in BUILT_IN else notation.text(tree, known.get)
    )
    return tuple(line.replace("-", "−") for line in (*lines, f"{last} = {shown}"))


def working(text: str, values: Sequence[Number]) -> str:
    """The `steps` on one line."""
    return "; ".join(steps(text, values))


def _spelled(call: Node, values: Sequence[Number], known: dict[Node, str]) -> str:
    """A reduction with its terms written out, such as (1 + 3) / 2."""
    (inner,), chained = call.arguments, call.kind in ("sum", "mean", "product")
    terms = []
    for value in values[:_MOST_TERMS]:
        term = notation.text(inner, (known | {Node("x"): brief(value)}).get)
        loose = term[0] in "-−" or inner.kind in ("add", "subtract")
        terms.append(f"({term})" if chained and loose else term)
    if len(values) > _MOST_TERMS:
        terms.append("…")
    if not chained:
        return notation.text(replace(call, arguments=(Node(", ".join(terms)),)))
    if call.kind == "mean":
        return f"({' + '.join(terms)}) / {len(values)}"
    return (" + " if call.kind == "sum" else " * ").join(terms)


def scaler_working(text: str, degree: int, delta: float) -> str:
    """A scaler's formula with this degree and δ filled in, and its value, as TeX."""
    chosen, value = scaler(text), rounded(factor(text, degree, delta))
    if chosen.alpha is None:
        return f"S({degree}) = {chosen.tex} = {value}"
    alpha = f"{float(chosen.alpha):g}"
    power = rf"\left(\frac{{\ln({degree} + 1)}}{{{delta:.4f}}}\right)^{{{alpha}}}"
    return f"S(d, {alpha}) = {power} = {value}"
