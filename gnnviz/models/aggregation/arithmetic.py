"""An aggregate's working, written out."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from gnnviz.models.aggregation.aggregators import AGGREGATORS, Number, Root
from gnnviz.models.aggregation.scalers import scaler_alpha
from gnnviz.models.aggregation.ties import factor
from gnnviz.models.aggregation.typed import exactly, superscript

_MOST_TERMS = 8


def rounded(value: Decimal | float, digits: int = 5) -> str:
    """To so many significant digits, keeping every digit before the point below a billion."""
    value = Decimal(value)
    if not value:
        return "0"
    if -5 < value.adjusted() < max(9, digits):
        text = f"{value:.{max(digits - 1 - value.adjusted(), 0)}f}"
        return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}".replace("-", "−")


def brief(value: Number) -> str:
    """Exact if that is short, and otherwise rounded."""
    if max(value.numerator.bit_length(), value.denominator.bit_length()) < 60:
        return exactly(value).replace("-", "−")
    return rounded(Root(value).decimal(), 12)


def _joined(terms: Iterable[str], between: str) -> str:
    listed = list(terms)
    return between.join(listed[:_MOST_TERMS] + ["…"] * (len(listed) > _MOST_TERMS))


def _term(value: Number) -> str:
    return f"({brief(value)})" if value < 0 else brief(value)


def working(aggregator: str, values: Sequence[Number]) -> str:
    if not values:
        return "There are no neighbours, so the aggregate is 0."
    definition = AGGREGATORS[aggregator]
    root, mean = definition.exact(values), Fraction(sum(values), len(values))
    first = values[: _MOST_TERMS + 1]
    steps = definition.steps.format(
        d=len(values),
        added=_joined(map(_term, first), " + "),
        listed=_joined(map(brief, first), ", "),
        mean=brief(mean),
        deviations=_joined(
            (f"({brief(x)} − {_term(mean)}){superscript(root.order)}" for x in first), " + "
        ),
        power=brief(root.power),
        root={2: "square root", 3: "cube root"}.get(root.order, f"{root.order}th root"),
    )
    return f"{steps} = {rounded(root.decimal(), 12 if root.order == 1 else 6)}"


def scaler_working(scaler: str, degree: int, delta: float) -> str:
    """As TeX."""
    alpha = scaler_alpha(scaler)
    if alpha is None:
        return f"S(d) = d = {degree}"
    power = rf"\left(\frac{{\ln({degree} + 1)}}{{{delta:.4f}}}\right)^{{{alpha:g}}}"
    return f"S(d, {alpha:g}) = {power} = {rounded(factor(scaler, degree, delta))}"
